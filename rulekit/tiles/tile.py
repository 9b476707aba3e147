"""A tile is an int that means the same under every variant, so tables are plain tuples that hash fast.

A numbered tile is `number << 5 | suit`. A joker is `JOKER`, plus the tile that it stands for once it lies in
a meld. A named tile, such as a surprise, is its name as a negative number.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import cache
from itertools import chain, filterfalse
from typing import Self, TypeVar

T = TypeVar("T")
Tile = int
Meld = tuple[Tile, ...]
Table = tuple[Meld, ...]

LETTERS = "rbkogypwacdefhilmnqstuvxz"
SUIT_BITS = 5
SUIT_MASK = (1 << SUIT_BITS) - 1
JOKER = 1 << 12
FACE_MASK = JOKER - 1
HIDDEN = 0

# These two are built-in methods, because they are called so often that a Python function would be too slow.
is_wild: Callable[[Tile], bool] = JOKER.__le__
lacks_jokers = frozenset(range(JOKER, 2 * JOKER)).isdisjoint


class WildTile(int):
    """A joker that has a `look`, in a game where some numbered tiles are wild.

    It equals any other joker that stands for the same tile, so no rule has to know about looks. The look is the
    numbered tile that is printed on it, or `JOKER` for a true joker.
    """

    look: Tile

    def __new__(cls, joker: Tile, look: Tile) -> Self:
        tile = super().__new__(cls, joker)
        tile.look = look
        return tile

    def __getnewargs__(self) -> tuple[Tile, Tile]:  # type: ignore[override]
        return int(self), self.look


def numbered(number: int, suit: int) -> Tile:
    """Return the tile with a number and a suit."""
    return number << SUIT_BITS | suit


def named(name: str) -> Tile:
    """Return the tile that is known only by a name, such as `steal`."""
    return -int.from_bytes(name.encode())


def number(tile: Tile) -> int:
    """Return the number that a tile shows or stands for, or 0 if it has none."""
    return (tile & FACE_MASK) >> SUIT_BITS if tile > 0 else 0


def suit(tile: Tile) -> int:
    """Return the suit that a tile shows or stands for, as an index of `LETTERS`."""
    return tile & SUIT_MASK


def face(tile: Tile) -> Tile:
    """Return the numbered tile that a tile shows or stands for."""
    return tile & FACE_MASK


def bare(tile: Tile) -> Tile:
    """Return a tile as it is on a rack, where a joker stands for nothing."""
    if tile < JOKER:
        return tile
    return WildTile(JOKER, tile.look) if isinstance(tile, WildTile) else JOKER


def tiles_of(table: Iterable[Iterable[Tile]]) -> list[Tile]:
    """Return the tiles of a table in sorted order, with each joker as it is on a rack."""
    tiles = sorted(chain(*table))
    first = bisect_left(tiles, JOKER)
    tiles[first:] = [JOKER] * (len(tiles) - first)
    return tiles


def jokers_in(tiles: Iterable[Tile]) -> int:
    """Return how many of some tiles are jokers. Special jokers do not count."""
    return len([tile for tile in tiles if tile >= JOKER])


def is_numbered(tile: Tile) -> bool:
    """Return whether a tile has a number and a suit of its own, as no joker or named tile does."""
    return 0 < tile < JOKER


def is_pinned(tile: Tile) -> bool:
    """Return whether a tile is a joker that stands for a tile."""
    return tile > JOKER


def plain_tiles(tiles: Iterable[Tile]) -> list[Tile]:
    """Return the numbered and the named tiles among some tiles."""
    return [tile for tile in tiles if tile < JOKER]


def has_plain_tile(meld: Meld) -> bool:
    return min(meld) < JOKER


def known_faces(tiles: Iterable[Tile]) -> list[Tile]:
    """Return the tiles that the plain tiles show and that the pinned jokers stand for."""
    return [tile & FACE_MASK for tile in tiles if tile != JOKER]


def with_jokers_for(meld: Meld, tiles: Iterable[Tile]) -> Meld:
    """Return a meld with pinned jokers in place of some of its tiles. Of two copies, the later is replaced."""
    backwards = list(reversed(meld))
    for tile in tiles:
        backwards[backwards.index(tile)] = JOKER | tile
    return tuple(reversed(backwards))


def with_jokers(table: Iterable[Meld]) -> list[Meld]:
    """Return the melds of a table that hold a joker."""
    return [*filterfalse(lacks_jokers, table)]


def points_of(tiles: Iterable[Tile]) -> int:
    """Return the sum of the tiles' numbers. `TileSet.worth` gives their value in a game."""
    return sum(map(number, tiles))


def difference(tiles: Iterable[T], others: Iterable[T]) -> tuple[list[T], list[T]]:
    """Return the items that only `tiles` holds, and those that only `others` holds. Each copy counts."""
    left = list(tiles)
    missing = []
    for tile in others:
        if tile in left:
            left.remove(tile)
        else:
            missing.append(tile)
    return left, missing


def without(tiles: Iterable[T], others: Iterable[T]) -> list[T]:
    """Return `tiles` with one copy removed for each item of `others` that it holds."""
    left = list(tiles)
    for tile in others:
        if tile in left:
            left.remove(tile)
    return left


def in_rack_order(tiles: Iterable[Tile]) -> list[Tile]:
    """Return tiles sorted by suit and then by number, with jokers and named tiles last."""
    return sorted(tiles, key=lambda tile: (0, suit(tile), tile) if 0 < tile < JOKER else (1, 0, -tile))


def in_number_order(tiles: Iterable[Tile]) -> list[Tile]:
    """Return tiles sorted by number and then by suit, with jokers and named tiles last."""
    return sorted(in_rack_order(tiles), key=lambda tile: number(tile) or JOKER)


@cache
def tile_text(tile: Tile) -> str:
    """Return a tile's usual name. `TileSet.name` gives its name in a game."""
    if tile == HIDDEN:
        return "?"
    if tile == JOKER:
        return "J"
    if is_pinned(tile):
        return f"J={tile_text(face(tile))}"
    if tile < 0:
        length = (tile.bit_length() + 7) // 8
        return (-tile).to_bytes(length).decode()
    return f"{LETTERS[suit(tile)]}{number(tile)}"
