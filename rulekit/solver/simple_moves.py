"""The simple moves that a person sees. Each lays a tile, changes at most two old melds, and leaves valid melds."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, permutations, product
from typing import NamedTuple, TypeVar

from rulekit.rummy.search import SMALL_MOVE
from rulekit.tiles.memo import memo
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import JOKER, Meld, Table, Tile, bare, face, is_wild, lacks_jokers, plain_tiles, without

T = TypeVar("T")
_CACHE_SIZE = 1 << 14


class SimpleMove(NamedTuple):
    """The old melds that a move changes, the melds that it makes, and the rack tiles that it lays."""

    gone: Table = ()
    new: Table = ()
    laid: tuple[Tile, ...] = ()

    def combined_with(self, other: "SimpleMove") -> "SimpleMove":
        """Return the move that makes both this move and another."""
        return SimpleMove(self.gone + other.gone, self.new + other.new, self.laid + other.laid)


# For each tile, the moves that take it out of its meld. Such a move is half made: the tile must still be put somewhere.
Supply = dict[Tile, list[SimpleMove]]


class _Ways(NamedTuple):
    """All that one meld can do in a simple move."""

    meld: Meld
    to_take: dict[Tile, list[Table]]  # what it may become with each tile that it can take
    then_takes: frozenset[Tile]  # the tiles that it can take after one of those, and perhaps others
    to_spare: list[tuple[Tile, SimpleMove]]  # each tile that it can do without, with the move that takes it out
    to_replace: list[tuple[Tile, SimpleMove]]  # each tile that can free one of its jokers, with the move that does so


def moves(shapes: Shapes, table: Table, rack: list[Tile]) -> Iterator[SimpleMove]:
    """Yield the simple moves of a position."""
    olds = [*map(_ways_of_melds(shapes), table)]
    loans = _loans(olds, rack)
    for move in (*_additions(olds, rack), *_transfers(shapes, olds, rack, loans)):
        yield from _with_extensions(shapes, move, rack)
    for move in _new_melds(shapes, rack, loans):
        if len(move.gone) <= SMALL_MOVE and _is_among(move.gone, table) and _is_among(move.laid, rack):
            yield from _with_extensions(shapes, move, rack)


def _is_among(items: Sequence[T], others: Sequence[T]) -> bool:
    """Return whether `others` has enough copies of some items, each of which it is known to hold."""
    return len(set(items)) == len(items) or not without(items, others)


def _additions(olds: list[_Ways], rack: list[Tile]) -> Iterator[SimpleMove]:
    """Yield the moves that add one rack tile to an old meld."""
    for old in olds:
        for tile in old.to_take.keys() & rack:
            for new in old.to_take[tile]:
                yield SimpleMove((old.meld,), new, (tile,))


def _loans(olds: list[_Ways], rack: list[Tile]) -> Supply:
    """Return the tiles that a meld can spare, and the jokers that a rack tile can replace."""
    found: Supply = {}
    for old in olds:
        for tile, loan in old.to_spare:
            found.setdefault(tile, []).append(loan)
        for tile, loan in old.to_replace:
            if tile in rack:
                found.setdefault(JOKER, []).append(loan)
    return found


def _transfers(shapes: Shapes, olds: list[_Ways], rack: list[Tile], loans: Supply) -> Iterator[SimpleMove]:
    """Yield the moves that take a tile from one meld to another, where a rack tile frees it or can then be added."""
    for taker in olds:
        if JOKER not in loans and taker.then_takes.isdisjoint(rack):
            continue
        for tile in taker.to_take.keys() & loans.keys():
            for loan, new in product(loans[tile], taker.to_take[tile]):
                is_of_use = loan.laid or not shapes.takes(new[-1]).isdisjoint(rack)
                if not is_of_use or loan.gone == (taker.meld,):
                    continue
                move = loan.combined_with(SimpleMove((taker.meld,), new))
                if move.laid:
                    yield move
                else:
                    yield from _with_one_more_tile(shapes, move, without(rack, taker.to_take))


def _new_melds(shapes: Shapes, rack: list[Tile], loans: Supply) -> Iterator[SimpleMove]:
    """Yield the moves that make a shortest meld around a rack tile. Some may use a tile or a meld twice."""
    jokers = loans.get(JOKER, [])
    if JOKER in rack:
        jokers = [SimpleMove(laid=(JOKER,)), *jokers]

    most_jokers = len(loans.get(JOKER, [])) + rack.count(JOKER)

    def ways_to_fill(place: Tile) -> list[tuple[Tile, SimpleMove]]:
        if place in rack:
            return [(place, SimpleMove(laid=(place,)))]
        real = [(place, loan) for loan in loans.get(place, [])[:1]]
        return real + [(JOKER | place, way) for way in jokers]

    at_hand = {*rack, *loans}
    for tile in sorted(shapes.faces.intersection(rack)):
        for places, distinct in _partners(shapes, tile):
            if len(distinct - at_hand) > most_jokers:
                continue
            for filling in product(*map(ways_to_fill, places)):
                fillers, ways = zip(*filling, strict=True)
                if meld := shapes.read((tile, *fillers)):
                    gone, new, laid = (sum(parts, ()) for parts in zip(*ways, strict=True))
                    yield SimpleMove(gone, (*new, meld), (tile, *laid))


def could_make_a_meld(shapes: Shapes, rack: list[Tile]) -> bool:
    """Return whether a rack may hold a meld. A longer run or group always holds a shortest one."""
    if shapes.added or JOKER in rack:
        return True
    held = set(rack)
    return any(distinct <= held for tile in held for _, distinct in _partners(shapes, tile))


def _with_extensions(shapes: Shapes, move: SimpleMove, rack: list[Tile]) -> Iterator[SimpleMove]:
    """Yield a move, and then that move with more and more rack tiles added to its last meld."""
    while True:
        yield move
        if shapes.takes(move.new[-1]).isdisjoint(rack):
            return
        longer = next(_with_one_more_tile(shapes, move, without(rack, move.laid)), None)
        if not longer:
            return
        move = longer


def _with_one_more_tile(shapes: Shapes, move: SimpleMove, rack: list[Tile]) -> Iterator[SimpleMove]:
    """Yield a move with each rack tile that its last meld can take."""
    *others, last = move.new
    for tile in sorted(shapes.takes(last).intersection(rack)):
        yield SimpleMove(move.gone, (*others, *_ways_to_take(shapes, last)[tile][0]), (*move.laid, tile))


@lru_cache(_CACHE_SIZE)
def _partners(shapes: Shapes, tile: Tile) -> list[tuple[list[Tile], frozenset[Tile]]]:
    """Return the other tiles of each shortest meld that holds a tile, as a list and as a set."""
    return [(others, frozenset(others)) for others in shapes.shortest(tile)]


@lru_cache(64)
def _ways_of_melds(shapes: Shapes) -> Callable[[Meld], _Ways]:
    """Return a cached function that gives all that a meld can do in a simple move."""

    def ways_of(meld: Meld) -> _Ways:
        to_take = _ways_to_take(shapes, meld)
        grown = [table[-1] for tables in to_take.values() for table in tables]
        # With other kinds of meld this takes too long to work out, so every tile is assumed to fit.
        then_takes = shapes.meldable if shapes.added else frozenset(chain(*map(shapes.takes, grown)))
        return _Ways(meld, to_take, then_takes, _ways_to_spare(shapes, meld), _ways_to_replace(shapes, meld))

    return memo(ways_of, _CACHE_SIZE)


@lru_cache(_CACHE_SIZE)
def _ways_to_take(shapes: Shapes, old: Meld) -> dict[Tile, list[Table]]:
    """Return what a meld may become with each tile that it can take. It may be cut, or have its joker moved."""
    found: dict[Tile, list[Table]] = {}
    inside = [face(tile) for tile in old if tile > 0]  # special jokers are negative
    if lacks_jokers(old):
        near = shapes.takes(old).union(inside)
    else:
        near = frozenset.intersection(*map(shapes.near, plain_tiles(old) or [min(old)]))
    for tile in (*sorted(near), JOKER):
        ways = [[(*old, tile)], [(tile, *old)], [(*map(bare, old), tile)]]
        tables = _valid_tables(shapes, ways)
        if not tables and tile in inside and len(inside) == len(old):  # a second copy of a tile may cut a run in two
            cut = inside.index(tile)
            ways = [[(*old[:cut], tile), old[cut:]], [old[: cut + 1], (tile, *old[cut + 1 :])]]
            tables = _valid_tables(shapes, ways)
        if tables:
            found[tile] = list(dict.fromkeys(tables))
    return found


def _valid_tables(shapes: Shapes, ways: list[list[Meld]]) -> list[Table]:
    """Return the melds of each way to divide some tiles in which every part is a meld."""
    tables = [_read_all(shapes, parts) for parts in ways]
    return [table for table in tables if table]


def _ways_to_spare(shapes: Shapes, old: Meld) -> list[tuple[Tile, SimpleMove]]:
    found = []
    for at, tile in enumerate(old):
        left, right = old[:at], old[at + 1 :]
        rest = _read_all(shapes, [left + right]) or _read_all(shapes, [left, right])
        if rest:
            found.append((bare(tile), SimpleMove((old,), rest)))
    return found


def _ways_to_replace(shapes: Shapes, old: Meld) -> list[tuple[Tile, SimpleMove]]:
    found = []
    for at, joker in enumerate(old):
        if is_wild(joker):
            for tile in sorted(shapes.stands_for(old, joker)):
                if replaced := shapes.read((*old[:at], tile, *old[at + 1 :])):
                    found.append((tile, SimpleMove((old,), (replaced,), (tile,))))
    return found


def _read_all(shapes: Shapes, parts: list[Meld]) -> Table:
    """Return the melds that some lists of tiles make, or nothing unless every list makes one."""
    melds = tuple(meld for meld in map(shapes.read, parts) if meld)
    return melds if len(melds) == len(parts) else ()


def tables_one_move_away(shapes: Shapes, table: Table) -> Iterator[Table]:
    """Yield the tables that are one split, one join or one moved tile away."""
    for meld in table:
        for parts in shapes.splits(meld):
            yield (*without(table, [meld]), *parts)
    for giver, taker in permutations(table, 2):
        for tile in shapes.takes(taker).intersection(giver):
            others = without(table, [giver, taker])
            left = shapes.read(tuple(without(giver, [tile])))
            grown = shapes.read((*taker, tile))
            if left and grown:
                yield (*others, left, grown)
            if joined := shapes.read(taker + giver):
                yield (*others, joined)
