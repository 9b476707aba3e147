"""The best layout of a search's tiles under the rules that the kernels know. It bounds the best legal play.

Both kernels read one array, `ask`. Its head is a gain to beat, a gain that is enough, the top number, the least
run and group, the wrapping, four weights (for a tile, its points, a joker, its points), the count of suits and the
suits. Then come six lists with a 0 between them: the table's tiles, the rack's, the rack tiles that must be laid,
the tiles of the fixed melds, the places that the other melds must fill, and the places that the table's jokers had.
"""

from collections.abc import Iterator
from functools import cache, cached_property
from itertools import chain, product
from math import inf
from struct import pack
from typing import NamedTuple

import numpy as np

from rulekit.mechanics.shared.search import Place, Search, grows, joker_places
from rulekit.solver import cover, walk
from rulekit.solver.automaton import run_states
from rulekit.solver.catalogue import catalogue, growths, records
from rulekit.solver.seam import joined_at_seam
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import (
    JOKER,
    Meld,
    Table,
    Tile,
    bare,
    jokers_in,
    lacks_jokers,
    number,
    points_of,
    tiles_of,
    with_jokers,
    without,
)

_UNIT = 1 << 16  # the goal's weight; below it, the other measure breaks ties in an opening, or for points
_NEVER = 1 << 50
_MEMOS = {"little": 1 << 14, "usual": 1 << 22, "great": 1 << 22}  # the budget of `cover`
_INT = np.dtype(np.int64)
_WRAPS = {"no": walk.NO_WRAP, "high": walk.HIGH, "around": walk.AROUND}
_POINTS_ALONE = np.array([0, 1, 0, 1])
_ANY_TOTALS = np.zeros((0, 0), np.bool_)


class Case(NamedTuple):
    """Some of the plays: those with these melds on the table."""

    fixed: Table
    bases: Table  # old melds that must each end whole in a further meld of their own
    must: tuple[Tile, ...]
    opening: int  # points that further new melds must reach
    kept: tuple[Tile, ...] = ()  # rack tiles that are not laid
    places: tuple[Place, ...] = ()  # that further melds fill


class Layout(NamedTuple):
    bound: int
    fixed: Table
    others: Table | list[int]  # most layouts are never looked at, so a kernel's answer may be left as it came

    @property
    def table(self) -> Table:
        return self.fixed + (_split(self.others) if isinstance(self.others, list) else self.others)


def _split(flat: list[int]) -> Table:
    melds, begin = [], 1
    while begin < len(flat):
        end = flat.index(0, begin)
        melds.append(tuple(flat[begin:end]))
        begin = end + 1
    return tuple(melds)


@cache
def _set_up(
    shapes: Shapes, copies: int, jokers: int, any_on_table: bool, goal: str, opens: bool
) -> tuple[tuple[int, ...], walk.Ints | None, int, bool]:
    """The head of `ask` after its limits, `walk`'s automaton, a flat worth for jokers, and if `walk` is exact."""
    # A table joker is worth nothing wherever it goes, so beside one a rack joker is bounded by the top number.
    flat = shapes.numbers if any_on_table else 0
    by_points = (1, _UNIT, 1 + _UNIT * flat, _UNIT * (not flat))
    weights = by_points if goal == "points" else (_UNIT, opens, _UNIT, opens)
    head = (shapes.numbers, shapes.run_min, shapes.group_min, _WRAPS[shapes.wrap], *weights, len(shapes.suits))
    automaton = None
    if shapes.numbers + 1 >= 2 * shapes.run_min:  # `walk` relies on a full run splitting to take a spare joker
        automaton = run_states(shapes.run_min, copies + jokers, len(shapes.suits))
    # With enough jokers it could make a meld of nothing else.
    is_exact = shapes.wrap == "no" and jokers < min(shapes.run_min, shapes.group_min)
    return (*head, *shapes.suits), automaton, flat, is_exact


class Bounds:
    """The bounds are `exact` unless a list of melds was cut short, or a kernel `gave_up` at its budget."""

    def __init__(self, search: Search) -> None:
        self.search, self.exact, self.gave_up = search, True, False
        # Where nothing may be touched, the kernels need not see the table at all.
        self.untouched = search.table if search.rearrange == "closed" else ()
        seen = () if self.untouched else search.table
        self._lying = without(tiles_of(seen), search.taken) if search.taken else [*chain(*seen)]
        old = [*chain(*map(joker_places, with_jokers(seen)))]
        on_table = len(old) - search.taken.count(JOKER)
        self.jokers = on_table + search.rack.count(JOKER)
        self._head, self._automaton, self._flat, knows_shapes = _set_up(
            search.shapes, search.copies, self.jokers, on_table > 0, search.goal, search.opening > 0
        )
        self._is_plain = knows_shapes and not search.meld_rule and not search.count_rule  # `walk` knows every rule
        self._offset = self._worth(self._lying)
        # A play that leaves the jokers where they are is likely to be legal, so among equals `walk` prefers it.
        self._old = old if search.rearrange == "free" else ()

    @cached_property
    def table(self) -> list[Tile]:
        """The tiles to be laid out again."""
        return tiles_of([self._lying])

    def root(self) -> Case:
        search = self.search
        if search.rearrange in ("free", "closed"):
            return Case(() if self.untouched else search.sealed, (), search.must, search.opening)
        bases = tuple(old for old in search.table if old not in search.sealed and self._growths(old) != (old,))
        return Case(tuple(without(search.table, bases)), bases, search.must, search.opening)

    def best(self, case: Case, beat: int = 0, enough: float = inf) -> Layout | None:
        """The best layout if it gains more than `beat`, or any that gains `enough`."""
        fixed = [*chain(*case.fixed)] if case.fixed else []
        rack = without(self.search.rack, case.kept) if case.kept else self.search.rack
        shift = self._offset - self._worth(fixed)
        limits = max(-1, (beat + shift + 1) * _UNIT - 1), _NEVER if enough == inf else (int(enough) + shift) * _UNIT
        values = [*limits, *self._head, *self._lying, 0, *rack, 0, *case.must, 0, *fixed, 0, *case.places, 0]
        values += self._old
        ask = np.frombuffer(bytearray(pack(f"{len(values)}q", *values)), _INT)  # much quicker than np.array
        if self._automaton is not None and not case.bases:
            if case.opening and not self._can_reach(ask, case.opening):
                return None
            found = walk.walk(ask, self._automaton, *walk.workspace()).tolist()
            if found[0] < 0:
                return self._nothing(found[0])
            melds = found if self._is_plain and not case.opening else self._checked(_split(found), case)
            if melds is not None:
                return Layout(found[0] // _UNIT - shift, case.fixed, melds)
            ask[walk.ENOUGH] = found[0] // _UNIT * _UNIT
        found = self._cover(ask, case, fixed, rack)
        return Layout(found[0] // _UNIT - shift, case.fixed, found) if found[0] >= 0 else self._nothing(found[0])

    def _nothing(self, reason: int) -> Layout | None:
        if reason == walk.GAVE_UP:
            self.exact, self.gave_up = False, True
        return None

    def _worth(self, tiles: list[Tile]) -> int:
        if self.search.goal == "tiles":
            return len(tiles)
        return sum([self._flat if self._flat and tile >= JOKER else number(tile) for tile in tiles])

    def _can_reach(self, ask: walk.Ints, points: int) -> bool:
        assert self._automaton is not None
        by_points = ask.copy()
        by_points[walk.PER_TILE : walk.SUITS] = _POINTS_ALONE
        by_points[walk.FLOOR], by_points[walk.ENOUGH] = points - 1, points
        return bool(walk.walk(by_points, self._automaton, *walk.workspace())[0] != walk.NO_PLAY)

    def _checked(self, melds: Table, case: Case) -> Table | None:
        """The fast kernel's melds, if they also keep the rules that it does not know."""
        search, shapes = self.search, self.search.shapes
        if shapes.wrap != "no":
            melds = joined_at_seam(shapes, melds)
        if not self._is_plain and not all(shapes.read(meld) == meld and self.allows(meld) for meld in melds):
            return None
        if case.opening and points_of(chain(*melds)) < case.opening:
            return None
        if search.count_rule:
            laid = without(tiles_of(case.fixed + melds), self.table)
            return melds if search.count_rule(len(laid), laid.count(JOKER)) else None
        return melds

    def _cover(self, ask: walk.Ints, case: Case, fixed: list[Tile], rack: list[Tile]) -> list[int]:
        search = self.search
        melds, complete = catalogue(search.shapes, self.jokers - jokers_in(fixed), search.meld_rule)
        self.exact &= complete
        if case.bases:
            grown = ((at, meld) for at, old in enumerate(case.bases) for meld in self._growths(old))
            melds = np.concatenate([melds, records(grown)])
        accept = _ANY_TOTALS
        if search.count_rule:
            certain = without(map(bare, fixed), self.table)
            certain += without(case.must, certain)
            real, own = len(certain) - certain.count(JOKER), rack.count(JOKER)
            sizes = product(range(len(rack) - own - real + 1), range(own + 1))
            allowed = [(more, wild) for more, wild in sizes if search.count_rule(real + more + wild, wild)]
            if not allowed:
                return [walk.NO_PLAY]
            accept = np.zeros((allowed[-1][0] + 1, 16), np.bool_)
            for more, wild in allowed:
                accept[more, own - wild] = True
            if search.goal == "tiles":
                most = real + max(map(sum, allowed)) + self._offset - len(fixed)
                ask[walk.ENOUGH] = min(ask[walk.ENOUGH], most * _UNIT)
        found: list[int] = cover.cover(
            ask, melds, len(case.bases), case.opening, accept, _MEMOS[search.effort]
        ).tolist()
        return found

    def allows(self, meld: Meld) -> bool:
        return min(meld) < JOKER and (not self.search.meld_rule or self.search.meld_rule(meld))

    def _growths(self, old: Meld) -> tuple[Meld, ...]:
        search, shapes, rack = self.search, self.search.shapes, self.search.rack
        spare = rack.count(JOKER)
        if self.jokers > spare:
            spare += sum(
                not shapes.stands_for(meld, tile).isdisjoint(rack)
                for meld in with_jokers(search.table)
                if meld is not old
                for tile in meld
                if tile >= JOKER
            )
        if not spare and lacks_jokers(old) and shapes.takes(old).isdisjoint(rack):
            return (old,)
        near = shapes.near(min(old)).intersection(rack)
        return tuple(filter(self.allows, growths(shapes, old, near, spare, search.rearrange)))

    def at_hand(self, case: Case) -> list[Tile]:
        """The tiles that are not yet in a fixed meld, or kept back."""
        return without(self.table + self.search.rack, [*tiles_of(case.fixed), *case.kept])

    def fixing(self, case: Case, meld: Meld, at_hand: list[Tile]) -> Iterator[Case]:
        """The cases with one more meld fixed: as an old meld grown, or as a new one."""
        if not self.allows(meld):
            return
        search, fixed = self.search, (*case.fixed, meld)
        for old in dict.fromkeys(case.bases):
            if grows(search.shapes, old, meld, search.rearrange):
                yield case._replace(fixed=fixed, bases=tuple(without(case.bases, [old])))
        wanted = [tile for each in (meld, *case.bases) for tile in each if tile < JOKER] if case.bases else ()
        if not without(wanted, at_hand):
            yield case._replace(fixed=fixed, opening=max(0, case.opening - points_of(meld)))
