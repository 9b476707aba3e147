"""Steps that lead to a given table."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from rulekit.mechanics.jokers.steps.layouts import OutOfWork, Work
from rulekit.mechanics.jokers.steps.walk import Route, Walk
from rulekit.mechanics.shared.actions import Play, TableChange
from rulekit.tiles.tile import Table, without


@lru_cache(256)
def tables_on_the_way(walk: Walk, change: TableChange, effort: str) -> tuple[Table, ...] | None:
    """None if no steps lead there. It raises `OutOfWork` if it cannot tell."""
    start = Route((change.before,), change.laid)
    if walk.are_steps_idle(start):
        return None
    untouched = tuple(without(change.before, change.gone))
    with suppress(OutOfWork):  # most turns need no meld but those that they change
        routes = walk.everywhere(Route((tuple(change.gone),), change.laid), Work(effort))
        if (via := _first_that_arrives(walk, routes, tuple(change.new))) is not None:
            return tuple(untouched + table for table in via)
        if not untouched:
            return None
    with suppress(OutOfWork):
        if via := _first_that_arrives(walk, walk.nearby(start, Work(effort)), change.after):
            return via
    if not untouched:
        raise OutOfWork
    return _first_that_arrives(walk, walk.everywhere(start, Work(effort)), change.after)


def _first_that_arrives(walk: Walk, routes: Iterator[Route], table: Table) -> tuple[Table, ...] | None:
    for route in routes:
        if walk.may_step(route, Play.between(route.table, table)):
            return route.tables[1:]
    return None
