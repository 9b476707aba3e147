"""Writes measured tables into the docs."""

import re
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).parents[1]


def markdown(rows: Sequence[Sequence[str]]) -> str:
    head, *body = rows
    return "".join(f"| {' | '.join(row)} |\n" for row in (head, ["---"] * len(head), *body))


def fill_in(page: str, target: str, text: str) -> None:
    """Replace what stands between `<!-- make TARGET -->` and the next `<!-- end -->`."""
    path = ROOT / "docs" / page
    between = rf"(?s)(?<=<!-- make {target} -->\n).*?(?=<!-- end -->)"
    path.write_text(re.sub(between, lambda old: text, path.read_text("utf-8")), "utf-8")
