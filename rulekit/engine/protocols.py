"""The optional abilities of a mechanic. It inherits a protocol, and overrides the methods that it needs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from enum import StrEnum
from random import Random
from typing import TYPE_CHECKING, Any, Protocol

from rulekit.engine.actions import Action, Candidate, Wish
from rulekit.engine.match import MatchState, Outcome
from rulekit.engine.mechanic import Line, Sentence
from rulekit.engine.position import ParsedPosition, Position
from rulekit.engine.state import State
from rulekit.tiles.tile import Tile
from rulekit.tiles.tileset import TileSet

if TYPE_CHECKING:
    from rulekit.engine.game import Game


class Supplies(Protocol):
    """A mechanic that puts tiles in the box."""

    def supply(self, tileset: TileSet) -> TileSet:
        """Return the tile set with this mechanic's own tiles added."""
        return tileset

    def supply_for_deal(self, game: Game) -> TileSet:
        """Return `game.tileset` with the changes that may depend on `game.deal_number`. It follows every `supply`."""
        return game.tileset


class Naming(Protocol):
    """A mechanic whose tiles change their names from deal to deal."""

    def names_in(self, game: Game, state: State) -> TileSet:
        """Return the tile set with the names that the tiles have in a deal."""
        return game.tileset

    def names_by(self, game: Game, position: Position) -> TileSet:
        """Return the tile set with the names that the tiles have in a position."""
        return game.tileset


class Moment(StrEnum):
    """A point in a deal at which no player acts, but a rule may."""

    DEAL_START = "deal-start"
    TURN_START = "turn-start"
    TURN_END = "turn-end"
    DEAL_END = "deal-end"


class Reactions(Protocol):
    """A mechanic that reacts to the other rules. Each method is called after their own hooks have run."""

    def after_action(self, game: Game, before: State, state: State, action: Action) -> None:
        return None

    def at_moment(self, game: Game, state: State, moment: Moment) -> None:
        return None


class Settlement(Protocol):
    """The protocol of a mechanic that changes the scores or the winners of a deal."""

    def settle(self, game: Game, state: State, outcome: Outcome) -> Outcome:
        """Return the outcome that the role `score` gave, with this mechanic's changes."""
        return outcome


class Advice(Protocol):
    """A mechanic that gives a bot its candidates, or rates them. The state holds only what the bot's seat can see."""

    def candidates(self, game: Game, state: State, wish: Wish, so_far: list[Candidate]) -> Iterable[Candidate]:
        """Return the candidates to add to those that earlier mechanics gave, which are `so_far`."""
        return ()

    def weigh(self, game: Game, state: State, candidate: Candidate) -> Candidate | None:
        """Return a candidate with this mechanic's advice on it, or None to remove it."""
        return candidate


class Positions(Protocol):
    """A mechanic that reads and writes the positions of `judge`, `solve` and examples."""

    def arrange(self, game: Game, state: State, position: ParsedPosition) -> None:
        """Put this mechanic's `keys` into a state."""
        return None

    def act(self, game: Game, state: State, position: ParsedPosition) -> Action | None:
        """Return the action that a position names for the present phase, if it names one."""
        return None

    def note(self, game: Game, state: State, moves: tuple[Action, ...]) -> Position:
        """Return the keys that describe a turn's moves, which is the reverse of `arrange` and `act`.

        `state` is the state in the turn's play phase.
        """
        return {}

    def make_up(self, game: Game, random: Random, position: Position) -> Position:
        """Return sample values for this mechanic's keys, with which `diff` and `test` try a position."""
        return {}

    def approaches(self, game: Game, state: State, position: ParsedPosition) -> Iterable[Position]:
        """Return the keys to add to a position, for each further way in which its turn could lead up to a play."""
        return ()

    def report(self, game: Game, before: State, after: State, position: ParsedPosition) -> Mapping[str, Any]:
        """Return the `results` to add to a verdict.

        If the turn is refused, `after` is the same state as `before`, and the verdict keeps only results that are 0.
        """
        return {}


class Prose(Protocol):
    """A mechanic that describes its rules and its state to people."""

    def sentences(self, game: Game) -> Iterable[Sentence]:
        """Return this mechanic's part of the rule sheet."""
        return ()

    def show(self, game: Game, state: State) -> Iterable[str | Line]:
        """Return the lines that show this mechanic's part of a state. A line without tiles may be plain text."""
        return ()

    def news(self, game: Game, before: State, after: State) -> Iterable[str]:
        """Return what has happened between two states of a deal, besides the players' actions."""
        return ()


class Spaces(Protocol):
    """A mechanic whose table is a board, with a space for each numbered tile."""

    def rows_of_spaces(self, game: Game) -> Iterable[tuple[str, tuple[Tile, ...]]]:
        """Return each row of the board from the top: its name, and the tile that belongs on each of its spaces."""


class Measures(Protocol):
    """A mechanic whose `metrics` need more than the totals of `state.count`."""

    def measure(self, game: Game, state: State) -> Mapping[str, float]:
        """Return the metrics of a finished deal. A metric that is left out does not apply to this deal."""
        return {}


class Invariants(Protocol):
    """A mechanic that can tell when a state is impossible."""

    def faults(self, game: Game, state: State) -> Iterable[str]:
        """Return the invariants that a state breaks, among those that hold in any position."""
        return ()

    def deal_faults(self, game: Game, state: State) -> Iterable[str]:
        """Return the broken invariants among those that hold between the turns of a whole deal. Only tests call it."""
        return ()


class MatchRules(Protocol):
    """The rules of a match."""

    def affects_deals(self, game: Game) -> bool:
        """Return whether a deal depends on its match, so that single deals would give a false picture of the game."""

    def length(self, game: Game, players: int) -> int | None:
        """Return the number of deals in a match, or None if that depends on how they go."""

    def deal_number_in(self, position: Position) -> int:
        """Return the number of the deal that a position is from."""

    def leavers(self, game: Game, match: MatchState) -> list[int]:
        """Return the seats that leave the match after the deal that has just ended."""

    def is_over(self, game: Game, match: MatchState) -> bool:
        """Return whether no further deal is played."""

    def is_cut_off(self, game: Game, match: MatchState) -> bool:
        """Return whether a match that is over stopped at the limit, before its rules ended it."""

    def totals(self, match: MatchState) -> list[float]:
        """Return each seat's total score."""

    def winners(self, game: Game, match: MatchState) -> list[int]:
        """Return the seats that win a match which is over."""

    def next_starter(self, match: MatchState, first_starter: int) -> int | None:
        """Return the seat that begins the next deal, or None if it is chosen as it was for the first deal."""


class Timekeeping(Protocol):
    """The rules for a turn against the clock. The front end watches the time, because no rule reads a clock."""

    def seconds_for(self, game: Game, state: State) -> int:
        """Return the time that the seat to move has for its turn."""

    def timeout(self, is_unfinished: bool) -> Action:
        """Return the action of running out of time, with or without an unfinished table."""
