"""Finds the tables that can be reached from a given table, by steps that the joker rules allow."""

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

_COST_OF_JUDGING = 5  # of one step, in the units of a `WorkBudget`


class Route(NamedTuple):
    """The tables that some steps pass through."""

    tables: tuple[Table, ...]  # beginning with the table before the first step
    rack: list[Tile]  # what is left after the last step

    @property
    def table(self) -> Table:
        return self.tables[-1]

    def then(self, step: TableChange) -> "Route":
        """Return this route with one more step."""
        return Route((*self.tables, step.after), without(self.rack, step.laid) + step.taken)

    @property
    def play(self) -> Play:
        return Play.between(self.tables[0], self.table, self.tables[1:-1])


@frozen
class Walk:
    """The search for steps under one reading of the joker rules."""

    shapes: Shapes
    reading: Reading

    @classmethod
    def of(cls, game: Game) -> "Walk":
        """Return the walk for a variant that has joker rules."""
        (rules,) = game.providers(JokerRules)
        return cls(shapes_of(game), rules.reading)

    def may_step(self, route: Route, step: TableChange) -> bool:
        """Return whether a step may follow a route."""
        may_take = [JOKER] * len(step.taken) if self.reading.keep else []
        if step.taken != may_take or without(step.laid, route.rack):
            return False
        return allows(self.shapes, self.reading, step)

    def everywhere(self, start: Route, budget: WorkBudget) -> Iterator[Route]:
        """Yield a shortest route to every table that can be reached. This ends only in a small position."""
        on_table = tiles_of(start.table)
        loose = [JOKER] * on_table.count(JOKER) if self.reading.keep else []
        unreached: dict[tuple[Tile, ...], list[Table]] = {}  # by their tiles
        layouts = Layouts(melds_among(self.shapes, on_table + start.rack, budget), budget)
        for table in layouts.of(without(on_table, loose), start.rack + loose):
            unreached.setdefault(tuple(tiles_of(table)), []).append(table)
        waiting = deque([start])
        while waiting:
            route = waiting.popleft()
            must_stay = without(tiles_of(route.table), loose)
            for tiles, tables in unreached.items():
                budget.spend(1)
                if not tables or without(must_stay, tiles):
                    continue
                for table in tables.copy():
                    budget.spend(_COST_OF_JUDGING)
                    step = Play.between(route.table, table)
                    if self.may_step(route, step):
                        tables.remove(table)
                        waiting.append(route.then(step))
                        yield waiting[-1]

    def nearby(self, start: Route, budget: WorkBudget) -> Iterator[Route]:
        """Yield routes of small steps, each of which gives the jokers new values.

        Values count as new unless an earlier route reached them with all the same tiles still on the rack.
        """
        racks_by_values = {self._joker_values(start.table): [start.rack]}
        waiting = deque([start])
        while waiting:
            route = waiting.popleft()
            for melds in self._melds_to_rearrange(route.table):
                others = without(route.table, melds)
                for layout in self._rearranged(melds, route.rack, budget):
                    budget.spend(1)
                    table = (*others, *layout)
                    rack = without(route.rack, without(tiles_of(layout), tiles_of(melds)))
                    racks = racks_by_values.setdefault(self._joker_values(table), [])
                    if any(not without(rack, larger) for larger in racks):
                        continue
                    budget.spend(_COST_OF_JUDGING)
                    step = Play.between(route.table, table)
                    if self.may_step(route, step):
                        racks.append(rack)
                        waiting.append(route.then(step))
                        yield waiting[-1]

    def _rearranged(self, melds: Table, rack: list[Tile], budget: WorkBudget) -> Iterator[Table]:
        """Return the other layouts of some melds, with any rack tiles. No meld in them is of rack tiles alone."""
        tiles = tiles_of(melds)
        nearby = [meld for meld in melds_among(self.shapes, tiles + rack, budget) if set(tiles) & set(tiles_of([meld]))]
        return Layouts(nearby, budget).of(tiles, rack)

    def _joker_values(self, table: Table) -> frozenset[frozenset[Tile]]:
        """Return the tiles that each joker of a table stands for."""
        jokers = ((meld, tile) for meld in with_jokers(table) for tile in meld if is_wild(tile))
        return frozenset(self.shapes.stands_for(meld, joker) for meld, joker in jokers)

    def _melds_to_rearrange(self, table: Table) -> Iterator[tuple[Meld, ...]]:
        """Return the sets of melds that a small step may lay out again.

        Each has a joker's meld, perhaps a meld with a tile that the joker stands for, and perhaps any one other meld.
        """
        cores: list[tuple[Meld, ...]] = []
        for joker in Before(self.shapes, self.reading, table, []).jokers:
            holders = [meld for meld in without(table, [joker.meld]) if not joker.faces.isdisjoint(meld)]
            cores += [(joker.meld,), *((joker.meld, holder) for holder in holders)]
        larger = [(*core, other) for core in cores for other in without(table, core)]
        return iter(dict.fromkeys(tuple(sorted(melds)) for melds in cores + larger))

    def one_step_suffices(self, start: Route) -> bool:
        """Return True only if the jokers can move so little that one step reaches whatever several steps do."""
        before = Before(self.shapes, self.reading, start.table, start.rack)
        if not before.jokers or (self.reading.is_free and not self.reading.keep):
            return True
        if self.reading.slide or self.shapes.added or any(map(before.may_free, before.jokers)):
            return False
        if self.reading.locked:  # their melds can only grow
            return True
        if JOKER in start.rack:  # it could join a table joker, and take that joker from a run to a group
            return False
        # In a group, the suits that a joker stands for change as the other tiles come and go.
        groups = [joker for joker in before.jokers if not joker.kind.is_sequence]
        if len(groups) != 1:
            return not groups
        (joker,) = groups
        group_can_shrink = len(joker.meld) > joker.kind.sizes[0]
        return not group_can_shrink and joker.faces.isdisjoint(tiles_of([*start.table, start.rack]))

    def shortened(self, route: Route, rack: list[Tile]) -> Route | None:
        """Return the shortest legal route to the same end, through this route's tables, that begins with `rack`."""
        reached = [Route(route.tables[:1], rack)]
        best = None
        for table in route.tables[1:]:
            steps = ((earlier, Play.between(earlier.table, table)) for earlier in reached)
            longer = [earlier.then(step) for earlier, step in steps if self.may_step(earlier, step)]
            best = min(longer, key=lambda each: len(each.tables), default=None)
            if best:
                reached.append(best)
        return best
