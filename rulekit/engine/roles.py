"""The roles that the engine relies on. A variant has exactly one mechanic in each."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar

from attrs import frozen

from rulekit.engine.actions import Action, Offer, Wish
from rulekit.engine.match import Outcome
from rulekit.engine.mechanic import BaseMechanic
from rulekit.engine.state import State
from rulekit.tiles.tile import Table

if TYPE_CHECKING:
    from rulekit.engine.game import Game


@frozen(kw_only=True)
class TableRole(BaseMechanic, ABC):
    """The mechanic that says how tiles may lie on the table."""

    role = "table"

    @abstractmethod
    def plays(self, game: Game, state: State, wish: Wish) -> Offer:
        """Return the best legal ways in which the seat to move can lay tiles."""

    def read_table(self, game: Game, written: Table) -> Table:
        """Return the table that some written rows of tiles stand for."""
        return written

    def meld_texts(self, game: Game, table: Table) -> Iterable[str]:
        """Return each part of the table as text that `read_table` can read back."""
        return map(game.tileset.text, table)


@frozen(kw_only=True)
class TurnRole(BaseMechanic):
    """The mechanic that gives a turn its phases, and says what a player does besides laying tiles."""

    role = "turn"
    last_resorts: ClassVar[tuple[str, ...]] = ()  # the verbs of the actions for a player who can do nothing else
    pool_name: ClassVar[str] = "pool"  # what the rule sheet calls the tiles that are left to draw
    refills_racks: ClassVar[bool] = False  # whether a rack is filled up after each of its turns

    def can_play_instead(self, game: Game, state: State, action: Action) -> bool:
        """Return whether a player who has a play could still make one in this turn without taking an action."""
        return True

    def largest_rack(self, game: Game) -> int:
        """Return the most tiles that a rack can come to hold while nobody lays any."""
        return len(game.tileset.tiles)


@frozen(kw_only=True)
class ScoreRole(BaseMechanic, ABC):
    """The mechanic that scores a deal and says who has won."""

    role = "score"

    @property
    def is_won_on_score(self) -> bool:
        """Return whether the highest score wins, no matter who ends the deal."""
        return False

    def leaders(self, state: State, scores: Sequence[float]) -> tuple[int, ...]:
        """Return the seats that would win if the highest of these scores decided the deal."""
        highest = max(scores[seat] for seat in state.seats)
        return tuple(seat for seat in state.seats if scores[seat] == highest)

    @abstractmethod
    def outcome(self, game: Game, state: State) -> Outcome:
        """Return the result of a deal that has ended, in whatever way."""
