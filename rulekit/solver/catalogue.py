"""The melds that the general kernel chooses from."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import islice

import numpy as np

from rulekit.mechanics.shared.search import grows
from rulekit.solver.walk import Ints
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import JOKER, Meld, Tile, is_run, jokers_in

MeldRule = Callable[[Meld], bool] | None
_MOST = 200_000


def records(melds: Iterable[tuple[int, Meld]]) -> Ints:
    return np.array([value for base, meld in melds for value in (base, len(meld), *meld)], np.int64)


@lru_cache(64)
def catalogue(shapes: Shapes, jokers: int, rule: MeldRule) -> tuple[Ints, bool]:
    """Every allowed meld but the runs that split into two, and whether the list is complete."""

    def allowed(meld: Meld) -> bool:
        return min(meld) < JOKER and (rule is None or rule(meld))

    def splits(run: Meld) -> bool:
        cuts = range(shapes.run_min, len(run) - shapes.run_min + 1)
        return is_run(run) and any(allowed(run[:cut]) and allowed(run[cut:]) for cut in cuts)

    always_splits = 2 * shapes.run_min + (jokers if jokers >= shapes.run_min else 0)
    melds = list(islice(shapes.melds(shapes.faces, jokers, shapes.numbers if rule else always_splits - 1), _MOST))
    complete = len(melds) < _MOST
    if not complete:
        melds = list(islice(shapes.melds(shapes.faces, jokers, 2 * shapes.run_min - 1), _MOST))
    useful = [meld for meld in melds if allowed(meld) and not splits(meld)]
    return records((-1, meld) for meld in sorted(useful, key=jokers_in)), complete


@lru_cache(1 << 14)
def growths(shapes: Shapes, old: Meld, near: frozenset[Tile], jokers: int, rearrange: str) -> tuple[Meld, ...]:
    """What an old meld can become, with some rack tiles and spare jokers."""
    have = near.union(tile for tile in old if tile < JOKER)
    melds = shapes.holding(min(old), have, jokers + jokers_in(old))
    return tuple(meld for meld in melds if grows(shapes, old, meld, rearrange))
