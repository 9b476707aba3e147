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

    seconds: int | Formula = setting(
        "clock.seconds",
        Amount(1, 86_400),
        "When you play with the clock, the time limit for a turn is this many seconds.",
    )
    penalty: int | Formula = setting(
        "clock.penalty", Amount(0, 100), "You draw this many tiles if your time runs out while the table is unfinished."
    )
    lapses: int | Formula = setting(
        "clock.bot-lapses", Amount(0, 99), "A bot runs out of time in this percentage of its turns."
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
            yield self.say_value(
                "If you use a clock, the number of seconds for a turn is", self.seconds, "clock.seconds"
            )
        yield self.say("If time runs out before you have moved anything, draw one tile, and your turn is over.")
        unfinished = "If time runs out in the middle of a play, restore the table, take your tiles back and draw"
        yield self.say_value(unfinished, self.penalty, "clock.penalty")
        if self.lapses:
            lead = "The percentage of turns in which a bot runs out of time is"
            yield self.say_value(lead, self.lapses, "clock.bot-lapses")._replace(small=True)
