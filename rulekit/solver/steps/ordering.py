"""Steps that lead to a given table."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from rulekit.rummy.actions import Play, TableChange
from rulekit.solver.layouts import OutOfBudget, WorkBudget
from rulekit.solver.steps.walk import Route, Walk
from rulekit.tiles.tile import Table, without


@lru_cache(256)
def tables_on_the_way(walk: Walk, change: TableChange, effort: str) -> tuple[Table, ...] | None:
    """Return the tables that a play passes through, or None if no steps lead to its last table.

    Raise `OutOfBudget` if the search cannot tell.
    """
    start = Route((change.before,), change.laid)
    if walk.one_step_suffices(start):
        return None
    untouched = tuple(without(change.before, change.gone))
    with suppress(OutOfBudget):  # most turns need no meld but those that they change
        routes = walk.everywhere(Route((tuple(change.gone),), change.laid), WorkBudget(effort))
        via = _first_that_arrives(walk, routes, tuple(change.new))
        if via is not None:
            return tuple(untouched + table for table in via)
        if not untouched:
            return None
    with suppress(OutOfBudget):
        via = _first_that_arrives(walk, walk.nearby(start, WorkBudget(effort)), change.after)
        if via:
            return via
    if not untouched:
        raise OutOfBudget
    return _first_that_arrives(walk, walk.everywhere(start, WorkBudget(effort)), change.after)


def _first_that_arrives(walk: Walk, routes: Iterator[Route], table: Table) -> tuple[Table, ...] | None:
    """Return the tables, after the start, of the first route from which one more step reaches `table`."""
    for route in routes:
        if walk.may_step(route, Play.between(route.table, table)):
            return route.tables[1:]
    return None
