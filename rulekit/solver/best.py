"""The best legal play, or the best that a budget of steps finds."""

from collections.abc import Iterator
from itertools import islice
from operator import attrgetter

from attrs import evolve

from rulekit.engine import Candidate, Offer
from rulekit.mechanics.shared.actions import Play
from rulekit.mechanics.shared.search import Search
from rulekit.solver.branching import STEPS, Found, explore
from rulekit.solver.tidy import tidied
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import JOKER, numbered

_SIMPLER_STEPS = STEPS // 100


def best_play(search: Search) -> Offer:
    found = explore(search)
    if not found.proved:
        found = max([found, *_simpler(search), *_single_melds(search)], key=lambda each: each.gain)._replace(
            proved=False
        )
    if not found.change:
        return Offer((), found.proved)
    change = tidied(search, found.change) if search.tidy else found.change
    return Offer((Candidate((change,), found.gain, found.gain),), found.proved)


def warm_up() -> None:
    search = Search(
        Shapes((0, 1, 2), 5, 3, "no", 3), 1, (), [numbered(1, 0), JOKER, JOKER], "tiles", False, "free", Play, bool
    )
    explore(evolve(search, count_rule=lambda tiles, jokers: tiles < 3))  # the rule brings in the second kernel


def _single_melds(search: Search) -> Iterator[Found]:
    """The best legal play of one new meld."""
    melds = islice(search.shapes.melds(search.rack, search.rack.count(JOKER)), STEPS)
    plays = [search.kind.between(search.table, (*search.table, meld)) for meld in melds]
    plays.sort(key=attrgetter(search.goal), reverse=True)
    yield from (
        Found(play, getattr(play, search.goal), False, False) for play in islice(filter(search.is_legal, plays), 1)
    )


def _simpler(search: Search) -> Iterator[Found]:
    """Where the full search gave up, smaller ones still find a good play: ever fewer tiles, and less rearranging."""
    rule = search.count_rule
    for rearrange in dict.fromkeys([search.rearrange, "extend" if search.rearrange == "free" else "closed"]):
        for size in range(len(search.rack), 0, -1):

            def exactly(tiles: int, jokers: int, size: int = size) -> bool:
                return tiles == size and (not rule or rule(tiles, jokers))

            found = explore(evolve(search, rearrange=rearrange, count_rule=exactly), _SIMPLER_STEPS)
            yield found
            if found.change or found.too_large:
                break
