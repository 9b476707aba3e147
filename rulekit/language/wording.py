"""Puts an expression into English words, for the rule sheet."""

import re
from collections.abc import Callable, Mapping

from attrs import evolve, frozen

from rulekit.base.errors import as_sentence, with_article
from rulekit.language.syntax import Node
from rulekit.language.variables import Type, Variable

_SIGNS = {
    ">": "is more than", "<": "is less than", ">=": "is at least", "<=": "is at most", "=": "is", "!=": "is not",
    "+": "plus", "-": "minus", "*": "times", "/": "divided by", "%": "modulo",
}  # fmt: skip
_LOOPS = {
    "any": "for one of {over}{where}, {body}",
    "all": "for each of {over}{where}, {body}",
    "count": "the number of {over}{where} for which {body}",
    "sum": "the sum, over {over}{where}, of {body}",
    "min": "the least, over {over}{where}, of {body}",
    "max": "the greatest, over {over}{where}, of {body}",
}
_ITEMS = {"the rack": "the tiles on the rack", "the table": "the melds on the table", "the meld": "the meld's tiles"}
_CALLS = {"min": "the lesser of {}", "max": "the greater of {}"}
_VERB = re.compile(r"\b(is|has|was|can|could)\b")
_LONGEST = 2000


@frozen
class Wording:
    """Puts expressions into words. `phrases` says what each name means, and a definition is written out."""

    phrases: Mapping[str, str]
    tile_fields: Mapping[str, Variable]
    meld_fields: Mapping[str, Variable]
    definition: Callable[[Node], Node | None]
    is_in_a_loop: bool = False

    def cases(self, node: Node) -> tuple[tuple[str, str], ...]:
        """Return each condition and value of a chain of `if`s, in words. The last condition is empty."""
        if defined := self.definition(node):
            return self.cases(defined)
        if node.kind != "choice":
            return ()
        condition, yes, no = node.parts
        return (self.of(condition), self.of(yes)), *(self.cases(no) or [("", self.of(no))])

    def of(self, node: Node) -> str:
        """Return an expression in words."""
        match node.kind, node.parts:
            case "name", _:
                return self._name(node)
            case "unary", (Node("number") as number,):
                return f"-{number}"
            case "unary", (Node("name") as name,) if node.word == "not" and self._is_clause(name):
                return _VERB.sub(r"\1 not", self.of(name), 1)
            case "unary", (operand,):
                return f"{'it is not so that' if node.word == 'not' else 'minus'} {self._part(operand, node.binding)}"
            case "binary", (left, right) if node.word == "or":
                return f"{self._alternative(left)} or {self._alternative(right)}"
            case "binary", (left, right):
                sign = _SIGNS.get(node.word, node.word)
                return f"{self._part(left, node.binding)} {sign} {self._part(right, node.binding + 1)}"
            case "choice", (condition, yes, no):
                return f"{self._part(yes, 1)} if {self.of(condition)}, and otherwise {self.of(no)}"
            case "call", (items,):
                return f"the number of {self._items(items).removeprefix('the ')}"
            case "call", parts:
                return _CALLS[node.word].format(" and ".join(self._part(each, 1) for each in parts))
            case "loop", _:
                return self._loop(node)
        return node.word

    def _part(self, node: Node, binding: int) -> str:
        """Return an operand in words, with brackets if it is a loop or binds less tightly than `binding`."""
        shown = self.definition(node) or node
        is_bracketed = shown.binding < binding or shown.kind == "loop"
        return f"({self.of(node)})" if is_bracketed else self.of(node)

    def _alternative(self, node: Node) -> str:
        """Return one side of an `or`. An `and` gets brackets, because not every reader knows that it binds first."""
        shown = self.definition(node) or node
        if shown.kind == "binary" and shown.word == "and":
            return f"({self.of(node)})"
        return self._part(node, 1)

    def _is_clause(self, name: Node) -> bool:
        """Return whether the phrase for a name has a verb, after which "not" can stand."""
        return not self.definition(name) and bool(_VERB.search(self.of(name)))

    def _name(self, node: Node) -> str:
        if defined := self.definition(node):
            text = self.of(defined)
            return text if len(text) < _LONGEST else node.word
        if node.word in self.phrases:
            return self.phrases[node.word]
        item, _, name = node.word.partition(".")
        if not name:
            return node.word
        field = self.tile_fields.get(name) or self.meld_fields.get(name)
        return f"{item} is {with_article(name)}" if field and field.type is Type.TRUTH else f"{item}'s {name}"

    def _items(self, items: Node) -> str:
        return _ITEMS.get(self.of(items), self.of(items))

    def _loop(self, loop: Node) -> str:
        """Return a loop in words. Its item is called "it", unless loops are nested and each item needs a name."""
        body, item, items, *tests = loop.parts
        over = self._items(items)
        if self.is_in_a_loop or any(map(_has_loop, (body, *tests))):
            over += f" (call it {item})"
            inner = evolve(self, is_in_a_loop=True)
        else:
            is_of_melds = "melds" in over
            fields = self.meld_fields if is_of_melds else self.tile_fields
            own = {f"{item}.{name}": field.doc for name, field in fields.items()}
            inner = evolve(self, phrases={**self.phrases, **own})
        where = "".join(f" where {inner.of(test)}" for test in tests)
        if loop.word == "count":
            over = over.removeprefix("the ")
        return _LOOPS[loop.word].format(over=over, where=where, body=inner.of(body))


def with_message(message: str, rule: str) -> str:
    """Return a rule's own message and then the rule in words, because the message may leave out the numbers."""
    return " ".join(as_sentence(text) for text in (message, rule) if text)


def _has_loop(node: Node) -> bool:
    return node.kind == "loop" or any(map(_has_loop, node.parts))
