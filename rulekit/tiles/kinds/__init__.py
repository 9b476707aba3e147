"""Kinds of meld. In a meld that a kind gives, every joker stands for a tile."""

from abc import ABC, abstractmethod
from collections.abc import Container, Iterator
from typing import NamedTuple

from rulekit.tiles.tile import Meld, Tile
from rulekit.tiles.tileset import TileSet

# A tile as it lies in a meld. In a group it is negative, and a joker there has no suit.
Spot = int


class Complaint(NamedTuple):
    rule: str
    why: str


class Holding(NamedTuple):
    """Asks for melds that hold at least so many of some tiles."""

    tiles: frozenset[Tile] = frozenset()
    fewest: int = 0

    def is_met(self, meld: Meld) -> bool:
        return self.fewest <= 0 or len([tile for tile in meld if tile in self.tiles]) >= self.fewest


class MeldKind(ABC):
    """The tiles that it is asked to read are numbered ones and jokers, and at least one is no joker."""

    name: str
    is_sequence: bool  # a joker's place fixes its number, and a long meld may be split
    reads_special_jokers = False  # it is asked about the melds that hold one, and about no others

    @property
    @abstractmethod
    def description(self) -> str:
        """What follows "A run is"."""

    @property
    @abstractmethod
    def sizes(self) -> range: ...

    @abstractmethod
    def as_written(self, tiles: Meld) -> Meld | None:
        """The meld that some tiles make in this order."""

    @abstractmethod
    def rearranged(self, tiles: Meld) -> Meld | None:
        """The meld that they make in another order."""

    @abstractmethod
    def melds(self, have: Container[Tile], jokers: int, longest: int, holding: Holding) -> Iterator[Meld]:
        """Every meld of the tiles in `have` and up to `jokers` jokers, however many copies of a tile it takes.

        A joker in `have` is one more, for its own place. A kind may leave out the melds that are longer than
        `longest`, if they can be split.
        """

    @abstractmethod
    def through(self, tile: Tile, have: Container[Tile], jokers: int) -> Iterator[Meld]:
        """At least those of `melds` that hold a tile, or a joker that stands for it."""

    @abstractmethod
    def stands_for(self, meld: Meld, joker: Tile) -> frozenset[Tile]:
        """The tiles that could take a joker's place, and leave a meld of this kind."""

    @abstractmethod
    def near(self, tile: Tile) -> frozenset[Tile]:
        """At least the tiles that can lie in one meld with a tile."""

    @abstractmethod
    def why_not(self, tiles: Meld, text: str) -> Complaint | None:
        """What is wrong with tiles that look as if they were meant as this kind."""

    def extensions(self, meld: Meld) -> frozenset[Tile]:
        """At least the tiles that can each be added to a meld."""
        return self.near(min(meld))

    def worth(self, meld: Meld, tileset: TileSet) -> int:
        return tileset.worth(meld)

    def spot(self, tile: Tile) -> Spot:
        return tile

    def spots(self, meld: Meld) -> tuple[Spot, ...]:
        return meld
