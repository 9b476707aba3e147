"""Every way in which some tiles can lie on the table."""

from collections import Counter
from collections.abc import Iterator

from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import JOKER, Meld, Table, Tile, has_plain_tile, tiles_of, without

# One unit is about the work of looking at one meld.
_WORK = {
    "little": 1_500,  # property tests and `diff`
    "usual": 1_500,  # bots
    "aside": 3_000,  # a remark on a refusal
    "great": 200_000,  # `solve` and `judge`
}


class OutOfWork(Exception):
    """A search has met its budget."""


class Work:
    def __init__(self, effort: str) -> None:
        self._left = _WORK[effort]

    def spend(self, units: int) -> None:
        self._left -= units
        if self._left < 0:
            raise OutOfWork


def layouts(shapes: Shapes, needed: list[Tile], spare: list[Tile], work: Work, is_local: bool) -> Iterator[Table]:
    """Of all the `needed` tiles, and any of the `spare` ones. If it `is_local`, no meld is of spare tiles alone."""
    tiles = sorted(needed + spare)
    beginning_with: dict[Tile, list[tuple[Meld, list[Tile]]]] = {}
    for meld in shapes.melds(Counter(tiles), tiles.count(JOKER)):
        work.spend(1)
        own = tiles_of([meld])
        if has_plain_tile(meld) and not (is_local and set(needed).isdisjoint(own)):
            beginning_with.setdefault(own[0], []).append((meld, own))

    def completed(table: Table, left: list[Tile], may_skip: list[Tile]) -> Iterator[Table]:
        """The lowest tile that is left stays on the rack, or lies in a meld."""
        if not left:
            yield table
            return
        lowest = left[0]
        if lowest in may_skip:
            yield from completed(table, left[1:], without(may_skip, [lowest]))
        for meld, own in beginning_with.get(lowest, ()):
            work.spend(1)
            rest = without(left, own)
            if len(rest) + len(own) == len(left):
                yield from completed((*table, meld), rest, may_skip)

    useful = {tile for melds in beginning_with.values() for _, own in melds for tile in own}
    if not useful.issuperset(needed):
        return
    seen = set()
    for table in completed((), [tile for tile in tiles if tile in useful], spare):
        in_order = tuple(sorted(table))
        if in_order not in seen:
            seen.add(in_order)
            yield in_order
