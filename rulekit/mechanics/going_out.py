"""Going out as an event, whose triggers may let the deal go on, and last turns for the other players."""

from collections.abc import Iterator

from attrs import frozen

from rulekit.base.english import counted
from rulekit.base.errors import error
from rulekit.engine import (
    END,
    Action,
    BaseMechanic,
    Game,
    Key,
    Moment,
    ParsedPosition,
    Position,
    Positions,
    Prose,
    Purpose,
    Reactions,
    SeatSlot,
    Sentence,
    State,
)
from rulekit.language.component import setting
from rulekit.language.syntax import Statement
from rulekit.language.values import Number
from rulekit.rummy.effects import Triggering, fire
from rulekit.rummy.seats import OUT, given_seats
from rulekit.rummy.turn_order import EXITS, HAS_LEFT, Exit, next_player, seats_with_a_rack, step_now
from rulekit.tiles.tile import without

_EVENT = "going-out"
_TURNS_LEFT = SeatSlot(
    "turns-left",
    0,
    key="After somebody goes out, how many turns the player has left, including this one. By default, 1.",
)


@frozen(kw_only=True)
class GoingOut(BaseMechanic, Positions, Prose, Reactions, Triggering):
    name = "going-out"
    precedence = 210  # after the triggers on the action that empties the rack
    needs = ("scoring",)
    heading = "The end of a deal"
    declared_state = (EXITS, _TURNS_LEFT)
    events = {_EVENT: "when a player empties their rack"}
    keys = {
        "gone-out": Key(
            "The seats that have gone out, in that order, while the others have their last turns.",
            Purpose.EMPTY_SEATS | Purpose.CIRCUMSTANCE,
        )
    }
    results = ("last-turns",)
    result_labels = {"last-turns": "last turns for each other player"}

    turns: int = setting(
        "last-turns",
        Number(0, 100),
        "After a player goes out, every other player gets this many more turns.",
        as_before="0",
    )

    @classmethod
    def is_implied_by(cls, statement: Statement) -> bool:
        is_its_trigger = statement.kind == "on" and statement.parts[0].word == _EVENT
        return is_its_trigger or (statement.kind, statement.name) == ("setting", "last-turns")

    def after_action(self, game: Game, before: State, state: State, action: Action) -> None:
        if state.ending != OUT or state.rack:
            return
        state.ending = ""  # the triggers may give the player tiles
        fire(game, state, _EVENT, action)
        if state.rack:
            return
        if not self.turns or state.ending:  # a trigger may have ended the deal at once
            state.ending = OUT
        if self.turns:
            self._begin_last_turns(state)

    def _begin_last_turns(self, state: State) -> None:
        """Take the seat to move out of the deal. If it is the first to go out, the others get their last turns."""
        if not EXITS.get(state):
            for seat in state.seats:
                _TURNS_LEFT.set(state, seat, self.turns)
        EXITS.set(state, (*EXITS.get(state), Exit(state.seat, state.turn, state.moves)))
        state.coming_ending = OUT
        state.phase = END

    def at_moment(self, game: Game, state: State, moment: Moment) -> None:
        if moment is not Moment.TURN_END or state.ending or not EXITS.get(state):
            return
        _TURNS_LEFT.set(state, state.seat, _TURNS_LEFT.get(state, state.seat) - 1)
        waiting = [seat for seat in seats_with_a_rack(state) if _TURNS_LEFT.get(state, seat)]
        waiting = without(waiting, HAS_LEFT.given(state))
        if not waiting:
            state.finish(OUT)
            return
        while state.following not in waiting:
            state.following = next_player(game, state, state.following)

    def arrange(self, game: Game, state: State, position: ParsedPosition) -> None:
        seats = given_seats(state, position, "gone-out")
        if not seats:
            return
        if not self.turns:
            raise error("the deal ends as soon as a player is out", fix="leave out `gone-out`", key="gone-out")
        EXITS.set(state, tuple(Exit(seat, state.turn - 1, ()) for seat in seats))
        state.coming_ending = OUT

        # A seat that sits between the first one out and the player has already moved in this round of last turns.
        turns = position.number("turns-left", 1) or 1
        step = step_now(game, state)

        def distance(seat: int) -> int:
            return (seat - seats[0]) * step % len(state.racks)

        for seat in seats_with_a_rack(state):
            _TURNS_LEFT.set(state, seat, turns - 1 if distance(seat) < distance(state.seat) else turns)

    def note(self, game: Game, state: State, moves: tuple[Action, ...]) -> Position:
        seats = [str(each.seat + 1) for each in EXITS.get(state)]
        return {"gone-out": " ".join(seats), "seat": state.seat + 1, "players": len(state.racks)} if seats else {}

    def report(self, game: Game, before: State, after: State, position: ParsedPosition) -> Position:
        is_first_out = EXITS.get(after) and not EXITS.get(before)
        return {"last-turns": self.turns} if position and is_first_out else {}

    def show(self, game: Game, state: State) -> Iterator[str]:
        if exits := EXITS.get(state):
            turns = _TURNS_LEFT.get(state, state.seat)
            left = "this is your last turn" if turns == 1 else f"you have {turns} turns left"
            yield f"Seat {exits[0].seat + 1} has gone out, and {left}"

    def news(self, game: Game, before: State, after: State) -> Iterator[str]:
        for each in EXITS.get(after)[len(EXITS.get(before)) :]:
            if EXITS.get(before):
                yield f"seat {each.seat + 1} goes out too"
            else:
                yield f"seat {each.seat + 1} goes out: every other player has {counted(self.turns, 'more turn')}"

    def sentences(self, game: Game) -> Iterator[Sentence]:
        if self.turns:
            text = f"Once a player has gone out, every other player has {counted(self.turns, 'more turn')}."
            yield self.say(f"{text} The first player to go out is still the winner.", "last-turns")
