"""The best play in a small position, by trying every layout on the referee. It shares no code with the solver."""

from collections.abc import Iterator
from itertools import combinations

from rulekit.engine import Game, State
from rulekit.mechanics.melds import shapes_of
from rulekit.mechanics.shared.actions import Play
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import JOKER, Table, Tile, tiles_of, without


def layouts(shapes: Shapes, tiles: list[Tile]) -> Iterator[Table]:
    """Every way to put all these tiles in melds."""
    real = set(tiles) - {JOKER}
    if not tiles:
        yield ()
    for meld in shapes.holding(min(real), real, tiles.count(JOKER)) if real else ():
        yield from ((meld, *rest) for rest in layouts(shapes, without(tiles, tiles_of([meld]))))


def legal_plays(game: Game, state: State) -> Iterator[Play]:
    """Those that lay the most tiles come first."""
    for size in range(len(state.rack), 0, -1):
        for laid in sorted(set(combinations(sorted(state.rack), size))):
            tables = layouts(shapes_of(game), [*tiles_of(state.table), *laid])
            plays = (Play.between(state.table, table) for table in tables)
            yield from (play for play in plays if not game.judge(state, play))
