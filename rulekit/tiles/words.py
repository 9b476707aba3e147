"""The words of which people make tiles: suits, numbers, jokers, and the marks between them."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from rulekit.base.errors import RulekitError, error, listed, nearest
from rulekit.tiles.tile import JOKER, LETTERS, named
from rulekit.tiles.tileset import COLOURS, TileSet

_PIECE = re.compile(
    r"""(?P<dash>[-\u2010-\u2015\u2212] | (?<=[0-9])\s*\.{2,3}(?=\s*[^\W\d_]*\s*[0-9]))
    | (?P<gap>[\s,.:'"_&\u2018\u2019\u201c\u201d\u3001])
    | (?P<number>[0-9]+)
    | (?P<letters>[^\W\d_]+)
    | (?P<other>.)""",
    re.VERBOSE,
)
_NAME = re.compile(r"[^\W_][\w-]*")
_LONGEST_NAME = 60
_JOKERS = re.compile(r"j+|jokers?|joll?y|w|wild(?:card)?|\*")


class TokenKind(Enum):
    SUIT = auto()
    NUMBER = auto()
    TILE = auto()  # a whole one: a joker, or a named tile
    DASH = auto()
    PIN = auto()


class Token(NamedTuple):
    part: TokenKind
    value: int
    begin: int
    end: int


class Lexer:
    def __init__(self, tileset: TileSet) -> None:
        self.tileset = tileset
        self._names = tileset.suit_by_any_name
        colours = {COLOURS[name]: suit for name, suit in self._names.items() if name in COLOURS}
        self._whole = {name.lower(): named(name) for name, _ in tileset.extras}
        self._whole |= {name.lower(): tile for tile, name in tileset.names}
        self._letters = colours | {LETTERS[suit]: suit for suit in tileset.suits}

    def of(self, text: str) -> Iterator[Token]:
        at = 0
        while piece := _PIECE.match(text, at):
            if name := self._whole_name(text, at):
                piece, meanings = name, [(TokenKind.TILE, self._whole[name[0]])]
            else:
                meanings = self._meanings(piece)
            at = piece.end()
            yield from (Token(part, value, piece.start(), at) for part, value in meanings)

    def _whole_name(self, text: str, at: int) -> re.Match[str] | None:
        """Return the longest name of a tile that begins at a place. A dash may follow it, as in `4-JM-4`."""
        name = _NAME.match(text, at, at + _LONGEST_NAME)
        while name and name[0] not in self._whole:
            before_last_dash = name[0].rpartition("-")[0]
            name = _NAME.match(text, at, at + len(before_last_dash))
        return name

    def _meanings(self, piece: re.Match[str]) -> list[tuple[TokenKind, int]]:
        word, following = piece[0], piece.string[piece.end() :]
        if piece["number"]:
            return [(TokenKind.NUMBER, int(word[:9]))]
        if word in self._names or word in self._letters:
            return [(TokenKind.SUIT, (self._letters | self._names)[word])]
        if piece["gap"] or word == "and":
            return []
        if piece["dash"] or word == "to":
            return [(TokenKind.DASH, 0)]
        if word == "=":
            return [(TokenKind.PIN, 0)]
        if _JOKERS.fullmatch(word) and (word == "*" or not following[:1].isdigit()):
            return [(TokenKind.TILE, JOKER)] * max(1, word.count("j"))
        if piece["letters"] and (suits := self._suits(word)):
            return [(TokenKind.SUIT, suit) for suit in suits]
        raise self._unreadable(piece)

    def _suits(self, word: str) -> list[int]:
        """Those of a name cut short, as in `blk`, or of several letters, as in `kro`."""
        shortened = re.compile(".*".join(word[:20]))
        readings = [[suit] for suit in {suit for name, suit in self._names.items() if shortened.match(name)}]
        if len(set(word)) == len(word) and all(letter in self._letters for letter in word):
            readings.append([self._letters[letter] for letter in word])
        if len(readings) > 1:
            names = {suit: name for name, suit in self.tileset.suit_by_name.items()}
            meanings = sorted(" and ".join(names[suit] for suit in reading) for reading in readings)
            raise error(f"`{word}` could mean {', or '.join(meanings)}", fix=f"write {self._all_suits()}")
        return readings[0] if readings else []

    def _all_suits(self) -> str:
        return listed(f"{name} ({LETTERS[suit]})" for name, suit in self.tileset.suit_by_name.items())

    def _unreadable(self, piece: re.Match[str]) -> RulekitError:
        tile = re.search(rf"[0-9]*{re.escape(piece[0])}[0-9]*", piece.string)
        word, letter = (tile or piece)[0][:40], LETTERS[self.tileset.suits[0]]
        if near := nearest(word, ["joker", *self._names, *(name for name, _ in self.tileset.extras)]):
            return error(f"`{word}` is no tile", fix=f"did you mean `{near}`?", word=word)
        if piece["letters"] and re.search("[0-9]", piece.string):
            message = f"`{word}` is no tile: there is no suit `{piece[0][:40]}`"
            return error(message, fix=f"write {self._all_suits()}", word=word)
        usual = f"write a suit and a number, as in {letter}5, or J for a joker, or J={letter}5 to fix its value"
        return error(f"`{word}` is no tile", fix=usual, word=word)
