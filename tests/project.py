import sys
from pathlib import Path

import pytest

from rulekit.language.citing import shipped

ROOT = Path(__file__).parents[1]
SHIPPED = list(shipped())
RULEKIT = [sys.executable, str(ROOT / "cli.py")]
LADDER = ["joker-free", "classic", "joker-new-meld", "joker-two-from-rack", "pressman-2009", "joker-strict"]


def in_ci(count, cases):
    """Return the cases as parameters of a test. CI runs the first `count`, and the rest are marked as slow."""
    rows = [case if isinstance(case, tuple) else (case,) for case in cases]
    return [pytest.param(*row, marks=[pytest.mark.slow] if at >= count else []) for at, row in enumerate(rows)]
