"""Each rung among its own kind, and against the rung below."""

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
    skill: list[Challenge]  # the last is the highest rung against the lowest
    same_winner: Estimate | None


def climb(bench: Bench, rungs: Lineup) -> Ladder:
    steps = list(pairwise(range(len(rungs))))
    if len(rungs) > 2:
        steps.append((0, len(rungs) - 1))
    alike = [(bot,) for bot in rungs]
    mixed = [one_against(rungs[upper], rungs[lower], bench.players) for lower, upper in steps]
    samples = bench.play([*alike, *mixed], bench.deals(_DEALS))
    names = bot_names(rungs)
    return Ladder(
        [Field(lineup, sample, f"{sample.bot} players") for lineup, sample in zip(alike, samples, strict=False)],
        [challenge_in(sample, names[lower]) for (lower, _), sample in zip(steps, samples[len(alike) :], strict=True)],
        _same_winner(samples[: len(alike)]) if mixed else None,
    )


def _same_winner(samples: list[Sample]) -> Estimate:
    """How often two tables of different players that are dealt the same shuffle have the same seat win."""
    keys = [f"wins_seat_{seat + 1}" for seat in range(samples[0].players)]
    shares = []
    for rows in zip(*(sample.rows for sample in samples), strict=True):
        pairs = combinations([row for row in rows if not row["cut_off"]], 2)
        if agreements := [sum(min(one[key], other[key]) for key in keys) for one, other in pairs]:
            shares.append(fmean(agreements))
    return share_of(shares)
