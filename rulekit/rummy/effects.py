"""What a trigger can do. Any mechanic may add effects and events."""

from collections.abc import Collection, Mapping
from typing import ClassVar, Protocol, Self

from attrs import frozen

from rulekit.base.errors import RulekitError, error
from rulekit.engine import Candidate, Game, Moment, State
from rulekit.language.component import Component
from rulekit.language.expressions import Formula, Vocabulary
from rulekit.language.registry import installed
from rulekit.language.syntax import Node
from rulekit.language.variables import Scene, Type
from rulekit.rummy.house_rules import action_scopes

TRIGGER_RESULTS = ("effects", "triggers", "messages", "counters-after")  # what triggers add to a verdict


@frozen
class Words:
    """An effect as it is written. The key of each part is the word before it: `to`, `for`, or an empty string."""

    verb: Node
    parts: Mapping[str, Node]
    usage: str
    vocabulary: Vocabulary
    scopes: tuple[str, ...]

    def wrong(self, message: str, node: Node | None = None) -> RulekitError:
        """Return an error that points at a node, or else at the verb, and shows the effect's usage."""
        return error(message, (node or self.verb).place, f"write it as in `{self.usage}`")

    def part(self, word: str = "") -> Node:
        if word not in self.parts:
            keyword = f"`{word}` and " if word else ""
            raise self.wrong(f"`{self.verb.word}` needs {keyword}something after it")
        return self.parts[word]

    def number(self, word: str = "") -> Formula:
        return self.vocabulary.formula(self.part(word), Type.NUMBER, *self.scopes)


@frozen
class Effect:
    """One thing that a trigger does. A `scene` is what the trigger saw, and its seat is the one that it is about."""

    verb: ClassVar[str]
    usage: ClassVar[str]
    parts: ClassVar[tuple[str, ...]] = ()  # the parts of `Words` that it may have
    needs_a_turn: ClassVar[bool] = False  # it means nothing as a deal starts or ends
    only_counts: ClassVar[bool] = False  # it changes a counter, and nothing that a player would notice

    @classmethod
    def read(cls, words: Words) -> Self:
        return cls()

    def apply(self, scene: Scene, state: State) -> str:
        """Change the state. Return what was done, in the words of a variant file, or an empty string if nothing was."""
        raise NotImplementedError

    def worth(self, scene: Scene) -> float:
        """Return what the effect is worth to the seat, for bots. Laying one tile is worth 1."""
        return 0.0

    @property
    def in_words(self) -> str:
        """Return the effect as the rule sheet words it, speaking of "the player"."""
        return self.verb


class Triggering:
    """The base of a mechanic that adds effects or events for triggers to use."""

    effects: ClassVar[tuple[type[Effect], ...]] = ()
    events: ClassVar[Mapping[str, str]] = {}  # each name, with words for the sheet such as "when a gift is refused"


def added_events(mechanics: Collection[type[Component]]) -> dict[str, str]:
    return {name: words for each in mechanics if issubclass(each, Triggering) for name, words in each.events.items()}


def known_events(mechanics: Collection[type[Component]]) -> dict[str, tuple[str, ...]]:
    """Return each event that a trigger can be on, with the scopes that such a trigger sees."""
    return action_scopes(mechanics) | {name: (name, "seat") for name in (*map(str, Moment), *added_events(mechanics))}


def known_effects() -> dict[str, type[Effect]]:
    return {
        effect.verb: effect for each in installed().values() if issubclass(each, Triggering) for effect in each.effects
    }


class TriggerRunner(Protocol):
    """The mechanic that runs a variant's triggers."""

    def fire(self, game: Game, state: State, event: str, subject: object) -> None:
        """Run the triggers on an event, for the seat to move."""

    def at_stake(self, game: Game, state: State, candidate: Candidate) -> float:
        """Return what the triggers that a candidate would fire are worth to its seat."""


def fire(game: Game, state: State, event: str, subject: object = None) -> None:
    """Run the triggers on one of a mechanic's own `events`, for the seat to move."""
    if runner := game.provider(TriggerRunner):
        runner.fire(game, state, event, subject)


class Counting(Protocol):
    """The mechanic that keeps a variant's counters."""

    def counter_names(self) -> list[str]:
        """Return the name of each counter."""

    def counter_values(self, game: Game, state: State, seat: int) -> dict[str, int]:
        """Return the value of each of a seat's counters, and of each shared counter."""


def counter_names(game: Game) -> list[str]:
    counting = game.provider(Counting)
    return counting.counter_names() if counting else []
