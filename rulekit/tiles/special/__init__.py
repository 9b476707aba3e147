"""Jokers that do more than stand for a tile. They are named tiles, and lie in a meld as they are."""

import re
from functools import cache

from rulekit.tiles.lexer import Lexer
from rulekit.tiles.phrases import read_phrase
from rulekit.tiles.tile import Meld, named
from rulekit.tiles.tileset import TileSet

DOUBLE, CHANGE, MIRROR = named("JD"), named("JC"), named("JM")

_SPELLINGS = {
    "jd": r"dj|double(?:[ -]joker)?",
    "jc": r"cj|(?:colou?r[ -]?change|colou?r|change)(?:[ -]joker)?",
    "jm": r"mj|mirror(?:[ -]joker)?",
}
_lexer = cache(Lexer)


def read_with_special_jokers(tileset: TileSet, text: str) -> Meld:
    for name, spellings in _SPELLINGS.items():
        text = re.sub(rf"\b(?:{spellings})\b", name, text)
    return read_phrase(_lexer(tileset), text)
