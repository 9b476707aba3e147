"""The versions on which seeded figures depend."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path


@cache
def build() -> str:
    """Return the versions of Rulekit and of HiGHS, which chooses among equally good plays.

    Rulekit's version comes with a digest of its code, because two checkouts of one version may play differently.
    """
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parents[2].rglob("*.py")):
        if path.parent.name not in ("grammar", "variants"):  # these lie elsewhere in a checkout
            digest.update(path.read_text("utf-8").encode())
    return f"{version('rummikub-rulekit')}+{digest.hexdigest()[:8]} with HiGHS {version('highspy')}"
