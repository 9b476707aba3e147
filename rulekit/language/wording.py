"""Puts an expression into English words, for the rule sheet."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from attrs import evolve, field, frozen

from rulekit.base.english import counted, plural, with_article
from rulekit.language.syntax import SELECTION, Node
from rulekit.language.variables import Type, Variable

Rows = tuple[tuple[str, str], ...]

_SIGNS = {
    ">": "is more than", "<": "is less than", ">=": "is at least", "<=": "is at most", "=": "is", "!=": "is not",
    "+": "plus", "-": "minus", "*": "times", "/": "divided by", "%": "modulo",
}  # fmt: skip
_AMOUNTS = {">": "more than", "<": "fewer than", ">=": "at least", "<=": "at most", "=": "exactly"}
_ITS_COUNT = re.compile(r"its number of (?P<part>\w+)s")
_ARITHMETIC = ("+", "-", "*", "/", "%")
_LOOPS = {
    "any": "for at least one of {over}{where}, {body}",
    "all": "for each of {over}{where}, {body}",
    "count": "the number of {over}{where} for which {body}",
    "sum": "the sum, over {over}{where}, of {body}",
    "min": "the least, over {over}{where}, of {body}",
    "max": "the greatest, over {over}{where}, of {body}",
    SELECTION: "{over}{where}",
}
# For a loop that only asks whether each item is of some kind, such as a joker or a run.
_LOOPS_OVER_A_KIND = {
    "any": "there is {one} among {over}",
    "all": "{over} are all {many}",
    "count": "the number of {many} among {over}",
}
_ITEMS = {"the rack": "the tiles on the rack", "the table": "the melds on the table", "the meld": "the meld's tiles"}
_CALLS = {"min": "the lesser of {}", "max": "the greater of {}"}
_VERB = re.compile(r"\b(is|has|was|can|could)\b")
_NEUTRAL = {"*": "1", "+": "0"}  # the number that changes nothing, for each operator that can make a table
_MOST_WORDS_INLINE = 10  # a longer definition is called by its name
_MOST_WORDS_WITHOUT_TABLE = 20


class _Adjusted(NamedTuple):
    """A product or a sum, some of whose parts apply only under a condition, as `(if blocked then 2 else 1)` does."""

    sign: str
    base: list[Node]
    adjustments: list[tuple[Node, Node]]  # each condition, with its factor or its term


@frozen
class Wording:
    """Puts expressions into words. `phrases` says what each name means.

    A definition is called by its `title` if the author gave one. Otherwise a short one is written out, and a long one
    is called by its name.
    """

    phrases: Mapping[str, str]
    tile_fields: Mapping[str, Variable]
    meld_fields: Mapping[str, Variable]
    definition: Callable[[Node], Node | None]
    titles: Mapping[str, str]
    may_be_named: frozenset[str]  # the author's definitions; a setting that is an expression is always written out
    is_in_a_loop: bool = False
    _written_out: dict[str, str | None] = field(factory=dict)  # a cache, because a definition may be used many times

    def of(self, node: Node) -> str:
        """Return an expression in words."""
        if adjusted := self._adjusted(node):
            changes = [
                f"{_SIGNS[adjusted.sign]} {self._operand(by)} if {self.of(when)}" for when, by in adjusted.adjustments
            ]
            return f"{self._base(adjusted)}, {', and '.join(changes)}"
        match node.kind, node.parts:
            case "name", _:
                return self._name(node)
            case "unary", (Node("number") as number,):
                return f"-{number}"
            case "unary", (operand,) if node.word == "not":
                return self._negated(operand)
            case "unary", (operand,):
                return f"minus {self._operand(operand)}"
            case "binary", (left, right) if node.word in _ARITHMETIC:
                return f"{self._left_operand(left, node)} {_SIGNS[node.word]} {self._operand(right)}"
            case "binary", (left, right) if node.word in _SIGNS:
                return self._compared(left, node.word, right)
            case "binary", (left, right):
                return f"{self._joined(left, node.word)} {node.word} {self._joined(right, node.word)}"
            case "choice", (condition, yes, no):
                return f"{self.before_more(yes)} if {self.of(condition)}, and otherwise {self.of(no)}"
            case "call", (items,):
                return f"the number of {self._items(items).removeprefix('the ')}"
            case "call", parts:
                return _CALLS[node.word].format(" and ".join(map(self._operand, parts)))
            case "loop", _:
                return self._loop(node)
        return node.word

    def _compared(self, left: Node, sign: str, right: Node) -> str:
        """Return a comparison. One that counts an item's parts reads like "it has more than 2 jokers"."""
        subject, amount = self.before_more(left), self.before_more(right)
        counting = _ITS_COUNT.fullmatch(subject)
        if counting and amount.isdigit() and sign in _AMOUNTS:
            return f"it has {_AMOUNTS[sign]} {counted(int(amount), counting['part'])}"
        return f"{subject} {_SIGNS[sign]} {amount}"

    # Tables.

    def stated(self, lead: str, node: Node) -> tuple[str, Rows]:
        """Return a sentence that begins with `lead` and gives a value. Several cases follow it as a table."""
        words = self.of(node)
        is_long = len(words.split()) > _MOST_WORDS_WITHOUT_TABLE
        cases = self._cases(node)
        if len(cases) > 2 or (len(cases) == 2 and is_long):
            return f"{lead} the amount in the first row that applies:", cases
        adjusted = self._adjusted(self._shown(node))
        if adjusted and len(adjusted.adjustments) > 1:
            sign = _SIGNS[adjusted.sign]
            rows = tuple((f"if {self.of(when)}", f"{sign} {self._operand(by)}") for when, by in adjusted.adjustments)
            return f"{lead} {self._base(adjusted)}, changed by every row that applies:", rows
        return f"{lead} {words}.", ()

    def _cases(self, node: Node) -> Rows:
        """Return a row for each branch of a chain of `if` and `else`: its condition, and its value."""
        node = self._shown(node)
        if node.kind != "choice":
            return (("in any other case", self.of(node)),)
        condition, yes, no = node.parts
        return (f"if {self.of(condition)}", self.of(yes)), *self._cases(no)

    def _adjusted(self, node: Node) -> _Adjusted | None:
        """Split a product or a sum into its base and its conditional parts. Return None if it has no such parts."""
        if node.kind != "binary" or node.word not in _NEUTRAL:
            return None
        adjusted = _Adjusted(node.word, [], [])
        for part in self._chain(node, node.word):
            if part.kind == "choice" and str(part.parts[2]) == _NEUTRAL[node.word]:
                adjusted.adjustments.append((part.parts[0], part.parts[1]))
            else:
                adjusted.base.append(part)
        return adjusted if adjusted.adjustments else None

    def _chain(self, node: Node, sign: str) -> list[Node]:
        """Return the operands that one operator joins, as `*` does in `a * b * c`."""
        node = self._shown(node)
        if (node.kind, node.word) != ("binary", sign):
            return [node]
        left, right = node.parts
        return [*self._chain(left, sign), self._shown(right)]

    def _base(self, adjusted: _Adjusted) -> str:
        return f" {_SIGNS[adjusted.sign]} ".join(map(self._operand, adjusted.base)) or _NEUTRAL[adjusted.sign]

    # Definitions.

    def named_in(self, node: Node) -> Iterator[Node]:
        """Yield the definitions that the words of an expression call by a title or a name."""
        node = self._shown(node)
        if self.definition(node):
            yield node
        for part in node.parts:
            yield from self.named_in(part)

    def _shown(self, node: Node) -> Node:
        """Return the node itself or, for a definition that is written out, what it stands for."""
        while (defined := self.definition(node)) and self._inline(node.word, defined) is not None:
            node = defined
        return node

    def _inline(self, name: str, defined: Node) -> str | None:
        """Return the words of a definition, or None if it is called by a title or a name."""
        if name not in self._written_out:
            words = self.of(defined)
            is_long = len(words.split()) > _MOST_WORDS_INLINE and name in self.may_be_named
            self._written_out[name] = None if is_long or name in self.titles else words
        return self._written_out[name]

    def _name(self, node: Node) -> str:
        if defined := self.definition(node):
            return self._inline(node.word, defined) or self.titles.get(node.word, f'"{node.word}"')
        if node.word in self.phrases:
            return self.phrases[node.word]
        item, _, name = node.word.partition(".")
        if not name:
            return node.word
        owner = self.phrases.get(item, item)
        its_field = self.tile_fields.get(name) or self.meld_fields.get(name)
        is_a_kind = its_field and its_field.type is Type.TRUTH
        return f"{owner} is {with_article(name)}" if is_a_kind else f"{owner}'s {name}"

    # Brackets. Words have no precedence that every reader knows, so there are more brackets than in the expression.

    def _operand(self, node: Node) -> str:
        """Return a part of a calculation, in brackets unless it is a single thing."""
        shown = self._shown(node)
        is_a_count = shown.kind == "call" and self._shown(shown.parts[0]).kind == "name" and len(shown.parts) == 1
        is_negative_number = shown.kind == "unary" and shown.parts[0].kind == "number"
        is_single = shown.kind in ("name", "number") or is_a_count or is_negative_number
        return self.of(node) if is_single else f"({self.of(node)})"

    def _left_operand(self, node: Node, whole: Node) -> str:
        """Return the left side of a calculation. One such as `a + b - c` is read from left to right."""
        shown = self._shown(node)
        if shown.kind == "binary" and shown.binding == whole.binding and not self._adjusted(shown):
            return self.of(node)
        return self._operand(node)

    def before_more(self, node: Node) -> str:
        """Return a value that more words follow. A calculation needs no brackets there, but a clause does."""
        shown = self._shown(node)
        is_calculation = shown.word in (*_ARITHMETIC, "negate") and not self._adjusted(shown)
        is_plain_count = shown.kind == "loop" and shown.word == "count" and self._kind_asked_by(shown)
        if is_calculation or is_plain_count or shown.kind == "call":
            return self.of(node)
        return self._operand(node)

    def _joined(self, node: Node, joiner: str) -> str:
        """Return one side of an `and` or an `or`."""
        shown = self._shown(node)
        is_other_joiner = shown.kind == "binary" and shown.word in ("and", "or") and shown.word != joiner
        is_open_ended = shown.kind == "choice" or (shown.kind == "loop" and not self._kind_asked_by(shown))
        return f"({self.of(node)})" if is_other_joiner or is_open_ended else self.of(node)

    def _negated(self, node: Node) -> str:
        shown = self._shown(node)
        if shown.kind == "name" and not self.definition(shown) and _VERB.search(self.of(shown)):
            return _VERB.sub(r"\1 not", self.of(shown), 1).replace("can not", "cannot")
        if shown.kind == "loop" and shown.word == "any" and self._kind_asked_by(shown):
            return re.sub(r"^there is (an? )?", "there is no ", self.of(shown))
        return f"it is not true that {self._operand(node)}"

    # Loops.

    def _items(self, items: Node) -> str:
        words = self._operand(items)
        return _ITEMS.get(words, words)

    def _kind_asked_by(self, loop: Node) -> str:
        """Return the field, such as "joker", if a loop only tests that field of each item. Otherwise return ""."""
        body, item, _, *tests = loop.parts
        owner, _, name = body.word.partition(".")
        is_a_field = body.kind == "name" and owner == item.word and name
        return name if is_a_field and not tests and loop.word in _LOOPS_OVER_A_KIND else ""

    def _loop(self, loop: Node) -> str:
        """Return a loop in words. Its item is called "it", unless loops are nested and each item needs a name."""
        body, item, items, *tests = loop.parts
        over = self._items(items)
        if kind := self._kind_asked_by(loop):
            many = kind if kind.endswith("s") else plural(kind)
            return _LOOPS_OVER_A_KIND[loop.word].format(one=with_article(kind), many=many, over=over)

        if self.is_in_a_loop or any(map(_has_loop, (body, *tests))):
            over += f" (call it {item})"
            inner = evolve(self, is_in_a_loop=True)
        else:
            is_of_melds = "melds" in over
            fields = self.meld_fields if is_of_melds else self.tile_fields
            own = {f"{item}.{name}": each.doc for name, each in fields.items()}
            inner = evolve(self, phrases={**self.phrases, **own, item.word: "it"})
        where = "".join(f" where {inner.of(test)}" for test in tests)
        if loop.word == "count":
            over = over.removeprefix("the ")
        is_a_number = loop.word in ("sum", "min", "max")
        body_in_words = inner._operand(body) if is_a_number else inner.of(body)
        return _LOOPS[loop.word].format(over=over, where=where, body=body_in_words)


def _has_loop(node: Node) -> bool:
    return node.kind == "loop" or any(map(_has_loop, node.parts))
