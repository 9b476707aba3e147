"""Plays each level of bot among its own kind, and against the level below it."""

from itertools import combinations, pairwise
from statistics import fmean
from typing import NamedTuple

from rulekit.analysis.review.bench import Bench, Field, challenge_in
from rulekit.analysis.review.results import Challenge
from rulekit.analysis.runs.study import Lineup
from rulekit.analysis.runs.trials import Sample, one_against, share_of
from rulekit.analysis.statistics import Estimate
from rulekit.bots.lookup import bot_names

_DEALS = 200


class Ladder(NamedTuple):
    tables: list[Field]
    skill: list[Challenge]  # the last is the strongest bot against the weakest
    same_winner: Estimate | None


def climb(bench: Bench, levels: Lineup) -> Ladder:
    steps = list(pairwise(range(len(levels))))
    if len(levels) > 2:
        steps.append((0, len(levels) - 1))
    alike = [(bot,) for bot in levels]
    mixed = [one_against(levels[upper], levels[lower], bench.players) for lower, upper in steps]
    samples = bench.play([*alike, *mixed], bench.deals(_DEALS))
    names = bot_names(levels)
    return Ladder(
        [Field(lineup, sample, f"{sample.bot} players") for lineup, sample in zip(alike, samples, strict=False)],
        [challenge_in(sample, names[lower]) for (lower, _), sample in zip(steps, samples[len(alike) :], strict=True)],
        _same_winner(samples[: len(alike)]) if mixed else None,
    )


def _same_winner(samples: list[Sample]) -> Estimate:
    """Return how often the same seat wins at two tables that have different players but the same shuffle."""
    keys = [f"wins_seat_{seat + 1}" for seat in range(samples[0].players)]
    shares = []
    for rows in zip(*(sample.rows for sample in samples), strict=True):
        pairs = combinations([row for row in rows if not row["cut_off"]], 2)
        if agreements := [sum(min(one[key], other[key]) for key in keys) for one, other in pairs]:
            shares.append(fmean(agreements))
    return share_of(shares)
