"""The best legal play, or the best that a budget of steps finds."""

from functools import partial
from itertools import islice
from operator import attrgetter

from attrs import evolve

from rulekit.engine import Candidate, Offer
from rulekit.mechanics.shared.actions import Play, TableChange
from rulekit.mechanics.shared.search import Search
from rulekit.solver.bounds import Bounds, Case
from rulekit.solver.branching import STEPS, Found, explore
from rulekit.solver.compiled import surviving_damaged_cache
from rulekit.solver.tidy import tidied
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import JOKER, numbered

_SHORT_STEPS = STEPS // 100


@surviving_damaged_cache
def best_play(search: Search) -> Offer:
    bounds = Bounds(search)
    found = explore(bounds)
    if not found.proved:
        found = _improved(search, found)
    if not found.change:
        return Offer((), found.proved)
    change = tidied(bounds, found.change) if search.tidy else found.change
    return Offer((Candidate((change,), found.gain, found.gain),), found.proved)


@surviving_damaged_cache
def warm_up() -> None:
    shapes, rack = Shapes((0, 1, 2), 5, 3, "no", 3), [numbered(1, 0), JOKER, JOKER]
    search = Search(shapes, 1, (), rack, "tiles", tidy=False, rearrange="free", kind=Play, allows=bool)
    explore(Bounds(evolve(search, count_rule=lambda tiles, jokers: tiles < 3)))  # the rule needs the second kernel


def _improved(search: Search, found: Found) -> Found:
    """Where the full search gave up, smaller ones may still find a good play. The cheapest come first."""
    attempts = [partial(_one_meld, search)]
    if search.rearrange == "free":
        attempts += [
            partial(_by_size, evolve(search, rearrange="extend"), found.bound),
            partial(_keeping_melds, search),
        ]
    if search.rearrange != "free" or (search.effort == "great" and not found.too_large):
        attempts.append(partial(_by_size, search, found.bound))
    best = found
    for attempt in attempts:
        if best.gain < found.bound and (change := attempt()) and getattr(change, search.goal) > best.gain:
            best = Found(change, getattr(change, search.goal), False)
    return best


def _one_meld(search: Search) -> TableChange | None:
    melds = islice(search.shapes.melds(search.rack, search.rack.count(JOKER)), STEPS)
    plays = [search.kind.between(search.table, (*search.table, meld)) for meld in melds]
    return next(filter(search.is_legal, sorted(plays, key=attrgetter(search.goal), reverse=True)), None)


def _by_size(search: Search, bound: float) -> TableChange | None:
    """A short search for each number of tiles, from the most down."""
    rule = search.count_rule
    for size in range(int(min(len(search.rack), bound)), 0, -1):

        def exactly(tiles: int, jokers: int, size: int = size) -> bool:
            return tiles == size and (not rule or rule(tiles, jokers))

        found = explore(Bounds(evolve(search, count_rule=exactly)), _SHORT_STEPS)
        if found.change or found.too_large:
            return found.change
    return None


def _keeping_melds(search: Search) -> TableChange | None:
    """Leave one more old meld alone each time the referee refuses, those with jokers first."""
    bounds, kept = Bounds(search), list(search.sealed)
    while layout := bounds.best(Case(tuple(kept), (), search.must, search.opening)):
        change = search.kind.between(search.table, layout.table)
        if search.is_legal(change):
            return change
        if not change.gone:
            break
        kept.append(max(change.gone, key=max))
    return None
