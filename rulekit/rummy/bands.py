"""The values of the tiles, as the rows of a small table for the rule sheet."""

from collections.abc import Callable
from itertools import groupby

from rulekit.tiles.tile import Tile, numbered
from rulekit.tiles.tileset import TileSet


def bands(tileset: TileSet, value: Callable[[Tile], int]) -> tuple[tuple[str, str], ...]:
    """Return each range of numbers that have the same value, together with that value, both as text."""
    numbers = range(1, tileset.numbers + 1)
    values = {number: value(numbered(number, tileset.suits[0])) for number in numbers}

    def counts(number: int) -> str:
        is_its_number = values[number] == number and any(values.get(each) == each for each in (number - 1, number + 1))
        return "its number" if is_its_number else str(values[number])

    rows = []
    for text, band in groupby(numbers, counts):
        first, *others = band
        rows.append((f"{first} to {others[-1]}" if others else str(first), text))
    return tuple(rows)
