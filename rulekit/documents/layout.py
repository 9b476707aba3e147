"""Fits text and tables to the width of a terminal."""

import shutil
import textwrap
from collections.abc import Collection, Sequence

from rich.cells import cell_len

from rulekit.base.files import safe

_GAP = 2  # the spaces between two columns
_NARROWEST = 20  # the least width to which the last column is wrapped


def columns() -> int:
    """Return the width to which text is fitted: that of the terminal, but from 40 to 120."""
    return max(40, min(shutil.get_terminal_size((100, 24)).columns, 120))


def wrapped(text: str, indent: str = "", first: str | None = None) -> list[str]:
    """Return a text as lines that fit the terminal. `first` replaces the indent of the first line."""
    first = indent if first is None else first
    lines = textwrap.wrap(
        text, columns(), initial_indent=first, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    return lines or [first]


def table(rows: Sequence[Sequence[str]], right: Collection[int] = (), indent: str = "") -> list[str]:
    """Return the lines of a table. The columns in `right` are right-aligned; if the last is not, it wraps."""
    from rich.console import Console  # most commands print no table, and start sooner without it
    from rich.table import Table
    from rich.text import Text

    if not rows:
        return []
    last_column = len(rows[0]) - 1
    widths = [_width_of_column(rows, at) for at in range(last_column)]
    last_width = _width_of_column(rows, last_column)
    taken = sum(widths) + _GAP * len(widths)
    if last_column not in right:
        longest_word = max((cell_len(word) for row in rows for word in row[-1].split()), default=0)
        last_width = min(last_width, max(columns() - len(indent) - taken, _NARROWEST, longest_word))

    grid = Table.grid(padding=(0, _GAP, 0, 0))
    for at, width in enumerate([*widths, last_width]):
        grid.add_column(justify="right" if at in right else "left", width=width)
    for row in rows:
        grid.add_row(*(Text(safe(cell)) for cell in row))
    # On a dumb terminal rich ignores a width that comes without a height.
    lines = Console(width=taken + last_width + _GAP, height=len(rows)).render_lines(grid, pad=False)
    return [(indent + "".join(part.text for part in line)).rstrip() for line in lines]


def _width_of_column(rows: Sequence[Sequence[str]], column: int) -> int:
    return max(cell_len(safe(row[column])) for row in rows)
