"""Changes the text of a variant file in one place, and leaves its comments and its layout as they are."""

import re

from rulekit.base.errors import Place, Problem, error
from rulekit.base.files import clean
from rulekit.language.parser import parse
from rulekit.language.source import Source
from rulekit.language.syntax import Example, File, Node, Statement

_NAME_AND_COLON = re.compile(r"[\w.-]+\s*[:=]\s*")
_MAY_END_A_VALUE = re.compile(r'\s*(?:[;,}\n\["]|\Z)')
_AFTER_A_SETTING = re.compile(r"(?:[ \t]*\[ *ours *\])?(?:[ \t]*[;,])?", re.I)


def parsed(text: str) -> File:
    """Return as much of a text as can be read."""
    return parse(Source(text, ""), [])


def with_setting(text: str, name: str, value: str) -> str:
    """Return a file's text with a setting changed where the file gives it, or else with a new line for it."""
    text = clean(text)
    if "#" in value or _value_of(value) is None:
        raise error(f"`{value[:60]}` cannot be read as a value for `{name}`")
    statement = _statement_for(text, name, ("setting", "own_setting"))
    if not statement:
        return with_rules(text, f"{name}: {value.strip()}")
    start, end = _span_of_value(text, statement)
    return _replaced(text, start, end, value.strip())


def without_setting(text: str, name: str) -> str:
    """Return a file's text without its line for a setting, so that the inherited value holds again."""
    text = clean(text)
    statement = _statement_for(text, name, ("setting",))
    if not statement:
        return text
    _, end = _span_of_value(text, statement)
    trailing = _AFTER_A_SETTING.match(text, end)
    assert trailing
    lines = _replaced(text, _offset(text, statement.place), trailing.end(), "").split("\n")
    row = statement.place.line - 1
    if not lines[row].strip():
        del lines[row]
    return "\n".join(lines)


def with_rules(text: str, rules: str) -> str:
    """Return a file's text with more lines. They go before the examples, and before any comment on the first one."""
    lines = clean(text).rstrip().split("\n")
    row = min((example.place.line - 1 for example in parsed(text).examples), default=len(lines))
    if row < len(lines) and not lines[row].lstrip().lower().startswith("example"):
        row = len(lines)  # the example shares its line with a rule
    while 0 < row < len(lines) and lines[row - 1].strip()[:1] in ("", "#"):
        row -= 1
    return "\n".join([*lines[:row], rules.strip(), *lines[row:]]) + "\n"


def with_example(text: str, example: str) -> str:
    return f"{clean(text).rstrip()}\n\n{example.strip()}\n"


def without_item(text: str, item: Statement | Example) -> str:
    """Return a file's text without the lines of one of its rules or examples."""
    lines = clean(text).split("\n")
    start = item.place.line - 1
    end = next(end for end in range(start + 1, len(lines) + 1) if _holds_whole("\n".join(lines[start:end]), item))
    if isinstance(item, Example) and start > 0 and not lines[start - 1].strip():
        start -= 1
    return "\n".join([*lines[:start], *lines[end:]])


def _holds_whole(text: str, item: Statement | Example) -> bool:
    if isinstance(item, Example):
        return Source(text, "").code.rstrip(" ;,").endswith("}")
    return any(each.text == item.text for each in parsed(text).statements)


def _statement_for(text: str, name: str, kinds: tuple[str, ...]) -> Statement | None:
    found = [each for each in parsed(text).statements if each.kind in kinds and each.name == name]
    return found[-1] if found else None


def _offset(text: str, place: Place) -> int:
    earlier_lines = text.split("\n")[: place.line - 1]
    return sum(len(line) + 1 for line in earlier_lines) + place.column - 1


def _span_of_value(text: str, statement: Statement) -> tuple[int, int]:
    """Return where a setting's value begins and ends. It is the shortest stretch that reads as the same value."""
    code = Source(text, "").code
    head = _NAME_AND_COLON.match(code, _offset(text, statement.place))
    assert head
    start = head.end()
    for end in range(start + 1, len(code) + 1):
        if _MAY_END_A_VALUE.match(code, end) and _value_of(code[start:end]) == statement.parts[0]:
            return start, end
    raise error(f"`{statement.name}` is written in a way that can be changed only in the text itself")


def _value_of(text: str) -> Node | None:
    """Return the value that a text stands for, or None if it is anything but one value."""
    problems: list[Problem] = []
    file = parse(Source(f"name: {text}", ""), problems)
    if problems or file.examples or len(file.statements) != 1:
        return None
    return file.statements[0].parts[0]


def _replaced(text: str, start: int, end: int, new: str) -> str:
    """Return a text with one stretch replaced. Any comments within that stretch move to the end of its line."""
    code = Source(text, "").code
    comments = [f"  {found[0]}" for found in re.compile("#.*").finditer(text, start, end) if code[found.start()] == " "]
    rest_of_line, line_end, later_lines = text[end:].partition("\n")
    return text[:start] + new + rest_of_line + "".join(comments) + line_end + later_lines
