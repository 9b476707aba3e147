"""Lays the same tiles while moving less, for a play that a person will read."""

from itertools import permutations
from math import inf

from rulekit.mechanics.shared.actions import TableChange
from rulekit.mechanics.shared.search import Search
from rulekit.solver.bounds import Bounds, Case
from rulekit.tiles.tile import Table, is_run, suit, without


def tidied(bounds: Bounds, change: TableChange) -> TableChange:
    search = bounds.search
    if search.rearrange == "free":
        change = _keeping_melds(bounds, change)
    change = _joining_runs(search, change)
    return search.kind(change.before, _in_old_order(change), change.gone, change.new, change.laid, change.taken)


def _as_good(search: Search, change: TableChange, table: Table) -> TableChange | None:
    other = search.kind.between(search.table, table)
    return other if search.is_legal(other) and (search.goal == "tiles" or other.points >= change.points) else None


def _keeping_melds(bounds: Bounds, change: TableChange) -> TableChange:
    """Put back each meld that was broken up, in turn, if the rest can still be laid out."""
    search, new = bounds.search, [*map(set, change.new)]
    broken = [old for old in change.gone if not any(map(set(old).issubset, new))]
    laid, unlaid = tuple(change.laid), tuple(without(search.rack, change.laid))
    for old in sorted(broken, key=max, reverse=True):
        if old in change.gone:
            case = Case((*without(search.table, change.gone), old), (), laid, 0, unlaid)
            if layout := bounds.best(case, 0, change.tiles if search.goal == "tiles" else inf):
                change = _as_good(search, change, layout.table) or change
    return change


def _joining_runs(search: Search, change: TableChange) -> TableChange:
    for low, high in permutations(filter(is_run, change.new), 2):
        if suit(high[0]) == suit(low[0]) and search.shapes.read(low + high) == low + high:
            joined = _as_good(search, change, (*without(change.after, [low, high]), low + high))
            if joined:
                return _joining_runs(search, joined)
    return change


def _in_old_order(change: TableChange) -> Table:
    """Each changed meld takes the place of the old one that it is most like, and new melds come last."""
    table, new = list(change.before), list(change.new)
    for old in change.gone:
        shared, at = [*map(len, map(set(old).intersection, new))], table.index(old)
        table[at : at + 1] = [new.pop(shared.index(max(shared)))] if any(shared) else []
    return (*table, *sorted(new, key=min))
