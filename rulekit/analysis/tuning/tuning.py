"""Runs the search, and confirms its winner on deals that it has not seen."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil

from rulekit.analysis.runs.study import Lineup
from rulekit.analysis.runs.trials import Trials
from rulekit.analysis.statistics import Estimate
from rulekit.analysis.tuning.measuring import Figure, Gauge
from rulekit.analysis.tuning.results import Check, Tuning
from rulekit.analysis.tuning.search import scores
from rulekit.analysis.tuning.space import Point, Space
from rulekit.analysis.tuning.targets import check_together, read_target
from rulekit.base.errors import RulekitError, error
from rulekit.language.rules import Rules
from rulekit.loading import game_of
from rulekit.play.seating import players_for
from rulekit.rummy.matches import usual_match_length

_BASE_BUDGET, _BUDGET_FOR_EACH_SETTING = 20, 10  # in points
_SEARCH_DEALS, _FRESH_DEALS = 200, 1000
_SEARCH_DEALS_FROM = 1_000_001  # far from the numbers of the fresh deals
_FINALISTS = 4
_CAUTION = 1  # in standard errors; without it, the search's luckiest point would fail on fresh deals half of the time
_UNPLAYABLE = 1000.0  # the score of a point that cannot be played, which is worse than any other


def tune(
    rules: Rules,
    sweeps: Mapping[str, list[str]],
    wants: Sequence[str],
    counts: Sequence[int],
    bots: Lineup,
    effort: float,
    trials: Trials,
    progress: Callable[[float], None],
) -> Tuning:
    """Search the values in `sweeps` for the fewest changes that meet the targets in `wants`."""
    if not wants:
        raise error("no target was given", fix='give one, as in --want "turns<=25"')
    space = Space(rules, sweeps)
    gauge = Gauge([read_target(text, game_of(rules)) for text in wants], counts, bots, trials)
    check_together(gauge.targets)
    if trials.in_matches:
        effort /= usual_match_length(game_of(rules))
    found, failures = _searched(space, gauge, effort, progress)
    finalists = sorted(found, key=found.__getitem__)[:_FINALISTS]
    deals = max(2, ceil(_FRESH_DEALS * effort))
    before = list(gauge.figures(rules, 1, deals))
    confirmed = _confirmed(space, gauge, finalists, before, deals)
    progress(1)
    best = min(confirmed, key=lambda point: _miss(confirmed[point]))
    after = confirmed[best]
    return Tuning(
        variant=rules.name,
        met=not _miss(after),
        settings=space.settings(best),
        changes=space.changes(best),
        metrics=_worst(after),
        checks=tuple(map(_check, before, after)),
        tried=len(found),
        possible=space.size,
        seed=trials.seed,
        unplayable=tuple(failure.problems[0].message for failure in failures),
    )


def _searched(
    space: Space, gauge: Gauge, effort: float, progress: Callable[[float], None]
) -> tuple[dict[Point, float], list[RulekitError]]:
    """Return the score of each point that can be played, and the errors of the points that cannot.

    All points play the same deals, so that less of the difference between them is luck.
    """
    budget = _BASE_BUDGET + _BUDGET_FOR_EACH_SETTING * len(space.axes)
    deals = max(2, ceil(_SEARCH_DEALS * effort))
    failures: list[RulekitError] = []
    points: list[Point] = []

    def score(point: Point) -> float:
        points.append(point)
        progress(0.8 * min(1, len(points) / min(budget, space.size)))
        try:
            rules = space.rules_at(point)
            for players in gauge.counts:
                players_for({rules.name: rules}, players)
        except RulekitError as failure:  # such as too few tiles for the deal, or teams that cannot be equal
            failures.append(failure)
            return _UNPLAYABLE
        miss = _miss(list(gauge.figures(rules, _SEARCH_DEALS_FROM, deals)), _CAUTION)
        if not miss:
            return space.cost(point)  # below 1, so better than any point that misses a target
        return min(1 + miss, _UNPLAYABLE - 1)

    found = scores(space, score, budget, gauge.trials.seed)
    if len(failures) == len(found):
        raise failures[0].within("none of the settings that were tried can be played")
    return {point: value for point, value in found.items() if value < _UNPLAYABLE}, failures


def _confirmed(
    space: Space, gauge: Gauge, finalists: list[Point], before: list[Figure], deals: int
) -> dict[Point, list[Figure]]:
    """Measure the finalists on fresh deals until one meets the targets, and return the figures of those measured."""
    confirmed: dict[Point, list[Figure]] = {}
    if not space.changes(space.start):
        # The unchanged variant needs no margin of caution, because no search can have picked it by luck.
        confirmed[space.start] = before
    for number, point in enumerate(finalists):
        if any(not _miss(figures) for figures in confirmed.values()):
            break
        if point not in confirmed:
            confirmed[point] = list(gauge.figures(space.rules_at(point), 1 + number * deals, deals))
    return confirmed


def _miss(figures: list[Figure], errors: float = 0) -> float:
    """Return the total by which the figures miss their targets. It is 0 if they meet them all."""
    return sum(each.target.miss(each.estimate, errors) for each in figures)


def _worst(figures: list[Figure]) -> dict[str, Estimate]:
    """Return each metric's figure at the table where it is worst."""
    worst_last = sorted(figures, key=lambda each: each.target.excess(each.estimate.mean))
    return {each.target.metric: each.estimate for each in worst_last}


def _check(before: Figure, after: Figure) -> Check:
    target, players, bots, figure = after
    is_met = not target.miss(figure)
    return Check(target.text, target.metric, players, bots, before.estimate, figure, is_met, target.is_sure(figure))
