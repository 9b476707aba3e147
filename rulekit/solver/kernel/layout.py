"""Turns the best path's choices into melds.

Each function that writes melds appends them after the first `size` items of `out`, and returns the new size.
"""

import numpy as np

from rulekit.solver.compiled import Array, Row, compiled, lean
from rulekit.solver.kernel.instance import tile_at
from rulekit.solver.kernel.workspace import Workspace
from rulekit.tiles.tile import JOKER


@compiled
def laid_out(workspace: Workspace, encoded: Array, gain: int) -> Array:
    """Return the gain and then the melds, each followed by a 0."""
    out = np.zeros(2 * len(encoded), np.int64)
    out[0] = gain
    size = 1
    for suit in range(workspace.instance.suits):
        size = _write_runs(workspace, encoded, suit, out, size)
    for number in range(1, workspace.instance.top + 1):
        size = _write_groups(workspace, encoded, number, out, size)
    return out[:size]


@lean
def _choice(workspace: Workspace, number: int, suit: int) -> int:
    return int(workspace.steps[(number - 1) * (workspace.instance.suits + 1) + suit].best_choice)


@lean
def _option(workspace: Workspace, number: int, suit: int) -> Row:
    return workspace.options[_choice(workspace, number, suit)]


@compiled
def _write_runs(workspace: Workspace, encoded: Array, suit: int, out: Array, size: int) -> int:
    top, ring = workspace.instance.top, workspace.instance.most_runs + 1
    runs = np.zeros((ring, top), np.int64)  # the open runs, in a ring buffer: the oldest are long enough to end
    lengths = np.zeros(ring, np.int64)
    oldest = count = 0
    for number in range(1, top + 2):
        tile = tile_at(encoded, number, suit)
        wanted = jokers = 0
        if number <= top:
            option = _option(workspace, number, suit)
            wanted, jokers = option.runs - option.ending, option.jokers + workspace.cells[number, suit].pinned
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
def _write_groups(workspace: Workspace, encoded: Array, number: int, out: Array, size: int) -> int:
    """Write the groups of a number. The tiles are dealt to the groups in turn, suit by suit, and then the jokers."""
    suits = workspace.instance.suits
    tiles = _choice(workspace, number, suits) + workspace.cells[number, suits].pinned
    tallest = 0
    for suit in range(suits):
        tiles += _option(workspace, number, suit).aside
        tallest = max(tallest, _option(workspace, number, suit).aside)
    groups = max(tallest, (tiles + suits - 1) // suits)
    for group in range(groups):
        end = size + (tiles - group + groups - 1) // groups
        dealt = held = 0  # `held` has a bit for each suit
        for suit in range(suits):
            for _ in range(_option(workspace, number, suit).aside):
                if dealt % groups == group:
                    out[size] = tile_at(encoded, number, suit)
                    size += 1
                    held |= 1 << suit
                dealt += 1
        for suit in range(suits):
            if size < end and not held & (1 << suit):
                out[size] = JOKER | tile_at(encoded, number, suit)
                size += 1
        size += 1
    return size
