"""Optuna's tree-structured Parzen estimator proposes the points. Then the best is moved back towards the variant."""

from collections.abc import Callable, Sized
from itertools import islice

import optuna

from rulekit.analysis.tuning.space import Point, Space

_STARTUP = 8  # points before the estimator has a say


def scores(space: Space, score: Callable[[Point], float], budget: int, seed: int) -> dict[Point, float]:
    """The score of each point that was tried. Lower is better, and below 1 meets the wishes."""
    found = {space.start: score(space.start)}
    if found[space.start] < 1:
        return found

    def tried(point: Point) -> float:
        if point not in found:
            found[point] = score(point)
        return found[point]

    if space.size <= budget:
        for point in space.points():
            tried(point)
        return found

    _explore(space, tried, found, budget, seed)
    # The estimator may keep proposing points that it has tried, and so leave some of the budget.
    untried = (point for point in space.points() if point not in found)
    for point in islice(untried, max(0, budget - len(found))):
        tried(point)

    previous, best = None, min(found, key=found.__getitem__)
    while best != previous:
        for point in space.nearer(best):
            tried(point)
        previous, best = best, min(found, key=found.__getitem__)
    return found


def _explore(space: Space, tried: Callable[[Point], float], found: Sized, budget: int, seed: int) -> None:
    """Try the points that the estimator proposes, until `found` holds as many as the budget allows."""
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        sampler = optuna.samplers.TPESampler(n_startup_trials=_STARTUP, seed=seed % 2**32)
        study = optuna.create_study(sampler=sampler)
        for point in dict.fromkeys([space.start, *space.single_changes()]):
            study.enqueue_trial({axis.setting: at for axis, at in zip(space.axes, point, strict=True)})
        # It may propose a point again, which costs no deals.
        while len(found) < budget and len(study.trials) < 5 * budget:
            trial = study.ask()
            study.tell(trial, tried(_proposed(space, trial)))
    finally:
        optuna.logging.set_verbosity(verbosity)


def _proposed(space: Space, trial: optuna.Trial) -> Point:
    places = []
    for axis in space.axes:
        if axis.is_ordered:
            places.append(trial.suggest_int(axis.setting, 0, len(axis.values) - 1))
        else:
            places.append(int(trial.suggest_categorical(axis.setting, range(len(axis.values)))))
    return tuple(places)
