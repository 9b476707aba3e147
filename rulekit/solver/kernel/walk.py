"""The way into the kernel."""

import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import cast

import numpy as np

from rulekit.solver.kernel.compiled import Array, cached, compiled
from rulekit.solver.kernel.layout import laid_out
from rulekit.solver.kernel.memo import MEMO
from rulekit.solver.kernel.options import OPTION
from rulekit.solver.kernel.question import NO_WRAP, cells_of, question_of
from rulekit.solver.kernel.search import look_ahead, search
from rulekit.solver.kernel.work import GAVE_UP, NO_PLAY, ROOM, Workspace, steps_of
from rulekit.tiles import tile

_FEWEST_MEMOS = 1 << 12  # a small memo stays in the processor's cache, so a larger one is used only if it fills
# For a plain literal, numba would compile the search a second time.
_FIRST_NUMBER, _NO_RUNS = cast(int, np.int64(1)), cast(int, np.int64(0))
_CROWD = 36  # a look ahead repays its cost for each so many tiles


@cache
def workspace() -> tuple[Array, Array]:
    """The options, and the memos, the last of which counts the walks so that they never need clearing."""
    return np.empty(1 << 19, OPTION), np.zeros((1 << 21) + 1, MEMO)


@compiled
def _best_layout(ask: Array, automaton: Array, options: Array, memos: Array) -> Array:
    question = question_of(ask, len(automaton))
    cells, jokers, spare = cells_of(ask, question)
    if spare < 0:
        return np.full(1, NO_PLAY)
    size = _FEWEST_MEMOS
    while size < len(memos):
        memos[-1].walk += 1
        walk = memos[-1].walk
        steps = steps_of(question, cells, jokers)
        firsts = np.zeros((len(steps), len(automaton)), np.int32)
        used = np.zeros(1, ROOM)
        used[0].options = 1  # so that no list begins at 0
        work = Workspace(question, automaton, cells, jokers, spare, steps, options, firsts, memos[:size], walk, used)
        gain = _best_gain(work)
        if gain > question.beat:
            return laid_out(work, ask, gain)
        if gain != GAVE_UP:
            return np.full(1, NO_PLAY)
        size *= 8
    return np.full(1, GAVE_UP)


@compiled
def _best_gain(work: Workspace) -> int:
    question, tiles = work.question, 0
    for cell in work.cells.flat:
        tiles += cell.have
    if question.wrap == NO_WRAP:
        nearest = question.top - question.run_min
        for number in range(nearest, max(1, nearest - 2 * (tiles // _CROWD)), -2):
            look_ahead(work, number)
    return search(work, _FIRST_NUMBER, _NO_RUNS, work.jokers, question.beat, question.enough)


def _entry(sources: int) -> Callable[[Array, Array, Array, Array], Array]:
    """numba renews what it keeps only if this file or this closure changes, so `sources` stands for the other files."""

    def walk(ask: Array, automaton: Array, options: Array, memos: Array) -> Array:
        """The best layout's gain, or NO_PLAY or GAVE_UP, and then its melds. A run that wraps comes in two pieces."""
        assert sources >= 0
        return _best_layout(ask, automaton, options, memos)

    return cached(walk)


_SOURCES = [*sorted(Path(__file__).parent.glob("*.py")), Path(tile.__file__)]
walk = _entry(zlib.crc32(b"".join(path.read_bytes() for path in _SOURCES)))
