"""The effects that change whose turn comes next, or that end the deal."""

from attrs import frozen

from rulekit.engine import Game, Slot, State
from rulekit.language.variables import Scene
from rulekit.rummy.effects import Effect
from rulekit.rummy.seats import BLOCKED
from rulekit.rummy.teams import side_of
from rulekit.rummy.turn_order import HAS_LEFT, REVERSED, next_player

SKIPS = Slot("skips", 0, lasts_a_turn=True)
AGAIN = Slot("again", False, lasts_a_turn=True)

# What a turn, and winning the deal, are worth to a bot. Laying a tile is worth 1.
_A_TURN = 2.0
_THE_DEAL = 10.0


def set_next_seat(game: Game, state: State) -> None:
    """Set the seat that moves next, allowing for an extra turn, skips and the direction of play."""
    state.following = state.seat
    if not AGAIN.get(state) or HAS_LEFT.get(state, state.seat):
        for _ in range(1 + SKIPS.get(state)):
            state.following = next_player(game, state, state.following)


@frozen
class _TurnOrderEffect(Effect):
    needs_a_turn = True
    needs_play = True

    def change(self, state: State) -> None:
        raise NotImplementedError

    def apply(self, scene: Scene, state: State) -> str:
        if state.ending:
            return ""
        self.change(state)
        set_next_seat(scene.game, state)
        return self.verb


@frozen
class Skip(_TurnOrderEffect):
    verb = usage = "skip"

    def change(self, state: State) -> None:
        SKIPS.set(state, SKIPS.get(state) + 1)

    def worth(self, scene: Scene) -> float:
        return _A_TURN / max(1, len(scene.state.seats) - 1)

    @property
    def in_words(self) -> str:
        return "the next player misses a turn"


@frozen
class AgainEffect(_TurnOrderEffect):
    verb = usage = "again"

    def change(self, state: State) -> None:
        AGAIN.set(state, True)

    def worth(self, scene: Scene) -> float:
        return _A_TURN

    @property
    def in_words(self) -> str:
        return "the player has another turn"


@frozen
class KeepTurn(Effect):
    """The effect `again` in an `action` statement, where it means that the action does not use up the turn."""

    verb = usage = "again"

    def apply(self, scene: Scene, state: State) -> str:
        return "" if state.ending else self.verb

    @property
    def in_words(self) -> str:
        return "the player's turn goes on"


@frozen
class Reverse(_TurnOrderEffect):
    verb = usage = "reverse"

    def change(self, state: State) -> None:
        REVERSED.set(state, not REVERSED.get(state))

    @property
    def in_words(self) -> str:
        return "play turns round, and goes the other way"


@frozen
class End(Effect):
    verb = usage = "end"
    needs_a_turn = True
    needs_play = True
    ends_deal = True

    def apply(self, scene: Scene, state: State) -> str:
        if state.ending or not state.history:  # a deal has at least one action
            return ""
        state.finish(BLOCKED)
        return self.verb

    def worth(self, scene: Scene) -> float:
        sizes = {seat: len(scene.state.racks[seat]) for seat in scene.state.seats}
        is_ahead = any(sizes[seat] == min(sizes.values()) for seat in side_of(scene.game, scene.state, scene.seat))
        return _THE_DEAL if is_ahead else -_THE_DEAL

    @property
    def in_words(self) -> str:
        return "the deal ends, as if blocked"
