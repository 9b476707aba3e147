"""A turn of one move, after which the rack is filled up from the bank."""

from collections.abc import Iterator

from attrs import frozen

from rulekit.engine import (
    Action,
    Advice,
    Candidate,
    Game,
    Prose,
    Refusal,
    Sentence,
    Slot,
    State,
    TurnRole,
    Wish,
)
from rulekit.language.component import setting
from rulekit.language.values import Number
from rulekit.rummy.actions import Draw, Pass
from rulekit.rummy.seats import BLOCKED

_PASSES = Slot("passes", 0)  # how many players have just passed in a row


@frozen(kw_only=True)
class Bank(TurnRole, Advice, Prose):
    name = "bank"
    heading = "A turn"
    phases = {"play": 50}
    actions = (Draw, Pass)
    last_resorts = (Draw.verb, Pass.verb)
    pool_name = "bank"
    refills_racks = True
    declared_state = (_PASSES,)

    refill: int = setting(
        "bank.refill", Number(0, 100), "After your turn, you draw until your rack has this many tiles."
    )

    def check(self, game: Game, state: State, action: Action) -> Refusal | None:
        if not isinstance(action, Draw | Pass):
            return None
        if isinstance(action, Pass) and state.pool:
            return self.refuse(self.name, "take a tile from the bank")
        if isinstance(action, Draw) and not state.pool:
            return self.refuse(self.name, "the bank is empty")
        if game.plays(state, Wish()).candidates:
            return self.refuse(self.name, f"a player who can lay tiles may not {action.verb}")
        return None

    def end_turn(self, game: Game, state: State) -> None:
        state.draw(max(0, self.refill - len(state.rack)))
        _PASSES.set(state, _PASSES.get(state) + 1 if state.did(Pass) else 0)
        if _PASSES.get(state) >= len(state.seats):
            state.finish(BLOCKED)

    def candidates(self, game: Game, state: State, wish: Wish, so_far: list[Candidate]) -> Iterator[Candidate]:
        if state.phase == Draw.phase:
            # A player who can lay tiles must do so, even with a play that goes beyond their `wish`.
            plays = game.plays(state, wish._replace(keep=())).candidates
            plays = plays or game.plays(state, Wish(tidy=wish.tidy)).candidates
            yield from plays or [Candidate((Draw() if state.pool else Pass(),))]

    def sentences(self, game: Game) -> Iterator[Sentence]:
        yield self.say("The tiles left face down are the bank.")
        yield self.say("On your turn, lay tiles. If you cannot, take a tile from the bank.")
        yield self.say(f"After your turn, take tiles from the bank until you have {self.refill}.", "bank.refill")
        yield self.say("Play goes on when the bank is empty.")
        yield self.say("The game ends if nobody makes a move for a whole round.", ours=True)
