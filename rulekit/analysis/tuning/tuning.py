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
from rulekit.analysis.tuning.wishes import check_together, read_wish
from rulekit.base.errors import RulekitError, error
from rulekit.language.rules import Rules
from rulekit.loading import game_of
from rulekit.play.seating import players_for

_POINTS, _FOR_EACH_SETTING = 20, 10
_SEARCH_DEALS, _FRESH_DEALS = 200, 1000
_SEARCH_DEALS_FROM = 1_000_001  # far from the fresh ones
_FINALISTS = 4
_CAUTION = 1  # standard errors: the search's luckiest point would else fail on fresh deals half of the time
_UNPLAYABLE = 1000.0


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
    if not wants:
        raise error("nothing is wanted", fix='say what, as in --want "turns<=25"')
    space = Space(rules, sweeps)
    gauge = Gauge([read_wish(text, game_of(rules)) for text in wants], counts, bots, trials)
    check_together(gauge.wishes)
    found, failures = _searched(space, gauge, effort, progress)
    finalists = sorted(found, key=found.__getitem__)[:_FINALISTS]
    deals = max(2, ceil(_FRESH_DEALS * effort))
    # The variant as it is needs no margin of caution: no search has picked it for its luck.
    before = list(gauge.figures(rules, 1, deals))
    confirmed = {} if space.changes(space.start) else {space.start: before}
    for number, point in enumerate(finalists):
        if any(not _miss(figures) for figures in confirmed.values()):
            break
        if point not in confirmed:
            confirmed[point] = list(gauge.figures(space.rules_at(point), 1 + number * deals, deals))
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
    """The score of each point that can be played, and why others cannot.

    All play the same deals, so that they differ by less luck.
    """
    budget = _POINTS + _FOR_EACH_SETTING * len(space.axes)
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
        return min(1 + miss, _UNPLAYABLE - 1) if miss else space.cost(point)

    found = scores(space, score, budget, gauge.trials.seed)
    if len(failures) == len(found):
        raise failures[0].within("none of the settings that were tried can be played")
    return {point: value for point, value in found.items() if value < _UNPLAYABLE}, failures


def _miss(figures: list[Figure], errors: float = 0) -> float:
    return sum(each.wish.miss(each.estimate, errors) for each in figures)


def _worst(figures: list[Figure]) -> dict[str, Estimate]:
    worst_last = sorted(figures, key=lambda each: each.wish.excess(each.estimate.mean))
    return {each.wish.metric: each.estimate for each in worst_last}


def _check(before: Figure, after: Figure) -> Check:
    wish, players, bots, figure = after
    return Check(
        wish.text, wish.metric, players, bots, before.estimate, figure, not wish.miss(figure), wish.is_sure(figure)
    )
