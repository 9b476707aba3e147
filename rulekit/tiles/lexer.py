"""The lexer for typed tiles. Its tokens are suits, numbers, whole tiles, and the marks between them."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from rulekit.base.english import listed
from rulekit.base.errors import RulekitError, error, nearest
from rulekit.tiles.tile import JOKER, LETTERS, named
from rulekit.tiles.tileset import COLOURS, TileSet

_LEXEME = re.compile(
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
    TILE = auto()  # a whole tile, such as a joker or a named tile
    DASH = auto()
    PIN = auto()  # the `=` of `J=r5`


class Token(NamedTuple):
    kind: TokenKind
    value: int  # the suit, the number or the tile; 0 for a mark
    begin: int
    end: int


class Lexer:
    def __init__(self, tileset: TileSet) -> None:
        self.tileset = tileset
        self._suit_by_name = tileset.suit_by_any_name
        colours = {COLOURS[name]: suit for name, suit in self._suit_by_name.items() if name in COLOURS}
        self._tile_by_name = {name.lower(): named(name) for name, _ in tileset.extras}
        self._tile_by_name |= {name.lower(): tile for tile, name in tileset.names}
        self._suit_by_letter = colours | {LETTERS[suit]: suit for suit in tileset.suits}

    def tokens(self, text: str) -> Iterator[Token]:
        at = 0
        while lexeme := _LEXEME.match(text, at):
            if name := self._match_tile_name(text, at):
                lexeme = name
                meanings = [(TokenKind.TILE, self._tile_by_name[name[0]])]
            else:
                meanings = self._meanings(lexeme)
            at = lexeme.end()
            yield from (Token(kind, value, lexeme.start(), at) for kind, value in meanings)

    def _match_tile_name(self, text: str, at: int) -> re.Match[str] | None:
        """Return the longest name of a tile that begins at a place. A dash may follow it, as in `4-JM-4`."""
        name = _NAME.match(text, at, at + _LONGEST_NAME)
        while name and name[0] not in self._tile_by_name:
            before_last_dash = name[0].rpartition("-")[0]
            name = _NAME.match(text, at, at + len(before_last_dash))
        return name

    def _meanings(self, lexeme: re.Match[str]) -> list[tuple[TokenKind, int]]:
        """Return the kind and the value of each token that a lexeme makes. `jj` makes two, and a gap makes none."""
        word = lexeme[0]
        if lexeme["number"]:
            return [(TokenKind.NUMBER, int(word[:9]))]
        if word in self._suit_by_name or word in self._suit_by_letter:
            return [(TokenKind.SUIT, (self._suit_by_letter | self._suit_by_name)[word])]
        if lexeme["gap"] or word == "and":
            return []
        if lexeme["dash"] or word == "to":
            return [(TokenKind.DASH, 0)]
        if word == "=":
            return [(TokenKind.PIN, 0)]
        next_character = lexeme.string[lexeme.end() : lexeme.end() + 1]
        is_before_a_digit = next_character.isdigit()
        if word == "*" or (_JOKERS.fullmatch(word) and not is_before_a_digit):
            return [(TokenKind.TILE, JOKER)] * max(1, word.count("j"))
        if lexeme["letters"] and (suits := self._suits(word)):
            return [(TokenKind.SUIT, suit) for suit in suits]
        raise self._unreadable(lexeme)

    def _suits(self, word: str) -> list[int]:
        """Return the suits that a word means, as a shortened name such as `blk`, or as letters such as `kro`."""
        shortened = re.compile(".*".join(word[:20]))
        by_shortened_name = {suit for name, suit in self._suit_by_name.items() if shortened.match(name)}
        readings = [[suit] for suit in by_shortened_name]
        if len(set(word)) == len(word) and all(letter in self._suit_by_letter for letter in word):
            readings.append([self._suit_by_letter[letter] for letter in word])
        if len(readings) > 1:
            names = {suit: name for name, suit in self.tileset.suit_by_name.items()}
            meanings = sorted(" and ".join(names[suit] for suit in reading) for reading in readings)
            raise error(f"`{word}` could mean {', or '.join(meanings)}", fix=f"write {self._all_suits()}")
        return readings[0] if readings else []

    def _all_suits(self) -> str:
        return listed(f"{name} ({LETTERS[suit]})" for name, suit in self.tileset.suit_by_name.items())

    def _unreadable(self, lexeme: re.Match[str]) -> RulekitError:
        tile = re.search(rf"[0-9]*{re.escape(lexeme[0])}[0-9]*", lexeme.string)
        word = (tile or lexeme)[0][:40]
        letter = LETTERS[self.tileset.suits[0]]
        if near := nearest(word, ["joker", *self._suit_by_name, *(name for name, _ in self.tileset.extras)]):
            return error(f"`{word}` is not a tile", fix=f"did you mean `{near}`?", word=word)
        if lexeme["letters"] and re.search("[0-9]", lexeme.string):
            message = f"`{word}` is not a tile: there is no suit `{lexeme[0][:40]}`"
            return error(message, fix=f"write {self._all_suits()}", word=word)
        usual = f"write a suit and a number, as in {letter}5, or J for a joker, or J={letter}5 to fix its value"
        return error(f"`{word}` is not a tile", fix=usual, word=word)
