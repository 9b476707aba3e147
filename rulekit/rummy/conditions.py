"""The analysis of a condition's syntax tree, which finds the sums over a play that decide the condition."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from rulekit.base.errors import RulekitError
from rulekit.language.expressions import Formula, Vocabulary
from rulekit.language.syntax import SELECTION, Node
from rulekit.language.variables import Type

TOTALS = frozenset(["tiles", "jokers", "points"])
OF_TILES = TOTALS | {"laid"}
_SCOPES = ("play", "seat")
# Each list variable of a play, with a seat's list variable of the same type.
_PLAY_LISTS = {"laid": "rack", "melds": "table", "touched": "table"}
# For each comparison with 0, the numbers n such that its answer differs between n and n + 1.
_STEPS = {">": (0,), "<=": (0,), "<": (-1,), ">=": (-1,), "=": (-1, 0), "!=": (-1, 0)}


class SumTest(NamedTuple):
    """A question about a `formula` that adds up over a play.

    The answer can change only where the value goes from one of the `steps` to the next higher number. If there are no
    steps, the exact value matters.
    """

    formula: Formula
    steps: tuple[int, ...]


class Cause(NamedTuple):
    """A condition that is enough for a rule to refuse.

    `questions` holds what it asks about sums over the play. `other` names the play's variables that it uses in any
    other way. Together, those decide the condition.
    """

    condition: Formula
    questions: tuple[SumTest, ...]
    other: frozenset[str]


def causes(condition: Node, vocabulary: Vocabulary) -> tuple[Cause, ...]:
    """Split a condition into its alternatives, each of which is enough for a rule to refuse."""
    reader = _Reader(vocabulary)
    try:
        parts = dict.fromkeys(reader.alternatives(condition))
        return tuple(Cause(vocabulary.formula(part, Type.TRUTH, *_SCOPES), *reader.asked(part)) for part in parts)
    except RulekitError:  # The questions may exceed the limits on nesting and work, even though the condition does not.
        return (Cause(vocabulary.formula(condition, Type.TRUTH, *_SCOPES), (), reader.uses(condition)),)


class _Asked(NamedTuple):
    questions: tuple[SumTest, ...] = ()
    other: frozenset[str] = frozenset()


class _Reader:
    """The analyser of the conditions that are written in one vocabulary."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._of_play = vocabulary.in_scope("play").keys()
        # These are cached, because a condition may use one definition many times.
        self.asked = cache(self._asked)
        self._is_sum = cache(self._adds_up)

    def _expanded(self, node: Node) -> Node:
        while defined := self._vocabulary.definition(node):
            node = defined
        return node

    def uses(self, node: Node) -> frozenset[str]:
        """Return the play's variables that a node uses. Those of the seat are fixed while the solver searches."""
        return self._vocabulary.uses(node, *_SCOPES).intersection(self._of_play)

    def alternatives(self, node: Node) -> Iterator[Node]:
        """Yield the conditions that, joined by `or`, mean the same as a node."""
        node = self._expanded(node)
        if (node.kind, node.word) == ("binary", "or"):
            for part in node.parts:
                yield from self.alternatives(part)
        elif node.kind == "choice":
            test, yes, no = node.parts
            yield Node("binary", "and", node.place, (test, yes))
            yield Node("binary", "and", node.place, (Node("unary", "not", node.place, (test,)), no))
        else:
            yield node

    def _asked(self, node: Node) -> _Asked:
        """Return the questions that a node asks about sums, and the play's variables that it uses in other ways."""
        node = self._expanded(node)
        if not self.uses(node):
            return _Asked()
        if self._is_sum(node):
            return self._question(node, ())
        if node.kind == "binary" and node.word in _STEPS:
            if all(map(self._is_sum, node.parts)):
                return self._question(Node("binary", "-", node.place, node.parts), _STEPS[node.word])
            if counts := self._counts_beside_extreme(*map(self._expanded, node.parts)):
                return _merged([self._question(each, (0,)) for each in counts])
        if node.kind == "loop" and node.word in ("any", "all") and self._asks_of_each_alone(node):
            body = node.parts[0] if node.word == "any" else Node("unary", "not", node.place, node.parts[:1])
            return self._question(_counting(node, body), (0,))
        if node.kind in ("name", "loop"):
            return _Asked(other=self.uses(node))
        return _merged([self.asked(part) for part in node.parts])

    def _question(self, node: Node, steps: tuple[int, ...]) -> _Asked:
        return _Asked((SumTest(self._vocabulary.formula(node, Type.NUMBER, *_SCOPES), steps),))

    def _adds_up(self, node: Node) -> bool:
        """Return whether a node is a fixed number, plus something for each tile laid, meld made or meld changed."""
        node = self._expanded(node)
        uses = self.uses(node)
        if not uses:
            return True
        match node.kind, node.word, node.parts:
            case "name", _, _:
                return uses <= TOTALS
            case ("unary", "negate", parts) | ("binary", "+" | "-", parts):
                return all(map(self._is_sum, parts))
            case "binary", "*", (left, right):
                return (not self.uses(left) and self._is_sum(right)) or (not self.uses(right) and self._is_sum(left))
            case "call", "count", (items,):
                return self._list_named(items) in _PLAY_LISTS
            case "loop", "count" | "sum", _:
                return self._asks_of_each_alone(node)
        return False

    def _list_named(self, node: Node) -> str:
        """Return the name of the play's list that a node is, or from which it selects items one by one."""
        node = self._expanded(node)
        if (node.kind, node.word) == ("loop", SELECTION) and self._asks_of_each_alone(node):
            return self._list_named(node.parts[2])
        return min(self.uses(node), default="") if node.kind == "name" else ""

    def _asks_of_each_alone(self, loop: Node) -> bool:
        """Return whether a loop is over a list of the play, and what it asks of an item depends on no other item."""
        body, item, items, *where = loop.parts
        if self._list_named(items) not in _PLAY_LISTS:
            return False
        if any(_mentions(part, f"{item.word}.place") for part in (body, *where)):
            return False
        # Over a seat's list, the loop uses the play only if its body or its filter does.
        other_list = Node("name", _PLAY_LISTS[self._list_named(items)], loop.place)
        return not self.uses(Node("loop", loop.word, loop.place, (body, item, other_list, *where)))

    def _counts_beside_extreme(self, one: Node, other: Node) -> list[Node]:
        """Return the counts that decide how a list's `min` or `max` compares with a fixed number.

        They count the items below, at and above that number. There are none if the nodes are not such a pair.
        """
        for loop, fixed in ((one, other), (other, one)):
            is_extreme = loop.kind == "loop" and loop.word in ("min", "max")
            if is_extreme and not self.uses(fixed) and self._asks_of_each_alone(loop):
                if _mentions(fixed, loop.parts[1].word):  # inside the loop it would mean the item
                    return []
                return [_counting(loop, Node("binary", sign, loop.place, (loop.parts[0], fixed))) for sign in "<=>"]
        return []


def _counting(loop: Node, body: Node) -> Node:
    """Return a loop over the same items that counts those for which `body` is true."""
    return Node("loop", "count", loop.place, (body, *loop.parts[1:]))


def _mentions(node: Node, name: str) -> bool:
    if node.kind == "name":
        return node.word == name or node.word.startswith(f"{name}.")
    return any(_mentions(part, name) for part in node.parts)


def _merged(parts: list[_Asked]) -> _Asked:
    questions = dict.fromkeys(question for part in parts for question in part.questions)
    return _Asked(tuple(questions), frozenset[str]().union(*(part.other for part in parts)))
