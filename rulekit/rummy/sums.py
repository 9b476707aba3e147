"""Numbers that add up over a play. The solver can keep any of them within limits."""

from collections.abc import Callable, Sequence
from math import inf
from typing import NamedTuple

from attrs import frozen

from rulekit.rummy.actions import TableChange
from rulekit.rummy.growth import origins
from rulekit.tiles.tile import Meld, Tile


@frozen(eq=False)
class Sum:
    """A number to which each tile laid, each meld made and each old meld changed adds something.

    Each field is a function that returns what one item adds:

    - `laid` is called with each tile laid. A joker is pinned to the tile that it stands for.
    - `made` is called with each new meld.
    - `changed` is called with each old meld that is changed, and with the number of equal melds that were changed
      before it, because equal melds may have different owners.
    - `grown` is called with each old meld that only grew, and with the new meld that it became.
    """

    laid: Callable[[Tile], int] | None = None
    made: Callable[[Meld], int] | None = None
    changed: Callable[[Meld, int], int] | None = None
    grown: Callable[[Meld, Meld], int] | None = None  # a sum that has this also has `made`

    def of(self, change: TableChange) -> int:
        total = 0
        if self.laid:
            total += sum(map(self.laid, change.placed))
        if self.made:
            total += sum(map(self.made, change.new))
        if self.changed:
            total += sum(self.for_changing(change.gone))
        if self.grown:
            pairs = origins(change.gone, change.new)
            total += sum(self.grown(change.gone[origin], meld) for meld, origin in pairs if origin is not None)
        return total

    def for_changing(self, olds: Sequence[Meld]) -> list[int]:
        """Return what each of some old melds adds when it is changed."""
        if not self.changed:
            return [0] * len(olds)
        weights = []
        earlier: dict[Meld, int] = {}
        for old in olds:
            copies = earlier.get(old, 0)
            earlier[old] = copies + 1
            weights.append(self.changed(old, copies))
        return weights


TILES_LAID = Sum(laid=lambda tile: 1)
CHANGED = Sum(changed=lambda meld, earlier: 1)


class Limit(NamedTuple):
    """The range in which a sum must lie, with both ends included."""

    sum: Sum
    low: float = -inf
    high: float = inf

    def holds(self, change: TableChange) -> bool:
        return self.low <= self.sum.of(change) <= self.high


class Objection(NamedTuple):
    """A set of plays that a rule refuses: those whose sums lie within all these limits.

    With `by_tiles`, the set holds only the plays that also lay the same tiles as the play that was refused.
    """

    limits: tuple[Limit, ...] = ()
    by_tiles: bool = False
