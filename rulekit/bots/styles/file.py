"""Reads and writes style files. Their lines have the same form as the settings in a variant file."""

import os
from pathlib import Path
from typing import Any

from rulekit.base.errors import Place, Problem, RulekitError, error, suggest
from rulekit.base.files import decode, read_bytes
from rulekit.bots.styles.style import KINDS, Style, changed
from rulekit.bots.styles.weights import FEATURES, WEIGHT, check_weight
from rulekit.language import limits
from rulekit.language.parser import parse
from rulekit.language.source import Source
from rulekit.language.syntax import Statement
from rulekit.language.values import Integer

SUFFIX = ".style"


def is_style_file(name: str) -> bool:
    """Return whether a name has the suffix of a style file, or is the path of an existing file.

    A name with no dot in it always means a bot, whatever files there are.
    """
    return name.lower().endswith(SUFFIX) or ("." in name and ":" not in name and os.path.isfile(name))


def read_style(name: str) -> Style:
    path = Path(name).expanduser()
    if not os.path.exists(path):
        raise error(
            f"there is no style file {name}",
            fix="check the path; to continue a saved game, the file must be where it was when the game began",
        )
    data = read_bytes(path, limits.FILE_BYTES + 1)
    if len(data) > limits.FILE_BYTES:
        raise error(f"{name} is larger than {limits.FILE_BYTES // 1024} KB, the limit for a style file", Place(name, 1))
    text = decode(data, name)
    problems: list[Problem] = []
    values: dict[str, Any] = {}
    places: dict[str, Place] = {}
    for statement in parse(Source(text, name), problems).statements:
        key = statement.name
        try:
            if key in places:
                raise error(f"`{key}` is given twice", statement.place, "keep one of them", (places[key],))
            if key:
                places[key] = statement.place
            values[key] = _value_of(statement)
        except RulekitError as failure:
            problems += failure.problems
    if problems:
        raise RulekitError(*problems)
    return changed(Style(name=name), values)


def _value_of(statement: Statement) -> Any:
    key = statement.name
    if statement.kind != "setting" or not (key in KINDS or key.startswith(WEIGHT)):
        fix = suggest(key, [*KINDS, *(WEIGHT + feature for feature in FEATURES)])
        raise error(f"a style has no `{statement.text[:60]}`", statement.place, fix)
    if key in KINDS:
        return KINDS[key].read(key, statement.parts[0])
    weight = Integer().read(key, statement.parts[0])
    check_weight(key.removeprefix(WEIGHT), weight, statement.place)
    return weight


def style_text(style: Style) -> str:
    """Return the text of a style's file, with the style in words as its first line."""
    return f"# {style.in_words}\n{style}"
