"""Finds the best play. The kernels load on first use, so that a command that never solves starts quickly."""

import os
import sys
from functools import cache
from types import ModuleType

from rulekit.engine import Offer
from rulekit.rummy.search import Search


def solve(search: Search) -> Offer:
    """Return the best play of a search, and whether it is proved to be the best."""
    offer: Offer = _load_solver().best_play(search)
    return offer


def warm_up() -> None:
    """Compile or load the kernels now."""
    _load_solver().warm_up()


@cache
def _load_solver() -> ModuleType:
    from rulekit.solver import best

    return best


def _stop_highs_threads() -> None:
    """Stop HiGHS's thread pool, which a forked process would inherit without its threads and wait on for ever.

    The pool may have been started by the user's own code. HiGHS starts a new one when it next needs it.
    """
    if highspy := sys.modules.get("highspy"):
        highspy.Highs.resetGlobalScheduler(True)


if hasattr(os, "register_at_fork"):  # Windows does not fork
    os.register_at_fork(before=_stop_highs_threads)
