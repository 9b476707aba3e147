"""A play that is built up a tile or a meld at a time, for a search that ended unproved."""

from collections.abc import Iterator
from itertools import islice
from operator import attrgetter

from attrs import evolve

from rulekit.mechanics.shared.actions import TableChange
from rulekit.mechanics.shared.search import Search
from rulekit.solver.bounds import Bounds
from rulekit.solver.branching import explore
from rulekit.tiles.tile import JOKER, Table, Tile, bare, without

_MOST_MELDS = 20_000
_FEW_CHANGES = 2


def by_small_moves(search: Search, start: TableChange | None) -> TableChange | None:
    """Makes the best legal small move for as long as there is one. `start` is a legal play to begin from."""
    gain = attrgetter(search.goal)
    best = start
    while True:
        table, rack = (best.after, without(search.rack, best.laid)) if best else (search.table, search.rack)
        changes = [search.kind.between(search.table, each) for each in _moves(search, table, rack)]
        better = [each for each in changes if not best or gain(each) > gain(best)]
        found = next(filter(search.is_legal, sorted(better, key=gain, reverse=True)), None)
        if not found and not best:
            found = next(filter(search.is_legal, _rearrangements(search)), None)
        if not found:
            return best
        best = found


def _moves(search: Search, table: Table, rack: list[Tile]) -> Iterator[Table]:
    """The tables with one more meld, or with one more tile in a meld, which may be cut to take it."""
    shapes = search.shapes
    for meld in islice(shapes.melds(rack, rack.count(JOKER)), _MOST_MELDS):
        yield (*table, meld)
    for at, old in enumerate(table):
        others = table[:at] + table[at + 1 :]
        for tile in sorted(set(rack)):
            ways = [[(tile, *old)], [(*old, tile)], [(*map(bare, old), tile)]]
            for cut in range(1, len(old)):
                ways += [[(*old[:cut], tile), old[cut:]], [old[:cut], (tile, *old[cut:])]]
            for parts in ways:
                melds = [meld for meld in map(shapes.read, parts) if meld]
                if len(melds) == len(parts):
                    yield (*others, *melds)


def _rearrangements(search: Search) -> Iterator[TableChange]:
    """For each tile, ways in which the other rules let it be laid alone: with few changes, and with any."""
    for tile in sorted(set(search.rack)):
        alone = evolve(search, rack=[tile], must=(), objectors=(), allows=bool, effort="little")
        if change := explore(Bounds(alone)).change:
            yield change
            alone.change_at_most(_FEW_CHANGES)
            if change := explore(Bounds(alone)).change:
                yield change
