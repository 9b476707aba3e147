"""The general search: the best choice from any list of melds, as an integer program.

A variable says how many of a tile are laid, whether an old meld is left as it is, or how often a meld is made.
"""

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from rulekit.rummy.search import Search
from rulekit.rummy.sums import TILES_LAID, Limit, Sum
from rulekit.solver.budget import Budget
from rulekit.solver.cases import Case
from rulekit.solver.catalogue import Catalogue, columns_of
from rulekit.solver.choices import Choices
from rulekit.solver.laid_jokers import laid_jokers
from rulekit.solver.program import TIE_BREAK, Program, Terms
from rulekit.tiles.tile import JOKER, Table, Tile, tiles_of, without

_OFTEN = 16  # more often than any one meld can be made


class _Variables(NamedTuple):
    catalogue: Catalogue
    variables: slice


class General:
    """`table` is the old melds that the search may see."""

    def __init__(self, search: Search, table: Table, case: Case) -> None:
        self._search = search
        self._case = case
        self._columns = columns_of(search.shapes)
        # An old meld that is fixed takes no part.
        self._olds = without(table, case.fixed)
        self._fixed = without(case.fixed, table)
        self._still = tuple(without(table, self._olds))
        self._on_table = self._columns.counts(without(tiles_of(self._olds), search.taken))
        self._rack = self._columns.counts(without(search.rack, case.kept))
        self.choices = Choices(search, case, self._olds, self._fixed, self._on_table, self._rack)

        self._program = Program(is_loose=bool(without(search.shapes.added, search.shapes.special)))
        self._laid = self._program.variables(len(self._rack), self._rack, self._columns.counts(case.must), is_key=True)
        self._kept = self._block(self.choices.kept, 1)
        self._grown = self._block(self.choices.grown, 1)
        self._opening = self._block(self.choices.opening, _OFTEN)
        self._new = self._block(self.choices.new, _OFTEN)
        # Where the table may be rearranged, the opening's melds need not end as they were laid.
        self._made = [self._grown, self._new] if search.rearrange == "free" else [self._grown, self._new, self._opening]
        self._made = [each for each in self._made if each.catalogue.size]
        self._lying = [self._kept, *self._made]

    def _block(self, catalogue: Catalogue, most: int) -> _Variables:
        return _Variables(catalogue, self._program.variables(catalogue.size, most))

    def best(self, beat: int, enough: float, budget: Budget) -> tuple[int, Table] | None:
        """The gain and the melds of the best layout, if it gains more than `beat`, or of any that gains `enough`."""
        if without(self._case.must, without(self._search.rack, self._case.kept)):
            return None
        self._every_tile_lies_in_a_meld()
        self._old_melds_are_kept_first()
        self._case_is_met()
        if self._search.rearrange in ("extend", "none"):
            self._old_melds_only_grow()
        if self._search.opening:
            self._opening_is_met()
        for limit in self._case.limits:
            self._is_within(limit)
        gain, _ = self._terms(
            TILES_LAID if self._search.goal == "tiles" else Sum(laid=self._search.shapes.tileset.value)
        )
        # Few melds made are easy on the eye, likely to be legal, and seldom in fractions.
        slight = TIE_BREAK / max(1, self._on_table.sum() + self._rack.sum())
        tie_break = [(each.variables, -slight) for each in self._made]
        solution = self._program.best(gain, tie_break, beat, enough, budget)
        if not solution:
            return None
        made = (np.repeat(each.catalogue.melds, solution.values[each.variables]) for each in self._lying)
        return solution.gain, (*self._still, *chain(*made))

    def _every_tile_lies_in_a_meld(self) -> None:
        kinds = len(self._rack)
        lying = [(variables, melds.counts.T) for melds, variables in self._lying]
        self._program.require([*lying, (self._laid, -np.eye(kinds))], self._on_table, self._on_table, kinds)

    def _old_melds_are_kept_first(self) -> None:
        """A meld that is made again has not changed, so a second one counts as made only beside the first."""
        twins = self.choices.twins
        keys = self._kept.catalogue.keys[twins, None]
        copies = [(variables, melds.keys == keys) for melds, variables in self._made]
        kept = np.eye(len(self._olds))[twins]
        self._program.require([*copies, (self._kept.variables, -_OFTEN * kept)], high=0, rows=len(twins))

    def _case_is_met(self) -> None:
        for meld, count in Counter(self._fixed).items():
            copies = [(variables, melds.keys == hash(meld)) for melds, variables in self._lying]
            self._program.require(copies, low=count)
        fixed_spots = [spot for meld in self._fixed for spot in self._search.shapes.spots(meld)]
        for spot, count in Counter(self._case.spots).items():
            filling = [(variables, melds.filling(spot)) for melds, variables in self._lying]
            self._program.require(filling, low=count + fixed_spots.count(spot))
        for spots in self._case.together:
            self._program.require([(variables, melds.filling_all(spots)) for melds, variables in self._lying], low=1)
        for host in self._case.hosts:
            self._program.require(
                [(variables, self._columns.hosting(melds, host)) for melds, variables in self._lying], low=1
            )

    def _old_melds_only_grow(self) -> None:
        olds = len(self._olds)
        grows_from = np.arange(olds)[:, None] == self.choices.grown_from
        self._program.require([(self._kept.variables, np.eye(olds)), (self._grown.variables, grows_from)], 1, 1, olds)

    def _opening_is_met(self) -> None:
        melds, variables = self._opening
        kinds = len(self._rack)
        worth = self._search.opening_worth
        points = np.fromiter(map(worth, melds.melds), np.int64) if worth else melds.points
        self._program.require([(variables, np.minimum(points, self._search.opening))], low=self._search.opening)
        if self._search.rearrange != "closed":
            self._program.require([(variables, melds.counts.T), (self._laid, -np.eye(kinds))], high=0, rows=kinds)
        if self._search.opening_holds:
            holds = melds.counts[:, self._columns.tiles.index(self._search.opening_holds)] > 0
            self._program.require([(variables, holds)], low=1)

    def _is_within(self, limit: Limit) -> None:
        """In its lowest terms, so that the way in which a rule is spelt has no say in the choice among equals."""
        terms, constant = self._terms(limit.sum)
        weights = np.concatenate([each for _, each in terms] or [[]]).astype(np.int64)
        weights = weights[weights != 0]
        unit = np.gcd.reduce(weights) * np.sign(weights[0]) if len(weights) else 1
        low, high = sorted([(limit.low - constant) / unit, (limit.high - constant) / unit])
        self._program.require([(variables, each / unit) for variables, each in terms], np.ceil(low), np.floor(high))

    def _terms(self, total: Sum) -> tuple[Terms, int]:
        """A sum as weights on the variables, and a constant."""
        terms: list[tuple[slice, Any]] = []
        constant = 0
        if total.laid:
            terms += self._laid_terms(total.laid)
        if total.made:
            terms += [(variables, np.fromiter(map(total.made, melds.melds), float)) for melds, variables in self._made]
        if total.changed:
            weights = np.array(total.for_changing(self._olds), float)
            terms.append((self._kept.variables, -weights))
            constant = int(weights.sum())
        return terms, constant

    def _laid_terms(self, weight: Callable[[Tile], int]) -> Terms:
        real = [*map(weight, self._columns.tiles[:-1])]
        wild = [weight(JOKER | face) for face in self._columns.faces] if self._rack[-1] else [0]
        if len(set(wild)) == 1:
            return [(self._laid, np.array([*real, wild[0]]))]
        return [(self._laid, np.array([*real, 0])), (self._laid_jokers, np.array(wild))]

    @cached_property
    def _laid_jokers(self) -> slice:
        rack_jokers = slice(self._laid.stop - 1, self._laid.stop)
        return laid_jokers(self._program, self._columns.faces, self._lying, self._olds, rack_jokers)
