"""Branch and bound: take the most promising case, ask the referee about its best layout, and split it if refused."""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import NamedTuple

from rulekit.rummy.actions import TableChange
from rulekit.solver.bounds import Bounds
from rulekit.solver.cases import Case
from rulekit.solver.fast import Layout
from rulekit.solver.splitting import Branch, branch_of, split
from rulekit.tiles.tile import Table


class Found(NamedTuple):
    change: TableChange | None
    gain: int
    proved: bool


class _Entry(NamedTuple):
    """Sorts best first, and then deepest first. It holds a `layout`, or else the `children` of its branch."""

    loss: float  # minus the bound
    height: int
    order: int
    branch: Branch
    layout: Layout | None
    children: Iterator[Branch] | None = None


def explore(bounds: Bounds, gain: int = 0, enough: float = inf) -> Found:
    """The best legal play that gains more than `gain`. None is known to gain more than `enough`."""
    search, budget = bounds.search, bounds.budget
    root = branch_of(bounds.root(), search.duty)
    layout = bounds.best(root.case, gain, enough)
    if not layout:
        return Found(None, 0, bounds.exact)
    order, best = count(), None
    heap = [_Entry(-min(layout.bound, enough), 0, next(order), root, layout)]
    # Many branches ask the same. The answer holds, for the gain only rises and the bound only falls.
    layouts: dict[Case, Layout | None] = {root.case: layout}
    refused: dict[Table, TableChange] = {}
    while heap and -heap[0].loss > gain and budget.cases > 0:
        loss, height, _, branch, layout, children = heap[0]
        if children and not bounds.gave_up and (child := next(children, None)):
            budget.cases -= budget.blind_cost if child.is_blind else 1
            if child.case not in layouts:
                layouts[child.case] = bounds.best(child.case, gain, -loss)
            if layout := layouts[child.case]:
                heappush(heap, _Entry(max(loss, -layout.bound), height - 1, next(order), child, layout))
            continue
        heappop(heap)
        if layout:
            table = bounds.untouched + layout.table
            if not refused or not (change := refused.get(table)):
                change = search.kind.between(search.table, table)
                if not search.is_legal(change):
                    refused[table] = change
                elif (worth := search.gain_of(change)) > gain:
                    best, gain = change, worth
            if -loss > gain:
                heappush(heap, _Entry(loss, height, next(order), branch, None, split(bounds, branch, change)))
    has_ended = not heap or -heap[0].loss <= gain
    return Found(best, gain if best else 0, has_ended and bounds.exact)
