"""Prints to a terminal. Colour is added last, to text from which every control character has been taken."""

import os
from collections.abc import Iterable

import click
from rich.cells import cell_len

from rulekit.base.errors import Place, Problem
from rulekit.base.files import safe
from rulekit.documents.tile_colours import TILE, colour_of

_COLOURS: dict[str, str | int] = {"r": "red", "b": 33, "o": 208, "g": "green", "y": "yellow", "p": "magenta"}
_SEVERITIES = {"error": "red", "warning": "yellow"}
_SHOWN_WIDTH = 120


def styled_tile(name: str, colour: str) -> str:
    """Return a tile's name in its colour, which is given as a letter. A tile with no colour is wild."""
    if not colour:
        return click.style(name, bold=True, reverse=True)
    return click.style(name, fg=_COLOURS.get(colour), bold=True)


def echo(text: str = "", err: bool = False) -> None:
    """Print text that is already safe and styled."""
    click.echo(text, err=err, color=False if os.environ.get("NO_COLOR") else None)


def say(*lines: str, err: bool = False) -> None:
    """Print lines of prose. A word that looks like a tile gets that tile's colour."""
    for line in lines:
        echo(TILE.sub(lambda tile: styled_tile(tile[0], colour_of(tile)), safe(line)), err)


def diagnostic(problem: Problem) -> str:
    """Return a problem as text, with its line, a mark under the place, and the fix."""
    colour = _SEVERITIES[problem.severity]
    lines = [click.style(problem.severity, fg=colour, bold=True) + click.style(f": {safe(problem.message)}", bold=True)]
    places = [place for place in (problem.place, *problem.related) if place]
    gutter = " " * max((len(str(place.line)) for place in places), default=0)
    for place in places:
        lines += _excerpt(place, gutter, colour if place is problem.place else None)
    label = "= fix:"
    for fix in problem.fix.splitlines():
        lines.append(f"{gutter} {label} {safe(fix)}")
        label = " " * len(label)
    return "\n".join(lines)


def _excerpt(place: Place, gutter: str, colour: str | None) -> list[str]:
    """Return the lines that name a place and show its text, with a mark under it."""
    if not place.text:
        return [f"{gutter}--> {safe(str(place))}"]
    skipped = max(0, place.column - _SHOWN_WIDTH // 2) if len(place.text) > _SHOWN_WIDTH else 0
    text = safe(place.text[skipped : skipped + _SHOWN_WIDTH]).replace("\t", " ")
    at = place.column - 1 - skipped
    carets = "^" * max(1, cell_len(text[at : at + place.width]))
    if colour:
        carets = click.style(carets, fg=colour)
    mark = " " * cell_len(text[:at]) + carets
    return [
        f"{gutter}--> {safe(str(place))}:{place.column}",
        f"{place.line:>{len(gutter)}} | {text}",
        f"{gutter} | {mark}",
    ]


def report(problems: Iterable[Problem], err: bool = True) -> None:
    echo("\n\n".join(map(diagnostic, problems)), err)
