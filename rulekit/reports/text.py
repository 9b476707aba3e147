"""Text for a terminal. Colour is added last, to text from which every control character has been taken."""

import os
import re
import shutil
import textwrap
from collections.abc import Collection, Iterable, Sequence

import click
from rich.cells import cell_len

from rulekit.base.errors import Place, Problem
from rulekit.base.files import safe
from rulekit.tiles.drawing import TILE, colour_of

_COLOURS: dict[str, str | int] = {"r": "red", "b": 33, "o": 208, "g": "green", "y": "yellow", "p": "magenta"}
_SEVERITIES = {"error": "red", "warning": "yellow"}
_SHOWN_WIDTH = 120
_GAP, _NARROWEST = 2, 20  # between columns, and of one that wraps


def _tile(match: re.Match[str]) -> str:
    if not colour_of(match):
        return click.style(match[0], bold=True, reverse=True)
    return click.style(match[0], fg=_COLOURS.get(colour_of(match)), bold=True)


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


def table(rows: Sequence[Sequence[str]], right: Collection[int] = (), indent: str = "") -> list[str]:
    """Columns that line up. The last one wraps under itself, unless it is of figures."""
    from rich.console import Console  # most commands print no table, and start sooner without it
    from rich.table import Table
    from rich.text import Text

    if not rows:
        return []
    *widths, widest = (max(cell_len(safe(row[at])) for row in rows) for at in range(len(rows[0])))
    taken = sum(widths) + _GAP * len(widths)
    if len(widths) not in right:
        longest_word = max((cell_len(word) for row in rows for word in row[-1].split()), default=0)
        widest = min(widest, max(columns() - len(indent) - taken, _NARROWEST, longest_word))

    grid = Table.grid(padding=(0, _GAP, 0, 0))
    for at, width in enumerate([*widths, widest]):
        grid.add_column(justify="right" if at in right else "left", width=width)
    for row in rows:
        grid.add_row(*(Text(safe(cell)) for cell in row))
    # On a dumb terminal rich ignores a width that comes without a height.
    lines = Console(width=taken + widest + _GAP, height=len(rows)).render_lines(grid, pad=False)
    return [(indent + "".join(part.text for part in line)).rstrip() for line in lines]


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
    mark = " " * cell_len(text[:at]) + style.format("^" * max(1, cell_len(text[at : at + place.width])))
    return [
        f"{gutter}--> {safe(str(place))}:{place.column}",
        f"{place.line:>{len(gutter)}} | {text}",
        f"{gutter} | {mark}",
    ]


def report(problems: Iterable[Problem], err: bool = True) -> None:
    echo("\n\n".join(map(diagnostic, problems)), err)
