"""Matches the tiles before a play to the tiles after it, in a way that accounts for every table joker.

Each table joker has a few possible fates, and each fate has needs: things that some meld must show. The
referee looks for them among the melds of a finished table; the solver builds melds to meet them.
"""

from collections.abc import Container, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import islice, product
from typing import NamedTuple, Protocol

from attrs import frozen

from rulekit.mechanics.shared.search import Place, place_of, places_in
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import JOKER, Meld, Table, Tile, bare, face, is_run, jokers_in, number

RACK = -1
Source = tuple[int, int]  # the meld before the play, or RACK, and the place in it
Slot = tuple[int, int]  # the meld after the play, and the place in it


class Reading(NamedTuple):
    release: str
    group_of_three: str
    reuse: str
    locked: bool


@frozen(eq=False)
class TableJoker:
    source: Source
    meld: Meld
    faces: frozenset[Tile]  # the tiles that it stands for

    @cached_property
    def mates(self) -> list[tuple[Source, Tile]]:
        """The other tiles of its meld."""
        home, own = self.source
        return [((home, at), bare(tile)) for at, tile in enumerate(self.meld) if at != own]

    @cached_property
    def kinds(self) -> tuple[bool, ...]:
        """Whether a tile that it stands for can meet a mate in a run. In the other kind of meld, that is a joker."""
        return (is_run(self.meld), not is_run(self.meld))[: jokers_in(self.meld)]

    @cached_property
    def stays(self) -> list["Stays"]:
        places = (place_of(JOKER | tile, in_run) for in_run in self.kinds for tile in sorted(self.faces))
        return [Stays(self, place) for place in dict.fromkeys(places)]

    @cached_property
    def undecided(self) -> "Undecided":
        return Undecided(self)


@lru_cache(1 << 12)
def _jokers_of(shapes: Shapes, home: int, meld: Meld) -> list[TableJoker]:
    return [
        TableJoker((home, at), meld, shapes.stands_for(meld, tile)) for at, tile in enumerate(meld) if tile >= JOKER
    ]


@lru_cache(4)  # the solver, the referee and the metrics all ask about the same table
def _jokers_on(shapes: Shapes, table: Table) -> list[TableJoker]:
    return [joker for home, meld in enumerate(table) if max(meld) >= JOKER for joker in _jokers_of(shapes, home, meld)]


class Before:
    """The tiles that a play begins with."""

    def __init__(self, shapes: Shapes, reading: Reading, table: Table, rack: list[Tile]) -> None:
        self.shapes, self.reading, self.table, self.rack = shapes, reading, table, rack
        self.jokers = _jokers_on(shapes, table)
        self._sources: dict[Tile, list[Source]] = {}

    def with_rack(self, rack: list[Tile]) -> "Before":
        other = Before(self.shapes, self.reading, self.table, rack)
        other._sources = self._sources
        return other

    def on_table(self, tile: Tile) -> list[Source]:
        if tile >= JOKER:
            return [joker.source for joker in self.jokers]
        if tile not in self._sources:
            self._sources[tile] = [(home, meld.index(tile)) for home, meld in enumerate(self.table) if tile in meld]
        return self._sources[tile]

    def on_rack(self, tile: Tile) -> list[Source]:
        tile = bare(tile)
        return [(RACK, at) for at, each in enumerate(self.rack) if each == tile]


class Matching(NamedTuple):
    """The part of a matching that matters. Equal tiles are interchangeable, so the rest always follows."""

    placed: dict[Source, Slot]
    spent: frozenset[Source] = frozenset()  # replacement tiles
    counted: frozenset[Source] = frozenset()  # rack tiles that count towards a new meld, and so replace nothing

    def put(self, source: Source, slot: Slot) -> "Matching | None":
        if source in self.placed:
            return self if self.placed[source] == slot else None
        return None if slot in self.placed.values() else Matching({**self.placed, source: slot}, *self[1:])

    def with_mate(self, joker: TableJoker, at: int, meld: Meld) -> Iterator["Matching"]:
        """Each way for the meld to hold another tile of the joker's old meld."""
        for (source, tile), (place, there) in product(joker.mates, enumerate(meld)):
            if tile == bare(there) and (matched := self.put(source, (at, place))):
                yield matched


UNMATCHED = Matching({})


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

    def places(self, before: Before) -> list[Place]:
        whole = [tile for tile in self.joker.meld if tile < JOKER] if before.reading.locked else []
        return [self.place, *(place_of(tile, self.place > 0) for tile in whole)]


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

    def met(self, before: Before, matching: Matching, at: int, meld: Meld) -> Iterator[Matching]:
        joker, reading = self.joker, before.reading
        wanted = 2 if reading.reuse == "two-from-rack" else 0
        for place, tile in enumerate(meld):
            if tile >= JOKER and (matched := matching.put(joker.source, (at, place))):
                # Beside a tile of its old meld and with its old value it would stay, and so lock that meld.
                would_stay = not joker.faces.isdisjoint(before.shapes.stands_for(meld, tile))
                apart = reading.locked and would_stay and not (is_run(meld) and is_run(joker.meld))
                others = [each for each in range(len(meld)) if each != place]
                if apart or reading.reuse != "anywhere":
                    yield from self._fill(before, matched, at, meld, others, [joker.source[0]], wanted, apart)
                else:
                    yield matched

    def _fill(
        self, before: Before, matching: Matching, at: int, meld: Meld, places: list[int], homes: list[int], wanted: int,
        apart: bool,
    ) -> Iterator[Matching]:  # fmt: skip
        """Give each of the places a source. `homes` are the old melds used, and `wanted` the rack tiles to come."""
        if wanted and sum([bare(meld[place]) in before.rack for place in places]) < wanted:
            return
        if not places:
            yield matching
            return
        tile, most = meld[places[0]], len(meld) if before.reading.reuse == "anywhere" else 2
        for source in before.on_table(tile) + before.on_rack(tile):
            home = source[0]
            if home != RACK and (homes.count(home) >= most or (apart and home == homes[0])):
                continue
            if matched := matching.put(source, (at, places[0])):
                rest = at, meld, places[1:], [*homes, home]
                if wanted and home == RACK and source not in matching.spent:
                    yield from self._fill(
                        before, matched._replace(counted=matched.counted | {source}), *rest, wanted - 1, apart
                    )
                yield from self._fill(before, matched, *rest, wanted, apart)

    def melds(self, before: Before, have: Container[Tile], jokers: int) -> Iterable[Meld]:
        rack = frozenset(before.rack if before.reading.reuse == "two-from-rack" else ())
        melds = before.shapes.melds(have, jokers, holding=(rack, 2 - before.rack.count(JOKER) if rack else 0))
        return [meld for meld in melds if max(meld) >= JOKER]

    def places(self, before: Before) -> list[Place]:
        return []


@frozen
class Undecided:
    """A table joker that may stay or be freed."""

    joker: TableJoker

    def options(self, before: Before, matching: Matching) -> Iterator[tuple[Matching, "tuple[Step, ...]"]]:
        joker, reading = self.joker, before.reading
        for stays in joker.stays:
            yield matching, (stays,)
        reuse = (Reused(joker),) if reading.reuse != "anywhere" or reading.locked else ()
        if reading.release == "any":
            yield matching, reuse
        elif reading.release != "never":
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


class After:
    """The table that a play ends with. Each meld comes with its place."""

    def __init__(self, table: Table) -> None:
        self._melds = list(enumerate(table))
        self.with_jokers = [each for each in self._melds if max(each[1]) >= JOKER]

    def holding(self, tile: Tile) -> list[tuple[int, Meld]]:
        return [each for each in self._melds if tile in each[1]]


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
    if rest and isinstance(step, Reused):  # it can be met in very many ways, so whatever else can fail comes first
        if not all(isinstance(other, Reused) for other in rest):
            yield from ways(before, after, matching, (*rest, step))
            return
        if not all(any(ways(before, after, matching, (other,))) for other in rest):
            return
    for at, meld in after.holding(step.tile) if isinstance(step, ReplacedFromTable) else after.with_jokers:
        for matched in step.met(before, matching, at, meld):
            yield from ways(before, after, matched, rest)


def accounts_for(before: Before, after: After, jokers: list[TableJoker]) -> bool:
    """Whether some matching gives each of these jokers a fate. Each is tried alone first, which fails sooner."""
    steps = tuple([joker.undecided for joker in jokers])
    alone = [(step,) for step in steps] if len(steps) > 1 + (before.reading.reuse == "anywhere") else []
    return all(any(ways(before, after, UNMATCHED, some)) for some in [*alone, steps])


def most_that_stay(before: Before, after: After) -> int:
    staying: list[TableJoker] = []
    for joker in before.jokers:
        staying += [joker] * accounts_for(before, after, [*staying, joker])
    return len(staying)
