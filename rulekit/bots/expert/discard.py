"""The expert's choice of a discard."""

from math import log

from rulekit.bots.expert.outlook import Outlook
from rulekit.bots.view import View
from rulekit.engine import Candidate
from rulekit.rummy.discard_actions import Discard
from rulekit.tiles.tile import Tile, without

_MOST_COMPARED = 5

# These are on the scale of `log(Outlook.prospects)`.
_COST_OF_FITTING_TILE = 0.3  # the next player could lay such a discard at once
_COST_PER_POINT = 0.01  # a high discard may let the next player open
_ADVICE_WEIGHT = 0.01  # the mechanics' advice only breaks ties
_ADVICE_WEIGHT_BEFORE_OPENING = 0.15  # the advice looks beyond one draw, which matters while many points are missing


def best(view: View, choices: list[Candidate]) -> Candidate:
    """Return the discard that leaves the fewest tiles stuck. A tie goes to the best prospects for the next draw."""
    outlook = Outlook(view)
    rack = view.state.rack
    # A better rack is never worth a penalty, so only the discards with the smallest penalty are considered.
    penalties = {each: max(0, -view.at_stake(each)) for each in choices}
    choices = [each for each in choices if penalties[each] == min(penalties.values())]
    if outlook.lacks_points(rack):
        return _least_needed_to_open(view, outlook, choices)
    stuck = {each: outlook.stuck(without(rack, [_tile(each)])) for each in choices}
    fewest = min(stuck.values())
    spare = sorted((each for each in choices if stuck[each] == fewest), key=lambda each: -each.worth)
    if len(spare) == 1:
        return spare[0]

    def merit(discard: Candidate) -> float:
        tile = _tile(discard)
        value = log(outlook.prospects(without(rack, [tile]))) + _ADVICE_WEIGHT * discard.worth
        fits_the_table = outlook.stuck([tile]) == 0
        return value - _COST_OF_FITTING_TILE if fits_the_table else value

    return max(spare[:_MOST_COMPARED], key=merit)


def _least_needed_to_open(view: View, outlook: Outlook, choices: list[Candidate]) -> Candidate:
    """Return the discard after which the next draw brings the rack nearest to the points that an opening needs."""
    rack = view.state.rack
    unmelded = without(rack, outlook.melded_for_points(rack))
    spare = [each for each in choices if _tile(each) in unmelded and not view.game.tileset.is_wild(_tile(each))]
    if not spare:
        return max(choices, key=lambda each: each.worth)
    chances = outlook.opening_prospects(rack, [_tile(each) for each in spare])

    def merit(discard: Candidate) -> float:
        tile = _tile(discard)
        return (
            log(chances[tile])
            + _ADVICE_WEIGHT_BEFORE_OPENING * discard.worth
            - _COST_PER_POINT * view.game.tileset.value(tile)
        )

    return max(spare, key=merit)


def _tile(discard: Candidate) -> Tile:
    (action,) = discard.actions
    assert isinstance(action, Discard)
    return action.tile
