"""The general kernel: the best exact cover of the tiles by a list of allowed melds.

It is a dynamic program too. A node is the tiles that are left, and each step takes the lowest of them, into a
meld or, for a rack tile, out of play. It is slower than `walk`, but takes any melds, and rules on the totals.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from rulekit.solver.compiled import compiled

Ints = NDArray[np.int64]

# numba freezes these into its cache, which only a change to this file renews. They are those of tiles/tile.py.
SUIT_BITS, JOKER = 5, 1 << 12
NO_PLAY, GAVE_UP = -1, -2
_CELLS = 1 << 23  # the budget: nodes, times the words in each
_PER_WORD = 15  # counts of four bits. The top bit of each is a guard, which a subtraction below zero clears.
_GUARDS = 0x0888888888888888
_GAIN, _PARENT, _COLUMN, _NEXT, _SIDE, _WORDS = range(6)
_OFFSET, _JOKERS, _SIZE, _POINTS = _PARENT, _COLUMN, _NEXT, _SIDE
_SPREAD = 0x1E3779B97F4A7C15


@cache
def workspace() -> Ints:
    return np.empty(_CELLS, np.int64)


@compiled
def cover(ask: Ints, melds: Ints, bases: int, opening: int, accept: NDArray[np.bool_], cells: Ints) -> Ints:
    """The best layout: its gain, or NO_PLAY or GAVE_UP, and then its melds, each ended by a 0.

    `ask` is laid out as `rulekit.solver.bounds` describes. `melds` is records of a base, a length and the tiles.
    Each of the `bases` is covered by one of its own melds; a base of -1 marks a new meld, whose points count
    towards `opening`. If `accept` has rows, the tiles laid out and the jokers left over must be a pair in it.
    """
    item, have, spare, jokers, spare_jokers, marks = _items(ask, bases)
    if spare_jokers < 0 or (spare < 0).any() or (have < 0).any():
        return np.full(1, NO_PLAY)
    words = len(have) // _PER_WORD + 1
    columns, starts, marked = _columns(ask, melds, item, jokers, marks, len(have), words)
    width = _WORDS + words
    nodes = cells[: len(cells) // width * width].reshape(-1, width)
    queues = np.full((len(have) + 1) * 8, -1)  # by lowest item, and then by falling count: the order of work
    slots = np.full(256, -1, np.int32)
    nodes[0, :] = 0
    nodes[0, _SIDE], nodes[0, _NEXT] = jokers, -1  # jokers left (4 bits), marks met (20), tiles (12), points
    for i in range(len(have)):
        nodes[0, _WORDS + i // _PER_WORD] += have[i] << 4 * (i % _PER_WORD)
    queues[7 - have[0] if len(have) else 0] = 0
    count, step = 1, 1 if len(accept) else 0
    for queue in range(len(have) * 8):
        i, copies, parent = queue // 8, 7 - queue % 8, queues[queue]
        while parent >= 0:
            side = nodes[parent, _SIDE]
            for column in range(starts[i], starts[i + 1] + (copies <= spare[i])):
                gain, leaves = nodes[parent, _GAIN], column == starts[i + 1]
                if leaves:
                    for w in range(_SIDE, width):
                        nodes[count, w] = nodes[parent, w]
                    nodes[count, _WORDS + i // _PER_WORD] -= copies << 4 * (i % _PER_WORD)
                else:
                    fits = columns[column, _JOKERS] <= side & 15
                    w = _WORDS
                    while fits and w < width:
                        rest = (nodes[parent, w] | _GUARDS) - columns[column, w]
                        fits, nodes[count, w] = rest & _GUARDS == _GUARDS, rest ^ _GUARDS
                        w += 1
                    if not fits:
                        continue
                    points = min(opening, (side >> 36) + columns[column, _POINTS])
                    low = (side & (1 << 36) - 1 | marked[column] << 4) - columns[column, _JOKERS]
                    nodes[count, _SIDE] = low + (step * columns[column, _SIZE] << 24) + (points << 36)
                    gain += columns[column, _GAIN]
                slot = _hash(nodes, count, width) & len(slots) - 1
                while slots[slot] >= 0 and not _same(nodes, slots[slot], count, width):
                    slot = slot + 1 & len(slots) - 1
                at = slots[slot]
                if at < 0:
                    at, slots[slot], count = count, count, count + 1
                    if count == len(nodes):
                        return np.full(1, GAVE_UP)
                    lowest, left = i, 0
                    while lowest < len(have) and not left:
                        left = nodes[at, _WORDS + lowest // _PER_WORD] >> 4 * (lowest % _PER_WORD) & 7
                        lowest += not left
                    later = lowest * 8 + (7 - left if left else 0)
                    nodes[at, _NEXT], queues[later] = queues[later], at
                    if 2 * count > len(slots):
                        slots = _rehashed(nodes, count, width, 4 * len(slots))
                elif nodes[at, _GAIN] >= gain:
                    continue
                nodes[at, _GAIN], nodes[at, _PARENT] = gain, parent
                nodes[at, _COLUMN] = -1 if leaves else columns[column, _OFFSET]
            parent = nodes[parent, _NEXT]
    best, at = -1, queues[len(have) * 8]
    while at >= 0:
        side = nodes[at, _SIDE]
        done = side & 15 <= spare_jokers and side >> 4 & 0xFFFFF == (1 << len(marks)) - 1 and side >> 36 == opening
        if done and (not step or accept[side >> 24 & 0xFFF, side & 15]):
            best = at if best < 0 or nodes[at, _GAIN] > nodes[best, _GAIN] else best
        at = nodes[at, _NEXT]
    if best < 0:
        return np.full(1, NO_PLAY)
    out = np.zeros(2 * len(ask), np.int64)
    out[0], size = nodes[best, _GAIN], 1
    while best:
        offset, best = nodes[best, _COLUMN], nodes[best, _PARENT]
        if offset >= 0:
            for at in range(melds[offset + 1]):
                out[size + at] = melds[offset + 2 + at]
            size += melds[offset + 1] + 1
    return out[:size]


@compiled
def _hash(nodes: Ints, at: int, width: int) -> int:
    total = 0
    for w in range(_SIDE, width):
        total = (total + nodes[at, w]) * _SPREAD
        total ^= total >> 29
    return total * _SPREAD >> 30


@compiled
def _same(nodes: Ints, one: int, other: int, width: int) -> bool:
    w = _SIDE
    while w < width and nodes[one, w] == nodes[other, w]:
        w += 1
    return w == width


@compiled
def _rehashed(nodes: Ints, count: int, width: int, size: int) -> NDArray[np.int32]:
    slots = np.full(size, -1, np.int32)
    for at in range(1, count):
        slot = _hash(nodes, at, width) & size - 1
        while slots[slot] >= 0:
            slot = slot + 1 & size - 1
        slots[slot] = at
    return slots


@compiled
def _items(ask: Ints, bases: int) -> tuple[Ints, Ints, Ints, int, int, Ints]:
    """Number the things to cover: the bases, and then the tiles at hand from the lowest up."""
    faces = ask[0] + 1 << SUIT_BITS
    must, have = np.zeros(faces, np.int64), np.zeros(faces, np.int64)  # jokers are counted at 0
    marks = np.zeros(20, np.int64)
    part = marked = 0
    for tile in ask[8 + ask[7] :]:
        at = 0 if tile >= JOKER else tile
        if tile == 0:
            part += 1
        elif part < 4:
            must[at] += 1 if part == 0 or part == 2 else -1 if part == 3 else 0
            have[at] += 1 if part <= 1 else -1 if part == 3 else 0
        elif marked < len(marks):
            marks[marked], marked = tile, marked + 1
    item = np.full(faces, -1)
    counts, spare = np.ones(faces + bases, np.int64), np.zeros(faces + bases, np.int64)
    items = bases
    for tile in range(1, faces):
        if have[tile] or must[tile] > 0:
            item[tile], counts[items], spare[items] = items, have[tile], have[tile] - max(0, must[tile])
            items += 1
    return item, counts[:items], spare[:items], have[0], have[0] - max(0, must[0]), marks[:marked]


@compiled
def _columns(
    ask: Ints, melds: Ints, item: Ints, jokers: int, marks: Ints, items: int, words: int
) -> tuple[Ints, Ints, Ints]:
    """The melds that the tiles at hand allow, by lowest item; where each item's begin; and the marks each meets."""
    per_tile, per_point, per_joker, per_joker_point = ask[3:7]
    usable = np.empty((len(melds) // 4 + 1, 2), np.int64)
    starts = np.zeros(items + 2, np.int64)
    offset = count = 0
    while offset < len(melds):
        lowest, wild = melds[offset] if melds[offset] >= 0 else items, 0
        for at in range(offset + 2, offset + 2 + melds[offset + 1]):
            if melds[at] >= JOKER:
                wild += 1
            else:
                lowest = min(lowest, item[melds[at]])
                if lowest < 0:
                    break
        if lowest >= 0 and wild <= jokers:
            usable[count, 0], usable[count, 1], count = offset, lowest, count + 1
            starts[lowest + 2] += 1
        offset += 2 + melds[offset + 1]
    starts = np.cumsum(starts)
    columns, marked = np.zeros((count, _WORDS + words), np.int64), np.zeros(count, np.int64)
    for each in range(count):
        offset, lowest = usable[each, 0], usable[each, 1]
        at, base = starts[lowest + 1], melds[offset]
        starts[lowest + 1] += 1
        columns[at, _OFFSET], columns[at, _SIZE] = offset, melds[offset + 1]
        if base >= 0:
            columns[at, _WORDS + base // _PER_WORD] += 1 << 4 * (base % _PER_WORD)
        is_run = (melds[offset + 2] - melds[offset + 3]) % (1 << SUIT_BITS) == 0
        for tile in melds[offset + 2 : offset + 2 + melds[offset + 1]]:
            v = tile % JOKER >> SUIT_BITS
            columns[at, _POINTS] += v if base < 0 else 0
            if tile >= JOKER:
                columns[at, _JOKERS] += 1
                columns[at, _GAIN] += per_joker + per_joker_point * v
            else:
                columns[at, _WORDS + item[tile] // _PER_WORD] += 1 << 4 * (item[tile] % _PER_WORD)
                columns[at, _GAIN] += per_tile + per_point * v
            for mark in range(len(marks) if is_run else 0):
                if marks[mark] == tile or marks[mark] == tile % JOKER:
                    marked[at] |= 1 << mark
    return columns, starts, marked
