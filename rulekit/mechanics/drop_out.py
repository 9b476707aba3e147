"""A player who must draw from an empty pool takes no more turns."""

from collections.abc import Iterator

from attrs import frozen

from rulekit.base.errors import error
from rulekit.engine import Action, BaseMechanic, Game, ParsedPosition, Position, Positions, Prose, Sentence, State
from rulekit.language.variables import Scene, Type, Variable
from rulekit.rummy.actions import Pass
from rulekit.rummy.seats import BLOCKED, began_with_empty_pool, given_seats
from rulekit.rummy.turn_order import HAS_LEFT, seat_after, step_of


def _has_dropped_out(scene: Scene) -> bool:
    return HAS_LEFT.get(scene.state, scene.seat)


def _seat_numbers(state: State) -> list[str]:
    return [str(seat + 1) for seat in sorted(HAS_LEFT.given(state))]


@frozen(kw_only=True)
class DropOut(BaseMechanic, Positions, Prose):
    name = "drop-out"
    precedence = 46
    heading = "A turn"
    keys = {"dropouts": "The seats that have dropped out, as in `2 3`."}
    variables = (Variable("seat", "dropped-out", Type.TRUTH, "the player has dropped out", _has_dropped_out),)

    def observe(self, game: Game, state: State, action: Action) -> None:
        if state.moves == (Pass(),) and began_with_empty_pool(state):
            HAS_LEFT.set(state, state.seat, True)
            if len(HAS_LEFT.given(state)) == len(state.seats):
                state.finish(BLOCKED)

    def arrange(self, game: Game, state: State, position: ParsedPosition) -> None:
        for seat in given_seats(state, position, "dropouts"):
            if seat == state.seat:
                raise error(f"seat {seat + 1} is to move, so it has not dropped out", key="dropouts")
            HAS_LEFT.set(state, seat, True)
        state.following = seat_after(state, state.seat, step_of(game))

    def note(self, game: Game, state: State, moves: tuple[Action, ...]) -> Position:
        if not HAS_LEFT.given(state):
            return {}
        return {"dropouts": " ".join(_seat_numbers(state)), "seat": state.seat + 1, "players": len(state.racks)}

    def show(self, game: Game, state: State) -> Iterator[str]:
        if seats := _seat_numbers(state):
            yield "Dropped out: " + "   ".join(f"seat {seat}" for seat in seats)

    def news(self, game: Game, before: State, after: State) -> Iterator[str]:
        for seat in sorted(HAS_LEFT.given(after).keys() - HAS_LEFT.given(before).keys()):
            yield f"seat {seat + 1} drops out, because the pool is empty"

    def sentences(self, game: Game) -> Iterator[Sentence]:
        yield self.say("If you pass because the pool is empty, you drop out, and take no more turns.")
        yield self.say("When all players have dropped out, the deal is blocked.", ours=True)
