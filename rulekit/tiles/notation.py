"""Reads tiles as people type them."""

import re
import unicodedata
from functools import cache
from itertools import chain

from rulekit.errors import RulekitError, error, listed, nearest
from rulekit.files import clean
from rulekit.tiles.memo import memo
from rulekit.tiles.tile import JOKER, LETTERS, Meld, Table, Tile, named, numbered, tile_text
from rulekit.tiles.tileset import COLOURS, TileSet

MOST_TEXT = 20_000

_BETWEEN_MELDS = re.compile(r"[|/;\[\](){}\n]")
_GAP = re.compile(r"""[\s,.'"\u2018\u2019\u201c\u201d\u3001]*""")
_DASH = r"\s*(?:[-\u2010-\u2015\u2212]|\.\.)\s*"
_WORD, _NUMBER = r"[^\W\d_]+", r"[0-9]{1,4}(?![0-9])"
_JOKER = re.compile(rf"(?:\*|jokers?|j+)(?!{_WORD}|[0-9])(?P<pin>\s*=\s*)?|\*")
_NAME = re.compile(r"[^\W\d_][\w-]*")
_SUIT_FIRST = re.compile(
    rf"(?P<suit>{_WORD})[\s-]*(?P<first>{_NUMBER})(?:{_DASH}(?:(?P=suit)\s*)?(?P<last>{_NUMBER}))?"
)
_NUMBER_FIRST = re.compile(
    rf"(?P<first>{_NUMBER})(?:{_DASH}(?P<last>{_NUMBER}))?(?P<gap>\s+)?(?P<suit>{_WORD})(?(gap)(?!\w))"
)


class Notation:
    def __init__(self, tileset: TileSet) -> None:
        self._tileset = tileset
        known = {tile_text(tile): tile for tile in tileset.stock}

        def exact(meld: str) -> Meld:
            return tuple(map(known.__getitem__, meld.split(" ")))

        self._exact = memo(exact, 1 << 12)
        names = tileset.suit_by_any_name
        colours = {COLOURS[name]: suit for name, suit in names.items() if name in COLOURS}
        self._suits = colours | {LETTERS[suit]: suit for suit in tileset.suits} | names

    def table(self, text: str) -> Table:
        """The melds as they are written: neither checked nor put in order."""
        if len(text) > MOST_TEXT:
            raise error(f"the text is longer than {MOST_TEXT:,} characters, the limit for tiles")
        try:  # as Rulekit itself writes them
            return tuple(map(self._exact, text.split(" | ")))
        except KeyError:
            text = unicodedata.normalize("NFKC", clean(text)).lower().strip()
        melds = () if text in ("-", "none", "empty") else map(self._meld, _BETWEEN_MELDS.split(text))
        return tuple(filter(None, melds))

    def tiles(self, text: str) -> list[Tile]:
        return [*chain(*self.table(text))]

    def tile(self, text: str) -> Tile:
        tiles = self.tiles(text)
        if len(tiles) != 1:
            raise error(f"expected one tile, but found {len(tiles) or 'none'}", fix="write one, as in r5")
        return tiles[0]

    def _meld(self, text: str) -> Meld:
        tiles: list[Tile] = []
        at = _skip_gap(text, 0)
        while at < len(text):
            found, at = self._next(text, at)
            tiles += found
            at = _skip_gap(text, at)
        return tuple(tiles)

    def _next(self, text: str, at: int) -> tuple[list[Tile], int]:
        if joker := _JOKER.match(text, at):
            if not joker["pin"]:
                return [JOKER] * max(1, joker[0].count("j")), joker.end()
            faces, end = self._numbered(text, joker.end())
            if len(faces) > 1:
                raise error(f"a joker stands for one tile, not `{text[joker.end() : end]}`", fix="write J=r5")
            return [JOKER | faces[0]], end
        if (name := _NAME.match(text, at)) and named(name[0]) in self._tileset.stock:
            return [named(name[0])], name.end()
        return self._numbered(text, at)

    def _numbered(self, text: str, at: int) -> tuple[list[Tile], int]:
        match = _SUIT_FIRST.match(text, at) or _NUMBER_FIRST.match(text, at)
        if not match:
            raise self._unreadable((text[at:].split() or [text.strip()])[0][:40].rstrip(","))
        if match["suit"] not in self._suits:
            suits = listed(f"{name} ({LETTERS[suit]})" for name, suit in self._tileset.suit_by_name.items())
            raise error(f"`{match[0][:40]}` is no tile: there is no suit `{match['suit'][:40]}`", fix=f"write {suits}")
        first, last = int(match["first"]), int(match["last"] or match["first"])
        if min(first, last) < 1 or max(first, last) > self._tileset.numbers:
            raise error(f"`{match[0]}` is no tile: the numbers run from 1 to {self._tileset.numbers}")
        step = 1 if first <= last else -1
        return [numbered(n, self._suits[match["suit"]]) for n in range(first, last + step, step)], match.end()

    def _unreadable(self, word: str) -> RulekitError:
        letter = LETTERS[self._tileset.suits[0]]
        if word.isdigit():
            return error(f"`{word}` has no suit", fix=f"give each tile its own, as in {letter}3 {letter}4 {letter}5")
        if word in self._suits:
            return error(f"`{word}` has no number", fix=f"write {LETTERS[self._suits[word]]}5")
        near = nearest(word, ["joker", *(name for name, _ in self._tileset.extras)])
        usual = f"write a suit and a number, as in {letter}5, or J for a joker, or J={letter}5 to fix its value"
        return error(f"`{word}` is no tile", fix=f"did you mean `{near}`?" if near else usual)


def _skip_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


@cache
def notation(tileset: TileSet) -> Notation:
    return Notation(tileset)
