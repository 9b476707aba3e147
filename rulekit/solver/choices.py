"""The melds among which the cover kernel or the linear program chooses in one case. Fewer melds make it quicker."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from rulekit.rummy.search import Search, grows
from rulekit.rummy.sums import Limit
from rulekit.solver.cases import Case
from rulekit.solver.catalogue import Catalogue, Ints, Mask, columns_of, joined
from rulekit.solver.listing import Listing, MeldRule, all_melds, melds_at_hand, short_melds
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.special import CHANGE
from rulekit.tiles.tile import JOKER, Meld, Table, Tile, is_numbered, is_wild, lacks_jokers, number, tiles_of, without

_FEW_JOKERS = 4  # with more, a list of all melds takes seconds to make
_MOST_JOKERS_AT_HAND = 6  # with more, so does a list of the melds at hand


class Demand(NamedTuple):
    """A condition of a case: the weights of the melds on the table must add up to at least some number."""

    weights: Callable[[Catalogue], Ints]
    least: int


class Choices:
    """The old melds that may be kept, and the melds that may be grown from them, made new, or laid as the opening.

    `table` holds the old melds that the search may change. `on_table`, `rack` and `must` count the tiles of each kind,
    as `Columns` does. So their last item, `[-1]`, counts the jokers.
    """

    def __init__(self, search: Search, table: Table, case: Case) -> None:
        self._search = search
        self._case = case
        self.columns = columns = columns_of(search.shapes)
        # An old meld that is fixed takes no part.
        self.olds = without(table, case.fixed)
        self.fixed_olds = tuple(without(table, self.olds))
        self._fixed = without(case.fixed, table)
        self.on_table = columns.counts(without(tiles_of(self.olds), search.taken))
        self.rack = columns.counts(without(search.rack, case.kept))
        self.must = columns.counts(case.must)

        at_hand = self.on_table + self.rack
        self._jokers = int(at_hand[-1])
        # With many jokers a list of all melds is very long. Where melds only grow, few tiles are at hand for each.
        self._has_many_jokers = self._jokers > _FEW_JOKERS and search.rearrange != "free"
        self._loose = at_hand - columns.counts(tiles_of(self._fixed))
        self._needs_long_runs = any(_needs_long_runs(limit, self.olds) for limit in case.limits)
        self._needs_long_runs |= bool(search.opening and search.opening_worth)
        self.is_complete = True

        self.kept = columns.catalogue(self.olds)
        self.has_twin = (2 * self.kept.counts <= at_hand).all(1)  # whether a second copy of an old meld could be made
        if search.rearrange == "free":
            self.new = self._new(self._loose)
            for limit in case.limits:
                self.new = self._within_limit(self.new, limit)
            self.grown, self.grown_from = columns.no_melds, np.zeros(0, np.intp)
        else:
            from_rack = np.minimum(self._loose, self.rack)
            from_rack[-1] = min(self._loose[-1], self.rack[-1] + _replaceable(search, self.olds))
            self.new = self._new(from_rack)
            self.grown, self.grown_from = self._grown(from_rack)

    @cached_property
    def opening(self) -> Catalogue:
        """Return the melds that may count towards an opening."""
        search = self._search
        if not search.opening:
            return self.columns.no_melds
        if search.rearrange != "free":
            return self.new.where(self.new.can_be_made(self.rack))
        listing = self._listing(self.rack, int(self.rack[-1]), None, needs_all=bool(search.opening_worth))
        return listing.catalogue.rows(listing.made_of(self.rack))

    def opening_points(self, melds: Catalogue) -> Ints:
        """Return what each meld counts towards the opening. More than the whole opening is of no use."""
        worth = self._search.opening_worth
        points = np.fromiter(map(worth, melds.melds), np.int64) if worth else melds.points
        return np.minimum(points, self._search.opening)

    def holding_opening_tile(self, melds: Catalogue) -> Mask:
        """Return which melds hold the tile that must be part of the opening."""
        assert self._search.opening_holds
        return melds.counts[:, self.columns.tiles.index(self._search.opening_holds)] > 0

    def laid_weights(self, weight: Callable[[Tile], int]) -> tuple[list[int], list[int]]:
        """Return the weight of each kind of tile but the joker, and a joker's weight for each tile it stands for."""
        real = [*map(weight, self.columns.tiles[:-1])]
        if not self.rack[-1]:
            return real, [0]
        return real, [weight(JOKER | face) for face in self.columns.faces]

    def demands(self) -> Iterator[Demand]:
        """Yield what the case asks of the melds on the table."""
        case = self._case
        for meld, count in Counter(self._fixed).items():
            yield Demand(partial(Catalogue.equal_to, meld=meld), count)
        fixed_spots = [spot for meld in self._fixed for spot in self._search.shapes.spots(meld)]
        for spot, count in Counter(case.spots).items():
            yield Demand(partial(Catalogue.filling, spot=spot), count + fixed_spots.count(spot))
        for spots in case.together:
            yield Demand(partial(Catalogue.filling_all, spots=spots), 1)
        for host in case.hosts:
            yield Demand(partial(self.columns.hosting, host=host), 1)

    def _listing(self, counts: Ints, jokers: int, rule: MeldRule, needs_all: bool) -> Listing:
        """Return a listing that holds at least the melds that some tiles can make."""
        shapes = self._search.shapes
        if shapes.special or (self._has_many_jokers and counts[-1] <= _MOST_JOKERS_AT_HAND):
            listing = melds_at_hand(shapes, counts, rule)
        else:
            if jokers > _FEW_JOKERS and shapes.tileset.wilds:
                jokers = shapes.tileset.jokers  # one long list is quicker to make than one for each number of jokers
            if needs_all:
                listing = all_melds(shapes, jokers, rule)
            else:
                listing = short_melds(shapes, jokers, rule)
        self.is_complete &= listing.is_complete
        return listing

    def _new(self, counts: Ints) -> Catalogue:
        """Return the useful new melds that some tiles can make, and the fixed melds."""
        case = self._case
        needs_all = self._needs_long_runs or case.together or case.hosts
        listing = self._listing(counts, int(max(0, counts[-1])), self._search.meld_rule, bool(needs_all))
        rows = listing.made_of(counts)
        melds = listing.catalogue.rows(rows)
        wanted = self._is_useful(melds)
        if needs_all and not self._needs_long_runs:  # a long meld is of use only as a host
            hosts = [melds.filling_all(spots) for spots in case.together]
            hosts += [self.columns.hosting(melds, host) for host in case.hosts]
            wanted &= np.any([listing.is_short[rows], *hosts], 0)
        return joined([melds.where(wanted), self.columns.catalogue(list(dict.fromkeys(self._fixed)))])

    def _within_limit(self, melds: Catalogue, limit: Limit) -> Catalogue:
        """Drop each meld that needs table tiles from more old melds than a limit allows to change."""
        total, kept = limit.sum, self.kept
        lightest = min(total.for_changing(self.olds), default=0)
        counts_only_changes = not total.laid and not total.made and lightest >= 1
        if not counts_only_changes or not 0 <= limit.high < kept.size:
            return melds
        most_changed = int(limit.high) // lightest
        lacking = np.maximum(melds.counts - self.rack, 0).astype(np.float32)
        # For each meld and each old meld: at most how many of the lacking tiles that old meld could supply.
        supplied = lacking @ (kept.counts > 0).T.astype(np.float32)
        largest_first = np.sort(supplied, 1)[:, ::-1]
        return melds.where(largest_first[:, :most_changed].sum(1) >= lacking.sum(1))

    def _grown(self, spare: Ints) -> tuple[Catalogue, Ints]:
        """Return the melds that the old melds can grow into, and for each the index of its old meld."""
        melds: list[Meld] = []
        origins: list[int] = []
        for index, old in enumerate(self.olds):
            growths = self._growths(old, self.kept.counts[index], spare)
            melds += growths
            origins += [index] * len(growths)
        grown = self.columns.catalogue(melds)
        wanted = self._is_useful(grown)
        for meld in self._fixed:
            wanted |= grown.equal_to(meld)
        return grown.where(wanted), np.array(origins, np.intp)[wanted]

    def _growths(self, old: Meld, own: Ints, spare: Ints) -> list[Meld]:
        """Return what one old meld can grow into. `own` counts its tiles, and `spare` those that it could be given."""
        search, shapes = self._search, self._search.shapes
        fixed = [meld for meld in dict.fromkeys(self._fixed) if _grows(shapes, old, meld, search.rearrange)]
        has_colour_change = bool(shapes.special) and CHANGE in (*old, *search.rack)
        if not has_colour_change or search.rearrange == "none" or _has_two_suits_of_a_number(old):
            spare = spare * _able_to_join(shapes, old, search.rearrange)
        if lacks_jokers(old) and not spare.any():
            return fixed

        at_hand = np.minimum(own + spare, self._loose)
        real = own.copy()
        real[-1] = 0
        listing = self._listing(at_hand, int(max(0, at_hand[-1])), search.meld_rule, needs_all=True)
        longest = self._longest_growth(old)
        holding_old = listing.catalogue.melds[listing.made_of(at_hand, real)]
        melds = [meld for meld in holding_old if meld != old and len(meld) <= longest]
        if search.rearrange == "none" or not lacks_jokers(old):
            melds = [meld for meld in melds if _grows(shapes, old, meld, search.rearrange)]
        return melds + fixed

    def _longest_growth(self, old: Meld) -> float:
        """Return the greatest length to which an old meld needs to grow.

        If the tiles added at one end could be a run by themselves, they can just as well be laid as a new meld.
        """
        search, shapes = self._search, self._search.shapes
        run = shapes.run
        if self._needs_long_runs or self._case.together or search.meld_rule or shapes.added:
            return np.inf
        if not run or self._jokers >= run.fewest or shapes.kind_of(old) is not run or not lacks_jokers(old):
            return np.inf
        return len(old) + 2 * (run.fewest - 1)

    def _is_useful(self, melds: Catalogue) -> Mask:
        """Return which melds are worth adding to the choices.

        An old meld is among the choices already, and a joker that is bound to a spot can lie nowhere else.
        """
        useful = (melds.keys != self.kept.keys[~self.has_twin, None]).all(0)
        joker_spots = [spot for spot in self._case.spots if is_wild(abs(spot))]
        if joker_spots:
            jokers_in_spots = sum(melds.filling(spot) for spot in set(joker_spots))
            free_jokers = self._loose[-1] - len(joker_spots)
            useful &= melds.counts[:, -1] - jokers_in_spots <= free_jokers
        return np.asarray(useful)


_grows = lru_cache(1 << 15)(grows)


@lru_cache(1 << 12)
def _able_to_join(shapes: Shapes, old: Meld, rearrange: str) -> Mask:
    """Return which kinds of tile could join an old meld, unless a colour-change joker leads it into another suit."""
    columns = columns_of(shapes)
    if rearrange == "none":
        tiles = {face for joker in filter(is_wild, old) for face in shapes.stands_for(old, joker)}
    elif numbered := next(filter(is_numbered, old), None):
        usual_kinds = without(shapes.kinds, shapes.special)
        tiles = {JOKER, *shapes.special_jokers}.union(*(kind.near(numbered) for kind in usual_kinds))
    else:
        tiles = set(columns.tiles)
    return np.array([tile in tiles for tile in columns.tiles])


def _has_two_suits_of_a_number(meld: Meld) -> bool:
    faces = set(filter(is_numbered, meld))
    return len(set(map(number, faces))) < len(faces)


def _replaceable(search: Search, olds: list[Meld]) -> int:
    """Return how many jokers of some old melds could each be replaced by a tile of the rack."""
    jokers = [(meld, tile) for meld in olds for tile in meld if is_wild(tile)]
    return len([joker for meld, joker in jokers if not search.shapes.stands_for(meld, joker).isdisjoint(search.rack)])


def _needs_long_runs(limit: Limit, olds: list[Meld]) -> bool:
    """Return whether cutting a new run in two could break a limit. One of the parts may equal an old meld."""
    if limit.sum.made:
        return True
    if not limit.sum.changed:
        return False
    return limit.low > -np.inf or min(limit.sum.for_changing(olds), default=0) < 0
