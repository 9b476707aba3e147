"""Lists of melds as arrays, from which the general search picks those that it can use."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulekit.mechanics.shared.search import Place, grows, places_in
from rulekit.tiles.memo import memo
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import JOKER, Meld, Tile, bare, is_run, jokers_in, lacks_jokers, points_of

Ints = NDArray[Any]
Mask = NDArray[np.bool_]
MeldRule = Callable[[Meld], bool] | None
_MOST = 200_000


class Catalogue(NamedTuple):
    """Each array has a row for each meld."""

    melds: NDArray[np.object_]
    keys: Ints  # equal melds have equal keys
    points: Ints
    counts: Ints  # a column for each kind of tile, with the jokers last
    places: Ints  # filled up with zeros

    @property
    def size(self) -> int:
        return len(self.keys)

    def where(self, wanted: Mask) -> "Catalogue":
        rows = wanted.nonzero()[0]
        return Catalogue(*(array.take(rows, 0) for array in self))

    def can_be_made(self, counts: Ints) -> Mask:
        return np.asarray((self.counts <= counts).all(1))

    def filling(self, place: Place) -> Ints:
        """How often each meld fills a place."""
        found: Ints = (self.places == place).sum(1)
        return found

    def filling_all(self, places: Iterable[Place]) -> Mask:
        found = np.ones(self.size, np.bool_)
        for place in places:
            found &= self.filling(place) > 0
        return found


def joined(parts: Sequence[Catalogue]) -> Catalogue:
    return Catalogue(*map(np.concatenate, zip(*parts, strict=True)))


class Kinds:
    """Numbers the kinds of tile, and so turns tiles and melds into arrays."""

    def __init__(self, shapes: Shapes) -> None:
        self.tiles = [*sorted(shapes.faces), JOKER]
        self._columns = {tile: at for at, tile in enumerate(self.tiles)}
        self._longest = max(shapes.numbers, len(shapes.suits))
        self._known_row = memo(self._row, 1 << 13)

    def counts(self, tiles: Iterable[Tile]) -> Ints:
        columns = [self._columns[bare(tile)] for tile in tiles]
        return np.bincount(np.array(columns, np.intp), minlength=len(self.tiles)).astype(np.int8)

    def _row(self, meld: Meld) -> Ints:
        row = np.zeros(1 + len(self.tiles) + self._longest, np.int16)
        row[0] = points_of(meld)
        for tile in meld:
            row[1 + self._columns[bare(tile)]] += 1
        row[1 + len(self.tiles) :][: len(meld)] = places_in(meld)
        return row

    def catalogue(self, melds: Sequence[Meld]) -> Catalogue:
        rows = np.array([*map(self._known_row, melds)], np.int16).reshape(-1, 1 + len(self.tiles) + self._longest)
        return Catalogue(
            melds=np.fromiter(melds, object, len(melds)),
            keys=np.fromiter(map(hash, melds), np.int64, len(melds)),
            points=rows[:, 0],
            counts=rows[:, 1 : 1 + len(self.tiles)].astype(np.int8),
            places=rows[:, 1 + len(self.tiles) :],
        )


kinds_of = cache(Kinds)


class Listing(NamedTuple):
    catalogue: Catalogue
    is_short: Mask  # it cannot be cut into two allowed melds
    is_complete: bool


@lru_cache(32)
def all_melds(shapes: Shapes, jokers: int, rule: MeldRule) -> Listing:
    return _listed(shapes, jokers, rule, shapes.numbers)


@lru_cache(32)
def short_melds(shapes: Shapes, jokers: int, rule: MeldRule) -> Listing:
    """Whatever the other melds lay, these lay too."""
    if rule:
        listing = all_melds(shapes, jokers, rule)
    else:
        # A longer run has a cut that leaves neither part too short, or jokers alone.
        longest = 2 * shapes.run_min - 1 + (jokers if jokers >= shapes.run_min else 0)
        listing = _listed(shapes, jokers, rule, longest)
    short = listing.catalogue.where(listing.is_short)
    return Listing(short, np.ones(short.size, np.bool_), listing.is_complete)


def _listed(shapes: Shapes, jokers: int, rule: MeldRule, longest: int) -> Listing:
    """If there are too many, it leaves out the longest runs."""

    def is_allowed(meld: Meld) -> bool:
        return min(meld) < JOKER and (rule is None or rule(meld))

    def is_short(meld: Meld) -> bool:
        cuts = range(shapes.run_min, len(meld) - shapes.run_min + 1) if is_run(meld) else ()
        return not any(is_allowed(meld[:cut]) and is_allowed(meld[cut:]) for cut in cuts)

    melds = list(islice(shapes.melds(shapes.faces, jokers, longest), _MOST))
    if len(melds) == _MOST and longest > shapes.run_min:
        return _listed(shapes, jokers, rule, longest * 2 // 3)._replace(is_complete=False)
    allowed = sorted(filter(is_allowed, melds), key=jokers_in)
    short = np.fromiter(map(is_short, allowed), np.bool_, len(allowed))
    return Listing(kinds_of(shapes).catalogue(allowed), short, len(melds) < _MOST)


@lru_cache(1 << 11)
def growths(shapes: Shapes, old: Meld, jokers: int, rule: MeldRule, rearrange: str, every: bool) -> Catalogue:
    """What an old meld can become. Unless `every` one is wanted, it leaves out long ends that are melds themselves."""
    melds, kinds = all_melds(shapes, jokers, rule).catalogue, kinds_of(shapes)
    real = kinds.counts(tile for tile in old if tile < JOKER)
    melds = melds.where((melds.counts[:, real > 0] > 0).all(1) & (melds.keys != hash(old)))
    if rearrange != "extend" or not lacks_jokers(old):
        return melds.where(np.array([grows(shapes, old, meld, rearrange) for meld in melds.melds], np.bool_))
    if every or rule or jokers >= shapes.run_min or not is_run(old):
        return melds
    return melds.where(melds.counts.sum(1) <= len(old) + 2 * (shapes.run_min - 1))
