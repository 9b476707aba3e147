"""The simplest bots."""

from rulekit.bots.view import View
from rulekit.engine import Candidate
from rulekit.tiles.tile import without

_NOVICE_LAPSES = 0.05
_SAFE_RACK = 4


def greedy(view: View) -> Candidate | None:
    """Lays as many tiles as the rules allow."""
    return view.best(view.candidates())


def novice(view: View) -> Candidate | None:
    """Never rearranges, unless the rules leave nothing else, and runs out of time in one turn in twenty."""
    return view.best(view.candidates(rearrange=False, lapses=_NOVICE_LAPSES)) or greedy(view)


def holder(view: View) -> Candidate | None:
    """While it is safe, keeps back its jokers, and the spare tiles that it could add to the table at any time."""
    most = greedy(view)
    if not most or not _may_hold_back(view, most):
        return most
    laid = view.lays(most)
    jokers = [tile for tile in view.rack if tile == view.joker]
    easy = view.best(view.candidates(keep=[*without(view.rack, laid), *jokers], rearrange=False))
    spare = view.lays(easy)[-2:] if easy and view.state.table else []
    for keep in (jokers + spare, jokers):
        if keep and (fewer := view.best(view.candidates(keep=keep))) and fewer.gain:
            return fewer
    return most


def _may_hold_back(view: View, most: Candidate) -> bool:
    """Whether a play lays several tiles without going out, and no other player is close to doing so."""
    others = without(view.rack_sizes, [len(view.state.rack)])
    is_safe = min(others) > _SAFE_RACK and view.pool_size > len(others) and view.at_stake(most) <= 0
    return is_safe and len(most.actions) == 1 and 1 < len(view.lays(most)) < len(view.state.rack) - 1
