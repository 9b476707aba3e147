"""Finds a bot by its name."""

import importlib
import inspect
import os
import sys
import zlib
from collections.abc import Sequence
from functools import cache
from importlib.metadata import entry_points
from typing import Any

from rulekit.base.errors import error, suggest
from rulekit.bots.styles.file import SUFFIX, is_style_file, read_style
from rulekit.bots.styles.style import Style
from rulekit.bots.view import Bot

PANEL = ("casual", "greedy", "expert")  # the levels of bot, weakest first


def names_in(text: str) -> list[str]:
    """Return the names of the bots in a comma-separated list, as `--bots` takes it. `panel` stands for `PANEL`."""
    names: list[str] = []
    for name in map(str.strip, text.split(",")):
        if name.lower() == "panel":
            names += PANEL
        elif name:
            names.append(name)
    return names


@cache
def installed_bots() -> dict[str, str]:
    """Return the name of each bot under the entry point `rulekit.bots`, with its `module:function`."""
    return {entry.name: entry.value for entry in entry_points(group="rulekit.bots")}


def find_bot(name: str) -> Bot:
    return read_style(name) if is_style_file(name) else _imported(name)


@cache
def _imported(name: str) -> Bot:
    """Import a bot by its name under the entry point `rulekit.bots`, or as `module:function`.

    The module may be in the working folder.
    """
    known = installed_bots()
    module, _, attribute = known.get(name.lower(), name).rpartition(":")
    if name.lower() == "panel":
        raise error("`panel` is several bots, but one is needed here", fix=suggest("", PANEL))
    if not module and os.path.isfile(name + SUFFIX):
        raise error(f"there is no bot `{name}`", fix=f"did you mean the file `{name}{SUFFIX}`?")
    if not module:
        suggestion = suggest(name, sorted([*known, "panel"]))
        fix = f"{suggestion} (for a bot of your own, give a {SUFFIX} file or module:function)"
        raise error(f"there is no bot `{name}`", fix=fix)
    if os.getcwd() not in sys.path and name.lower() not in known:
        sys.path.append(os.getcwd())
    try:
        bot: Bot = getattr(importlib.import_module(module.removesuffix(".py")), attribute)
    except Exception as failure:
        fix = ""
        if isinstance(failure, ImportError):
            fix = "put it in the working folder or install it, on every worker too"
        raise error(f"the bot `{name}` failed to load: {failure}", fix=fix) from failure
    if not callable(bot):
        raise error(f"the bot `{name}` is not a function", fix="write one that takes a view and returns a candidate")
    return bot


def bot_names(bots: Sequence[str | Bot]) -> list[str]:
    """Return a name for each bot, with a number where two different bots share a name. Bots need not be hashable."""
    distinct = [bot for at, bot in enumerate(bots) if bot not in bots[:at]]
    plain = list(map(bot_name, distinct))
    names = [f"{name} ({at + 1})" if name in plain[:at] else name for at, name in enumerate(plain)]
    return [names[distinct.index(bot)] for bot in bots]


def bot_name(bot: str | Bot) -> str:
    return bot if isinstance(bot, str) else getattr(bot, "__name__", type(bot).__name__)


def bot_digest(bot: str | Bot) -> int | None:
    """Return a checksum of a style, or of the source of a user's bot. It is None if the bot has no such source."""
    found = find_bot(bot) if isinstance(bot, str) else bot
    if isinstance(found, Style):
        return zlib.crc32(str(found).encode())
    code: Any = found if inspect.isfunction(found) else type(found)
    return _digest(code)


@cache  # so that the checksum stays that of the running code, even if its file is edited
def _digest(code: Any) -> int | None:
    try:
        if str(code.__module__).startswith("rulekit."):
            return None
        return zlib.crc32(inspect.getsource(code).encode())
    except (OSError, TypeError):
        return None
