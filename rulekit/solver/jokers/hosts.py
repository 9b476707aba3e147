"""The melds that could meet a need, sorted by where their jokers lie so that the solver can bound many at once."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from rulekit.rummy.jokers.matching import UNMATCHED, Before
from rulekit.rummy.jokers.needs import Need, Reused
from rulekit.tiles.kinds import Spot
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import JOKER, Meld, Tile, bare, is_wild, jokers_in, lacks_jokers, tiles_of, without


class Hosts(NamedTuple):
    """Melds whose first jokers lie alike, shortest first."""

    spots: tuple[Spot, ...]
    is_whole: bool  # they have no further joker
    melds: list[Meld]

    def fits(self, shapes: Shapes, meld: Meld) -> bool:
        spots, known = shapes.joker_spots(meld), len(self.spots)
        return spots[:known] == self.spots and self.is_whole == (len(spots) == known)

    def narrower(self, shapes: Shapes) -> list["Hosts"]:
        return [self] if self.is_whole else _by_spots(shapes, self.melds, len(self.spots) + 1)


def hosts_for(before: Before, need: Need, staying: frozenset[Tile], splits: bool) -> list[Hosts]:
    """`staying` are jokers that are bound to their spots. `splits` says that any long run may be cut in two."""
    shapes, tiles = before.shapes, tiles_of(before.table) + before.rack
    matter = {tile for joker in before.jokers for tile in (*joker.meld, *joker.faces)}
    matter.update(before.rack if before.reading.reuse == "two-from-rack" else ())
    melds = sorted(need.melds(before, staying.union(tiles) - {JOKER}, tiles.count(JOKER) - len(staying)), key=len)
    return _by_spots(shapes, (meld for meld in melds if not splits or not _has_idle_end(shapes, meld, matter)), 1)


def _by_spots(shapes: Shapes, melds: Iterable[Meld], known: int) -> list[Hosts]:
    found: dict[tuple[tuple[Spot, ...], bool], list[Meld]] = {}
    for meld in melds:
        spots = shapes.joker_spots(meld)
        found.setdefault((spots[:known], len(spots) <= known), []).append(meld)
    return [Hosts(*alike, some) for alike, some in found.items()]


def _has_idle_end(shapes: Shapes, meld: Meld, matter: set[Tile]) -> bool:
    """Whether a run could shed a whole run that no need has a use for."""
    if not shapes.run or len(meld) < 2 * shapes.run.fewest or shapes.kind_of(meld) is not shapes.run:
        return False
    size = shapes.run.fewest
    ends = filter(matter.isdisjoint, (meld[:size], meld[-size:]))
    return any(map(lacks_jokers, ends)) and jokers_in(meld) < size


def least_rack_tiles(before: Before, need: Need, meld: Meld) -> Iterator[list[Tile]]:
    """Each least set of rack tiles with which a meld meets a need."""

    def is_met(tiles: list[Tile]) -> bool:
        return any(need.met(before.with_rack(tiles), UNMATCHED, 0, meld))

    if not isinstance(need, Reused):
        if is_met([]):
            yield []
        return
    tiles = list(map(bare, meld))
    at_hand = without(tiles, without(tiles, before.rack))
    if not is_met(at_hand):
        return
    certain = [tile for tile in at_hand if not is_wild(tile) and not before.on_table(tile)]
    optional, found = without(at_hand, certain), list[list[Tile]]()
    for size in range(len(optional) + 1):
        for more in dict.fromkeys(combinations(optional, size)):
            tiles = [*certain, *more]
            if all(without(smaller, tiles) for smaller in found) and (size == len(optional) or is_met(tiles)):
                found.append(tiles)
                yield tiles
