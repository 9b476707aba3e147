"""The small changes to a file that are tried in the search for the cause of a flaw."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from attrs import evolve

from rulekit.base.errors import RulekitError
from rulekit.language.citing import is_shipped
from rulekit.language.registry import known_settings
from rulekit.language.rules import Rules
from rulekit.language.syntax import QUOTED, Node, Statement
from rulekit.language.values import TRUTHS, Choice
from rulekit.loading import with_changes

_WORDS_OR_NUMBER = re.compile(rf"{QUOTED}|(?<![\w.])(?<!\w-)(\d+)(?![\w.])")
_LAST_WORDS = re.compile(rf"\s*{QUOTED}$")
_NEVER_REWRITTEN = ("tiles.", "clock.")  # other tiles would make another game, and bots hardly notice the clock


class LineChange(NamedTuple):
    """The rules with one line taken out or, if there is a `text`, rewritten."""

    statement: Statement
    text: str | None
    rules: Rules


def removals(rules: Rules, in_matches: bool) -> list[LineChange]:
    """Return the rules without each line that the author wrote, where they still work without it."""
    found = (_change(rules, statement, None) for statement in _own_lines(rules, in_matches))
    return list(filter(None, found))


def rewrites(rules: Rules, in_matches: bool) -> list[LineChange]:
    """Return the rules with each line that the author wrote changed in one place.

    A setting that a parent also gives is left out: taking it out tries the parent's value, and that is enough.
    """
    found = []
    own_settings = [each for each in rules.statements if each.kind == "own_setting"]
    for statement in [*_own_lines(rules, in_matches), *own_settings]:
        if statement.kind == "setting" and (statement in rules.replaced or statement.name.startswith(_NEVER_REWRITTEN)):
            continue
        found += [_change(rules, statement, text) for text in dict.fromkeys(_rewritten(statement))]
    return list(filter(None, found))


def _own_lines(rules: Rules, in_matches: bool) -> list[Statement]:
    """Return the rules of the variant's own files, and those of any parent that is not a shipped one."""
    files = {each.place.file for each in rules.statements if not is_shipped(each.place.file)}
    return evolve(rules, files=(*rules.files, *files)).removable(in_matches)


def _change(rules: Rules, statement: Statement, text: str | None) -> LineChange | None:
    try:
        return LineChange(statement, text, with_changes(rules, [text] if text else [], [statement]))
    except RulekitError:
        return None


def _rewritten(statement: Statement) -> Iterator[str]:
    """Yield the line with another choice, with one side of an `and` or an `or` left out, or with another number."""
    text = statement.text.removesuffix("[ours]").strip()
    if statement.words:  # the author's words would no longer be true
        text = _LAST_WORDS.sub("", text)
    if statement.kind in ("setting", "own_setting"):
        value = str(statement.parts[0])
        yield from (text.replace(f": {value}", f": {other}", 1) for other in _other_choices(statement.name, value))
    for node in _conjunctions(statement.parts):
        if str(node) in text:
            yield from (text.replace(str(node), side.within(node.binding), 1) for side in node.parts)
    for match in _WORDS_OR_NUMBER.finditer(text):
        if match[1] and int(match[1]):
            number = int(match[1])
            yield from (f"{text[: match.start()]}{other}{text[match.end() :]}" for other in (number // 2, number * 2))


def _other_choices(name: str, value: str) -> list[str]:
    kind = known_settings()[name][0].kind if name in known_settings() else None
    if isinstance(kind, Choice):
        return [word for word in kind.words if word != value]
    if value in TRUTHS:
        return ["no" if TRUTHS[value] else "yes"]
    return []


def _conjunctions(nodes: tuple[Node, ...]) -> Iterator[Node]:
    for node in nodes:
        if node.kind == "binary" and node.word in ("and", "or"):
            yield node
        yield from _conjunctions(node.parts)
