"""Finds the best layout among listed melds, by the cover kernel and the linear program in turn."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from attrs import frozen

from rulekit.rummy.search import Search
from rulekit.solver.budget import Budget
from rulekit.solver.cases import Attempt, Case, GaveUp, Layout
from rulekit.solver.choices import Choices
from rulekit.solver.fast import has_own_points

_FEW_STEPS = 10_000  # this many steps of the cover kernel take about as long as a linear program
_MANY_STEPS = 600_000
_FEW_BRANCHES = 25


@frozen
class AmongListedMelds:
    """The search for the best layout of one case."""

    search: Search
    case: Case
    choices: Choices
    is_valid: Callable[[Layout], bool]  # tests the rules that the cover kernel knows only in part
    fast_kernel_is_exact: bool

    def best(self, beat: int, enough: float, budget: Budget) -> Layout | None:
        """Return the best layout if it gains more than `beat`, or any that gains `enough`, within the budget."""
        layout = None
        for method in self._methods():
            better, is_proved = method(layout.bound if layout else beat, enough, budget)
            layout = better or layout
            if is_proved:
                break
        return layout

    def _methods(self) -> Iterator[Callable[[int, float, Budget], Attempt]]:
        """Yield the methods to try, until one proves its answer. Each is slower to start than the one before."""
        if self._is_worth_compiling_cover():
            yield partial(self._by_cover, steps=_FEW_STEPS)

        from rulekit.solver.linear_program import LinearProgram  # most games never need HiGHS

        program = LinearProgram(self.search, self.case, self.choices)
        if self.search.shapes.added:
            # With other kinds of meld, if a few branches do not solve a case, its relaxation is a weak bound.
            yield partial(program.best, most_branches=_FEW_BRANCHES)
            yield partial(self._by_cover, steps=_MANY_STEPS)
        yield program.best

    def _by_cover(self, beat: int, enough: float, budget: Budget, steps: int) -> Attempt:
        from rulekit.solver.cover.cases import Cover  # imported late, because most games never need it

        with suppress(GaveUp):
            attempt = Cover(self.search, self.case, self.choices).best(beat, enough, budget, steps)
            if not attempt.layout or self.is_valid(attempt.layout):
                return attempt
        return Attempt(None, is_proved=False)

    def _is_worth_compiling_cover(self) -> bool:
        """Return whether the cover kernel is worth the seconds that it takes to compile, on its first use.

        In a game with only runs and groups, it is not worth them if a person is waiting for a single play. Nor is it
        for a plain opening, which the fast kernel nearly always solves by itself.
        """
        search = self.search
        if search.shapes.added:
            return True
        has_further_rules = self.case.limits or search.meld_rule or has_own_points(search)
        if search.rearrange == "closed" and self.fast_kernel_is_exact and not has_further_rules:
            return False
        return not search.tidy and search.effort != "great"
