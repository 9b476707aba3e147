"""Bots for the docs' figures and the benchmark: `--bots bench.bots:hoarder`, from the checkout."""

from rulekit import Candidate, Style, View

hoarder = Style(hold="everything", name="hoarder")


def stubborn(view: View) -> Candidate | None:
    """A hoarder that holds its tiles even once the pool is empty."""
    offered = view.candidates()
    best = view.best(offered)
    if not best or not view.opened[view.seat] or len(view.lays(best)) == len(view.rack):
        return best
    return next((each for each in offered if view.describe(each) in (["draw"], ["pass"])), best)
