"""Makes random turns, as positions. They are either built small, or taken from whole deals."""

from collections.abc import Callable, Iterator
from functools import cache
from random import Random
from typing import Any

from rulekit.engine import Action, Game, MatchState, Positions, State, Wish, best_candidate, per_game
from rulekit.positions.describing import depends_on_seats, turn_position
from rulekit.rummy.melds import shapes_of
from rulekit.rummy.teams import fewest_players, player_counts
from rulekit.rummy.tiles import usual_deals
from rulekit.tiles.tile import (
    JOKER,
    Meld,
    Tile,
    bare,
    difference,
    in_rack_order,
    plain_tiles,
    tiles_of,
    with_jokers_for,
    without,
)

MadeUpTurn = dict[str, Any]


@per_game
def _meld_finder(game: Game) -> Callable[[Tile, int], list[Meld]]:
    """Return a cached function that lists the melds with a tile. It prefers those of at most `longest` tiles."""
    shapes = shapes_of(game)

    def holding(tile: Tile, longest: int) -> list[Meld]:
        melds = shapes.holding(tile, shapes.faces, 0)
        return [meld for meld in melds if len(meld) <= longest] or melds

    return cache(holding)


@per_game
def _meldable(game: Game) -> list[Tile]:
    """Return the tiles that can be in a meld. If a mechanic supplies all the kinds of meld, some tiles cannot."""
    return [tile for tile in game.tileset.faces if shapes_of(game).near(tile)]


def _in_any_deal(game: Game, random: Random) -> Game:
    """Return the game of a random deal of the match, if the rules change with the deal."""
    if not game.changes_with_deal:
        return game
    return game.in_deal(random.choice(usual_deals(game, fewest_players(game.rules))))


def _random_meld(game: Game, random: Random, tile: Tile, at_hand: list[Tile]) -> Meld:
    """Return a random meld that holds a tile. It prefers short melds, and those that use the tiles at hand."""
    shapes = shapes_of(game)
    extra_length = random.choice([0, 0, 0, 1, 1, 2, 4, game.tileset.numbers])
    longest = max(kind.sizes[0] for kind in shapes.kinds) + extra_length
    number_of_tries = random.choice([1, 4, 12]) if at_hand else 1
    tries = random.choices(_meld_finder(game)(tile, longest), k=number_of_tries)
    return max(tries, key=lambda meld: 3 * len(set(meld).intersection(at_hand)) - len(meld))


def small_turn(game: Game, random: Random, most: int, melds: int | None = None) -> MadeUpTurn | None:
    """Return a random turn: a few related melds, and another layout of their tiles with the rack tiles it needs.

    The melds are valid, but the turn may be illegal. The result is None if it has more than `most` tiles.
    """
    game = _in_any_deal(game, random)
    faces = _meldable(game)
    jokers = min(game.tileset.jokers, game.tileset.copies) if game.tileset.wilds else game.tileset.jokers
    table: list[Meld] = []
    anchors = [random.choice(faces)]  # most new melds are built around one of these, so the melds are related
    if melds is None:
        melds = random.choice([0, 1, 1, 1, 2, 2, 2, 3])
    for _ in range(melds):
        meld = _random_meld(game, random, random.choice(anchors if random.random() < 0.8 else faces), [])
        wanted_jokers = random.choice([0, 0, 0, 1] if table else [0, 1, 1, 1, 2])
        wild = random.sample(meld, min(jokers, len(meld) - 1, wanted_jokers))
        table.append(with_jokers_for(meld, wild))
        jokers -= len(wild)
        anchors += [*meld, *wild * 6]  # a meld around a tile that a joker stands for often frees that joker

    after: list[Meld] = []
    left = tiles_of(table)
    taken_to_rack = []
    if left and random.random() < 0.03:
        taken_to_rack.append(left.pop(random.randrange(len(left))))
    extra_melds = random.choice([0, 0, 0, 0, 1] if table else [1, 1, 2, 2, 3, 5])
    while left or extra_melds:
        real = plain_tiles(left)
        if not left:
            extra_melds -= 1
        if real:
            tile = random.choice(real)
        elif table and random.random() < 0.5:
            tile = random.choice(anchors)
        else:
            tile = random.choice(faces)
        meld = _random_meld(game, random, tile, real)
        gaps = without(meld, real if tile in real else [*real, tile])
        wild_count = 0
        if JOKER in left:
            fewest = 0 if real else 1  # if only jokers are left, each new meld must use one
            wild_count = random.randint(fewest, left.count(JOKER))
        if jokers and random.random() < 0.15:
            wild_count += random.randint(1, min(2, jokers))
        after.append(with_jokers_for(meld, random.sample(gaps, min(len(gaps), wild_count))))
        left = without(left, tiles_of(after[-1:]))
        if sum(map(len, after)) + len(left) + len(taken_to_rack) > most:
            return None
    rack, _ = difference(tiles_of(after), tiles_of(table))
    rack = rack or [random.choice(faces)]
    opened = random.random() < (0.9 if table else 0.3)
    turn = {
        "table": game.table_text(tuple(table)),
        "rack": game.tileset.text(in_rack_order(rack)),
        "after": game.table_text(tuple(after)),
        "opened": opened,
    }
    return _with_random_circumstances(game, random, turn, player_counts(game.rules))


def _with_random_circumstances(game: Game, random: Random, turn: MadeUpTurn, counts: list[int]) -> MadeUpTurn:
    """Add a random seat, one of the `counts` of players, and random values for the mechanics' keys to a turn."""
    if depends_on_seats(game):
        players = random.choice(counts)
        turn |= {"seat": random.randint(1, players), "players": players}
    for make_up in game.each(Positions.make_up):
        turn |= make_up(game, random, turn)
    return turn


def small_ending(game: Game, random: Random) -> MadeUpTurn:
    """Return a random turn that goes out or blocks the deal, with the other players' racks."""
    game = _in_any_deal(game, random)
    meld = _random_meld(game, random, random.choice(_meldable(game)), [])
    tiles = without([bare(tile) for tile in game.tileset.tiles], meld)
    random.shuffle(tiles)
    size = random.choice([1, 1, 2, 3, 6, 14])
    racks = [game.tileset.text(in_rack_order(tiles[at : at + random.randint(1, size)])) for at in (0, size, 2 * size)]
    players = fewest_players(game.rules)
    common = {"opened": random.random() < 0.6, "others-opened": random.randrange(players)}
    others = " | ".join((racks * players)[: players - 1])
    turn: MadeUpTurn = {"table": "", "rack": racks[2], "action": "pass", "pool": 0, "passes": players - 1}
    if random.random() < 0.7:
        turn = {"table": "", "rack": game.tileset.text(meld), "after": game.tileset.text(meld)}
    return _with_random_circumstances(game, random, {**turn, "others": others, **common}, [players])


def dealt_turns(game: Game, random: Random) -> Iterator[MadeUpTurn]:
    """Yield the turns of one deal, whose players mostly take the best candidate and sometimes a random one."""
    game = _in_any_deal(game, random)
    state = game.deal(fewest_players(game.rules), str(random.random()), match=MatchState(deal_number=game.deal_number))
    while not state.ending:
        before = state.copy()
        moves: list[Action] = []
        while state.turn == before.turn:
            candidates = game.candidates(state, Wish(effort="little"))
            best = best_candidate(candidates)
            if not best:
                return
            chosen = random.choice(candidates) if random.random() < 0.2 else best
            for action in chosen.actions:
                game.apply(state, action)
                moves.append(action)
        turn = turn_position(game, before, tuple(moves))
        if state.ending:
            turn |= _other_racks(game, before)
        yield turn


def _other_racks(game: Game, state: State) -> MadeUpTurn:
    seats = [seat for seat in range(len(state.racks)) if seat != state.seat and state.racks[seat]]
    tileset = game.named_in(state).tileset
    return {"others": " | ".join(tileset.text(in_rack_order(state.racks[seat])) for seat in seats)}
