"""The actions that a seat may take, the referee's refusals, and the candidates from which a bot chooses."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self

from attrs import frozen

from rulekit.base.errors import Place, Problem, RulekitError, error
from rulekit.engine.state import State
from rulekit.tiles.tile import Table, Tile

if TYPE_CHECKING:
    from rulekit.engine.game import Game

END = "end of turn"


@frozen
class Action:
    """One thing that a seat does in a turn. In a record or at the keyboard, it is a verb and then an argument."""

    verb: ClassVar[str]
    usage: ClassVar[str]
    phase: ClassVar[str] = "play"
    is_free: ClassVar[bool] = False  # a free action comes first in a turn, and does not use the turn up

    @classmethod
    def read(cls, game: Game, state: State, argument: str) -> Self:
        """Return the action that this verb means with an argument, or raise an error."""
        if argument:
            raise error(f"`{cls.verb}` takes nothing after it")
        return cls()

    def argument(self, game: Game) -> str:
        return ""

    def text(self, game: Game) -> str:
        return f"{self.verb} {self.argument(game)}".strip()

    def summary(self, game: Game) -> str:
        """Return the action as it is told to the other players."""
        return self.text(game)

    def shows(self, state: State) -> tuple[tuple[Tile, ...], tuple[Tile, ...]]:
        """Return the tiles that everyone would see leave the rack, and those that they would see join it."""
        return (), ()

    def is_due(self, state: State) -> bool:
        """Return whether the action may be taken in the present phase."""
        return state.phase == self.phase

    def apply(self, game: Game, state: State) -> str | None:
        """Change the state. Return the phase to go to, or `END`, or None for the next phase."""
        return None


@frozen
class Refusal:
    """Why the referee forbids an action: the rule, its line, the reason, and the melds and tiles at fault."""

    rule: str
    place: Place
    why: str
    melds: Table = ()  # as they lie before the action or after it
    tiles: tuple[Tile, ...] = ()


class IllegalAction(RulekitError):
    """The error that is raised when the referee refuses an action."""

    refusal: Refusal

    @classmethod
    def of(cls, refusal: Refusal) -> Self:
        failure = cls(Problem(refusal.why, refusal.place))
        failure.refusal = refusal
        return failure


class Wish(NamedTuple):
    """The options for the search for a seat's candidates."""

    goal: str = "tiles"
    keep: tuple[Tile, ...] = ()  # rack tiles not to lay
    rearrange: bool = True
    tidy: bool = False  # a person will read the play
    effort: str = "usual"  # how long to search, where the rules make that hard: little, usual or great
    lapses: float = 0.0  # the chance of running out of time
    changes: int | None = None  # the most old melds that a play may change
    reach: int | None = None  # the most simple moves that a play may take, to imitate what a person would find


class Candidate(NamedTuple):
    """Actions that a bot may take one after another.

    `gain` says exactly how much of the goal they reach. `worth` is the mechanics' advice to a bot, in about the same
    unit. `chance` is the probability that they happen to a bot without its choice, as running out of time does.
    """

    actions: tuple[Action, ...]
    worth: float = 0.0
    gain: int = 0
    chance: float = 0.0


def best_candidate(candidates: Iterable[Candidate]) -> Candidate | None:
    """Return the first of the candidates with the greatest worth. One that happens only by chance is never chosen."""
    best = None
    for candidate in candidates:
        if candidate.chance:
            continue
        if best is None or candidate.worth > best.worth:
            best = candidate
    return best


class Offer(NamedTuple):
    """Ways to lay tiles, best first. `proved` says that no legal way is better than these."""

    candidates: tuple[Candidate, ...] = ()
    proved: bool = True
