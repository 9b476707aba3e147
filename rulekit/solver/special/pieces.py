"""The melds that cannot be cut into smaller ones and spare jokers. They hold no plain joker."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from rulekit.solver.catalogue import Catalogue, columns_of
from rulekit.tiles.kinds import Holding
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.special import DOUBLE, MIRROR
from rulekit.tiles.special.kinds import Mirror
from rulekit.tiles.tile import Meld, is_numbered


@lru_cache(8)
def pieces_of(shapes: Shapes) -> Catalogue:
    distinct = {tuple(sorted(meld)): meld for meld in pieces(shapes, most_places(shapes))}
    return columns_of(shapes).catalogue(list(distinct.values()))


def most_places(shapes: Shapes) -> int:
    """Return the most places in a piece: twice the shortest run less one, and one more for each double joker."""
    return 2 * _fewest(shapes) - 1 + shapes.tileset.stock[DOUBLE]


def pieces(shapes: Shapes, longest: int) -> Iterator[Meld]:
    """Yield the melds of up to `longest` places that cannot be cut."""
    fewest = _fewest(shapes)
    for kind in shapes.kinds:
        places = longest - 1 if kind.name == Mirror.name else longest  # the mirror joker takes one place
        for meld in kind.melds(Counter(shapes.tileset.stock), 0, places, Holding()):
            if not kind.is_sequence or not _can_be_cut(meld, fewest):
                yield meld


def _fewest(shapes: Shapes) -> int:
    return shapes.run.fewest if shapes.run else 1


def _can_be_cut(meld: Meld, fewest: int) -> bool:
    if MIRROR in meld:
        return _can_be_peeled(meld, fewest)
    has_a_spare_joker = len(meld) > fewest and not (is_numbered(meld[0]) and is_numbered(meld[-1]))
    return has_a_spare_joker or len(meld) >= 2 * fewest


def _can_be_peeled(mirror: Meld, fewest: int) -> bool:
    """Return whether equally many places can be cut from both ends, as melds or spare jokers, and leave a mirror."""
    centre = mirror.index(MIRROR)
    left, right = mirror[:centre], mirror[:centre:-1]
    right_cuts = {_places(right[:cut]): cut for cut in range(1, len(right))}
    for cut in range(1, len(left)):
        if other := right_cuts.get(_places(left[:cut])):
            inner = left[cut:] + right[other:]
            is_a_mirror = (
                _places(left[cut:]) + 1 >= fewest and len(inner) + 1 >= fewest and any(map(is_numbered, inner))
            )
            if is_a_mirror and _can_be_cut_off(left[:cut], fewest) and _can_be_cut_off(right[:other], fewest):
                return True
    return False


def _can_be_cut_off(end: Meld, fewest: int) -> bool:
    return len(end) >= fewest or not any(map(is_numbered, end))


def _places(tiles: Meld) -> int:
    """Return how many places some tiles fill. A double joker fills two."""
    return len(tiles) + tiles.count(DOUBLE)
