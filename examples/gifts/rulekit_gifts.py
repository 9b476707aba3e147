"""In place of a turn, a player may pass a tile to the next player: `gift when CONDITION`."""

from collections.abc import Iterable, Iterator
from typing import Self

from attrs import frozen

from rulekit.plugin import (
    END,
    JOKER,
    Action,
    Advice,
    BaseMechanic,
    Candidate,
    Formula,
    Game,
    Number,
    Prose,
    Refusal,
    Scene,
    SeatSlot,
    Sentence,
    State,
    Statement,
    Tile,
    Type,
    Vocabulary,
    Wish,
    number,
    setting,
)

GIFTS = SeatSlot("gifts", 0, variable="the number of gifts made")


@frozen
class Give(Action):
    verb = "give"
    usage = "give TILE: pass a tile to the next player"

    tile: Tile

    @classmethod
    def read(cls, game: Game, state: State, argument: str) -> Self:
        return cls(game.notation.tile(argument))

    def argument(self, game: Game) -> str:
        return game.tileset.name(self.tile)

    def is_due(self, state: State) -> bool:
        return not state.moves

    def apply(self, game: Game, state: State) -> str:
        state.rack.remove(self.tile)
        state.racks[state.following].append(self.tile)
        GIFTS.set(state, state.seat, GIFTS.get(state, state.seat) + 1)
        state.count("gifts")
        return END


@frozen(kw_only=True)
class Gifts(BaseMechanic, Advice, Prose):
    name = "gifts"
    heading = "A turn"
    grammar = """
        gift: "gift" [label] "when" expression
        %extend statement: gift
    """
    statements = {"gift": "gift when count(rack) > 16"}
    actions = (Give,)
    metrics = {"gifts": "tiles passed on in a deal"}
    declared_state = (GIFTS,)

    most: int = setting("gifts.most", Number(1, 20), "How many gifts one player may make in a deal.")

    @classmethod
    def clause(cls, statement: Statement, vocabulary: Vocabulary, others: Iterable[type]) -> Formula:
        return vocabulary.formula(statement.parts[0], Type.TRUTH, "seat")

    def check(self, game: Game, state: State, action: Action) -> Refusal | None:
        if not isinstance(action, Give):
            return None
        if action.tile not in state.rack or len(state.rack) == 1:
            return self.refuse(self.name, "a gift is a tile from the rack, and not the last one")
        if GIFTS.get(state, state.seat) >= self.most:
            return self.refuse("gifts.most", f"a player makes {self.most} gifts at most")
        if not any(condition(Scene(game, state, state.seat)) for condition in self.clauses):
            return self.refuse(self.name, "no `gift` rule allows one now")
        return None

    def candidates(self, game: Game, state: State, wish: Wish, so_far: list[Candidate]) -> Iterator[Candidate]:
        """Better than a draw, which is worth 0, and worse than laying a tile. High tiles go first."""
        for tile in sorted(set(state.rack) - {JOKER}):
            if not game.judge(state, Give(tile)):
                yield Candidate((Give(tile),), worth=0.5 + number(tile) / 100)

    def sentences(self, game: Game) -> Iterator[Sentence]:
        for condition in self.clauses:
            text = f"In place of a turn you may pass a tile to the next player, when {condition.in_words}."
            yield Sentence(text, (condition.place,))
        yield self.say(f"You may make {self.most} such gifts in a deal.", "gifts.most")
