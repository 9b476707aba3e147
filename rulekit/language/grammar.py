"""The Lark parser: the core grammar, extended by every installed mechanic."""

import hashlib
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import lark
from lark.lark import PostLex
from lark.lexer import PatternRE, PatternStr, TerminalDef

from rulekit.base.errors import error
from rulekit.base.files import cache_folder, data_folder
from rulekit.language.registry import installed

CORE_STATEMENTS = {
    "variant": "variant kitchen extends classic",
    "extends": "extends classic, opening-50",
    "title": 'title "How we play at home"',
    "source": 'source "The 1999 rule book"',
    "note": 'note "The loser washes up"',
    "use": "use river",
    "drop": "drop one-joker",
    "define": "define long: tiles > 5",
    "setting": 'setting purse: 3 "coins at the start"',
    "example": 'example "a run of three" { rack: r1 r2 r3; after: r1 r2 r3; expect: legal }',
}
_TAKE_A_COLON = CORE_STATEMENTS.keys() - {"note", "setting"}


@cache
def usages() -> dict[str, str]:
    """Return each word that begins a statement, with a line that shows its use."""
    added = {word: usage for mechanic in installed().values() for word, usage in mechanic.statements.items()}
    return CORE_STATEMENTS | added


@cache
def parser() -> lark.Lark:
    folder = data_folder("grammar")
    texts = [(folder / name).read_text("utf-8") for name in ("core.lark", "expression.lark")]
    text = "\n".join([*texts, *(mechanic.grammar for mechanic in installed().values())])
    inputs = f"{text}{Path(__file__).stat().st_mtime}{lark.__version__}{sys.version}"
    key = hashlib.sha256(inputs.encode()).hexdigest()[:16]
    cache_path = cache_folder()
    try:
        saved = str(cache_path / f"grammar-{key}") if cache_path else False
        return lark.Lark(text, parser="lalr", edit_terminals=_whole_word, postlex=_LineEndsAnywhere(), cache=saved)
    except lark.LarkError as failure:
        raise error(f"an installed mechanic's grammar does not fit the language: {failure}") from None


class _LineEndsAnywhere(PostLex):
    """Makes the lexer give every line end, even in mid-statement. By default it gives only the expected tokens."""

    always_accept = ("_END",)

    def process(self, stream: Iterator[lark.Token]) -> Iterator[lark.Token]:
        return stream


def _whole_word(terminal: TerminalDef) -> None:
    """Make a keyword match only as a whole word, in upper or lower case."""
    if isinstance(terminal.pattern, PatternStr) and terminal.pattern.value[0].isalpha():
        word = terminal.pattern.value
        # Before a colon or a brace a word names a setting, so a new keyword cannot break an old setting.
        as_setting = "" if word in _TAKE_A_COLON else r"|\s*[:={]"
        terminal.pattern = PatternRE(rf"(?i:{word.replace('-', '[-_]')})(?![\w.-]{as_setting})", raw=f'"{word}"')
        terminal.priority = 2
