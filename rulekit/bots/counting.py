"""What can be known of the hidden tiles, by counting those that have been seen."""

from collections import Counter
from itertools import chain
from random import Random

from rulekit.engine import Game, State
from rulekit.tiles.looks import looks_of, with_looks
from rulekit.tiles.tile import HIDDEN, Tile, tiles_of, without


def counted_out(game: Game, state: State) -> tuple[Counter[Tile], list[list[Tile]]]:
    """Return the hidden tiles whose place is unknown, and for each seat the hidden tiles that it is known to hold.

    A seat is known to hold a tile if everyone saw it take that tile, and has not seen it give the tile up.
    """
    in_sight = tiles_of([*state.table, *state.racks, *state.zones.values(), state.pool])
    anywhere = Counter(game.tileset.stock) - Counter(in_sight)
    taken: list[list[Tile]] = [[] for _ in state.racks]
    for seat, _, gave, took in state.history:
        if took or taken[seat]:
            taken[seat] = [*without(taken[seat], gave), *took]
    known: list[list[Tile]] = [[] for _ in state.racks]
    for seat, rack in enumerate(state.racks):
        for tile in taken[seat][: rack.count(HIDDEN)]:
            if anywhere[tile]:  # a mechanic may have moved it unseen
                anywhere[tile] -= 1
                known[seat].append(tile)
    return +anywhere, known  # `+` drops the tiles whose count is 0


def unknown(game: Game, state: State) -> Counter[Tile]:
    """Return the tiles that could be drawn."""
    return counted_out(game, state)[0]


def guessed(game: Game, state: State, random: Random) -> State:
    """Return a copy of a state in which each hidden tile is replaced by a random tile that it could be."""
    anywhere, known = counted_out(game, state)
    shuffled = sorted(anywhere.elements(), key=lambda _: random.random())
    if game.tileset.wilds:
        seen = looks_of(chain(*state.table, *state.racks, *state.zones.values(), state.pool))
        shuffled = list(with_looks(shuffled, without(looks_of(game.tileset.tiles), seen)))
    guess = state.copy()
    for tiles, known_tiles in zip([*guess.racks, guess.pool], [*known, []], strict=True):
        for at, tile in enumerate(tiles):
            if tile == HIDDEN:
                tiles[at] = known_tiles.pop() if known_tiles else shuffled.pop()
    for name, zone in state.zones.items():
        guess.zones[name] = tuple(shuffled.pop() if tile == HIDDEN else tile for tile in zone)
    guess.seed = str(random.random())
    return guess
