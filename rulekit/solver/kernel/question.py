"""Reads what the kernel is asked. One array of integers is the quickest thing to hand to compiled code.

It begins with the fields of `Instance`, as far as `suits`, and then each suit. Six lists follow, with a 0 between them.
"""

from typing import NamedTuple

import numpy as np

from rulekit.solver.kernel.compiled import Array, compiled, lean
from rulekit.tiles.tile import FACE_MASK, JOKER, SUIT_BITS, SUIT_MASK

NO_WRAP, HIGH, AROUND = range(3)
_TABLE, _RACK, _MUST, _FIXED, _PLACES, _OLD_PLACES = range(6)  # the lists
_HEAD = 12


class Instance(NamedTuple):
    beat: int  # only a higher gain is of interest
    enough: int  # a gain at which the search may stop
    top: int
    run_min: int
    group_min: int
    wrap: int
    per_tile: int  # the gain for a tile, and for each of its points
    per_point: int
    per_joker: int
    per_joker_point: int
    most_runs: int  # that can be open in one suit
    suits: int
    bits: int  # that a state of the automaton takes


# The tiles of one number and suit. After the suits comes a cell for the jokers in that number's groups.
CELL = np.dtype(
    [
        ("must", np.int64),  # that must be laid
        ("have", np.int64),  # that may be
        ("in_runs", np.int64),  # that must lie in runs
        ("in_groups", np.int64),
        ("pinned", np.int64),  # jokers that must lie here: they are counted among the tiles above
        ("were_here", np.int64),  # other jokers that lay here before the play
    ]
)


@lean
def question_of(ask: Array, states: int) -> Instance:
    bits = 1
    while 1 << bits < states:
        bits += 1
    return Instance(
        ask[0], ask[1], ask[2], ask[3], ask[4], ask[5], ask[6], ask[7], ask[8], ask[9], ask[10], ask[11], bits
    )


@lean
def tile_at(ask: Array, number: int, suit: int) -> int:
    """The kernel counts the suits from 0."""
    return number << SUIT_BITS | int(ask[_HEAD + suit])


@lean
def tile_gain(question: Instance, number: int) -> int:
    return question.per_tile + question.per_point * number


@lean
def joker_gain(question: Instance, number: int) -> int:
    return question.per_joker + question.per_joker_point * number


@compiled
def cells_of(ask: Array, question: Instance) -> tuple[Array, int, int]:
    """The cells, the jokers that are not pinned, and how many of those may be left over: below 0 if nothing fits."""
    cells = np.zeros((question.top + question.run_min, question.suits + 1), CELL)
    columns = np.zeros(SUIT_MASK + 1, np.int64)
    for suit in range(question.suits):
        columns[ask[_HEAD + suit]] = suit
    jokers = cells[0, 0]  # no tile has the number 0
    part = _TABLE
    for value in ask[_HEAD + question.suits :]:
        tile = abs(value)  # a place in a group is negative
        number, suit = (tile & FACE_MASK) >> SUIT_BITS, columns[tile & SUIT_MASK]
        if value == 0:
            part += 1
        elif part < _PLACES:
            cell = cells[0, 0] if tile >= JOKER else cells[number, suit]
            if part == _FIXED:
                cell.must -= 1
                cell.have -= 1
            if part in (_TABLE, _MUST):
                cell.must += 1
            if part in (_TABLE, _RACK):
                cell.have += 1
        elif tile >= JOKER:
            cell = cells[number, suit if value > 0 else question.suits]
            if part == _PLACES:
                cell.pinned += 1
                jokers.pinned += 1
            else:
                cell.were_here += 1
        elif value > 0:
            cells[number, suit].in_runs = 1
        else:
            cells[number, suit].in_groups = 1
    spare = jokers.have - max(jokers.must, jokers.pinned)
    return cells, jokers.have - jokers.pinned, spare if _settle(cells) else -1


@lean
def _settle(cells: Array) -> bool:
    """Counts the pinned jokers as tiles. False if some tile must be laid that is not there."""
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
