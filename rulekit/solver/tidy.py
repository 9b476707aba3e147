"""Makes a play easier for a person to read: it gains as much, but changes the fewest old melds."""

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
    """Return a play that gains as much as a given one, and is as easy to read as possible."""
    search = bounds.search
    if search.rearrange == "free":
        change = _with_melds_put_back(bounds, change)
    change = _joining_runs(search, _with_fewest_changes(search, change))
    return search.kind(change.before, _in_old_order(change), change.gone, change.new, change.laid, change.taken)


def _with_melds_put_back(bounds: Bounds, change: TableChange) -> TableChange:
    """Put back each meld that was broken up, if the rest can still be laid out. This is a quick first pass."""
    search = bounds.search
    new = [*map(set, change.new)]
    broken = [old for old in change.gone if not any(map(set(old).issubset, new))]
    laid = tuple(change.laid)
    unlaid = tuple(without(search.rack, change.laid))
    gain = search.gain_of(change)
    for old in sorted(broken, key=max, reverse=True):
        if old not in change.gone:
            continue
        case = Case((*without(search.table, change.gone), old), laid, unlaid)
        table = bounds.quick(case, gain)
        if table:
            other = search.kind.between(search.table, table)
            if search.gain_of(other) == gain and search.is_legal(other):
                change = other
    return change


def _with_fewest_changes(search: Search, change: TableChange) -> TableChange:
    """Ask for a play with one change fewer, until there is none or the budget ends."""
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
    """Join the new runs that fit end to end, as long as the play stays legal."""
    shapes = search.shapes
    sequences = [meld for meld in change.new if shapes.kind_of(meld).is_sequence]
    for low, high in permutations(sequences, 2):
        if shapes.read(low + high) == low + high:
            joined = search.kind.between(search.table, (*without(change.after, [low, high]), low + high))
            if search.is_legal(joined):
                return _joining_runs(search, joined)
    return change


def _in_old_order(change: TableChange) -> Table:
    """Return the new table with each changed meld in the place of the old one most like it, and new melds last."""
    table = list(change.before)
    new = list(change.new)
    for old in change.gone:
        shared = [len(set(old).intersection(meld)) for meld in new]
        at = table.index(old)
        if any(shared):
            table[at] = new.pop(shared.index(max(shared)))
        else:
            del table[at]
    return (*table, *sorted(new, key=min))
