"""The fast kernel: a dynamic program over the numbers, for runs and groups with no further rule.

It walks the cells (number, suit) in order. A node holds, for each suit, how many open runs there are of each
length up to the least, and the jokers left and the tiles set aside for this number's groups. The method is that
of van Rijn, Takes and Vis, "The Complexity of Rummikub Problems". It goes depth first, and remembers for each
node a bound on what can still be gained, so that a crowded table, where everything fits, is quick too.

Where runs wrap, each suit begins with a guess at the short runs that come over the seam, and must end on it.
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
TOP, RUN_MIN, GROUP_MIN, WRAP, PER_TILE, PER_POINT, PER_JOKER, PER_JOKER_POINT, FLOOR, ENOUGH, SUITS, HEAD = range(12)
NO_WRAP, HIGH, AROUND = range(3)
_DEAD = -(1 << 50)
_KEY, _SEAM, _GAIN, _OWED, _MOVE = range(5)  # a node
_TAG, _BOUND = 2, 3  # a memo, after its key and seam
_SPREAD = 0x1E3779B97F4A7C15


@cache
def run_states(shortest: int, most: int, suits: int) -> Ints | None:
    """The open runs of one suit, as an automaton; None if the suits' states do not fit in a node together.

    A row holds the next state for each number of runs that go on (-1 if too few), then how many runs must
    reach each of the next numbers, and last how many runs are open.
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
        + [sum(short) + done]
        for *short, done in states
    ]
    return np.array(rows, np.int64)


@cache
def workspace() -> tuple[Ints, Ints]:
    """The stack, and the memo, whose last row counts the walks so that it never needs clearing."""
    return np.empty((1 << 18, 5), np.int64), np.zeros(((1 << 21) + 1, 4), np.int64)


@compiled
def walk(ask: Ints, automaton: Ints, stack: Ints, memo: Ints) -> Ints:
    """The best layout: its gain, or NO_PLAY or GAVE_UP, and then its melds, each ended by a 0.

    `ask` is laid out as `rulekit.solver.bounds` describes. A run that wraps comes in two pieces.
    """
    top, suits = ask[TOP], ask[SUITS]
    must, have, in_runs, pinned, jokers, spare = _tally(ask, top + ask[RUN_MIN], suits)
    moves = np.zeros((top + 2) * suits, np.int64)
    best, size = (GAVE_UP if spare >= 0 else NO_PLAY), 1 << 12
    while best == GAVE_UP and size < len(memo):  # a small memo stays in the processor's cache
        memo[-1, _TAG] += 1 << 10
        best = _search(ask, automaton, stack, memo, size, must, have, in_runs, pinned, jokers, spare, moves)
        size *= 8
    if best < 0:
        return np.full(1, best)
    return _lay_out(ask, moves.reshape(-1, suits), best, pinned, automaton.shape[1] - ask[RUN_MIN] - 1)


@compiled
def _search(
    ask: Ints, automaton: Ints, stack: Ints, memo: Ints, size: int, must: Ints, have: Ints, in_runs: Ints,
    pinned: Ints, jokers: int, spare: int, moves: Ints,
) -> int:  # fmt: skip
    best: int
    top, shortest, group_min, wrap, suits = ask[TOP], ask[RUN_MIN], ask[GROUP_MIN], ask[WRAP], ask[SUITS]
    most, cells, stamp, bits = automaton.shape[1] - shortest - 1, top * suits, memo[-1, _TAG], 1
    while 1 << bits < len(automaton):
        bits += 1
    # For each cell of the path: its node, its children to try, its bound, whether that depends on the seam.
    frames = np.zeros((6, cells + 1), np.int64)
    node, cursor, stop, bound, tied, rest = frames[0], frames[1], frames[2], frames[3], frames[4], frames[5]
    for cell in range(cells - 1, -1, -1):
        v, s = cell // suits + 1, cell % suits
        rest[cell] = rest[cell + 1] + (have[v, s] - pinned[v, s]) * (ask[PER_TILE] + ask[PER_POINT] * v)
        rest[cell] += pinned[v, s] * (ask[PER_JOKER] + ask[PER_JOKER_POINT] * v)
    joker_most, best, stored = ask[PER_JOKER] + ask[PER_JOKER_POINT] * top, ask[FLOOR], 0
    stack[0, :] = 0
    stack[0, _KEY], cell, v, s, entering = jokers, 0, 1, 0, True
    while cell >= 0:
        parent = node[cell]
        if entering:
            key, shift, closing, count = (
                stack[parent, _KEY],
                _LOW + bits * s,
                s == suits - 1,
                max(1, stop[cell - 1] if cell else 0),
            )
            left, tallest, loose, old = key & 15, key >> 4 & 7, key >> 7 & 63, key >> shift & (1 << bits) - 1
            tile_gain, joker_gain = ask[PER_TILE] + ask[PER_POINT] * v, ask[PER_JOKER] + ask[PER_JOKER_POINT] * v
            low, high, others = must[v, s], have[v, s], stack[parent, _OWED]
            for ahead in range(1, shortest if old else 0):
                if v - 1 + ahead <= top:
                    others -= max(0, automaton[old, most + ahead] - have[v - 1 + ahead, s])
            cursor[cell], bound[cell], tied[cell], entering = count, _DEAD, wrap != NO_WRAP and v == top, False
            for guess in range(len(automaton) if wrap != NO_WRAP and v == 1 else 1):
                if guess and not _may_cross(automaton, guess, most, have, top, s, left, wrap):
                    continue
                ending = automaton[guess, most + 1] if wrap == HIGH else 0  # runs that end on this 1
                state, seam = old if ending else old + guess, stack[parent, _SEAM] | guess << bits * s
                for laid in range(high, low - 1, -1):
                    # A joker is used only once every copy is in a run: else they could change places.
                    reach = min(most, laid + (left if laid == high else 0))
                    for runs in range(max(in_runs[v, s], automaton[state, most + 1] + ending), reach + 1):
                        following, wild = automaton[state, runs - ending], max(0, runs - laid)
                        owed, aside = others, max(0, laid - runs)  # `owed` jokers are sure to be needed
                        for ahead in range(1, shortest if following else 0):
                            due = automaton[following, most + ahead]
                            owed += (
                                max(0, due - have[v + ahead, s]) if v + ahead <= top else 99 * due * (wrap == NO_WRAP)
                            )
                        if owed + wild > left:
                            break
                        if tied[cell] and not _ends_on(automaton, following, seam >> bits * s & (1 << bits) - 1, most):
                            continue
                        pile, tall = loose + aside, max(tallest, aside)
                        gain = (
                            stack[parent, _GAIN]
                            + (laid - pinned[v, s]) * tile_gain
                            + (wild + pinned[v, s]) * joker_gain
                        )
                        child = (key >> _LOW << _LOW) + (following - old << shift) + left - wild
                        for filling in range(left - wild - owed + 1 if closing else 1):
                            if (
                                closing
                                and pile + filling
                                and _groups(pile + filling, tall, suits) * group_min > pile + filling
                            ):
                                continue
                            if count == len(stack):
                                return GAVE_UP
                            stack[count, _KEY] = child - filling if closing else child | tall << 4 | pile << 7
                            stack[count, _SEAM], stack[count, _OWED] = seam, owed
                            stack[count, _GAIN] = gain + filling * joker_gain
                            stack[count, _MOVE] = runs | wild << 8 | aside << 16 | filling << 24 | ending << 32
                            count += 1
            stop[cell] = count
        if cursor[cell] < stop[cell]:
            at = cursor[cell]
            cursor[cell] += 1
            key, gain = stack[at, _KEY], stack[at, _GAIN]
            future = rest[cell + 1] + (key & 15) * joker_most
            if cell + 1 == cells:
                future = 0 if key & 15 <= spare else _DEAD
                if gain + future > best:
                    best, node[cells] = gain, at
                    for each in range(cells):
                        moves[suits + each] = stack[node[each + 1], _MOVE]
                    if best >= ask[ENOUGH]:
                        return best
            elif gain + future > best:
                for exact in range(1 if wrap == NO_WRAP else 2):  # a bound for any seam, and then for this one
                    seam, tag = stack[at, _SEAM] if exact else -1, stamp + cell + 1
                    slot = ((key + tag) * _SPREAD + seam) * _SPREAD >> 40 & size - 1
                    while memo[slot, _TAG] >= stamp:
                        if memo[slot, _TAG] == tag and memo[slot, _KEY] == key and memo[slot, _SEAM] == seam:
                            future, tied[cell] = min(future, memo[slot, _BOUND]), tied[cell] | exact
                            break
                        slot = slot + 1 & size - 1
                    if gain + future <= best:
                        break
                else:
                    cell, entering = cell + 1, True
                    node[cell], v, s = at, v + (s == suits - 1), 0 if s == suits - 1 else s + 1
                    continue
            bound[cell] = max(bound[cell], gain - stack[parent, _GAIN] + future)
            continue
        key, seam, tag = stack[parent, _KEY], stack[parent, _SEAM] if tied[cell] else -1, stamp + cell
        slot = ((key + tag) * _SPREAD + seam) * _SPREAD >> 40 & size - 1
        while memo[slot, _TAG] >= stamp and (memo[slot, _TAG], memo[slot, _KEY], memo[slot, _SEAM]) != (tag, key, seam):
            slot = slot + 1 & size - 1
        stored += memo[slot, _TAG] < stamp
        if 4 * stored > 3 * size:
            return GAVE_UP
        memo[slot, _KEY], memo[slot, _SEAM], memo[slot, _TAG], memo[slot, _BOUND] = key, seam, tag, bound[cell]
        cell, v, s = cell - 1, v - (s == 0), suits - 1 if s == 0 else s - 1
        if cell >= 0:
            bound[cell] = max(bound[cell], stack[parent, _GAIN] - stack[node[cell], _GAIN] + bound[cell + 1])
            tied[cell] |= tied[cell + 1]
    return best if best > ask[FLOOR] else NO_PLAY


@compiled
def _may_cross(automaton: Ints, guess: int, most: int, have: Ints, top: int, s: int, jokers: int, wrap: int) -> bool:
    """Whether a state is short runs alone, for which the top numbers have the tiles."""
    shortest, crossing = automaton.shape[1] - most - 1, automaton[guess, most + 1]
    if automaton[guess, -1] != crossing or (wrap == HIGH and shortest > 2 and automaton[guess, most + 2]):
        return False
    for back in range(shortest - 1):
        shorter = automaton[guess, most + shortest - back] if back else 0
        jokers -= max(0, crossing - shorter - have[top - back, s])
    return jokers >= 0


@compiled
def _ends_on(automaton: Ints, state: int, guess: int, most: int) -> bool:
    """Whether the open runs give those that were guessed, each long enough, and leave no short one behind."""
    for column in range(most + 1, automaton.shape[1] - 1):
        if automaton[state, column] > automaton[guess, column]:
            return False
    return bool(automaton[state, -1] >= automaton[guess, -1])


@compiled
def _groups(tiles: int, tallest: int, suits: int) -> int:
    return max(tallest, (tiles + suits - 1) // suits)


@compiled
def _tally(ask: Ints, rows: int, suits: int) -> tuple[Ints, Ints, Ints, Ints, int, int]:
    """By number and suit: tiles that must be laid, may be, must lie in runs, and are jokers already placed."""
    column = np.zeros(1 << SUIT_BITS, np.int64)
    for s in range(suits):
        column[ask[HEAD + s]] = s
    counts = np.zeros((4, rows, suits), np.int64)  # jokers are counted at number 0
    must, have, in_runs, pinned = counts[0], counts[1], counts[2], counts[3]
    part = 0
    for tile in ask[HEAD + suits :]:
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
            spare = -1 if have[v, s] < max(0, must[v, s]) else spare
            must[v, s] = max(0, must[v, s]) + pinned[v, s]
            have[v, s] += pinned[v, s]
    return must, have, in_runs, pinned, jokers, spare


@compiled
def _lay_out(ask: Ints, moves: Ints, gain: int, pinned: Ints, most: int) -> Ints:
    top, suits = ask[TOP], ask[SUITS]
    out = np.zeros(2 * len(ask), np.int64)
    out[0], size = gain, 1
    runs = np.zeros((most + 1, top + 1), np.int64)
    for s in range(suits):
        oldest = newest = 0  # the open runs, in a ring; the oldest are long enough to end
        for v in range(1, top + 2):
            wanted, wild = moves[v, s] & 255, (moves[v, s] >> 8 & 255) + pinned[v, s]
            for _ in range(moves[v, s] >> 32):
                out[size], size = (v << SUIT_BITS | ask[HEAD + s]) + (JOKER if wild > 0 else 0), size + 2
                wanted, wild = wanted - 1, wild - 1
            while newest - oldest > wanted:
                run = runs[oldest % len(runs)]
                for at in range(1, run[0] + 1):
                    out[size + at - 1] = run[at]
                size, oldest, run[0] = size + run[0] + 1, oldest + 1, 0
            newest = oldest + wanted
            for each in range(wanted):
                run = runs[(oldest + each) % len(runs)]
                run[0] += 1
                run[run[0]] = (v << SUIT_BITS | ask[HEAD + s]) + (JOKER if each < wild else 0)
    for v in range(1, top + 1):
        real, tallest = 0, 0
        for s in range(suits):
            real, tallest = real + (moves[v, s] >> 16 & 255), max(tallest, moves[v, s] >> 16 & 255)
        total = real + (moves[v, suits - 1] >> 24 & 255)
        groups = _groups(total, tallest, suits)
        for group in range(groups):  # tiles are dealt round the groups, suit by suit, and then the jokers
            dealt, held, room = 0, 0, (total - group + groups - 1) // groups
            for s in range(suits):
                for _ in range(moves[v, s] >> 16 & 255):
                    if dealt % groups == group:
                        out[size], size, held, room = v << SUIT_BITS | ask[HEAD + s], size + 1, held | 1 << s, room - 1
                    dealt += 1
            for s in range(suits):
                if room and not held >> s & 1:
                    out[size], size, room = JOKER | v << SUIT_BITS | ask[HEAD + s], size + 1, room - 1
            size += 1
    return out[:size]
