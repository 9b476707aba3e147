"""The variant file that tuning writes."""

from pathlib import Path

from rulekit.base.files import safe
from rulekit.base.writing import STANDARD_OUTPUT
from rulekit.games.loading import as_typed
from rulekit.language.citing import path_of
from rulekit.language.rules import Rules
from rulekit.language.syntax import quoted
from rulekit.reports.template import first_line, set_lines
from rulekit.tuning.results import Check, Tuning


def variant_text(rules: Rules, result: Tuning, path: Path | None) -> str:
    wishes = ", ".join(dict.fromkeys(check.wish for check in result.checks))
    if not path or path == STANDARD_OUTPUT:
        path = Path(f"{Path(rules.name).stem}-tuned")
    lines = [
        *map(_comment, result.checks),
        *_parent(rules, path, result),
        f"title {quoted(_one_line(f'{rules.name}, tuned for {wishes}'))}",
        *(f"{name}: {as_typed(value)}" for name, value in result.changes.items()),
    ]
    return "\n".join(lines) + "\n"


def _comment(check: Check) -> str:
    return _one_line(f"# With {check.players} players and {check.bots} bots, {check.wish} was {check.verdict}.")


def _parent(rules: Rules, path: Path, result: Tuning) -> list[str]:
    """Rules that came from no file have none to extend, and are spelt out whole."""
    if rules.files and all(path_of(file).is_file() and safe(file) == file for file in rules.files):
        heading, statements = first_line(rules, path), set_lines(rules)
    else:
        heading, statements = f"variant {quoted(safe(path.stem))}", list(rules.statements)
    return [heading, *(each.text for each in statements if each.kind != "setting" or each.name not in result.changes)]


def _one_line(text: str) -> str:
    return safe(" ".join(text.split()))
