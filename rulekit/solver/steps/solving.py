"""Finds the best play in any number of steps.

It gains at least as much as the best single step, and at most as much as the best play without joker rules.
"""

from collections.abc import Iterator
from contextlib import suppress

from attrs import evolve

from rulekit.engine import Candidate, Offer
from rulekit.rummy.actions import Play
from rulekit.rummy.jokers.matching import Before
from rulekit.rummy.search import Search, Solve, best_of
from rulekit.solver.jokers.duty import duty_for
from rulekit.solver.layouts import OutOfBudget, WorkBudget
from rulekit.solver.steps.walk import Route, Walk
from rulekit.tiles.tile import JOKER, tiles_of, without

_COST_OF_SOLVING = 100  # of one search by the solver, in the units of a `WorkBudget`


def best_in_steps(walk: Walk, search: Search, solve: Solve, in_one_step: Offer) -> Offer:
    """Return the best play in any number of steps, given the best play in one."""
    start = Route((search.table,), search.rack)
    if walk.one_step_suffices(start):
        return in_one_step
    bound = _with_free_jokers(walk, search, solve)
    best = in_one_step
    if _gain(best) >= _gain(bound):
        return best._replace(proved=bound.proved)
    try:
        for route in _routes(walk, start, search, solve):
            gain = search.gain_of(route.play)
            if gain > _gain(best) and search.is_legal(route.play):
                play = _presentable(walk, route, search, solve)
                best = Offer((Candidate((play,), gain, gain),))
            if _gain(best) >= _gain(bound):
                return best._replace(proved=bound.proved)
    except OutOfBudget:
        return best._replace(proved=False)
    return best._replace(proved=True)


def _gain(offer: Offer) -> int:
    return offer.candidates[0].gain if offer.candidates else 0


def _with_free_jokers(walk: Walk, search: Search, solve: Solve) -> Offer:
    """Return the best play if no joker rule applied. Its gain is an upper bound."""
    free = evolve(search, duty=None, allows=bool, tidy=False)
    most_kept = tiles_of(search.table).count(JOKER) if walk.reading.keep else 0
    return best_of(*(solve(evolve(free, taken=(JOKER,) * kept)) for kept in range(most_kept + 1)))


def _routes(walk: Walk, start: Route, search: Search, solve: Solve) -> Iterator[Route]:
    """Yield the routes of small steps, each also with the best last step from there. Then yield every route."""
    budget = WorkBudget(search.effort)
    with suppress(OutOfBudget):
        for route in walk.nearby(start, budget):
            budget.spend(_COST_OF_SOLVING)
            yield route
            yield _with_best_step(walk, route, evolve(search, tidy=False, effort="little"), solve)
    yield from walk.everywhere(start, WorkBudget(search.effort))


def _with_best_step(walk: Walk, route: Route, search: Search, solve: Solve) -> Route:
    """Return a route with the best further step, if any. The rules on the whole turn are left to the referee."""
    onward = Search(
        search.shapes,
        route.table,
        route.rack,
        search.goal,
        search.tidy,
        search.rearrange,
        Play,
        allows=bool,
        must=tuple(without(search.must, without(search.rack, route.rack))),
        meld_rule=search.meld_rule,
        duty=duty_for(Before(search.shapes, walk.reading, route.table, route.rack)),
        minds_old_melds=walk.reading.reuse != "anywhere",
        effort=search.effort,
    )
    for candidate in solve(onward).candidates:
        (step,) = candidate.actions
        assert isinstance(step, Play)
        return route.then(step)
    return route


def _presentable(walk: Walk, route: Route, search: Search, solve: Solve) -> Play:
    """Return a route's play with no needless step and, for a person, with a tidy last step."""
    if search.tidy:
        last = Play.between(route.tables[-2], route.table)
        earlier = Route(route.tables[:-1], without(route.rack, last.taken) + last.laid)
        tidy = _with_best_step(walk, earlier, search, solve)
        if search.gain_of(tidy.play) == search.gain_of(route.play) and search.is_legal(tidy.play):
            route = tidy
    shortest = walk.shortened(route, search.rack) or route
    return shortest.play
