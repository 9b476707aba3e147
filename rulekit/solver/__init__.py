"""Finds the best play. The kernels load on first use, so that a command that never solves starts quickly."""

from contextvars import ContextVar
from functools import cache
from types import ModuleType

from rulekit.engine import Offer
from rulekit.mechanics.shared.search import Search

_unproved = ContextVar("unproved", default=0)


def solve(search: Search) -> Offer:
    offer: Offer = _loaded().best_play(search)
    if not offer.proved:
        _unproved.set(_unproved.get() + 1)
    return offer


def unproved() -> int:
    """How many of this thread's searches have met their budget."""
    return _unproved.get()


def warm_up() -> None:
    """Compile or load the kernels now."""
    _loaded().warm_up()


@cache
def _loaded() -> ModuleType:
    from rulekit.solver import best

    return best
