"""A bot that looks at what a play leaves behind."""

from rulekit.bots.styles import greedy, may_hold_back
from rulekit.bots.view import View
from rulekit.engine import Candidate
from rulekit.tiles.tile import without

_GIFT = 0.3  # what each tile laid is worth to the others, against a tile stranded on its own rack
_JOKER_GIFT = 0.6


def planner(view: View) -> Candidate | None:
    """Weighs plays that lay less: the tiles that its rack could still not get rid of, and what the others gain.

    A tile kept back spares a draw on a later turn, and gives nobody anything to build on.
    """
    most = greedy(view)
    if not most or not may_hold_back(view, most):
        return most
    plays = [most]
    while smaller := _smaller(view, plays[-1]):
        plays.append(smaller)
    return min(plays, key=lambda play: _cost(view, play))


def _smaller(view: View, play: Candidate) -> Candidate | None:
    """A play of some of the same tiles, without the joker if that can be."""
    laid = view.lays(play)
    unlaid = without(view.rack, laid)
    for tile in sorted(set(laid), key=lambda tile: (tile != "J", len(tile), tile[1:], tile)):
        plays = [each for each in view.candidates(keep=[*unlaid, tile]) if 0 < len(view.lays(each)) < len(laid)]
        if smaller := next((each for each in plays if each.gain and each.worth > 0), None):
            return smaller
    return None


def _cost(view: View, play: Candidate) -> float:
    laid, later = view.lays(play), view.game.after(view.state, play.actions)
    later.seat, later.phase, later.moves = view.seat, view.state.phase, ()
    next_turn = View(view.game, later, view.random)
    stranded = len(later.rack) - max((len(next_turn.lays(each)) for each in next_turn.candidates()), default=0)
    return stranded + _GIFT * len(laid) + _JOKER_GIFT * laid.count("J")
