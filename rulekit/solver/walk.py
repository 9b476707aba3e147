"""The fast kernel: a dynamic program over the numbers, for runs that do not wrap and melds with no further rule.

It walks the cells (number, suit) in order. A node holds, for each suit, how many open runs there are of each
length up to the least, and the jokers left and the tiles set aside for this number's groups. The method is that
of van Rijn, Takes and Vis, "The Complexity of Rummikub Problems".
"""

from functools import cache
from itertools import product
from math import comb

import numpy as np
from numpy.typing import NDArray

from rulekit.solver.compiled import compiled

Ints = NDArray[np.int64]

# numba freezes these into its cache, which only a change to this file renews. They are those of tiles/tile.py.
SUIT_BITS, JOKER = 5, 1 << 12
NO_PLAY, GAVE_UP = -1, -2
_LOW = 13  # a node's low bits: jokers left (4), the most of one suit set aside (3), and all set aside (6)
_NODES = 1 << 20
_KEY, _GAIN, _PARENT, _MOVE, _OWED, _SLOT = range(6)
_SPREAD = 0x1E3779B97F4A7C15


@cache
def run_states(shortest: int, most: int, suits: int) -> Ints | None:
    """The open runs of one suit, as an automaton; None if the suits' states do not fit in a node together.

    A row holds the next state for each number of runs that go on (-1 if too few), and then how many runs
    must reach each of the next numbers.
    """
    count = comb(most + shortest, shortest)
    if count > 5000 or (count - 1).bit_length() * suits + _LOW > 63:
        return None
    states: list[tuple[int, ...]] = [()]
    for _ in range(shortest):
        states = [(*state, runs) for state, runs in product(states, range(most + 1)) if sum(state) + runs <= most]
    index = {state: at for at, state in enumerate(states)}

    def following(short: list[int], done: int, runs: int) -> int:
        kept = min(done, runs - sum(short))  # going on with a finished run is never worse than beginning one
        return index[runs - sum(short) - kept, *short[:-1], short[-1] + kept] if kept >= 0 else -1

    rows = [
        [following(short, done, runs) for runs in range(most + 1)]
        + [sum(short[: shortest - ahead]) for ahead in range(1, shortest)]
        for *short, done in states
    ]
    return np.array(rows, np.int64)


@cache
def workspace() -> tuple[Ints, NDArray[np.int32]]:
    return np.empty((_NODES, 6), np.int64), np.zeros(2 * _NODES, np.int32)


@compiled
def walk(ask: Ints, automaton: Ints, nodes: Ints, slots: NDArray[np.int32]) -> Ints:
    """The best layout: its gain, or NO_PLAY or GAVE_UP, and then its melds, each ended by a 0.

    `ask` is laid out as `rulekit.solver.bounds` describes.
    """
    top, shortest, group_min, per_tile, per_point, per_joker, per_joker_point, suits = ask[:8]
    must, have, in_runs, pinned, jokers, spare = _tally(ask, top + shortest, suits)
    if spare < 0 or (have < must).any():
        return np.full(1, NO_PLAY)
    most = automaton.shape[1] - shortest
    bits = 1
    while 1 << bits < len(automaton):
        bits += 1
    debts = np.zeros((suits, len(automaton)), np.int64)  # the jokers that a suit's open runs will need
    owing = np.empty(len(automaton), np.int64)
    nodes[0, :] = 0
    nodes[0, _KEY] = jokers
    begin, end = 0, 1
    for v in range(1, top + 1):
        tile_gain, joker_gain = per_tile + per_point * v, per_joker + per_joker_point * v
        for s in range(suits):
            shift, closing, count = _LOW + bits * s, s == suits - 1, end
            low, high, fewest = must[v, s], have[v, s], in_runs[v, s]
            base = pinned[v, s] * (joker_gain - tile_gain)
            owing[:] = -1
            size = 64
            while size < (end - begin) * (high + 1) * (most + 1) * (jokers + 1 if closing else 1) * 2:
                size *= 2
            mask = min(size, len(slots)) - 1
            for parent in range(begin, end):
                key = nodes[parent, _KEY]
                state = key >> shift & (1 << bits) - 1
                left, tallest, loose = key & 15, key >> 4 & 7, key >> 7 & 63
                others = nodes[parent, _OWED] - debts[s, state]
                for runs in range(max(fewest, automaton[state, most + 1]), min(most, high + left) + 1):
                    following, wild = automaton[state, runs], max(0, runs - high)
                    if owing[following] < 0:
                        owing[following] = 0
                        for ahead in range(1, shortest):
                            due = automaton[following, most + ahead]
                            owing[following] += due * 99 if v + ahead > top else max(0, due - have[v + ahead, s])
                    owed = others + owing[following]
                    if owed + wild > left:
                        break
                    upper = (key >> _LOW << _LOW) + (following - state << shift)
                    for aside in range(max(0, low - runs), max(0, high - runs) + 1):
                        pile, tall = loose + aside, max(tallest, aside)
                        gain = nodes[parent, _GAIN] + base + (runs - wild + aside) * tile_gain + wild * joker_gain
                        for filling in range(left - wild - owed + 1 if closing else 1):
                            child = upper | left - wild - filling
                            if closing:
                                if tall * group_min > pile + filling or (
                                    pile + filling > suits and _groups(pile + filling, tall, suits) * group_min > pile + filling
                                ) or (filling > 0 and pile + filling < group_min):
                                    continue
                            else:
                                child |= tall << 4 | pile << 7
                            slot = child * _SPREAD >> 38 & mask
                            at = slots[slot]
                            while end <= at < count and nodes[at, _SLOT] == slot and nodes[at, _KEY] != child:
                                slot = slot + 1 & mask
                                at = slots[slot]
                            if not (end <= at < count and nodes[at, _SLOT] == slot):
                                if count == len(nodes):
                                    return np.full(1, GAVE_UP)
                                at, slots[slot] = count, count
                                nodes[at, _KEY], nodes[at, _SLOT], nodes[at, _OWED] = child, slot, owed
                                count += 1
                            elif nodes[at, _GAIN] >= gain + filling * joker_gain:
                                continue
                            nodes[at, _GAIN], nodes[at, _PARENT] = gain + filling * joker_gain, parent
                            nodes[at, _MOVE] = runs | wild << 8 | aside << 16 | filling << 24
            debts[s] = owing
            begin, end = end, count
            if begin == end:
                return np.full(1, NO_PLAY)
    best = -1
    for at in range(begin, end):
        if nodes[at, _KEY] & 15 <= spare and (best < 0 or nodes[at, _GAIN] > nodes[best, _GAIN]):
            best = at
    return np.full(1, NO_PLAY) if best < 0 else _lay_out(ask, nodes, best, pinned, most)


@compiled
def _groups(tiles: int, tallest: int, suits: int) -> int:
    return max(tallest, (tiles + suits - 1) // suits)


@compiled
def _tally(ask: Ints, rows: int, suits: int) -> tuple[Ints, Ints, Ints, Ints, int, int]:
    """By number and suit: tiles that must be laid, may be, must lie in runs, and are jokers already placed."""
    column = np.zeros(1 << SUIT_BITS, np.int64)
    for s in range(suits):
        column[ask[8 + s]] = s
    counts = np.zeros((4, rows, suits), np.int64)  # jokers are counted at number 0
    must, have, in_runs, pinned = counts[0], counts[1], counts[2], counts[3]
    part = 0
    for tile in ask[8 + suits :]:
        if tile == 0:
            part += 1
            continue
        is_joker = tile >= JOKER and part != 4
        v, s = (0, 0) if is_joker else (tile % JOKER >> SUIT_BITS, column[tile % (1 << SUIT_BITS)])
        must[v, s] += 1 if part == 0 or part == 2 else -1 if part == 3 else 0
        have[v, s] += 1 if part <= 1 else -1 if part == 3 else 0
        if part == 4:
            pinned[v, s] += tile >= JOKER
            in_runs[v, s] = max(1, pinned[v, s])
    placed = pinned.sum()
    jokers, spare = have[0, 0] - placed, have[0, 0] - max(must[0, 0], placed)
    for v in range(1, rows):
        for s in range(suits):
            must[v, s] = max(0, must[v, s]) + pinned[v, s]
            have[v, s] += pinned[v, s]
    return must, have, in_runs, pinned, jokers, spare


@compiled
def _lay_out(ask: Ints, nodes: Ints, best: int, pinned: Ints, most: int) -> Ints:
    top, suits = ask[0], ask[7]
    moves = np.zeros((top + 2, suits), np.int64)
    out = np.zeros(2 * len(ask), np.int64)
    out[0], size = nodes[best, _GAIN], 1
    for cell in range(top * suits - 1, -1, -1):
        moves[cell // suits + 1, cell % suits], best = nodes[best, _MOVE], nodes[best, _PARENT]
    runs = np.zeros((most + 1, top + 1), np.int64)
    for s in range(suits):
        oldest = newest = 0  # the open runs, in a ring; the oldest are long enough to end
        for v in range(1, top + 2):
            wanted, wild = moves[v, s] & 255, (moves[v, s] >> 8 & 255) + pinned[v, s]
            while newest - oldest > wanted:
                run = runs[oldest % len(runs)]
                for at in range(1, run[0] + 1):
                    out[size + at - 1] = run[at]
                size, oldest, run[0] = size + run[0] + 1, oldest + 1, 0
            newest = oldest + wanted
            for each in range(wanted):
                run = runs[(oldest + each) % len(runs)]
                run[0] += 1
                run[run[0]] = (v << SUIT_BITS | ask[8 + s]) + (JOKER if each < wild else 0)
    for v in range(1, top + 1):
        real, tallest = 0, 0
        for s in range(suits):
            real, tallest = real + (moves[v, s] >> 16 & 255), max(tallest, moves[v, s] >> 16 & 255)
        total = real + (moves[v, suits - 1] >> 24)
        groups = _groups(total, tallest, suits)
        for group in range(groups):  # tiles are dealt round the groups, suit by suit, and then the jokers
            dealt, held, room = 0, 0, (total - group + groups - 1) // groups
            for s in range(suits):
                for _ in range(moves[v, s] >> 16 & 255):
                    if dealt % groups == group:
                        out[size], size, held, room = v << SUIT_BITS | ask[8 + s], size + 1, held | 1 << s, room - 1
                    dealt += 1
            for s in range(suits):
                if room and not held >> s & 1:
                    out[size], size, room = JOKER | v << SUIT_BITS | ask[8 + s], size + 1, room - 1
            size += 1
    return out[:size]
