"""Turns the best path's choices into melds. A writer goes on after `size` places of `out`, and returns the new size."""

import numpy as np

from rulekit.solver.kernel.compiled import Array, Row, compiled, lean
from rulekit.solver.kernel.question import tile_at
from rulekit.solver.kernel.work import Workspace
from rulekit.tiles.tile import JOKER


@compiled
def laid_out(work: Workspace, ask: Array, gain: int) -> Array:
    """The gain, and then the melds, each ended by a 0."""
    out = np.zeros(2 * len(ask), np.int64)
    out[0] = gain
    size = 1
    for suit in range(work.question.suits):
        size = _write_runs(work, ask, suit, out, size)
    for number in range(1, work.question.top + 1):
        size = _write_groups(work, ask, number, out, size)
    return out[:size]


@lean
def _choice(work: Workspace, number: int, suit: int) -> int:
    return int(work.steps[(number - 1) * (work.question.suits + 1) + suit].best_choice)


@lean
def _option(work: Workspace, number: int, suit: int) -> Row:
    return work.options[_choice(work, number, suit)]


@compiled
def _write_runs(work: Workspace, ask: Array, suit: int, out: Array, size: int) -> int:
    top, ring = work.question.top, work.question.most_runs + 1
    runs = np.zeros((ring, top), np.int64)  # the open ones, in a ring: the oldest are long enough to end
    lengths = np.zeros(ring, np.int64)
    oldest = count = 0
    for number in range(1, top + 2):
        tile = tile_at(ask, number, suit)
        wanted = jokers = 0
        if number <= top:
            option = _option(work, number, suit)
            wanted, jokers = option.runs - option.ending, option.jokers + work.cells[number, suit].pinned
            for _ in range(option.ending):  # a piece of one tile
                out[size] = JOKER | tile if jokers > 0 else tile
                size += 2
                jokers -= 1
        for _ in range(count - wanted):
            for at in range(lengths[oldest]):
                out[size + at] = runs[oldest, at]
            size += lengths[oldest] + 1
            lengths[oldest] = 0
            oldest = (oldest + 1) % ring
        count = wanted
        for each in range(count):
            run = (oldest + each) % ring
            runs[run, lengths[run]] = JOKER | tile if each < jokers else tile
            lengths[run] += 1
    return size


@lean
def _write_groups(work: Workspace, ask: Array, number: int, out: Array, size: int) -> int:
    """The tiles are dealt round the groups, suit by suit, and then the jokers."""
    suits = work.question.suits
    tiles = _choice(work, number, suits) + work.cells[number, suits].pinned
    tallest = 0
    for suit in range(suits):
        tiles += _option(work, number, suit).aside
        tallest = max(tallest, _option(work, number, suit).aside)
    groups = max(tallest, (tiles + suits - 1) // suits)
    for group in range(groups):
        end = size + (tiles - group + groups - 1) // groups
        dealt = held = 0  # `held` has a bit for each suit
        for suit in range(suits):
            for _ in range(_option(work, number, suit).aside):
                if dealt % groups == group:
                    out[size] = tile_at(ask, number, suit)
                    size += 1
                    held |= 1 << suit
                dealt += 1
        for suit in range(suits):
            if size < end and not held & 1 << suit:
                out[size] = JOKER | tile_at(ask, number, suit)
                size += 1
        size += 1
    return size
