"""Branch and bound: take the most promising case, ask the referee about its best layout, and split it if refused."""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import NamedTuple

from rulekit.mechanics.shared.actions import TableChange
from rulekit.mechanics.shared.search import Duty
from rulekit.solver.bounds import Bounds, Case, Layout
from rulekit.tiles.tile import JOKER, Table, Tile, without

# A case costs 1 step, or more if it comes of a rule that the solver knows nothing of: such a search seldom ends.
STEPS = 30_000
_BLIND_STEP = {"little": 1000, "usual": 500, "great": 10}


class Found(NamedTuple):
    change: TableChange | None
    gain: int
    proved: bool
    too_large: bool = False  # for a kernel
    bound: float = inf  # no play gains more


_Branch = tuple[Case, Duty | None]


class _Entry(NamedTuple):
    """Sorts best first, and then deepest first. It holds a `layout`, or else the `children` of its branch."""

    loss: float  # minus the bound
    height: int
    order: int
    branch: _Branch
    layout: Layout | None
    children: Iterator[_Branch] | None = None


def explore(bounds: Bounds, steps: int = STEPS) -> Found:
    search, order = bounds.search, count()
    heap: list[_Entry] = []
    # Many branches ask the kernel the same. Its answer holds, for the gain only rises and the bound only falls.
    layouts: dict[Case, Layout | None] = {}
    refused: dict[Table, TableChange] = {}
    root = _implied(bounds.root(), search.duty) if search.duty else bounds.root()
    for each in search.one_of:
        case = _laying(root, each)
        if layout := bounds.best(case):
            layouts[case] = layout
            heappush(heap, _Entry(-layout.bound, -1, next(order), (case, search.duty), layout))
        elif bounds.gave_up:
            return Found(None, 0, proved=False, too_large=True)
    best, gain = None, 0
    while heap and -heap[0].loss > gain and steps > 0 and not bounds.gave_up:
        loss, height, _, branch, layout, children = heap[0]
        if children and (child := next(children, None)):
            steps -= 1 if _is_open(branch[1]) else _BLIND_STEP[search.effort]
            if child[0] not in layouts:
                layouts[child[0]] = bounds.best(child[0], gain, -loss)
            if layout := layouts[child[0]]:
                heappush(heap, _Entry(max(loss, -layout.bound), height - 1, next(order), child, layout))
            continue
        heappop(heap)
        if layout:
            table = bounds.untouched + layout.table
            if not refused or not (change := refused.get(table)):
                change = search.kind.between(search.table, table)
                if not search.is_legal(change):
                    refused[table] = change
                elif (worth := getattr(change, search.goal)) > gain:
                    best, gain = change, worth
            if -loss > gain:
                heappush(heap, _Entry(loss, height, next(order), branch, None, _split(bounds, *branch, change)))
    ended = not heap or -heap[0].loss <= gain
    proved = ended and search.complete and bounds.exact
    return Found(best, gain, proved, bounds.gave_up, gain if ended else -heap[0].loss)


def _is_open(duty: Duty | None) -> bool:
    return bool(duty and not duty.is_settled)


def _laying(case: Case, tiles: Sequence[Tile]) -> Case:
    return case._replace(must=_with(case.must, tiles)) if tiles else case


def _with(must: tuple[Tile, ...], tiles: Sequence[Tile]) -> tuple[Tile, ...]:
    return tuple(sorted([*must, *without(tiles, must)])) if tiles else must


def _implied(case: Case, duty: Duty) -> Case:
    laid, places = duty.implies(case.fixed)
    return Case(case.fixed, case.bases, _with(case.must, laid), case.opening, case.kept, places)


def _split(bounds: Bounds, case: Case, duty: Duty | None, failed: TableChange) -> Iterator[_Branch]:
    if duty and _is_open(duty):
        return _by_duty(bounds, case, duty, failed)
    return ((child, None) for child in _blindly(bounds, case, failed))


def _by_duty(bounds: Bounds, case: Case, duty: Duty, failed: TableChange) -> Iterator[_Branch]:
    search, at_hand = bounds.search, bounds.at_hand(case)
    pinned = [place for place in case.places if place >= JOKER]
    have, jokers = {*at_hand, *pinned} - {JOKER}, at_hand.count(JOKER) - len(pinned)
    for narrower, meld in duty.cases(case.fixed, failed, have, jokers, search.plain and search.rearrange == "free"):
        for child in bounds.fixing(case, meld, at_hand) if meld else [case]:
            yield _implied(child, narrower), narrower


def _blindly(bounds: Bounds, case: Case, failed: TableChange) -> Iterator[Case]:
    """Nothing is known of the rule that refused, so try every place for one tile, the rack's first."""
    at_hand = bounds.at_hand(case)
    real = [tile for tile in at_hand if tile != JOKER]
    if not real:
        return
    needed = without(bounds.table, [tile for meld in case.fixed for tile in meld])
    optional = without(real, needed)
    tile = min(set(optional).intersection(failed.laid) or optional or real)
    for meld in bounds.search.shapes.holding(tile, set(real), at_hand.count(JOKER)):
        yield from bounds.fixing(case, meld, at_hand)
    if tile not in needed:
        yield case._replace(kept=case.kept + (tile,) * real.count(tile))
