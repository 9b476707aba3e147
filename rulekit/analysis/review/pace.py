"""Plays fewer deals where they are slow, so that a review takes about as long for any game."""

from attrs import evolve

from rulekit.analysis.runs.bench import Bench
from rulekit.analysis.runs.workers import Workers
from rulekit.solver.work import work_done

_DEALS = 4

# For each bot: the solver's work in a deal that still counts as quick, and the effort below which nothing is cut.
_LIMITS = {"greedy": (110, 0.4), "expert": (700, 0.1)}


def paced(bench: Bench, bot: str) -> Bench:
    """Return the bench with less effort, if a bot's deals cost the solver more than usual."""
    quick, least_effort = _LIMITS[bot]
    if bench.effort <= least_effort:
        return bench
    work = _work_in_a_deal(bench, bot)
    if work <= quick:
        return bench
    return evolve(bench, effort=max(least_effort, round(bench.effort * quick / work, 2)))


def _work_in_a_deal(bench: Bench, bot: str) -> float:
    in_this_process = evolve(bench.trials, workers=Workers(1), scheduler=None, count=None)
    units = max(1, _DEALS // bench.deals_in_unit)
    before = work_done()
    in_this_process.play(bench.rules, bench.players, [(bot,)], range(1, units + 1))
    return (work_done() - before) / (units * bench.deals_in_unit)
