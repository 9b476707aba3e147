"""A rough estimate of which tiles are worth keeping, for advice to bots."""

from collections.abc import Callable, Container
from typing import Protocol

from rulekit.engine import Game, per_game
from rulekit.rummy.melds import shapes_of
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import Tile, number, numbered, suit


def _partners(shapes: Shapes) -> dict[Tile, dict[Tile, float]]:
    """Return, for each tile, the tiles that help to make a meld with it, each with a weight for how much it helps."""
    found: dict[Tile, dict[Tile, float]] = {}
    for tile in shapes.tileset.faces:
        weights = found[tile] = {}
        if shapes.group:
            weights |= dict.fromkeys(sorted(shapes.group.near(tile) - {tile}), 0.8)
        if shapes.run:
            for gap in (-2, -1, 1, 2):
                if 1 <= number(tile) + gap <= shapes.tileset.numbers:
                    weights[numbered(number(tile) + gap, suit(tile))] = 1 / abs(gap)
        if shapes.added:
            for others in shapes.shortest(tile):
                for other in set(others) - {tile}:
                    weights.setdefault(other, 0.5)
    return found


@per_game
def promises(game: Game) -> Callable[[Tile, Container[Tile]], float]:
    """Return a function that rates how useful a tile is to a rack. A joker rates higher than any other tile."""
    weights = _partners(shapes_of(game))

    def usefulness(tile: Tile, rack: Container[Tile]) -> float:
        total = 20.0 if game.tileset.is_wild(tile) else 0.0
        for partner, weight in weights.get(tile, {}).items():
            if partner in rack:
                total += weight
        return total

    return usefulness


class WholeHands(Protocol):
    """A marker for a mechanic whose `weigh` rates each take and discard by how near it brings a winning hand."""
