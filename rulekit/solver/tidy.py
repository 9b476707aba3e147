"""Gains as much while changing the fewest old melds, for a play that a person will read."""

from itertools import permutations

from attrs import evolve

from rulekit.rummy.actions import TableChange
from rulekit.rummy.search import Search
from rulekit.solver.bounds import Bounds
from rulekit.solver.branching import explore
from rulekit.solver.budget import Budget
from rulekit.solver.cases import Case
from rulekit.tiles.tile import Table, without


def tidied(bounds: Bounds, change: TableChange) -> TableChange:
    search = bounds.search
    if search.rearrange == "free":
        change = _with_melds_put_back(bounds, change)
    change = _joining_runs(search, _with_fewest_changes(search, change))
    return search.kind(change.before, _in_old_order(change), change.gone, change.new, change.laid, change.taken)


def _with_melds_put_back(bounds: Bounds, change: TableChange) -> TableChange:
    """A quick start: put back each meld that was broken up, in turn, if the rest can still be laid out."""
    search, new = bounds.search, [*map(set, change.new)]
    broken = [old for old in change.gone if not any(map(set(old).issubset, new))]
    laid, unlaid = tuple(change.laid), tuple(without(search.rack, change.laid))
    gain = search.gain_of(change)
    for old in sorted(broken, key=max, reverse=True):
        case = Case((*without(search.table, change.gone), old), laid, unlaid)
        if old in change.gone and (table := bounds.quick(case, gain)):
            other = search.kind.between(search.table, table)
            if search.gain_of(other) == gain and search.is_legal(other):
                change = other
    return change


def _with_fewest_changes(search: Search, change: TableChange) -> TableChange:
    """Asks for one change fewer until there is no such play, or the budget finds none."""
    gain = search.gain_of(change)
    budget = Budget.of("tidy")
    while change.gone:
        fewer = evolve(search)
        fewer.change_at_most(len(change.gone) - 1)
        found = explore(Bounds(fewer, budget), gain - 1, gain)
        if not found.change:
            break
        change = found.change
    return change


def _joining_runs(search: Search, change: TableChange) -> TableChange:
    shapes = search.shapes
    sequences = [meld for meld in change.new if shapes.kind_of(meld).is_sequence]
    for low, high in permutations(sequences, 2):
        if shapes.read(low + high) == low + high:
            joined = search.kind.between(search.table, (*without(change.after, [low, high]), low + high))
            if search.is_legal(joined):
                return _joining_runs(search, joined)
    return change


def _in_old_order(change: TableChange) -> Table:
    """Each changed meld takes the place of the old one that it is most like, and new melds come last."""
    table, new = list(change.before), list(change.new)
    for old in change.gone:
        shared, at = [*map(len, map(set(old).intersection, new))], table.index(old)
        table[at : at + 1] = [new.pop(shared.index(max(shared)))] if any(shared) else []
    return (*table, *sorted(new, key=min))
