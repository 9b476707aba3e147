"""A bot for the docs' figures and the benchmark: `--bots bench.bots:hoarder`, from the checkout."""

from rulekit import Candidate, View
from rulekit.mechanics.opening import has_opened


def hoarder(view: View) -> Candidate | None:
    """Opens, and then draws until it can go out or the pool is empty."""
    offered = view.candidates()
    best = view.best(offered)
    if not best or not view.pool_size or not has_opened(view.state, view.seat):
        return best
    if len(view.lays(best)) == len(view.rack):
        return best
    return next((each for each in offered if view.describe(each) == ["draw"]), best)
