"""Builds a play one simple move at a time, as a person would. A search that runs out of budget does this too."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from attrs import evolve

from rulekit.rummy.actions import TableChange
from rulekit.rummy.search import Search
from rulekit.solver.bounds import Bounds
from rulekit.solver.branching import explore
from rulekit.solver.simple_moves import SimpleMove, could_make_a_meld, moves
from rulekit.tiles.tile import JOKER, Table, Tile, bare, without

_MOST_MELDS = 20_000
_FEW_CHANGES = 2


def within_reach(search: Search, reach: int) -> TableChange | None:
    """Return a play that lays the best melds of the rack alone, and then makes up to `reach` simple moves."""
    best = None
    if could_make_a_meld(search.shapes, search.rack):
        rack_alone = evolve(search, rearrange="closed", duty=None)
        best = explore(Bounds(rack_alone)).change
    cannot_open = search.opening and not best
    if search.rearrange == "closed" or cannot_open:
        return best
    so_far = best  # unlike `best`, this may be a play that is not legal yet
    for _ in range(reach):
        table, rack = _table_and_rack_after(search, so_far)
        plays = _extended_plays(search, so_far, moves(search.shapes, table, rack))
        most_promising = next(plays, None)
        if not most_promising:
            break
        legal = _first_legal(search, chain([most_promising], plays))
        if legal:
            best = so_far = legal
        elif best:
            break
        else:  # a rule may ask for more than one move can lay, so a further move may make this play legal
            so_far = most_promising
    return best


def by_simple_moves(search: Search, start: TableChange | None) -> TableChange | None:
    """Return the play that results from adding the best legal move to `start`, until no such move is left.

    `start` is a legal play, or None. A move is a meld from the rack, or a simple move.
    """
    best = start
    while True:
        table, rack = _table_and_rack_after(search, best)
        rack_melds = islice(search.shapes.melds(rack, rack.count(JOKER)), _MOST_MELDS)
        options = [SimpleMove(new=(meld,), laid=tuple(map(bare, meld))) for meld in rack_melds]
        options += moves(search.shapes, table, rack)
        better = _first_legal(search, _extended_plays(search, best, options))
        if not better and not best:  # no move can begin a play, but a larger rearrangement might
            better = _first_legal(search, _single_tile_plays(search))
        if not better:
            return best
        best = better


def _first_legal(search: Search, plays: Iterable[TableChange]) -> TableChange | None:
    return next(filter(search.is_legal, plays), None)


def _table_and_rack_after(search: Search, change: TableChange | None) -> tuple[Table, list[Tile]]:
    if change:
        return change.after, without(search.rack, change.laid)
    return search.table, search.rack


def _extended_plays(search: Search, so_far: TableChange | None, options: Iterable[SimpleMove]) -> Iterator[TableChange]:
    """Yield the whole play that each move would make if it were added to `so_far`, the most promising first."""
    table = so_far.after if so_far else search.table
    required = without(search.must, so_far.laid if so_far else ())

    def rank(move: SimpleMove) -> tuple[int, int, int, int]:
        """Prefer a move that lays the required tiles, then a higher gain, fewer jokers, and fewer changed melds."""
        gain = len(move.laid) if search.goal == "tiles" else search.shapes.tileset.worth(move.laid)
        return len(without(required, move.laid)), -gain, move.laid.count(JOKER), len(move.gone)

    for move in sorted(dict.fromkeys(options), key=rank):
        change = search.kind.between(search.table, (*without(table, move.gone), *move.new))
        yield change
        if so_far and search.in_steps:  # the same table may be legal if the move is a step of its own
            yield evolve(change, via=(*so_far.via, so_far.after))


def _single_tile_plays(search: Search) -> Iterator[TableChange]:
    """Yield up to two plays that lay each rack tile alone: one with any changes, and one with few.

    The referee is not asked, so they may be illegal.
    """
    for tile in sorted(set(search.rack)):
        alone = evolve(search, rack=[tile], must=(), objectors=(), allows=bool, effort="little")
        if change := explore(Bounds(alone)).change:
            yield change
            alone.change_at_most(_FEW_CHANGES)
            if change := explore(Bounds(alone)).change:
                yield change
