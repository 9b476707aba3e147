"""Branch and bound: take the most promising case, ask the referee about its best layout, and split it if refused."""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import NamedTuple

from rulekit.mechanics.shared.actions import TableChange
from rulekit.mechanics.shared.search import Search
from rulekit.solver.bounds import Bounds, Case, Layout
from rulekit.tiles.tile import JOKER, without

# A case costs 1 step, or more if it comes of a rule that the solver knows nothing of: such a search seldom ends.
STEPS = 30_000
_BLIND_STEP = {True: 10, False: 500}  # by whether the search is thorough


class Found(NamedTuple):
    change: TableChange | None
    gain: int
    proved: bool
    too_large: bool = False  # for a kernel
    bound: float = inf  # no play gains more


class _Entry(NamedTuple):
    """Sorts best first, and then deepest first. It holds a `layout`, or else the `cases` that `case` splits into."""

    loss: float  # minus the bound
    height: int
    order: int
    cases: Iterator[Case] | None = None
    layout: Layout | None = None
    case: Case | None = None  # what to split if the layout is refused; a guess has none


def explore(search: Search, steps: int = STEPS) -> Found:
    bounds, order = Bounds(search), count()
    root = bounds.root()
    roots = (root._replace(must=(*root.must, *without(each, root.must))) if each else root for each in search.one_of)
    heap = [_Entry(-inf, 0, next(order), roots)]
    best, gain = None, 0
    while heap and -heap[0].loss > gain and steps > 0 and not bounds.gave_up:
        top = heap[0]
        if top.cases and (case := next(top.cases, None)):
            steps -= _BLIND_STEP[search.thorough] if top.case and not _is_open(top.case) else 1
            if layout := bounds.best(case, gain, -top.loss):
                heappush(heap, _Entry(max(top.loss, -layout.bound), top.height - 1, next(order), None, layout, case))
                if not top.height and (guess := _guess(bounds, case, layout)):
                    heappush(heap, _Entry(-guess.bound, -2, next(order), None, guess))
            continue
        heappop(heap)
        if top.layout:
            change = search.kind.between(search.table, bounds.untouched + top.layout.table)
            if search.is_legal(change) and (worth := getattr(change, search.goal)) > gain:
                best, gain = change, worth
            if top.case and -top.loss > gain:
                heappush(heap, top._replace(order=next(order), cases=_split(bounds, top.case, change), layout=None))
    ended = not heap or -heap[0].loss <= gain
    return Found(
        best, gain, ended and search.complete and bounds.exact, bounds.gave_up, gain if ended else -heap[0].loss
    )


def _is_open(case: Case) -> bool:
    return bool(case.duty and not case.duty.is_settled)


def _guess(bounds: Bounds, case: Case, best: Layout) -> Layout | None:
    """A layout that moves less, and is likely to be legal."""
    if not case.duty or bounds.search.rearrange != "free":
        return None
    melds, in_runs = case.duty.guess()
    return bounds.best(Case(melds, (), case.must, None, case.opening, (), tuple(in_runs)), 0, best.bound)


def _split(bounds: Bounds, case: Case, failed: TableChange) -> Iterator[Case]:
    at_hand, duty = bounds.at_hand(case), case.duty
    jokers = at_hand.count(JOKER)
    if duty and _is_open(case):
        pinned = [tile for tile in duty.implies(case.fixed)[1] if tile >= JOKER]
        have = {*at_hand, *pinned} - {JOKER}
        for narrower, meld in duty.cases(case.fixed, failed, have, jokers - len(pinned)):
            child = case._replace(duty=narrower)
            yield from bounds.fixing(child, meld, at_hand) if meld else [child]
        return
    # Nothing is known of the rule that refused, so try every place for one tile, the rack's first.
    real = [tile for tile in at_hand if tile != JOKER]
    if not real:
        return
    needed = without(bounds.table, [tile for meld in case.fixed for tile in meld])
    optional = without(real, needed)
    tile = min(set(optional).intersection(failed.laid) or optional or real)
    for meld in bounds.search.shapes.holding(tile, set(real), jokers):
        yield from bounds.fixing(case, meld, at_hand)
    if tile not in needed:
        yield case._replace(kept=case.kept + (tile,) * real.count(tile))
