"""The numbers that a variant keeps, and the effects that change them."""

from collections.abc import Iterable, Mapping
from typing import ClassVar, NamedTuple, Protocol

from attrs import frozen

from rulekit.base.errors import Place
from rulekit.engine import Game, Moment, Slot, State, per_game
from rulekit.language import limits
from rulekit.language.expressions import Formula
from rulekit.language.syntax import Statement
from rulekit.language.variables import Scene
from rulekit.rummy.aims import AimedEffect
from rulekit.rummy.house_rules import Condition

_TABLE = -1  # A shared counter is stored under this number, in place of a seat.
_Values = Mapping[tuple[str, int], int]
DEAL_VALUES = Slot[_Values]("counters", {})
MATCH_VALUES = Slot[_Values]("match counters", {}, lasts_a_match=True)


@frozen
class Counter:
    """A number for each seat, or one that `is_shared`. It starts again in each deal, unless it `lasts_a_match`."""

    name: str
    is_shared: bool
    lasts_a_match: bool
    meaning: str
    place: Place
    start: Formula | None = None

    @property
    def keywords(self) -> str:
        """Return the words with which such a counter is declared."""
        shared = "shared " if self.is_shared else ""
        return f"{shared}match counter" if self.lasts_a_match else f"{shared}counter"

    @property
    def phrase(self) -> str:
        return f'the count of "{self.name}"' if self.is_shared else f'the player\'s count of "{self.name}"'

    def value(self, scene: Scene) -> int:
        stored = self._slot.get(scene.state).get(self._key(scene.seat))
        return self.first_value(scene) if stored is None else stored

    def first_value(self, scene: Scene) -> int:
        start = counters_of(scene.game)[self.name].start
        return int(start(scene)) if start else 0

    def set(self, state: State, seat: int, value: int) -> None:
        clamped = max(-limits.NUMBER, min(limits.NUMBER, value))
        self._slot.set(state, {**self._slot.get(state), self._key(seat): clamped})

    @property
    def _slot(self) -> Slot[_Values]:
        return MATCH_VALUES if self.lasts_a_match else DEAL_VALUES

    def _key(self, seat: int) -> tuple[str, int]:
        return self.name, _TABLE if self.is_shared else seat


class Counting(Protocol):
    """The mechanic that keeps a variant's counters."""

    def counters(self) -> Iterable[Counter]:
        """Return each counter as it is declared."""


@per_game
def counters_of(game: Game) -> dict[str, Counter]:
    """Return a variant's counters by name. If a name is declared twice, the later declaration is used."""
    return {each.name: each for mechanic in game.providers(Counting) for each in mechanic.counters()}


def counter_values(game: Game, state: State, seat: int) -> dict[str, int]:
    """Return the value of each of a seat's counters, and of each shared counter."""
    return {name: counter.value(Scene(game, state, seat)) for name, counter in counters_of(game).items()}


class Snapshot(NamedTuple):
    """The values of all counters at one moment."""

    of_deal: _Values
    of_match: _Values

    @classmethod
    def of(cls, state: State) -> "Snapshot":
        return cls(DEAL_VALUES.get(state), MATCH_VALUES.get(state))

    def put_into(self, state: State) -> None:
        DEAL_VALUES.set(state, self.of_deal)
        MATCH_VALUES.set(state, self.of_match)


@frozen
class Change(AimedEffect):
    """An effect that changes a counter."""

    only_counts = True
    sign: ClassVar[int]  # 1 if the amount is added, -1 if it is subtracted, and 0 if it is the new value

    counter: Counter
    amount: Formula

    def apply(self, scene: Scene, state: State) -> str:
        amount = self.amount(scene)
        seats = self.aim.seats(scene, state)
        for seat in seats:
            old = self.counter.value(Scene(scene.game, state, seat))
            new = old + self.sign * amount if self.sign else amount
            self.counter.set(state, seat, new)
        return self.aim.text(self.phrased(str(amount), self.counter.name), seats)

    def phrased(self, amount: str, counter: str) -> str:
        """Return the effect with these words for its amount and its counter."""
        raise NotImplementedError

    @property
    def in_words(self) -> str:
        if not self.aim.word:
            return self.phrased(self.amount.as_operand, self.counter.phrase)
        theirs = f'their count of "{self.counter.name}"'
        return f"for {self.aim.in_words}, {self.phrased(self.amount.as_operand, theirs)}"


def start_set_by(rule: Condition) -> Change | None:
    """Return the change of a trigger that does nothing but give a counter a fixed value as each deal starts."""
    if rule.subject != Moment.DEAL_START or rule.formula.text != "yes" or len(rule.effects) > 1:
        return None
    (effect,) = rule.effects
    if not isinstance(effect, Change) or effect.counter.lasts_a_match:
        return None
    sets_a_constant = effect.sign == 0 and not effect.amount.uses
    return effect if sets_a_constant and not effect.aim.word else None


def counter_declared_by(statement: Statement) -> str:
    """Return the name of the counter that a statement declares, or an empty string if it declares none."""
    return statement.parts[0].word if statement.kind in ("counter", "shared", "match") else ""
