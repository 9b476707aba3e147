"""The effect that gives or takes points."""

from typing import Self

from attrs import frozen

from rulekit.base.english import counted
from rulekit.engine import SeatSlot, State
from rulekit.language.expressions import Formula
from rulekit.language.variables import Scene
from rulekit.rummy.aims import Aim, AimedEffect
from rulekit.rummy.effects import A_POINT, Words

POINTS = SeatSlot("points scored", 0)


@frozen
class Score(AimedEffect):
    verb = "score"
    usage = "score -10 for others"
    parts = ("", "for", "of")

    amount: Formula

    @classmethod
    def read(cls, words: Words) -> Self:
        return cls(words.number(), aim=Aim.read(words))

    def apply(self, scene: Scene, state: State) -> str:
        amount = self.amount(scene)
        seats = self.aim.seats(scene, state)
        for seat in seats:
            POINTS.set(state, seat, POINTS.get(state, seat) + amount)
        return self.aim.text(f"score {amount}", seats)

    def worth(self, scene: Scene) -> float:
        return float(self.aim.share(scene) * A_POINT * self.amount(scene))

    @property
    def in_words(self) -> str:
        if self.amount.uses:
            return f"{self.aim.in_words} scores {self.amount.in_words}"
        points = self.amount(Scene(None))
        return f"{self.aim.in_words} {'loses' if points < 0 else 'gains'} {counted(abs(points), 'point')}"
