"""Describes a state, and a turn that was played from it, as a position."""

from typing import Any

from rulekit.engine import Action, Game, Position, Positions, State, per_game
from rulekit.engine.position import THEN
from rulekit.language.syntax import quoted
from rulekit.language.values import as_text
from rulekit.language.variables import Type
from rulekit.rummy.actions import Draw, Pass, TableChange, has_played
from rulekit.rummy.melds import Ownership
from rulekit.rummy.seats import began_with_empty_pool
from rulekit.rummy.teams import Teams
from rulekit.tiles.tile import HIDDEN, in_rack_order


@per_game
def depends_on_seats(game: Game) -> bool:
    """Return whether the rules can depend on the seat to move or on the number of players."""
    is_mentioned = any(map(game.rules.mentions, ("seat", "players", "round", "others-opened")))
    return is_mentioned or game.has(Teams) or bool(game.provider(Ownership))


def _declared_keys(game: Game, state: State) -> dict[str, object]:
    """Return the position keys of the slots and zones that the seat to move can see, and that are not empty."""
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


def position_of(game: Game, state: State, moves: tuple[Action, ...]) -> dict[str, Any]:
    """Return a turn as a position. `state` is the one just before the play or pass, or else the turn's first."""
    game = game.named_in(state)
    position: dict[str, Any] = {
        "table": game.table_text(state.table),
        "rack": game.tileset.text(in_rack_order(state.rack)),
    }
    if change := next((move for move in moves if isinstance(move, TableChange)), None):
        if change.via:
            position["via"] = THEN.join(map(game.table_text, change.via))
        position["after"] = game.table_text(change.after)
    elif len(moves) == len(state.actions) + 1:
        position["action"] = moves[-1].text(game)
    if depends_on_seats(game):
        position |= {"seat": state.seat + 1, "players": len(state.racks)}
    for note in game.each(Positions.note):
        position |= note(game, state, moves)
    for key, value in _declared_keys(game, state).items():
        position.setdefault(key, value)
    pool_matters = not state.pool or began_with_empty_pool(state) or game.rules.mentions("pool")
    if pool_matters:
        position |= _pool_key(state)
    return position


def _pool_key(state: State) -> dict[str, int]:
    """Return the size that the pool had as the turn began. A position that begins after the play has no such key."""
    if has_played(state):
        return {}
    drawn = 1 if state.did(Draw) else 0
    return {"pool": len(state.pool) + drawn}


def turn_position(game: Game, state: State, moves: tuple[Action, ...]) -> dict[str, Any]:
    """Return a turn as a position, given the state in which the turn began."""
    game = game.in_deal(state.match.deal_number)
    free = len([move for move in moves[:-1] if move.is_free])  # the position begins after these
    first = next((at for at, move in enumerate(moves) if isinstance(move, TableChange | Pass)), free)
    # Whoever judges the position takes its draw again, and the effects of that draw must not happen twice.
    start = game.after_without_reactions(game.after(state, moves[:free]), moves[free:first])
    position = position_of(game, start, moves)

    # An effect may draw a tile that a later action of the turn needs.
    left = game.after(state, moves[:-1]).pool
    if len(left) < len(start.pool) and start.pool[: len(left)] == left:
        position["to-draw"] = game.named_in(start).tileset.text(reversed(start.pool[len(left) :]))
        position |= _pool_key(start)  # a pool whose size is only guessed might not hold them all
    return position


def as_example(position: Position, title: str, **expected: object) -> str:
    """Return a position as the text of an `example` in a variant file."""
    fields = {key: value for key, value in position.items() if value != ""}
    if fields.get("opened") is True:  # this is the default
        del fields["opened"]
    lines = [f"  {key}: {as_text(value)}\n" for key, value in {**fields, **expected}.items()]
    return f"example {quoted(title)} {{\n{''.join(lines)}}}"
