"""A play as lines that a person can follow."""

from collections.abc import Sequence

from rulekit.engine import Game, Line
from rulekit.play.moves import Move
from rulekit.rummy.melds import shapes_of
from rulekit.tiles.tile import Table, without


def numbered_lines(items: Sequence[str]) -> list[str]:
    return [f"{number}. {item}" for number, item in enumerate(items, 1)]


def with_changes_marked(game: Game, before: Table, after: Table) -> list[Line]:
    """Return the melds after a play, with brackets round each one that is new or changed."""
    changed = without(after, before)
    entries: list[Line] = []
    for meld in reversed(after):  # of two equal melds, the later is the new one
        tiles = shapes_of(game).as_written(meld)
        if meld in changed:
            changed.remove(meld)
            entries.append(("[", tiles, "]"))
        else:
            entries.append((tiles,))
    return entries[::-1]


def key_to_numbers(game: Game, before: Table, moves: Sequence[Move]) -> list[str]:
    """Return lines that explain the numbers by which some moves name melds, or no lines if they name none."""
    named = sorted({each for move in moves for each in (move.source, move.target) if isinstance(each, int)})
    parts = [f"({at}) {shapes_of(game).text(before[at - 1])}" for at in named if at <= len(before)]
    lines = [f"The moves name melds by number: {', '.join(parts)}"] if parts else []
    if named and named[-1] > len(before):
        lines.append(f"The first new meld gets the number {len(before) + 1}.")
    return lines
