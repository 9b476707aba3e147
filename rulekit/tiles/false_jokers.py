"""Names for a deal in which the copies of one numbered tile are wild, and false jokers take their place.

To every rule the wild tiles are the jokers, and the false jokers are that numbered tile. Only the names change places.
"""

import re
from functools import cache

from attrs import evolve

from rulekit.tiles.lexer import Lexer
from rulekit.tiles.phrases import read_phrase
from rulekit.tiles.tile import JOKER, Meld, Tile, named, tile_text
from rulekit.tiles.tileset import TileSet

FALSE_JOKER = "F"
_TYPED_FALSE = named(FALSE_JOKER)  # stands for a false joker until the names have been swapped


@cache
def with_wild(tileset: TileSet, wild: Tile) -> TileSet:
    """Return a tile set with the names for a deal in which one numbered tile is wild."""
    names = (JOKER, tile_text(wild)), (wild, FALSE_JOKER)
    return evolve(tileset, names=names, pictures=((JOKER, f"{tile_text(wild)}*"),), reader=_read)


def _read(tileset: TileSet, text: str) -> Meld:
    wild = next(tile for tile, name in tileset.names if name == FALSE_JOKER)
    name = tile_text(wild)
    text = re.sub(r"\b(?:(?:false|fake|sahte)[ -]?(?:joker|okey)|sahte)\b", "f", text)
    text = re.sub(r"\bokey\b", "j", text)
    text = re.sub(rf"\b{name}(?:\*|(?=\s*=))", "j", text)
    text = re.sub(r"=\s*f\b", f"={name}", text)
    meaning = {wild: JOKER, _TYPED_FALSE: wild}
    return tuple(meaning.get(tile, tile) for tile in read_phrase(_lexer(tileset), text))


@cache
def _lexer(tileset: TileSet) -> Lexer:
    return Lexer(evolve(tileset, names=((_TYPED_FALSE, FALSE_JOKER),)))
