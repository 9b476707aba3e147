"""Decodes the problem that the kernel is given: one array of integers, the quickest thing to pass to compiled code.

The array begins with the fields of `Instance` up to `suits`, and then each suit. Six lists follow, with a 0 between
them: the table, the rack, the tiles that must be laid, those of the fixed melds, the spots that must be filled, and
the spots of the table's jokers before the play.
"""

from typing import NamedTuple

import numpy as np

from rulekit.solver.compiled import Array, compiled, lean
from rulekit.tiles.tile import FACE_MASK, JOKER, SUIT_BITS, SUIT_MASK

NO_WRAP, HIGH, AROUND = range(3)
_TABLE, _RACK, _MUST, _FIXED, _SPOTS, _OLD_SPOTS = range(6)  # the lists
_HEAD = 12


class Instance(NamedTuple):
    """The rules and the goal of one problem."""

    beat: int  # only a higher gain is of interest
    enough: int  # a gain at which the search may stop
    top: int
    run_min: int
    group_min: int
    wrap: int
    per_tile: int  # this field and the next three are the gains for a tile or joker, and for each of its points
    per_point: int
    per_joker: int
    per_joker_point: int
    most_runs: int  # the most runs that can be open in one suit
    suits: int
    bits: int  # the size of a state of the automaton


# The tiles of one number and suit. After the suits comes a cell for the jokers in that number's groups.
CELL = np.dtype(
    [
        ("must", np.int64),  # how many must be laid
        ("have", np.int64),  # how many may be laid
        ("in_runs", np.int64),  # how many must lie in runs
        ("in_groups", np.int64),
        ("pinned", np.int64),  # jokers that must lie here: they are counted among the tiles above
        ("were_here", np.int64),  # other jokers that lay here before the play
    ]
)


@lean
def instance_of(encoded: Array, states: int) -> Instance:
    bits = 1
    while (1 << bits) < states:
        bits += 1
    return Instance(
        encoded[0],
        encoded[1],
        encoded[2],
        encoded[3],
        encoded[4],
        encoded[5],
        encoded[6],
        encoded[7],
        encoded[8],
        encoded[9],
        encoded[10],
        encoded[11],
        bits,
    )


@lean
def tile_at(encoded: Array, number: int, suit: int) -> int:
    """Return the tile of a number and a suit. The kernel counts the suits from 0."""
    return (number << SUIT_BITS) | int(encoded[_HEAD + suit])


@lean
def tile_gain(instance: Instance, number: int) -> int:
    return instance.per_tile + instance.per_point * number


@lean
def joker_gain(instance: Instance, number: int) -> int:
    return instance.per_joker + instance.per_joker_point * number


@compiled
def cells_of(encoded: Array, instance: Instance) -> tuple[Array, int, int]:
    """Return the cells, the number of unpinned jokers, and how many of those may stay on the rack.

    The last number is negative if the problem has no solution.
    """
    cells = np.zeros((instance.top + instance.run_min, instance.suits + 1), CELL)
    columns = np.zeros(SUIT_MASK + 1, np.int64)
    for suit in range(instance.suits):
        columns[encoded[_HEAD + suit]] = suit
    jokers = cells[0, 0]  # no tile has the number 0
    part = _TABLE
    for value in encoded[_HEAD + instance.suits :]:
        tile = abs(value)  # a spot in a group is negative
        number, suit = (tile & FACE_MASK) >> SUIT_BITS, columns[tile & SUIT_MASK]
        if value == 0:
            part += 1
        elif part < _SPOTS:
            cell = cells[0, 0] if tile >= JOKER else cells[number, suit]
            if part == _FIXED:
                cell.must -= 1
                cell.have -= 1
            if part in (_TABLE, _MUST):
                cell.must += 1
            if part in (_TABLE, _RACK):
                cell.have += 1
        elif tile >= JOKER:
            cell = cells[number, suit if value > 0 else instance.suits]
            if part == _SPOTS:
                cell.pinned += 1
                jokers.pinned += 1
            else:
                cell.were_here += 1
        elif value > 0:
            cells[number, suit].in_runs = 1
        else:
            cells[number, suit].in_groups = 1
    spare = jokers.have - max(jokers.must, jokers.pinned)
    return cells, jokers.have - jokers.pinned, spare if _count_pinned_jokers(cells) else -1


@lean
def _count_pinned_jokers(cells: Array) -> bool:
    """Count the pinned jokers as tiles of their cells. Return False if a tile that must be laid is missing."""
    for number in range(1, cells.shape[0]):
        for suit in range(cells.shape[1]):
            cell = cells[number, suit]
            cell.must = max(cell.must, cell.in_groups)
            if cell.have < cell.must:
                return False
            cell.must += cell.pinned
            cell.have += cell.pinned
            cell.in_runs = max(cell.in_runs, cell.pinned)
            cell.were_here = max(0, cell.were_here - cell.pinned)
    return True
