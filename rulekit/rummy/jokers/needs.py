"""Needs: things that some meld must show, for a joker to have a fate.

The referee looks for them among the melds of a finished table; the solver builds melds to meet them. Where there are
only runs and groups, a need is of one `kind`, and has spots that the fast kernel can fill. Else its kind is None, and
it has a `host` for the general search.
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
        """Each way in which one meld meets the need."""

    def melds(self, before: Before, have: Container[Tile], jokers: int) -> Iterable[Meld]:
        """At least the melds that could meet it."""

    def spots(self, before: Before) -> list[Spot]:
        """Spots that every such meld fills."""

    @property
    def host(self) -> Host | None:
        """What every such meld is like, where its spots cannot say."""


@frozen
class Stays:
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
                yield from matched.with_all([each for each in joker.mates if not is_wild(each[1])], at, meld)
            elif joker.is_only_split(meld):
                yield matched
            else:
                yield from matched.with_mate(joker, at, meld)

    def _places_in(self, meld: Meld) -> Iterator[int]:
        """Those in which a joker stands for a tile that this one stood for."""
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
        spots, kind = set(self.spots(before)), self.kind
        return (meld for meld in kind.through(face(abs(self.spot)), have, jokers) if spots.issubset(kind.spots(meld)))

    def tile(self, before: Before) -> Tile:
        """The joker as it may come to lie, if it has a spot."""
        return self.spot if self.spot > 0 else -self.spot | before.shapes.tileset.suits[0]

    def spots(self, before: Before) -> list[Spot]:
        if not self.kind:
            return []
        if not before.reading.locked:
            return [self.spot]
        return [self.spot, *map(self.kind.spot, plain_tiles(self.joker.meld))]

    @property
    def host(self) -> Host | None:
        return None if self.kind else Host(JOKER, _remembering(self))

    def could_be_met_by(self, meld: Meld) -> bool:
        if not self.joker.is_only_split(meld) and not _holds_a_mate(self.joker, meld, JOKER):
            return False
        return bool(list(self._places_in(meld)))


@frozen
class Slides:
    """A joker that ends with all the other tiles of its old meld, whatever it then stands for."""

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
        return None if self.kind else Host(JOKER, _remembering(self))

    def could_be_met_by(self, meld: Meld) -> bool:
        return not without(map(bare, self.joker.meld), map(bare, meld))


@frozen
class ReplacedFromTable:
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
        if run and self.kind is run and run.wrap == "no" and jokers_in(old) == 1 and at in (0, len(old) - 1):
            return [self.tile, old[1] if at == 0 else old[-2]]  # any mate lies beyond that neighbour
        return [self.kind.spot(self.tile)]

    @property
    def host(self) -> Host | None:
        return None if self.kind else Host(self.tile, _remembering(self))

    def could_be_met_by(self, meld: Meld) -> bool:
        return self.tile in meld and _holds_a_mate(self.joker, meld, self.tile)


def _holds_a_mate(joker: TableJoker, meld: Meld, besides: Tile) -> bool:
    others = without(map(bare, meld), [besides])
    return any(mate in others for _, mate in joker.mates)


@lru_cache(64)
def _remembering(need: Stays | Slides | ReplacedFromTable) -> Callable[[Meld], bool]:
    """A joker lies for many turns, and each of them asks about the same melds."""
    return memo(need.could_be_met_by, 1 << 15)


@frozen
class Reused:
    """Where a freed joker goes."""

    joker: TableJoker

    def seats(self, matching: Matching, at: int, meld: Meld) -> Iterator[tuple[int, Matching]]:
        """Each place in a meld that the joker may have, with the matching that puts it there."""
        for place, tile in enumerate(meld):
            if is_wild(tile) and (seated := matching.put(self.joker.origin, (at, place))):
                yield place, seated

    def met(self, before: Before, matching: Matching, at: int, meld: Meld) -> Iterator[Matching]:
        joker, reading = self.joker, before.reading
        for place, seated in self.seats(matching, at, meld):
            # Beside a tile of its old meld and with its old value it would stay, and so lock that meld.
            would_stay = not joker.faces.isdisjoint(before.shapes.stands_for(meld, meld[place]))
            apart = reading.locked and would_stay and not joker.is_only_split(meld)
            if apart or reading.reuse != "anywhere":
                yield from self._filled(before, seated, at, meld, place, apart)
            else:
                yield seated

    def _filled(
        self, before: Before, matching: Matching, at: int, meld: Meld, own: int, apart: bool
    ) -> Iterator[Matching]:
        """Each way to give the meld's other places a origin."""
        (placed, spent, counted) = matching
        reuse = before.reading.reuse
        home = self.joker.origin[0]
        wanted = 2 if reuse == "two-from-rack" else 0
        if wanted:
            unspent = [tile for place, tile in enumerate(before.rack) if (RACK, place) not in spent]
            if len([t for place, t in enumerate(meld) if place != own and bare(t) in unspent]) < wanted:
                return
        filled, choices = {destination: origin for origin, destination in placed.items()}, []
        for place, tile in enumerate(meld):
            if place != own:
                destination = at, place
                origins = (
                    [filled[destination]]
                    if destination in filled
                    else [s for s in before.origins(tile) if s not in placed]
                )
                choices.append((destination, [each for each in origins if each[0] != home] if apart else origins))
        choices.sort(key=lambda choice: len(choice[1]))  # so that it fails sooner
        for chosen in _chosen(choices, {}, (home,), len(meld) if reuse == "anywhere" else 2):
            from_rack = [origin for origin in chosen if origin[0] == RACK and origin not in spent]
            for some in combinations(from_rack, wanted):
                yield Matching(placed | chosen, spent, counted.union(some))

    def melds(self, before: Before, have: Container[Tile], jokers: int) -> Iterable[Meld]:
        rack = frozenset(before.rack if before.reading.reuse == "two-from-rack" else ())
        melds = before.shapes.melds(have, jokers, holding=Holding(rack, 2 - before.rack.count(JOKER) if rack else 0))
        return with_jokers(melds)

    def spots(self, before: Before) -> list[Spot]:
        return []

    @property
    def host(self) -> None:
        return None


def _chosen(
    choices: list[tuple[Destination, list[Origin]]],
    chosen: dict[Origin, Destination],
    homes: tuple[int, ...],
    most: int,
) -> Iterator[dict[Origin, Destination]]:
    """Each way to choose a origin for every destination, with at most so many from one old meld."""
    if len(chosen) == len(choices):
        yield chosen
        return
    destination, origins = choices[len(chosen)]
    for origin in origins:
        if origin not in chosen and (origin[0] == RACK or homes.count(origin[0]) < most):
            yield from _chosen(choices, {**chosen, origin: destination}, (*homes, origin[0]), most)
