"""Finds the best play. The kernels load on first use, so that a command that never solves starts quickly."""

from functools import cache
from types import ModuleType

from rulekit.engine import Offer
from rulekit.mechanics.shared.search import Search


def solve(search: Search) -> Offer:
    offer: Offer = _loaded().best_play(search)
    return offer


def warm_up() -> None:
    """Compile or load the kernels now."""
    _loaded().warm_up()


@cache
def _loaded() -> ModuleType:
    from rulekit.solver import best

    return best
