"""Write down a way to play Rummikub, and find out what it does.

`__all__` is the whole public surface. Each name is imported when it is first used, so that commands start quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rulekit import plugin
    from rulekit.analysis.comparison import Comparison
    from rulekit.analysis.learning.results import Learning
    from rulekit.analysis.review.results import Review
    from rulekit.analysis.simulation import Simulation
    from rulekit.analysis.tuning.results import Tuning
    from rulekit.analysis.witnesses import Diff
    from rulekit.api import check, compare, diff, judge, learn, pettingzoo_env, review, simulate, solve, tune
    from rulekit.api.deal import Deal
    from rulekit.authoring import strategies
    from rulekit.base.errors import Problem, RulekitError
    from rulekit.bots.styles.style import Style
    from rulekit.bots.view import View
    from rulekit.engine import Candidate
    from rulekit.language.rules import Rules
    from rulekit.loading import load
    from rulekit.positions.answers import BestPlay, Verdict

__all__ = [
    "BestPlay", "Candidate", "Comparison", "Deal", "Diff", "Learning", "Problem", "Review", "RulekitError", "Rules",
    "Simulation", "Style", "Tuning", "Verdict", "View", "check", "compare", "diff", "judge", "learn", "load",
    "pettingzoo_env", "plugin", "review", "simulate", "solve", "strategies", "tune",
]  # fmt: skip

_HOMES = {
    "BestPlay": "positions.answers",
    "Candidate": "engine",
    "Comparison": "analysis.comparison",
    "Deal": "api.deal",
    "Diff": "analysis.witnesses",
    "Learning": "analysis.learning.results",
    "Problem": "base.errors",
    "Review": "analysis.review.results",
    "RulekitError": "base.errors",
    "Rules": "language.rules",
    "Simulation": "analysis.simulation",
    "Style": "bots.styles.style",
    "Tuning": "analysis.tuning.results",
    "Verdict": "positions.answers",
    "View": "bots.view",
    "load": "loading",
    "plugin": "plugin",
    "strategies": "authoring.strategies",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'rulekit' has no attribute '{name}'")
        home = import_module(f"rulekit.{_HOMES.get(name, 'api')}")
        globals()[name] = home if home.__name__.endswith(f".{name}") else getattr(home, name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
