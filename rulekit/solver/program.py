"""An integer program, solved by branch and bound on its LP relaxation, which HiGHS solves.

With runs and groups, the relaxation's gain is nearly always less than one above the true gain, so there is little to
branch on. The integer solvers of HiGHS and OR-Tools took over ten times as long: see docs/solver.md.
"""

from collections.abc import Iterator, Sequence
from math import floor, inf
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulekit.solver.budget import Budget
from rulekit.solver.highs import Arrays, Numbers, Relaxation, solve_in_integers

Terms = Sequence[tuple[slice, Any]]  # distinct blocks of variables, each with its weights for one or more rows

TIE_BREAK = 0.02  # the most that breaking ties may add to a gain, or take from it
_ROUNDING = 1e-6
_MOST_LOOSE_BRANCHES = 200


class Solution(NamedTuple):
    gain: int
    values: NDArray[np.int64]


class _Constraints(NamedTuple):
    terms: Terms
    low: Any = -np.inf
    high: Any = np.inf
    size: int = 1


class _Branch(NamedTuple):
    lower: Numbers
    upper: Numbers
    bound: float

    def within(self, at: int, low: float = -np.inf, high: float = np.inf) -> "_Branch":
        """Return this branch with narrower bounds on one variable."""
        lower, upper = self.lower.copy(), self.upper.copy()
        lower[at] = max(lower[at], low)
        upper[at] = min(upper[at], high)
        return _Branch(lower, upper, self.bound)


def _gain(gains: Numbers, whole: Numbers) -> int:
    return round(float(gains @ np.rint(whole)))


class Program:
    """Integer variables and the linear constraints on them.

    A program `is_loose` if its relaxation is a weak bound, which leaves many branches that all fail. If the branching
    of such a program takes long, the program is handed to HiGHS's own integer solver.
    """

    def __init__(self, is_loose: bool = False) -> None:
        self._is_loose = is_loose
        self.was_cut_short = False  # the last search stopped at its `most_branches`
        self._lower: list[Numbers] = []
        self._upper: list[Numbers] = []
        self._size = 0
        self._key_blocks: list[slice] = []
        self._other_blocks: list[slice] = []
        self._constraints: list[_Constraints] = []

    def variables(self, count: int, upper: Any, lower: Any = 0, is_key: bool = False) -> slice:
        """Add a block of integer variables. The search branches on key blocks first, and then on the oldest."""
        block = slice(self._size, self._size + count)
        self._size += count
        if is_key:
            self._key_blocks.append(block)
        else:
            self._other_blocks.append(block)
        self._lower.append(np.zeros(count) + lower)
        self._upper.append(np.zeros(count) + upper)
        return block

    def require(self, terms: Terms, low: Any = -np.inf, high: Any = np.inf, rows: int = 1) -> None:
        """Add `rows` constraints, each of which keeps a weighted sum of variables between `low` and `high`."""
        self._constraints.append(_Constraints(terms, low, high, rows))

    def best(
        self, gain: Terms, tie_break: Terms, beat: int, enough: float, budget: Budget, most_branches: float = inf
    ) -> Solution | None:
        """Return the best solution if it gains more than `beat`, or any that gains `enough`, within the budget.

        `tie_break` chooses among equals. Its absolute value must stay below `TIE_BREAK`.
        """
        best = None
        gains, tie_breaks = self._matrix([_Constraints(gain), _Constraints(tie_break)])
        self.was_cut_short = False
        for values in self._improving_solutions(gains, tie_breaks, beat, enough, budget, most_branches):
            best = Solution(_gain(gains, values), np.rint(values).astype(np.int64))
        return best

    def _improving_solutions(
        self, gains: Numbers, tie_break: Numbers, beat: int, enough: float, budget: Budget, most_branches: float
    ) -> Iterator[Numbers]:
        """Yield integer solutions, each of which gains more than those before it."""
        arrays = self._arrays()
        relaxation = Relaxation(arrays, gains + tie_break, budget)
        waiting = [_Branch(arrays.lower, arrays.upper, enough)]
        half_spent = budget.work // 2
        tried = 0
        while waiting and budget.work > 0:
            branch = waiting.pop()
            if branch.bound <= beat:
                continue
            tried += 1
            if tried > most_branches:
                self.was_cut_short = True
                return
            if self._is_loose and (tried > _MOST_LOOSE_BRANCHES or budget.work < half_spent):
                last = solve_in_integers(arrays, gains, beat, budget)
                if last is not None:
                    yield last
                return

            found = relaxation.best(branch.lower, branch.upper)
            if not found:
                continue
            most, values = found
            branch = branch._replace(bound=min(branch.bound, floor(most + TIE_BREAK)))
            if branch.bound <= beat:
                continue
            at = self._branching_variable(values)
            if at is None:
                beat = _gain(gains, values)
                yield values
                continue

            waiting += [branch.within(at, high=floor(values[at])), branch.within(at, low=floor(values[at]) + 1)]

    def _branching_variable(self, values: Numbers) -> int | None:
        """Return the variable with the largest fraction in the first block that has one, or None if all are whole."""
        fractions = values - np.floor(values + _ROUNDING)
        for block in self._key_blocks + self._other_blocks:
            if fractions[block].max(initial=0) > _ROUNDING:
                return int(block.start + fractions[block].argmax())
        return None

    def _matrix(self, requirements: list[_Constraints]) -> Numbers:
        matrix = np.zeros((sum(each.size for each in requirements), self._size))
        first = 0
        for each in requirements:
            for variables, weights in each.terms:
                matrix[first : first + each.size, variables] = weights
            first += each.size
        return matrix

    def _arrays(self) -> Arrays:
        return Arrays(
            self._matrix(self._constraints),
            low=np.concatenate([np.zeros(each.size) + each.low for each in self._constraints]),
            high=np.concatenate([np.zeros(each.size) + each.high for each in self._constraints]),
            lower=np.concatenate(self._lower),
            upper=np.concatenate(self._upper),
        )
