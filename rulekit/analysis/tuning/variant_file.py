"""The variant file that tuning writes."""

from pathlib import Path

from rulekit.analysis.tuning.results import Tuning
from rulekit.base.files import safe
from rulekit.base.writing import STANDARD_OUTPUT
from rulekit.language.rules import Rules
from rulekit.language.writing import variant_text


def tuned_text(rules: Rules, result: Tuning, path: Path | None) -> str:
    if not path or path == STANDARD_OUTPUT:
        path = Path(f"{Path(rules.name).stem}-tuned")
    title = f"{rules.name}, tuned for {', '.join(dict.fromkeys(check.wish for check in result.checks))}"
    comments = [
        f"With {check.players} players and {check.bots} bots, {check.wish} was {check.verdict}."
        for check in result.checks
    ]
    # The names of variants and of styles are users' text, and may hold control characters.
    path = path.with_stem(safe(path.stem))
    return variant_text(rules, path, safe(title), comments=map(safe, comments), changes=result.changes, is_compact=True)
