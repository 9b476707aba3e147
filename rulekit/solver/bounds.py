"""The best layout of a search's tiles under the rules that the kernels know. It bounds the best legal play.

Both kernels read one array, `ask`: the top number, the least run and group, four weights (for a tile, its
points, a joker, its points), the count of suits and the suits; then five lists with a 0 between them: the
table's tiles, the rack's, the rack tiles that must be laid, the tiles of the fixed melds, and the places that
runs must fill.
"""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from rulekit.mechanics.shared.search import Duty, Search, grows
from rulekit.solver import cover, walk
from rulekit.solver.catalogue import catalogue, growths, records
from rulekit.tiles.tile import JOKER, Meld, Table, Tile, jokers_in, number, points_of, tiles_of, without

_UNIT = 1 << 16  # the goal's weight; below it, the other measure breaks ties
_ANY_TOTALS = np.zeros((0, 0), np.bool_)


class Case(NamedTuple):
    """Some of the plays: those with these melds on the table."""

    fixed: Table
    bases: Table  # old melds that must each end whole in a further meld of their own
    must: tuple[Tile, ...]
    duty: Duty | None
    opening: int  # points that further new melds must reach
    kept: tuple[Tile, ...] = ()  # rack tiles that are not laid
    in_runs: tuple[Tile, ...] = ()


class Layout(NamedTuple):
    bound: int
    fixed: Table
    rest: list[int]

    @property
    def table(self) -> Table:
        return self.fixed + _split(self.rest)


def _split(flat: list[int]) -> Table:
    melds, begin = [], 1
    while begin < len(flat):
        end = flat.index(0, begin)
        melds.append(tuple(flat[begin:end]))
        begin = end + 1
    return tuple(melds)


class Bounds:
    """The bounds are `exact` unless a list of melds was cut short, or a kernel `gave_up` at its budget."""

    def __init__(self, search: Search) -> None:
        self.search, self.exact, self.gave_up = search, True, False
        shapes = search.shapes
        self.table = without(tiles_of(search.table), search.taken) if search.taken else tiles_of(search.table)
        on_table = self.table.count(JOKER)
        self.jokers = on_table + search.rack.count(JOKER)
        # A table joker is worth nothing wherever it goes, so beside one a rack joker is bounded by the top number.
        face = 0 if on_table else 1
        if search.goal == "points":
            self._weights = (1, _UNIT, 1 + _UNIT * shapes.numbers * (1 - face), _UNIT * face)
        else:
            self._weights = (_UNIT, 1, _UNIT, face)
        self._automaton = None
        if shapes.numbers + 1 >= 2 * shapes.run_min:  # `walk` relies on a full run splitting to take a spare joker
            self._automaton = walk.run_states(shapes.run_min, search.copies + self.jokers, len(shapes.suits))
        self._offset = self._worth(self.table)

    def root(self) -> Case:
        search = self.search
        if search.rearrange in ("free", "closed"):
            return Case(search.table if search.rearrange == "closed" else (), (), search.must, search.duty, search.opening)
        bases = tuple(old for old in search.table if self._growths(old) != (old,))
        return Case(tuple(without(search.table, bases)), bases, search.must, search.duty, search.opening)

    def best(self, case: Case) -> Layout | None:
        search, shapes = self.search, self.search.shapes
        must, in_runs = case.must, case.in_runs
        if case.duty:
            must, in_runs = (*must, *without(case.duty.laid, must)), (*in_runs, *case.duty.in_runs(case.fixed))
        fixed = [*chain(*case.fixed)]
        rack = without(search.rack, case.kept) if case.kept else search.rack
        tiles = [len(shapes.suits), *shapes.suits, *self.table, 0, *rack, 0, *must, 0, *fixed, 0, *in_runs]
        ask = np.array([shapes.numbers, shapes.run_min, shapes.group_min, *self._weights, *tiles])
        found = None
        if self._automaton is not None and not case.bases and shapes.wrap == "no":
            found = self._walk(ask, case, fixed)
        if found is None:
            found = self._cover(ask, case, fixed)
        if found[0] == walk.GAVE_UP:
            self.exact, self.gave_up = False, True
        if found[0] < 0:
            return None
        return Layout(found[0] // _UNIT + self._worth(fixed) - self._offset, case.fixed, found)

    def _worth(self, tiles: list[Tile]) -> int:
        if self.search.goal == "tiles":
            return len(tiles)
        flat = self._weights[2] // _UNIT
        return sum([flat if flat and tile >= JOKER else number(tile) for tile in tiles])

    def _walk(self, ask: walk.Ints, case: Case, fixed: list[Tile]) -> list[int] | None:
        """The fast kernel's answer, if it also keeps the rules that this kernel does not know."""
        search, shapes = self.search, self.search.shapes
        assert self._automaton is not None
        if case.opening:
            by_points = ask.copy()
            by_points[3:7] = 0, 1, 0, 1
            if walk.NO_PLAY <= walk.walk(by_points, self._automaton, *walk.workspace())[0] < case.opening:
                return [walk.NO_PLAY]
        found: list[int] = walk.walk(ask, self._automaton, *walk.workspace()).tolist()
        many_jokers = self.jokers >= min(shapes.run_min, shapes.group_min)
        if found[0] < 0 or not (many_jokers or search.meld_rule or search.count_rule or case.opening):
            return found
        if found[0] // _UNIT + self._worth(fixed) == self._offset:
            return found  # nothing can be laid
        tiles = [tile for tile in found[1:] if tile]
        if not all(map(self.allows, _split(found))) or points_of(tiles) < case.opening:
            return None
        laid, jokers = len(tiles) + len(fixed) - len(self.table), jokers_in(tiles + fixed) - self.table.count(JOKER)
        return found if not search.count_rule or search.count_rule(laid, jokers) else None

    def _cover(self, ask: walk.Ints, case: Case, fixed: list[Tile]) -> list[int]:
        search = self.search
        melds, complete = catalogue(search.shapes, self.jokers - jokers_in(fixed), search.meld_rule)
        self.exact &= complete
        if case.bases:
            grown = ((at, meld) for at, old in enumerate(case.bases) for meld in self._growths(old))
            melds = np.concatenate([melds, records(grown)])
        accept = _ANY_TOTALS
        if rule := search.count_rule:
            own = search.rack.count(JOKER)
            accept = np.zeros((len(self.table) + len(search.rack) + 1, 16), np.bool_)
            for laid in range(max(1, len(fixed) - len(self.table)), len(search.rack) + 1):
                for left in range(max(0, own - laid), own + 1):
                    accept[laid + len(self.table) - len(fixed), left] = rule(laid, own - left)
        found: list[int] = cover.cover(ask, melds, len(case.bases), case.opening, accept, cover.workspace()).tolist()
        return found

    def allows(self, meld: Meld) -> bool:
        return min(meld) < JOKER and (not self.search.meld_rule or self.search.meld_rule(meld))

    def _growths(self, old: Meld) -> tuple[Meld, ...]:
        search, shapes, rack = self.search, self.search.shapes, self.search.rack
        spare = rack.count(JOKER)
        if self.jokers > spare:
            spare += sum(
                not shapes.stands_for(meld, tile).isdisjoint(rack)
                for meld in search.table
                if meld is not old and max(meld) >= JOKER
                for tile in meld
                if tile >= JOKER
            )
        if not spare and max(old) < JOKER and shapes.takes(old).isdisjoint(rack):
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
