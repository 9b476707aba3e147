"""Adds to the linear program which old meld each new meld has grown from.

For a finished play, `origins` in `rummy.growth` answers the same question.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rulekit.solver.catalogue import Catalogue, Ints, joined
from rulekit.solver.program import Program
from rulekit.tiles.tile import Meld


class Growth(NamedTuple):
    """A variable for each pair of an old meld and a new meld that holds all of its tiles.

    The variable is 1 if that old meld grew into that new meld.
    """

    pairs: list[tuple[Meld, Meld]]
    variables: slice


def growth(
    program: Program, kept: tuple[Catalogue, slice], made: Sequence[tuple[Catalogue, slice]], at_hand: Ints
) -> Growth:
    """Add the variables that match old melds with the new melds that they grow into.

    The constraints admit the matching of `origins`, and perhaps others, so the program still gives an upper bound.
    `at_hand` counts the tiles of the table and the rack.
    """
    old_melds, is_kept = kept
    olds = old_melds.melds
    new = joined([catalogue for catalogue, _ in made] or [old_melds.where(np.zeros(len(olds), np.bool_))])
    holds = np.array([(new.counts >= own).all(1) for own in old_melds.counts], np.bool_).reshape(len(olds), new.size)
    old_of, new_of = holds.nonzero()
    variables = program.variables(len(old_of), 1)

    def times_made(weights: Ints) -> list[tuple[slice, Ints]]:
        """Return the terms for weights that have a column for each new meld."""
        ends = np.cumsum([catalogue.size for catalogue, _ in made])
        return [(block, part) for (_, block), part in zip(made, np.split(weights, ends[:-1], axis=1), strict=False)]

    # An old meld is kept, or grows into at most one meld. Each copy of a new meld grows from at most one old meld.
    of_old = np.arange(len(olds))[:, None] == old_of
    program.require([(is_kept, np.eye(len(olds))), (variables, of_old)], high=1, rows=len(olds))
    grown_into = np.unique(new_of)[:, None]
    is_made = -1 * (grown_into == np.arange(new.size))
    program.require([*times_made(is_made), (variables, grown_into == new_of)], high=0, rows=len(grown_into))

    # If a new meld holds one old meld and no other, that old meld is kept or has grown.
    holds_only_it = 1 * (holds & (holds.sum(0) == 1))
    most_copies = np.array([(at_hand[own > 0] // own[own > 0]).min() for own in old_melds.counts]).reshape(-1, 1)
    is_accounted_for = [(is_kept, -most_copies * np.eye(len(olds))), (variables, -most_copies * of_old)]
    program.require([*times_made(holds_only_it), *is_accounted_for], high=0, rows=len(olds))
    return Growth([(olds[old], new.melds[at]) for old, at in zip(old_of, new_of, strict=True)], variables)
