"""Measures the figure of each target, at every table at which it must hold."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

from attrs import frozen

from rulekit.analysis.runs.metrics import is_share
from rulekit.analysis.runs.study import Lineup
from rulekit.analysis.runs.trials import Sample, Trials, mean_of, one_against, share_of
from rulekit.analysis.statistics import Estimate
from rulekit.analysis.tuning.targets import SEAT_GAP, SKILL, Target
from rulekit.language.rules import Rules
from rulekit.loading import game_of

_STRONG, _WEAK = "expert", "casual"
_FEWER_FOR_SKILL = 3  # the number of deals is divided by this, because those two bots are slow
_MORE_FOR_SEATS = 3  # it is multiplied by this, because a seat's share of wins varies more than a deal's length


class Figure(NamedTuple):
    """The figure of one target at one table."""

    target: Target
    players: int
    bots: str
    estimate: Estimate


@frozen
class Gauge:
    """The targets, and the tables at which they are measured."""

    targets: Sequence[Target]
    counts: Sequence[int]  # of players
    bots: Lineup
    trials: Trials

    def figures(self, rules: Rules, first: int, deals: int) -> Iterator[Figure]:
        """Play about `deals` deals at each table, from the number `first` on, and yield each target's figure there."""
        for players in self.counts:
            yield from self._among_equals(rules, players, first, deals)
            yield from self._of_skill(rules, players, first, deals)

    def _among_equals(self, rules: Rules, players: int, first: int, deals: int) -> Iterator[Figure]:
        """Yield the figures of the tables that have one kind of bot in every seat."""
        targets = [target for target in self.targets if target.metric != SKILL]
        if not targets:
            return
        if any(target.metric == SEAT_GAP for target in targets):
            deals *= _MORE_FOR_SEATS
        lineups = [(bot,) for bot in self.bots]
        for sample in self.trials.play(rules, players, lineups, range(first, first + deals)):
            for target in targets:
                yield Figure(target, players, sample.bot, _figure(rules, sample, target.metric))

    def _of_skill(self, rules: Rules, players: int, first: int, deals: int) -> Iterator[Figure]:
        """Yield the figures of the table at which one strong bot plays against weak ones."""
        targets = [target for target in self.targets if target.metric == SKILL]
        if not targets:
            return
        numbers = range(first, first + players * ceil(deals / _FEWER_FOR_SKILL / players))
        (sample,) = self.trials.play(rules, players, [one_against(_STRONG, _WEAK, players)], numbers)
        for target in targets:
            yield Figure(target, players, f"{_STRONG} among {_WEAK}", share_of(sample.of_first_bot("wins")))


def _figure(rules: Rules, sample: Sample, metric: str) -> Estimate:
    if metric == SEAT_GAP:
        return _seat_gap(sample)
    if metric == "blocked":
        return sample.unfinished
    if metric == "turns":  # a deal that is cut off counts with the turn limit as its length
        return mean_of(row.get("turns", rules["turn-limit"]) for row in sample.rows)
    if is_share(game_of(rules), metric) or metric == "early_leader_loses":
        return share_of(sample.values(metric))
    return mean_of(sample.values(metric))


def _seat_gap(sample: Sample) -> Estimate:
    """Return the largest distance between a seat's share of wins and a fair share."""
    fair = 1 / sample.players
    shares = [share_of(sample.seat_wins(seat)) for seat in range(sample.players)]
    ends = [(each.low - fair, each.high - fair) for each in shares if each.low is not None and each.high is not None]
    gap = max(abs(each.mean - fair) for each in shares)
    if not ends:
        return Estimate(gap, None, None, shares[0].n)
    # Each seat's interval has a point that is nearest to a fair share, and a point that is farthest from it.
    nearest = [max(0, low, -high) for low, high in ends]
    farthest = [max(-low, high) for low, high in ends]
    return Estimate(gap, max(nearest), max(farthest), shares[0].n)
