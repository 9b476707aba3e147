"""Writes the text of a variant file that extends some rules."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from rulekit.base.files import safe
from rulekit.language.citing import is_shipped, path_of
from rulekit.language.resolve import COMMAND_LINE
from rulekit.language.rules import Rules
from rulekit.language.syntax import quoted
from rulekit.language.values import as_typed


def variant_text(
    parent: Rules,
    path: Path,
    title: str,
    *,
    comments: Iterable[str] = (),
    changes: Mapping[str, object] = {},
    paragraphs: Iterable[str] = (),
    is_compact: bool = False,
) -> str:
    """Return the text of a file at `path` that has the parent's rules, with some settings changed.

    The `comments` come first, and the `paragraphs` last. Blank lines divide the file, unless `is_compact` is true.
    """
    is_plain_name = re.fullmatch(r"[^\W\d]\w*(-\w+)*", path.stem)
    name = path.stem if is_plain_name else quoted(_one_line(path.stem))
    if _can_be_extended(parent):
        heading = f"variant {name} extends {', '.join(_as_parent(file, path) for file in parent.files)}"
        statements = [each for each in parent.statements if each.place.file == COMMAND_LINE]
    else:
        heading = f"variant {name}"
        statements = list(parent.statements)
    head = [*(f"# {_one_line(comment)}" for comment in comments), heading, f"title {quoted(_one_line(title))}"]
    kept = [each.text for each in statements if each.kind != "setting" or each.name not in changes]
    parts = ["\n".join(head), "\n".join([*kept, *lines_for(changes)]), *paragraphs]
    return ("\n" if is_compact else "\n\n").join(filter(None, parts)) + "\n"


def lines_for(settings: Mapping[str, object]) -> list[str]:
    return [f"{name}: {as_typed(value)}" for name, value in settings.items()]


def _can_be_extended(rules: Rules) -> bool:
    """Return whether some rules come from files that another file can name. Other rules must be written out."""
    return bool(rules.files) and all(path_of(file).is_file() and safe(file) == file for file in rules.files)


def _as_parent(file: str, child: Path) -> str:
    return Path(file).stem if is_shipped(file) else quoted(os.path.relpath(file, child.parent))


def _one_line(text: str) -> str:
    return " ".join(text.split())
