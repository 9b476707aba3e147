"""What a seat may do, and what the referee says to it."""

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
    """One step of a turn. As text, in a record or at the keyboard, it is its verb and then its argument."""

    verb: ClassVar[str]
    usage: ClassVar[str]
    phase: ClassVar[str] = "play"

    @classmethod
    def read(cls, game: Game, state: State, argument: str) -> Self:
        if argument:
            raise error(f"`{cls.verb}` takes nothing after it")
        return cls()

    def argument(self, game: Game) -> str:
        return ""

    def text(self, game: Game) -> str:
        return f"{self.verb} {self.argument(game)}".strip()

    def summary(self, game: Game) -> str:
        """The action as the other players hear of it."""
        return self.text(game)

    def shows(self, state: State) -> tuple[tuple[Tile, ...], tuple[Tile, ...]]:
        """The tiles that everyone would see leave the rack, and those that they would see join it."""
        return (), ()

    def is_due(self, state: State) -> bool:
        return state.phase == self.phase

    def apply(self, game: Game, state: State) -> str | None:
        """Change the state. Return the phase to go to, or `END`, or None for the next phase."""
        return None


@frozen
class Refusal:
    """Why the referee does not allow an action: the rule, its line, the reason, and what the reason is about."""

    rule: str
    place: Place
    why: str
    melds: Table = ()  # as they lie before the action or after it
    tiles: tuple[Tile, ...] = ()


class IllegalAction(RulekitError):
    """The referee refused an action."""

    refusal: Refusal

    @classmethod
    def of(cls, refusal: Refusal) -> Self:
        failure = cls(Problem(refusal.why, refusal.place))
        failure.refusal = refusal
        return failure


class Wish(NamedTuple):
    """What a seat would like of its candidates."""

    goal: str = "tiles"
    keep: tuple[Tile, ...] = ()  # rack tiles not to lay
    rearrange: bool = True
    tidy: bool = False  # a person will read the play
    effort: str = "usual"  # how long to search, where the rules make that hard: little, usual or great
    lapses: float = 0.0  # the chance of running out of time
    changes: int | None = None  # the most old melds that a play may change
    reach: int | None = None  # the most small moves that a play may take, if it is a person who must find it


class Candidate(NamedTuple):
    """Actions to be taken one after another.

    `gain` is exact: how much of the goal they reach. `worth` is the mechanics' advice to a bot, in about
    the same unit. `chance` is how likely this is to happen to a bot, such as running out of time.
    """

    actions: tuple[Action, ...]
    worth: float = 0.0
    gain: int = 0
    chance: float = 0.0


def best_candidate(candidates: Iterable[Candidate]) -> Candidate | None:
    """Return the first of the candidates with the greatest worth. One that happens only by chance is never chosen."""
    best = None
    for candidate in candidates:
        if not candidate.chance and (not best or candidate.worth > best.worth):
            best = candidate
    return best


class Offer(NamedTuple):
    """Ways to lay tiles, best first. `proved` says that no legal way is better than these."""

    candidates: tuple[Candidate, ...] = ()
    proved: bool = True
