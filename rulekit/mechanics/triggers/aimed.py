"""Effects that give tiles or points to the player, the next player, or all others."""

from typing import ClassVar, Self

from attrs import frozen

from rulekit.base.errors import counted, error, suggest
from rulekit.engine import SeatSlot, State
from rulekit.language.expressions import Formula
from rulekit.language.variables import Scene
from rulekit.mechanics.triggers.order import next_player
from rulekit.rummy.effects import Effect, Words
from rulekit.rummy.teams import side_of
from rulekit.tiles.tile import without

POINTS = SeatSlot("points scored", 0)

_WHO = {"": "the player", "next": "the next player", "others": "every other player"}


@frozen
class _Aimed(Effect):
    """An effect with an amount, which `for next` or `for others` may aim at other players."""

    parts = ("", "for")
    worth_of_one: ClassVar[float]  # what one tile or point is worth to the bot that gets it

    amount: Formula
    aim: str

    @classmethod
    def read(cls, words: Words) -> Self:
        aim = words.parts.get("for")
        if aim and (aim.kind != "name" or aim.word not in _WHO):
            fix = suggest(str(aim), filter(None, _WHO))
            raise error(f"`{cls.verb}` cannot be aimed at `{str(aim)[:40]}`", aim.place, fix)
        return cls(words.number(), aim.word if aim else "")

    def seats(self, scene: Scene, state: State) -> list[int]:
        if self.aim == "next":
            return [next_player(scene.game, state, scene.seat)]
        if self.aim == "others":
            return without(range(len(state.racks)), [scene.seat])
        return [scene.seat]

    def text(self, amount: int) -> str:
        return f"{self.verb} {amount} for {self.aim}" if self.aim else f"{self.verb} {amount}"

    def worth(self, scene: Scene) -> float:
        side = side_of(scene.game, scene.state, scene.seat)
        opponents = len(scene.state.racks) - len(side)
        share = sum(1 if seat in side else -1 / opponents for seat in self.seats(scene, scene.state))
        return float(share * self.worth_of_one * self.amount(scene))


@frozen
class DrawEffect(_Aimed):
    verb = "draw"
    usage = "draw 2 for next"
    worth_of_one = -1.0

    @classmethod
    def read(cls, words: Words) -> Self:
        effect = super().read(words)
        if not effect.amount.uses and effect.amount(Scene(None)) < 1:
            raise words.wrong("a draw is of one tile or more", words.part())
        return effect

    def apply(self, scene: Scene, state: State) -> str:
        amount = self.amount(scene)
        if state.ending or not state.pool or amount < 1:
            return ""
        for seat in self.seats(scene, state):
            state.draw(amount, seat)
        return self.text(amount)

    def worth(self, scene: Scene) -> float:
        return super().worth(scene) if scene.state.pool else 0.0

    @property
    def in_words(self) -> str:
        if self.amount.uses:
            return f"{_WHO[self.aim]} draws as many tiles as {self.amount.in_words}"
        return f"{_WHO[self.aim]} draws {counted(self.amount(Scene(None)), 'tile')}"


@frozen
class Score(_Aimed):
    verb = "score"
    usage = "score -10 for others"
    worth_of_one = 0.15  # a tile left on a rack costs about 7

    def apply(self, scene: Scene, state: State) -> str:
        amount = self.amount(scene)
        for seat in self.seats(scene, state):
            POINTS.set(state, seat, POINTS.get(state, seat) + amount)
        return self.text(amount)

    @property
    def in_words(self) -> str:
        if self.amount.uses:
            return f"{_WHO[self.aim]} scores {self.amount.in_words}"
        points = self.amount(Scene(None))
        return f"{_WHO[self.aim]} {'loses' if points < 0 else 'gains'} {counted(abs(points), 'point')}"
