"""Builds the state that a position describes."""

from itertools import compress, count
from operator import eq
from typing import Any

from rulekit.base.english import counted, listed
from rulekit.base.errors import RulekitError, error
from rulekit.engine import (
    Game,
    MatchRules,
    MatchState,
    ParsedPosition,
    Position,
    Positions,
    Purpose,
    SeatZone,
    State,
    Zone,
    keys_for,
    per_game,
)
from rulekit.engine.declared import Declared
from rulekit.engine.position import whole_number, yes_or_no
from rulekit.language.variables import Type
from rulekit.positions.keys import keys_of
from rulekit.rummy.actions import Play
from rulekit.rummy.teams import fewest_players, player_counts
from rulekit.rummy.tiles import most_dealt
from rulekit.tiles.tile import HIDDEN, Tile, bare, tiles_of


def state_for(position: ParsedPosition, players: int | None = None) -> State:
    """Return the state that a position describes. The tiles that it does not show are hidden ones."""
    if "rack" not in position:
        raise error("the position has no rack", fix='give one, as in --rack "r1 r2 r3" or "rack": "r1 r2 r3"')
    game = position.game
    try:
        key = "table"
        table = position.table
        key = "rack"
        racks = [list(map(bare, position.tiles(key)))]
        key = "others"
        racks += [list(map(bare, rack)) for rack in position.written(key)]
    except RulekitError as failure:
        raise failure.within(f"in `{key}`").about(key) from None
    seen = tiles_of([*table, *racks])
    given = [part for part in game.declared_state if part.key and part.name in position]
    values = [_value_of(part, position) for part in given]
    in_zones = sum(len(value) for part, value in zip(given, values, strict=True) if isinstance(part, Zone | SeatZone))
    unseen = len(game.tileset.tiles) - len(seen) - in_zones
    empty = _empty_seats(position)
    shows_other_racks = len(racks) > 1
    if shows_other_racks:
        players = len(racks) + len(empty)
    seat, players = _seating(game, position, players, empty)
    if not shows_other_racks:
        others = players - 1 - len(empty)
        size = max(1, min(most_dealt(game), unseen // (others + 1)))
        racks += [[HIDDEN] * size for _ in range(others)]
        unseen -= size * others
    pool = _given_pool(game, position, seen) if "pool" in position else unseen
    racks = _in_seat_order(racks, seat, players, empty)

    absent = _seats_under(position, "absent") if game.provider(MatchRules) else []
    match = MatchState(deal_number=game.deal_number, absent=tuple(absent))
    state = State(racks, [HIDDEN] * pool, table, seat=seat, match=match)
    game.begin_turn(state)
    for part, value in zip(given, values, strict=True):
        part.set_for_seat(state, state.seat, value)
    for arrange in game.each(Positions.arrange):
        arrange(game, state, position)
    _check_stock(game, state, seen)
    if faults := game.faults(state):
        raise error(f"the table is not valid to begin with: {faults[0]}", key="table")
    return state


def _in_seat_order(racks: list[list[Tile]], seat_to_move: int, players: int, empty: set[int]) -> list[list[Tile]]:
    """Return a rack for each seat, given the rack of the seat to move and then those of the others that hold tiles."""
    own_rack, *other_racks = racks
    ordered: list[list[Tile]] = []
    for seat in range(players):
        if seat == seat_to_move:
            ordered.append(own_rack)
        elif seat in empty:
            ordered.append([])
        else:
            ordered.append(other_racks.pop(0))
    return ordered


def _seats_under(position: Position, key: str) -> list[int]:
    """Return the seats that a key lists, counted from 0."""
    return [whole_number(word, key) - 1 for word in position.get(key, "").replace(",", " ").split()]


def _empty_seats(position: ParsedPosition) -> set[int]:
    """Return the seats that hold no tiles, such as those that have left the match."""
    return {seat for key in _keys_of_empty_seats(position.game) for seat in _seats_under(position, key)}


@per_game
def _keys_of_empty_seats(game: Game) -> set[str]:
    return set(keys_for(Purpose.EMPTY_SEATS)).intersection(keys_of(game))


def tiles_drawn(game: Game, position: Position) -> int:
    """Return how many of the tiles that a position shows may have been in the pool as its turn began."""
    return 1 if "drawn" in position or game.phases[0] != Play.phase else 0


def _given_pool(game: Game, position: Position, seen: list[Tile]) -> int:
    pool = whole_number(position["pool"], "pool")
    most = max(0, len(game.tileset.tiles) - len(seen) + tiles_drawn(game, position))
    if pool > most:
        message = f"`pool` is {pool:,}, but at most {most} of the {len(game.tileset.tiles)} tiles can be left to draw"
        raise error(message, fix="lower it, or leave it out", key="pool")
    return pool


def _seating(game: Game, position: Position, players: int | None, empty: set[int]) -> tuple[int, int]:
    """Return the seat to move, counted from 0, and the number of players."""
    counts = player_counts(game.rules)
    if "players" in position:
        stated = whole_number(position["players"], "players")
        if stated not in counts:
            raise error(f"{stated} players cannot play {game.rules.name}", fix=f"write {listed(counts)}", key="players")
        if players not in (None, stated):
            raise error(f"`players` is {stated}, but there are {players} racks", fix="leave it out", key="players")
        players = stated
    elif players in game.rules["players"] and players not in counts:
        message = f"there are {players} racks, but {players} players cannot play {game.rules.name}"
        raise error(message, fix=f"give the racks of {listed(counts)} players", key="others")
    first = next(number for number in count(1) if number - 1 not in empty)
    seat = whole_number(position.get("seat", first), "seat")
    most = players or counts[-1]
    for each in (seat, *(other + 1 for other in empty)):
        if not 1 <= each <= most:
            raise error(f"there is no seat {each}", fix=f"the seats are 1 to {most}", key="seat")
    if seat - 1 in empty:
        raise error(f"seat {seat} holds no tiles, so it cannot have the turn", fix="give another `seat`", key="seat")
    if not players:
        fewest = max(seat, fewest_players(game.rules), max(empty, default=0) + 1, min(most, len(empty) + 1))
        players = next(each for each in counts if each >= fewest)
    return seat - 1, players


def _value_of(part: Declared, position: ParsedPosition) -> Any:
    """Return the value that a position gives to a slot or a zone."""
    text = position[part.name]
    if part.type is Type.TRUTH:
        return yes_or_no(text, part.name)
    if part.may_be_negative and str(text).strip().startswith("-"):
        return -whole_number(str(text).strip().removeprefix("-"), part.name)
    if part.type is Type.NUMBER:
        return whole_number(text, part.name)
    try:
        return position.tiles(part.name)
    except RulekitError as failure:
        raise failure.within(f"in `{part.name}`").about(part.name) from None


def _check_stock(game: Game, state: State, seen: list[Tile]) -> None:
    """Raise an error if the position holds more copies of a tile than the tile set has."""
    tiles = [tile for tile in tiles_of([seen, *state.zones.values(), filter(None, state.pool)]) if tile != HIDDEN]
    stock = game.tileset.stock
    # The tiles are sorted, so a tile with too many copies appears again `scarcest` places later. To count only those
    # tiles is much faster than to count them all, and every position is checked.
    is_repeated = map(eq, tiles, tiles[game.tileset.scarcest :])
    for tile in compress(tiles, is_repeated):
        copies = tiles.count(tile)
        if copies > stock[tile]:
            name = game.tileset.name(tile)
            what = counted(copies, "joker") if name in ("J", "*") else f"{copies} copies of {name}"
            zones = [zone for zone, held in state.zones.items() if tile in held]
            where = f", counting the {listed(zones, 'and')}" if zones else ""
            raise error(f"the position holds {what}{where}, but {game.rules.name} has only {stock[tile]}")
