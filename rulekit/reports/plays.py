"""A play as lines that a person can follow."""

import re
from collections.abc import Sequence

from rulekit.tiles.tile import without

_BETWEEN = " | "


def numbered_lines(items: Sequence[str]) -> list[str]:
    return [f"{number}. {item}" for number, item in enumerate(items, 1)]


def with_changes_marked(before: str, after: str) -> str:
    """The table after a play, with each meld that is new or changed in brackets."""
    melds = after.split(_BETWEEN)
    changed = without(melds, before.split(_BETWEEN))
    marked = []
    for meld in reversed(melds):  # of two equal melds, the later is the new one
        if meld in changed:
            changed.remove(meld)
            meld = f"[{meld}]"
        marked.append(meld)
    return _BETWEEN.join(reversed(marked))


def key_to_numbers(before: str, moves: Sequence[str]) -> list[str]:
    """A line on the melds that the moves name, if they name any."""
    melds = before.split(_BETWEEN) if before else []
    places = [word for move in moves if not move.startswith("take") for word in re.findall(r"(?<!\S)\d+(?!\S)", move)]
    named = sorted(set(map(int, places)))
    parts = [f"({at}) {melds[at - 1]}" for at in named if at <= len(melds)]
    if named and named[-1] > len(melds):
        parts.append(f"new ones from ({len(melds) + 1})")
    return [f"melds: {', '.join(parts)}"] if parts else []
