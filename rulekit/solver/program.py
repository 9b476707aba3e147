"""An integer program, solved by branching on what HiGHS makes of it with fractions allowed.

With fractions the answer is nearly always less than one above the true one, so there is little to branch on. The
integer solvers of HiGHS and OR-Tools took over ten times as long: see docs/solver.md.
"""

import threading
from collections.abc import Sequence
from math import floor
from typing import Any, NamedTuple

import numpy as np
from highspy import Highs, HighsModelStatus, MatrixFormat, ObjSense
from numpy.typing import NDArray

from rulekit.solver.budget import Budget

Numbers = NDArray[np.float64]
Terms = Sequence[tuple[slice, Any]]  # blocks of variables, each once, with their weights in one row or in several

TASTE = 0.02
_ROUNDING = 1e-6
# What else takes time is counted as pivots too: making a program, calling HiGHS, and a pivot in the smallest program.
_MAKING_PIVOTS, _CALL_PIVOTS, _PIVOT_COLUMNS = 100, 15, 200
_OPTIONS = {"output_flag": False, "presolve": "off", "solver": "simplex", "simplex_scale_strategy": 0}
_of_thread = threading.local()


class Solution(NamedTuple):
    gain: int
    values: NDArray[np.int64]


class _Rows(NamedTuple):
    terms: Terms
    low: Any = -np.inf
    high: Any = np.inf
    size: int = 1


class Program:
    def __init__(self) -> None:
        self._lower: list[Numbers] = []
        self._upper: list[Numbers] = []
        self._size = 0
        self._key_blocks: list[slice] = []
        self._other_blocks: list[slice] = []
        self._rows: list[_Rows] = []

    def variables(self, count: int, upper: Any, lower: Any = 0, is_key: bool = False) -> slice:
        """Whole numbers. The search settles the key ones before the others, and else those that are made first."""
        block = slice(self._size, self._size + count)
        self._size += count
        (self._key_blocks if is_key else self._other_blocks).append(block)
        self._lower.append(np.zeros(count) + lower)
        self._upper.append(np.zeros(count) + upper)
        return block

    def require(self, terms: Terms, low: Any = -np.inf, high: Any = np.inf, rows: int = 1) -> None:
        self._rows.append(_Rows(terms, low, high, rows))

    def best(self, gain: Terms, taste: Terms, beat: int, enough: float, budget: Budget) -> Solution | None:
        """The best solution if it gains more than `beat`, or any that gains `enough`, as far as the budget goes.

        `taste` chooses among equals. It must come to less than `TASTE`, either way.
        """
        gains = self._matrix([_Rows(gain)])[0]
        highs = self._loaded(gains + self._matrix([_Rows(taste)])[0])
        loaded = np.concatenate(self._lower), np.concatenate(self._upper)
        waiting = [(*loaded, enough)]
        budget.simplex -= _MAKING_PIVOTS * (self._size + _PIVOT_COLUMNS)
        best = None
        while waiting and budget.simplex > 0:
            lower, upper, bound = waiting.pop()
            if bound <= beat:
                continue
            moved = np.flatnonzero((lower != loaded[0]) | (upper != loaded[1]))
            highs.changeColsBounds(len(moved), moved, lower[moved], upper[moved])
            loaded = lower, upper
            values = _relaxed(highs, budget)
            if values is None:
                continue
            bound = min(bound, floor(highs.getObjectiveValue() + TASTE))
            if bound <= beat:
                continue
            at = self._to_settle(values)
            if at is None:
                whole = np.rint(values).astype(np.int64)
                best = Solution(round(gains @ whole), whole)
                beat = best.gain
                continue
            at_most, at_least = upper.copy(), lower.copy()
            at_most[at] = floor(values[at])
            at_least[at] = floor(values[at]) + 1
            waiting += [(lower, at_most, bound), (at_least, upper, bound)]
        return best

    def _to_settle(self, values: Numbers) -> int | None:
        """In the first block that has fractions, the variable that is nearest to the next whole number."""
        fractions = values - np.floor(values + _ROUNDING)
        for block in self._key_blocks + self._other_blocks:
            if fractions[block].max(initial=0) > _ROUNDING:
                return int(block.start + fractions[block].argmax())
        return None

    def _matrix(self, requirements: list[_Rows]) -> Numbers:
        matrix = np.zeros((sum(each.size for each in requirements), self._size))
        first = 0
        for each in requirements:
            for variables, weights in each.terms:
                matrix[first : first + each.size, variables] = weights
            first += each.size
        return matrix

    def _loaded(self, gains: Numbers) -> Any:
        matrix = self._matrix(self._rows)
        lows = np.concatenate([np.zeros(each.size) + each.low for each in self._rows])
        highs = np.concatenate([np.zeros(each.size) + each.high for each in self._rows])
        entries = np.flatnonzero(matrix != 0)
        rows, columns = np.divmod(entries, len(gains))
        starts = np.searchsorted(rows, np.arange(len(matrix)))
        solver = _solver()
        solver.passModel(
            len(gains), len(matrix), len(rows), int(MatrixFormat.kRowwise), int(ObjSense.kMaximize), 0.0,
            gains, np.concatenate(self._lower), np.concatenate(self._upper), lows, highs,
            starts, columns, matrix.take(entries), np.zeros(len(gains), np.int32),
        )  # fmt: skip
        return solver


def _solver() -> Any:
    if not hasattr(_of_thread, "solver"):
        _of_thread.solver = Highs()
        for name, value in _OPTIONS.items():
            _of_thread.solver.setOptionValue(name, value)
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
