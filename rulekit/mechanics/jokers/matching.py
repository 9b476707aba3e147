"""The tiles before a play, the table after it, and a matching of the one to the other."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import chain, product
from typing import NamedTuple

from attrs import frozen

from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import JOKER, Meld, Table, Tile, bare, is_run, jokers_in, with_jokers

RACK = -1
Source = tuple[int, int]  # the meld before the play, or RACK, and the place in it
Slot = tuple[int, int]  # the meld after the play, and the place in it


class Reading(NamedTuple):
    release: str
    group_of_three: str
    reuse: str
    locked: bool


@frozen(eq=False)
class TableJoker:
    source: Source
    meld: Meld
    faces: frozenset[Tile]  # the tiles that it stands for

    @cached_property
    def mates(self) -> list[tuple[Source, Tile]]:
        """The other tiles of its meld."""
        home, own = self.source
        return [((home, at), bare(tile)) for at, tile in enumerate(self.meld) if at != own]

    @cached_property
    def kinds(self) -> tuple[bool, ...]:
        """Whether a tile that it stands for can meet a mate in a run. In the other kind of meld, that is a joker."""
        return (is_run(self.meld), not is_run(self.meld))[: jokers_in(self.meld)]


@lru_cache(1 << 12)
def _jokers_of(shapes: Shapes, home: int, meld: Meld) -> list[TableJoker]:
    return [
        TableJoker((home, at), meld, shapes.stands_for(meld, tile)) for at, tile in enumerate(meld) if tile >= JOKER
    ]


def _joker_homes(table: Table) -> list[tuple[int, Meld]]:
    """The melds with jokers, each with its place."""
    found, at = [], -1
    for meld in with_jokers(table):
        at = table.index(meld, at + 1)
        found.append((at, meld))
    return found


class Before:
    """The tiles that a play begins with."""

    def __init__(self, shapes: Shapes, reading: Reading, table: Table, rack: list[Tile]) -> None:
        self.shapes, self.reading, self.table, self.rack = shapes, reading, table, rack
        self.jokers = [joker for home, meld in _joker_homes(table) for joker in _jokers_of(shapes, home, meld)]
        self._sources: dict[Tile, list[Source]] = {}

    def with_rack(self, rack: list[Tile]) -> "Before":
        other = Before(self.shapes, self.reading, self.table, rack)
        other._sources = self._sources
        return other

    def may_free(self, joker: TableJoker) -> bool:
        """False if the reading needs a replacement, and there is none to be had."""
        release = self.reading.release
        if release in ("any", "never"):
            return release == "any"
        return not joker.faces.isdisjoint(self.rack if release == "rack" else chain(self.rack, *self.table))

    def on_table(self, tile: Tile) -> list[Source]:
        if tile >= JOKER:
            return [joker.source for joker in self.jokers]
        if tile not in self._sources:
            self._sources[tile] = [(home, meld.index(tile)) for home, meld in enumerate(self.table) if tile in meld]
        return self._sources[tile]

    def on_rack(self, tile: Tile) -> list[Source]:
        tile = bare(tile)
        return [(RACK, at) for at, each in enumerate(self.rack) if each == tile] if tile in self.rack else []

    def sources(self, tile: Tile) -> list[Source]:
        return self.on_table(tile) + self.on_rack(tile)


class After:
    """The table that a play ends with. Each meld comes with its place."""

    def __init__(self, table: Table) -> None:
        self._table, self.with_jokers = table, _joker_homes(table)

    def holding(self, tile: Tile) -> list[tuple[int, Meld]]:
        return [each for each in enumerate(self._table) if tile in each[1]]


class Matching(NamedTuple):
    """The part of a matching that matters. Equal tiles are interchangeable, so the rest always follows."""

    placed: dict[Source, Slot]
    spent: frozenset[Source] = frozenset()  # replacement tiles
    counted: frozenset[Source] = frozenset()  # rack tiles that count towards a new meld, and so replace nothing

    def put(self, source: Source, slot: Slot) -> "Matching | None":
        placed, spent, counted = self
        if source in placed:
            return self if placed[source] == slot else None
        return None if slot in placed.values() else Matching({**placed, source: slot}, spent, counted)

    def with_mate(self, joker: TableJoker, at: int, meld: Meld) -> Iterator["Matching"]:
        """Each way for the meld to hold another tile of the joker's old meld."""
        for (source, tile), (place, there) in product(joker.mates, enumerate(meld)):
            if tile == bare(there) and (matched := self.put(source, (at, place))):
                yield matched


UNMATCHED = Matching({})
