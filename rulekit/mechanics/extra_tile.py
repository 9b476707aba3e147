"""Whoever begins is dealt one tile more, in place of a first draw."""

from collections.abc import Iterator

from attrs import frozen

from rulekit.base.errors import Problem
from rulekit.engine import (
    Action,
    BaseMechanic,
    Game,
    ParsedPosition,
    Positions,
    Prose,
    Sentence,
    Slot,
    State,
    Zone,
)
from rulekit.language.component import setting
from rulekit.language.values import YesNo
from rulekit.rummy.actions import Play
from rulekit.rummy.discard_actions import RIVER, Discard
from rulekit.rummy.discarding import Discarding

_IS_FIRST_TURN = Slot("first-turn", False, key="`yes` on the first turn of a deal, which has no draw.")
_OUT_OF_PLAY = Zone("first discard")


@frozen(kw_only=True)
class ExtraTile(BaseMechanic, Positions, Prose):
    name = "extra-tile"
    precedence = 45
    heading = "Setting up"
    declared_state = (_IS_FIRST_TURN, _OUT_OF_PLAY)

    may_play: bool = setting(
        "extra-tile.may-play",
        YesNo(),
        "If yes, the player who starts with an extra tile may lay tiles before their first discard.",
    )
    may_be_taken: bool = setting(
        "extra-tile.may-be-taken", YesNo(), "If yes, the next player may take the first discard of the deal."
    )

    def problems(self, game: Game) -> Iterator[Problem]:
        if not game.has(Discarding):
            turn = game.turn_role
            message = f"`{self.name}` begins with a discard, but a turn of `{turn.name}` has none"
            yield Problem(message, self.places[self.name], "add `use discards`", (turn.places[turn.name],))

    def set_up(self, game: Game, state: State) -> None:
        state.draw(1)
        _IS_FIRST_TURN.set(state, True)

    def begin_turn(self, game: Game, state: State) -> None:
        if _IS_FIRST_TURN.get(state):
            state.phase = Play.phase if self.may_play else Discard.phase

    def observe(self, game: Game, state: State, action: Action) -> None:
        if _IS_FIRST_TURN.get(state) and isinstance(action, Discard) and not self.may_be_taken:
            *others, discard = RIVER.get(state)
            RIVER.set(state, tuple(others))
            _OUT_OF_PLAY.set(state, (discard,))

    def end_turn(self, game: Game, state: State) -> None:
        _IS_FIRST_TURN.set(state, False)

    def arrange(self, game: Game, state: State, position: ParsedPosition) -> None:
        self.begin_turn(game, state)

    def sentences(self, game: Game) -> Iterator[Sentence]:
        first_turn = "does not draw on the first turn" if self.may_play else "only discards on the first turn"
        yield self.say(f"The first player takes one extra tile, and {first_turn}.", self.name, "extra-tile.may-play")
        if not self.may_be_taken:
            yield self.say("Nobody may take the first discard of the deal.", "extra-tile.may-be-taken")
