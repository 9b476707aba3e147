"""A bot that weighs what its rack keeps against what the table gives the others."""

from rulekit.bots.options import draw_or_pass, is_partner_close
from rulekit.bots.view import View
from rulekit.engine import Candidate
from rulekit.rummy.opening import has_opened

# Costs, in units of one tile that is stuck on the rack.
_LAID_TILE = 1.0  # the other players can build on it
_LAID_JOKER = 3.0
_DRAW = 0.5
_HELD_TILE = 0.1  # another player might go out first, so this is multiplied by the square of their number
_HELD_TILE_AT_END = 30.0  # in the last rounds, this outweighs every other cost

_LAST_ROUNDS = 3


def planner(view: View) -> Candidate | None:
    """Choose among the best play, the best play without a joker, and laying nothing.

    A tile on the rack is as useful to its owner as one on the table, and nobody else can use it. So once this bot has
    opened, it often draws when it could play, until it can lay its whole rack at once.
    """
    offered = view.candidates()
    most = view.best(offered)
    if not most or not most.gain or len(most.actions) > 1:
        return most
    must_discard = view.state.phase != view.game.phases[-1]
    left_when_out = 1 if must_discard else 0
    can_go_out = len(view.rack) - len(view.lays(most)) <= left_when_out
    if can_go_out or is_partner_close(view):
        return most
    options = [most]
    if jokers := [tile for tile in view.lays(most) if tile in view.jokers]:
        without_jokers = [each for each in view.candidates(keep=jokers * 2) if each.gain and each.worth > 0]
        options += without_jokers[:1]
    if has_opened(view.state, view.seat) and not must_discard:
        draw = draw_or_pass([each for each in offered if each.actions[0].verb == "draw"])
        if draw:
            options.append(draw)
    return min(options, key=lambda option: _cost(view, option, len(view.lays(most))))


def _cost(view: View, option: Candidate, layable: int) -> float:
    """Return the cost of an option. `layable` is the number of tiles that the best play lays."""
    laid = view.lays(option)
    others = len(view.state.seats) - 1
    is_ending = view.pool_size <= _LAST_ROUNDS * len(view.state.seats)
    per_held_tile = _HELD_TILE_AT_END if is_ending else _HELD_TILE * others**2
    if laid:
        cost = sum(_LAID_JOKER if tile in view.jokers else _LAID_TILE for tile in laid)
    else:
        cost = _DRAW
    return cost + per_held_tile * (layable - len(laid)) - view.at_stake(option)
