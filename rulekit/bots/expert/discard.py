"""What to discard."""

from math import log

from rulekit.bots.expert.outlook import Outlook
from rulekit.bots.view import View
from rulekit.engine import Candidate
from rulekit.rummy.discarding import Discard
from rulekit.tiles.tile import Tile, without

_MOST_WEIGHED = 5
_GIFT = 0.3  # what it costs to discard a tile that fits the table, as a logarithm of hope
_ADVICE = 0.01  # the mechanics' advice only breaks ties


def best(view: View, choices: list[Candidate]) -> Candidate:
    """Of the tiles that leave fewest stuck, the one after which the next draw promises most."""
    outlook, rack = Outlook(view), view.state.rack
    stakes = {each: min(0, view.at_stake(each)) for each in choices}
    choices = [each for each in choices if stakes[each] == max(stakes.values())]  # no penalty is worth a better rack
    stuck = {each: outlook.stuck(without(rack, [_tile(each)])) for each in choices}
    fewest = min(stuck.values())
    spare = sorted((each for each in choices if stuck[each] == fewest), key=lambda each: -each.worth)
    if len(spare) == 1:
        return spare[0]

    def merit(discard: Candidate) -> float:
        tile = _tile(discard)
        merit = log(outlook.hope(without(rack, [tile]))) + _ADVICE * discard.worth
        return merit if outlook.stuck([tile]) else merit - _GIFT

    return max(spare[:_MOST_WEIGHED], key=merit)


def _tile(discard: Candidate) -> Tile:
    (action,) = discard.actions
    assert isinstance(action, Discard)
    return action.tile
