"""How a file is named in messages, JSON and records. A shipped one is `variants/NAME.rules` on every machine."""

import os
from functools import cache
from pathlib import Path

from rulekit.base.files import data_folder

SUFFIX = ".rules"
AS_BEFORE = "as_before"  # the file name that is cited when no line gives a setting, so that it has its old value


@cache
def shipped() -> dict[str, Path]:
    """Return the path of each shipped variant, by its name."""
    return {path.stem: path for path in sorted(data_folder("variants").glob(f"*{SUFFIX}"), key=lambda p: p.stem)}


@cache
def _shipped_by_citation() -> dict[str, Path]:
    return {f"variants/{path.name}": path for path in shipped().values()}


def is_shipped(citation: str) -> bool:
    return citation in _shipped_by_citation()


def cited(path: Path) -> str:
    """Return the name by which a file is cited. A user's file under the working folder gets a relative path."""
    path = Path(os.path.abspath(path))
    if path in shipped().values():
        return f"variants/{path.name}"
    name = str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
    return f"./{name}" if is_shipped(name) else name


def path_of(citation: str) -> Path:
    return _shipped_by_citation().get(citation, Path(citation))
