"""Solves a program with the library HiGHS, and counts that work against a budget."""

import threading
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from highspy import Highs, HighsModelStatus, MatrixFormat, ObjSense, kSolutionStatusFeasible
from numpy.typing import NDArray

from rulekit.solver.budget import Budget

Numbers = NDArray[np.float64]

# Other work is charged to the budget as this many simplex pivots.
_MAKING_PIVOTS = 100  # making a program
_CALL_PIVOTS = 15  # calling HiGHS
_NODE_PIVOTS = 20  # a node of its integer solver
_PIVOT_COLUMNS = 200  # the fixed cost of a pivot, as a number of columns
_OPTIONS = {"output_flag": False, "presolve": "off", "solver": "simplex", "simplex_scale_strategy": 0}
_INTEGER_OPTIONS = {"output_flag": False, "mip_rel_gap": 0.0}
_per_thread = threading.local()


class Arrays(NamedTuple):
    """The constraints of a program: `low <= matrix @ variables <= high`, and `lower <= variables <= upper`."""

    matrix: Numbers
    low: Numbers
    high: Numbers
    lower: Numbers
    upper: Numbers


class Relaxation:
    """The LP relaxation of a program, which is solved many times with different bounds on its variables."""

    def __init__(self, arrays: Arrays, gains: Numbers, budget: Budget) -> None:
        if not hasattr(_per_thread, "highs"):
            _per_thread.highs = _new_highs(_OPTIONS)
        self._highs = _per_thread.highs
        self._lower, self._upper = arrays.lower, arrays.upper
        self._budget = budget
        self._columns = len(gains) + _PIVOT_COLUMNS
        _load(self._highs, arrays, gains, is_integer=False)
        budget.work -= _MAKING_PIVOTS * self._columns

    def best(self, lower: Numbers, upper: Numbers) -> tuple[float, Numbers] | None:
        """Return the best gain and its values, or None. If HiGHS cannot tell whether any exist, use up the budget."""
        highs, budget = self._highs, self._budget
        moved = np.flatnonzero((lower != self._lower) | (upper != self._upper))
        highs.changeColsBounds(len(moved), moved, lower[moved], upper[moved])
        self._lower, self._upper = lower, upper
        highs.setOptionValue("simplex_iteration_limit", budget.work // self._columns + 1)
        highs.run()
        budget.work -= (highs.getInfoValue("simplex_iteration_count")[1] + _CALL_PIVOTS) * self._columns
        status = highs.getModelStatus()
        if status == HighsModelStatus.kOptimal:
            return highs.getObjectiveValue(), np.array(highs.getSolution().col_value)
        if status != HighsModelStatus.kInfeasible:
            budget.work = 0
        return None


def solve_in_integers(arrays: Arrays, gains: Numbers, beat: int, budget: Budget) -> Numbers | None:
    """Return the best values that gain more than `beat`, or None. HiGHS's integer solver is thorough, but slow."""
    highs = _new_highs(_INTEGER_OPTIONS)
    _load(highs, arrays, gains, is_integer=True)
    highs.addRow(beat + 1, np.inf, len(gains), np.arange(len(gains), dtype=np.int32), gains)
    cost_of_node = _NODE_PIVOTS * (len(gains) + _PIVOT_COLUMNS)
    highs.setOptionValue("mip_max_nodes", budget.work // cost_of_node + 1)
    highs.run()
    budget.work -= max(1, highs.getInfo().mip_node_count) * cost_of_node
    if highs.getModelStatus() not in (HighsModelStatus.kOptimal, HighsModelStatus.kInfeasible):
        budget.work = 0
    if highs.getInfo().primal_solution_status != kSolutionStatusFeasible:
        return None
    return np.array(highs.getSolution().col_value)


def _new_highs(options: Mapping[str, Any]) -> Any:
    highs = Highs()
    for name, value in options.items():
        highs.setOptionValue(name, value)
    return highs


def _load(highs: Any, arrays: Arrays, gains: Numbers, is_integer: bool) -> None:
    matrix, low, high, lower, upper = arrays
    entries = np.flatnonzero(matrix != 0)
    rows, columns = np.divmod(entries, len(gains))
    starts = np.searchsorted(rows, np.arange(len(matrix)))
    highs.passModel(
        len(gains), len(matrix), len(rows), int(MatrixFormat.kRowwise), int(ObjSense.kMaximize), 0.0,
        gains, lower, upper, low, high,
        starts, columns, matrix.take(entries), np.full(len(gains), is_integer, np.int32),
    )  # fmt: skip
