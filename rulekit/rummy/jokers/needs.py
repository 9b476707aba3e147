"""The needs of a joker's fate: what some meld must show for the joker to have that fate.

The referee looks for them among the melds of a finished table; the solver builds melds to meet them. Where there are
only runs and groups, a need is of one `kind`, and has spots that the fast kernel can fill. Otherwise its kind is None,
and it has a `host` for the searches among listed melds.
"""

from collections.abc import Callable, Container, Iterable, Iterator
from functools import lru_cache
from itertools import combinations, product
from typing import Protocol

from attrs import frozen

from rulekit.rummy.jokers.matching import (
    RACK,
    Before,
    Destination,
    Matching,
    Origin,
    TableJoker,
    places_of,
)
from rulekit.rummy.search import Host
from rulekit.tiles.kinds import Holding, MeldKind, Spot
from rulekit.tiles.memo import memo
from rulekit.tiles.tile import (
    JOKER,
    Meld,
    Tile,
    bare,
    face,
    is_wild,
    jokers_in,
    plain_tiles,
    with_jokers,
    without,
)


class Need(Protocol):
    def met(self, before: Before, matching: Matching, at: int, meld: Meld) -> Iterator[Matching]:
        """Yield each extension of a matching with which the meld at index `at` meets the need."""

    def melds(self, before: Before, have: Container[Tile], jokers: int) -> Iterable[Meld]:
        """Return every meld that could meet the need, and perhaps others too."""

    def spots(self, before: Before) -> list[Spot]:
        """Return spots that are filled by every meld that meets the need."""

    @property
    def host(self) -> Host | None:
        """Return a test that every meld that meets the need passes, if spots cannot express the need."""


@frozen
class Stays:
    """The need for a joker to keep its value, and to lie with as many of its mates as the reading asks."""

    joker: TableJoker
    kind: MeldKind | None = None
    spot: Spot = 0

    def met(self, before: Before, matching: Matching, at: int, meld: Meld) -> Iterator[Matching]:
        joker = self.joker
        for place in self._places_in(meld):
            matched = matching.put(joker.origin, (at, place))
            if not matched:
                continue
            if before.reading.locked:
                plain_mates = [(origin, tile) for origin, tile in joker.mates if not is_wild(tile)]
                yield from matched.with_all(plain_mates, at, meld)
            elif joker.may_stay_without_mate(meld):
                yield matched
            else:
                yield from matched.with_mate(joker, at, meld)

    def _places_in(self, meld: Meld) -> Iterator[int]:
        """Yield the places of a meld in which a joker stands for a tile that this joker stood for."""
        shapes = self.joker.shapes
        if self.kind and shapes.kind_of(meld) is not self.kind:
            return
        for place, tile in enumerate(meld):
            if not is_wild(tile) or (self.kind and self.kind.spot(tile) != self.spot):
                continue
            if not self.joker.faces.isdisjoint(shapes.stands_for(meld, tile)):
                yield place

    def melds(self, before: Before, have: Container[Tile], jokers: int) -> Iterable[Meld]:
        if not self.kind:
            return filter(self.could_be_met_by, before.shapes.melds(have, jokers))
        kind = self.kind
        spots = set(self.spots(before))
        return (meld for meld in kind.through(face(abs(self.spot)), have, jokers) if spots.issubset(kind.spots(meld)))

    def tile(self, before: Before) -> Tile:
        """Return the joker, pinned as it may come to lie. The need must have a spot."""
        if self.spot > 0:
            return self.spot
        return -self.spot | before.shapes.tileset.suits[0]  # a joker's spot in a group is negative, and has no suit

    def spots(self, before: Before) -> list[Spot]:
        if not self.kind:
            return []
        if not before.reading.locked:
            return [self.spot]
        return [self.spot, *map(self.kind.spot, plain_tiles(self.joker.meld))]

    @property
    def host(self) -> Host | None:
        return None if self.kind else Host(JOKER, _cached_test(self), self.joker.faces)

    def could_be_met_by(self, meld: Meld) -> bool:
        if not self.joker.may_stay_without_mate(meld) and not _holds_a_mate(self.joker, meld, JOKER):
            return False
        return bool(list(self._places_in(meld)))


@frozen
class Slides:
    """The need for a joker to end with all the other tiles of its old meld, whatever it then stands for."""

    joker: TableJoker
    kind: MeldKind | None

    def met(self, before: Before, matching: Matching, at: int, meld: Meld) -> Iterator[Matching]:
        if not self.kind or before.shapes.kind_of(meld) is self.kind:
            yield from matching.with_all([*self.joker.mates, (self.joker.origin, JOKER)], at, meld)

    def melds(self, before: Before, have: Container[Tile], jokers: int) -> Iterable[Meld]:
        tile = min(self.joker.meld)
        melds = self.kind.through(tile, have, jokers) if self.kind else before.shapes.holding(tile, have, jokers)
        return filter(self.could_be_met_by, melds)

    def spots(self, before: Before) -> list[Spot]:
        return list(map(self.kind.spot, plain_tiles(self.joker.meld))) if self.kind else []

    @property
    def host(self) -> Host | None:
        return None if self.kind else Host(JOKER, _cached_test(self))

    def could_be_met_by(self, meld: Meld) -> bool:
        return not without(map(bare, self.joker.meld), map(bare, meld))


@frozen
class ReplacedFromTable:
    """The need for a table tile to take a freed joker's place, in a meld with one of the joker's mates."""

    joker: TableJoker
    tile: Tile
    kind: MeldKind | None

    def met(self, before: Before, matching: Matching, at: int, meld: Meld) -> Iterator[Matching]:
        if self.tile not in meld or (self.kind and before.shapes.kind_of(meld) is not self.kind):
            return
        _, spent, counted = matching
        for origin, place in product(before.on_table(self.tile), places_of(self.tile, meld)):
            if origin not in spent and (matched := matching.put(origin, (at, place))):
                replaced = Matching(matched.placed, spent | {origin}, counted)
                yield from replaced.with_mate(self.joker, at, meld, besides=origin)

    def melds(self, before: Before, have: Container[Tile], jokers: int) -> Iterable[Meld]:
        if self.kind:
            return self.kind.through(self.tile, have, jokers)
        return filter(self.could_be_met_by, before.shapes.holding(self.tile, have, jokers))

    def spots(self, before: Before) -> list[Spot]:
        if not self.kind:
            return []
        old = self.joker.meld
        at = self.joker.origin[1]
        run = before.shapes.run
        is_run_without_wrap = run is not None and self.kind is run and run.wrap == "no"
        is_at_an_end = at in (0, len(old) - 1)
        if is_run_without_wrap and is_at_an_end and jokers_in(old) == 1:
            return [self.tile, old[1] if at == 0 else old[-2]]  # any mate lies beyond that neighbour
        return [self.kind.spot(self.tile)]

    @property
    def host(self) -> Host | None:
        return None if self.kind else Host(self.tile, _cached_test(self))

    def could_be_met_by(self, meld: Meld) -> bool:
        return self.tile in meld and _holds_a_mate(self.joker, meld, self.tile)


def _holds_a_mate(joker: TableJoker, meld: Meld, besides: Tile) -> bool:
    """Return whether a meld holds a mate of the joker, not counting one copy of the tile `besides`."""
    others = without(map(bare, meld), [besides])
    return any(mate in others for _, mate in joker.mates)


@lru_cache(64)
def _cached_test(need: Stays | Slides | ReplacedFromTable) -> Callable[[Meld], bool]:
    """Return a need's `could_be_met_by` with a cache. The same melds are tested in many turns of a deal."""
    return memo(need.could_be_met_by, 1 << 15)


@frozen
class Reused:
    """The need for a freed joker to go into a meld that the reading allows."""

    joker: TableJoker

    def placements(self, matching: Matching, at: int, meld: Meld) -> Iterator[tuple[int, Matching]]:
        """Yield each place in a meld that the joker may have, with the matching that puts it there."""
        for place, tile in enumerate(meld):
            if is_wild(tile) and (with_joker := matching.put(self.joker.origin, (at, place))):
                yield place, with_joker

    def met(self, before: Before, matching: Matching, at: int, meld: Meld) -> Iterator[Matching]:
        joker, reading = self.joker, before.reading
        for place, with_joker in self.placements(matching, at, meld):
            # With its old value and beside a mate, the joker would count as staying, and so would lock its old meld.
            would_stay = not joker.faces.isdisjoint(before.shapes.stands_for(meld, meld[place]))
            apart = reading.locked and would_stay and not joker.may_stay_without_mate(meld)
            if apart or reading.reuse != "anywhere":
                yield from self._match_rest(before, with_joker, at, meld, place, apart)
            else:
                yield with_joker

    def _match_rest(
        self, before: Before, matching: Matching, at: int, meld: Meld, own: int, apart: bool
    ) -> Iterator[Matching]:
        """Yield each allowed way to give an origin to every place of a meld but the joker's `own`.

        With `apart`, no tile may come from the joker's old meld.
        """
        placed, spent, counted = matching
        reuse = before.reading.reuse
        home = self.joker.origin[0]
        rack_tiles_needed = 2 if reuse == "two-from-rack" else 0
        if rack_tiles_needed:
            unspent = [tile for place, tile in enumerate(before.rack) if (RACK, place) not in spent]
            maybe_from_rack = [tile for place, tile in enumerate(meld) if place != own and bare(tile) in unspent]
            if len(maybe_from_rack) < rack_tiles_needed:
                return
        origin_of = {destination: origin for origin, destination in placed.items()}
        choices = []
        for place, tile in enumerate(meld):
            if place == own:
                continue
            destination = at, place
            if destination in origin_of:
                origins = [origin_of[destination]]
            else:
                origins = [origin for origin in before.origins(tile) if origin not in placed]
            if apart:
                origins = [origin for origin in origins if origin[0] != home]
            choices.append((destination, origins))
        choices.sort(key=lambda choice: len(choice[1]))  # with the fewest origins first, the search fails sooner
        # A meld counts as new if at most two of its tiles come from any one old meld.
        most_from_one_meld = len(meld) if reuse == "anywhere" else 2
        for chosen in _assignments(choices, {}, (home,), most_from_one_meld):
            from_rack = [origin for origin in chosen if origin[0] == RACK and origin not in spent]
            for some in combinations(from_rack, rack_tiles_needed):
                yield Matching(placed | chosen, spent, counted.union(some))

    def melds(self, before: Before, have: Container[Tile], jokers: int) -> Iterable[Meld]:
        if before.reading.reuse == "two-from-rack" and before.rack:
            holding = Holding(frozenset(before.rack), 2 - before.rack.count(JOKER))
        else:
            holding = Holding(frozenset(), 0)
        return with_jokers(before.shapes.melds(have, jokers, holding=holding))

    def spots(self, before: Before) -> list[Spot]:
        return []

    @property
    def host(self) -> None:
        return None


def _assignments(
    choices: list[tuple[Destination, list[Origin]]],
    chosen: dict[Origin, Destination],
    homes: tuple[int, ...],
    most: int,
) -> Iterator[dict[Origin, Destination]]:
    """Yield each way to choose an origin for every destination, with at most `most` tiles from one old meld.

    `chosen` holds the choices so far, and `homes` the old meld of each tile that is in the new meld already.
    """
    if len(chosen) == len(choices):
        yield chosen
        return
    destination, origins = choices[len(chosen)]
    for origin in origins:
        if origin not in chosen and (origin[0] == RACK or homes.count(origin[0]) < most):
            yield from _assignments(choices, {**chosen, origin: destination}, (*homes, origin[0]), most)
