"""Adds to the linear program what each joker from the rack stands for.

The constraints follow `TableChange.placed`, which decides which jokers of a finished play came from the rack.
"""

from collections.abc import Sequence

import numpy as np

from rulekit.solver.catalogue import Catalogue, Ints
from rulekit.solver.program import Program
from rulekit.tiles.tile import JOKER, Meld, Tile, is_pinned, number

_MOST_JOKERS = 16  # in any game, wild numbers included


def laid_jokers(
    program: Program, faces: list[Tile], lying: Sequence[tuple[Catalogue, slice]], olds: list[Meld], count: slice
) -> slice:
    """Add and return a variable for each face, which says how many of the laid jokers stand for that face.

    `count` is the variable for the number of jokers that are laid. `lying` holds the variables of the melds.
    """
    laid = program.variables(len(faces), _MOST_JOKERS, is_key=True)
    standing = [(variables, _standing_for(faces, melds)) for melds, variables in lying]
    standing_for_none = [(variables, [meld.count(JOKER) for meld in melds.melds]) for melds, variables in lying]
    old_unpinned = sum(meld.count(JOKER) for meld in olds)
    program.require([(laid, 1), *standing_for_none, (count, -1)], old_unpinned, old_unpinned)
    program.require([*standing, (laid, -np.eye(len(faces)))], low=0, rows=len(faces))
    table_jokers = [number(tile) for meld in olds for tile in meld if is_pinned(tile)]
    if not table_jokers:
        return laid
    numbers = np.array([*map(number, faces)])
    for each in range(1, numbers.max() + 1):
        here = numbers == each
        were_here = table_jokers.count(each)
        not_laid = [*((variables, here @ weights) for variables, weights in standing), (laid, -1 * here)]
        # A joker that has the number of a table joker counts as that table joker.
        if were_here:
            any_here = program.variables(1, 1, is_key=True)
            program.require([(laid, here), (any_here, -_MOST_JOKERS)], high=0)
            program.require([*not_laid, (any_here, -were_here)], low=0)
        # Of the other jokers, those with the highest numbers count as laid from the rack.
        any_lower = program.variables(1, 1, is_key=True)
        program.require([(laid, numbers < each), (any_lower, -_MOST_JOKERS)], high=0)
        program.require([*not_laid, (any_lower, _MOST_JOKERS)], high=were_here + _MOST_JOKERS)
    return laid


def _standing_for(faces: list[Tile], catalogue: Catalogue) -> Ints:
    """Return a matrix that counts, for each face and each meld, the meld's jokers that stand for that face."""
    rows = {JOKER | face: at for at, face in enumerate(faces)}
    found = np.zeros((len(faces), catalogue.size))
    for column, meld in enumerate(catalogue.melds):
        for tile in meld:
            if is_pinned(tile):
                found[rows[tile], column] += 1
    return found
