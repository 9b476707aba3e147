"""From text to syntax."""

import re
from collections.abc import Iterator

from attrs import define, evolve
from lark import Token, Tree, UnexpectedInput

from rulekit.base.errors import Place, Problem, RulekitError, error
from rulekit.language import limits, syntax_errors
from rulekit.language.grammar import parser, usages
from rulekit.language.registry import installed
from rulekit.language.source import Source
from rulekit.language.syntax import Example, File, Node, Statement, canonical

_SPELLINGS = {"==": "=", "<>": "!=", "\u2260": "!=", "\u2264": "<=", "\u2265": ">=", "\xd7": "*"}

_SIGN = r"[-+*/%\xd7<>\u2264\u2265\u2260]"
# How a line may begin.
_FIRST_WORD = re.compile(r"[\w.-]+(?![\w.-]|\s*[:={])")
_NAMED_BLOCK = re.compile(r"[\w.-]+[ \t]+[\w.-]+\s*\{")
_MEMBER = re.compile(r"\}|,?[ \t]*[\w.-]+[ \t]*[:{]")
_EQUATION = re.compile(r",?[ \t]*[\w.-]+[ \t]*=")
_CONTINUATION = re.compile(rf'{_SIGN}|[="{{(),\]]|!=|(?:and|or|then|else|when|for|where)\b(?!\s*[:=])|in\s', re.I)
# How it may end.
_OPERATOR = re.compile(rf"(?:{_SIGN}|\(|(?<![\w.-])(?:and|or|not|if|then|else|when|where))$", re.I)
_LEAD_IN = re.compile(r"(?:[:=,]|\b(?:for|in|extends))$", re.I)

_NOT_BLANK = re.compile(r"\S")
_BRACE_OR_LINE_END = re.compile(r'"(?:[^"\\\n]|\\.)*"?|[{}]|\n\s*')


def parse(source: Source, problems: list[Problem]) -> File:
    """All of the file that can be read. What cannot is added to `problems`."""
    found: list[Statement | Example] = []
    lines = _Lines(source)
    most = len(problems) + limits.SYNTAX_ERRORS
    offset = 0
    while first := _NOT_BLANK.search(source.code, offset):
        begin = first.start()
        reader = _Reader(source, lines, begin, problems)
        try:
            if tree := reader.read(most):
                found += _Builder(source, begin, reader.text).said(tree)
        except RulekitError as failure:
            problems += failure.problems
        if len(problems) >= most:
            problems.append(Problem("too many errors to read further", source.place(begin), "is this a variant file?"))
            break
        offset = reader.offset
    statements = tuple(each for each in found if isinstance(each, Statement))
    return File(statements, tuple(each for each in found if isinstance(each, Example)))


class _Lines:
    """What the look of a line says about the line end before it. A line end runs from `at` to `following`."""

    def __init__(self, source: Source) -> None:
        self.code = source.code + "\n"
        # A keyword may be younger than a name that is spelt like it.
        self._names = set(re.findall(r"(?m)^[ \t]*define\s+([\w-]+)", self.code.lower()))
        self._names |= {variable.name for mechanic in installed().values() for variable in mechanic.variables}

    def begins_statement(self, following: int) -> bool:
        """With a keyword, which no block may hold. The end of the file counts too."""
        if following == len(self.code):
            return True
        first = _FIRST_WORD.match(self.code, following)
        if not first or first[0].lower() not in usages():
            return False
        return first[0].lower() not in self._names or bool(_NAMED_BLOCK.match(self.code, following))

    def must_end(self, at: int, following: int) -> bool:
        """The next line stands by itself, even if this one is unfinished."""
        if self.begins_statement(following) or _MEMBER.match(self.code, following):
            return True
        # After an operator, `a = b` is a comparison and not a setting.
        return bool(_EQUATION.match(self.code, following)) and not _OPERATOR.search(self._before(at))

    def goes_on(self, at: int, following: int) -> bool:
        """The two lines belong together, even if this one could stand by itself."""
        if _EQUATION.match(self.code, following):
            return False
        return bool(_CONTINUATION.match(self.code, following) or _OPERATOR.search(self._before(at)))

    def seems_to_end(self, at: int, following: int) -> bool:
        """A guess, for a line with an error, where the grammar cannot say."""
        if self.must_end(at, following):
            return True
        before = self._before(at)
        return not (_CONTINUATION.match(self.code, following) or _OPERATOR.search(before) or _LEAD_IN.search(before))

    def _before(self, at: int) -> str:
        return self.code[self.code.rfind("\n", 0, at) + 1 : at].rstrip()


@define
class _Block:
    brace: int
    member: int | None = None  # the height of the parser's stack below the member that is being read


class _Reader:
    """Has Lark read the statement at `begin`. After an error inside a block, it goes on from the next line."""

    def __init__(self, source: Source, lines: _Lines, begin: int, problems: list[Problem]) -> None:
        self._source, self._lines, self._problems = source, lines, problems
        self._parser = parser().parse_interactive(lines.code)
        assert self._parser.lexer_thread.state
        self._cursor = self._parser.lexer_thread.state.line_ctr
        self._cursor.char_pos = begin
        self._line = begin  # where the statement, or this line of its block, begins
        self._read = begin  # where the last word or sign that Lark took ends
        self._blocks: list[_Block] = []
        self._pieces: list[str] = []

    @property
    def offset(self) -> int:
        return self._cursor.char_pos

    @property
    def text(self) -> str:
        """The statement on one line, without its `[ours]`."""
        return re.sub(r"(?<! ) *\n\s*", " ", "".join(self._pieces)).strip(" \t;")

    def read(self, most_problems: int) -> Tree[Token] | None:
        is_whole = True
        while len(self._problems) < most_problems:
            try:
                tree = self._to_the_end()
            except UnexpectedInput as failure:
                at = self._blamed(failure.pos_in_stream or 0)
            else:
                # The settings of a block stand without one another, but the parts of any other statement do not.
                return tree if is_whole or any(tree.find_data("block")) else None
            expected = self._parser.accepts()
            self._problems.append(syntax_errors.explain(self._source, self._line, at, expected, bool(self._blocks)))
            self._skip(at)
            if not self._blocks:
                break
            self._forget_member()
            is_whole = False
        return None

    def _to_the_end(self) -> Tree[Token]:
        for token in self._parser.lexer_thread.lex(self._parser.parser_state):
            if token.type != "_END":
                self._take(token)
            elif self._is_end(token.start_pos, token.end_pos):
                self._take_end(token)
                if not self._blocks:
                    break
        tree: Tree[Token] = self._parser.feed_eof()
        return tree

    def _is_end(self, at: int, following: int) -> bool:
        if self._lines.must_end(at, following):
            return True
        return "_END" in self._parser.choices() and not self._lines.goes_on(at, following)

    def _take(self, token: Token) -> None:
        self._parser.feed_token(token)
        if token.type != "OURS":
            self._pieces.append(self._lines.code[self._read : self.offset])
        self._read = self.offset
        if self._blocks:
            block = self._blocks[-1]
            if token.type == "RBRACE":
                self._blocks.pop()
            elif token.type in ("SEMICOLON", "_COMMA"):
                block.member = None
            elif block.member is None:
                block.member = len(self._parser.parser_state.value_stack) - 1
        if token.type == "LBRACE":
            self._blocks.append(_Block(self.offset - 1))

    def _take_end(self, token: Token) -> None:
        self._parser.feed_token(token)
        self._line = self.offset
        if not self._blocks:
            return
        if self._lines.begins_statement(self.offset):
            self._close_blocks(token)
        elif self._blocks[-1].member is not None:
            self._blocks[-1].member = None
            if not self._lines.code.startswith("}", self.offset):
                self._pieces.append(";")

    def _close_blocks(self, end: Token) -> None:
        blocks, self._blocks = self._blocks, []
        self._never_closed([block.brace for block in blocks])
        for _ in blocks:
            self._parser.feed_token(end.update("RBRACE", "}"))
        self._parser.feed_token(end)

    def _never_closed(self, braces: list[int]) -> None:
        fix = "add `}` after the block's last line"
        self._problems += [Problem("this `{` is never closed", self._source.place(at), fix) for at in braces[:3]]

    def _blamed(self, at: int) -> int:
        """Where Lark failed, or the end of the line before if that was left unfinished."""
        code = self._lines.code
        if code[at] == "\n":
            return self._read
        line_end = code.find("\n", self._read, at)
        if self._read > self._line and line_end >= 0 and self._lines.seems_to_end(line_end, at):
            return self._read
        return at

    def _skip(self, at: int) -> None:
        """To the end of the line with the error and of any block that it opens, or else of the block that it is in."""
        braces: list[int] = []
        for mark in _BRACE_OR_LINE_END.finditer(self._lines.code, at):
            self._cursor.char_pos = mark.start()
            if mark[0] == "{":
                braces.append(mark.start())
            elif mark[0] == "}" and braces:
                braces.pop()
            elif mark[0] == "}" and self._blocks:
                break
            elif mark[0][0] == "\n":
                if self._lines.begins_statement(mark.end()):
                    break
                if not braces and self._lines.seems_to_end(*mark.span()):
                    break
        self._never_closed(braces)
        self._read = self.offset

    def _forget_member(self) -> None:
        block, state = self._blocks[-1], self._parser.parser_state
        if block.member is not None:
            del state.value_stack[block.member :]
            del state.state_stack[block.member + 1 :]
            block.member = None


class _Builder:
    def __init__(self, source: Source, begin: int, text: str) -> None:
        self._source, self._begin, self._text = source, begin, text

    def said(self, start: Tree[Token]) -> Iterator[Statement | Example]:
        match start.children:
            case [Tree() as tree, Token()]:
                yield from map(_marked, self._statements(tree))
            case [Tree() as tree, *_]:
                yield from self._statements(tree)

    def _statements(self, tree: Tree[Token], prefix: str = "") -> Iterator[Statement | Example]:
        kind, children = str(tree.data), [child for child in tree.children if child is not None]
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
            yield _marked(setting) if len(children) > 2 else setting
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
        else:
            yield self._clause(kind, tuple(map(self._node, children)))

    def _clause(self, kind: str, parts: tuple[Node, ...]) -> Statement:
        kinds = [part.kind for part in parts]
        place = self._source.place(self._begin, len(kind))
        if kind == "define" or kinds[:1] == ["label"] or kinds[:2] == ["name", "fields"]:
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
        if kind == "fields":
            brace, *fields = parts
            return Node(kind, "", brace.place, tuple(fields))
        head = parts.pop(1 if kind == "binary" else 0)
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

    def _place(self, token: Token, width: int = 1) -> Place:
        return self._source.place(token.start_pos or 0, width)


def _marked(said: Statement | Example) -> Statement | Example:
    return evolve(said, text=f"{said.text} [ours]", ours=True) if isinstance(said, Statement) else said


def _too_deep(place: Place) -> RulekitError:
    return error(f"this is nested more than {limits.NESTING} deep, which is the limit", place, "write it more simply")
