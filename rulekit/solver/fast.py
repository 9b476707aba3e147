"""Passes a case to the fast kernel, which knows runs, groups and spots, and assumes that any rearranging is allowed."""

from functools import lru_cache
from itertools import chain
from math import inf
from struct import pack
from typing import NamedTuple

import numpy as np

from rulekit.rummy.search import Search
from rulekit.solver.cases import Case, GaveUp, Layout, melds_of_answer
from rulekit.solver.compiled import Array
from rulekit.solver.kernel import walk
from rulekit.solver.kernel.automaton import run_states
from rulekit.solver.kernel.instance import AROUND, HIGH, NO_WRAP
from rulekit.solver.kernel.workspace import GAVE_UP, NO_PLAY
from rulekit.solver.pieces import joined_at_seam
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import JOKER, Table, Tile, is_wild, number, tiles_of, with_jokers, without

# One tile or point of the goal is worth this much to the kernel. The smaller weights only break ties: by points in an
# opening, and by tiles if the goal is points.
_UNIT = 1 << 16
_NO_CEILING = 1 << 50
_NO_GROUPS = 99  # a minimum size that no group can reach
_INT = np.dtype(np.int64)
_WRAPS = {"no": NO_WRAP, "high": HIGH, "around": AROUND}


class _SetUp(NamedTuple):
    """The part of the kernel's input that is the same for many searches. Without an automaton, it cannot be used."""

    automaton: Array | None
    head: tuple[int, ...]  # the fields of the kernel's `Instance` after `beat` and `enough`, and then the suits
    head_for_points: tuple[int, ...]  # the same, for a search that counts only points
    joker_points: int  # the points that any joker counts, if they all count alike
    is_exact: bool


@lru_cache(1 << 10)
def _set_up(shapes: Shapes, jokers: int, any_on_table: bool, goal: str, opens: bool) -> _SetUp:
    run, tileset = shapes.run, shapes.tileset
    if not run or shapes.added or (tileset.values and goal == "points"):
        return _SetUp(None, (), (), 0, is_exact=False)
    group_min = shapes.group.fewest if shapes.group else _NO_GROUPS

    def head(per_tile: int, per_point: int, per_joker: int, per_joker_point: int) -> tuple[int, ...]:
        rules = run.numbers, run.fewest, group_min, _WRAPS[run.wrap]
        weights = per_tile, per_point, per_joker, per_joker_point
        return *rules, *weights, tileset.copies + jokers, len(run.suits), *run.suits

    # A table joker gains nothing wherever it goes, and the kernel cannot tell it from a rack joker. So if the table has
    # a joker, every joker counts as the top number, which gives an upper bound.
    joker_points = run.numbers if any_on_table else 0
    if goal == "tiles":
        tie_break = 1 if opens else 0
        for_goal = head(per_tile=_UNIT, per_point=tie_break, per_joker=_UNIT, per_joker_point=tie_break)
    elif joker_points:
        for_goal = head(per_tile=1, per_point=_UNIT, per_joker=1 + _UNIT * joker_points, per_joker_point=0)
    else:
        for_goal = head(per_tile=1, per_point=_UNIT, per_joker=1, per_joker_point=_UNIT)
    for_points = head(per_tile=0, per_point=1, per_joker=0, per_joker_point=1)
    automaton = None
    if run.numbers + 1 >= 2 * run.fewest:  # the kernel relies on a full run splitting to take a spare joker
        automaton = run_states(run.fewest, tileset.copies + jokers, len(run.suits))
    is_exact = run.wrap == "no" and jokers < min(run.fewest, group_min)  # with more, a meld could be all jokers
    return _SetUp(automaton, for_goal, for_points, joker_points, is_exact)


def has_own_points(search: Search) -> bool:
    """Return whether the opening counts something other than the numbers, which are all that the kernel knows."""
    return bool(search.opening_worth or search.shapes.tileset.values)


class Fast:
    """The fast kernel, set up for one search. If it `is_exact`, its layouts are valid and gain what it says."""

    def __init__(self, search: Search, table: Table) -> None:
        self._search = search
        shapes = search.shapes
        self._lying = without(tiles_of(table), search.taken) if search.taken else [*chain(*table)]
        # A play that leaves the jokers where they are is likely to be legal, so among equals the kernel prefers it.
        self._old_spots = [*chain(*map(shapes.joker_spots, with_jokers(table)))]
        on_rack = search.rack.count(JOKER)
        jokers = len(self._old_spots) + on_rack
        opens = search.opening > 0 and not has_own_points(search)
        self._automaton, self._head, self._head_for_points, self._joker_points, self.is_exact = _set_up(
            shapes, jokers, bool(self._old_spots), search.goal, opens
        )
        self._offset = self._worth(self._lying)
        if search.goal == "points" and self._joker_points and on_rack:
            self.is_exact = False
        self._last_asked: object = None
        self._last_enough = inf
        self._last_layout: Layout | None = None
        self._cannot_open = opens and self._lacks_points(search.opening)

    def best(self, case: Case, beat: int, enough: float) -> Layout | None:
        """Return the best layout if it gains more than `beat`, or any that gains `enough`."""
        if self._cannot_open:
            return None
        # Cases that differ only in their limits often follow one another, so the last answer is kept.
        asked = case.fixed, case.must, case.kept, case.spots, beat
        if asked != self._last_asked or enough > self._last_enough:
            self._last_layout = self._best(case, beat, enough)
            self._last_asked = asked
            self._last_enough = enough
        return self._last_layout

    def _best(self, case: Case, beat: int, enough: float) -> Layout | None:
        fixed = [*chain(*case.fixed)] if case.fixed else []
        rack = without(self._search.rack, case.kept) if case.kept else self._search.rack
        # The kernel's gain counts every tile that it lays out, so it differs from the play's gain by this much.
        shift = self._offset - self._worth(fixed)
        floor = max(-1, (beat + shift + 1) * _UNIT - 1)
        ceiling = _NO_CEILING if enough == inf else (int(enough) + shift) * _UNIT
        # `kernel.instance` describes this format.
        lists = [*self._lying, 0, *rack, 0, *case.must, 0, *fixed, 0, *case.spots, 0, *self._old_spots]
        found = self._walk([floor, ceiling, *self._head, *lists])
        if found[0] == GAVE_UP:
            raise GaveUp
        if found[0] == NO_PLAY:
            return None
        run = self._search.shapes.run
        gain = found[0] // _UNIT - shift
        if run and run.wrap != "no":
            return Layout(gain, case.fixed, joined_at_seam(run, melds_of_answer(found)))
        return Layout(gain, case.fixed, found)

    def _lacks_points(self, points: int) -> bool:
        """Return whether the melds of the rack alone are sure to fall short of some points."""
        search = self._search
        must = search.must if search.rearrange == "closed" else ()
        lists = [0, *search.rack, 0, *must, 0, 0, 0]
        return self._walk([points - 1, points, *self._head_for_points, *lists])[0] == NO_PLAY

    def _walk(self, values: list[int]) -> list[int]:
        if self._automaton is None:
            return [GAVE_UP]
        encoded = np.frombuffer(bytearray(pack(f"{len(values)}q", *values)), _INT)  # much quicker than np.array
        found: list[int] = walk.walk(encoded, self._automaton, *walk.buffers()).tolist()
        return found

    def _worth(self, tiles: list[Tile]) -> int:
        """Return what some tiles count towards the goal."""
        if self._search.goal == "tiles":
            return len(tiles)
        return sum([self._joker_points if self._joker_points and is_wild(tile) else number(tile) for tile in tiles])
