"""The best legal play, or the best that a budget of steps finds."""

from rulekit.engine import Candidate, Offer
from rulekit.mechanics.shared.actions import Play
from rulekit.mechanics.shared.search import Search
from rulekit.solver.bounds import Bounds
from rulekit.solver.branching import explore
from rulekit.solver.small_moves import by_small_moves, within_reach
from rulekit.solver.tidy import tidied
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import JOKER, numbered


def best_play(search: Search) -> Offer:
    if search.reach is not None:
        return _seen_by_a_person(search, search.reach)
    bounds = Bounds(search)
    change, gain, proved = explore(bounds)
    if not proved:
        starts = (change, None) if change else (None,)
        built = [each for start in starts if (each := by_small_moves(search, start))]
        change = max(built, key=lambda each: getattr(each, search.goal), default=None)
        gain = getattr(change, search.goal, 0)
    if not change:
        return Offer((), proved)
    if search.tidy:
        change = tidied(bounds, change)
        gain = getattr(change, search.goal)
    return Offer((Candidate((change,), gain, gain),), proved)


def _seen_by_a_person(search: Search, reach: int) -> Offer:
    """It counts as proved, for no budget cuts it short."""
    change = within_reach(search, reach)
    if not change:
        return Offer()
    gain = getattr(change, search.goal)
    return Offer((Candidate((change,), gain, gain),))


def warm_up() -> None:
    shapes, rack = Shapes((0, 1, 2), 5, 3, "no", 3), [numbered(1, 0), JOKER, JOKER]
    best_play(Search(shapes, 1, (), rack, "tiles", tidy=False, rearrange="free", kind=Play, allows=bool))
