"""The variant file that tuning writes."""

from pathlib import Path

from rulekit.games.loading import as_typed
from rulekit.language.citing import path_of
from rulekit.language.rules import Rules
from rulekit.language.syntax import quoted
from rulekit.reports.template import first_line, set_lines
from rulekit.tuning.results import Tuning


def variant_text(rules: Rules, result: Tuning, path: Path | None) -> str:
    wishes = ", ".join(dict.fromkeys(check.wish for check in result.checks))
    tables = "; ".join(dict.fromkeys(f"{check.players} players, {check.bots}" for check in result.checks))
    lines = [
        _one_line(f"# Confirmed with {tables}."),
        *_parent(rules, path or Path(f"{Path(rules.name).stem}-tuned"), result),
        f"title {quoted(_one_line(f'{rules.name}, tuned for {wishes}'))}",
        *(f"{name}: {as_typed(value)}" for name, value in result.changes.items()),
    ]
    return "\n".join(lines) + "\n"


def _parent(rules: Rules, path: Path, result: Tuning) -> list[str]:
    """Rules that came from no file have none to extend, and are spelt out whole."""
    if rules.files and all(path_of(file).is_file() for file in rules.files):
        heading, statements = first_line(rules, path), set_lines(rules)
    else:
        heading, statements = f"variant {quoted(path.stem)}", list(rules.statements)
    return [heading, *(each.text for each in statements if each.kind != "setting" or each.name not in result.changes)]


def _one_line(text: str) -> str:
    return " ".join(text.split())
