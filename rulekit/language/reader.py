"""Feeds one statement to Lark, and recovers from syntax errors."""

import re

from attrs import define
from lark import Token, Tree, UnexpectedInput

from rulekit.base.errors import Problem
from rulekit.language import syntax_errors
from rulekit.language.grammar import parser
from rulekit.language.lines import Lines
from rulekit.language.source import Source

_BRACE_OR_LINE_END = re.compile(r'"(?:[^"\\\n]|\\.)*"?|[{}]|\n\s*')


@define
class _Block:
    brace: int  # the offset of its `{`
    member: int | None = None  # the height of the parser's stack below the member that is being read


class Reader:
    """Reads the statement at `begin` with Lark. After an error inside a block, it goes on from the next line."""

    def __init__(self, source: Source, lines: Lines, begin: int, problems: list[Problem]) -> None:
        self._source = source
        self._lines = lines
        self._problems = problems
        self._parser = parser().parse_interactive(lines.code)
        assert self._parser.lexer_thread.state
        self._cursor = self._parser.lexer_thread.state.line_ctr
        self._cursor.char_pos = begin
        self._line_start = begin  # where the statement, or this line of its block, begins
        self._read_end = begin  # where the last word or sign that Lark took ends
        self._blocks: list[_Block] = []
        self._pieces: list[str] = []

    @property
    def offset(self) -> int:
        return self._cursor.char_pos

    @property
    def text(self) -> str:
        """Return the statement on one line, without its `[ours]`."""
        return re.sub(r"(?<! ) *\n\s*", " ", "".join(self._pieces)).strip(" \t;")

    def read(self, most_problems: int) -> Tree[Token] | None:
        """Return the statement's tree, or None if its errors make it unusable."""
        is_whole = True
        while len(self._problems) < most_problems:
            try:
                tree = self._parse_to_end()
            except UnexpectedInput as failure:
                at = self._error_offset(failure.pos_in_stream or 0)
            else:
                # A block of settings can be used without its faulty members. Any other faulty statement is dropped.
                return tree if is_whole or any(tree.find_data("block")) else None
            expected = self._parser.accepts()
            self._problems.append(
                syntax_errors.explain(self._source, self._line_start, at, expected, bool(self._blocks))
            )
            self._skip(at)
            if not self._blocks:
                break
            self._forget_member()
            is_whole = False
        return None

    def _parse_to_end(self) -> Tree[Token]:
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
            self._pieces.append(self._lines.code[self._read_end : self.offset])
        self._read_end = self.offset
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
        self._line_start = self.offset
        if not self._blocks:
            return
        if self._lines.begins_statement(self.offset):
            self._close_blocks(token)
        elif self._blocks[-1].member is not None:
            self._blocks[-1].member = None
            if not self._lines.code.startswith("}", self.offset):
                self._pieces.append(";")

    def _close_blocks(self, end: Token) -> None:
        """Report the blocks that are still open at the end of a statement, and close them so that parsing goes on."""
        blocks = self._blocks
        self._blocks = []
        self._report_unclosed([block.brace for block in blocks])
        for _ in blocks:
            self._parser.feed_token(end.update("RBRACE", "}"))
        self._parser.feed_token(end)

    def _report_unclosed(self, braces: list[int]) -> None:
        fix = "add `}` after the block's last line"
        self._problems += [Problem("this `{` is never closed", self._source.place(at), fix) for at in braces[:3]]

    def _error_offset(self, at: int) -> int:
        """Return where Lark failed, or the end of the line before if that line was left unfinished."""
        code = self._lines.code
        if code[at] == "\n":
            return self._read_end
        line_end = code.find("\n", self._read_end, at)
        if self._read_end > self._line_start and line_end >= 0 and self._lines.seems_to_end(line_end, at):
            return self._read_end
        return at

    def _skip(self, at: int) -> None:
        """Skip the rest of the line with the error, and any block that it opens. Stop early if its own block ends."""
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
        self._report_unclosed(braces)
        self._read_end = self.offset

    def _forget_member(self) -> None:
        """Take the block's unfinished member off the parser's stacks."""
        block = self._blocks[-1]
        state = self._parser.parser_state
        if block.member is not None:
            del state.value_stack[block.member :]
            del state.state_stack[block.member + 1 :]
            block.member = None
