"""Kinds of meld. In a meld that a kind returns, every joker stands for a tile."""

from abc import ABC, abstractmethod
from collections.abc import Container, Iterator
from typing import NamedTuple

from rulekit.tiles.tile import Meld, Tile
from rulekit.tiles.tileset import TileSet

# A tile as it lies in a meld. In a group it is negative, and a joker there has no suit.
Spot = int


class Complaint(NamedTuple):
    """The rule that some tiles break, and the message that explains it."""

    rule: str
    why: str


def only_jokers_complaint(text: str) -> Complaint:
    """Return the complaint about some tiles, written as `text`, that are all jokers."""
    return Complaint("", f"{text} is not a meld: a meld needs at least one tile that is not a joker")


class Holding(NamedTuple):
    """A requirement that a meld holds at least `fewest` tiles from a set."""

    tiles: frozenset[Tile] = frozenset()
    fewest: int = 0

    def is_met(self, meld: Meld) -> bool:
        return self.fewest <= 0 or len([tile for tile in meld if tile in self.tiles]) >= self.fewest


class MeldKind(ABC):
    """One way to make a meld, such as a run.

    It is only asked to read numbered tiles and jokers, and at least one of them is not a joker.
    """

    name: str
    is_sequence: bool  # a joker's place fixes its number, and a long meld may be split
    reads_special_jokers = False  # it is asked about the melds that hold one, and about no others

    @property
    @abstractmethod
    def description(self) -> str:
        """Return the words that complete a sentence such as "A run is ..."."""

    @property
    @abstractmethod
    def sizes(self) -> range: ...

    @abstractmethod
    def as_written(self, tiles: Meld) -> Meld | None:
        """Return the meld that some tiles make in the given order, or None."""

    @abstractmethod
    def rearranged(self, tiles: Meld) -> Meld | None:
        """Return the meld that some tiles make in another order, or None."""

    @abstractmethod
    def melds(self, have: Container[Tile], jokers: int, longest: int, holding: Holding) -> Iterator[Meld]:
        """Yield every meld of the tiles in `have` and up to `jokers` jokers, however many copies of a tile it takes.

        A pinned joker in `have` is an extra joker, which can only stand for its own tile. A kind may leave out the
        melds that are longer than `longest`, if they can be split.
        """

    @abstractmethod
    def through(self, tile: Tile, have: Container[Tile], jokers: int) -> Iterator[Meld]:
        """Yield those of `melds` that hold a tile or a joker that stands for it, and perhaps others."""

    @abstractmethod
    def stands_for(self, meld: Meld, joker: Tile) -> frozenset[Tile]:
        """Return the tiles that could take a joker's place, and leave a meld of this kind."""

    @abstractmethod
    def near(self, tile: Tile) -> frozenset[Tile]:
        """Return every tile that can lie in one meld with a tile, and perhaps others."""

    @abstractmethod
    def why_not(self, tiles: Meld, text: str) -> Complaint | None:
        """Return what is wrong with some tiles, or None if they do not look as if they were meant as this kind."""

    def extensions(self, meld: Meld) -> frozenset[Tile]:
        """Return every tile that can be added to a meld by itself, and perhaps others."""
        return self.near(min(meld))

    def worth(self, meld: Meld, tileset: TileSet) -> int:
        return tileset.worth(meld)

    def spot(self, tile: Tile) -> Spot:
        return tile

    def spots(self, meld: Meld) -> tuple[Spot, ...]:
        return meld
