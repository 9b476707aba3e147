"""The installed mechanics, built-in or not."""

import logging
from functools import cache
from importlib.metadata import entry_points
from inspect import isabstract

from rulekit.base.english import listed
from rulekit.base.errors import error
from rulekit.language.component import Component, Setting


@cache
def installed() -> dict[str, type[Component]]:
    """Return the class of each mechanic that has an entry point, by the mechanic's name."""
    found: dict[str, type[Component]] = {}
    for entry in sorted(entry_points(group="rulekit.mechanics"), key=lambda entry: entry.name):
        try:
            mechanic = entry.load()
            mechanic.check_declarations()
        except Exception as failure:
            message = f"the mechanic `{entry.name}` ({entry.value}) failed to load: {failure!r}"
            raise error(message, fix="fix or uninstall its package") from failure
        if isabstract(mechanic):
            lacking = listed((f"`{name}`" for name in sorted(mechanic.__abstractmethods__)), "and")
            message = f"the mechanic `{entry.name}` ({entry.value}) lacks {lacking}"
            raise error(message, fix="implement every abstract method of its base class")
        if mechanic.name in found:
            ignored = found[mechanic.name].__module__
            warning = f"warning: two mechanics are named `{mechanic.name}`, so the one in {ignored} is ignored"
            logging.getLogger("rulekit").warning(warning)
        found[mechanic.name] = mechanic
    if not found:
        raise error("no mechanics are installed", fix="install the project first: run `make install`")
    return found


@cache
def known_settings() -> dict[str, tuple[Setting, tuple[str, ...]]]:
    """Return each setting of any mechanic by its name, with the names of the mechanics that have it."""
    known: dict[str, tuple[Setting, tuple[str, ...]]] = {}
    for name, mechanic in installed().items():
        for setting in mechanic.settings().values():
            owners = known[setting.name][1] if setting.name in known else ()
            known[setting.name] = (setting, (*owners, name))
    return known
