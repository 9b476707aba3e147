"""The kinds of value that a setting can have."""

from collections.abc import Mapping
from typing import Any

from attrs import field, frozen

from rulekit.base.english import listed
from rulekit.base.errors import RulekitError, error, nearest
from rulekit.language.syntax import Node, canonical
from rulekit.language.variables import Type

TRUTHS = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}


class Kind:
    """A kind of value for a setting. Its `str()` says which values are allowed."""

    @property
    def words(self) -> tuple[str, ...]:
        """Return the values that an editor offers."""
        return ()

    def read(self, name: str, node: Node) -> Any:
        raise NotImplementedError

    def refusal(self, name: str, node: Node) -> RulekitError:
        """Return the error for a value that the setting `name` cannot have."""
        near = nearest(str(node), self.words)
        fix = f"did you mean `{near}`? It takes {self}" if near else f"it takes {self}"
        if node.kind in ("choice", "call", "loop"):
            fix += ", which holds for the whole game. For a rule that depends on the position, use `forbid`"
        return error(f"`{name}` cannot be `{str(node)[:60]}`", node.place, fix)


def _word(node: Node) -> str:
    return canonical(node.word) if node.kind in ("name", "text", "number") else ""


@frozen
class Number(Kind):
    """The kind of a setting that takes a whole number within limits."""

    low: int
    high: int
    or_none: bool = False

    @property
    def words(self) -> tuple[str, ...]:
        return ("none",) if self.or_none else ()

    def read(self, name: str, node: Node) -> int | None:
        word = _word(node)
        if self.or_none and word in ("none", "no", "off", "0"):
            return None
        if not (word.isdecimal() and len(word) < 20 and self.low <= int(word) <= self.high):
            raise self.refusal(name, node)
        return int(word)

    def __str__(self) -> str:
        number = f"a whole number from {self.low} to {self.high:,}"
        return f"{number}, or none" if self.or_none else number


@frozen
class Integer(Kind):
    """The kind of a setting that takes any whole number, which may be below zero."""

    def accepts(self, node: Node) -> bool:
        is_negated = node.kind == "unary" and node.word == "negate"
        digits = node.parts[0] if is_negated else node
        return digits.kind == "number"

    def read(self, name: str, node: Node) -> int:
        if not self.accepts(node):
            raise self.refusal(name, node)
        return int(str(node))

    def __str__(self) -> str:
        return "a whole number"


@frozen
class Amount(Number):
    """A number, or an expression that gives one. What an expression gives is kept within the range."""

    scopes: tuple[str, ...] = field(default=("seat",), kw_only=True)
    only: tuple[str, ...] = field(default=(), kw_only=True)  # the variables that it may use, if not all
    never: tuple[str, ...] = field(default=(), kw_only=True)  # the variables that depend on this setting

    def read(self, name: str, node: Node) -> Any:
        if node.kind in ("number", "range", "names", "text") or _word(node) in ("none", *TRUTHS):
            return super().read(name, node)
        return node

    def __str__(self) -> str:
        of = f" of {listed(f'`{name}`' for name in self.only)}" if self.only else ""
        return f"{super().__str__()}, or an expression{of}"


@frozen
class Highest(Number):
    """The highest of the numbers from 1, which may be written `13` or `1..13`."""

    def read(self, name: str, node: Node) -> int | None:
        if _is_range(node) and node.parts[0].word == "1":
            node = node.parts[1]
        return super().read(name, node)


def _is_range(node: Node) -> bool:
    """Return whether a node is written as a range. `2-4` counts, although it is parsed as a subtraction."""
    return node.kind == "range" or (node.kind, node.word) == ("binary", "-")


@frozen
class Range(Kind):
    """The kind of a setting that takes a range of whole numbers, or just one of them."""

    low: int
    high: int

    def read(self, name: str, node: Node) -> range:
        ends = node.parts if _is_range(node) else (node, node)
        if any(end.kind != "number" for end in ends):
            raise self.refusal(name, node)
        low, high = (int(end.word) for end in ends)
        if not self.low <= low <= high <= self.high:
            raise self.refusal(name, node)
        return range(low, high + 1)

    def __str__(self) -> str:
        return f"a number, or a range such as 2..4, from {self.low} to {self.high}"


class Choice(Kind):
    """The kind of a setting that takes one of a few words."""

    def __init__(self, *words: str) -> None:
        self._words = words

    @property
    def words(self) -> tuple[str, ...]:
        return self._words

    def read(self, name: str, node: Node) -> Any:
        word = _word(node)
        if word in TRUTHS:
            word = as_text(TRUTHS[word])
        if word not in self.words:
            raise self.refusal(name, node)
        return word

    def __str__(self) -> str:
        return listed(self.words)


class YesNo(Choice):
    """The kind of a setting that takes yes or no."""

    def __init__(self) -> None:
        super().__init__("yes", "no")

    def read(self, name: str, node: Node) -> bool:
        return bool(super().read(name, node) == "yes")


@frozen
class Names(Kind):
    """The kind of a setting that takes a list of different words."""

    most: int

    def read(self, name: str, node: Node) -> tuple[str, ...]:
        names = tuple(map(_word, node.parts if node.kind == "names" else (node,)))
        if len(set(names)) < len(names) or len(names) > self.most or not all(map(str.isalpha, names)):
            raise self.refusal(name, node)
        return names

    def __str__(self) -> str:
        return f"up to {self.most} different words, with commas between"


class Expression(Kind):
    """A formula over the variables of some scopes. It is compiled once the other settings are known."""

    def __init__(self, *scopes: str, gives: Type = Type.NUMBER, only: tuple[str, ...] = ()) -> None:
        self.scopes = scopes
        self.gives = gives
        self.only = only  # the variables that it may use, if not all

    def read(self, name: str, node: Node) -> Node:
        if node.kind in ("range", "names", "text"):
            raise self.refusal(name, node)
        return node

    def __str__(self) -> str:
        return f"an expression that gives {self.gives.value}"


def as_data(value: object) -> object:
    """Return a setting's value as a JSON value."""
    if isinstance(value, tuple):
        return list(value)
    if value is None or isinstance(value, int):
        return value
    return as_text(value)


def as_text(value: object) -> str:
    """Return a setting's value as it is written in a file."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, range):
        return f"{value[0]}..{value[-1]}" if len(value) > 1 else str(value[0])
    if isinstance(value, tuple):
        return ", ".join(value) or "none"
    if isinstance(value, Mapping):
        return ", ".join(f"{name} {each}" for name, each in value.items())
    if isinstance(value, list):
        return " ".join(f"{each:g}" for each in value)
    return "none" if value is None else str(value)


def as_typed(value: object) -> str:
    """Return a caller's value as it would be typed after `--set`. A list has commas between its items."""
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else as_text(value)
