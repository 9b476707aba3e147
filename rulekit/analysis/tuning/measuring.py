"""The figures that the wishes speak of, at every table that they must hold for."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

from attrs import frozen

from rulekit.analysis.runs.metrics import is_share
from rulekit.analysis.runs.study import Lineup
from rulekit.analysis.runs.trials import Sample, Trials, mean_of, one_against, share_of
from rulekit.analysis.statistics import Estimate
from rulekit.analysis.tuning.wishes import SEAT_GAP, SKILL, Target
from rulekit.language.rules import Rules
from rulekit.loading import game_of

_STRONG, _WEAK = "expert", "casual"
_FEWER_FOR_SKILL = 3  # those two are slow
_MORE_FOR_SEATS = 3  # a seat's share needs more deals than a length does


class Figure(NamedTuple):
    wish: Target
    players: int
    bots: str
    estimate: Estimate


@frozen
class Gauge:
    wishes: Sequence[Target]
    counts: Sequence[int]
    bots: Lineup
    trials: Trials

    def figures(self, rules: Rules, first: int, deals: int) -> Iterator[Figure]:
        of_skill = [wish for wish in self.wishes if wish.metric == SKILL]
        others = [wish for wish in self.wishes if wish.metric != SKILL]
        for players in self.counts:
            if others:
                count = deals * _MORE_FOR_SEATS if any(wish.metric == SEAT_GAP for wish in others) else deals
                for sample in self.trials.play(
                    rules, players, [(bot,) for bot in self.bots], range(first, first + count)
                ):
                    for wish in others:
                        yield Figure(wish, players, sample.bot, _figure(rules, sample, wish.metric))
            if of_skill:
                numbers = range(first, first + players * ceil(deals / _FEWER_FOR_SKILL / players))
                (sample,) = self.trials.play(rules, players, [one_against(_STRONG, _WEAK, players)], numbers)
                for wish in of_skill:
                    yield Figure(wish, players, f"{_STRONG} among {_WEAK}", share_of(sample.of_first_bot("wins")))


def _figure(rules: Rules, sample: Sample, metric: str) -> Estimate:
    if metric == SEAT_GAP:
        return _seat_gap(sample)
    if metric == "blocked":
        return sample.unfinished
    if metric == "turns":  # a deal that is cut off is a long one
        return mean_of(row.get("turns", rules["turn-limit"]) for row in sample.rows)
    is_of_deals = is_share(game_of(rules), metric) or metric == "early_leader_loses"
    return (share_of if is_of_deals else mean_of)(sample.values(metric))


def _seat_gap(sample: Sample) -> Estimate:
    """How far the seat that is furthest from a fair share is from it."""
    fair = 1 / sample.players
    shares = [share_of(sample.seat_wins(seat)) for seat in range(sample.players)]
    ends = [(each.low - fair, each.high - fair) for each in shares if each.low is not None and each.high is not None]
    gap = max(abs(each.mean - fair) for each in shares)
    if not ends:
        return Estimate(gap, None, None, shares[0].n)
    least = max(max(0, low, -high) for low, high in ends)
    return Estimate(gap, least, max(max(-low, high) for low, high in ends), shares[0].n)
