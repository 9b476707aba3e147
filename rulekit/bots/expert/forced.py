"""The expert's choice of a play when the rules demand one. Each cost is a rough loss in the chance of winning."""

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

# A seat that can still play in its next turn may not draw then, and a draw could complete a meld for a stuck tile.
_COST_OF_LOST_DRAW = 0.05
_COST_OF_JOKER = 0.04
_COST_OF_HARDNESS = 0.03
_COST_OF_HELPING = 0.5  # for letting another player go out, which they might have done anyway
_SHORT_RACK = 3

# These are the chances that another tile of a meld will be available.
_CHANCE_IN_SIGHT = 0.75
_CHANCE_PER_UNSEEN_COPY = 0.25
_LEAST_CHANCE_OF_MELD = 0.05


def best(view: View, most: Candidate) -> Candidate:
    """Return the play that lays the tiles that would be hardest to lay later.

    It also avoids a table that would help an opponent who has few tiles left.
    """
    options = _options(view, most)
    if len(options) == 1:
        return most
    unseen = unknown(view.game, view.state)
    in_sight = set(tiles_of([*view.state.table, view.state.rack]))
    short_rack = smallest_opponent_rack(view)
    possibly_held = Counter[Tile]()  # the tiles that the opponent with the short rack may be stuck with
    if short_rack <= _SHORT_RACK:
        possibly_held = _stuck(view, view.state, unseen)
    has_just_drawn = any(event.verb == Draw.verb for event in view.state.history[-1:])
    stuck_count = max(1, short_rack - 1) if has_just_drawn else short_rack

    def cost(option: Candidate) -> float:
        later = view.state.copy()
        option.actions[0].apply(view.game, later)
        total = _COST_OF_HARDNESS * sum(_hardness(view, tile, in_sight, unseen) for tile in later.rack)
        total += _COST_OF_JOKER * laid_by(option).count(JOKER)
        if view.game.plays(later, Wish()).candidates:
            total += _COST_OF_LOST_DRAW
        if possibly_held:
            share_now_playable = 1 - _stuck(view, later, possibly_held).total() / possibly_held.total()
            total += _COST_OF_HELPING * share_now_playable**stuck_count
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
        if partner in in_sight:
            return _CHANCE_IN_SIGHT
        return min(_CHANCE_IN_SIGHT, _CHANCE_PER_UNSEEN_COPY * unseen[partner])

    chance_of_no_meld = prod(1 - prod(map(chance, partners)) for partners in shapes_of(view.game).shortest(tile))
    return -log(max(_LEAST_CHANCE_OF_MELD, 1 - chance_of_no_meld))
