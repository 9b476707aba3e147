"""The fast kernel: a dynamic program over the numbers, for runs and groups with no further rule.

It walks the cells (number, suit) in order. A node holds, for each suit, how many open runs there are of each
length up to the least, and the jokers left and the tiles set aside for this number's groups. The method is that
of van Rijn, Takes and Vis, "The Complexity of Rummikub Problems". It goes depth first, and remembers for each
node a bound on what can still be gained, so that a crowded table, where everything fits, is quick too.

Where runs wrap, each suit begins with a guess at the short runs that come over the seam, and must end on it.
"""

from functools import cache
from typing import cast

import numpy as np
from numpy.typing import NDArray

from rulekit.solver.compiled import compiled, lean

Ints = NDArray[np.int64]
_Work = tuple[Ints, Ints, Ints, int, int, Ints, Ints, NDArray[np.int32], Ints, Ints, int]

# numba freezes these into its cache, which only a change to this file renews. They are those of tiles/tile.py.
SUIT_BITS, JOKER = 5, 1 << 12
NO_PLAY, GAVE_UP = -1, -2
LOW = 13  # a node's low bits: jokers left (4), the most of one suit set aside (3), and all set aside (6)
FLOOR, ENOUGH, TOP, RUN_MIN, GROUP_MIN, WRAP, PER_TILE, PER_POINT, PER_JOKER, PER_JOKER_POINT, SUITS, HEAD = range(12)
NO_WRAP, HIGH, AROUND = range(3)
_DEAD = -(1 << 50)
_STAY = 1 << 10  # the gain for a table joker that keeps its place: it only breaks ties
_MUST, _HAVE, _IN_RUNS, _IN_GROUPS, _PINNED, _OLD = range(6)  # the tally's planes
_WILD, _ASIDE, _CHANGE, _WORTH, _DEBT, _MOVE, _GUESS, _NEXT = range(8)  # an option for one cell
_KEY, _SEAM, _TAG, _BOUND = range(4)  # a memo
_GAIN, _REACH, _TIED = 2, 3, 4  # a number on the path, which also has a key and a seam
_OWED, _AFTER, _STEP = 3, 4, 5  # a fork on the path, which also has a key, a seam and a gain
_NUMBER, _SUIT, _LATER, _TAKEN, _BEST, _HOPE = range(6)  # a step
_MADE, _STORED = 0, 1  # counts of options and memos, kept in the first row of the options
_at = np.uint64  # an unsigned index needs no check for a negative one
_FIRST = cast(int, np.int64(1))  # for a literal, numba would compile the search a second time
_CROWD = 36  # a look ahead repays its cost for each so many tiles
# By how many of a tile there are, a byte for each count of groups: the tiles that it could give them.
_TO_GROUPS = np.array([sum(min(have, groups) << 8 * groups for groups in range(8)) for have in range(8)])
_SPREAD = 0x1E3779B97F4A7C15


@cache
def workspace() -> tuple[Ints, Ints]:
    """The options, and the memo, whose last row counts the walks so that it never needs clearing."""
    return np.empty((1 << 19, 8), np.int64), np.zeros(((1 << 21) + 1, 4), np.int64)


@compiled
def walk(ask: Ints, automaton: Ints, options: Ints, memo: Ints) -> Ints:
    """The best layout: its gain, or NO_PLAY or GAVE_UP, and then its melds, each ended by a 0.

    `ask` is laid out as `rulekit.solver.bounds` describes. A run that wraps comes in two pieces.
    """
    tally, jokers, spare = _tally(ask)
    path = np.empty((ask[TOP] * (ask[SUITS] + 2) + 2, 6), np.int64)  # its numbers, and then its forks
    nearest, looks = ask[TOP] - ask[RUN_MIN], tally[_HAVE].sum() // _CROWD * (ask[WRAP] == NO_WRAP)
    best, size = (GAVE_UP if spare >= 0 else NO_PLAY), 1 << 12
    while best == GAVE_UP and size < len(memo):  # a small memo stays in the processor's cache
        memo[-1, _TAG] += 1 << 10
        options[0, _MADE], options[0, _STORED] = 1, 0
        steps = _steps(ask, tally, jokers)
        firsts = np.zeros((len(steps), len(automaton)), np.int32)  # where each cell's options begin, by state
        work = ask, automaton, tally, jokers, spare, steps, path, firsts, options, memo[:size], memo[-1, _TAG]
        for v in range(nearest, max(1, nearest - 2 * looks), -2):
            _look_ahead(work, v)
        best = _search(work, _FIRST, jokers, ask[FLOOR], ask[ENOUGH])
        size *= 8
    if best <= ask[FLOOR]:
        return np.full(1, min(best, NO_PLAY))
    return _lay_out(ask, steps, options, best, tally, automaton.shape[1] - ask[RUN_MIN] - 1)


@compiled
def _steps(ask: Ints, tally: Ints, jokers: int) -> Ints:
    """A step for each suit of a number, and one for the jokers in its groups.

    Each has the tiles that its number's later suits could give to groups, the option taken on the path and on the
    best path, and the most that can be hoped for from there on with each number of jokers.
    """
    suits, at = ask[SUITS], ask[TOP] * (ask[SUITS] + 1)
    steps = np.zeros((at + 1, _HOPE + jokers + 1), np.int64)
    for left in range(jokers + 1):
        steps[at, _HOPE + left] = left * (ask[PER_JOKER] + ask[PER_JOKER_POINT] * ask[TOP])
    for v in range(ask[TOP], 0, -1):
        for s in range(suits, -1, -1):
            have, pinned, at = tally[_HAVE, v, s], tally[_PINNED, v, s], at - 1
            worth = (have - pinned) * (ask[PER_TILE] + ask[PER_POINT] * v) + tally[_OLD, v, s] * _STAY
            worth += pinned * (ask[PER_JOKER] + ask[PER_JOKER_POINT] * v)
            steps[at, _NUMBER], steps[at, _SUIT] = v, s
            steps[at, _LATER] = steps[at + 1, _LATER] + _TO_GROUPS[min(have, 7)] if s < suits else 0
            for left in range(jokers + 1):
                steps[at, _HOPE + left] = steps[at + 1, _HOPE + left] + worth
    return steps


@lean
def _look_ahead(work: _Work, v: int) -> None:
    """Lower the hopes by what the numbers from `v` on lose even if every run is open to them.

    Else the search would meet that loss only at the end of each way to lay out the numbers before.
    """
    ask, automaton, _, jokers, _, steps = work[:6]
    runs, most = 0, automaton.shape[1] - ask[RUN_MIN] - 1
    for s in range(ask[SUITS]):
        runs |= most << LOW + _bits(automaton) * s  # the state of that many runs, all long enough, has that index
    at, least = (v - 1) * (ask[SUITS] + 1), _DEAD
    for left in range(jokers + 1):
        hope = steps[at, _HOPE + left]
        found = _search(work, v, runs + left, max(-1, least), hope) if hope > least else hope
        loss = hope - found if found >= 0 else 0 if found == GAVE_UP else -_DEAD
        for step in range(at + 1):
            steps[step, _HOPE + left] -= loss
        least = hope - loss + ask[PER_JOKER] + ask[PER_JOKER_POINT] * ask[TOP]  # a joker may be used before `v`


@lean
def _search(work: _Work, first: int, key: int, best: int, enough: int) -> int:
    """The most that a node gains, if more than `best`, from the number `first` on. The path goes into the steps.

    A number on the path has the most that any path through it could `reach`, and is `tied` if that holds only for its
    own guess at the seam. A fork is a step on the path with options yet to be tried.
    """
    ask, automaton, tally, jokers, spare, steps, path, firsts, options, memo, stamp = work
    top, group_min, suits, wraps = ask[TOP], ask[GROUP_MIN], ask[SUITS], ask[WRAP] != NO_WRAP
    most, bits = automaton.shape[1] - ask[RUN_MIN] - 1, _bits(automaton)
    step, v, s, forks = (first - 1) * (suits + 1), first, 0, top + 1
    key, seam, gain, owed, at, reach = key + (tally[_PINNED, v, suits] << 7), 0, 0, 0, 0, _DEAD
    while True:
        below, left, tallest, child, more = steps[_at(step + 1)], key & 15, key >> 4 & 7, -1, False
        new_seam, new_gain, new_owed = seam, gain, owed
        if s < suits:
            if not at:
                old = key >> LOW + bits * s & (1 << bits) - 1
                at = firsts[_at(step), _at(old)]
                if not at:
                    at, shift = options[0, _MADE], LOW + bits * s
                    if at + len(automaton) * 128 > len(options):
                        return GAVE_UP
                    firsts[step, old] = at
                    options[0, _MADE] = _make_options(ask, automaton, tally, v, s, old, jokers, shift, options, at)
            while options[_at(at), _WILD] >= 0:
                option, at = options[_at(at)], at + 1
                tall, pile = max(tallest, option[_ASIDE]), (key >> 7 & 63) + option[_ASIDE]
                lacking = max(0, tall * group_min - pile - (below[_LATER] >> 8 * tall & 255))
                if owed + option[_DEBT] + option[_WILD] + lacking > left:
                    continue
                hope = gain + option[_WORTH] + below[_at(_HOPE + left - option[_WILD])]
                if hope <= best:
                    reach = max(reach, hope)
                    continue
                if wraps and v == top:
                    path[v, _TIED] = 1
                    if not _ends_on(automaton, option[_NEXT], seam >> bits * s & (1 << bits) - 1, most):
                        continue
                child, more = key + option[_CHANGE] + (tall - tallest << 4), options[_at(at), _WILD] >= 0
                new_seam = seam | option[_GUESS] << bits * s
                new_gain, new_owed = gain + option[_WORTH], owed + option[_DEBT]
                break
        else:
            while at <= left - owed:
                wild, total, at = at, (key >> 7 & 63) + at, at + 1
                if total and total < max(tallest, 1 if total <= suits else (total + suits - 1) // suits) * group_min:
                    continue
                node = (key >> LOW << LOW) + (tally[_PINNED, _at(v + 1), _at(s)] << 7) + left - wild
                new_gain = gain + (tally[_PINNED, _at(v), _at(s)] + wild) * (ask[PER_JOKER] + ask[PER_JOKER_POINT] * v)
                new_gain += min(wild, tally[_OLD, _at(v), _at(s)]) * _STAY
                hope = new_gain + below[_at(_HOPE + left - wild)]
                if v == top:
                    hope = new_gain if left - wild <= spare else _DEAD
                    if hope > best:
                        best, steps[step, _TAKEN] = hope, at
                        for each in range(len(steps)):
                            steps[each, _BEST] = steps[each, _TAKEN]
                        if best >= enough:
                            return best
                for tied in range(1 + wraps):  # a bound for any seam, and then for this one
                    if hope > best:
                        slot = _slot(memo, node, seam if tied else -1, stamp + v + 1)
                        if memo[slot, _TAG] >= stamp:
                            hope = min(hope, new_gain + memo[slot, _BOUND])
                            path[_at(v), _TIED] |= tied
                if hope > best:
                    child, more = node, at <= left - owed
                    break
                reach = max(reach, hope)
        if child >= 0:
            fork, steps[_at(step), _TAKEN] = path[_at(forks)], at
            fork[_KEY], fork[_SEAM], fork[_GAIN] = key, seam, gain
            fork[_OWED], fork[_AFTER], fork[_STEP] = owed, at, step
            key, seam, gain, owed, at, forks = child, new_seam, new_gain, new_owed, 0, forks + more
            step, v, s = step + 1, below[_NUMBER], below[_SUIT]
            if not s:
                number = path[_at(v)]
                number[_KEY], number[_SEAM], number[_GAIN], number[_REACH], number[_TIED] = key, seam, gain, reach, 0
                reach = _DEAD
            continue
        if forks == top + 1:
            return best
        forks -= 1
        fork = path[_at(forks)]
        key, seam, gain, owed, at, step = fork[_KEY], fork[_SEAM], fork[_GAIN], fork[_OWED], fork[_AFTER], fork[_STEP]
        s = steps[_at(step), _SUIT]
        while v > steps[_at(step), _NUMBER]:
            number = path[_at(v)]
            guess = number[_SEAM] if number[_TIED] else -1
            slot = _slot(memo, number[_KEY], guess, stamp + v)
            options[0, _STORED] += memo[slot, _TAG] < stamp
            if 4 * options[0, _STORED] > 3 * len(memo):
                return GAVE_UP
            memo[slot, _KEY], memo[slot, _SEAM], memo[slot, _TAG] = number[_KEY], guess, stamp + v
            memo[slot, _BOUND], reach, v = reach - number[_GAIN], max(reach, number[_REACH]), v - 1
            path[_at(v), _TIED] |= number[_TIED]


@lean
def _bits(automaton: Ints) -> int:
    """How many a suit's state takes."""
    bits = 1
    while 1 << bits < len(automaton):
        bits += 1
    return bits


@lean
def _slot(memo: Ints, key: int, seam: int, tag: int) -> int:
    """Where a node is remembered, or would be."""
    slot: int = ((key + tag) * _SPREAD + seam) * _SPREAD >> 40 & len(memo) - 1
    while memo[slot, _TAG] >> 10 == tag >> 10:
        if memo[slot, _KEY] == key and memo[slot, _TAG] == tag and memo[slot, _SEAM] == seam:
            break
        slot = slot + 1 & len(memo) - 1
    return slot


@lean
def _make_options(
    ask: Ints, automaton: Ints, tally: Ints, v: int, s: int, old: int, jokers: int, shift: int, options: Ints, at: int
) -> int:
    """List what a cell can do with its tiles, those that lay the most first, and return where the list ends."""
    most, wrap = automaton.shape[1] - ask[RUN_MIN] - 1, ask[WRAP]
    tile_gain, joker_gain = ask[PER_TILE] + ask[PER_POINT] * v, ask[PER_JOKER] + ask[PER_JOKER_POINT] * v
    must, have, in_runs, grouped, pinned, stayers = tally[:, _at(v), _at(s)]
    paid = _debt(ask, automaton, tally, v - 1, s, old)
    # A joker need not begin a run this early: it could end the run, or the first part of one that reaches the top.
    is_early = v + 2 * ask[RUN_MIN] - 1 <= ask[TOP]
    for guess in range(len(automaton) if wrap != NO_WRAP and v == 1 else 1):
        if guess and not _may_cross(automaton, guess, most, tally[_HAVE], ask[TOP], s, jokers, wrap):
            continue
        ending = automaton[guess, most + 1] if wrap == HIGH else 0  # runs that end on this 1
        state = automaton[_at(old if ending else old + guess)]
        short, open_ = state[_at(most + 1)] + ending, state[-1] + ending
        for stay in range(stayers, -1, -1):
            for laid in range(have, must - 1, -1):
                # No run ends while a tile that it could take stays on the rack.
                fewest = max(in_runs + stay, short if laid == have else open_)
                # Any other joker is used only once every copy is in a run: else the two could change places.
                most_runs = min(most, laid - grouped + stay)
                if laid == have and stay == stayers:
                    most_runs = max(most_runs, min(most, open_ if is_early else most, laid - grouped + stay + jokers))
                for runs in range(fewest, most_runs + 1):
                    following, aside = state[_at(runs - ending)], max(grouped, laid + stay - runs)
                    wild, debt = runs + aside - laid, _debt(ask, automaton, tally, v, s, following)
                    if debt + wild > jokers:
                        break
                    option, at = options[_at(at)], at + 1
                    option[_WILD], option[_ASIDE], option[_DEBT] = wild, aside, debt - paid
                    option[_CHANGE] = (following - old << shift) + (aside << 7) - wild
                    option[_WORTH] = (laid - pinned) * tile_gain + (wild + pinned) * joker_gain + stay * _STAY
                    option[_MOVE] = runs | wild << 8 | aside << 16 | ending << 32
                    option[_GUESS], option[_NEXT] = guess, following
    options[at, _WILD] = -1
    return at + 1


@lean
def _debt(ask: Ints, automaton: Ints, tally: Ints, v: int, s: int, state: int) -> int:
    """The jokers that a suit's short runs are sure to need after this number."""
    most, debt = automaton.shape[1] - ask[RUN_MIN] - 1, 0
    for ahead in range(1, ask[RUN_MIN] if state > most else 0):  # the first states have no short run
        due = automaton[_at(state), _at(most + ahead)]
        have = tally[_HAVE, _at(v + ahead), _at(s)]
        debt += max(0, due - have) if v + ahead <= ask[TOP] else 99 * due * (ask[WRAP] == NO_WRAP)
    return debt


@lean
def _may_cross(automaton: Ints, guess: int, most: int, have: Ints, top: int, s: int, jokers: int, wrap: int) -> bool:
    """Whether a state is short runs alone, for which the top numbers have the tiles."""
    shortest, crossing = automaton.shape[1] - most - 1, automaton[guess, most + 1]
    if automaton[guess, -1] != crossing or (wrap == HIGH and shortest > 2 and automaton[guess, most + 2]):
        return False
    for back in range(shortest - 1):
        shorter = automaton[guess, most + shortest - back] if back else 0
        jokers -= max(0, crossing - shorter - have[top - back, s])
    return jokers >= 0


@lean
def _ends_on(automaton: Ints, state: int, guess: int, most: int) -> bool:
    """Whether the open runs give those that were guessed, each long enough, and leave no short one behind."""
    for column in range(most + 1, automaton.shape[1] - 1):
        if automaton[state, column] > automaton[guess, column]:
            return False
    return bool(automaton[state, -1] >= automaton[guess, -1])


@compiled
def _tally(ask: Ints) -> tuple[Ints, int, int]:
    """By number and suit: the tiles that must be laid, may be, must lie in runs or in groups; the jokers that must
    lie there, and those that lay there before. The jokers in groups have a column after the suits'.

    With it come the other jokers, and how many of them may be left over: below 0 if the tiles cannot be laid.
    """
    rows, suits = ask[TOP] + ask[RUN_MIN], ask[SUITS]
    column = np.zeros(1 << SUIT_BITS, np.int64)
    for s in range(suits):
        column[ask[HEAD + s]] = s
    counts = np.zeros((6, rows, suits + 1), np.int64)  # jokers at hand are counted at number 0
    must, have, pinned = counts[_MUST], counts[_HAVE], counts[_PINNED]
    part = placed = 0
    for value in ask[HEAD + suits :]:
        is_joker, v, s = abs(value) >= JOKER, abs(value) % JOKER >> SUIT_BITS, column[abs(value) % (1 << SUIT_BITS)]
        if not value:
            part += 1
        elif part < 4:
            v, s = (0, 0) if is_joker else (v, s)
            must[v, s] += 1 if part == 0 or part == 2 else -1 if part == 3 else 0
            have[v, s] += 1 if part <= 1 else -1 if part == 3 else 0
        elif is_joker:
            counts[_PINNED if part == 4 else _OLD, v, s if value > 0 else suits] += 1
            placed += part == 4
        else:
            counts[_IN_RUNS if value > 0 else _IN_GROUPS, v, s] = 1
    jokers, spare = have[0, 0] - placed, have[0, 0] - max(must[0, 0], placed)
    for v in range(1, rows):
        for s in range(suits + 1):
            must[v, s] = max(counts[_IN_GROUPS, v, s], must[v, s])
            spare = -1 if have[v, s] < must[v, s] else spare
            must[v, s] += pinned[v, s]
            have[v, s] += pinned[v, s]
            counts[_IN_RUNS, v, s] = max(counts[_IN_RUNS, v, s], pinned[v, s])
            counts[_OLD, v, s] = max(0, counts[_OLD, v, s] - pinned[v, s])
    return counts, jokers, spare


@compiled
def _lay_out(ask: Ints, steps: Ints, options: Ints, gain: int, tally: Ints, most: int) -> Ints:
    top, suits = ask[TOP], ask[SUITS]
    moves = np.zeros((top + 2, suits + 1), np.int64)
    for step in steps[:-1]:
        taken = step[_BEST] - 1
        moves[step[_NUMBER], step[_SUIT]] = taken if step[_SUIT] == suits else options[taken, _MOVE]
    out = np.zeros(2 * len(ask), np.int64)
    out[0], size = gain, 1
    runs = np.zeros((most + 1, top + 1), np.int64)
    for s in range(suits):
        oldest = newest = 0  # the open runs, in a ring; the oldest are long enough to end
        for v in range(1, top + 2):
            wanted, wild = moves[v, s] & 255, (moves[v, s] >> 8 & 255) + tally[_PINNED, v, s]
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
        total = real + moves[v, suits] + tally[_PINNED, v, suits]
        groups = max(tallest, (total + suits - 1) // suits)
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
