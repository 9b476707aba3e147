"""Compares the levels of bot with each other."""

from collections.abc import Sequence
from itertools import combinations, pairwise
from statistics import fmean

from rulekit.analysis.learning.challenge import Challenge, challenge_in
from rulekit.analysis.review.tables import BotTable
from rulekit.analysis.runs.bench import Bench
from rulekit.analysis.runs.trials import one_against, share_of
from rulekit.analysis.statistics import Estimate

_DEALS = 160


def skill(bench: Bench, tables: Sequence[BotTable]) -> list[Challenge]:
    """Return how each level does against the level below it. The last is the strongest against the weakest."""
    steps = list(pairwise(tables))
    if len(tables) > 2:
        steps.append((tables[0], tables[-1]))
    lineups = [one_against(upper.bot, lower.bot, bench.players) for lower, upper in steps]
    samples = bench.play(lineups, bench.numbers(_DEALS))
    return [challenge_in(bench, sample, lower.sample.bot) for (lower, _), sample in zip(steps, samples, strict=True)]


def identical(tables: Sequence[BotTable]) -> list[tuple[str, str]]:
    """Return the names of each two levels whose deals all went the same way."""
    pairs = combinations([table.sample for table in tables], 2)
    return [(one.bot, other.bot) for one, other in pairs if one.went_like(other)]


def same_winner(tables: Sequence[BotTable]) -> Estimate | None:
    """Return how often the same seat wins at two tables that have different players but the same shuffle."""
    pairs = list(combinations([table.sample for table in tables], 2))
    if not pairs:
        return None
    different = [(one, other) for one, other in pairs if not one.went_like(other)]
    keys = [f"wins_seat_{seat + 1}" for seat in range(tables[0].sample.players)]
    agreements: dict[int, list[float]] = {}
    for one, other in different or pairs:
        for ours, theirs in zip(one.rows, other.rows, strict=False):
            if not ours["cut_off"] and not theirs["cut_off"]:
                agreements.setdefault(ours["deal"], []).append(sum(min(ours[key], theirs[key]) for key in keys))
    return share_of(map(fmean, agreements.values()))
