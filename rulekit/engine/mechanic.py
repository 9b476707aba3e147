"""The base of every mechanic: what it declares, and how it takes part in the course of a deal."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from attrs import frozen

from rulekit.base.errors import Place
from rulekit.engine.actions import Action, Refusal
from rulekit.engine.declared import TYPES, Declared
from rulekit.engine.state import State
from rulekit.language.component import Component
from rulekit.language.expressions import Formula
from rulekit.language.syntax import Statement
from rulekit.language.variables import Variable
from rulekit.tiles.tile import Meld, Tile

if TYPE_CHECKING:
    from rulekit.engine.game import Game


Line = tuple[str | tuple[Tile, ...], ...]  # one line of the picture of a state: words, and rows of tiles among them
GAP = "   "  # between the entries of a line, where a narrow screen may break it


def spaced(label: str, entries: Iterable[Line]) -> Line:
    """Return a line that has a label, and then some entries with a gap between them."""
    parts = [part for entry in entries for part in (GAP, *entry)]
    return label, *parts[1:]


def line_text(game: Game, line: Line) -> str:
    """Return a line of a picture as plain text."""
    return "".join(part if isinstance(part, str) else game.tileset.text(part) for part in line).rstrip()


class Sentence(NamedTuple):
    """A sentence of the rule sheet, and the lines that it comes from."""

    text: str
    places: tuple[Place, ...]
    ours: bool = False  # it is the author's choice, which no source gives
    small: bool = False  # it is small print, which only a simulator needs
    rows: tuple[tuple[str, str], ...] = ()  # a small table that follows it
    tiles: str = ""  # melds that illustrate it
    heading: str = ""  # its section, if not its mechanic's
    formulas: tuple[Formula, ...] = ()  # the formulas that it describes, whose definitions may need explaining


@frozen(kw_only=True)
class BaseMechanic(Component):
    """The base class of a mechanic, which overrides the hooks that it needs.

    Everything else that a mechanic may do is in `roles.py` and `protocols.py`.
    """

    heading: ClassVar[str] = "Other rules"  # its section of the rule sheet
    phases: ClassVar[Mapping[str, int]] = {}  # each phase that it adds to a turn, with its rank
    actions: ClassVar[tuple[type[Action], ...]] = ()
    declared_state: ClassVar[tuple[Declared, ...]] = ()  # its slots and zones
    metrics: ClassVar[Mapping[str, str]] = {}  # name and meaning
    keys: ClassVar[Mapping[str, str]] = {}  # the position keys that its own code reads: name and meaning
    results: ClassVar[tuple[str, ...]] = ()  # the names that it may add to a verdict
    result_labels: ClassVar[Mapping[str, str]] = {}  # the words that people see in place of such a name

    @classmethod
    def check_declarations(cls) -> None:
        super().check_declarations()
        if not isinstance(cls.declared_state, tuple):
            raise TypeError("`declared_state` must be a tuple, as in (SLOT,)")
        for part in cls.declared_state:
            if (part.key or part.variable) and type(part.empty) not in TYPES:
                raise TypeError(f"`{part.name}` has a key or a variable, so it must hold an int, a bool or a tuple")

    @classmethod
    def position_keys(cls) -> dict[str, str]:
        return {each.name: each.key for each in cls.declared_state if each.key} | dict(cls.keys)

    @classmethod
    def variables_with(cls, statements: Iterable[Statement], others: Iterable[type[Component]]) -> list[Variable]:
        return [*cls.variables, *(each.as_variable() for each in cls.declared_state if each.variable)]

    @classmethod
    def own_actions(cls, statements: Iterable[Statement]) -> list[type[Action]]:
        """Return the actions that a variant's statements add to this mechanic's `actions`."""
        return []

    def refuse(self, rule: str, why: str, *, melds: Iterable[Meld] = (), tiles: Iterable[Tile] = ()) -> Refusal:
        """Return a refusal that cites one of this mechanic's settings, or its name, as the `rule`."""
        return Refusal(rule, self.places[rule], why, tuple(melds), tuple(tiles))

    def say(self, text: str, *settings: str, ours: bool = False, small: bool = False, tiles: str = "") -> Sentence:
        """Return a sentence that cites the lines of some settings, or by default the mechanic's own line."""
        return Sentence(text, tuple(self.places[name] for name in settings or [self.name]), ours, small, tiles=tiles)

    def say_value(self, lead: str, value: int | Formula, *settings: str) -> Sentence:
        """Return a sentence that ends in a value. A formula with several cases is shown as a table."""
        if isinstance(value, int):
            return self.say(f"{lead} {value}.", *settings)
        text, rows = value.stated(lead)
        return self.say(text, *settings)._replace(rows=rows, formulas=(value,))

    def metric_meanings(self, game: Game) -> Mapping[str, str]:
        """Return the mechanic's `metrics`, and any that follow from its settings or statements."""
        return self.metrics

    def set_up(self, game: Game, state: State) -> None:
        """Prepare a deal."""

    def begin_turn(self, game: Game, state: State) -> None:
        """Prepare a turn, before its first action."""

    def check(self, game: Game, state: State, action: Action) -> Refusal | None:
        """Return why this mechanic forbids an action, or None if it allows it."""
        return None

    def observe(self, game: Game, state: State, action: Action) -> None:
        """React to an action that has just been applied."""

    def end_turn(self, game: Game, state: State) -> None:
        """Finish a turn, after its last action."""
