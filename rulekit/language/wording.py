"""Reads an expression aloud, for the rule sheet."""

import re
from collections.abc import Callable, Container, Mapping

from rulekit.base.errors import with_article
from rulekit.language.syntax import Node

_SIGNS = {
    ">": "is more than", "<": "is less than", ">=": "is at least", "<=": "is at most", "=": "is", "!=": "is not",
    "+": "plus", "-": "minus", "*": "times", "/": "divided by", "%": "modulo",
}  # fmt: skip
_LOOPS = {
    "any": "for some {name} in {over}{where}, {body}",
    "all": "for every {name} in {over}{where}, {body}",
    "count": "the number of {name} in {over}{where} for which {body}",
    "sum": "the sum of {body} over each {name} in {over}{where}",
    "min": "the least {body} of any {name} in {over}{where}",
    "max": "the greatest {body} of any {name} in {over}{where}",
}
_CALLS = {"count": "the size of {}", "min": "the lesser of {}", "max": "the greater of {}"}
_VERB = re.compile(r"\b(is|has|was|can|could)\b")
_LONGEST = 2000


def in_words(
    node: Node, phrases: Mapping[str, str], kinds: Container[str], definition: Callable[[Node], Node | None]
) -> str:
    """`phrases` says what each name means, and `kinds` are the yes-or-no fields. A definition is spelt out."""

    def part(child: Node, binding: int = 0) -> str:
        text = words(child)
        shown = definition(child) or child
        return f"({text})" if shown.binding < binding or (shown.kind == "loop" and binding) else text

    def is_clause(name: Node) -> bool:
        return not definition(name) and bool(_VERB.search(phrases.get(name.word, "")))

    def words(node: Node) -> str:
        match node.kind, node.parts:
            case "name", _ if defined := definition(node):
                text = words(defined)
                return text if len(text) < _LONGEST else node.word
            case "name", _ if node.word in phrases:
                return phrases[node.word]
            case "name", _ if "." in node.word:
                owner, _, field = node.word.partition(".")
                return f"{owner} is {with_article(field)}" if field in kinds else f"{owner}'s {field}"
            case "unary", (Node("name") as name,) if node.word == "not" and is_clause(name):
                return _VERB.sub(r"\1 not", phrases[name.word], 1)
            case "unary", (operand,):
                return f"{'it is not so that' if node.word == 'not' else 'minus'} {part(operand, node.binding)}"
            case "binary", (left, right):
                return f"{part(left, node.binding)} {_SIGNS.get(node.word, node.word)} {part(right, node.binding + 1)}"
            case "choice", (condition, yes, no):
                return f"{part(yes, 1)} if {words(condition)}, and otherwise {words(no)}"
            case "call", parts:
                return _CALLS[node.word].format(" and ".join(part(each, 1) for each in parts))
            case "loop", (body, each, over, *tests):
                where = "".join(f" where {words(test)}" for test in tests)
                return _LOOPS[node.word].format(name=each, over=words(over), where=where, body=words(body))
        return node.word

    return words(node)
