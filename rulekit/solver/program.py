"""An integer program, solved by branching on what HiGHS makes of it with fractions allowed.

With fractions the answer is nearly always less than one above the true one, so there is little to branch on. The
integer solvers of HiGHS and OR-Tools took over ten times as long: see docs/solver.md.
"""

import threading
from collections.abc import Mapping, Sequence
from functools import cached_property
from heapq import heappop, heappush
from itertools import count
from math import floor
from typing import Any, NamedTuple

import numpy as np
from highspy import Highs, HighsModelStatus, MatrixFormat, ObjSense, kSolutionStatusFeasible
from numpy.typing import NDArray

from rulekit.solver.budget import Budget

Numbers = NDArray[np.float64]
Mask = NDArray[np.bool_]
Terms = Sequence[tuple[slice, Any]]  # blocks of variables, each once, with their weights in one row or in several

TASTE = 0.02
_ROUNDING = 1e-6
# What else takes time is counted as pivots too: making a program, calling HiGHS, and a pivot in the smallest program.
_MAKING_PIVOTS, _CALL_PIVOTS, _PIVOT_COLUMNS = 100, 15, 200
_OPTIONS = {"output_flag": False, "presolve": "off", "solver": "simplex", "simplex_scale_strategy": 0}
_INTEGER_OPTIONS = {"output_flag": False, "mip_rel_gap": 0.0}
_NODE_PIVOTS = 20
_MOST_LOOSE_BRANCHES = 400
_of_thread = threading.local()


class Solution(NamedTuple):
    gain: int
    values: NDArray[np.int64]


class _Rows(NamedTuple):
    terms: Terms
    low: Any = -np.inf
    high: Any = np.inf
    size: int = 1


class _Branch(NamedTuple):
    """Sorts by the fewest detours, and then the newest first."""

    detours: int  # how often it has gone against the answer with fractions
    age: int
    lower: Numbers
    upper: Numbers
    bound: float


class Program:
    """In a `loose` one, fractions come near to very many answers that fail. It takes more care over its branches.

    Its first requirement must then say which variables use up each tile.
    """

    def __init__(self, is_loose: bool = False) -> None:
        self._is_loose = is_loose
        self._lower: list[Numbers] = []
        self._upper: list[Numbers] = []
        self._size = 0
        self._key_blocks: list[slice] = []
        self._other_blocks: list[slice] = []
        self._rows: list[_Rows] = []

    def variables(self, size: int, upper: Any, lower: Any = 0, is_key: bool = False) -> slice:
        """Whole numbers. The search settles the key ones before the others, and else those that are made first."""
        block = slice(self._size, self._size + size)
        self._size += size
        (self._key_blocks if is_key else self._other_blocks).append(block)
        self._lower.append(np.zeros(size) + lower)
        self._upper.append(np.zeros(size) + upper)
        return block

    def require(self, terms: Terms, low: Any = -np.inf, high: Any = np.inf, rows: int = 1) -> None:
        self._rows.append(_Rows(terms, low, high, rows))

    def best(self, gain: Terms, taste: Terms, beat: int, enough: float, budget: Budget) -> Solution | None:
        """The best solution if it gains more than `beat`, or any that gains `enough`, as far as the budget goes.

        `taste` chooses among equals. It must come to less than `TASTE`, either way.
        """
        gains = self._matrix([_Rows(gain)])[0]
        highs = _own_solver()
        self._load(highs, gains + self._matrix([_Rows(taste)])[0], is_whole=False)
        loaded = np.concatenate(self._lower), np.concatenate(self._upper)
        waiting, ages = [_Branch(0, 0, *loaded, enough)], count(-1, -1)
        budget.simplex -= _MAKING_PIVOTS * (self._size + _PIVOT_COLUMNS)
        half_spent, best = budget.simplex // 2, None
        while waiting and budget.simplex > 0:
            detours, age, lower, upper, bound = heappop(waiting)
            if bound <= beat:
                continue
            if self._is_loose and (-age > _MOST_LOOSE_BRANCHES or budget.simplex < half_spent):
                return self._by_highs(gains, beat, budget) or best
            moved = np.flatnonzero((lower != loaded[0]) | (upper != loaded[1]))
            highs.changeColsBounds(len(moved), moved, lower[moved], upper[moved])
            loaded = lower, upper
            values = _relaxed(highs, budget)
            if values is None:
                continue
            bound = min(bound, floor(highs.getObjectiveValue() + TASTE))
            if bound <= beat:
                continue
            at = self._to_settle(values, lower, upper)
            if at is None:
                whole = np.rint(values).astype(np.int64)
                best = Solution(round(gains @ whole), whole)
                beat = best.gain
                continue
            at_most, at_least = upper.copy(), lower.copy()
            at_most[at] = floor(values[at])
            at_least[at] = floor(values[at]) + 1
            heappush(waiting, _Branch(detours + 1 if self._is_loose else 0, next(ages), lower, at_most, bound))
            heappush(waiting, _Branch(detours, next(ages), at_least, upper, bound))
        return best

    def _to_settle(self, values: Numbers, lower: Numbers, upper: Numbers) -> int | None:
        """In the first block that has fractions, the variable that is nearest to the next whole number."""
        fractions = values - np.floor(values + _ROUNDING)
        for block in self._key_blocks + self._other_blocks:
            if fractions[block].max(initial=0) <= _ROUNDING:
                continue
            if self._is_loose and block not in self._key_blocks:
                fractions *= self._with_scarcest_tile(fractions > _ROUNDING, values - lower, upper > lower)
                return int(fractions.argmax())
            return int(block.start + fractions[block].argmax())
        return None

    def _with_scarcest_tile(self, in_fractions: Mask, unsettled: Numbers, may_rise: Mask) -> Mask:
        """Of the tiles that lie in fractions, takes the one that has the fewest melds left, and gives those."""
        uses = self._uses
        possible = may_rise & (uses <= np.rint(uses @ unsettled)[:, None]).all(0)
        tiles = uses[uses[:, in_fractions].any(1)] > 0
        if not len(tiles):
            return in_fractions
        scarcest: Mask = tiles[tiles[:, possible].sum(1).argmin()]
        return scarcest

    @cached_property
    def _uses(self) -> Numbers:
        return np.maximum(self._matrix(self._rows[:1]), 0)

    def _by_highs(self, gains: Numbers, beat: int, budget: Budget) -> Solution | None:
        """HiGHS's own integer solver is slow to start, but it settles what branching alone does not."""
        highs = _solver(_INTEGER_OPTIONS)
        self._load(highs, gains, is_whole=True)
        highs.addRow(beat + 1, np.inf, len(gains), np.arange(len(gains), dtype=np.int32), gains)
        cost_of_node = _NODE_PIVOTS * (self._size + _PIVOT_COLUMNS)
        highs.setOptionValue("mip_max_nodes", budget.simplex // cost_of_node + 1)
        highs.run()
        budget.simplex -= max(1, highs.getInfo().mip_node_count) * cost_of_node
        if highs.getModelStatus() not in (HighsModelStatus.kOptimal, HighsModelStatus.kInfeasible):
            budget.simplex = 0
        if highs.getInfo().primal_solution_status != kSolutionStatusFeasible:
            return None
        whole = np.rint(highs.getSolution().col_value).astype(np.int64)
        return Solution(round(gains @ whole), whole)

    def _matrix(self, requirements: list[_Rows]) -> Numbers:
        matrix = np.zeros((sum(each.size for each in requirements), self._size))
        first = 0
        for each in requirements:
            for variables, weights in each.terms:
                matrix[first : first + each.size, variables] = weights
            first += each.size
        return matrix

    def _load(self, solver: Any, gains: Numbers, is_whole: bool) -> None:
        matrix = self._matrix(self._rows)
        lows = np.concatenate([np.zeros(each.size) + each.low for each in self._rows])
        highs = np.concatenate([np.zeros(each.size) + each.high for each in self._rows])
        entries = np.flatnonzero(matrix != 0)
        rows, columns = np.divmod(entries, len(gains))
        starts = np.searchsorted(rows, np.arange(len(matrix)))
        solver.passModel(
            len(gains), len(matrix), len(rows), int(MatrixFormat.kRowwise), int(ObjSense.kMaximize), 0.0,
            gains, np.concatenate(self._lower), np.concatenate(self._upper), lows, highs,
            starts, columns, matrix.take(entries), np.full(len(gains), is_whole, np.int32),
        )  # fmt: skip


def _solver(options: Mapping[str, Any]) -> Any:
    solver = Highs()
    for name, value in options.items():
        solver.setOptionValue(name, value)
    return solver


def _own_solver() -> Any:
    if not hasattr(_of_thread, "solver"):
        _of_thread.solver = _solver(_OPTIONS)
    return _of_thread.solver


def _relaxed(highs: Any, budget: Budget) -> Numbers | None:
    """The best values with fractions allowed. If HiGHS cannot tell whether there are any, that ends the search."""
    columns = highs.getNumCol() + _PIVOT_COLUMNS
    highs.setOptionValue("simplex_iteration_limit", budget.simplex // columns + 1)
    highs.run()
    budget.simplex -= (highs.getInfoValue("simplex_iteration_count")[1] + _CALL_PIVOTS) * columns
    status = highs.getModelStatus()
    if status == HighsModelStatus.kOptimal:
        return np.array(highs.getSolution().col_value)
    if status != HighsModelStatus.kInfeasible:
        budget.simplex = 0
    return None
