"""The kinds of meld that a `meld` statement can define, by a size, a pattern of numbers and a pattern of suits."""

from collections.abc import Iterable, Iterator
from itertools import combinations, combinations_with_replacement, permutations, product

from attrs import frozen

from rulekit.tiles.tile import Meld, numbered
from rulekit.tiles.tileset import TileSet

NUMBERS = {"same": "of one number", "rising": "of consecutive numbers", "any": "of any numbers"}
SUITS = {
    "same": "all of one suit",
    "different": "all in different suits",
    "alternating": "in two suits that take turns",
    "any": "in any suits",
}
_Line = tuple[int, ...]  # the numbers of a row of tiles, or its suits


@frozen
class Pattern:
    sizes: range
    numbers: str
    step: int  # the difference between one number and the next
    suits: str

    @property
    def is_sequence(self) -> bool:
        return self.numbers == "rising"

    @property
    def description(self) -> str:
        fewest, most = self.sizes[0], self.sizes[-1]
        count = fewest if fewest == most else f"{fewest} to {most}"
        numbers = f"whose numbers rise by {self.step}" if self.step > 1 else NUMBERS[self.numbers]
        return f"{count} tiles {numbers}, {SUITS[self.suits]}"

    def rows(self, tileset: TileSet) -> Iterator[Meld]:
        """Yield every row of tiles that fits, however many copies it takes. Some rows come in several orders."""
        for size in self.sizes:
            if not any(self._suit_lines(tileset.suits, size)):
                return  # there are too few suits, and the lines of numbers may be very many
            for numbers in self._number_lines(range(1, tileset.numbers + 1), size):
                for suits in self._suit_lines(tileset.suits, size):
                    yield tuple(map(numbered, numbers, suits))

    def _number_lines(self, numbers: range, size: int) -> Iterable[_Line]:
        if self.numbers == "same":
            return [(each,) * size for each in numbers]
        if self.numbers == "any":
            return combinations_with_replacement(numbers, size)
        lines = [tuple(numbers[first :: self.step][:size]) for first in range(len(numbers))]
        return [line for line in lines if len(line) == size]

    def _suit_lines(self, suits: _Line, size: int) -> Iterable[_Line]:
        if self.suits == "same":
            return [(each,) * size for each in suits]
        if self.suits == "alternating":
            turns = [(pair * size)[:size] for pair in permutations(suits, 2)]
            return turns if self.numbers != "any" else _in_any_order(turns)
        if self.numbers == "same":  # the order of the suits does not matter
            choose = combinations if self.suits == "different" else combinations_with_replacement
            return choose(suits, size)
        return permutations(suits, size) if self.suits == "different" else product(suits, repeat=size)

    def obstacle(self, tileset: TileSet) -> str:
        """Return the reason why no tiles of a tile set fit this pattern."""
        size = self.sizes[0]
        suits = len(tileset.suits)
        if self.suits == "different" and size > suits:
            return f"it needs {size} different suits, but there are {suits}"
        if self.suits == "alternating" and suits < 2:
            return "it needs two suits, but there is one"
        if self.is_sequence:
            highest = 1 + (size - 1) * self.step
            return f"from 1 it would reach {highest}, but the numbers stop at {tileset.numbers}"
        return f"even with every joker, it needs more than the {tileset.copies} copies that each tile has"


def _in_any_order(lines: list[_Line]) -> Iterator[_Line]:
    """Yield every order of each line of two suits.

    If any numbers are allowed, the tiles can always be put in an order in which the suits take turns.
    """
    for line in lines:
        first, second = line[:2]
        for places in combinations(range(len(line)), line.count(first)):
            yield tuple(first if place in places else second for place in range(len(line)))
