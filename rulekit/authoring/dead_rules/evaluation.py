"""Works out an expression on ranges of values, in place of single ones."""

from collections.abc import Callable, Mapping
from functools import cache, reduce
from math import inf
from typing import NamedTuple

from rulekit.authoring.dead_rules.bounds import holds_for_no_meld, length_span, variable_span
from rulekit.authoring.dead_rules.ranges import ANY, YES_OR_NO, Span
from rulekit.base.errors import Place
from rulekit.engine import Game
from rulekit.language.expressions import Formula
from rulekit.language.own_settings import own_settings
from rulekit.language.syntax import Node
from rulekit.language.values import TRUTHS
from rulekit.rummy.counters import counters_of

# The values of counters, by name, and of any other part of an expression that a condition has narrowed, by its text.
Known = Mapping[str, Span]

_OPPOSITES = {"<": ">=", ">=": "<", ">": "<=", "<=": ">", "=": "!=", "!=": "="}
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "=": "=", "!=": "!="}
_ARITHMETIC: dict[str, Callable[[Span, Span], Span]] = {
    "+": Span.plus,
    "-": lambda left, right: left.plus(right.negated()),
    "*": Span.times,
    "/": Span.divided,
    "%": Span.modulo,
}
_MOST_STEPS = 20_000  # for one formula; after that, every value counts as possible


class Test(NamedTuple):
    """A condition within a formula, and the answer that leads to one of its parts."""

    node: Node
    place: Place
    truth: bool


def joined(*alternatives: Known | None) -> Known | None:
    """Return what is known if any of some alternatives may hold. None stands for one that cannot."""
    possible = [each for each in alternatives if each is not None]
    if not possible:
        return None
    first, *others = possible
    shared = [name for name in first if all(name in each for each in others)]
    return {name: reduce(Span.joined, (each[name] for each in possible)) for name in shared}


class Evaluation:
    """The evaluation of one formula in a rule about a subject.

    `tests` gets each alternative of an `or`, and each branch of an `if`, with whether it was ever possible.
    """

    def __init__(self, game: Game, formula: Formula, subject: str) -> None:
        self._game = game
        self._formula = formula
        self._subject = subject
        self._vocabulary = formula.vocabulary
        self._own_settings = own_settings(formula.vocabulary.statements)
        self._holds_for_no_meld = cache(lambda loop: holds_for_no_meld(game, loop, formula))
        self._steps = 0
        self.tests: dict[Test, bool] = {}

    def value(self, known: Known) -> Span:
        self._steps = 0
        return self.span(self._formula.syntax, known)

    def assuming(self, truth: bool, known: Known) -> Known | None:
        """Return what is known if the formula is true, or if it is false. The result is None if that cannot be."""
        self._steps = 0
        return self._assuming(self._formula.syntax, truth, known)

    def span(self, node: Node, known: Known) -> Span:
        """Return the values that a part of the formula can have."""
        self._steps += 1
        node = self._expanded(node)
        if self._steps > _MOST_STEPS:
            return ANY
        if self._key(node) in known:
            return known[self._key(node)]
        match node.kind, node.word, node.parts:
            case "number", digits, _:
                return Span.of(int(digits))
            case "name", _, _:
                return self._name(node)
            case "unary", "negate", (operand,):
                return self.span(operand, known).negated()
            case "binary", sign, (left, right) if sign in _ARITHMETIC:
                return _ARITHMETIC[sign](self.span(left, known), self.span(right, known))
            case "choice", _, (test, yes, no):
                cases = (yes, self._tested(test, True, known)), (no, self._tested(test, False, known))
                spans = [self.span(value, there) for value, there in cases if there is not None]
                return reduce(Span.joined, spans) if spans else ANY
            case "call", "count", (items,):
                return self._length(items)
            case "call", "min" | "max" as function, parts:
                combine = Span.least if function == "min" else Span.greatest
                return reduce(combine, (self.span(each, known) for each in parts))
            case "loop", "count", (_, _, items, *_):
                return Span(0, self._length(items).high)
            case "loop", "sum" | "min" | "max", _:
                return ANY
        return YES_OR_NO if node.kind in ("unary", "binary") else ANY

    def _length(self, items: Node) -> Span:
        return length_span(self._game, self._key(self._expanded(items)), self._subject)

    def _expanded(self, node: Node) -> Node:
        """Return the expression that a `define` gives to a name. Any other node is returned as it is."""
        while defined := self._vocabulary.definition(node):
            node = defined
        return node

    def _key(self, node: Node) -> str:
        """Return the name under which `Known` holds the values of a part of the formula."""
        variable = self._vocabulary.variable(node, *self._formula.scopes) if node.kind == "name" else None
        if not variable:
            return str(node)
        # A shipped file means a built-in variable even if the author has a counter of that name.
        is_shadowed = variable.is_built_in and variable.name in counters_of(self._game)
        return f"{variable.scope}.{variable.name}" if is_shadowed else variable.name

    def _name(self, node: Node) -> Span:
        if variable := self._vocabulary.variable(node, *self._formula.scopes):
            return variable_span(self._game, variable, self._subject)
        if node.word in self._vocabulary.constants:
            return Span.of(int(self._vocabulary.constants[node.word][1]))
        return Span.of(TRUTHS[node.word]) if node.word in TRUTHS else ANY

    def _tested(self, test: Node, truth: bool, known: Known) -> Known | None:
        """Return what `_assuming` does, and note whether that is possible."""
        result = self._assuming(test, truth, known)
        key = Test(test, test.place, truth)
        self.tests[key] = self.tests.get(key, False) or result is not None
        return result

    def _assuming(self, node: Node, truth: bool, known: Known | None) -> Known | None:
        """Return what is known if a condition is true, or if it is false. The result is None if that cannot be."""
        self._steps += 1
        node = self._expanded(node)
        if known is None or self._steps > _MOST_STEPS or self._is_a_switch(node):
            return known
        match node.kind, node.word, node.parts:
            case "unary", "not", (operand,):
                return self._assuming(operand, not truth, known)
            case "binary", "or", parts if truth:
                return joined(*(self._tested(part, True, known) for part in parts))
            case "binary", "and", parts if not truth:
                return joined(*(self._assuming(part, False, known) for part in parts))
            case "binary", "and" | "or", (left, right):
                return self._assuming(right, truth, self._assuming(left, truth, known))
            case "binary", sign, (left, right):
                return self._comparing(left, sign if truth else _OPPOSITES[sign], right, known)
            case "choice", _, (test, yes, no):
                if_so, if_not = self._tested(test, True, known), self._tested(test, False, known)
                return joined(self._assuming(yes, truth, if_so), self._assuming(no, truth, if_not))
            case "loop", "any", (_, _, items, *_) if truth and not self._length(items).high:
                return None
            case "loop", "any", _ if truth and self._holds_for_no_meld(node):
                return None
        value = 1 if truth else 0
        if value not in self.span(node, known):
            return None
        return {**known, self._key(node): Span.of(value)}

    def _is_a_switch(self, node: Node) -> bool:
        """Return whether a condition uses only the author's own settings, which may turn a rule off on purpose."""
        names = node.names()
        return bool(names) and all(name in self._own_settings for name in names)

    def _comparing(self, left: Node, sign: str, right: Node, known: Known) -> Known | None:
        """Return what is known if a comparison is true. The result is None if it cannot be."""
        left_span = self.span(left, known)
        right_span = self.span(right, known)
        if sign == "=" and 0 not in _ARITHMETIC["-"](left_span, right_span):
            return None
        new_left = _narrowed(left_span, sign, right_span)
        new_right = _narrowed(right_span, _MIRRORED[sign], left_span)
        if new_left is None or new_right is None:
            return None
        return {**known, self._key(self._expanded(left)): new_left, self._key(self._expanded(right)): new_right}


def _narrowed(span: Span, sign: str, other: Span) -> Span | None:
    """Return the values of `span` for which the comparison `sign` with some value of `other` is true."""
    if sign != "!=":
        lows = {">": other.low + 1, ">=": other.low, "=": other.low}
        highs = {"<": other.high - 1, "<=": other.high, "=": other.high}
        return span.within(lows.get(sign, -inf), highs.get(sign, inf))
    if other.low != other.high:
        return span
    low = span.low + 1 if span.low == other.low else span.low
    high = span.high - 1 if span.high == other.low else span.high
    return span.within(low, high)
