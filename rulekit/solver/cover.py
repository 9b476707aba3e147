"""Puts given tiles in melds by backtracking, beginning with the tile that has the fewest melds.

A step costs a hundredth as much as solving the relaxation once. A set of melds is an int with a bit for each meld.
"""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from rulekit.solver.budget import Budget
from rulekit.solver.highs import Arrays, Numbers

_MOST_STEPS = 10_000
_STEPS_FOR_A_CHECK = 20
_COST_OF_STEP = 150  # in the budget's unit


class _OutOfSteps(Exception):
    pass


def most_tiles(
    arrays: Arrays, gains: Numbers, tiles: int, guess: Numbers, beat: int, bound: int, budget: Budget
) -> tuple[Numbers | None, int]:
    """Return the best integer solution that gains more than `beat`, if one is found, and the lowered `bound`.

    The program's first `tiles` variables count the laid tiles, and its first constraints put each tile in a meld.
    The melds with the highest values in `guess` are tried first.
    """
    can_be_laid = arrays.upper[:tiles] > 0
    counts_tiles = (gains[:tiles][can_be_laid] == 1).all() and not gains[tiles:].any()
    has_only_tiles_and_melds = arrays.matrix[:tiles].any(0).all()
    if not counts_tiles or not has_only_tiles_and_melds:
        return None, bound
    with suppress(_OutOfSteps):
        while bound > beat:
            values = _solution_that_lays(bound, arrays, tiles, guess, budget)
            if values is not None:
                return values, bound
            bound -= 1
    return None, bound


def _solution_that_lays(count: int, arrays: Arrays, tiles: int, guess: Numbers, budget: Budget) -> Numbers | None:
    """Return a solution that lays `count` tiles, or None if there is none. Raise `_OutOfSteps` if it cannot tell."""
    matrix, low, high, lower, upper = arrays
    # It begins with every tile laid and no meld made. Leaving a tile on the rack is then one more way to use it up.
    is_tile = np.arange(len(guess)) < tiles
    start = np.where(is_tile, upper, lower)
    step = np.where(is_tile, -1.0, 1.0)
    free = np.flatnonzero(lower < upper)
    free = free[np.argsort(-abs(guess - start)[free], kind="stable")]
    effects = (matrix * step)[:, free]
    short = low - matrix @ start

    uses = np.vstack([effects[:tiles], is_tile[free]])
    to_use = np.append(short[:tiles], upper[:tiles].sum() - count)
    wanted = effects[tiles:][short[tiles:] > 0] > 0
    cover = _Cover(uses, to_use, wanted, _MOST_STEPS)
    found = None
    for made in cover.ways():
        cover.steps_left -= _STEPS_FOR_A_CHECK
        values: Numbers = start + step * np.bincount(free[made], minlength=len(start))
        if _is_within(values, lower, upper) and _is_within(matrix @ values, low, high):
            found = values
            break
    budget.simplex -= (_MOST_STEPS - cover.steps_left) * _COST_OF_STEP
    if found is None and cover.steps_left <= 0:
        raise _OutOfSteps
    return found


def _is_within(values: Numbers, low: Numbers, high: Numbers) -> bool:
    return bool((low <= values).all() and (values <= high).all())


def _bits(mask: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


class _Cover:
    """An exact cover problem: to use up some tiles in melds.

    `uses` has a row for each tile and a column for each meld, with the likeliest meld first. Each row of `wanted`
    marks some melds of which one must be made.
    """

    def __init__(self, uses: Numbers, tiles: Numbers, wanted: NDArray[np.bool_], steps: int) -> None:
        self.steps_left = steps
        self._uses = uses
        self._left = {int(tile): int(tiles[tile]) for tile in tiles.nonzero()[0]}
        self._needing_more = {
            tile: [_bits(uses[tile] > copies) for copies in range(count + 1)] for tile, count in self._left.items()
        }
        self._wanted = [*map(_bits, wanted)]
        self._possible = _bits(np.all(uses <= tiles[:, None], axis=0))
        self._tiles_of: dict[int, list[tuple[int, int]]] = {}

    def ways(self) -> Iterator[list[int]]:
        """Yield the melds of each way to use up every tile, until no steps are left."""
        return self._ways([], self._possible, self._wanted)

    def _ways(self, made: list[int], possible: int, wanted: list[int]) -> Iterator[list[int]]:
        self.steps_left -= 1
        choices = [possible & self._needing_more[tile][0] for tile, count in self._left.items() if count]
        choices += [possible & melds for melds in wanted]
        if not choices:
            yield made
            return
        untried = min(choices, key=int.bit_count)
        while untried and self.steps_left > 0:
            bit = untried & -untried
            meld = bit.bit_length() - 1
            fitting = possible
            for tile, copies in self._tiles(meld):
                self._left[tile] -= copies
                fitting &= ~self._needing_more[tile][self._left[tile]]
            yield from self._ways([*made, meld], fitting, [melds for melds in wanted if not melds & bit])
            for tile, copies in self._tiles(meld):
                self._left[tile] += copies
            untried &= ~bit
            possible &= ~bit  # every way with this meld has been tried

    def _tiles(self, meld: int) -> list[tuple[int, int]]:
        """Return each tile of a meld, with its number of copies."""
        if meld not in self._tiles_of:
            column = self._uses[:, meld]
            self._tiles_of[meld] = [(int(tile), int(column[tile])) for tile in column.nonzero()[0]]
        return self._tiles_of[meld]
