"""The parser, which turns a file's text into statements and examples."""

import re
from collections.abc import Iterator

from attrs import evolve
from lark import Token, Tree

from rulekit.base.errors import Place, Problem, RulekitError, error
from rulekit.language import limits
from rulekit.language.lines import Lines
from rulekit.language.reader import Reader
from rulekit.language.source import Source
from rulekit.language.syntax import SELECTION, Example, File, Node, Statement, canonical

_SPELLINGS = {"==": "=", "<>": "!=", "\u2260": "!=", "\u2264": "<=", "\u2265": ">=", "\xd7": "*"}

_NOT_BLANK = re.compile(r"\S")


def parse(source: Source, problems: list[Problem]) -> File:
    """Return as much of a file as can be read, and add its syntax errors to `problems`."""
    found: list[Statement | Example] = []
    lines = Lines(source)
    most_problems = len(problems) + limits.SYNTAX_ERRORS
    offset = 0
    while first := _NOT_BLANK.search(source.code, offset):
        begin = first.start()
        reader = Reader(source, lines, begin, problems)
        try:
            if tree := reader.read(most_problems):
                found += _Builder(source, begin, reader.text).build(tree)
        except RulekitError as failure:
            problems += failure.problems
        if len(problems) >= most_problems:
            problems.append(Problem("too many errors to read further", source.place(begin), "is this a variant file?"))
            break
        offset = reader.offset
    statements = tuple(each for each in found if isinstance(each, Statement))
    return File(statements, tuple(each for each in found if isinstance(each, Example)))


class _Builder:
    """Turns Lark's tree for one statement into the classes of `syntax.py`."""

    def __init__(self, source: Source, begin: int, text: str) -> None:
        self._source = source
        self._begin = begin
        self._text = text

    def build(self, start: Tree[Token]) -> Iterator[Statement | Example]:
        match start.children:
            case [Tree() as tree, Token()]:  # the token is `[ours]`
                yield from map(_marked_ours, self._statements(tree))
            case [Tree() as tree, *_]:
                yield from self._statements(tree)

    def _statements(self, tree: Tree[Token], prefix: str = "") -> Iterator[Statement | Example]:
        """Yield the statements of a tree. `prefix` holds the names of the blocks around it, as in `joker.`."""
        kind = str(tree.data)
        children = [child for child in tree.children if child is not None]
        if kind == "example":
            yield self._example(*children)
        elif kind == "block":
            name = self._node(children[0])
            if prefix.count(".") > limits.NESTING:
                raise _too_deep(name.place)
            for member in children[1:]:
                assert isinstance(member, Tree)
                yield from self._statements(member, f"{prefix}{name.word}.")
        elif kind == "setting":
            name, value = self._node(children[0]), self._node(children[1])
            setting = Statement(kind, prefix + name.word, (value,), name.place, f"{prefix}{name}: {value}")
            is_ours = len(children) > 2
            yield _marked_ours(setting) if is_ours else setting
        elif kind == "variant":
            name = self._node(children[0])
            yield Statement(kind, name.word, (), name.place, f"variant {name}")
            if isinstance(children[-1], Tree):
                yield from self._statements(children[-1])
        elif kind in ("extends", "use", "drop"):
            for child in children:
                if child != "+":
                    name = self._node(child, as_typed=kind == "extends")
                    yield Statement(kind, name.word, (), name.place, f"{kind} {name}")
        elif kind in ("define", "own_setting"):
            name, *parts = map(self._node, children)
            parts.sort(key=lambda part: part.kind == "text")  # the value comes first, and then the author's words
            place = name.place if kind == "own_setting" else self._source.place(self._begin, len(kind))
            yield Statement(kind, name.word, tuple(parts), place, self._text)
        else:
            yield self._clause(kind, tuple(map(self._node, children)))

    def _clause(self, kind: str, parts: tuple[Node, ...]) -> Statement:
        kinds = [part.kind for part in parts]
        place = self._source.place(self._begin, len(kind))
        is_named = kinds[:1] == ["label"] or kinds[:2] == ["name", "fields"]
        if is_named:
            return Statement(kind, parts[0].word, parts[1:], place, self._text)
        return Statement(kind, "", parts, place, self._text)

    def _example(self, heading: Token | Tree[Token], *fields: Token | Tree[Token]) -> Example:
        title = self._node(heading)
        return Example(title.word, tuple(map(self._example_field, fields)), title.place)

    def _example_field(self, field: Token | Tree[Token]) -> tuple[str, str, Place]:
        assert isinstance(field, Tree)
        key, last = field.children[0], field.children[-1]
        assert isinstance(key, Token)
        assert isinstance(last, Token)
        name = key.rstrip(" \t:=")
        text = self._source.code[key.end_pos : last.end_pos].strip(' \t\n;,"')
        return canonical(name), text, self._place(key, len(name))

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
        if kind == "selection":
            return Node("loop", SELECTION, parts[0].place, tuple(parts))
        if kind == "fields":
            brace, *fields = parts
            return Node(kind, "", brace.place, tuple(fields))
        head = parts.pop(1 if kind == "binary" else 0)  # the operator, the keyword or the function's name
        word = _SPELLINGS.get(head.word, head.word)
        if kind == "unary" and word == "-":
            word = "negate"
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

    def _place(self, token: Token, width: int = 1) -> Place:
        return self._source.place(token.start_pos or 0, width)


def _marked_ours(parsed: Statement | Example) -> Statement | Example:
    return evolve(parsed, text=f"{parsed.text} [ours]", ours=True) if isinstance(parsed, Statement) else parsed


def _too_deep(place: Place) -> RulekitError:
    return error(f"this is nested more than {limits.NESTING} deep, which is the limit", place, "write it more simply")
