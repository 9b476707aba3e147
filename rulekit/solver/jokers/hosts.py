"""The melds that could meet a need, grouped by where their jokers lie so that the solver can bound many at once."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from rulekit.rummy.jokers.matching import UNMATCHED, Before
from rulekit.rummy.jokers.needs import Need, Reused
from rulekit.tiles.kinds import Spot
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import JOKER, Meld, Tile, bare, is_wild, jokers_in, lacks_jokers, tiles_of, without


class Hosts(NamedTuple):
    """Melds whose first jokers lie in the same spots, with the shortest meld first."""

    spots: tuple[Spot, ...]
    has_all_spots: bool  # the melds have no joker besides those of `spots`
    melds: list[Meld]

    def fits(self, shapes: Shapes, meld: Meld) -> bool:
        """Return whether the jokers of a meld lie as they do in these melds."""
        spots = shapes.joker_spots(meld)
        if self.has_all_spots:
            return spots == self.spots
        known = len(self.spots)
        return len(spots) > known and spots[:known] == self.spots

    def narrower(self, shapes: Shapes) -> list["Hosts"]:
        """Return these melds grouped by the spot of their next joker, if they have one."""
        return [self] if self.has_all_spots else _grouped_by_spots(shapes, self.melds, len(self.spots) + 1)


def hosts_for(before: Before, need: Need, staying: frozenset[Tile], splits: bool) -> list[Hosts]:
    """Return the melds that could meet a need, grouped by the spot of their first joker.

    `staying` holds the jokers that are bound to their spots. `splits` says that any long run may be cut in two.
    """
    shapes = before.shapes
    tiles = tiles_of(before.table) + before.rack
    useful = {tile for joker in before.jokers for tile in (*joker.meld, *joker.faces)}
    if before.reading.reuse == "two-from-rack":
        useful.update(before.rack)
    melds = sorted(need.melds(before, staying.union(tiles) - {JOKER}, tiles.count(JOKER) - len(staying)), key=len)
    if splits:
        melds = [meld for meld in melds if not _has_unneeded_end(shapes, meld, useful)]
    return _grouped_by_spots(shapes, melds, 1)


def _grouped_by_spots(shapes: Shapes, melds: Iterable[Meld], known: int) -> list[Hosts]:
    """Group melds by the spots of their first `known` jokers, and by whether they have more jokers."""
    found: dict[tuple[tuple[Spot, ...], bool], list[Meld]] = {}
    for meld in melds:
        spots = shapes.joker_spots(meld)
        found.setdefault((spots[:known], len(spots) <= known), []).append(meld)
    return [Hosts(spots, has_all_spots, alike) for (spots, has_all_spots), alike in found.items()]


def _has_unneeded_end(shapes: Shapes, meld: Meld, useful: set[Tile]) -> bool:
    """Return whether a run could be cut so that one end is a run with no joker and no `useful` tile."""
    if not shapes.run or len(meld) < 2 * shapes.run.fewest or shapes.kind_of(meld) is not shapes.run:
        return False
    size = shapes.run.fewest
    ends = filter(useful.isdisjoint, (meld[:size], meld[-size:]))
    return any(map(lacks_jokers, ends)) and jokers_in(meld) < size


def least_rack_tiles(before: Before, need: Need, meld: Meld) -> Iterator[list[Tile]]:
    """Yield each minimal set of rack tiles with which a meld meets a need."""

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
    optional = without(at_hand, certain)
    found: list[list[Tile]] = []
    for size in range(len(optional) + 1):
        for more in dict.fromkeys(combinations(optional, size)):
            tiles = [*certain, *more]
            is_minimal = all(without(smaller, tiles) for smaller in found)
            if is_minimal and (size == len(optional) or is_met(tiles)):
                found.append(tiles)
                yield tiles
