"""Finds the best play in a small position, by asking the referee about every layout.

It does not use the solver's list of melds, so that it notices a meld which that list lacks.
"""

from collections.abc import Iterator
from itertools import combinations

from rulekit.engine import Game, State
from rulekit.rummy.actions import Play
from rulekit.rummy.melds import shapes_of
from rulekit.solver.layouts import Layouts
from rulekit.tiles.tile import (
    HIDDEN,
    JOKER,
    Meld,
    Tile,
    number,
    numbered,
    suit,
    tiles_of,
    with_jokers_for,
    without,
)


def _rows_through(game: Game, tile: Tile, longest: int) -> Iterator[list[Tile]]:
    """Yield the rows that hold a tile and could be a group, a run, or a meld of a kind that the variant adds.

    Most of them are not valid melds. The referee decides that later.
    """
    top = game.tileset.numbers
    others = [numbered(number(tile), each) for each in game.tileset.suits if each != suit(tile)]
    for size in range(2, longest + 1):
        for some in combinations(others, size - 1):
            yield [tile, *some]
        for first in range(number(tile) - size, number(tile)):
            yield [numbered((first + step) % top + 1, suit(tile)) for step in range(size)]
    shapes = shapes_of(game)
    for kind in without(shapes.added, shapes.special):
        yield from (list(row) for row in kind.through(tile, shapes.faces, 0) if len(row) <= longest)


def _melds_with(game: Game, tile: Tile, tiles: list[Tile]) -> list[Meld]:
    """Return the valid melds that hold a tile and can be made from `tiles`, with jokers in any place."""
    melds: dict[Meld, bool] = {}
    jokers = tiles.count(JOKER)
    table = game.table_role
    for kind in shapes_of(game).special:
        melds |= {meld: True for meld in kind.through(tile, tiles, jokers) if tile in meld}
    if tile <= 0:  # only a numbered tile lies in a row
        return list(melds)
    for row in _rows_through(game, tile, len(tiles)):
        lacking = without(row, tiles)
        held = without(row, [tile, *lacking])
        for spare in range(jokers - len(lacking) + 1):
            for replaced in combinations(held, spare):
                written = with_jokers_for(tuple(row), [*lacking, *replaced])
                read = table.read_table(game, (written,))
                if not game.table_faults(read):
                    melds[read[0]] = True
    return list(melds)


def layouts_for(game: Game, tiles: list[Tile]) -> Layouts:
    """Return the layouts of the melds that some tiles could make."""
    melds = [meld for tile in sorted(set(tiles) - {JOKER}) for meld in _melds_with(game, tile, tiles)]
    of_jokers = [(JOKER,) * size for size in range(2, tiles.count(JOKER) + 1)]
    melds += [meld for meld in of_jokers if not game.table_faults((meld,))]
    return Layouts(dict.fromkeys(melds))


def legal_plays(game: Game, state: State) -> Iterator[Play]:
    """Yield every legal play. Those that lay the most tiles come first."""
    rack = sorted(tile for tile in state.rack if tile != HIDDEN)
    layouts = layouts_for(game, tiles_of([*state.table, rack]))
    on_table = tiles_of(state.table)
    most_kept = on_table.count(JOKER) if game.rules.values.get("joker.keep") else 0
    for size in range(len(rack), 0, -1):
        for laid in sorted(set(combinations(rack, size))):
            for kept in range(most_kept + 1):
                tables = layouts.of([*without(on_table, [JOKER] * kept), *laid])
                plays = (Play.between(state.table, table) for table in tables)
                yield from (play for play in plays if play.tiles == size and not game.judge(state, play))
