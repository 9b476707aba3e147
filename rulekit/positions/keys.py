"""Reads the keys of a position as people and programs give them, and says which of them are unknown."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from rulekit.base.arguments import MAPPING, require
from rulekit.base.errors import error, nearest
from rulekit.engine import Game, Position
from rulekit.engine.keys import CORE_KEYS, mechanics_keys
from rulekit.engine.position import THEN, split_steps, whole_number, yes_or_no
from rulekit.language.syntax import canonical

# Rulekit writes these keys beside a position in its own output, so they get no warning when that is read back.
_OUTPUT_KEYS = ("match", "deal", "turn", "verdict", "verdicts", "legal", "example", "plays")
_OTHER_NAMES = {"board": "table", "before": "table", "melds": "table", "hand": "rack", "tiles": "rack"}
_MISSING = ("None", "nan", "<NA>")  # as Python and pandas print an empty cell


def keys_of(game: Game) -> list[str]:
    return [*CORE_KEYS, *(key for mechanic in game.mechanics for key in mechanic.position_keys())]


def _key(typed: object) -> str:
    return canonical(str(typed).strip())


def unknown_keys(position: Mapping[str, Any]) -> list[str]:
    """Return the keys that no position has, except those that Rulekit itself writes beside a position."""
    others = [typed for typed in position if typed not in CORE_KEYS]
    return [typed for typed in others if _key(typed) not in (*CORE_KEYS, *mechanics_keys(), *_OUTPUT_KEYS)]


def fix_for_key(typed: str) -> str:
    near = _OTHER_NAMES.get(_key(typed)) or nearest(_key(typed), [*CORE_KEYS, *mechanics_keys()])
    return f"did you mean `{near}`?" if near else "`rulekit judge --help` lists the keys of a position"


def checked_keys(given: Mapping[str, Any] | None, keys: Mapping[str, Any]) -> Position:
    """Return the position that a Python caller gave, as a mapping, as keywords or as both.

    An unknown keyword is an error. An unknown key of the mapping gives a warning.
    """
    for key in keys:
        if key not in CORE_KEYS and key.replace("_", "-") not in mechanics_keys():
            raise error(f"a position has no key `{key}`", fix=fix_for_key(key))
    if given is not None:
        require(MAPPING, position=given)
        for key in unknown_keys(given):
            warnings.warn(f"the key `{key}` is ignored; {fix_for_key(key)}", stacklevel=3)
    return normalised({**given, **keys} if given else keys)


def for_game(game: Game, position: Mapping[str, Any]) -> Position:
    """Return a position in its normal form, without the keys that only other games have."""
    known = keys_of(game)
    return {key: value for key, value in normalised(position).items() if key in known}


def normalised(position: Mapping[str, Any]) -> Position:
    """Return the known keys, with `opened` as a bool and the others as text. Only `rack` is kept if it is empty."""
    known: dict[str, Any] = {}
    for typed, value in position.items():
        key = typed if typed in CORE_KEYS else _key(typed)
        if key not in CORE_KEYS and key not in mechanics_keys():
            continue
        if not isinstance(value, str) and str(value) in _MISSING:
            continue
        text = value if isinstance(value, str) else _as_text(key, value)
        if key == "rack" or text.strip():
            known[key] = text
    if "seat" in known and "deal" in position and "turn" in position:  # a row of `replay`, which counts from 0
        known["seat"] = str(whole_number(known["seat"], "seat") + 1)
    *via, last = split_steps(known.get("after", ""))
    if via:
        if not all(table.strip() for table in (*via, last)):
            raise error("a step of `after` has no table", fix="give the whole table after each step", key="after")
        known |= {"after": last.strip(), "via": THEN.join(table.strip() for table in via)}
    if "opened" in known:
        known["opened"] = yes_or_no(known["opened"], "opened")
    if "unopened" in known:
        known["opened"] = not yes_or_no(known.pop("unopened"), "unopened")
    return known


def _as_text(key: str, value: object, depth: int = 0) -> str:
    """Return a value that a program gave as the text that a person would type. A list may hold melds as lists."""
    if isinstance(value, list | tuple) and depth < 2:
        is_row = depth > 0 or all(isinstance(each, int | float) for each in value)
        separator = " " if is_row else " | "
        return separator.join(_as_text(key, each, depth + 1) for each in value)
    if isinstance(value, Mapping) and key == "counters":
        return ", ".join(f"{name} {_as_text(key, each, 1)}" for name, each in value.items())
    if isinstance(value, Iterable) and not isinstance(value, str):
        raise error(f"`{key}` must be text", fix='write it as in "r1 r2 r3 | b5 k5 o5"')
    return str(value)
