"""Running out of time. A timeout is an action like any other, so the rules never read a clock."""

from collections.abc import Iterator
from typing import Self

from attrs import frozen

from rulekit.base.errors import error
from rulekit.engine import END, Action, Advice, BaseMechanic, Candidate, Game, Prose, Sentence, State, Timekeeping, Wish
from rulekit.language.component import setting
from rulekit.language.expressions import Formula
from rulekit.language.formulas import amount
from rulekit.language.values import Amount
from rulekit.language.variables import Scene
from rulekit.rummy.actions import Draw


@frozen
class Timeout(Action):
    verb = "timeout"
    usage = "timeout [unfinished]: run out of time, having moved nothing or with the table unfinished"

    unfinished: bool

    @classmethod
    def read(cls, game: Game, state: State, argument: str) -> Self:
        if argument not in ("", "unfinished"):
            raise error(f"`timeout` cannot be followed by `{argument[:40]}`", fix="write `timeout unfinished`")
        return cls(bool(argument))

    def argument(self, game: Game) -> str:
        return "unfinished" if self.unfinished else ""

    def is_due(self, state: State) -> bool:
        return all(isinstance(move, Draw) for move in state.moves)

    def apply(self, game: Game, state: State) -> str:
        if self.unfinished:
            state.draw(amount(game.mechanic(Clock).penalty, Scene(game, state, state.seat)))
        elif not state.moves:
            state.draw(1)
        state.count("timeouts")
        return END


@frozen(kw_only=True)
class Clock(BaseMechanic, Advice, Prose, Timekeeping):
    name = "clock"
    precedence = 60
    heading = "The clock"
    actions = (Timeout,)
    metrics = {"timeouts": "turns in a deal that run out of time"}

    seconds: int | Formula = setting("clock.seconds", Amount(1, 86_400), "The time for a turn, when the clock runs.")
    penalty: int | Formula = setting("clock.penalty", Amount(0, 100), "Tiles drawn for leaving the table unfinished.")
    lapses: int | Formula = setting(
        "clock.bot-lapses", Amount(0, 99), "The percentage of turns in which a bot runs out of time."
    )

    def seconds_for(self, game: Game, state: State) -> int:
        return amount(self.seconds, Scene(game, state, state.seat))

    def timeout(self, is_unfinished: bool) -> Action:
        return Timeout(is_unfinished)

    def candidates(self, game: Game, state: State, wish: Wish, so_far: list[Candidate]) -> Iterator[Candidate]:
        if (self.lapses or wish.lapses) and not state.moves:
            timeout = Timeout(unfinished=any(candidate.gain for candidate in so_far))
            percentage = amount(self.lapses, Scene(game, state, state.seat))
            chance = max(percentage / 100, wish.lapses)
            if chance:
                yield Candidate((timeout,), chance=chance)

    def sentences(self, game: Game) -> Iterator[Sentence]:
        if isinstance(self.seconds, int):
            yield self.say(f"If you use a clock, a turn lasts {self.seconds} seconds.", "clock.seconds")
        else:
            yield self.say_value("If you use a clock, the seconds for a turn are", self.seconds, "clock.seconds")
        yield self.say("If time ends before you have moved anything, draw one tile, and your turn is over.")
        unfinished = "If it ends with the table unfinished, restore the table, take your tiles back and draw"
        yield self.say_value(unfinished, self.penalty, "clock.penalty")
        if self.lapses:
            lead = "The percentage of turns in which a bot runs out of time is"
            yield self.say_value(lead, self.lapses, "clock.bot-lapses")._replace(small=True)
