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
    case: Case
    duty: Duty | None
    is_blind: bool = False


def branch_of(case: Case, duty: Duty | None, is_blind: bool = False) -> Branch:
    """A case, with all that its duty implies."""
    if not duty:
        return Branch(case, None, is_blind)
    laid, spots, together, hosts = duty.implies(case.fixed)
    implied = Case(case.fixed, _with(case.must, laid), case.kept, case.limits, spots, together, hosts)
    return Branch(implied, duty, is_blind)


def _with(tiles: tuple[Tile, ...], others: Sequence[Tile]) -> tuple[Tile, ...]:
    return tuple(sorted([*tiles, *without(others, tiles)])) if others else tiles


def split(bounds: Bounds, branch: Branch, failed: TableChange) -> Iterator[Branch]:
    case, duty, _ = branch
    # Limits that did not keep out this play would not keep it out of a narrower case either.
    if bounds.search.objectors and all(limit.holds(failed) for limit in case.limits):
        for objector in bounds.search.objectors:
            if objection := objector(failed):
                cases = _beyond(objection, case, failed, bounds.search.rack)
                return (Branch(each, duty, objection.by_tiles) for each in cases)
    if duty and not duty.is_settled:
        return _by_duty(bounds, case, duty, failed)
    return (Branch(each, None, is_blind=True) for each in _blindly(bounds, case, failed))


def _beyond(objection: Objection, case: Case, failed: TableChange, rack: list[Tile]) -> Iterator[Case]:
    """The plays that an objection does not cover, by the first of its parts that they do not meet."""
    for total, low, high in objection.limits:
        if low > -inf:
            yield from _limited(case, Limit(total, high=low - 1))
        if high < inf:
            yield from _limited(case, Limit(total, low=high + 1))
        (case,) = _limited(case, Limit(total, low, high))
    for tile in sorted(set(rack)) if objection.by_tiles else ():
        laid = (tile,) * failed.laid.count(tile)
        kept = (tile,) * (rack.count(tile) - len(laid))
        if case.must.count(tile) < len(laid):
            yield case._replace(kept=_with(case.kept, (*kept, tile)))
        if case.kept.count(tile) < len(kept):
            yield case._replace(must=_with(case.must, (*laid, tile)))
        case = case._replace(must=_with(case.must, laid), kept=_with(case.kept, kept))


def _limited(case: Case, limit: Limit) -> Iterator[Case]:
    """The case within one more limit, unless that leaves nothing."""
    same = [each for each in (*case.limits, limit) if each.sum is limit.sum]
    low, high = max(each.low for each in same), min(each.high for each in same)
    if low <= high:
        others = [each for each in case.limits if each.sum is not limit.sum]
        yield case._replace(limits=(*others, Limit(limit.sum, low, high)))


def _by_duty(bounds: Bounds, case: Case, duty: Duty, failed: TableChange) -> Iterator[Branch]:
    search = bounds.search
    can_make = _makeable(bounds, case)
    for narrower, meld in duty.cases(case.fixed, failed, can_make, search.plain and search.rearrange == "free"):
        yield branch_of(case._replace(fixed=(*case.fixed, meld)) if meld else case, narrower)


def _makeable(bounds: Bounds, case: Case) -> Callable[[Meld], bool]:
    """Says whether a meld could be fixed as well. A joker that is pinned serves only in its own spot."""
    search, at_hand = bounds.search, bounds.at_hand(case)
    pinned = [spot for spot in case.spots if is_wild(spot)]
    have, jokers = {*at_hand, *pinned} - {JOKER}, at_hand.count(JOKER) - len(pinned)
    may_only_grow = without(search.table, case.fixed) if search.rearrange in ("extend", "none") else []

    def can_make(meld: Meld) -> bool:
        lacking = [tile for tile in meld if tile not in have]
        if len(lacking) > jokers or plain_tiles(lacking) or not bounds.allows(meld):
            return False
        if not may_only_grow or all(tile in search.rack or is_wild(tile) for tile in meld):
            return True
        return any(grows(search.shapes, old, meld, search.rearrange) for old in may_only_grow)

    return can_make


def _blindly(bounds: Bounds, case: Case, failed: TableChange) -> Iterator[Case]:
    """Nothing is known of the rule that refused, so try every meld for one tile, the rack's first."""
    at_hand = bounds.at_hand(case)
    real = plain_tiles(at_hand)
    if not real:
        return
    needed = without(bounds.table, [tile for meld in case.fixed for tile in meld])
    optional = without(real, needed)
    tile = min(set(optional).intersection(failed.laid) or optional or real)
    for meld in filter(
        _makeable(bounds, case), bounds.search.shapes.holding(tile, Counter(real), at_hand.count(JOKER))
    ):
        yield case._replace(fixed=(*case.fixed, meld))
    if tile not in needed:
        yield case._replace(kept=case.kept + (tile,) * real.count(tile))
