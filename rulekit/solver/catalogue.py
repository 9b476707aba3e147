"""Lists of melds as arrays, from which the general search picks those that it can use."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulekit.rummy.search import Host, grows
from rulekit.tiles.kinds import Spot
from rulekit.tiles.memo import memo
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import (
    JOKER,
    Meld,
    Tile,
    bare,
    has_plain_tile,
    jokers_in,
    lacks_jokers,
    plain_tiles,
)

Ints = NDArray[Any]
Mask = NDArray[np.bool_]
MeldRule = Callable[[Meld], bool] | None
_MOST_MELDS = 200_000
_MOST_AT_HAND = 15_000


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
        rows = wanted.nonzero()[0]
        return Catalogue(*(array.take(rows, 0) for array in self))

    def can_be_made(self, counts: Ints) -> Mask:
        return np.asarray((self.counts <= counts).all(1))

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
    return Catalogue(*map(np.concatenate, zip(*parts, strict=True)))


class Columns:
    """Gives each kind of tile a column, and so turns tiles and melds into arrays."""

    def __init__(self, shapes: Shapes) -> None:
        self.faces = sorted(shapes.faces)
        self.tiles = [*self.faces, *shapes.special_jokers, JOKER]
        self._columns = {tile: at for at, tile in enumerate(self.tiles)}
        self._longest = shapes.longest
        self._shapes = shapes
        self._known_row = memo(self._row, 1 << 13)

    def counts(self, tiles: Iterable[Tile]) -> Ints:
        columns = [self._columns[bare(tile)] for tile in tiles]
        return np.bincount(np.array(columns, np.intp), minlength=len(self.tiles)).astype(np.int8)

    def _row(self, meld: Meld) -> Ints:
        """Return a meld's points, its count of each kind of tile, and its spots, in one array."""
        row = np.zeros(1 + len(self.tiles) + self._longest, np.int16)
        row[0] = self._shapes.worth(meld)
        for tile in meld:
            row[1 + self._columns[bare(tile)]] += 1
        if min(meld) > 0:  # no search asks where a tile lies beside a special joker
            row[1 + len(self.tiles) :][: len(meld)] = self._shapes.spots(meld)
        return row

    def hosting(self, catalogue: Catalogue, host: Host) -> Mask:
        """Return which melds hold a host's tile and pass its test."""
        found: Mask = catalogue.counts[:, self._columns[host.tile]] > 0
        found[found] = np.fromiter(map(host.test, catalogue.melds[found]), np.bool_)
        return found

    def catalogue(self, melds: Sequence[Meld]) -> Catalogue:
        rows = np.array([*map(self._known_row, melds)], np.int16).reshape(-1, 1 + len(self.tiles) + self._longest)
        return Catalogue(
            melds=np.fromiter(melds, object, len(melds)),
            keys=np.fromiter(map(hash, melds), np.int64, len(melds)),
            points=rows[:, 0],
            counts=rows[:, 1 : 1 + len(self.tiles)].astype(np.int8),
            spots=rows[:, 1 + len(self.tiles) :],
        )


columns_of = lru_cache(64)(Columns)


class Listing(NamedTuple):
    catalogue: Catalogue
    is_short: Mask  # for each meld, whether it cannot be cut into two allowed melds
    is_complete: bool


@lru_cache(32)
def all_melds(shapes: Shapes, jokers: int, rule: MeldRule) -> Listing:
    return _listed(shapes, jokers, rule, shapes.longest)


@lru_cache(32)
def short_melds(shapes: Shapes, jokers: int, rule: MeldRule) -> Listing:
    """Return the melds that cannot be cut in two. They can lay any tiles that longer melds can."""
    if rule or not shapes.run:
        listing = all_melds(shapes, jokers, rule)
    else:
        # A longer run can be cut so that neither part is too short or holds only jokers.
        fewest = shapes.run.fewest
        longest = 2 * fewest - 1
        if jokers >= fewest:
            longest += jokers
        listing = _listed(shapes, jokers, rule, longest)
    short = listing.catalogue.where(listing.is_short)
    return Listing(short, np.ones(short.size, np.bool_), listing.is_complete)


def melds_at_hand(shapes: Shapes, counts: Ints, rule: MeldRule) -> Listing:
    """Return the melds that some tiles can make. With special jokers, a list of all melds would be far too long."""
    tiles = tuple(np.repeat(columns_of(shapes).tiles, np.maximum(counts, 0)).tolist())
    return _at_hand(shapes, tiles, rule)


@lru_cache(64)
def _at_hand(shapes: Shapes, tiles: tuple[Tile, ...], rule: MeldRule) -> Listing:
    """List the melds of some tiles. If there are too many, keep the shortest and those with no special joker."""
    have = Counter(tiles)
    jokers = tiles.count(JOKER)
    melds = list(islice(shapes.melds(have, jokers), _MOST_AT_HAND))
    is_complete = len(melds) < _MOST_AT_HAND
    if not is_complete:
        plain = Counter({tile: count for tile, count in have.items() if tile > 0})
        shortest = shapes.melds(have, jokers, min(kind.sizes[0] for kind in shapes.kinds))
        melds = list(dict.fromkeys([*shapes.melds(plain, jokers), *islice(shortest, _MOST_AT_HAND // 3)]))
    allowed = [meld for meld in melds if rule is None or rule(meld)]
    return Listing(columns_of(shapes).catalogue(allowed), np.ones(len(allowed), np.bool_), is_complete)


def _listed(shapes: Shapes, jokers: int, rule: MeldRule, longest: int) -> Listing:
    """List the allowed melds of up to `longest` tiles. If there are too many, leave out the longest runs."""

    def is_allowed(meld: Meld) -> bool:
        return has_plain_tile(meld) and (rule is None or rule(meld))

    def is_short(meld: Meld) -> bool:
        return not any(all(map(is_allowed, parts)) for parts in shapes.splits(meld))

    melds = list(islice(shapes.melds(shapes.faces, jokers, longest), _MOST_MELDS))
    if len(melds) == _MOST_MELDS and shapes.run and not shapes.added and longest > shapes.run.fewest:
        return _listed(shapes, jokers, rule, longest * 2 // 3)._replace(is_complete=False)
    allowed = sorted(filter(is_allowed, melds), key=jokers_in)
    short = np.fromiter(map(is_short, allowed), np.bool_, len(allowed))
    return Listing(columns_of(shapes).catalogue(allowed), short, len(melds) < _MOST_MELDS)


@lru_cache(1 << 11)
def growths(shapes: Shapes, old: Meld, jokers: int, rule: MeldRule, rearrange: str, every: bool) -> Catalogue:
    """Return what an old meld can grow into. Unless `every` is set, omit long ends that could be melds themselves."""
    melds = growths_among(all_melds(shapes, jokers, rule).catalogue, shapes, old, rearrange)
    if rearrange != "extend" or not lacks_jokers(old):
        return melds
    run = shapes.run
    if every or rule or shapes.added or not run or jokers >= run.fewest or shapes.kind_of(old) is not run:
        return melds
    return melds.where(melds.counts.sum(1) <= len(old) + 2 * (run.fewest - 1))


def growths_among(melds: Catalogue, shapes: Shapes, old: Meld, rearrange: str) -> Catalogue:
    """Return the melds of a catalogue that an old meld can grow into."""
    real = columns_of(shapes).counts(plain_tiles(old))
    melds = melds.where((melds.counts >= real).all(1) & (melds.keys != hash(old)))
    if rearrange == "extend" and lacks_jokers(old):
        return melds
    return melds.where(np.array([grows(shapes, old, meld, rearrange) for meld in melds.melds], np.bool_))
