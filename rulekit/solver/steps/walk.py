"""The tables that can be reached from one, by steps that a reading allows."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from attrs import frozen

from rulekit.engine import Game
from rulekit.rummy.actions import Play, TableChange
from rulekit.rummy.jokers.judging import allows
from rulekit.rummy.jokers.matching import Before, Reading
from rulekit.rummy.jokers.rules import JokerRules
from rulekit.rummy.melds import shapes_of
from rulekit.solver.layouts import Layouts, WorkBudget, melds_among
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import JOKER, Meld, Table, Tile, is_wild, tiles_of, with_jokers, without

_JUDGING = 5  # the work of judging a step


class Route(NamedTuple):
    tables: tuple[Table, ...]  # from the first
    rack: list[Tile]  # what is left at the last

    @property
    def table(self) -> Table:
        return self.tables[-1]

    def then(self, step: TableChange) -> "Route":
        return Route((*self.tables, step.after), without(self.rack, step.laid) + step.taken)

    @property
    def play(self) -> Play:
        return Play.between(self.tables[0], self.table, self.tables[1:-1])


@frozen
class Walk:
    shapes: Shapes
    reading: Reading

    @classmethod
    def of(cls, game: Game) -> "Walk":
        """Return the walk for a variant that has joker rules."""
        (rules,) = game.providers(JokerRules)
        return cls(shapes_of(game), rules.reading)

    def may_step(self, route: Route, step: TableChange) -> bool:
        may_take = [JOKER] * len(step.taken) if self.reading.keep else []
        if step.taken != may_take or without(step.laid, route.rack):
            return False
        return allows(self.shapes, self.reading, step)

    def everywhere(self, start: Route, work: WorkBudget) -> Iterator[Route]:
        """Every table that can be reached, by its fewest steps. Only a small position lets this end."""
        on_table = tiles_of(start.table)
        loose = [JOKER] * on_table.count(JOKER) if self.reading.keep else []
        unreached: dict[tuple[Tile, ...], list[Table]] = {}  # by their tiles
        layouts = Layouts(melds_among(self.shapes, on_table + start.rack, work), work)
        for table in layouts.of(without(on_table, loose), start.rack + loose):
            unreached.setdefault(tuple(tiles_of(table)), []).append(table)
        waiting = deque([start])
        while waiting:
            route = waiting.popleft()
            must_stay = without(tiles_of(route.table), loose)
            for tiles, tables in unreached.items():
                work.spend(1)
                for table in tables[:] if tables and not without(must_stay, tiles) else ():
                    work.spend(_JUDGING)
                    if self.may_step(route, step := Play.between(route.table, table)):
                        tables.remove(table)
                        waiting.append(route.then(step))
                        yield waiting[-1]

    def nearby(self, start: Route, work: WorkBudget) -> Iterator[Route]:
        """By small steps, each of which gives the jokers values that they have not had with so many tiles in hand."""
        racks_by_values = {self._values(start.table): [start.rack]}
        waiting = deque([start])
        while waiting:
            route = waiting.popleft()
            for melds in self._few_melds(route.table):
                others = without(route.table, melds)
                for layout in self._rearranged(melds, route.rack, work):
                    work.spend(1)
                    table = (*others, *layout)
                    rack = without(route.rack, without(tiles_of(layout), tiles_of(melds)))
                    racks = racks_by_values.setdefault(self._values(table), [])
                    if any(not without(rack, larger) for larger in racks):
                        continue
                    work.spend(_JUDGING)
                    if self.may_step(route, step := Play.between(route.table, table)):
                        racks.append(rack)
                        waiting.append(route.then(step))
                        yield waiting[-1]

    def _rearranged(self, melds: Table, rack: list[Tile], work: WorkBudget) -> Iterator[Table]:
        """Return the other layouts of some melds, with any rack tiles. No meld in them is of rack tiles alone."""
        tiles = tiles_of(melds)
        nearby = [meld for meld in melds_among(self.shapes, tiles + rack, work) if set(tiles) & set(tiles_of([meld]))]
        return Layouts(nearby, work).of(tiles, rack)

    def _values(self, table: Table) -> frozenset[frozenset[Tile]]:
        jokers = ((meld, tile) for meld in with_jokers(table) for tile in meld if is_wild(tile))
        return frozenset(self.shapes.stands_for(meld, joker) for meld, joker in jokers)

    def _few_melds(self, table: Table) -> Iterator[tuple[Meld, ...]]:
        """A joker's meld, perhaps one that holds a tile for which it stands, and perhaps any other."""
        cores: list[tuple[Meld, ...]] = []
        for joker in Before(self.shapes, self.reading, table, []).jokers:
            holders = [meld for meld in without(table, [joker.meld]) if not joker.faces.isdisjoint(meld)]
            cores += [(joker.meld,), *((joker.meld, holder) for holder in holders)]
        larger = [(*core, other) for core in cores for other in without(table, core)]
        return iter(dict.fromkeys(tuple(sorted(melds)) for melds in cores + larger))

    def are_steps_idle(self, start: Route) -> bool:
        """True only if the jokers are so stuck that one step reaches whatever several do."""
        before = Before(self.shapes, self.reading, start.table, start.rack)
        if not before.jokers or (self.reading.is_free and not self.reading.keep):
            return True
        if self.reading.slide or self.shapes.added or any(map(before.may_free, before.jokers)):
            return False
        if self.reading.locked:  # their melds can only grow
            return True
        if JOKER in start.rack:  # it could join one, and take it from a run to a group
            return False
        # In a group a joker comes to stand for other suits as its mates come and go.
        groups = [joker for joker in before.jokers if not joker.kind.is_sequence]
        if len(groups) != 1:
            return not groups
        (joker,) = groups
        can_lose_a_mate = len(joker.meld) > joker.kind.sizes[0]
        return not can_lose_a_mate and joker.faces.isdisjoint(tiles_of([*start.table, start.rack]))

    def shortened(self, route: Route, rack: list[Tile]) -> Route | None:
        """The fewest of a route's tables by which its last is reached from its first, with this rack."""
        reached = [Route(route.tables[:1], rack)]
        best = None
        for table in route.tables[1:]:
            steps = ((earlier, Play.between(earlier.table, table)) for earlier in reached)
            longer = [earlier.then(step) for earlier, step in steps if self.may_step(earlier, step)]
            best = min(longer, key=lambda each: len(each.tables), default=None)
            if best:
                reached.append(best)
        return best
