"""Running out of time. It is an action like any other: the rules read no clock."""

from collections.abc import Iterator
from typing import Self

from attrs import frozen

from rulekit.base.errors import error
from rulekit.engine import END, Action, Advice, BaseMechanic, Candidate, Game, Prose, Sentence, State, Wish
from rulekit.language.component import setting
from rulekit.language.values import Number
from rulekit.mechanics.shared.actions import Draw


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
            state.draw(game.mechanic(Clock).penalty)
        elif not state.moves:
            state.draw(1)
        state.count("timeouts")
        return END


@frozen(kw_only=True)
class Clock(BaseMechanic, Advice, Prose):
    name = "clock"
    precedence = 60
    heading = "The clock"
    actions = (Timeout,)
    metrics = {"timeouts": "turns in a deal that run out of time"}

    seconds: int = setting("clock.seconds", Number(1, 86_400), "The time for a turn, when the clock runs.")
    penalty: int = setting("clock.penalty", Number(0, 100), "Tiles drawn for leaving the table unfinished.")
    lapses: int = setting(
        "clock.bot-lapses", Number(0, 99), "The percentage of turns in which any bot runs out of time."
    )

    def candidates(self, game: Game, state: State, wish: Wish, so_far: list[Candidate]) -> Iterator[Candidate]:
        if (self.lapses or wish.lapses) and not state.moves:
            timeout = Timeout(unfinished=any(candidate.gain for candidate in so_far))
            yield Candidate((timeout,), chance=max(self.lapses / 100, wish.lapses))

    def sentences(self, game: Game) -> Iterator[Sentence]:
        yield self.say(f"If you use a clock, a turn lasts {self.seconds} seconds.", "clock.seconds")
        yield self.say(
            f"If time ends with the table unfinished, restore it, take your tiles back and draw {self.penalty}. "
            "If you have moved nothing, draw one. Either ends your turn.",
            "clock.penalty",
        )
