"""A rough sense of which tiles are worth keeping, for advice to bots."""

from collections.abc import Callable, Container
from functools import cache

from rulekit.tiles.tile import JOKER, Tile, number, numbered, suit
from rulekit.tiles.tileset import TileSet


def _partners(tileset: TileSet) -> dict[Tile, dict[Tile, float]]:
    """For each tile, the tiles that go towards a meld with it, and how well."""
    found: dict[Tile, dict[Tile, float]] = {}
    for tile in tileset.faces:
        found[tile] = {numbered(number(tile), other): 0.8 for other in tileset.suits if other != suit(tile)}
        for gap in (-2, -1, 1, 2):
            if 1 <= number(tile) + gap <= tileset.numbers:
                found[tile][numbered(number(tile) + gap, suit(tile))] = 1 / abs(gap)
    return found


@cache
def promises(tileset: TileSet) -> Callable[[Tile, Container[Tile]], float]:
    """How much a tile on a rack has going for it. A joker beats any other."""
    weights = _partners(tileset)

    def promise(tile: Tile, rack: Container[Tile]) -> float:
        total = 20.0 if tile == JOKER else 0.0
        for partner, weight in weights.get(tile, {}).items():
            if partner in rack:
                total += weight
        return total

    return promise
