"""Every way in which some tiles can lie on the table."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import JOKER, Meld, Table, Tile, has_plain_tile, tiles_of, without

# One unit is about the work of looking at one meld.
_WORK = {
    "little": 1_500,  # property tests and `diff`
    "usual": 1_500,  # bots
    "aside": 3_000,  # a remark on a refusal
    "great": 200_000,  # `solve` and `judge`
}


class OutOfBudget(Exception):
    """A search has run out of budget."""


class WorkBudget:
    """The work that a search through layouts or steps may still do. Overspending raises `OutOfBudget`."""

    def __init__(self, effort: str) -> None:
        self._left = _WORK[effort]

    def spend(self, units: int) -> None:
        self._left -= units
        if self._left < 0:
            raise OutOfBudget


class Layouts:
    """Finds the tables that can be made of some melds. It always places the lowest tile that is left."""

    def __init__(self, melds: Iterable[Meld], budget: WorkBudget | None = None) -> None:
        self._budget = budget
        self._beginning_with: dict[Tile, list[tuple[Meld, list[Tile]]]] = {}
        self._useful: set[Tile] = set()
        for meld in melds:
            tiles = tiles_of([meld])
            self._beginning_with.setdefault(tiles[0], []).append((meld, tiles))
            self._useful.update(tiles)

    def of(self, needed: list[Tile], spare: Sequence[Tile] = ()) -> Iterator[Table]:
        """Yield each table that holds all the `needed` tiles and any of the `spare` ones, with its melds in order."""
        if not self._useful.issuperset(needed):
            return
        tiles = sorted(tile for tile in (*needed, *spare) if tile in self._useful)
        seen = set()
        for table in self._completed((), tiles, list(spare)):
            in_order = tuple(sorted(table))
            if in_order not in seen:
                seen.add(in_order)
                yield in_order

    def _completed(self, table: Table, left: list[Tile], spare: list[Tile]) -> Iterator[Table]:
        """Yield each way to complete a table. The lowest tile that is left is either left out, or put in a meld."""
        if not left:
            yield table
            return
        lowest = left[0]
        if lowest in spare:
            yield from self._completed(table, left[1:], without(spare, [lowest]))
        for meld, tiles in self._beginning_with.get(lowest, ()):
            if self._budget:
                self._budget.spend(1)
            rest = without(left, tiles)
            if len(rest) + len(tiles) == len(left):
                yield from self._completed((*table, meld), rest, spare)


def melds_among(shapes: Shapes, tiles: list[Tile], budget: WorkBudget) -> Iterator[Meld]:
    """Yield the melds that some tiles could make, except those that hold only jokers."""
    for meld in shapes.melds(Counter(sorted(tiles)), tiles.count(JOKER)):
        budget.spend(1)
        if has_plain_tile(meld):
            yield meld
