"""Text for a terminal. Colour is added last, to text from which every control character has been taken."""

import os
import re
import shutil
import textwrap
import unicodedata
from collections.abc import Iterable, Sequence

import click

from rulekit.base.errors import Place, Problem
from rulekit.tiles.drawing import TILE

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_COLOURS: dict[str, str | int] = {"r": "red", "b": 33, "o": 208, "g": "green", "y": "yellow", "p": "magenta"}
_SEVERITIES = {"error": "red", "warning": "yellow"}
_SHOWN_WIDTH = 120


def safe(text: str) -> str:
    """Users' text cannot move the cursor, or change colours or titles."""
    return _CONTROL.sub("\ufffd", text)


def _tile(match: re.Match[str]) -> str:
    if not match["suit"]:
        return click.style(match[0], bold=True, reverse=True)
    return click.style(match[0], fg=_COLOURS.get(match["suit"]), bold=True)


def echo(text: str = "", err: bool = False) -> None:
    """Print text that is already safe and styled."""
    click.echo(text, err=err, color=False if os.environ.get("NO_COLOR") else None)


def say(*lines: str, err: bool = False) -> None:
    """Print lines, with their tiles in colour."""
    for line in lines:
        echo(TILE.sub(_tile, safe(line)), err)


def columns() -> int:
    return max(40, min(shutil.get_terminal_size((100, 24)).columns, 120))


def wrapped(text: str, indent: str = "", first: str | None = None) -> list[str]:
    first = indent if first is None else first
    options = {"break_long_words": False, "break_on_hyphens": False}
    return textwrap.wrap(text, columns(), initial_indent=first, subsequent_indent=indent, **options) or [first]  # type: ignore[arg-type]


def width_of(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def table(rows: Sequence[Sequence[str]], right: Iterable[int] = (), indent: str = "") -> list[str]:
    """Columns that line up. The last one wraps, under itself if it has room and else under its row."""
    aligned = set(right)
    widths = [max(width_of(row[at]) for row in rows) for at in range(len(rows[0]) if rows else 0)]
    lines = []
    for *cells, last in rows:
        pads = [" " * (width - width_of(cell)) for cell, width in zip([*cells, last], widths, strict=True)]
        head = indent + "".join(
            (pads[at] + cell if at in aligned else cell + pads[at]) + "  " for at, cell in enumerate(cells)
        )
        if len(cells) in aligned:
            lines.append(head + pads[-1] + last)
        elif width_of(head + last) <= columns() or columns() - width_of(head) >= 30:
            lines += wrapped(last, " " * width_of(head), head)
        else:
            lines += [head, *wrapped(last, indent + "    ")]
    return [line.rstrip() for line in lines]


def figure_table(rows: Sequence[Sequence[str]]) -> list[str]:
    """Names, and then columns of figures."""
    return table(rows, right=range(1, len(rows[0])), indent="  ")


def diagnostic(problem: Problem) -> str:
    """A problem with its line, a mark under the place, and the fix."""
    colour = _SEVERITIES[problem.severity]
    lines = [click.style(problem.severity, fg=colour, bold=True) + click.style(f": {safe(problem.message)}", bold=True)]
    places = [place for place in (problem.place, *problem.related) if place]
    gutter = " " * max((len(str(place.line)) for place in places), default=0)
    for place in places:
        lines += _excerpt(place, gutter, click.style("{}", fg=colour) if place is problem.place else "{}")
    for at, fix in enumerate(problem.fix.splitlines()):
        lines.append(f"{gutter} {'      ' if at else '= fix:'} {safe(fix)}")
    return "\n".join(lines)


def _excerpt(place: Place, gutter: str, style: str) -> list[str]:
    if not place.text:
        return [f"{gutter}--> {safe(str(place))}"]
    skipped = max(0, place.column - _SHOWN_WIDTH // 2) if len(place.text) > _SHOWN_WIDTH else 0
    text, at = safe(place.text[skipped : skipped + _SHOWN_WIDTH]).replace("\t", " "), place.column - 1 - skipped
    mark = " " * width_of(text[:at]) + style.format("^" * max(1, width_of(text[at : at + place.width])))
    return [
        f"{gutter}--> {safe(str(place))}:{place.column}",
        f"{place.line:>{len(gutter)}} | {text}",
        f"{gutter} | {mark}",
    ]


def report(problems: Iterable[Problem], err: bool = True) -> None:
    echo("\n\n".join(map(diagnostic, problems)), err)
