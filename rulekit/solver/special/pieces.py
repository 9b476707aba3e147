"""Lists the pieces, which are the melds that cannot be cut into smaller melds and spare jokers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from rulekit.solver.catalogue import Catalogue, Ints, columns_of, joined
from rulekit.solver.listing import Listing
from rulekit.tiles.kinds import Holding
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.special import CHANGE, DOUBLE, MIRROR
from rulekit.tiles.special.kinds import Mirror
from rulekit.tiles.tile import JOKER, Meld, is_numbered, with_jokers_for

_MAY_BE_SPARE = (DOUBLE, CHANGE, JOKER)


@lru_cache(16)
def pieces_of(shapes: Shapes, jokers: int) -> Listing:
    """Return the pieces with at most `jokers` plain jokers, fewest first, and then each spare joker by itself."""
    columns = columns_of(shapes)
    spare = [(joker,) for joker in _MAY_BE_SPARE]
    alone = _catalogue(spare, np.array([*map(columns.counts, spare)]), shapes.longest)
    found = joined([*(_exactly(shapes, count) for count in range(jokers + 1)), alone])
    return Listing(found, np.ones(found.size, np.bool_), is_complete=True)


@lru_cache(16)
def _exactly(shapes: Shapes, jokers: int) -> Catalogue:
    """Return the pieces with some number of plain jokers. Pieces of the same tiles count once."""
    columns = columns_of(shapes)
    if not jokers:
        distinct = {tuple(sorted(meld)): meld for meld in pieces(shapes, most_places(shapes))}
        return _catalogue(list(distinct.values()), np.array([*map(columns.counts, distinct)]), shapes.longest)
    fewer = _exactly(shapes, jokers - 1)
    rows, replaced = fewer.counts[:, : len(columns.faces)].nonzero()
    counts = fewer.counts[rows]
    counts[np.arange(len(rows)), replaced] -= 1
    counts[:, -1] += 1
    # Each row is viewed as one value, so that numpy finds the distinct rows quickly.
    _, first = np.unique(counts.view(f"V{counts.shape[1]}"), return_index=True)
    first.sort()
    melds = [with_jokers_for(fewer.melds[rows[at]], [columns.faces[replaced[at]]]) for at in first]
    return _catalogue(melds, counts[first], shapes.longest)


def _catalogue(melds: Sequence[Meld], counts: Ints, longest: int) -> Catalogue:
    """Return a catalogue without points or spots, which a piece that is not a meld does not have."""
    size = len(melds)
    keys = np.fromiter(map(hash, melds), np.int64, size)
    points, spots = np.zeros(size, np.int16), np.zeros((size, longest), np.int16)
    return Catalogue(np.fromiter(melds, object, size), keys, points, counts, spots)


def most_places(shapes: Shapes) -> int:
    """Return the most places in a piece: twice the shortest run less one, and one more for each double joker."""
    return 2 * _fewest(shapes) - 1 + shapes.tileset.stock[DOUBLE]


def pieces(shapes: Shapes, longest: int) -> Iterator[Meld]:
    """Yield the melds of up to `longest` places that cannot be cut."""
    fewest = _fewest(shapes)
    for kind in shapes.kinds:
        places = longest - 1 if kind.name == Mirror.name else longest  # the mirror joker takes one place
        for meld in kind.melds(Counter(shapes.tileset.stock), 0, places, Holding()):
            is_of_an_added_kind = kind in shapes.added and kind not in shapes.special
            if is_of_an_added_kind or not kind.is_sequence or not _can_be_cut(meld, fewest):
                yield meld


def _fewest(shapes: Shapes) -> int:
    return shapes.run.fewest if shapes.run else 1


def _can_be_cut(meld: Meld, fewest: int) -> bool:
    if MIRROR in meld:
        return _can_cut_both_ends(meld, fewest)
    has_a_spare_joker = len(meld) > fewest and not (is_numbered(meld[0]) and is_numbered(meld[-1]))
    return has_a_spare_joker or len(meld) >= 2 * fewest


def _can_cut_both_ends(mirror: Meld, fewest: int) -> bool:
    """Return whether equally many places can be cut from both ends, as melds or spare jokers, and leave a mirror."""
    centre = mirror.index(MIRROR)
    left = mirror[:centre]
    right = mirror[:centre:-1]  # reversed, so that it too begins at its outer end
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
