"""The tiles that a player has drawn in this turn, for the variable `drawn`."""

from collections.abc import Iterable

from attrs import frozen

from rulekit.engine import (
    Action,
    BaseMechanic,
    Game,
    Moment,
    ParsedPosition,
    Position,
    Positions,
    Reactions,
    SeatSlot,
    Sight,
    State,
)
from rulekit.language.syntax import Statement
from rulekit.language.variables import Type, Variable
from rulekit.rummy.actions import Draw
from rulekit.rummy.discard_actions import DrawFirst, Drawn
from rulekit.tiles.tile import Tile, without

_DRAWN = SeatSlot[tuple[Tile, ...]](
    "drawn-tiles",
    (),
    seen_by=Sight.OWNER,
    key="All the tiles of the rack that have been drawn in this turn, if an effect has drawn any.",
)


def note_drawn(game: Game, seat: int, tiles: Iterable[Tile], *states: State) -> None:
    """Add some tiles to those that a seat has drawn.

    A rule about an action sees the state from before that action, so callers pass that state as well as the new one.
    """
    if game.has(DrawnTiles):
        drawn = (*_DRAWN.get(states[0], seat), *tiles)
        for state in states:
            _DRAWN.set(state, seat, drawn)


@frozen(kw_only=True)
class DrawnTiles(BaseMechanic, Positions, Reactions):
    name = "drawn"
    precedence = 150  # before the triggers, which ask what has been drawn
    declared_state = (_DRAWN,)
    variables = (
        Variable("seat", "drawn", Type.TILES, "the tiles drawn in this turn", lambda s: _DRAWN.get(s.state, s.seat)),
    )

    @classmethod
    def is_implied_by(cls, statement: Statement) -> bool:
        return statement.mentions("drawn")

    def at_moment(self, game: Game, state: State, moment: Moment) -> None:
        if moment is Moment.TURN_START:
            _DRAWN.set(state, state.seat, ())

    def after_action(self, game: Game, before: State, state: State, action: Action) -> None:
        if not isinstance(action, Draw):
            return
        tiles = state.rack[len(before.rack) :]
        if isinstance(action, Drawn):  # the draw that a position implies may be among its `drawn-tiles` already
            tiles = without(tiles, _DRAWN.get(state, state.seat))
        note_drawn(game, state.seat, tiles, state, before)

    def arrange(self, game: Game, state: State, position: ParsedPosition) -> None:
        if state.did(Draw) and _DRAWN.name not in position:
            note_drawn(game, state.seat, state.rack[-1:], state)

    def note(self, game: Game, state: State, moves: tuple[Action, ...]) -> Position:
        # A position is described from before the reactions to its draw, so the slot may not hold that tile yet.
        drawn = _DRAWN.get(state, state.seat) or state.rack[-1:]
        is_on_the_rack = drawn and drawn[-1] in state.rack
        return {"drawn": game.tileset.name(drawn[-1])} if state.did(DrawFirst) and is_on_the_rack else {}
