"""How near a rack is to a whole hand of melds.

A set of tiles is an integer with a bit for each face. A stack has one such layer of bits for each copy of a tile.
A row is a meld without jokers, as such a set. A hole is a place in a meld for which the rack has no numbered tile.
"""

from collections.abc import Iterable
from functools import lru_cache, reduce
from math import inf
from operator import or_
from typing import NamedTuple

from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import JOKER, Tile, is_numbered, without

_ROUNDING = 1e-9


class Nearness(NamedTuple):
    away: int  # how many tiles are still needed
    spare: tuple[Tile, ...]  # the rack tiles that the nearest hand does not use


class _Rows(NamedTuple):
    """The melds through one tile of a rack."""

    rows: list[tuple[int, int]]  # what the rack holds of each meld, and the meld's size, with the fewest holes first
    least_cost: float  # the fewest holes that any of these melds has for each tile that the rack holds of it


def to_pairs(rack: Iterable[Tile], size: int) -> Nearness:
    """Return how near a rack is to a hand of `size` tiles, all in pairs."""
    tiles = sorted(rack)
    faces = [tile for tile in tiles if is_numbered(tile)]
    twins = [tile for tile in dict.fromkeys(faces) for _ in range(faces.count(tile) // 2)][: size // 2]
    singles = without(faces, twins * 2)
    halves = singles[: size // 2 - len(twins)]
    away = max(0, size - 2 * len(twins) - len(halves) - tiles.count(JOKER))
    if away:
        return Nearness(away, tuple(singles))
    paired_with_jokers = halves[: tiles.count(JOKER)]
    return Nearness(0, tuple(without(singles, paired_with_jokers)))


class ToMelds:
    """Measures how near a rack is to `size` tiles in melds. It does not ask whether the needed tiles are available."""

    def __init__(self, shapes: Shapes, size: int) -> None:
        self._size = size
        self._faces = sorted(shapes.faces)
        self._bit = {tile: 1 << at for at, tile in enumerate(self._faces)}
        self._width = len(self._faces)
        self._in_every_layer = sum(1 << (layer * self._width) for layer in range(shapes.tileset.copies))
        self._shortest = min(kind.sizes[0] for kind in shapes.kinds)
        longest = 2 * shapes.run.fewest - 1 if shapes.run else shapes.longest  # a longer run is two shorter ones
        self._rows: dict[int, list[tuple[int, int]]] = {bit: [] for bit in self._bit.values()}
        for meld in shapes.melds(shapes.faces, 0, longest):
            bits = {self._bit[tile] for tile in meld}
            for bit in bits:
                self._rows[bit].append((sum(bits), len(meld)))
        self._near = {bit: reduce(or_, (row for row, _ in rows), 0) for bit, rows in self._rows.items()}
        self._known_rows = lru_cache(1 << 15)(self._useful_rows)

    def nearness(self, rack: tuple[Tile, ...]) -> Nearness:
        jokers = rack.count(JOKER)
        faces = [tile for tile in rack if is_numbered(tile)]
        stack = 0
        for at, tile in enumerate(faces):
            stack |= self._bit[tile] << (faces[:at].count(tile) * self._width)
        rows = {bit: self._known_rows(bit, stack & self._near[bit]) for bit in map(self._bit.__getitem__, faces)}

        search = _HandSearch(rows, self._shortest, self._width, self._in_every_layer)
        for holes in range(min(jokers, self._size), self._size + 1):
            used = search.fill_melds(stack, self._size, holes)
            if used is not None:
                spare = without(faces, [tile for row in used for tile in set(faces) if row & self._bit[tile]])
                return Nearness(max(0, holes - jokers), tuple(spare))
        return Nearness(self._size, rack)

    def _useful_rows(self, bit: int, near: int) -> _Rows:
        """Return the rows through a tile. `near` holds the rack's tiles that can share a meld with that tile."""
        rows = {(row & near, size) for row, size in self._rows[bit]}
        fewest_holes_first = sorted(rows, key=lambda each: (each[1] - each[0].bit_count(), each))
        return _Rows(fewest_holes_first, min((size / held.bit_count() - 1 for held, size in rows), default=inf))


class _HandSearch:
    """The search for a hand in one rack."""

    def __init__(self, rows: dict[int, _Rows], shortest: int, width: int, in_every_layer: int) -> None:
        self._rows = rows
        self._shortest = shortest
        self._width = width
        self._in_every_layer = in_every_layer
        self._failed = set[tuple[int, int, int]]()
        by_cost: dict[float, int] = {}
        for bit, its_rows in rows.items():
            by_cost[its_rows.least_cost] = by_cost.get(its_rows.least_cost, 0) | (bit * in_every_layer)
        self._cheapest_first = sorted(by_cost.items())

    def fill_melds(self, stack: int, places: int, holes: int) -> list[int] | None:
        """Find melds with `places` places in all and at most `holes` holes, and return the rack's tiles in each.

        The lowest tile of the stack is either put in a meld, or left out.
        """
        if 0 < places < self._shortest:
            return None
        if places <= holes:
            return []
        while (stack, places, holes) not in self._failed and self._may_suffice(stack, places - holes, holes):
            self._failed.add((stack, places, holes))
            lowest = stack & -stack
            for row, size in self._rows[lowest].rows:
                held = row & stack
                left = holes - size + held.bit_count()
                if left >= 0 and size <= places:
                    others = self.fill_melds(self._without(stack, held), places - size, left)
                    if others is not None:
                        return [held, *others]
                elif size - row.bit_count() > holes:
                    break
            stack = self._without(stack, lowest)
        return None

    def _may_suffice(self, stack: int, tiles: int, holes: float) -> bool:
        """Return whether `tiles` tiles of a stack might fit in melds with at most `holes` holes.

        This is optimistic, and so safe to prune by: it takes the cheapest tiles, and charges each its `least_cost`.
        """
        for cost, of_that_cost in self._cheapest_first:
            count = (stack & of_that_cost).bit_count()
            if count >= tiles:
                return tiles * cost <= holes + _ROUNDING
            if count:
                tiles -= count
                holes -= count * cost
        return False

    def _without(self, stack: int, tiles: int) -> int:
        """Return a stack with one copy of each of some faces removed. Their other copies move down a layer."""
        copies = stack & (tiles * self._in_every_layer)
        return (stack ^ copies) | (copies >> self._width)
