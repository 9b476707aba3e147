"""Accounts for every table joker.

Each has a few possible fates, and each fate has needs: things that some meld must show. The referee looks for them
among the melds of a finished table; the solver builds melds to meet them.
"""

from collections.abc import Container, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import combinations, islice
from typing import Protocol

from attrs import frozen

from rulekit.mechanics.jokers.matching import RACK, UNMATCHED, After, Before, Matching, Slot, Source, TableJoker
from rulekit.mechanics.shared.search import Place, place_of, places_in
from rulekit.tiles.tile import JOKER, Meld, Tile, bare, face, is_run, jokers_in, number, with_jokers


class Need(Protocol):
    def met(self, before: Before, matching: Matching, at: int, meld: Meld) -> Iterator[Matching]:
        """Each way in which one meld meets the need."""

    def melds(self, before: Before, have: Container[Tile], jokers: int) -> Iterable[Meld]:
        """At least the melds that could meet it."""

    def places(self, before: Before) -> list[Place]:
        """Places that every such meld fills."""


@frozen
class Stays:
    joker: TableJoker
    place: Place

    def met(self, before: Before, matching: Matching, at: int, meld: Meld) -> Iterator[Matching]:
        joker, in_run = self.joker, self.place > 0
        if is_run(meld) != in_run:
            return
        for place, tile in enumerate(meld):
            if tile < JOKER or (in_run and tile != self.place):
                continue
            if joker.faces.isdisjoint(before.shapes.stands_for(meld, tile)):
                continue
            matched = matching.put(joker.source, (at, place))
            if before.reading.locked:
                for source, mate in joker.mates:
                    if matched and mate != JOKER:
                        matched = matched.put(source, (at, meld.index(mate))) if mate in meld else None
            if matched and (before.reading.locked or (in_run and is_run(joker.meld))):
                yield matched
            elif matched:
                yield from matched.with_mate(joker, at, meld)

    def melds(self, before: Before, have: Container[Tile], jokers: int) -> Iterable[Meld]:
        shapes, places, tile = before.shapes, set(self.places(before)), face(abs(self.place))
        melds = shapes.runs(tile, have, jokers) if self.place > 0 else shapes.groups(number(tile), have, jokers)
        return (meld for meld in melds if places.issubset(places_in(meld)))

    def tile(self, before: Before) -> Tile:
        """The joker as it may come to lie."""
        return self.place if self.place > 0 else -self.place | before.shapes.suits[0]

    def places(self, before: Before) -> list[Place]:
        if not before.reading.locked:
            return [self.place]
        return [self.place, *[place_of(tile, self.place > 0) for tile in self.joker.meld if tile < JOKER]]


@frozen
class ReplacedFromTable:
    joker: TableJoker
    tile: Tile
    in_run: bool

    def met(self, before: Before, matching: Matching, at: int, meld: Meld) -> Iterator[Matching]:
        _, spent, counted = matching
        for source in before.on_table(self.tile) if self.tile in meld and is_run(meld) == self.in_run else ():
            if source not in spent and (matched := matching.put(source, (at, meld.index(self.tile)))):
                yield from Matching(matched.placed, spent | {source}, counted).with_mate(self.joker, at, meld)

    def melds(self, before: Before, have: Container[Tile], jokers: int) -> Iterable[Meld]:
        shapes = before.shapes
        return shapes.runs(self.tile, have, jokers) if self.in_run else shapes.groups(number(self.tile), have, jokers)

    def places(self, before: Before) -> list[Place]:
        old, at = self.joker.meld, self.joker.source[1]
        if self.in_run and jokers_in(old) == 1 and at in (0, len(old) - 1) and before.shapes.wrap == "no":
            return [self.tile, old[1] if at == 0 else old[-2]]
        return [place_of(self.tile, self.in_run)]


@frozen
class Reused:
    """Where a freed joker goes."""

    joker: TableJoker

    def seats(self, matching: Matching, at: int, meld: Meld) -> Iterator[tuple[int, Matching]]:
        """Each place in a meld that the joker may have, with the matching that puts it there."""
        for place, tile in enumerate(meld):
            if tile >= JOKER and (seated := matching.put(self.joker.source, (at, place))):
                yield place, seated

    def met(self, before: Before, matching: Matching, at: int, meld: Meld) -> Iterator[Matching]:
        joker, reading = self.joker, before.reading
        for place, seated in self.seats(matching, at, meld):
            # Beside a tile of its old meld and with its old value it would stay, and so lock that meld.
            would_stay = not joker.faces.isdisjoint(before.shapes.stands_for(meld, meld[place]))
            apart = reading.locked and would_stay and not (is_run(meld) and is_run(joker.meld))
            if apart or reading.reuse != "anywhere":
                yield from self._filled(before, seated, at, meld, place, apart)
            else:
                yield seated

    def _filled(
        self, before: Before, matching: Matching, at: int, meld: Meld, own: int, apart: bool
    ) -> Iterator[Matching]:
        """Each way to give the meld's other places a source."""
        (placed, spent, counted), reuse, home = matching, before.reading.reuse, self.joker.source[0]
        wanted = 2 if reuse == "two-from-rack" else 0
        if wanted:
            unspent = [tile for place, tile in enumerate(before.rack) if (RACK, place) not in spent]
            if len([t for place, t in enumerate(meld) if place != own and bare(t) in unspent]) < wanted:
                return
        filled, choices = {slot: source for source, slot in placed.items()}, []
        for place, tile in enumerate(meld):
            if place != own:
                slot = at, place
                sources = [filled[slot]] if slot in filled else [s for s in before.sources(tile) if s not in placed]
                choices.append((slot, [each for each in sources if each[0] != home] if apart else sources))
        choices.sort(key=lambda choice: len(choice[1]))  # so that it fails sooner
        for chosen in _chosen(choices, {}, (home,), len(meld) if reuse == "anywhere" else 2):
            from_rack = [source for source in chosen if source[0] == RACK and source not in spent]
            for some in combinations(from_rack, wanted):
                yield Matching(placed | chosen, spent, counted.union(some))

    def melds(self, before: Before, have: Container[Tile], jokers: int) -> Iterable[Meld]:
        rack = frozenset(before.rack if before.reading.reuse == "two-from-rack" else ())
        melds = before.shapes.melds(have, jokers, holding=(rack, 2 - before.rack.count(JOKER) if rack else 0))
        return with_jokers(melds)

    def places(self, before: Before) -> list[Place]:
        return []


def _chosen(
    choices: list[tuple[Slot, list[Source]]], chosen: dict[Source, Slot], homes: tuple[int, ...], most: int
) -> Iterator[dict[Source, Slot]]:
    """Each way to choose a source for every slot, with at most so many from one old meld."""
    if len(chosen) == len(choices):
        yield chosen
        return
    slot, sources = choices[len(chosen)]
    for source in sources:
        if source not in chosen and (source[0] == RACK or homes.count(source[0]) < most):
            yield from _chosen(choices, {**chosen, source: slot}, (*homes, source[0]), most)


@frozen
class Undecided:
    """A table joker that may stay or be freed."""

    joker: TableJoker

    @cached_property
    def _stays(self) -> list[Stays]:
        joker = self.joker
        places = (place_of(JOKER | tile, in_run) for in_run in joker.kinds for tile in sorted(joker.faces))
        return [Stays(joker, place) for place in dict.fromkeys(places)]

    def narrowed(self, before: Before) -> "Step":
        """Its only fate, if it has but one."""
        return self if len(self._stays) > 1 or before.may_free(self.joker) else self._stays[0]

    def options(self, before: Before, matching: Matching) -> Iterator[tuple[Matching, "tuple[Step, ...]"]]:
        joker, reading = self.joker, before.reading
        for stays in self._stays:
            yield matching, (stays,)
        if not before.may_free(joker):
            return
        reuse = (Reused(joker),) if reading.reuse != "anywhere" or reading.locked else ()
        if reading.release == "any":
            yield matching, reuse
        else:
            replaced = Replaced(joker)
            # Placing the joker is the harder part, so the solver does that once for all the replacements.
            if reuse and any(islice(replaced.options(before, matching), 1, None)):
                yield matching, (replaced, *reuse)
            else:
                for spent, needs in replaced.options(before, matching):
                    yield spent, needs + reuse


@frozen
class Replaced:
    """A freed joker whose replacement tiles are yet to be chosen."""

    joker: TableJoker

    def options(self, before: Before, matching: Matching) -> Iterator[tuple[Matching, "tuple[Step, ...]"]]:
        meld, faces = self.joker.meld, sorted(self.joker.faces)
        both = before.reading.group_of_three == "both" and len(meld) == 3 and jokers_in(meld) == 1 < len(faces)
        for at, tile in enumerate(faces, 1):
            for matched, needs in self._by(before, matching, tile):
                if not both:
                    yield matched, needs
                for second in faces[at:] if both else ():
                    yield from ((twice, needs + more) for twice, more in self._by(before, matched, second))

    def _by(self, before: Before, matching: Matching, tile: Tile) -> Iterator[tuple[Matching, "tuple[Step, ...]"]]:
        placed, spent, counted = matching
        if tile in before.rack and (unspent := [each for each in before.on_rack(tile) if each not in spent | counted]):
            yield Matching(placed, spent | {min(unspent, key=lambda source: source not in placed)}, counted), ()
        if before.reading.release == "rack-or-table" and before.on_table(tile):
            for in_run in self.joker.kinds:
                yield matching, (ReplacedFromTable(self.joker, tile, in_run),)


Choice = Undecided | Replaced
Step = Need | Choice
undecided = lru_cache(1 << 12)(Undecided)


def ways(before: Before, after: After, matching: Matching, steps: tuple[Step, ...]) -> Iterator[Matching]:
    """The matchings in which a finished table settles all these steps."""
    if not steps:
        yield matching
        return
    step, rest = steps[0], steps[1:]
    if isinstance(step, Choice):
        for matched, more in step.options(before, matching):
            yield from ways(before, after, matched, more + rest)
        return
    if rest and isinstance(step, Reused):
        yield from _ways_to_reuse(before, after, matching, step, rest)
        return
    for at, meld in after.holding(step.tile) if isinstance(step, ReplacedFromTable) else after.with_jokers:
        for matched in step.met(before, matching, at, meld):
            yield from ways(before, after, matched, rest)


def _ways_to_reuse(
    before: Before, after: After, matching: Matching, step: Reused, rest: tuple[Step, ...]
) -> Iterator[Matching]:
    """A freed joker's meld can be filled in very many ways, so whatever else can fail comes first."""
    if not all(isinstance(other, Reused) for other in rest):
        yield from ways(before, after, matching, (*rest, step))
        return
    for at, meld in after.with_jokers:
        for _, seated in step.seats(matching, at, meld):
            if all(any(ways(before, after, seated, (other,))) for other in rest):
                for matched in step.met(before, seated, at, meld):
                    yield from ways(before, after, matched, rest)


def accounts_for(before: Before, after: After, jokers: list[TableJoker]) -> bool:
    """Whether some matching gives each of these jokers a fate. Each is tried alone first, which fails sooner."""
    steps = tuple(map(undecided, jokers))
    alone = [(step,) for step in steps] if len(steps) > 1 + (before.reading.reuse == "anywhere") else []
    return all(any(ways(before, after, UNMATCHED, some)) for some in [*alone, steps])


def most_that_stay(before: Before, after: After) -> int:
    staying: list[TableJoker] = []
    for joker in before.jokers:
        staying += [joker] * accounts_for(before, after, [*staying, joker])
    return len(staying)
