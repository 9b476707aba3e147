"""Puts a case to the fast kernel, which knows runs, groups and places, and takes any rearranging to be allowed."""

from functools import cache
from itertools import chain
from math import inf
from struct import pack
from typing import NamedTuple

import numpy as np

from rulekit.mechanics.shared.search import Search, joker_places
from rulekit.solver.cases import Case
from rulekit.solver.kernel import walk
from rulekit.solver.kernel.automaton import run_states
from rulekit.solver.kernel.compiled import Array
from rulekit.solver.kernel.question import AROUND, HIGH, NO_WRAP
from rulekit.solver.kernel.work import GAVE_UP, NO_PLAY
from rulekit.solver.pieces import joined_at_seam
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import JOKER, Table, Tile, number, tiles_of, with_jokers, without

_UNIT = 1 << 16  # the goal's weight; below it, the other measure breaks ties in an opening, or for points
_NEVER = 1 << 50
_INT = np.dtype(np.int64)
_WRAPS = {"no": NO_WRAP, "high": HIGH, "around": AROUND}


class GaveUp(Exception):
    """The tile set or the position is too large for the kernel."""


class Layout(NamedTuple):
    bound: int
    fixed: Table
    others: Table | list[int]  # most layouts are never looked at, so the kernel's answer may be left as it came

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


class _SetUp(NamedTuple):
    automaton: Array | None
    head: tuple[int, ...]  # of what the kernel is asked, after its two gains
    head_for_points: tuple[int, ...]
    flat: int  # the points that any joker counts, if they all count alike


@cache
def _set_up(shapes: Shapes, copies: int, jokers: int, any_on_table: bool, goal: str, opens: bool) -> _SetUp:
    def head(*weights: int) -> tuple[int, ...]:
        rules = shapes.numbers, shapes.run_min, shapes.group_min, _WRAPS[shapes.wrap]
        return *rules, *weights, copies + jokers, len(shapes.suits), *shapes.suits

    # A table joker is worth nothing wherever it goes, so beside one a rack joker is bounded by the top number.
    flat = shapes.numbers if any_on_table else 0
    if goal == "tiles":
        weights = _UNIT, int(opens), _UNIT, int(opens)
    elif flat:
        weights = 1, _UNIT, 1 + _UNIT * flat, 0
    else:
        weights = 1, _UNIT, 1, _UNIT
    automaton = None
    if shapes.numbers + 1 >= 2 * shapes.run_min:  # the kernel relies on a full run splitting to take a spare joker
        automaton = run_states(shapes.run_min, copies + jokers, len(shapes.suits))
    return _SetUp(automaton, head(*weights), head(0, 1, 0, 1), flat)


class Fast:
    """If it `is_exact`, its layouts are valid melds that gain what it says."""

    def __init__(self, search: Search, table: Table) -> None:
        self._search, shapes = search, search.shapes
        self._lying = without(tiles_of(table), search.taken) if search.taken else [*chain(*table)]
        # A play that leaves the jokers where they are is likely to be legal, so among equals the kernel prefers it.
        self._old_places = [*chain(*map(joker_places, with_jokers(table)))]
        on_rack = search.rack.count(JOKER)
        jokers = len(self._old_places) + on_rack
        self._automaton, self._head, self._head_for_points, self._flat = _set_up(
            shapes, search.copies, jokers, bool(self._old_places), search.goal, search.opening > 0
        )
        self._offset = self._worth(self._lying)
        # With enough jokers it could make a meld of nothing else.
        self.is_exact = shapes.wrap == "no" and jokers < shapes.run_min and jokers < shapes.group_min
        if search.goal == "points" and self._flat and on_rack:
            self.is_exact = False
        self._last: tuple[object, float, Layout | None] | None = None
        self._cannot_open = search.opening > 0 and self._lacks_points(search.opening)

    def best(self, case: Case, beat: int, enough: float) -> Layout | None:
        """Cases that differ only in their limits often follow one another, and get one answer."""
        if self._cannot_open:
            return None
        question = case.fixed, case.must, case.kept, case.places, beat
        if self._last and self._last[0] == question and self._last[1] >= enough:
            return self._last[2]
        self._last = question, enough, self._best(case, beat, enough)
        return self._last[2]

    def _best(self, case: Case, beat: int, enough: float) -> Layout | None:
        fixed = [*chain(*case.fixed)] if case.fixed else []
        rack = without(self._search.rack, case.kept) if case.kept else self._search.rack
        shift = self._offset - self._worth(fixed)
        floor = max(-1, (beat + shift + 1) * _UNIT - 1)
        ceiling = _NEVER if enough == inf else (int(enough) + shift) * _UNIT
        lists = [*self._lying, 0, *rack, 0, *case.must, 0, *fixed, 0, *case.places, 0, *self._old_places]
        found = self._walk([floor, ceiling, *self._head, *lists])
        if found[0] == GAVE_UP:
            raise GaveUp
        if found[0] == NO_PLAY:
            return None
        shapes = self._search.shapes
        melds = found if shapes.wrap == "no" else joined_at_seam(shapes, _split(found))
        return Layout(found[0] // _UNIT - shift, case.fixed, melds)

    def _lacks_points(self, points: int) -> bool:
        """Whether melds of the rack alone are sure to fall short."""
        search = self._search
        must = search.must if search.rearrange == "closed" else ()
        lists = [0, *search.rack, 0, *must, 0, 0, 0]
        return self._walk([points - 1, points, *self._head_for_points, *lists])[0] == NO_PLAY

    def _walk(self, values: list[int]) -> list[int]:
        if self._automaton is None:
            return [GAVE_UP]
        ask = np.frombuffer(bytearray(pack(f"{len(values)}q", *values)), _INT)  # much quicker than np.array
        found: list[int] = walk.walk(ask, self._automaton, *walk.workspace()).tolist()
        return found

    def _worth(self, tiles: list[Tile]) -> int:
        if self._search.goal == "tiles":
            return len(tiles)
        return sum([self._flat if self._flat and tile >= JOKER else number(tile) for tile in tiles])
