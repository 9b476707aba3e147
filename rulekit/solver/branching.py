"""Branch and bound: take the most promising case, ask the referee about its best layout, and split it if refused."""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import NamedTuple

from rulekit.rummy.actions import TableChange
from rulekit.solver.bounds import Bounds
from rulekit.solver.cases import Case, Layout
from rulekit.solver.splitting import Branch, branch_of, split
from rulekit.tiles.tile import Table


class Found(NamedTuple):
    """The best legal play that a search found, its gain, and whether it is proved to be the best."""

    change: TableChange | None
    gain: int
    proved: bool


class _Entry(NamedTuple):
    """A branch in the heap, with its best `layout` or, once it is split, with its `children`.

    The entry with the highest upper bound sorts first, and among equals the deepest.
    """

    minus_bound: float
    minus_depth: int
    order: int
    branch: Branch
    layout: Layout | None
    children: Iterator[Branch] | None = None


def explore(bounds: Bounds, gain: int = 0, enough: float = inf) -> Found:
    """Find the best legal play that gains more than `gain`. The caller knows that none gains more than `enough`."""
    search, budget = bounds.search, bounds.budget
    root = branch_of(bounds.root(), search.duty)
    layout = bounds.best(root.case, gain, enough)
    if not layout:
        return Found(None, 0, bounds.exact)
    order = count()
    best = None
    heap = [_Entry(-min(layout.bound, enough), 0, next(order), root, layout)]
    # Many branches have the same case. Its answer stays valid, because the gain only rises and the bound only falls.
    layouts: dict[Case, Layout | None] = {root.case: layout}
    refused: dict[Table, TableChange] = {}
    while heap and -heap[0].minus_bound > gain and budget.cases > 0:
        minus_bound, minus_depth, _, branch, layout, children = heap[0]
        child = None
        if children and not bounds.gave_up:
            child = next(children, None)
        if child:  # a split branch stays in the heap, and yields one child at a time
            budget.cases -= budget.blind_cost if child.is_blind else 1
            if child.case not in layouts:
                layouts[child.case] = bounds.best(child.case, gain, -minus_bound)
            layout = layouts[child.case]
            if layout:
                heappush(heap, _Entry(max(minus_bound, -layout.bound), minus_depth - 1, next(order), child, layout))
            continue
        heappop(heap)
        if layout:  # the branch has not been split yet, so the referee is asked about its layout
            table = bounds.untouched + layout.table
            change = refused.get(table) if refused else None  # most searches need not hash a table
            if not change:
                change = search.kind.between(search.table, table)
                if not search.is_legal(change):
                    refused[table] = change
                else:
                    new_gain = search.gain_of(change)
                    if new_gain > gain:
                        best = change
                        gain = new_gain
            if -minus_bound > gain:  # the branch may still hold a better play
                children = split(bounds, branch, change)
                heappush(heap, _Entry(minus_bound, minus_depth, next(order), branch, None, children))
    has_ended = not heap or -heap[0].minus_bound <= gain
    return Found(best, gain if best else 0, has_ended and bounds.exact)
