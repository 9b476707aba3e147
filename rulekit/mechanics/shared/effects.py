"""What a trigger can do. Any mechanic may add effects and events."""

from collections.abc import Mapping
from typing import ClassVar, Self

from attrs import frozen

from rulekit.base.errors import RulekitError, error
from rulekit.engine import State
from rulekit.language.expressions import Formula, Vocabulary
from rulekit.language.syntax import Node
from rulekit.language.variables import Scene, Type


@frozen
class Words:
    """An effect as it is written. Its parts are known by the word before them: none, `to` or `for`."""

    verb: Node
    parts: Mapping[str, Node]
    usage: str
    vocabulary: Vocabulary
    scopes: tuple[str, ...]

    def wrong(self, message: str, node: Node | None = None) -> RulekitError:
        return error(message, (node or self.verb).place, f"write it as in `{self.usage}`")

    def part(self, word: str = "") -> Node:
        if word not in self.parts:
            raise self.wrong(f"`{self.verb.word}` needs {f'`{word}` and ' if word else ''}something after it")
        return self.parts[word]

    def number(self, word: str = "") -> Formula:
        return self.vocabulary.formula(self.part(word), Type.NUMBER, *self.scopes)


@frozen
class Effect:
    """A `scene` is what the trigger saw. Its seat is the one that the trigger is about."""

    verb: ClassVar[str]
    usage: ClassVar[str]
    parts: ClassVar[tuple[str, ...]] = ()  # those that it may have
    needs_a_turn: ClassVar[bool] = False  # it means nothing as a deal starts or ends

    @classmethod
    def read(cls, words: Words) -> Self:
        return cls()

    def apply(self, scene: Scene, state: State) -> str:
        """Change the state, and say what was done, as a file would. Empty if nothing was."""
        raise NotImplementedError

    def worth(self, scene: Scene) -> float:
        """To the seat, for bots: laying a tile is worth 1."""
        return 0.0

    @property
    def in_words(self) -> str:
        """For the rule sheet, about "the player"."""
        return self.verb


class Triggering:
    """A mechanic inherits this to add to what a trigger can say."""

    effects: ClassVar[tuple[type[Effect], ...]] = ()
    events: ClassVar[Mapping[str, str]] = {}  # each name, with words for the sheet such as "when a gift is refused"
