"""Finds the best legal play or, if the budget runs out first, the best play found so far."""

from rulekit.engine import Candidate, Offer
from rulekit.rummy.actions import Play
from rulekit.rummy.search import Search
from rulekit.solver.bounds import Bounds
from rulekit.solver.branching import explore
from rulekit.solver.move_by_move import by_simple_moves, within_reach
from rulekit.solver.tidy import tidied
from rulekit.tiles.kinds.runs import Run
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import JOKER, numbered, without
from rulekit.tiles.tileset import TileSet


def best_play(search: Search) -> Offer:
    if search.must and without(search.must, search.rack):  # a bot keeps back a tile that the rules want laid
        return Offer()
    if search.reach is not None:
        return _seen_by_a_person(search, search.reach)
    bounds = Bounds(search)
    change, gain, proved = explore(bounds)
    if not proved:  # simple moves may improve on the play that was found, or may do better without it
        starts = (change, None) if change else (None,)
        built = [by_simple_moves(search, start) for start in starts]
        change = max(filter(None, built), key=search.gain_of, default=None)
        gain = search.gain_of(change) if change else 0
    if not change:
        return Offer((), proved)
    if search.tidy:
        change = tidied(bounds, change)
        gain = search.gain_of(change)
    return Offer((Candidate((change,), gain, gain),), proved)


def _seen_by_a_person(search: Search, reach: int) -> Offer:
    """Return the play that a player with a limited reach finds. It counts as proved, since no budget cut it short."""
    change = within_reach(search, reach)
    if not change:
        return Offer()
    gain = search.gain_of(change)
    return Offer((Candidate((change,), gain, gain),))


def warm_up() -> None:
    """Solve a tiny position, so that the kernel is compiled or loaded."""
    tileset = TileSet(("red", "blue", "black"), numbers=5, copies=1, jokers=2)
    shapes = Shapes(tileset, Run(tileset.suits, tileset.numbers, 3, "no"), group=None)
    rack = [numbered(1, 0), JOKER, JOKER]
    best_play(Search(shapes, (), rack, "tiles", tidy=False, rearrange="free", kind=Play, allows=bool))
