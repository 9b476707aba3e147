"""Splits a case whose best layout was refused into narrower ones, which hold all of its legal plays."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import NamedTuple

from rulekit.rummy.actions import TableChange
from rulekit.rummy.search import Duty, grows
from rulekit.rummy.sums import Limit, Objection
from rulekit.solver.bounds import Bounds
from rulekit.solver.cases import Case
from rulekit.tiles.tile import JOKER, Meld, Tile, is_wild, plain_tiles, without


class Branch(NamedTuple):
    """A case and its duty. It `is_blind` if the solver knew little of the rule whose refusal caused the split."""

    case: Case
    duty: Duty | None
    is_blind: bool = False


def branch_of(case: Case, duty: Duty | None, is_blind: bool = False) -> Branch:
    """Return the branch for a case, narrowed by all that its duty implies."""
    if not duty:
        return Branch(case, None, is_blind)
    laid, spots, together, hosts = duty.implies(case.fixed)
    implied = Case(case.fixed, _union(case.must, laid), case.kept, case.limits, spots, together, hosts)
    return Branch(implied, duty, is_blind)


def _union(tiles: tuple[Tile, ...], others: Sequence[Tile]) -> tuple[Tile, ...]:
    """Return each tile as often as it occurs in whichever of two lists has more copies of it."""
    return tuple(sorted([*tiles, *without(others, tiles)])) if others else tiles


def split(bounds: Bounds, branch: Branch, failed: TableChange) -> Iterator[Branch]:
    """Return the narrower branches of one whose best layout, `failed`, was refused."""
    case, duty, _ = branch
    # Limits that did not keep out this play would not keep it out of a narrower case either.
    if bounds.search.objectors and all(limit.holds(failed) for limit in case.limits):
        for objector in bounds.search.objectors:
            if objection := objector(failed):
                cases = _split_by_objection(objection, case, failed, bounds.search.rack)
                return (Branch(each, duty, objection.by_tiles) for each in cases)
    if duty and not duty.is_settled:
        return _split_by_duty(bounds, case, duty, failed)
    return (Branch(each, None, is_blind=True) for each in _split_blindly(bounds, case, failed))


def _split_by_objection(objection: Objection, case: Case, failed: TableChange, rack: list[Tile]) -> Iterator[Case]:
    """Yield cases that hold the plays to which an objection does not apply.

    Each case keeps the objection's earlier conditions, and breaks the next one, so no two cases share a play.
    """
    for total, low, high in objection.limits:
        if low > -inf:
            yield from _limited(case, Limit(total, high=low - 1))
        if high < inf:
            yield from _limited(case, Limit(total, low=high + 1))
        (case,) = _limited(case, Limit(total, low, high))
    if not objection.by_tiles:
        return
    for tile in sorted(set(rack)):
        laid = (tile,) * failed.laid.count(tile)
        kept = (tile,) * (rack.count(tile) - len(laid))
        if case.must.count(tile) < len(laid):
            yield case._replace(kept=_union(case.kept, (*kept, tile)))
        if case.kept.count(tile) < len(kept):
            yield case._replace(must=_union(case.must, (*laid, tile)))
        case = case._replace(must=_union(case.must, laid), kept=_union(case.kept, kept))


def _limited(case: Case, limit: Limit) -> Iterator[Case]:
    """Yield the case with one more limit, unless no play could then be within its limits."""
    same = [each for each in (*case.limits, limit) if each.sum is limit.sum]
    low, high = max(each.low for each in same), min(each.high for each in same)
    if low <= high:
        others = [each for each in case.limits if each.sum is not limit.sum]
        yield case._replace(limits=(*others, Limit(limit.sum, low, high)))


def _split_by_duty(bounds: Bounds, case: Case, duty: Duty, failed: TableChange) -> Iterator[Branch]:
    search = bounds.search
    can_make = _can_make_test(bounds, case)
    may_cut_runs = search.plain and search.rearrange == "free"
    for narrower, meld in duty.cases(case.fixed, failed, can_make, may_cut_runs):
        yield branch_of(case._replace(fixed=(*case.fixed, meld)) if meld else case, narrower)


def _can_make_test(bounds: Bounds, case: Case) -> Callable[[Meld], bool]:
    """Return a test of whether one more meld could be fixed. A pinned joker can be used only in its own spot."""
    search = bounds.search
    at_hand = bounds.at_hand(case)
    pinned = [spot for spot in case.spots if is_wild(spot)]
    have = {*at_hand, *pinned} - {JOKER}
    jokers = at_hand.count(JOKER) - len(pinned)
    may_only_grow = without(search.table, case.fixed) if search.melds_only_grow else []

    def can_make(meld: Meld) -> bool:
        lacking = [tile for tile in meld if tile not in have]
        if len(lacking) > jokers or plain_tiles(lacking) or not bounds.allows(meld):
            return False
        if not may_only_grow or all(tile in search.rack or is_wild(tile) for tile in meld):
            return True
        return any(grows(search.shapes, old, meld, search.rearrange) for old in may_only_grow)

    return can_make


def _split_blindly(bounds: Bounds, case: Case, failed: TableChange) -> Iterator[Case]:
    """Yield a case for each meld that one tile could lie in, and one that keeps it on the rack if it may stay.

    This is for a rule of which nothing is known. The tile is one from the rack, if there is any.
    """
    at_hand = bounds.at_hand(case)
    real = plain_tiles(at_hand)
    if not real:
        return
    needed = without(bounds.table, [tile for meld in case.fixed for tile in meld])
    optional = without(real, needed)
    tile = min(set(optional).intersection(failed.laid) or optional or real)
    can_make = _can_make_test(bounds, case)
    melds = bounds.search.shapes.holding(tile, Counter(real), at_hand.count(JOKER))
    for meld in filter(can_make, melds):
        yield case._replace(fixed=(*case.fixed, meld))
    if tile not in needed:
        yield case._replace(kept=case.kept + (tile,) * real.count(tile))
