"""How a game is shown to a person."""

from collections.abc import Iterable, Sequence

import click
from attrs import define

from rulekit.base.errors import error
from rulekit.base.files import safe
from rulekit.documents.layout import columns, table
from rulekit.engine import GAP, Game, Line, State
from rulekit.play.picture import result_sentence
from rulekit.terminal.output import echo, styled_tile
from rulekit.tiles.tile import Tile, in_rack_order

_INDENT = " " * len("Table: ")
_BY_NUMBER = ("number", "numbers", "rank")
_BY_SUIT = ("suit", "suits", "colour", "color")


@define
class Display:
    """A person's preferences for the display, which last from turn to turn."""

    by_number: bool = False

    def sort(self, words: str) -> None:
        order = words.lower().removeprefix("by").strip()
        if not order:
            self.by_number = not self.by_number
        elif order in _BY_NUMBER + _BY_SUIT:
            self.by_number = order in _BY_NUMBER
        else:
            raise error(f"a rack cannot be sorted by `{order[:40]}`", fix="Type sort number, or sort suit.")


def show(game: Game, lines: Iterable[Line]) -> None:
    """Print the lines of a picture. A long line breaks between its entries if it can, so that no meld is cut in two."""
    for line in lines:
        text = "".join(_styled(game, part) for part in line).rstrip()
        for row in _filled(text.split(GAP), GAP):
            for each in _filled(row.split(" "), " "):
                echo(each)


def _styled(game: Game, part: str | tuple[Tile, ...]) -> str:
    if isinstance(part, str):
        return safe(part)
    tileset = game.tileset
    words = []
    for tile in part:
        name = safe(tileset.name(tile))
        is_plain = not tileset.is_wild(tile) and not tileset.colour(tile)  # such as a surprise
        words.append(name if is_plain else styled_tile(name, tileset.colour(tile)))
    return " ".join(words)


def _filled(pieces: list[str], gap: str) -> list[str]:
    """Join pieces into as few rows as fit the screen. Every row but the first is indented."""
    rows = [pieces[0]]
    for piece in pieces[1:]:
        longer = rows[-1] + gap + piece
        if len(click.unstyle(longer)) <= columns():
            rows[-1] = longer
        else:
            rows.append(_INDENT + piece)
    return rows


def ending(game: Game, state: State, players: Sequence[str]) -> list[str]:
    """Return the lines that say who won a deal, with each seat's score and rack."""
    game = game.pictured(state)
    outcome = game.outcome(state)
    rows = [
        [f"seat {seat + 1}", name, f"{outcome.scores[seat]:+g}", game.tileset.text(in_rack_order(state.racks[seat]))]
        for seat, name in enumerate(players)
        if seat in state.seats
    ]
    return [result_sentence(game, state, lambda seat: f"seat {seat + 1}"), *table(rows, [2], "  ")]
