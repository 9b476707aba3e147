"""The hooks through which a mechanic takes part in a game. It overrides only those that it needs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from attrs import frozen

from rulekit.base.errors import Place
from rulekit.engine.actions import Action, Candidate, Offer, Refusal, Wish
from rulekit.engine.state import State
from rulekit.language.component import Component
from rulekit.tiles.tile import Table
from rulekit.tiles.tileset import TileSet

if TYPE_CHECKING:
    from rulekit.engine.game import Game

Position = Mapping[str, Any]


class Outcome(NamedTuple):
    scores: tuple[float, ...]
    winners: tuple[int, ...]
    zero_sum: bool


class Sentence(NamedTuple):
    """A sentence of the rule sheet, and the lines that it comes from. `ours` if no source says it."""

    text: str
    places: tuple[Place, ...]
    ours: bool = False


@frozen(kw_only=True)
class Mechanic(Component):
    heading: ClassVar[str] = "Other rules"  # of the rule sheet
    phases: ClassVar[Mapping[str, int]] = {}  # each phase that it adds to a turn, with its rank
    actions: ClassVar[tuple[type[Action], ...]] = ()
    metrics: ClassVar[Mapping[str, str]] = {}  # name and meaning
    keys: ClassVar[Mapping[str, str]] = {}  # what it adds to a position: name and meaning
    results: ClassVar[tuple[str, ...]] = ()  # the names that `report` may give

    def refuse(self, rule: str, why: str) -> Refusal:
        """A refusal by one of this mechanic's settings, or by its own name."""
        return Refusal(rule, self.places[rule], why)

    def say(self, text: str, *settings: str, ours: bool = False) -> Sentence:
        return Sentence(text, tuple(self.places[name] for name in settings or [self.name]), ours)

    # The course of a deal.

    def supply(self, tileset: TileSet) -> TileSet:
        return tileset

    def set_up(self, game: Game, state: State) -> None:
        """Prepare a deal."""

    def begin_turn(self, game: Game, state: State) -> None:
        """Called before a turn's first action."""

    def check(self, game: Game, state: State, action: Action) -> Refusal | None:
        return None

    def observe(self, game: Game, state: State, action: Action) -> None:
        """Called once an action has been applied."""

    def end_turn(self, game: Game, state: State) -> None:
        """Called after a turn's last action."""

    def largest_rack(self, game: Game) -> int:
        """The role `turn`: the most tiles that a rack can come to hold while nobody lays any."""
        return len(game.tileset.tiles)

    def outcome(self, game: Game, state: State) -> Outcome:
        """The role `score`: the result of a deal that has ended."""
        raise NotImplementedError

    # What a seat may choose from. These may look only at what that seat can see.

    def candidates(self, game: Game, state: State, wish: Wish, so_far: list[Candidate]) -> Iterable[Candidate]:
        return ()

    def weigh(self, game: Game, state: State, candidate: Candidate) -> Candidate | None:
        """Change the advice on a candidate, or strike it out."""
        return candidate

    def plays(self, game: Game, state: State, wish: Wish) -> Offer:
        """The role `table`: the best ways to lay tiles."""
        raise NotImplementedError

    def narrow(self, game: Game, state: State, search: Any) -> None:
        """Tell the solver's search what this mechanic would refuse."""

    # Positions, as `judge`, `solve` and examples give them.

    def arrange(self, game: Game, state: State, position: Position) -> None:
        """Put this mechanic's keys into a state."""

    def act(self, game: Game, state: State, position: Position) -> Action | None:
        """The action that a position names for the present phase."""
        return None

    def note(self, game: Game, state: State, moves: tuple[Action, ...]) -> Position:
        """The reverse of `arrange` and `act`: the keys that say a turn's moves. `state` is that of its play phase."""
        return {}

    def approaches(self, game: Game, state: State, position: Position) -> Iterable[Position]:
        """Keys to add to a position, for each further way in which its turn could lead up to a play."""
        return ()

    def report(self, game: Game, before: State, after: State, position: Position) -> Mapping[str, Any]:
        """What to add to the verdict on a legal turn."""
        return {}

    def read_table(self, game: Game, written: Table) -> Table:
        """The role `table`: the table that some written tiles mean."""
        raise NotImplementedError

    def meld_texts(self, game: Game, table: Table) -> Iterable[str]:
        """The role `table`: each part of the table, as text."""
        raise NotImplementedError

    # What people and tests read.

    def measure(self, game: Game, state: State) -> Mapping[str, float]:
        """The metrics of a finished deal. One that is left out does not apply to this deal."""
        return {name: state.counts.get(name, 0) for name in self.metrics}

    def sentences(self, game: Game) -> Iterable[Sentence]:
        return ()

    def show(self, game: Game, state: State) -> Iterable[str]:
        """Lines that picture this mechanic's part of a state."""
        return ()

    def faults(self, game: Game, state: State) -> Iterable[str]:
        """The invariants that a state breaks, of those that hold in any position."""
        return ()

    def deal_faults(self, game: Game, state: State) -> Iterable[str]:
        """The same, of those that hold between the turns of a whole deal. Only tests ask."""
        return ()
