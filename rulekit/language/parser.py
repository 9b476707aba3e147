"""From text to syntax."""

import re
from collections.abc import Iterator

from attrs import evolve
from lark import Token, Tree, UnexpectedInput

from rulekit.base.errors import Place, Problem, RulekitError, error
from rulekit.language import limits, scanner, syntax_errors
from rulekit.language.grammar import parser, usages
from rulekit.language.scanner import JOINED, Source
from rulekit.language.syntax import Example, File, Node, Statement, canonical

_SPELLINGS = {"==": "=", "<>": "!=", "\u2260": "!=", "\u2264": "<=", "\u2265": ">=", "\xd7": "*"}
_FIELD = re.compile(r"(?<![\w.=-])(?!(?:j|joker)\s*=)([^\W\d][\w.-]*)[ \t]*[:=]", re.I)


def parse(source: Source, problems: list[Problem]) -> File:
    """All of the file that can be read. What cannot is added to `problems`."""
    found: list[Statement | Example] = []
    most = len(problems) + limits.SYNTAX_ERRORS
    for begin, text in scanner.statements(source, usages(), problems):
        tree = _tree(text, begin, source, problems, most)
        try:
            if tree and tree.children and isinstance(first := tree.children[0], Tree):
                mark = tree.children[-1]
                ours = isinstance(mark, Token)
                built = _Builder(source, begin, text[: mark.start_pos] if isinstance(mark, Token) else text)
                found += (_marked(each) if ours else each for each in built.statements(first))
        except RulekitError as failure:
            problems += failure.problems
        if len(problems) >= most:
            problems.append(Problem("too many errors to read further", source.place(begin), "is this a variant file?"))
            break
    statements = tuple(each for each in found if isinstance(each, Statement))
    return File(statements, tuple(each for each in found if isinstance(each, Example)))


def _marked(said: Statement | Example) -> Statement | Example:
    return evolve(said, text=f"{said.text} [ours]", ours=True) if isinstance(said, Statement) else said


def _tree(text: str, begin: int, source: Source, problems: list[Problem], most: int) -> Tree[Token] | None:
    """Parse one statement. A bad line inside a block is blanked, and the rest of the block is read."""
    while len(problems) < most:
        try:
            return parser().parse(text)
        except UnexpectedInput as failure:
            problems.append(syntax_errors.explain(failure, text, begin, source))
            at = syntax_errors.offset_of(failure, text)
        first, last = text.rfind("\n", 0, at) + 1, text.find("\n", at)
        if not first or last < 0 or re.search(r"[{}]|^\s*$", text[first:last]):
            break
        text = text[:first] + " " * (last - first) + text[last:]
    return None


class _Builder:
    def __init__(self, source: Source, begin: int, text: str) -> None:
        self._source, self._begin, self._text = source, begin, text

    def statements(self, tree: Tree[Token], prefix: str = "") -> Iterator[Statement | Example]:
        kind, children = str(tree.data), [child for child in tree.children if child is not None]
        if kind == "example":
            yield self._example(*children)
        elif kind == "block":
            name = self._node(children[0])
            if prefix.count(".") > limits.NESTING:
                raise _too_deep(name.place)
            for member in children[1:]:
                assert isinstance(member, Tree)
                yield from self.statements(member, f"{prefix}{name.word}.")
        elif kind == "setting":
            name, value, ours = self._node(children[0]), self._node(children[1]), len(children) > 2
            text = f"{prefix}{name}: {value}{' [ours]' * ours}"
            yield Statement(kind, prefix + name.word, (value,), name.place, text, ours)
        elif kind == "variant":
            name = self._node(children[0])
            yield Statement(kind, name.word, (), name.place, f"variant {name}")
            if isinstance(children[-1], Tree):
                yield from self.statements(children[-1])
        elif kind in ("extends", "use", "drop"):
            for child in children:
                if child != "+":
                    name = self._node(child, as_typed=kind == "extends")
                    yield Statement(kind, name.word, (), name.place, f"{kind} {name}")
        else:
            yield self._clause(kind, tuple(map(self._node, children)))

    def _clause(self, kind: str, parts: tuple[Node, ...]) -> Statement:
        text = re.sub(f" *{JOINED}+", " ", self._text).strip(" \t;")
        place = self._source.place(self._begin + len(self._text) - len(self._text.lstrip()), len(kind))
        if parts and (kind == "define" or parts[0].kind == "label"):
            return Statement(kind, parts[0].word, parts[1:], place, text)
        return Statement(kind, "", parts, place, text)

    def _example(self, *children: Token | Tree[Token]) -> Example:
        title, body = self._node(children[0]), children[1]
        assert isinstance(body, Token)
        text = body[:-1].replace(JOINED, "\n")
        keys = list(_FIELD.finditer(text))
        if stray := text[1 : keys[0].start() if keys else None].strip():
            place = self._place(body, text.index(stray), len(stray.split()[0]))
            raise error("this line of the example has no key", place, "write it as in `rack: r1 r2 r3`")
        ends = [key.start() for key in keys[1:]] + [len(text)]
        fields = (
            (canonical(key[1]), text[key.end() : end].strip(' \t\n;,"'), self._place(body, key.start(), len(key[1])))
            for key, end in zip(keys, ends, strict=False)
        )
        return Example(title.word, tuple(fields), title.place)

    def _node(self, item: Token | Tree[Token], depth: int = 0, as_typed: bool = False) -> Node:
        if isinstance(item, Token):
            return self._leaf(item, as_typed)
        if depth > limits.NESTING:
            token = next(t for tree in item.iter_subtrees_topdown() for t in tree.children if isinstance(t, Token))
            raise _too_deep(self._place(token))
        kind = str(item.data)
        parts = [self._node(child, depth + 1) for child in item.children if child is not None]
        if kind in ("range", "names"):
            return Node(kind, "", parts[0].place, tuple(parts))
        head = parts.pop(kind == "binary")
        word = "negate" if kind == "unary" and head.word == "-" else _SPELLINGS.get(head.word, head.word)
        return Node(kind, word, head.place, tuple(parts))

    def _leaf(self, token: Token, as_typed: bool) -> Node:
        place = self._place(token, width=len(token))
        if token.type == "STRING":
            return Node("text", re.sub(r'\\(["\\])', r"\1", token[1:-1]), place)
        if token.type != "NUMBER":
            return Node("name", str(token) if as_typed else canonical(token), place)
        if len(token) > 40 or int(token) > limits.NUMBER:
            raise error(f"this number is over the limit of {limits.NUMBER:,}", place)
        return Node("number", str(int(token)), place)

    def _place(self, token: Token, shift: int = 0, width: int = 1) -> Place:
        return self._source.place(self._begin + (token.start_pos or 0) + shift, width)


def _too_deep(place: Place) -> RulekitError:
    return error(f"this is nested more than {limits.NESTING} deep, which is the limit", place, "write it more simply")
