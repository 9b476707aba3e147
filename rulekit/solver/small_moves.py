"""A play that is built up a small move at a time: as a person finds one, or after a search that ended unproved."""

from collections.abc import Iterator
from itertools import islice

from attrs import evolve

from rulekit.rummy.actions import TableChange
from rulekit.rummy.search import Search
from rulekit.solver.bounds import Bounds
from rulekit.solver.branching import explore
from rulekit.solver.moves import SmallMove, moves
from rulekit.tiles.tile import JOKER, Table, Tile, bare, without

_MOST_MELDS = 20_000
_FEW_CHANGES = 2


def within_reach(search: Search, reach: int) -> TableChange | None:
    """The melds of the rack alone, and then up to `reach` small moves."""
    best = explore(Bounds(evolve(search, rearrange="closed", duty=None))).change
    if search.rearrange == "closed" or (search.opening and not best):
        return best
    latest = best
    for _ in range(reach):
        table, rack = _left_by(search, latest)
        changes = _changes(search, latest, list(moves(search.shapes, table, rack)))
        if not (largest := next(changes, None)):
            break
        if legal := largest if search.is_legal(largest) else next(filter(search.is_legal, changes), None):
            best = latest = legal
        elif best:
            break
        else:  # a rule may ask for more than one move lays
            latest = largest
    return best


def by_small_moves(search: Search, start: TableChange | None) -> TableChange | None:
    """Makes the best legal small move for as long as there is one. `start` is a legal play to begin from."""
    best = start
    while True:
        table, rack = _left_by(search, best)
        melds = islice(search.shapes.melds(rack, rack.count(JOKER)), _MOST_MELDS)
        options = [SmallMove(new=(meld,), laid=tuple(map(bare, meld))) for meld in melds]
        options += moves(search.shapes, table, rack)
        found = next(filter(search.is_legal, _changes(search, best, options)), None)
        if not found and not best:
            found = next(filter(search.is_legal, _rearrangements(search)), None)
        if not found:
            return best
        best = found


def _left_by(search: Search, change: TableChange | None) -> tuple[Table, list[Tile]]:
    if change:
        return change.after, without(search.rack, change.laid)
    return search.table, search.rack


def _changes(search: Search, so_far: TableChange | None, options: list[SmallMove]) -> Iterator[TableChange]:
    """The whole play that each further move would make, the most promising first."""
    table = so_far.after if so_far else search.table
    owed = without(search.must, so_far.laid if so_far else ())

    def rank(move: SmallMove) -> tuple[int, int, int, int]:
        gain = len(move.laid) if search.goal == "tiles" else search.shapes.tileset.worth(move.laid)
        return len(without(owed, move.laid)), -gain, move.laid.count(JOKER), len(move.gone)

    for move in sorted(dict.fromkeys(options), key=rank):
        change = search.kind.between(search.table, (*without(table, move.gone), *move.new))
        yield change
        if so_far and search.in_steps:
            yield evolve(change, via=(*so_far.via, so_far.after))


def _rearrangements(search: Search) -> Iterator[TableChange]:
    """For each tile, ways in which the other rules let it be laid alone: with few changes, and with any."""
    for tile in sorted(set(search.rack)):
        alone = evolve(search, rack=[tile], must=(), objectors=(), allows=bool, effort="little")
        if change := explore(Bounds(alone)).change:
            yield change
            alone.change_at_most(_FEW_CHANGES)
            if change := explore(Bounds(alone)).change:
                yield change
