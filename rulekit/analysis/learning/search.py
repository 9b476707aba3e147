"""The search for the style that does best at a table of other players.

The method is successive halving, which is called a race here. All the styles of a race play the same deals.
Each round drops the weaker two thirds, and gives the rest more deals. The first race is between single habits, and
each later one adds a habit to the winner.
"""

from collections.abc import Iterable, Sequence
from math import ceil, sqrt
from statistics import fmean
from typing import NamedTuple

from attrs import evolve

from rulekit.analysis.learning.habits import NEVER_OUT, Habit, groups_of, refinements
from rulekit.analysis.runs.bench import Bench
from rulekit.analysis.runs.trials import Sample, one_against
from rulekit.bots.styles.style import Style, changed
from rulekit.bots.view import Bot

_ROUNDS = (12, 24, 48)  # the deals of each round
_FEWEST_DEALS = 8
_KEPT = 1 / 3  # the share of the styles that go on to the next round
_FIRST_DEAL = 1_000_001  # far from the deals on which the winner is measured
_FOR_A_HABIT = 0.04  # the merit that a further habit must add
_MOST_SECOND_HABITS = 10
_BETTER_MEASURE = 0.75  # how much the better of wins and points counts in a style's merit


class Runner(NamedTuple):
    """A style in a race, with the deals that it has played."""

    style: Style
    sample: Sample


def normalised_mean(values: Sequence[float]) -> float:
    """Return the mean of some values divided by their root mean square. The result is from -1 to 1."""
    size = sqrt(fmean(value * value for value in values))
    return fmean(values) / size if size else 0.0


def merit(bench: Bench, sample: Sample) -> float:
    """Return how far the first bot of a sample is ahead, from -1 to 1.

    Where points decide the match, a style may be ahead in wins or in points. The better of the two counts most.
    """
    by_wins = normalised_mean([won - bench.fair for won in sample.of_first_bot("wins")])
    if not bench.counts_points:
        return by_wins
    worse, better = sorted([by_wins, normalised_mean(sample.leads)])
    return _BETTER_MEASURE * better + (1 - _BETTER_MEASURE) * worse


class StyleSearch:
    """A search at one table. It counts the styles that it has tried, and the deals or matches that they played."""

    def __init__(self, bench: Bench, opponent: str | Bot) -> None:
        self._bench = bench
        self._opponent = opponent
        self._next_deal = _FIRST_DEAL
        # The merit of each style in its first round. A style that played just like another is left out.
        self._merits: dict[Style, float] = {}
        self.styles = 0
        self.played = 0

    def best_habits(self, plain: Style, habits: Sequence[Habit]) -> list[Style]:
        """Return the best style with one habit from each group of habits, with the best of them first."""
        first_deal = self._next_deal
        winners = []
        for group in groups_of(habits):
            self._next_deal = first_deal
            styles = [changed(plain, habit) for habit in group]
            rivals = [runner for runner in self._race(plain, styles) if runner.style != plain]
            if rivals:
                winners.append(rivals[0])
        winners.sort(key=self._merit, reverse=True)
        return [runner.style for runner in winners]

    def with_effect(self, plain: Style, habits: Sequence[Habit]) -> list[Habit]:
        """Return those of the habits that `best_habits` tried which made the plain style play in a new way."""
        return [habit for habit in habits if changed(plain, habit) in self._merits]

    def improved(self, style: Style, plain: Style, habits: Sequence[Habit]) -> Style:
        """Return the style with a refinement, or another habit that `best_habits` tried, if that makes it better."""
        promising = sorted(self.with_effect(plain, habits), key=lambda habit: -self._merits[changed(plain, habit)])
        further = [*refinements(style), *promising[:_MOST_SECOND_HABITS], NEVER_OUT]
        return self.best_of(style, [changed(style, habit) for habit in further])

    def best_of(self, standing: Style, rivals: Iterable[Style]) -> Style:
        """Return the best of some rivals, or the `standing` style if no rival is clearly better."""
        runners = self._race(standing, list(rivals))
        to_beat = next(self._merit(runner) for runner in runners if runner.style == standing) + _FOR_A_HABIT
        return runners[0].style if self._merit(runners[0]) > to_beat else standing

    def _race(self, standing: Style, rivals: list[Style]) -> list[Runner]:
        """Return the styles of the last round, best first. The standing style plays in every round."""
        styles = list(dict.fromkeys([standing, *rivals]))
        self.styles += len(styles) - 1
        first_round, *later_rounds = _ROUNDS
        runners = _distinct(self._play(styles, first_round))
        for runner in runners[1:]:
            self._merits.setdefault(runner.style, self._merit(runner))
        for deals in later_rounds:
            standing_runner, *others = runners
            if not others:
                break
            others.sort(key=self._merit, reverse=True)
            kept = [standing_runner, *others[: ceil(_KEPT * len(others))]]
            fresh = self._play([runner.style for runner in kept], deals)
            runners = [Runner(old.style, old.sample.plus(new.sample)) for old, new in zip(kept, fresh, strict=True)]
        return sorted(runners, key=self._merit, reverse=True)

    def _play(self, styles: list[Style], usual: int) -> list[Runner]:
        bench = self._bench
        numbers = bench.numbers(usual, self._next_deal, _FEWEST_DEALS)
        self._next_deal = numbers.stop
        self.played += len(numbers) * len(styles)
        named = [evolve(style, name=f"style {number}") for number, style in enumerate(styles, 1)]
        samples = bench.play([one_against(style, self._opponent, bench.players) for style in named], numbers)
        return list(map(Runner, styles, samples))

    def _merit(self, runner: Runner) -> float:
        return merit(self._bench, runner.sample)


def _distinct(runners: list[Runner]) -> list[Runner]:
    """Return the runners, except those whose deals all went the same way as an earlier runner's."""
    found: list[Runner] = []
    for runner in runners:
        if not any(runner.sample.went_like(earlier.sample) for earlier in found):
            found.append(runner)
    return found
