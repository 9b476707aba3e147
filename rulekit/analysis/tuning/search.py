"""The search for the best point.

Optuna's tree-structured Parzen estimator proposes points. Then the best one is moved back towards the variant.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice

import optuna

from rulekit.analysis.tuning.space import Point, Space

_STARTUP = 8  # points that are tried before the estimator begins to choose
_PROPOSALS_FOR_EACH_POINT = 5  # a limit is needed, because the estimator may propose the same points again and again


def scores(space: Space, score: Callable[[Point], float], budget: int, seed: int) -> dict[Point, float]:
    """Search the space, and return the score of each point that was tried.

    A lower score is better, and one below 1 meets the targets. About `budget` points are tried.
    """
    search = _PointSearch(space, score)
    if search.try_point(space.start) < 1:
        return search.scores
    if space.size <= budget:
        search.try_in_order(budget)
    else:
        search.try_proposals(budget, seed)
        search.try_in_order(budget)  # repeated proposals may have left some of the budget
        search.move_towards_start()
    return search.scores


class _PointSearch:
    """The points that have been tried, with their scores, and the ways to try more."""

    def __init__(self, space: Space, score: Callable[[Point], float]) -> None:
        self.scores: dict[Point, float] = {}
        self._space = space
        self._score = score

    def try_point(self, point: Point) -> float:
        """Return the score of a point. Its deals are played only the first time."""
        if point not in self.scores:
            self.scores[point] = self._score(point)
        return self.scores[point]

    def try_in_order(self, budget: int) -> None:
        """Try new points in the order of the space, until `budget` points have a score or none is left."""
        untried = (point for point in self._space.points() if point not in self.scores)
        for point in islice(untried, max(0, budget - len(self.scores))):
            self.try_point(point)

    def try_proposals(self, budget: int, seed: int) -> None:
        """Try the single changes and then the estimator's proposals, until `budget` points have a score."""
        space = self._space
        with _quiet_optuna():
            sampler = optuna.samplers.TPESampler(n_startup_trials=_STARTUP, seed=seed % 2**32)
            study = optuna.create_study(sampler=sampler)
            for point in dict.fromkeys([space.start, *space.single_changes()]):
                study.enqueue_trial({axis.setting: at for axis, at in zip(space.axes, point, strict=True)})
            while len(self.scores) < budget and len(study.trials) < _PROPOSALS_FOR_EACH_POINT * budget:
                trial = study.ask()
                study.tell(trial, self.try_point(_proposed(space, trial)))

    def move_towards_start(self) -> None:
        """Try smaller changes than those of the best point, for as long as that finds a better point."""
        previous = None
        while self._best() != previous:
            previous = self._best()
            for point in self._space.nearer(previous):
                self.try_point(point)

    def _best(self) -> Point:
        return min(self.scores, key=self.scores.__getitem__)


@contextmanager
def _quiet_optuna() -> Iterator[None]:
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(verbosity)


def _proposed(space: Space, trial: optuna.Trial) -> Point:
    """Return the point that a trial proposes."""
    indexes = []
    for axis in space.axes:
        if axis.is_ordered:
            indexes.append(trial.suggest_int(axis.setting, 0, len(axis.values) - 1))
        else:
            indexes.append(int(trial.suggest_categorical(axis.setting, range(len(axis.values)))))
    return tuple(indexes)
