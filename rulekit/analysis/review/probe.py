"""Measures a flaw again, in a game whose rules have been changed."""

from collections.abc import Callable
from math import hypot

from attrs import frozen

from rulekit.analysis.review.results import Exploit
from rulekit.analysis.runs.bench import Bench
from rulekit.analysis.runs.running import DealFailed
from rulekit.analysis.runs.study import Lineup
from rulekit.analysis.runs.trials import Sample
from rulekit.analysis.statistics import Estimate
from rulekit.language.rules import Rules

_DEALS = 96
_FEWEST_UNITS = 24
_ENOUGH_TO_TELL = 192  # a sample of fewer deals may always be doubled


@frozen
class Probe:
    """The players who showed a flaw, and the figure that shows it."""

    bench: Bench
    lineup: Lineup
    figure: Callable[[Sample], Estimate]
    severity: Callable[[Sample], float]  # ranks changes after a few deals, so it may use more than the figure does
    before: Estimate  # the figure in the unchanged game
    sound: float  # the figure of a game without the flaw
    limit: float  # the figure from which the flaw gets a warning
    exploit: Exploit | None = None

    def play(self, rules: Rules, numbers: range | None = None) -> Sample | None:
        """Return the deals of the same players under other rules, or None if those rules leave a player no action."""
        bench = self.bench.with_rules(rules)
        numbers = numbers or bench.numbers(_DEALS, fewest=_FEWEST_UNITS * bench.deals_in_unit)
        try:
            (sample,) = bench.play([self.lineup], numbers)
        except DealFailed:
            return None
        return sample

    def play_until_clear(self, rules: Rules) -> Sample | None:
        """Return the deals under other rules, with more of them while it is unclear whether the flaw is gone."""
        sample = self.play(rules)
        if not sample:
            return None
        most = max(2 * len(sample.rows), _ENOUGH_TO_TELL // self.bench.deals_in_unit)
        while 2 * len(sample.rows) <= most:
            after = self.figure(sample)
            if self.is_gone(after) or after.is_above(self._halfway):
                break
            played = len(sample.rows)
            further = self.play(rules, range(played + 1, 2 * played + 1))
            if not further:
                return None
            sample = sample.plus(further)
        return sample

    @property
    def _halfway(self) -> float:
        return (self.before.mean + self.sound) / 2

    def is_lower(self, after: Estimate) -> bool:
        """Return whether the figure has fallen significantly, by Newcombe's interval for a difference of shares."""
        before = self.before
        if after.high is None or before.low is None:
            return False
        return before.mean - after.mean > hypot(before.mean - before.low, after.high - after.mean)

    def is_gone(self, after: Estimate) -> bool:
        """Return whether the figure has fallen at least half of the way to a sound one, and may be below the limit."""
        return self.is_lower(after) and after.mean <= self._halfway and not after.is_above(self.limit)
