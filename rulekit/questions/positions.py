"""Positions as people and programs give them: text under a few keys."""

import warnings
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import compress
from operator import eq
from typing import Any

from rulekit.base.arguments import MAPPING, require
from rulekit.base.errors import RulekitError, counted, error, listed, nearest
from rulekit.engine import Action, BaseMechanic, Game, Position, Positions, SeatZone, State, Zone, per_game
from rulekit.engine.declared import Declared
from rulekit.language.registry import installed
from rulekit.language.syntax import canonical, quoted
from rulekit.language.values import as_text
from rulekit.language.variables import Type
from rulekit.mechanics.owners import Owners
from rulekit.mechanics.seats import began_dry
from rulekit.mechanics.shared.actions import (
    THEN,
    Draw,
    Pass,
    Play,
    TableChange,
    has_played,
    split_steps,
    whole_number,
    yes_or_no,
)
from rulekit.mechanics.teams import Teams, fewest_players, player_counts
from rulekit.mechanics.tiles import most_dealt
from rulekit.tiles.tile import HIDDEN, Tile, bare, in_rack_order, tiles_of

CORE_KEYS = {
    "table": "The melds on the table, with | between them.",
    "rack": "The player's tiles.",
    "after": "The table as the turn leaves it. For a turn in steps, each step's table, with `then` between them.",
    "via": "Those tables but the last, if `after` has only the last.",
    "opened": "`no` for a player who has yet to open.",
    "unopened": "The opposite of `opened`.",
    "seat": "The player's seat, from 1. By default it is the first.",
    "players": "How many play. By default, the fewest that the rules and the position allow.",
    "action": "An action other than a play, such as `draw` or `pass`.",
    "pool": "How many tiles are left to draw as the turn begins. By default, all that are not seen.",
    "others": "The other players' racks by seat, with | between them, for a turn that ends the deal to be scored.",
}
TURN_KEYS = ("after", "action", "discard", "scored", "event")  # a mechanic's own keys may name a turn too
RACK_KEYS = ("drawn", "discard")  # those that name a tile of the rack
_WRITTEN_BESIDE = ("match", "deal", "turn", "verdict", "verdicts", "legal", "example", "plays")
_OTHER_NAMES = {"board": "table", "before": "table", "melds": "table", "hand": "rack", "tiles": "rack"}
_MISSING = ("None", "nan", "<NA>")  # as Python and pandas print an empty cell


@cache
def mechanics_keys() -> dict[str, str]:
    """What any installed mechanic adds to a position."""
    mechanics = [each for each in installed().values() if issubclass(each, BaseMechanic)]
    return {key: doc for each in mechanics for key, doc in each.position_keys().items()}


def keys_of(game: Game) -> list[str]:
    return [*CORE_KEYS, *(key for mechanic in game.mechanics for key in mechanic.position_keys())]


def _key(typed: object) -> str:
    return canonical(str(typed).strip())


def unknown_keys(position: Mapping[str, Any]) -> list[str]:
    """Those that no position has, but for what Rulekit itself writes beside one."""
    others = [typed for typed in position if typed not in CORE_KEYS]
    return [typed for typed in others if _key(typed) not in (*CORE_KEYS, *mechanics_keys(), *_WRITTEN_BESIDE)]


def fix_for_key(typed: str) -> str:
    near = _OTHER_NAMES.get(_key(typed)) or nearest(_key(typed), [*CORE_KEYS, *mechanics_keys()])
    return f"did you mean `{near}`?" if near else "`rulekit judge --help` lists the keys of a position"


def checked_keys(given: Mapping[str, Any] | None, keys: Mapping[str, Any]) -> Position:
    """A position from Python. An unknown keyword is an error, and an unknown key of the mapping a warning."""
    for key in keys:
        if key not in CORE_KEYS and key.replace("_", "-") not in mechanics_keys():
            raise error(f"a position has no key `{key}`", fix=fix_for_key(key))
    if given is not None:
        require(MAPPING, position=given)
        for key in unknown_keys(given):
            warnings.warn(f"the key `{key}` is ignored; {fix_for_key(key)}", stacklevel=3)
    return normalised({**given, **keys} if given else keys)


def normalised(position: Mapping[str, Any]) -> Position:
    """The known keys, each as text, but `opened` as a bool. An empty cell gives no key, though a rack may be empty."""
    known: dict[str, Any] = {}
    for typed, value in position.items():
        key = typed if typed in CORE_KEYS else _key(typed)
        if key not in CORE_KEYS and key not in mechanics_keys():
            continue
        if not isinstance(value, str) and str(value) in _MISSING:
            continue
        text = value if isinstance(value, str) else _as_text(key, value)
        if key == "rack" or text.strip():
            known[key] = text
    if "seat" in known and "deal" in position and "turn" in position:  # a row of `replay`, which counts from 0
        known["seat"] = str(whole_number(known["seat"], "seat") + 1)
    *via, last = split_steps(known.get("after", ""))
    if via:
        if not all(table.strip() for table in (*via, last)):
            raise error("a step of `after` has no table", fix="give the whole table after each step", key="after")
        known |= {"after": last.strip(), "via": THEN.join(table.strip() for table in via)}
    if "opened" in known:
        known["opened"] = yes_or_no(known["opened"], "opened")
    if "unopened" in known:
        known["opened"] = not yes_or_no(known.pop("unopened"), "unopened")
    return known


def _as_text(key: str, value: object, depth: int = 0) -> str:
    if isinstance(value, list | tuple) and depth < 2:
        is_row = depth or all(isinstance(each, int | float) for each in value)
        return (" " if is_row else " | ").join(_as_text(key, each, depth + 1) for each in value)
    if isinstance(value, Mapping) and key == "counters":
        return ", ".join(f"{name} {_as_text(key, each, 1)}" for name, each in value.items())
    if isinstance(value, Iterable) and not isinstance(value, str):
        raise error(f"`{key}` must be text", fix='write it as in "r1 r2 r3 | b5 k5 o5"')
    return str(value)


def state_for(game: Game, position: Position, players: int | None = None) -> State:
    """Tiles that the position does not show are hidden ones."""
    if "rack" not in position:
        raise error("the position has no rack", fix='give one, as in --rack "r1 r2 r3" or "rack": "r1 r2 r3"')
    game = game.named_by(position)
    try:
        key = "table"
        table = game.read_table(position.get(key, ""))
        key = "rack"
        racks = [list(map(bare, game.notation.tiles(position[key])))]
        key = "others"
        racks += [list(map(bare, rack)) for rack in game.notation.table(position[key])] if key in position else ()
    except RulekitError as failure:
        raise failure.within(f"in `{key}`").about(key) from None
    seen = tiles_of([*table, *racks])
    given = [part for part in game.declared_state if part.key and part.name in position]
    values = [_read_value(game, part, position[part.name]) for part in given]
    in_zones = sum(len(value) for part, value in zip(given, values, strict=True) if isinstance(part, Zone | SeatZone))
    unseen = len(game.tileset.tiles) - len(seen) - in_zones
    seat, players = _seating(game, position, len(racks) if len(racks) > 1 else players)
    if len(racks) == 1:
        others = players - 1
        size = max(1, min(most_dealt(game), unseen // (others + 1)))
        racks += [[HIDDEN] * size for _ in range(others)]
        unseen -= size * others
    pool = _given_pool(game, position, seen) if "pool" in position else unseen
    racks.insert(seat, racks.pop(0))
    state = State(racks, [HIDDEN] * pool, table, seat=seat)
    game.begin_turn(state)
    for part, value in zip(given, values, strict=True):
        part.set_for_seat(state, state.seat, value)
    for arrange in game.each(Positions.arrange):
        arrange(game, state, position)
    _check_stock(game, state, seen)
    if faults := game.faults(state):
        raise error(f"the table is not valid to begin with: {faults[0]}", key="table")
    return state


def tiles_drawn(game: Game, position: Position) -> int:
    """Return how many of the tiles that a position shows may have been in the pool as its turn began."""
    return 1 if "drawn" in position or game.phases[0] != Play.phase else 0


def _given_pool(game: Game, position: Position, seen: list[Tile]) -> int:
    pool = whole_number(position["pool"], "pool")
    most = max(0, len(game.tileset.tiles) - len(seen) + tiles_drawn(game, position))
    if pool > most:
        message = f"`pool` is {pool:,}, but of the {len(game.tileset.tiles)} tiles {most} at most can be left to draw"
        raise error(message, fix="lower it, or leave it out", key="pool")
    return pool


def _seating(game: Game, position: Position, players: int | None) -> tuple[int, int]:
    """The seat to move, from 0, and the number of players."""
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
    seat = whole_number(position.get("seat", 1), "seat")
    most = players or counts[-1]
    if not 1 <= seat <= most:
        raise error(f"there is no seat {seat}", fix=f"the seats are 1 to {most}", key="seat")
    return seat - 1, players or next(count for count in counts if count >= max(seat, fewest_players(game.rules)))


@per_game
def minds_seats(game: Game) -> bool:
    is_mentioned = any(map(game.rules.mentions, ("seat", "players", "round", "others-opened")))
    return is_mentioned or game.has(Teams) or game.has(Owners)


def _read_value(game: Game, part: Declared, text: str) -> Any:
    if part.type is Type.TRUTH:
        return yes_or_no(text, part.name)
    if part.may_be_negative and str(text).strip().startswith("-"):
        return -whole_number(str(text).strip().removeprefix("-"), part.name)
    if part.type is Type.NUMBER:
        return whole_number(text, part.name)
    try:
        return tuple(game.notation.tiles(text))
    except RulekitError as failure:
        raise failure.about(part.name) from None


def _declared_keys(game: Game, state: State) -> dict[str, object]:
    """Those that the seat to move can see, and that hold something."""
    view = state.seen_by(state.seat)
    keys: dict[str, object] = {}
    for part in game.declared_state:
        value = part.for_seat(view, view.seat)
        if not part.key or value == part.empty:
            continue
        if part.type is Type.TRUTH:
            keys[part.name] = as_text(value)
        elif part.type is Type.NUMBER:
            keys[part.name] = value
        elif HIDDEN not in value:
            keys[part.name] = game.tileset.text(value)
    return keys


def _check_stock(game: Game, state: State, seen: list[Tile]) -> None:
    tiles = [tile for tile in tiles_of([seen, *state.zones.values()]) if tile != HIDDEN]
    stock = game.tileset.stock
    # The tiles are in order, so one that comes too often is its own neighbour at this distance.
    for tile in compress(tiles, map(eq, tiles, tiles[game.tileset.scarcest :])):
        if (count := tiles.count(tile)) > stock[tile]:
            name = game.tileset.name(tile)
            what = counted(count, "joker") if name in ("J", "*") else f"{count} copies of {name}"
            zones = [zone for zone, tiles in state.zones.items() if tile in tiles]
            where = f", counting the {listed(zones, 'and')}" if zones else ""
            raise error(f"the position holds {what}{where}, but {game.rules.name} has only {stock[tile]}")


def position_of(game: Game, state: State, moves: tuple[Action, ...]) -> dict[str, Any]:
    """A turn as a position. `state` is the one in which it plays or passes, or else its first."""
    game = game.named_in(state)
    position: dict[str, Any] = {
        "table": game.table_text(state.table),
        "rack": game.tileset.text(in_rack_order(state.rack)),
    }
    if change := next((move for move in moves if isinstance(move, TableChange)), None):
        if change.via:
            position["via"] = THEN.join(map(game.table_text, change.via))
        position["after"] = game.table_text(change.after)
    elif rest := moves[len(state.moves) :]:
        position |= {"action": rest[0].text(game)} if len(rest) == 1 else {}
    if minds_seats(game):
        position |= {"seat": state.seat + 1, "players": len(state.racks)}
    for note in game.each(Positions.note):
        position |= note(game, state, moves)
    for key, value in _declared_keys(game, state).items():
        position.setdefault(key, value)
    if not has_played(state) and (not state.pool or began_dry(state) or game.rules.mentions("pool")):
        position["pool"] = len(state.pool) + state.did(Draw)  # as the turn began
    return position


def turn_position(game: Game, state: State, moves: tuple[Action, ...]) -> dict[str, Any]:
    """The same, from the state with which the turn began."""
    first = next((at for at, move in enumerate(moves) if isinstance(move, TableChange | Pass)), 0)
    return position_of(game, game.after(state, moves[:first]), moves)


def as_example(position: Position, title: str, **expected: object) -> str:
    """A position as a variant file says it."""
    fields = {key: value for key, value in position.items() if value != "" and (key, value) != ("opened", True)}
    lines = [f"  {key}: {as_text(value)}\n" for key, value in {**fields, **expected}.items()]
    return f"example {quoted(title)} {{\n{''.join(lines)}}}"
