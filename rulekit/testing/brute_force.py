"""The best play in a small position, by trying every layout on the referee.

It lists its melds by itself, so that one which the solver's list lacks is noticed.
"""

from collections.abc import Iterator
from itertools import combinations, product

from rulekit.engine import Game, State
from rulekit.mechanics.shared.actions import Play
from rulekit.tiles.tile import JOKER, Meld, Table, Tile, number, numbered, suit, tiles_of, without


def _rows_through(game: Game, tile: Tile, longest: int) -> Iterator[list[Tile]]:
    """Tiles of its number, and consecutive tiles of its suit. Most are no meld."""
    top = game.tileset.numbers
    others = [numbered(number(tile), each) for each in game.tileset.suits if each != suit(tile)]
    for size in range(2, longest + 1):
        for some in combinations(others, size - 1):
            yield [tile, *some]
        for first in range(number(tile) - size, number(tile)):
            yield [numbered((first + step) % top + 1, suit(tile)) for step in range(size)]


def _melds_with(game: Game, tile: Tile, tiles: list[Tile]) -> list[Meld]:
    """Those that the referee takes, with a joker in any place."""
    melds, jokers, table = {}, tiles.count(JOKER), game.roles["table"]
    for row in _rows_through(game, tile, len(tiles)):
        if len(without(row, tiles)) > jokers:
            continue
        for written in product(*([each, JOKER | each] if jokers else [each] for each in row)):
            if tile in written and not without(tiles_of([written]), tiles):
                read = table.read_table(game, (written,))
                if not table.faults(game, State([], [], read)):
                    melds[read[0]] = True
    return list(melds)


def layouts(game: Game, tiles: list[Tile]) -> Iterator[Table]:
    """Every way to put all these tiles in melds."""
    if not tiles:
        yield ()
    elif min(tiles) != JOKER:
        for meld in _melds_with(game, min(tiles), tiles):
            yield from ((meld, *rest) for rest in layouts(game, without(tiles, tiles_of([meld]))))


def legal_plays(game: Game, state: State) -> Iterator[Play]:
    """Those that lay the most tiles come first."""
    for size in range(len(state.rack), 0, -1):
        for laid in sorted(set(combinations(sorted(state.rack), size))):
            tables = layouts(game, [*tiles_of(state.table), *laid])
            plays = (Play.between(state.table, table) for table in tables)
            yield from (play for play in plays if not game.judge(state, play))
