"""Turns a case into a problem for the cover kernel.

Each kind of tile is an item, and each meld that may lie on the table is an option. Where it matters which old melds
change, each of those is an item too, which is used up by keeping the meld, by growing it or by breaking it up.
"""

from collections.abc import Callable
from math import inf
from typing import NamedTuple

import numpy as np

from rulekit.rummy.search import Search
from rulekit.rummy.sums import Limit
from rulekit.solver.budget import Budget
from rulekit.solver.cases import Attempt, Case, GaveUp, Layout
from rulekit.solver.catalogue import Ints, joined
from rulekit.solver.choices import Choices
from rulekit.solver.cover.problem import NO_LIMIT, CoverProblem
from rulekit.solver.cover.search import best_solution
from rulekit.tiles.tile import Tile


class _Sum(NamedTuple):
    item_weights: Ints
    option_weights: Ints
    range: tuple[int, int]


class Cover:
    """The problem for one case. Its options are the kept melds, the made ones, and then the old ones broken up.

    It may allow a little more than the rules do: an old meld that is broken up and made again counts as changed, and
    any new meld that the rack could make counts towards an opening. So the caller must check the layout.
    """

    def __init__(self, search: Search, case: Case, choices: Choices) -> None:
        if search.opening and search.rearrange == "free":  # the opening's melds need not end as they were laid
            raise GaveUp
        self._search = search
        self._case = case
        self._choices = choices
        self._melds = joined([choices.kept, choices.grown, choices.new])
        self._kinds = len(choices.rack)
        olds = choices.kept.size
        self._grown = slice(olds, olds + choices.grown.size)
        self._only_grows = search.melds_only_grow
        counts_melds = any(limit.sum.made or limit.sum.changed for limit in case.limits)
        self._old_items = olds if self._only_grows or counts_melds else 0  # how many items are old melds
        self._items = self._kinds + self._old_items
        self._options = self._melds.size + (0 if self._only_grows else self._old_items)

    def best(self, beat: int, enough: float, budget: Budget, steps: int) -> Attempt:
        """Look for the best layout if it gains more than `beat`, or for any that gains `enough`."""
        problem = self._problem()
        # The kernel counts no gain for the rack tiles that must be laid.
        certain = int(problem.gains[: self._kinds] @ self._choices.must)
        enough = min(enough - certain, _most_within_limits(problem))
        gain, options, is_proved = best_solution(problem, beat - certain, enough, budget, steps)
        layout = None
        if gain + certain > beat:
            melds = self._melds.melds[options[options < self._melds.size]]
            layout = Layout(gain + certain, self._choices.fixed_olds, tuple(melds))
        return Attempt(layout, is_proved)

    def _problem(self) -> CoverProblem:
        choices = self._choices
        sums = [self._sum(demand.weights(self._melds), demand.least) for demand in choices.demands()]
        sums += self._opening_sums()
        sums += map(self._limit_sum, self._case.limits)
        return CoverProblem(
            needed=self._for_items(choices.on_table + choices.must, for_old_melds=1),
            spare=self._for_items(choices.rack - choices.must),
            gains=self._for_items(self._gains()),
            uses=self._uses(),
            item_weights=np.array([each.item_weights for each in sums], np.int64).reshape(len(sums), self._items),
            option_weights=np.array([each.option_weights for each in sums], np.int64).reshape(len(sums), self._options),
            ranges=np.array([each.range for each in sums], np.int64).reshape(len(sums), 2),
            leading=self._kinds,
        )

    def _for_items(self, for_tiles: Ints | int, for_old_melds: int = 0) -> Ints:
        values = np.empty(self._items, np.int64)
        values[: self._kinds] = for_tiles
        values[self._kinds :] = for_old_melds
        return values

    def _gains(self) -> Ints | int:
        if self._search.goal == "tiles":
            return 1
        return self._tile_weights(self._search.shapes.tileset.value)

    def _tile_weights(self, weight: Callable[[Tile], int]) -> Ints:
        """Return a weight for each kind of tile. Give up if a joker's weight depends on what it stands for."""
        real, wild = self._choices.laid_weights(weight)
        if len(set(wild)) > 1:
            raise GaveUp
        return np.array([*real, wild[0]])

    def _uses(self) -> Ints:
        melds = self._melds.size
        uses = np.zeros((self._options, self._items), np.int8)
        uses[:melds, : self._kinds] = self._melds.counts
        if self._old_items:
            of_olds = uses[:, self._kinds :]
            each_old = np.eye(self._old_items, dtype=np.int8)
            of_olds[: self._old_items] = each_old
            if self._only_grows:
                of_olds[self._grown] = each_old[self._choices.grown_from]
            else:
                of_olds[melds:] = each_old
        return uses

    def _sum(self, for_melds: Ints, least: int) -> _Sum:
        """Return a sum that has a weight for each meld on the table, and must reach some value."""
        weights = np.zeros(self._options, np.int64)
        weights[: self._melds.size] = for_melds
        return _Sum(self._for_items(0), weights, (least, NO_LIMIT))

    def _opening_sums(self) -> list[_Sum]:
        search, choices = self._search, self._choices
        if not search.opening:
            return []
        may_open = self._melds.can_be_made(choices.rack)
        may_open[: self._grown.stop] = False  # neither a kept meld nor a grown one counts
        sums = [self._sum(may_open * choices.opening_points(self._melds), search.opening)]
        if search.opening_holds:
            sums.append(self._sum(may_open & choices.holding_opening_tile(self._melds), 1))
        return sums

    def _limit_sum(self, limit: Limit) -> _Sum:
        total, low, high = limit
        if total.grown:
            raise GaveUp
        for_items = self._for_items(self._tile_weights(total.laid) if total.laid else 0)
        for_options = np.zeros(self._options, np.int64)
        made = slice(self._grown.start, self._melds.size)
        if total.made:
            for_options[made] = [*map(total.made, self._melds.melds[made])]
        if total.changed:
            for_olds = np.array(total.for_changing(self._choices.olds), np.int64)
            if self._only_grows:
                for_options[self._grown] += for_olds[self._choices.grown_from]
            else:
                for_options[made.stop :] = for_olds
        certain = int(for_items[: self._kinds] @ self._choices.must)
        return _without_negative_weights(for_items, for_options, low - certain, high - certain)


def _without_negative_weights(for_items: Ints, for_options: Ints, low: float, high: float) -> _Sum:
    """Return a sum as the kernel needs it. That is impossible if it has weights of both signs."""
    weights = np.concatenate([for_items, for_options])
    if weights.min() < 0:
        if weights.max() > 0:
            raise GaveUp
        return _without_negative_weights(-for_items, -for_options, -high, -low)
    return _Sum(for_items, for_options, (int(max(low, 0)), int(min(high, NO_LIMIT))))


def _most_within_limits(problem: CoverProblem) -> float:
    """Return the most that can be gained, if some limit weighs each tile at least as much as the tile gains."""
    covers_gains = (problem.item_weights >= problem.gains * (problem.spare > 0)).all(1)
    return min(problem.ranges[covers_gains, 1].tolist(), default=inf)
