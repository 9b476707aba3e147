"""The expert's choice of a play where the rules demand one. Costs are rough shares of a win."""

from collections import Counter
from math import log, prod

from rulekit.bots.counting import unknown
from rulekit.bots.options import keeping, laid_by, smallest, smallest_opponent_rack
from rulekit.bots.view import View
from rulekit.engine import Candidate, State, Wish
from rulekit.rummy.actions import Draw
from rulekit.rummy.melds import search_for, shapes_of
from rulekit.rummy.search import run_search
from rulekit.tiles.tile import JOKER, Tile, tiles_of, without

_LOST_DRAW = 0.05  # a play that leaves another to be made costs a draw, and draws bring partners for stuck tiles
_JOKER = 0.04
_HARDNESS = 0.03
_FREED = 0.5  # for letting another player go out, which they might have done anyway
_SHORT_RACK = 3

# The chance that another tile of a meld will be free for use.
_IN_SIGHT = 0.75
_FOR_EACH_UNSEEN = 0.25


def best(view: View, most: Candidate) -> Candidate:
    """Return the play that sheds the tiles that would be hardest to lay later, and tries not to help a short rack."""
    options = _options(view, most)
    if len(options) == 1:
        return most
    unseen = unknown(view.game, view.state)
    in_sight = set(tiles_of([*view.state.table, view.state.rack]))
    short_rack = smallest_opponent_rack(view)
    suspects = _stuck(view, view.state, unseen) if short_rack <= _SHORT_RACK else Counter()
    has_just_drawn = any(event.verb == Draw.verb for event in view.state.history[-1:])
    stuck_tiles = max(1, short_rack - 1) if has_just_drawn else short_rack

    def cost(option: Candidate) -> float:
        later = view.state.copy()
        option.actions[0].apply(view.game, later)
        total = _HARDNESS * sum(_hardness(view, tile, in_sight, unseen) for tile in later.rack)
        total += _JOKER * laid_by(option).count(JOKER)
        if view.game.plays(later, Wish()).candidates:
            total += _LOST_DRAW
        if suspects:
            freed = 1 - _stuck(view, later, suspects).total() / suspects.total()
            total += _FREED * freed**stuck_tiles
        return total

    return min(options, key=cost)


def _options(view: View, most: Candidate) -> list[Candidate]:
    """Return the largest play, the smallest, and the largest with or without each tile."""
    game = view.game
    rack = view.state.rack
    laid = laid_by(most)
    found = [most, smallest(view, most)]
    for tile in dict.fromkeys(laid):
        if play := keeping(view, [tile] * rack.count(tile)):
            found.append(play)
    for tile in dict.fromkeys(without(rack, laid)):
        search = search_for(game, view.state, Wish())
        search.must += (tile,) * (laid.count(tile) + 1)
        found += run_search(game, view.state, search).candidates
    return list({tuple(laid_by(each)): each for each in found}.values())


def _stuck(view: View, state: State, tiles: Counter[Tile]) -> Counter[Tile]:
    """Return the tiles that could not be laid alone. A player who must play is left with only such tiles."""
    found = Counter[Tile]()
    for tile, copies in tiles.items():
        trial = view.game.suppose(state, state.phase, rack=[tile])
        if not view.game.plays(trial, Wish()).candidates:
            found[tile] = copies
    return found


def _hardness(view: View, tile: Tile, in_sight: set[Tile], unseen: Counter[Tile]) -> float:
    """Return minus the logarithm of the chance that one of a tile's shortest melds can be made."""
    if view.game.tileset.is_wild(tile):
        return 0

    def chance(partner: Tile) -> float:
        return _IN_SIGHT if partner in in_sight else min(_IN_SIGHT, _FOR_EACH_UNSEEN * unseen[partner])

    never = prod(1 - prod(map(chance, partners)) for partners in shapes_of(view.game).shortest(tile))
    return -log(max(0.05, 1 - never))
