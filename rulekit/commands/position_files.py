"""Reads the file of `--positions`: JSON Lines, or JSON that is spread over several lines."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from rulekit.base.errors import error
from rulekit.base.files import lines_of
from rulekit.engine import Position

_FIX = 'write one object a line, as in {"table": "r1 r2 r3", "rack": "r4"}, or an array of such objects'
_STRAIGHT_QUOTES = {0x201C: '"', 0x201D: '"'}  # a word processor curls them
_BETWEEN_OBJECTS = re.compile(r"[\s,\[\]]*")
_LINE_WITH_AN_OBJECT = re.compile(r"\n[ \t]*\{")


def position_texts(name: str) -> Iterator[tuple[int, str]]:
    """Yield the JSON text of each position, with the number of the line on which it begins."""
    lines = ((number, line) for number, line in enumerate(lines_of(name), 1) if line.strip())
    first = next(lines, None)
    if not first:
        return
    _, first_line = first
    if first_line.lstrip().startswith("[") or first_line.strip() == "{":
        yield from _objects_among([first, *lines])
    else:  # each line is answered as it comes, so that another program can wait for the answer
        yield from chain([first], lines)


def _objects_among(lines: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Yield the objects of an array or a series. After a mistake, go on at the next line that begins with `{`."""
    text = "".join(line for _, line in lines).translate(_STRAIGHT_QUOTES)
    row = end = 0
    begin = _next_value(text, 0)
    while begin < len(text):
        row += text.count("\n", end, begin)
        end = _end_of_value(text, begin)
        yield lines[row][0], text[begin:end]
        row += text.count("\n", begin, end)
        begin = _next_value(text, end)


def _next_value(text: str, at: int) -> int:
    gap = _BETWEEN_OBJECTS.match(text, at)
    return gap.end() if gap else at


def _end_of_value(text: str, begin: int) -> int:
    with suppress(ValueError, RecursionError):
        value, end = json.JSONDecoder().raw_decode(text, begin)
        if isinstance(value, dict):
            return end
    following = _LINE_WITH_AN_OBJECT.search(text, begin)
    return following.start() if following else len(text)


def read_position(text: str) -> Position:
    try:
        row = json.loads(text)
    except (ValueError, RecursionError) as failure:
        try:
            row = json.loads(text.translate(_STRAIGHT_QUOTES))
        except (ValueError, RecursionError):
            raise error(f"this line is not JSON: {getattr(failure, 'msg', 'it is too large')}", fix=_FIX) from None
    if not isinstance(row, dict):
        raise error("this line is not a position", fix=_FIX)
    return row
