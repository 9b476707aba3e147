"""What each player has laid, for scores that reward it."""

from collections.abc import Iterator, Sequence

from attrs import frozen

from rulekit.engine import (
    Action,
    BaseMechanic,
    Game,
    Measures,
    ParsedPosition,
    Position,
    Positions,
    Prose,
    SeatSlot,
    Sentence,
    State,
)
from rulekit.language.variables import Scene
from rulekit.rummy.actions import TableChange
from rulekit.rummy.melds import Ownership
from rulekit.rummy.scoring import Scoring
from rulekit.tiles.tile import Meld, Tile, tiles_of

_MELDED = SeatSlot(
    "melded",
    0,
    key="The value of the tiles that the player has laid so far.",
    variable="the value of the tiles that they have laid",
    may_be_negative=True,  # a joker that is taken from the table counts against them
)


def _value_of(game: Game, state: State, tiles: list[Tile]) -> int:
    tile_value = game.mechanic(Scoring).tile
    return sum(tile_value(Scene(game, state, state.seat, tile)) for tile in tiles)


def _melds_of(game: Game, state: State, seat: int) -> Sequence[Meld]:
    """Return the melds that a seat owns. Where melds have no owners, all belong to the seat to move."""
    if ownership := game.provider(Ownership):
        return ownership.melds_of(game, state, seat)
    return state.table if seat == state.seat else ()


@frozen(kw_only=True)
class Melded(BaseMechanic, Measures, Positions, Prose):
    name = "melded"
    precedence = 80
    needs = ("melds", "scoring")
    heading = "Scoring"
    declared_state = (_MELDED,)
    metrics = {"melded": "value of the tiles that one player lays in a deal"}

    def observe(self, game: Game, state: State, action: Action) -> None:
        if isinstance(action, TableChange):
            gained = _value_of(game, state, action.laid) - _value_of(game, state, action.taken)
            _MELDED.set(state, state.seat, _MELDED.get(state, state.seat) + gained)

    def arrange(self, game: Game, state: State, position: ParsedPosition) -> None:
        """Credit each seat with the melds that it owns, unless the position says what the player has laid."""
        for seat in range(len(state.racks)):
            is_given = seat == state.seat and _MELDED.name in position
            is_unopened = seat == state.seat and position.get("opened") is False
            if not is_given and not is_unopened:
                _MELDED.set(state, seat, _value_of(game, state, tiles_of(_melds_of(game, state, seat))))

    def note(self, game: Game, state: State, moves: tuple[Action, ...]) -> Position:
        return {_MELDED.name: _MELDED.get(state, state.seat)} if state.table else {}

    def measure(self, game: Game, state: State) -> dict[str, float]:
        return {"melded": sum(_MELDED.given(state).values()) / len(state.seats)}

    def show(self, game: Game, state: State) -> Iterator[str]:
        if laid := _MELDED.given(state):
            yield "Laid: " + "   ".join(f"seat {seat + 1} {laid[seat]}" for seat in sorted(laid))

    def sentences(self, game: Game) -> Iterator[Sentence]:
        yield self.say(
            "A tile that you lay has the same value as it would have on a rack. It counts for you, even in another "
            "player's meld."
        )
