"""The joker rules as cases for the solver.

They narrow from each joker's fate, through the place of a joker in each meld that a fate needs, and that meld
itself, to the exact matching.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import combinations
from typing import Any, NamedTuple

from rulekit.mechanics.jokers.fates import Choice, Need, Reused, Stays, Step, Undecided, ways
from rulekit.mechanics.jokers.matching import RACK, UNMATCHED, After, Before, Matching
from rulekit.mechanics.shared.actions import TableChange
from rulekit.mechanics.shared.search import Place, joker_places, places_in
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import (
    JOKER,
    Meld,
    Table,
    Tile,
    bare,
    is_run,
    jokers_in,
    lacks_jokers,
    tiles_of,
    with_jokers,
    without,
)


class JokerDuty(NamedTuple):
    before: Before
    is_met: Callable[[TableChange], bool]
    known: dict[object, Any]  # what has been worked out, shared by all the cases of one search
    steps: tuple[Step, ...]
    matching: Matching = UNMATCHED  # the replacements from the rack so far
    placed: dict[Step, Place] = {}  # needs, each with the place of the first joker in the meld that is to meet it
    housed: tuple[tuple[Need, int], ...] = ()  # needs, each with the fixed meld that is to meet it
    laid: tuple[Tile, ...] = ()

    @property
    def is_settled(self) -> bool:
        return not self.steps and not self.housed

    def implies(self, fixed: Table) -> tuple[list[Tile], tuple[Place, ...]]:
        places: list[Place] = []
        stays: list[Place] = []  # needs may share a place, but not jokers that stay
        for step in self.steps:
            if not isinstance(step, Choice):
                own = step.places(self.before)
                if self.placed and step in self.placed and self.placed[step] not in own:
                    own = [*own, self.placed[step]]
                if not fixed or not any(set(own).issubset(places_in(meld)) for meld in fixed):
                    places += without(own, places) if places else own
                    stays += [step.place] if isinstance(step, Stays) else ()
        if len(stays) > 1:
            places += without(stays, places)
        laid = [*self.laid]
        if self.matching.spent:
            laid += without(_rack_tiles(self.before, self.matching), laid)
        return laid, tuple(sorted(places))

    def cases(
        self, fixed: Table, failed: TableChange, have: Collection[Tile], jokers: int, splits: bool
    ) -> Iterator[tuple["JokerDuty", Meld | None]]:
        if not self.steps:
            laid = dict.fromkeys(tuple(sorted(_rack_tiles(self.before, each))) for each in self._matchings(fixed))
            yield from ((self._replace(housed=(), laid=tiles), None) for tiles in laid)
            return
        step = self._most_pressing(failed)
        rest = self._replace(steps=tuple(other for other in self.steps if other is not step))
        if isinstance(step, Choice):
            for matching, more in step.options(self.before, self.matching):
                yield rest._replace(matching=matching, steps=rest.steps + more), None
            return
        yield from ((each, None) for each in rest._in_fixed_melds(step, fixed))
        by_place, is_placed = self._melds(step, splits), step in self.placed
        tried = {place for meld in with_jokers(failed.after) for place in places_in(meld)}
        for place in [self.placed[step]] if is_placed else sorted(by_place, key=lambda at: at not in tried):
            melds = (meld for meld in by_place[place] if _can_make(meld, have, jokers))
            if is_placed or not place or len(by_place[place]) == 1:
                yield from rest._in_new_melds(step, melds, len(fixed))
            elif any(melds):  # a place bounds all its melds at once
                yield self._replace(placed={**self.placed, step: place}), None

    def _in_fixed_melds(self, need: Need, fixed: Table) -> Iterator["JokerDuty"]:
        for at, meld in enumerate(fixed):
            if self.placed.get(need) in (None, _first_joker(meld)) and any(need.met(self.before, UNMATCHED, at, meld)):
                housed = self._replace(housed=(*self.housed, (need, at)))
                if any(housed._matchings(fixed)):
                    yield housed

    def _in_new_melds(self, need: Need, melds: Iterable[Meld], at: int) -> Iterator[tuple["JokerDuty", Meld]]:
        housed = self._replace(housed=(*self.housed, (need, at)))
        for meld in melds:
            if (need, meld) not in self.known:
                self.known[need, meld] = list(_least_rack_tiles(self.before, need, meld))
            for tiles in self.known[need, meld]:
                yield housed._replace(laid=(*self.laid, *tiles)) if tiles else housed, meld

    def _melds(self, need: Need, splits: bool) -> dict[Place, list[Meld]]:
        """The melds that might meet a need, shortest first, by the place of their first joker."""
        needs = [*self.steps, *(need for need, _ in self.housed)]
        staying = frozenset([each.tile(self.before) for each in needs if isinstance(each, Stays)])
        key = Reused if isinstance(need, Reused) else need, staying  # every freed joker has the same choice
        if key not in self.known:
            before, by_place = self.before, dict[Place, list[Meld]]()
            tiles = tiles_of(before.table) + before.rack
            matter = {tile for joker in before.jokers for tile in (*joker.meld, *joker.faces)}
            matter.update(before.rack if before.reading.reuse == "two-from-rack" else ())
            have, jokers = staying.union(tiles) - {JOKER}, tiles.count(JOKER) - len(staying)
            for meld in sorted(need.melds(before, have, jokers), key=len):
                if not splits or not _has_idle_end(before.shapes, meld, matter):
                    by_place.setdefault(_first_joker(meld), []).append(meld)
            self.known[key] = by_place
        found: dict[Place, list[Meld]] = self.known[key]
        return found

    def _matchings(self, fixed: Table, done: int = 0, matching: Matching | None = None) -> Iterator[Matching]:
        if done == len(self.housed):
            yield matching or self.matching
            return
        need, at = self.housed[done]
        for matched in need.met(self.before, matching or self.matching, at, fixed[at]):
            yield from self._matchings(fixed, done + 1, matched)

    def _most_pressing(self, failed: TableChange) -> Step:
        """A step that the failed play does not settle: a joker's fate if there is one, else where it goes."""
        steps: list[Step] = [step for step in self.steps if isinstance(step, Undecided)]
        ranked = steps or sorted(self.steps, key=lambda step: not isinstance(step, Reused))
        if len(ranked) == 1:
            return ranked[0]
        played, after = self.before.with_rack(failed.laid), After(failed.after)
        return next((step for step in ranked if not any(ways(played, after, UNMATCHED, (step,)))), ranked[0])


def _rack_tiles(before: Before, matching: Matching) -> list[Tile]:
    return [before.rack[at] for home, at in matching.spent.union(matching.placed) if home == RACK]


def _first_joker(meld: Meld) -> Place:
    return next(iter(joker_places(meld)), 0)


def _has_idle_end(shapes: Shapes, meld: Meld, matter: set[Tile]) -> bool:
    """Whether a run could shed a whole run that no need has a use for."""
    size = shapes.run_min
    if len(meld) < 2 * size or not is_run(meld) or jokers_in(meld) >= size:
        return False
    return any(lacks_jokers(end) and matter.isdisjoint(end) for end in (meld[:size], meld[-size:]))


def _can_make(meld: Meld, have: Collection[Tile], jokers: int) -> bool:
    lacking = [tile for tile in meld if tile not in have]
    return len(lacking) <= jokers and min(lacking, default=JOKER) >= JOKER


def _least_rack_tiles(before: Before, need: Need, meld: Meld) -> Iterator[list[Tile]]:
    """Each least set of rack tiles with which a meld meets a need."""

    def is_met(tiles: list[Tile]) -> bool:
        return any(need.met(before.with_rack(tiles), UNMATCHED, 0, meld))

    if not isinstance(need, Reused):
        yield from [[]] * is_met([])
        return
    tiles = list(map(bare, meld))
    at_hand = without(tiles, without(tiles, before.rack))
    if not is_met(at_hand):
        return
    certain = [tile for tile in at_hand if tile != JOKER and not before.on_table(tile)]
    optional, found = without(at_hand, certain), list[list[Tile]]()
    for size in range(len(optional) + 1):
        for more in dict.fromkeys(combinations(optional, size)):
            tiles = [*certain, *more]
            if all(without(smaller, tiles) for smaller in found) and (size == len(optional) or is_met(tiles)):
                found.append(tiles)
                yield tiles
