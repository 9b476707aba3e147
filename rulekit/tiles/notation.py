"""Reads tiles as people type them."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, partial
from itertools import chain

from rulekit.base.errors import error
from rulekit.base.files import clean
from rulekit.tiles.lexer import Lexer
from rulekit.tiles.memo import memo
from rulekit.tiles.phrases import read_phrase
from rulekit.tiles.tile import JOKER, Meld, Table, Tile, WildTile, is_pinned, numbered
from rulekit.tiles.tileset import TileSet

MOST_TEXT = 20_000

_BEFORE_A_PIN = re.compile(r"([^\s=,-]*)\s*=")
_BETWEEN_MELDS = re.compile(r"[|/;\[\](){}\n]")


class Notation:
    """Reads the tiles of one tile set from text."""

    def __init__(self, tileset: TileSet) -> None:
        tile_by_name = {tileset.name(tile): tile for tile in map(tileset.as_played, tileset.stock)}

        def read_exact_names(meld: str) -> Meld:
            return tuple(map(tile_by_name.__getitem__, meld.split(" ")))

        self._read_exact_names = memo(read_exact_names, 1 << 12)
        if tileset.wilds:
            self._read_meld = partial(_read_with_wilds, tileset)
        elif tileset.reader:
            self._read_meld = partial(tileset.reader, tileset)
        else:
            self._read_meld = partial(read_phrase, Lexer(tileset))
        self._tileset = tileset

    def table(self, text: str) -> Table:
        """Return the melds of a text as they are written: neither checked nor put in order."""
        if len(text) > MOST_TEXT:
            raise error(f"the text is longer than {MOST_TEXT:,} characters, the limit for tiles")
        try:  # the fast path, for text that Rulekit itself wrote
            return tuple(map(self._read_exact_names, text.split(" | ")))
        except KeyError:
            text = unicodedata.normalize("NFKC", clean(text)).lower().strip()
        if text in ("-", "none", "empty"):
            return ()
        melds = map(self._read_meld, _BETWEEN_MELDS.split(text))
        return tuple(filter(None, melds))

    def tiles(self, text: str) -> list[Tile]:
        return [*chain(*self.table(text))]

    def tile(self, text: str) -> Tile:
        return self.only_tile(self.tiles(text))

    def only_tile(self, tiles: Sequence[Tile]) -> Tile:
        """Return the one tile that some text held, or raise an error if it held more or fewer."""
        if len(tiles) != 1:
            sample = self._tileset.name(numbered(min(5, self._tileset.numbers), self._tileset.suits[0]))
            found = len(tiles) or "none"
            raise error(f"expected one {self._tileset.piece}, but found {found}", fix=f"write one, as in {sample}")
        return tiles[0]


def _read_with_wilds(tileset: TileSet, text: str) -> Meld:
    """Read a meld in which some numbers are wild. Such a tile is pinned as a joker is, as in `r2=r6`."""
    plain = notation(tileset.with_wilds(()))
    pinned_looks = []

    def as_joker(pin: re.Match[str]) -> str:
        look = plain.tile(pin[1])
        if look != JOKER and look not in tileset.wilds:
            raise error(f"`{pin[1][:40]}` is not wild, so it cannot stand for another tile", fix="leave out the `=`")
        pinned_looks.append(look)
        return "*="

    tiles = plain.tiles(_BEFORE_A_PIN.sub(as_joker, text))
    return tuple(WildTile(tile, pinned_looks.pop(0)) if is_pinned(tile) else tileset.as_played(tile) for tile in tiles)


@cache
def notation(tileset: TileSet) -> Notation:
    return Notation(tileset)
