"""What a trigger can do. Any mechanic may add effects and events."""

from collections.abc import Collection, Mapping, Sequence
from typing import ClassVar, Protocol, Self

from attrs import fields, frozen

from rulekit.base.errors import Place, RulekitError, error
from rulekit.engine import Candidate, Game, Moment, State, Wish
from rulekit.language.component import Component
from rulekit.language.expressions import Formula, Vocabulary
from rulekit.language.registry import installed
from rulekit.language.syntax import Node, Statement
from rulekit.language.variables import Scene, Type
from rulekit.rummy.actions import Play
from rulekit.rummy.subjects import action_scopes

A_POINT = 0.15  # what a point is worth to a bot, in tiles laid: a tile that is left on a rack costs about 7
TRIGGER_RESULTS = ("effects", "triggers", "messages", "counters-after")  # what triggers add to a verdict


@frozen
class Words:
    """An effect as it is written. The key of each part is the word before it, such as `to`, or an empty string."""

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
        return self.formula(word, Type.NUMBER)

    def formula(self, word: str, wanted: Type) -> Formula:
        return self.vocabulary.formula(self.part(word), wanted, *self.scopes)


@frozen
class Effect:
    """One thing that a trigger does. A `scene` is what the trigger saw, and its seat is the one that it is about."""

    verb: ClassVar[str]
    usage: ClassVar[str]
    parts: ClassVar[tuple[str, ...]] = ()  # the parts of `Words` that it may have
    needs_a_turn: ClassVar[bool] = False  # it means nothing as a deal starts or ends
    needs_play: ClassVar[bool] = False  # it does nothing once the deal has ended
    draws: ClassVar[bool] = False  # it takes tiles from the pool
    refills_pool: ClassVar[bool] = False
    gathers_discards: ClassVar[bool] = False
    ends_deal: ClassVar[bool] = False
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
    def formulas(self) -> list[Formula]:
        """Return the expressions that the effect works out."""
        values = [getattr(self, each.name) for each in fields(type(self))]
        return [value for value in values if isinstance(value, Formula)]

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


def known_events(
    mechanics: Collection[type[Component]], statements: Sequence[Statement] = ()
) -> dict[str, tuple[str, ...]]:
    """Return each event that a trigger can be on, with the scopes that such a trigger sees."""
    others = {name: (name, "seat") for name in (*map(str, Moment), *added_events(mechanics))}
    return action_scopes(mechanics, statements) | others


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

    def fired(self, before: State, after: State) -> list[Place]:
        """Return the place of each trigger that has fired between two states, for the seat that was to move."""

    def plays_firing_otherwise(self, game: Game, state: State, wish: Wish, play: Play) -> list[Candidate]:
        """Return, for each trigger, the largest play that fires it if this play does not, or the other way round."""


def fire(game: Game, state: State, event: str, subject: object = None) -> None:
    """Run the triggers on one of a mechanic's own `events`, for the seat to move."""
    if runner := game.provider(TriggerRunner):
        runner.fire(game, state, event, subject)
