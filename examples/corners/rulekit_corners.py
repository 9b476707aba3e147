"""A kind of meld that the `meld` statement cannot say: the lowest, the middle and the highest number of a suit."""

from collections.abc import Iterator

from attrs import frozen

from rulekit.plugin import Meld, MeldMechanic, TileSet, numbered


@frozen(kw_only=True)
class Corner(MeldMechanic):
    name = "corner"
    description = "the lowest, the middle and the highest number of one suit"
    is_sequence = True

    def rows(self, tileset: TileSet) -> Iterator[Meld]:
        numbers = 1, (1 + tileset.numbers) // 2, tileset.numbers
        for suit in tileset.suits:
            yield tuple(numbered(number, suit) for number in numbers)
