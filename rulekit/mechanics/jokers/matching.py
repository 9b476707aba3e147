"""Matches the tiles before a play to the tiles after it, in a way that accounts for every table joker.

Each table joker has a few possible fates, and each fate has needs: things that some meld must show. The
referee looks for them among the melds of a finished table; the solver builds melds to meet them.
"""

from collections.abc import Container, Iterable, Iterator
from itertools import combinations, product
from typing import NamedTuple, Protocol

from attrs import frozen

from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import JOKER, Meld, Table, Tile, bare, is_run, jokers_in, number

RACK = -1
Source = tuple[int, int]  # the meld before the play, or RACK, and the place in it
Slot = tuple[int, int]  # the meld after the play, and the place in it


class Reading(NamedTuple):
    release: str
    group_of_three: str
    reuse: str
    locked: bool


class TableJoker(NamedTuple):
    source: Source
    meld: Meld
    faces: frozenset[Tile]

    @property
    def mates(self) -> list[tuple[Source, Tile]]:
        """The other tiles of its meld."""
        home, own = self.source
        return [((home, at), bare(tile)) for at, tile in enumerate(self.meld) if at != own]


class Before:
    """The tiles that a play begins with."""

    def __init__(self, shapes: Shapes, reading: Reading, table: Table, rack: list[Tile]) -> None:
        self.shapes, self.reading, self.table, self.rack = shapes, reading, table, rack
        self.jokers = [
            TableJoker((home, at), meld, shapes.stands_for(meld, tile))
            for home, meld in enumerate(table)
            if max(meld) >= JOKER
            for at, tile in enumerate(meld)
            if tile >= JOKER
        ]

    def on_table(self, tile: Tile) -> list[Source]:
        if tile >= JOKER:
            return [joker.source for joker in self.jokers]
        return [(home, meld.index(tile)) for home, meld in enumerate(self.table) if tile in meld]

    def on_rack(self, tile: Tile) -> list[Source]:
        return [(RACK, at) for at, each in enumerate(self.rack) if each == bare(tile)]


class Matching(NamedTuple):
    """The part of a matching that matters. Equal tiles are interchangeable, so the rest always follows."""

    placed: dict[Source, Slot]
    spent: frozenset[Source] = frozenset()  # replacement tiles

    def put(self, source: Source, slot: Slot) -> "Matching | None":
        if source in self.placed:
            return self if self.placed[source] == slot else None
        return None if slot in self.placed.values() else Matching({**self.placed, source: slot}, self.spent)

    def with_mate(self, joker: TableJoker, at: int, meld: Meld) -> Iterator["Matching"]:
        """Each way for the meld to hold another tile of the joker's old meld."""
        for (source, tile), (place, there) in product(joker.mates, enumerate(meld)):
            if tile == bare(there) and (matched := self.put(source, (at, place))):
                yield matched


class Need(Protocol):
    def met(self, before: Before, matching: Matching, at: int, meld: Meld) -> Iterator[Matching]:
        """Each way in which one meld meets the need."""

    def melds(self, before: Before, have: Container[Tile], jokers: int) -> Iterable[Meld]:
        """At least the melds that could meet it."""

    def in_runs(self, before: Before, fixed: Table) -> list[Tile]:
        """Places that a run must fill, if none of the fixed melds could be the one."""


@frozen
class Stays:
    joker: TableJoker
    in_run: bool

    def met(self, before: Before, matching: Matching, at: int, meld: Meld) -> Iterator[Matching]:
        joker = self.joker
        if max(meld) < JOKER or is_run(meld) != self.in_run:
            return
        for place, tile in enumerate(meld):
            if tile < JOKER or joker.faces.isdisjoint(before.shapes.stands_for(meld, tile)):
                continue
            matched = matching.put(joker.source, (at, place))
            if before.reading.locked:
                for source, mate in joker.mates:
                    if matched and mate != JOKER:
                        matched = matched.put(source, (at, meld.index(mate))) if mate in meld else None
            if matched and (before.reading.locked or (self.in_run and is_run(joker.meld))):
                yield matched
            elif matched:
                yield from matched.with_mate(joker, at, meld)

    def melds(self, before: Before, have: Container[Tile], jokers: int) -> Iterable[Meld]:
        faces = sorted(self.joker.faces)
        if self.in_run:
            return (run for each in faces for run in before.shapes.runs(each, have, jokers))
        return before.shapes.groups(number(faces[0]), have, jokers)

    def in_runs(self, before: Before, fixed: Table) -> list[Tile]:
        meld, pinned = self.joker.meld, self.joker.meld[self.joker.source[1]]
        if not self.in_run or not is_run(meld) or any(pinned in each for each in fixed):
            return []
        return [pinned, *(tile for tile in meld if tile < JOKER and before.reading.locked)]


@frozen
class ReplacedFromTable:
    joker: TableJoker
    tile: Tile

    def met(self, before: Before, matching: Matching, at: int, meld: Meld) -> Iterator[Matching]:
        for source in before.on_table(self.tile) if self.tile in meld else ():
            if source not in matching.spent and (matched := matching.put(source, (at, meld.index(self.tile)))):
                yield from Matching(matched.placed, matched.spent | {source}).with_mate(self.joker, at, meld)

    def melds(self, before: Before, have: Container[Tile], jokers: int) -> Iterable[Meld]:
        old, shapes = self.joker.meld, before.shapes
        if jokers_in(old) > 1:
            return shapes.holding(self.tile, have, jokers)
        return shapes.runs(self.tile, have, jokers) if is_run(old) else shapes.groups(number(self.tile), have, jokers)

    def in_runs(self, before: Before, fixed: Table) -> list[Tile]:
        old, place = self.joker.meld, self.joker.source[1]
        if not is_run(old) or jokers_in(old) > 1 or any(self.tile in each for each in fixed):
            return []
        is_end = place in (0, len(old) - 1) and before.shapes.wrap == "no"
        return [self.tile, *[old[1] if place == 0 else old[-2]] * is_end]


@frozen
class Reused:
    """Where a freed joker goes."""

    joker: TableJoker

    def met(self, before: Before, matching: Matching, at: int, meld: Meld) -> Iterator[Matching]:
        joker, reading = self.joker, before.reading
        wanted = 2 if reading.reuse == "two-from-rack" else 0
        if max(meld) < JOKER or (wanted and sum(bare(tile) in before.rack for tile in meld) < wanted):
            return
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
        if len(places) < wanted:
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
                counts = home == RACK and source not in matching.spent
                yield from self._fill(before, matched, at, meld, places[1:], [*homes, home], max(0, wanted - counts), apart)

    def melds(self, before: Before, have: Container[Tile], jokers: int) -> Iterable[Meld]:
        return (meld for meld in before.shapes.melds(have, jokers) if max(meld) >= JOKER)

    def in_runs(self, before: Before, fixed: Table) -> list[Tile]:
        return []


def fates(before: Before, matching: Matching, joker: TableJoker) -> Iterator[tuple[Matching, tuple[Need, ...]]]:
    """What may become of a table joker: each with the rack tiles that it spends, and its needs."""
    reading, in_run, alone = before.reading, is_run(joker.meld), jokers_in(joker.meld) == 1
    yield matching, (Stays(joker, in_run),)
    if not alone:  # only another joker can be its mate in the other kind of meld
        yield matching, (Stays(joker, not in_run),)
    if reading.release == "never":
        return
    reuse: tuple[Need, ...] = (Reused(joker),) if reading.reuse != "anywhere" or reading.locked else ()
    if reading.release == "any":
        yield matching, reuse
        return
    faces = sorted(joker.faces)
    both = reading.group_of_three == "both" and alone and not in_run and len(joker.meld) == 3
    for tiles in combinations(faces, min(len(faces), 1 + both)):
        for ways in product(*(_replacements(before, matching, joker, tile) for tile in tiles)):
            spent = matching.spent.union(source for source, _ in ways if source)
            yield Matching(matching.placed, spent), (*(need for _, need in ways if need), *reuse)


def _replacements(
    before: Before, matching: Matching, joker: TableJoker, tile: Tile
) -> Iterator[tuple[Source | None, Need | None]]:
    if unspent := [source for source in before.on_rack(tile) if source not in matching.spent]:
        yield unspent[0], None
    if before.reading.release == "rack-or-table" and before.on_table(tile):
        yield None, ReplacedFromTable(joker, tile)


def accounts_for(before: Before, after: Table, jokers: list[TableJoker]) -> bool:
    """Whether some matching gives each of these jokers a fate, and meets all its needs."""

    def decide(matching: Matching, left: list[TableJoker], needs: tuple[Need, ...]) -> bool:
        if not left:
            return True
        # Rack tiles are spent before any is placed, so the needs are met afresh as each joker joins them.
        return any(
            meets(before, after, spent, sorted((*needs, *more), key=lambda need: isinstance(need, Reused)))
            and decide(spent, left[1:], (*needs, *more))
            for spent, more in fates(before, matching, left[0])
        )

    return decide(Matching({}), jokers, ())


def meets(before: Before, after: Table, matching: Matching, needs: list[Need]) -> bool:
    return not needs or any(
        meets(before, after, matched, needs[1:])
        for at, meld in enumerate(after)
        for matched in needs[0].met(before, matching, at, meld)
    )


def most_that_stay(before: Before, after: Table) -> int:
    staying: list[TableJoker] = []
    for joker in before.jokers:
        staying += [joker] * accounts_for(before, after, [*staying, joker])
    return len(staying)
