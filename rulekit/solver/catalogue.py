"""Lists of melds as arrays, which the cover kernel and the linear program both read."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulekit.rummy.search import Host
from rulekit.tiles.kinds import Spot
from rulekit.tiles.memo import memo
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import (
    JOKER,
    Meld,
    Tile,
    is_wild,
)

Ints = NDArray[Any]
Mask = NDArray[np.bool_]


class Catalogue(NamedTuple):
    """A list of melds as arrays, each of which has a row for each meld."""

    melds: NDArray[np.object_]
    keys: Ints  # equal melds have equal keys
    points: Ints
    counts: Ints  # a column for each kind of tile, with the jokers last
    spots: Ints  # padded with zeros

    @property
    def size(self) -> int:
        return len(self.keys)

    def where(self, wanted: Mask) -> "Catalogue":
        return self.rows(wanted.nonzero()[0])

    def rows(self, rows: Ints) -> "Catalogue":
        return Catalogue(*[array.take(rows, 0) for array in self])

    def can_be_made(self, counts: Ints) -> Mask:
        return np.asarray((self.counts <= counts).all(1))

    def equal_to(self, meld: Meld) -> Mask:
        return np.asarray(self.keys == hash(meld))

    def filling(self, spot: Spot) -> Ints:
        """Return how often each meld fills a spot."""
        found: Ints = (self.spots == spot).sum(1)
        return found

    def filling_all(self, spots: Iterable[Spot]) -> Mask:
        """Return which melds fill all of some spots."""
        found = np.ones(self.size, np.bool_)
        for spot in spots:
            found &= self.filling(spot) > 0
        return found


def joined(parts: Sequence[Catalogue]) -> Catalogue:
    """Return one catalogue that holds the melds of several."""
    parts = [part for part in parts if part.size] or parts[:1]
    if len(parts) == 1:
        return parts[0]
    return Catalogue(*map(np.concatenate, zip(*parts, strict=True)))


class Columns:
    """Gives each kind of tile a column, and so turns tiles and melds into arrays."""

    def __init__(self, shapes: Shapes) -> None:
        self.faces = sorted(shapes.faces)
        self.tiles = [*self.faces, *shapes.special_jokers, JOKER]
        self._columns = {tile: at for at, tile in enumerate(self.tiles)}
        self._columns |= {JOKER | face: self._columns[JOKER] for face in self.faces}
        self._longest = shapes.longest
        self._shapes = shapes
        self._known_row = memo(self._row, 1 << 13)
        self._stood_for = memo(self._faces_of_jokers, 1 << 16)
        self.no_melds = self._catalogue([])

    def counts(self, tiles: Iterable[Tile]) -> Ints:
        counts = bytearray(len(self.tiles))
        for tile in tiles:
            counts[self._columns[tile]] += 1
        return np.frombuffer(counts, np.int8)

    def _row(self, meld: Meld) -> Ints:
        """Return a meld's points, its count of each kind of tile, and its spots, in one array."""
        row = np.zeros(1 + len(self.tiles) + self._longest, np.int16)
        row[0] = self._shapes.worth(meld)
        for tile in meld:
            row[1 + self._columns[tile]] += 1
        if min(meld) > 0:  # special jokers are negative, and no search asks for the spots of a meld that has one
            row[1 + len(self.tiles) :][: len(meld)] = self._shapes.spots(meld)
        return row

    def _faces_of_jokers(self, meld: Meld) -> tuple[Tile, ...]:
        """Return every tile that some joker of a meld stands for."""
        return tuple({face for joker in filter(is_wild, meld) for face in self._shapes.stands_for(meld, joker)})

    def hosting(self, catalogue: Catalogue, host: Host) -> Mask:
        """Return which melds hold a host's tile and pass its test."""
        found: Mask = catalogue.counts[:, self._columns[host.tile]] > 0
        if host.faces:  # this rules out most melds, and its answers stay cached for longer than the test's
            stood_for = map(self._stood_for, catalogue.melds[found])
            found[found] = ~np.fromiter(map(host.faces.isdisjoint, stood_for), np.bool_)
        found[found] = np.fromiter(map(host.test, catalogue.melds[found]), np.bool_)
        return found

    def catalogue(self, melds: Sequence[Meld]) -> Catalogue:
        return self._catalogue(melds) if melds else self.no_melds

    def _catalogue(self, melds: Sequence[Meld]) -> Catalogue:
        rows = np.array([*map(self._known_row, melds)], np.int16).reshape(-1, 1 + len(self.tiles) + self._longest)
        return Catalogue(
            melds=np.fromiter(melds, object, len(melds)),
            keys=np.fromiter(map(hash, melds), np.int64, len(melds)),
            points=rows[:, 0].copy(),  # numpy takes rows from a copy far more quickly than from a view
            counts=rows[:, 1 : 1 + len(self.tiles)].astype(np.int8),
            spots=rows[:, 1 + len(self.tiles) :].copy(),
        )


columns_of = lru_cache(64)(Columns)
