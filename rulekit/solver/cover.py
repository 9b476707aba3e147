"""The general kernel: the best exact cover of the tiles by a list of allowed melds.

It is a dynamic program too. A node is the tiles that are left, and each step takes the lowest of them, into a
meld or, for a rack tile, out of play. Like `walk` it goes depth first and remembers bounds. It is slower, but
takes any melds, and rules on the totals. Nodes are remembered by a 64-bit hash.
"""

import numpy as np
from numpy.typing import NDArray

from rulekit.solver.compiled import compiled, lean

Ints = NDArray[np.int64]

# numba freezes these into its cache, which only a change to this file renews. They are those of `walk`.
SUIT_BITS, JOKER = 5, 1 << 12
NO_PLAY, GAVE_UP = -1, -2
FLOOR, ENOUGH, TOP, RUN_MIN, GROUP_MIN, WRAP, PER_TILE, PER_POINT, PER_JOKER, PER_JOKER_POINT, SUITS, HEAD = range(12)
_DEAD = -(1 << 50)
_OFFSET, _JOKERS, _POINTS, _MARKS, _GAIN, _REAL_GAIN, _HASH, _SIZE, _ITEMS = range(9)  # a column
_ITEM, _CURSOR, _BOUND, _REST, _LAID, _KEY = 0, 7, 8, 5, 9, 10  # a frame, which also has the column's other fields
_SPREAD = 0x1E3779B97F4A7C15


@compiled
def cover(ask: Ints, melds: Ints, bases: int, opening: int, accept: NDArray[np.bool_], most_memos: int) -> Ints:
    """The best layout: its gain, or NO_PLAY or GAVE_UP, and then its melds, each ended by a 0.

    `ask` is laid out as `rulekit.solver.bounds` describes. `melds` is records of a base, a length and the tiles.
    Each of the `bases` is covered by one of its own melds; a base of -1 marks a new meld, whose points count
    towards `opening`. If `accept` has rows, it must hold for the optional tiles laid and the jokers left over.
    """
    item, left, spare, worth, jokers, spare_jokers, marks = _items(ask, bases)
    if spare_jokers < 0 or (spare < 0).any() or (left < 0).any():
        return np.full(1, NO_PLAY)
    columns, starts = _columns(ask, melds, item, jokers, marks, len(left))
    frames = np.zeros((left.sum() + 2, 11), np.int64)
    frames[0, _JOKERS], frames[0, _REST], frames[0, _BOUND] = jokers, (left * worth).sum(), _DEAD
    memo, chosen = np.zeros((256, 2), np.int64), np.zeros(len(frames), np.int64)
    joker_most, best, stored, depth = ask[PER_JOKER] + ask[PER_JOKER_POINT] * ask[TOP], ask[FLOOR], 0, 0
    dropped, counting = np.zeros(len(frames), np.int64), len(accept) > 0
    if not len(left):
        fits = jokers <= spare_jokers and not opening and not len(marks) and (not counting or accept[0, jokers])
        return np.full(1, 0 if fits and best < 0 else NO_PLAY)
    while depth >= 0:
        i, column, below = frames[depth, _ITEM], frames[depth, _CURSOR], depth + 1
        last = starts[i + 1] if left[i] <= spare[i] else starts[i + 1] - 1
        while column < starts[i + 1]:
            fits = columns[column, _JOKERS] <= frames[depth, _JOKERS]
            at = _ITEMS
            while fits and at < _ITEMS + columns[column, _SIZE]:
                fits, at = left[columns[column, at]] > 0, at + 1
            if fits:
                break
            column += 1
        if column <= last:
            frames[depth, _CURSOR] = column + 1
            for field in range(frames.shape[1]):
                frames[below, field] = frames[depth, field]
            if column == starts[i + 1]:  # the copies of this tile that are left stay on the rack
                dropped[depth] = left[i]
                frames[below, _REST] -= left[i] * worth[i]
                frames[below, _HASH] += left[i] * _scatter(i)
                left[i] = 0
            else:
                dropped[depth] = 0
                for at in range(_ITEMS, _ITEMS + columns[column, _SIZE]):
                    frames[below, _LAID] += counting and left[columns[column, at]] <= spare[columns[column, at]]
                    left[columns[column, at]] -= 1
                frames[below, _JOKERS] -= columns[column, _JOKERS]
                frames[below, _POINTS] = min(opening, frames[depth, _POINTS] + columns[column, _POINTS])
                frames[below, _MARKS] |= columns[column, _MARKS]
                frames[below, _GAIN] += columns[column, _GAIN]
                frames[below, _REST] -= columns[column, _REAL_GAIN]
                frames[below, _HASH] += columns[column, _HASH]
            while i < len(left) and not left[i]:
                i += 1
            gain, wild, laid = frames[below, _GAIN], frames[below, _JOKERS], frames[below, _LAID]
            future = frames[below, _REST] + wild * joker_most
            if counting and laid >= len(accept):
                future = _DEAD
            elif i == len(left):
                done = (
                    wild <= spare_jokers and frames[below, _POINTS] == opening and (not counting or accept[laid, wild])
                )
                future = 0 if done and frames[below, _MARKS] == (1 << len(marks)) - 1 else _DEAD
                if gain + future > best:
                    best, chosen[:] = gain, -1
                    for each in range(below):
                        chosen[each] = -1 if dropped[each] else columns[frames[each, _CURSOR] - 1, _OFFSET]
                    if best >= ask[ENOUGH]:
                        break
            elif gain + future > best:
                totals = wild | frames[below, _MARKS] << 4 | laid << 24 | frames[below, _POINTS] << 36
                key = frames[below, _HASH] + _scatter(-1 - totals) | 1
                slot = _slot(memo, key)
                future = min(future, memo[slot, 1]) if memo[slot, 0] else future
                if gain + future > best:
                    frames[below, _ITEM], frames[below, _CURSOR] = i, starts[i]
                    frames[below, _BOUND], frames[below, _KEY], depth = _DEAD, key, below
                    continue
        elif depth:
            key, future = frames[depth, _KEY], frames[depth, _BOUND]
            slot = _slot(memo, key)
            stored += not memo[slot, 0]
            memo[slot, 0], memo[slot, 1], below, depth = key, future, depth, depth - 1
            if 4 * stored > 3 * len(memo):
                if len(memo) >= most_memos:
                    return np.full(1, GAVE_UP)
                memo = _grown(memo)
        else:
            break
        frames[depth, _BOUND] = max(frames[depth, _BOUND], frames[below, _GAIN] - frames[depth, _GAIN] + future)
        left[frames[depth, _ITEM]] += dropped[depth]
        for at in range(_ITEMS, _ITEMS + (0 if dropped[depth] else columns[frames[depth, _CURSOR] - 1, _SIZE])):
            left[columns[frames[depth, _CURSOR] - 1, at]] += 1
    if best == ask[FLOOR]:
        return np.full(1, NO_PLAY)
    out, size = np.zeros(2 * len(ask), np.int64), 1
    out[0] = best
    for offset in chosen:
        for at in range(melds[offset + 1] if offset >= 0 else 0):
            out[size + at] = melds[offset + 2 + at]
        size += melds[offset + 1] + 1 if offset >= 0 else 0
    return out[:size]


@compiled
def _scatter(value: int) -> int:
    for _ in range(3):
        value = (value + 1) * _SPREAD
        value ^= value >> 32 & 0xFFFFFFFF
    return value << 1


@lean
def _slot(memo: Ints, key: int) -> int:
    """Where a node is remembered, or would be."""
    slot = key >> 20 & len(memo) - 1
    while memo[slot, 0] and memo[slot, 0] != key:
        slot = slot + 1 & len(memo) - 1
    return slot


@compiled
def _grown(memo: Ints) -> Ints:
    larger = np.zeros((4 * len(memo), 2), np.int64)
    for at in range(len(memo)):
        if memo[at, 0]:
            slot = _slot(larger, memo[at, 0])
            larger[slot, 0], larger[slot, 1] = memo[at, 0], memo[at, 1]
    return larger


@compiled
def _items(ask: Ints, bases: int) -> tuple[Ints, Ints, Ints, Ints, int, int, Ints]:
    """Number the things to cover: the bases, and then the tiles at hand from the lowest up."""
    faces = ask[TOP] + 1 << SUIT_BITS
    must, have = np.zeros(faces, np.int64), np.zeros(faces, np.int64)  # jokers are counted at 0
    marks = np.zeros(20, np.int64)
    part = marked = 0
    for tile in ask[HEAD + ask[SUITS] :]:
        at = 0 if tile >= JOKER else tile
        if tile == 0:
            part += 1
        elif part < 4:
            must[at] += 1 if part == 0 or part == 2 else -1 if part == 3 else 0
            have[at] += 1 if part <= 1 else -1 if part == 3 else 0
        elif part == 4 and tile > 0 and marked < len(marks):  # to leave a place out only loosens the bound
            marks[marked], marked = tile, marked + 1
    item = np.full(faces, -1)
    counts, spare = np.ones(faces + bases, np.int64), np.zeros(faces + bases, np.int64)
    worth, items = np.zeros(faces + bases, np.int64), bases
    for tile in range(1, faces):
        if have[tile] or must[tile] > 0:
            item[tile], counts[items], spare[items] = items, have[tile], have[tile] - max(0, must[tile])
            worth[items], items = ask[PER_TILE] + ask[PER_POINT] * (tile >> SUIT_BITS), items + 1
    return item, counts[:items], spare[:items], worth[:items], have[0], have[0] - max(0, must[0]), marks[:marked]


@compiled
def _columns(ask: Ints, melds: Ints, item: Ints, jokers: int, marks: Ints, items: int) -> tuple[Ints, Ints]:
    """The melds that the tiles at hand allow, by their lowest item, and where each item's begin."""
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
    columns = np.zeros((count, _ITEMS + max(ask[TOP], ask[SUITS]) + 1), np.int64)
    for each in range(count):
        offset, lowest = usable[each, 0], usable[each, 1]
        column, base = columns[starts[lowest + 1]], melds[offset]
        starts[lowest + 1] += 1
        column[_OFFSET], column[_SIZE], column[_ITEMS] = offset, base >= 0, base
        is_run = (melds[offset + 2] - melds[offset + 3]) % (1 << SUIT_BITS) == 0
        for at in range(offset + 2, offset + 2 + melds[offset + 1]):
            tile, v = melds[at], melds[at] % JOKER >> SUIT_BITS
            column[_POINTS] += v if base < 0 else 0
            if tile >= JOKER:
                column[_JOKERS] += 1
                column[_GAIN] += ask[PER_JOKER] + ask[PER_JOKER_POINT] * v
            else:
                column[_ITEMS + column[_SIZE]] = item[tile]
                column[_SIZE] += 1
                column[_REAL_GAIN] += ask[PER_TILE] + ask[PER_POINT] * v
            for mark in range(len(marks) if is_run else 0):
                if marks[mark] == tile or marks[mark] == tile % JOKER:
                    column[_MARKS] |= 1 << mark
        column[_GAIN] += column[_REAL_GAIN]
        for at in range(_ITEMS, _ITEMS + column[_SIZE]):
            column[_HASH] += _scatter(column[at])
    return columns, starts
