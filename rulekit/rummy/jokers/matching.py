"""The tiles before a play, the table after it, and a matching that says which tile went where."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import chain, product
from typing import NamedTuple

from attrs import frozen

from rulekit.tiles.kinds import MeldKind
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import Meld, Table, Tile, bare, is_pinned, is_wild, jokers_in, with_jokers, without

RACK = -1
Origin = tuple[int, int]  # the index of a tile's meld before the play, or RACK, and the tile's place in it
Destination = tuple[int, int]  # the index of a tile's meld after the play, and the tile's place in it


class Reading(NamedTuple):
    """One reading of the joker rules. Each field holds the value of the `joker.` setting of that name."""

    release: str
    group_of_three: str
    reuse: str
    locked: bool
    slide: bool = False
    keep: bool = False

    @property
    def is_free(self) -> bool:
        """Return whether a joker moves on the table like any other tile."""
        return self.release == "any" and self.reuse == "anywhere" and not self.locked


@frozen(eq=False)
class TableJoker:
    """A joker that lies on the table before a play."""

    shapes: Shapes
    origin: Origin
    meld: Meld
    kind: MeldKind
    faces: frozenset[Tile]  # the tiles that it stands for

    @cached_property
    def mates(self) -> list[tuple[Origin, Tile]]:
        """Return the joker's mates, which are the other tiles of its meld, each with its origin."""
        home, own = self.origin
        return [((home, at), bare(tile)) for at, tile in enumerate(self.meld) if at != own]

    @cached_property
    def kinds(self) -> tuple[MeldKind, ...]:
        """Return the kinds of meld (run or group) in which a tile that the joker stands for can join a mate.

        In a kind other than that of the joker's own meld, the mate can only be another joker.
        """
        if jokers_in(self.meld) == 1:
            return (self.kind,)
        return self.kind, *without(self.shapes.kinds, [self.kind])

    def may_stay_without_mate(self, meld: Meld) -> bool:
        """Return whether the joker needs no mate to stay in this meld, as when a run is only split.

        It must still keep its value.
        """
        return self.kind.is_sequence and self.shapes.kind_of(meld) is self.kind


@lru_cache(1 << 12)
def _jokers_of(shapes: Shapes, home: int, meld: Meld) -> list[TableJoker]:
    """Return the jokers of a meld that stand for a tile. The joker rules do not apply to any other joker."""
    jokers = [(at, tile) for at, tile in enumerate(meld) if is_pinned(tile)]
    return [
        TableJoker(shapes, (home, at), meld, shapes.kind_of(meld), shapes.stands_for(meld, tile)) for at, tile in jokers
    ]


def _joker_homes(table: Table) -> list[tuple[int, Meld]]:
    """Return the melds that hold jokers, each with its index in the table."""
    found = []
    at = -1
    for meld in with_jokers(table):
        at = table.index(meld, at + 1)
        found.append((at, meld))
    return found


def places_of(tile: Tile, meld: Meld) -> list[int]:
    return [at for at, each in enumerate(meld) if each == tile]


class Before:
    """The tiles that a play begins with."""

    def __init__(self, shapes: Shapes, reading: Reading, table: Table, rack: list[Tile]) -> None:
        self.shapes = shapes
        self.reading = reading
        self.table = table
        self.rack = rack
        self.jokers = [joker for home, meld in _joker_homes(table) for joker in _jokers_of(shapes, home, meld)]
        self._origins: dict[Tile, list[Origin]] = {}

    def with_rack(self, rack: list[Tile]) -> "Before":
        other = Before(self.shapes, self.reading, self.table, rack)
        other._origins = self._origins
        return other

    def may_free(self, joker: TableJoker) -> bool:
        """Return whether the reading lets a joker be freed, and any replacement that it needs is available."""
        release = self.reading.release
        if release in ("any", "never"):
            return release == "any"
        available = self.rack if release == "rack" else chain(self.rack, *self.table)
        return not joker.faces.isdisjoint(available)

    def on_table(self, tile: Tile) -> list[Origin]:
        """Return the origins of a tile's copies on the table. All jokers count as copies of each other."""
        if is_wild(tile):
            return [joker.origin for joker in self.jokers]
        if tile not in self._origins:
            self._origins[tile] = [
                (home, at) for home, meld in enumerate(self.table) if tile in meld for at in places_of(tile, meld)
            ]
        return self._origins[tile]

    def on_rack(self, tile: Tile) -> list[Origin]:
        tile = bare(tile)
        return [(RACK, at) for at, each in enumerate(self.rack) if each == tile] if tile in self.rack else []

    def origins(self, tile: Tile) -> list[Origin]:
        return self.on_table(tile) + self.on_rack(tile)


class After:
    """The table that a play ends with. It gives each meld together with its index."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self.with_jokers = _joker_homes(table)

    def holding(self, tile: Tile) -> list[tuple[int, Meld]]:
        return [(at, meld) for at, meld in enumerate(self._table) if tile in meld]


class Matching(NamedTuple):
    """A record of where the tiles that matter went. Equal tiles are interchangeable, so the rest can always follow."""

    placed: dict[Origin, Destination]
    spent: frozenset[Origin] = frozenset()  # tiles that replace a joker
    counted: frozenset[Origin] = frozenset()  # rack tiles that count towards a new meld, and so replace nothing

    def put(self, origin: Origin, destination: Destination) -> "Matching | None":
        """Return the matching with a tile sent to a destination, or None if that conflicts with what it holds."""
        placed, spent, counted = self
        if origin in placed:
            return self if placed[origin] == destination else None
        if destination in placed.values():
            return None
        return Matching({**placed, origin: destination}, spent, counted)

    def with_mate(self, joker: TableJoker, at: int, meld: Meld, besides: Origin | None = None) -> Iterator["Matching"]:
        """Yield each way for the meld at index `at` to hold another tile of the joker's old meld."""
        for (origin, tile), (place, there) in product(joker.mates, enumerate(meld)):
            if tile == bare(there) and origin != besides and (matched := self.put(origin, (at, place))):
                yield matched

    def with_all(self, tiles: list[tuple[Origin, Tile]], at: int, meld: Meld) -> Iterator["Matching"]:
        """Yield each way for the meld at index `at` to hold all these tiles."""
        if not tiles:
            yield self
            return
        (origin, tile), *rest = tiles
        for place, there in enumerate(meld):
            if bare(there) == tile and (matched := self.put(origin, (at, place))):
                yield from matched.with_all(rest, at, meld)


UNMATCHED = Matching({})
