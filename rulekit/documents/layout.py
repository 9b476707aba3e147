"""Fits text and tables to the width of a terminal."""

import shutil
import textwrap
from collections.abc import Collection, Sequence

from rich.cells import cell_len

from rulekit.base.files import safe

_GAP, _NARROWEST = 2, 20  # between columns, and of one that wraps


def columns() -> int:
    return max(40, min(shutil.get_terminal_size((100, 24)).columns, 120))


def wrapped(text: str, indent: str = "", first: str | None = None) -> list[str]:
    first = indent if first is None else first
    options = {"break_long_words": False, "break_on_hyphens": False}
    return textwrap.wrap(text, columns(), initial_indent=first, subsequent_indent=indent, **options) or [first]  # type: ignore[arg-type]


def table(rows: Sequence[Sequence[str]], right: Collection[int] = (), indent: str = "") -> list[str]:
    """TwoColumns that line up. The last one wraps under itself, unless it is of figures."""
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
