"""The installed mechanics, built-in or not."""

import logging
from functools import cache
from importlib.metadata import entry_points
from inspect import isabstract

from rulekit.base.errors import error, listed
from rulekit.language.component import Component, Setting


@cache
def installed() -> dict[str, type[Component]]:
    found: dict[str, type[Component]] = {}
    for entry in sorted(entry_points(group="rulekit.mechanics"), key=lambda entry: entry.name):
        try:
            mechanic = entry.load()
            mechanic.check_declarations()
        except Exception as failure:
            message = f"the mechanic `{entry.name}` ({entry.value}) failed to load: {failure!r}"
            raise error(message, fix="mend or uninstall its package") from failure
        if isabstract(mechanic):
            lacking = listed((f"`{name}`" for name in sorted(mechanic.__abstractmethods__)), "and")
            raise error(f"the mechanic `{entry.name}` ({entry.value}) lacks {lacking}", fix="its base needs that")
        if mechanic.name in found:
            ignored = found[mechanic.name].__module__
            warning = f"warning: two mechanics are named `{mechanic.name}`, so that of {ignored} is ignored"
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
