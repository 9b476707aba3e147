"""The linear program: the best choice from any list of melds, under any limits on sums.

A variable says how many of a tile are laid, whether an old meld is left as it is, or how often a meld is made.
"""

from collections.abc import Callable
from functools import cached_property
from itertools import chain
from math import inf
from typing import Any, NamedTuple

import numpy as np

from rulekit.rummy.search import Search
from rulekit.rummy.sums import TILES_LAID, Limit, Sum
from rulekit.solver.budget import Budget
from rulekit.solver.cases import Attempt, Case, Layout
from rulekit.solver.catalogue import Catalogue
from rulekit.solver.choices import Choices
from rulekit.solver.growth import Growth, growth
from rulekit.solver.laid_jokers import laid_jokers
from rulekit.solver.program import TIE_BREAK, Program, Terms
from rulekit.tiles.tile import Tile, without

_MANY_COPIES = 16  # more often than any one meld can be made


class _Variables(NamedTuple):
    """A list of melds, and the variables that say how often each lies on the table."""

    catalogue: Catalogue
    variables: slice


class LinearProgram:
    """The integer program for one case."""

    def __init__(self, search: Search, case: Case, choices: Choices) -> None:
        self._search = search
        self._choices = choices
        self._olds = choices.olds
        self._on_table = choices.on_table
        self._rack = choices.rack

        new = choices.columns.no_melds if search.opening and search.rearrange == "closed" else choices.new
        self._program = Program(is_loose=bool(without(search.shapes.added, search.shapes.special)))
        self._laid = self._program.variables(len(self._rack), self._rack, choices.must, is_key=True)
        self._kept = self._block(choices.kept, 1)
        self._grown = self._block(choices.grown, 1)
        self._opening = self._block(choices.opening, _MANY_COPIES)
        self._new = self._block(new, _MANY_COPIES)
        # Where the table may be rearranged, the opening's melds need not end as they were laid.
        made = [self._grown, self._new]
        if search.rearrange != "free":
            made.append(self._opening)
        self._made = [each for each in made if each.catalogue.size]
        self._lying = [self._kept, *self._made]

        self._require_every_tile_in_a_meld()
        self._require_old_melds_kept_first()
        self._require_case()
        if search.melds_only_grow:
            self._require_old_melds_only_grow()
        if search.opening:
            self._require_opening()
        for limit in case.limits:
            self._require_limit(limit)

    def _block(self, catalogue: Catalogue, most: int) -> _Variables:
        return _Variables(catalogue, self._program.variables(catalogue.size, most))

    def best(self, beat: int, enough: float, budget: Budget, most_branches: float = inf) -> Attempt:
        """Look for the best layout if it gains more than `beat`, or for any that gains `enough`."""
        goal = TILES_LAID if self._search.goal == "tiles" else Sum(laid=self._search.shapes.tileset.value)
        gain, _ = self._terms(goal)
        # A layout with few new melds is easy to read, likely to be legal, and seldom fractional.
        penalty = TIE_BREAK / max(1, self._on_table.sum() + self._rack.sum())
        tie_break = [(each.variables, -penalty) for each in self._made]
        solution = self._program.best(gain, tie_break, beat, enough, budget, most_branches)
        layout = None
        if solution:
            made = (np.repeat(each.catalogue.melds, solution.values[each.variables]) for each in self._lying)
            layout = Layout(solution.gain, self._choices.fixed_olds, tuple(chain(*made)))
        return Attempt(layout, is_proved=not self._program.was_cut_short)

    def _require_every_tile_in_a_meld(self) -> None:
        kinds = len(self._rack)
        lying = [(variables, melds.counts.T) for melds, variables in self._lying]
        self._program.require([*lying, (self._laid, -np.eye(kinds))], self._on_table, self._on_table, kinds)

    def _require_old_melds_kept_first(self) -> None:
        """Allow a copy of an old meld only beside the old one, because a meld that is made again has not changed."""
        twins = np.flatnonzero(self._choices.has_twin)
        keys = self._kept.catalogue.keys[twins, None]
        copies = [(variables, melds.keys == keys) for melds, variables in self._made]
        kept = np.eye(len(self._olds))[twins]
        self._program.require([*copies, (self._kept.variables, -_MANY_COPIES * kept)], high=0, rows=len(twins))

    def _require_case(self) -> None:
        for weights, least in self._choices.demands():
            self._program.require([(variables, weights(melds)) for melds, variables in self._lying], low=least)

    def _require_old_melds_only_grow(self) -> None:
        olds = len(self._olds)
        grows_from = np.arange(olds)[:, None] == self._choices.grown_from
        self._program.require([(self._kept.variables, np.eye(olds)), (self._grown.variables, grows_from)], 1, 1, olds)

    def _require_opening(self) -> None:
        melds, variables = self._opening
        kinds = len(self._rack)
        self._program.require([(variables, self._choices.opening_points(melds))], low=self._search.opening)
        if self._search.rearrange != "closed":
            self._program.require([(variables, melds.counts.T), (self._laid, -np.eye(kinds))], high=0, rows=kinds)
        if self._search.opening_holds:
            self._program.require([(variables, self._choices.holding_opening_tile(melds))], low=1)

    def _require_limit(self, limit: Limit) -> None:
        """Add a limit in its lowest terms, so that how a rule is written does not affect the choice among equals."""
        terms, constant = self._terms(limit.sum)
        weights = np.concatenate([each for _, each in terms] or [[]]).astype(np.int64)
        weights = weights[weights != 0]
        unit = np.gcd.reduce(weights) * np.sign(weights[0]) if len(weights) else 1
        low, high = sorted([(limit.low - constant) / unit, (limit.high - constant) / unit])
        self._program.require([(variables, each / unit) for variables, each in terms], np.ceil(low), np.floor(high))

    def _terms(self, total: Sum) -> tuple[Terms, int]:
        """Return a sum as weights on the variables, and a constant."""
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
        if total.grown:
            terms.append((self._growth.variables, np.array([total.grown(*pair) for pair in self._growth.pairs], float)))
        return terms, constant

    @cached_property
    def _growth(self) -> Growth:
        return growth(self._program, self._kept, self._made, self._on_table + self._rack)

    def _laid_terms(self, weight: Callable[[Tile], int]) -> Terms:
        """Return the weights for a sum over the laid tiles. A joker's weight may depend on what it stands for."""
        real, wild = self._choices.laid_weights(weight)
        if len(set(wild)) == 1:
            return [(self._laid, np.array([*real, wild[0]]))]
        return [(self._laid, np.array([*real, 0])), (self._laid_jokers, np.array(wild))]

    @cached_property
    def _laid_jokers(self) -> slice:
        rack_jokers = slice(self._laid.stop - 1, self._laid.stop)
        return laid_jokers(self._program, self._choices.columns.faces, self._lying, self._olds, rack_jokers)
