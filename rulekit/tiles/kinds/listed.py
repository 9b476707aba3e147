"""A kind of meld that is defined by a list of its rows, which are its melds without jokers."""

from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator
from functools import cached_property
from itertools import chain, combinations

from attrs import frozen

from rulekit.tiles.kinds import Complaint, Holding, MeldKind
from rulekit.tiles.tile import (
    JOKER,
    Meld,
    Tile,
    face,
    has_plain_tile,
    is_wild,
    known_faces,
    number,
    plain_tiles,
    points_of,
    with_jokers_for,
    without,
)

MOST_ROWS = 20_000
_Rows = int  # a set of rows, as a bit mask: bit n is set if it holds row n


class _Index:
    """Finds the rows that have some tiles or numbers."""

    def __init__(self, rows: tuple[Meld, ...]) -> None:
        self._found: dict[Hashable, _Rows] = defaultdict(int)
        for at, row in enumerate(rows):
            keys: list[Hashable] = [("size", len(row)), ("numbers", _numbers(row))]
            keys += [("at", place, tile) for place, tile in enumerate(row)]
            keys += [("copies", tile, copies) for tile in set(row) for copies in range(1, row.count(tile) + 1)]
            for key in keys:
                self._found[key] |= 1 << at
        self._all = (1 << len(rows)) - 1

    def _matching(self, keys: Iterable[Hashable]) -> _Rows:
        rows = self._all
        for key in keys:
            rows &= self._found.get(key, 0)
        return rows

    def of_size(self, size: int) -> _Rows:
        return self._matching([("size", size)])

    def with_numbers_of(self, tiles: Iterable[Tile]) -> _Rows:
        return self._matching([("numbers", _numbers(tiles))])

    def holding(self, tiles: list[Tile]) -> _Rows:
        return self._matching([("copies", tile, tiles.count(tile)) for tile in tiles])

    def written_as(self, tiles: Meld) -> _Rows:
        known = [("at", place, face(tile)) for place, tile in enumerate(tiles) if tile != JOKER]
        return self.of_size(len(tiles)) & self._matching(known)


def _numbers(tiles: Iterable[Tile]) -> tuple[int, ...]:
    return tuple(sorted(map(number, tiles)))


@frozen(cache_hash=True)
class ListedKind(MeldKind):
    """A kind of meld with a list of rows.

    A joker that could stand for several tiles follows the first row that fits.
    """

    name: str
    in_words: str
    is_sequence: bool
    rows: tuple[Meld, ...]

    @classmethod
    def of(cls, name: str, description: str, is_sequence: bool, rows: Iterable[Meld]) -> "ListedKind":
        """Return the kind that has some rows.

        Rows of the same tiles count once. The highest rows come first, so that a spare joker is worth as much as it can
        be.
        """
        distinct: dict[Meld, Meld] = {}
        for row in rows:
            distinct.setdefault(tuple(sorted(row)), row)
        highest_first = sorted(distinct.values(), key=lambda row: (-points_of(row), row))
        return cls(name, description, is_sequence, tuple(highest_first))

    @cached_property
    def sizes(self) -> range:
        lengths = [len(row) for row in self.rows]
        return range(min(lengths), max(lengths) + 1)

    @property
    def description(self) -> str:
        return self.in_words

    @cached_property
    def _index(self) -> _Index:
        return _Index(self.rows)

    @cached_property
    def _rows_with(self) -> dict[Tile, list[Meld]]:
        found: dict[Tile, list[Meld]] = {}
        for row in self.rows:
            for tile in set(row):
                found.setdefault(tile, []).append(row)
        return found

    def _rows_in(self, rows: _Rows) -> Iterator[Meld]:
        while rows:
            lowest_bit = rows & -rows
            yield self.rows[lowest_bit.bit_length() - 1]
            rows ^= lowest_bit

    def _first(self, rows: _Rows) -> Meld:
        return next(self._rows_in(rows))

    def _usual_row(self, plain: list[Tile], row: Meld) -> Meld:
        """Return the first row that holds some plain tiles and has the same numbers as `row`.

        As in a group, two melds count as the same if they differ only in the suits that their jokers stand for.
        """
        return self._first(self._index.holding(plain) & self._index.with_numbers_of(row))

    def _meld(self, tiles: Meld, fitting: _Rows) -> Meld | None:
        """Return the meld that some tiles make in the first of the rows that fit them, or None if no row fits."""
        if not fitting:
            return None
        plain = plain_tiles(tiles)
        row = self._usual_row(plain, self._first(fitting))
        return with_jokers_for(row, without(row, plain))

    def as_written(self, tiles: Meld) -> Meld | None:
        if not self.is_sequence:
            return self._in_any_order(tiles)
        return self._meld(tiles, self._index.written_as(tiles))

    def rearranged(self, tiles: Meld) -> Meld | None:
        return self.as_written(tiles[::-1]) or self._in_any_order(tiles)

    def _in_any_order(self, tiles: Meld) -> Meld | None:
        return self._meld(tiles, self._index.of_size(len(tiles)) & self._index.holding(known_faces(tiles)))

    def melds(self, have: Container[Tile], jokers: int, longest: int, holding: Holding) -> Iterator[Meld]:
        rows = filter(holding.is_met, self.rows)
        return filter(holding.is_met, self._melds_of(rows, have, jokers))

    def through(self, tile: Tile, have: Container[Tile], jokers: int) -> Iterator[Meld]:
        return self._melds_of(self._rows_with.get(tile, ()), have, jokers)

    def _melds_of(self, rows: Iterable[Meld], have: Container[Tile], jokers: int) -> Iterator[Meld]:
        for row in rows:
            held = [tile for tile in row if tile in have]
            lacking = len(row) - len(held)
            # Spare jokers may also replace tiles that are held, as long as one plain tile stays.
            for spare in range(min(jokers - lacking + 1, len(held))):
                for plain in dict.fromkeys(combinations(sorted(held), len(held) - spare)):
                    if len(plain) == len(row):
                        yield row
                    elif self._usual_row(list(plain), row) == row:
                        yield with_jokers_for(row, without(row, plain))

    def stands_for(self, meld: Meld, joker: Tile) -> frozenset[Tile]:
        index = self._index
        plain = plain_tiles(meld)
        others = without(meld, [joker])
        rows = index.holding(plain) & index.of_size(len(meld))
        if self.is_sequence:
            rows &= index.with_numbers_of(meld)
        found: set[Tile] = set()
        for row in self._rows_in(rows):
            found.update(tile for tile in without(row, plain) if _numbers([*others, tile]) == _numbers(row))
        return frozenset(found)

    def near(self, tile: Tile) -> frozenset[Tile]:
        return frozenset(chain(*self._rows_with.get(tile, ())))

    def why_not(self, tiles: Meld, text: str) -> Complaint | None:
        fewest, most = self.sizes[0], self.sizes[-1]
        if len(tiles) < fewest and self._index.holding(known_faces(tiles)):
            return Complaint(self.name, f"{text} is too short for `{self.name}`, which is {self.description}")
        start = tiles[:most]
        if len(tiles) > most and has_plain_tile(start) and self.rearranged(start):
            return Complaint(self.name, f"{text} is too long for `{self.name}`, which is {self.description}")
        return None


def can_be_made(row: Meld, stock: dict[Tile, int]) -> bool:
    """Return whether the box has the tiles for a row, or jokers for the copies that it lacks."""
    if not all(tile in stock and tile > 0 and not is_wild(tile) for tile in row):
        return False
    return sum(max(0, copies - stock[tile]) for tile, copies in Counter(row).items()) <= stock[JOKER]
