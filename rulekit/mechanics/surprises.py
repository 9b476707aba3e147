"""Tiles that are played for their effect, in place of a move, and then leave the game."""

from collections.abc import Iterator
from typing import Self

from attrs import evolve, frozen

from rulekit.engine import (
    END,
    Action,
    Advice,
    BaseMechanic,
    Candidate,
    Game,
    Position,
    Positions,
    Prose,
    Refusal,
    Sentence,
    State,
    Supplies,
    Wish,
    Zone,
)
from rulekit.engine.position import whole_number
from rulekit.language.component import setting
from rulekit.language.values import Number
from rulekit.rummy.actions import refusal_if_lacking
from rulekit.tiles.tile import named
from rulekit.tiles.tileset import TileSet

_SPENT = Zone("spent")
# What each surprise is worth to a bot. Laying a tile is worth about 1.
_AGAIN_WORTH = 9  # it costs no turn, and the rack is filled up first
_TWO_WORTH = 0.6
_TWO_WORTH_WITHOUT_A_POOL = 0.1
_STEAL_WORTH = 0.3


@frozen
class Surprise(Action):
    """The action of playing a surprise tile. Its verb is the name of that tile."""

    def is_due(self, state: State) -> bool:
        return not state.moves

    def effect(self, state: State) -> None:
        raise NotImplementedError

    def apply(self, game: Game, state: State) -> str:
        state.rack.remove(named(self.verb))
        _SPENT.set(state, (*_SPENT.get(state), named(self.verb)))
        state.count("surprises")
        self.effect(state)
        return END


@frozen
class Steal(Surprise):
    verb = "steal"
    usage = "steal SEAT: take a tile, unseen, from that player"

    victim: int

    @classmethod
    def read(cls, game: Game, state: State, argument: str) -> Self:
        return cls(whole_number(argument, "the seat to steal from") - 1)

    def argument(self, game: Game) -> str:
        return str(self.victim + 1)

    def effect(self, state: State) -> None:
        tile = state.shuffled(state.racks[self.victim], self.verb)[0]
        state.racks[self.victim].remove(tile)
        state.rack.append(tile)


@frozen
class Two(Surprise):
    verb = "two"
    usage = "two: draw two tiles"

    def effect(self, state: State) -> None:
        state.draw(2)


@frozen
class Again(Surprise):
    verb = "again"
    usage = "again: have another turn"

    def effect(self, state: State) -> None:
        state.following = state.seat


@frozen(kw_only=True)
class Surprises(BaseMechanic, Advice, Positions, Prose, Supplies):
    name = "surprises"
    precedence = 45
    heading = "Surprises"
    actions = (Steal, Two, Again)
    declared_state = (_SPENT,)
    metrics = {"surprises": "surprises played in a deal"}

    steals: int = setting(
        "surprises.steal", Number(0, 20), "This many surprises let you take a tile from another player."
    )
    twos: int = setting("surprises.two", Number(0, 20), "This many surprises let you draw two tiles.")
    agains: int = setting("surprises.again", Number(0, 20), "This many surprises give you another turn.")

    def supply(self, tileset: TileSet) -> TileSet:
        counts = (Steal.verb, self.steals), (Two.verb, self.twos), (Again.verb, self.agains)
        return evolve(tileset, extras=tileset.extras + counts)

    def check(self, game: Game, state: State, action: Action) -> Refusal | None:
        if isinstance(action, Surprise) and named(action.verb) not in state.rack:
            return refusal_if_lacking(self, game, state.rack, [named(action.verb)])
        if isinstance(action, Steal) and action.victim not in _victims(state):
            return self.refuse(
                "surprises.steal", f"seat {state.seat + 1} can take a tile only from another seat that has one"
            )
        return None

    def candidates(self, game: Game, state: State, wish: Wish, so_far: list[Candidate]) -> Iterator[Candidate]:
        if state.moves:
            return
        if named(Again.verb) in state.rack:
            yield Candidate((Again(),), _AGAIN_WORTH)
        if named(Two.verb) in state.rack:
            yield Candidate((Two(),), _TWO_WORTH if state.pool else _TWO_WORTH_WITHOUT_A_POOL)
        if named(Steal.verb) in state.rack:
            for seat in _victims(state):
                tie_break = len(state.racks[seat]) / 100  # steal from the largest rack
                yield Candidate((Steal(seat),), _STEAL_WORTH + tie_break)

    def note(self, game: Game, state: State, moves: tuple[Action, ...]) -> Position:
        if any(isinstance(move, Steal) for move in moves):
            return {"seat": state.seat + 1, "players": len(state.racks)}
        return {}

    def sentences(self, game: Game) -> Iterator[Sentence]:
        yield self.say("Instead of a normal turn, you may play a surprise tile. That tile then leaves the game.")
        turn = game.turn_role
        refill = (
            ". That player does not refill their rack until after their own next turn" if turn.refills_racks else ""
        )
        yield self.say(
            f"`steal` ({self.steals} in the game): without looking, take a tile from any player{refill}.",
            "surprises.steal",
        )
        yield self.say(f"`two` ({self.twos} in the game): take two tiles from the {turn.pool_name}.", "surprises.two")
        yield self.say(f"`again` ({self.agains} in the game): take another turn.", "surprises.again")


def _victims(state: State) -> list[int]:
    return [seat for seat, rack in enumerate(state.racks) if rack and seat != state.seat]
