"""The entry point of the kernel. A walk is one search through all the numbers."""

from collections.abc import Callable
from functools import cache
from typing import cast

import numpy as np

from rulekit.solver.compiled import Array, cached, checksum, compiled
from rulekit.solver.kernel.instance import NO_WRAP, cells_of, instance_of
from rulekit.solver.kernel.layout import laid_out
from rulekit.solver.kernel.memo import MEMO
from rulekit.solver.kernel.options import OPTION
from rulekit.solver.kernel.search import look_ahead, search
from rulekit.solver.kernel.workspace import GAVE_UP, NO_PLAY, USAGE, Workspace, steps_of
from rulekit.tiles import tile

_FEWEST_MEMOS = 1 << 12  # a small memo stays in the processor's cache, so a larger one is used only if it fills
# For a plain literal, numba would compile the search a second time.
_FIRST_NUMBER, _NO_RUNS = cast(int, np.int64(1)), cast(int, np.int64(0))
_TILES_PER_LOOK_AHEAD = 36  # one more look ahead is worth its cost for every so many tiles


@cache
def buffers() -> tuple[Array, Array]:
    """Return the arrays for options and memos. The last memo counts the walks, so that memos never need clearing."""
    return np.empty(1 << 19, OPTION), np.zeros((1 << 21) + 1, MEMO)


@compiled
def _best_layout(encoded: Array, automaton: Array, options: Array, memos: Array) -> Array:
    """Return the answer of `walk`. If the memos fill up, begin again with more of them."""
    instance = instance_of(encoded, len(automaton))
    cells, jokers, spare = cells_of(encoded, instance)
    if spare < 0:
        return np.full(1, NO_PLAY)
    size = _FEWEST_MEMOS
    while size < len(memos):
        memos[-1].walk += 1
        walk = memos[-1].walk
        steps = steps_of(instance, cells, jokers)
        first_options = np.zeros((len(steps), len(automaton)), np.int32)
        used = np.zeros(1, USAGE)
        used[0].options = 1  # so that no list begins at 0
        workspace = Workspace(
            instance, automaton, cells, jokers, spare, steps, options, first_options, memos[:size], walk, used
        )
        gain = _best_gain(workspace)
        if gain > instance.beat:
            return laid_out(workspace, encoded, gain)
        if gain != GAVE_UP:
            return np.full(1, NO_PLAY)
        size *= 8
    return np.full(1, GAVE_UP)


@compiled
def _best_gain(workspace: Workspace) -> int:
    instance, tiles = workspace.instance, 0
    for cell in workspace.cells.flat:
        tiles += cell.have
    if instance.wrap == NO_WRAP:
        nearest = instance.top - instance.run_min
        for number in range(nearest, max(1, nearest - 2 * (tiles // _TILES_PER_LOOK_AHEAD)), -2):
            look_ahead(workspace, number)
    return search(workspace, _FIRST_NUMBER, _NO_RUNS, workspace.jokers, instance.beat, instance.enough)


def _entry_point(sources: int) -> Callable[[Array, Array, Array, Array], Array]:
    """Return the compiled `walk`. `sources` is the checksum of the kernel's files."""

    def walk(encoded: Array, automaton: Array, options: Array, memos: Array) -> Array:
        """Return the best gain and its melds, or else NO_PLAY or GAVE_UP. A run that wraps comes in two pieces."""
        assert sources >= 0  # this puts the checksum in the closure
        return _best_layout(encoded, automaton, options, memos)

    return cached(walk)


walk = _entry_point(checksum(__file__, tile.__file__))
