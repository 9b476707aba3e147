"""The installed mechanics, built-in or not."""

from functools import cache
from importlib.metadata import entry_points
from inspect import isabstract

from rulekit.base.errors import error, listed
from rulekit.language.component import Component, Setting


@cache
def installed() -> dict[str, type[Component]]:
    found = {}
    for entry in sorted(entry_points(group="rulekit.mechanics"), key=lambda entry: entry.name):
        try:
            mechanic = entry.load()
            found[mechanic.name] = mechanic
        except Exception as failure:
            message = f"the mechanic `{entry.name}` ({entry.value}) failed to load: {failure!r}"
            raise error(message, fix="mend or uninstall its package") from failure
        if isabstract(mechanic):
            lacking = listed((f"`{name}`" for name in sorted(mechanic.__abstractmethods__)), "and")
            raise error(f"the mechanic `{entry.name}` ({entry.value}) lacks {lacking}", fix="its role needs that")
    if not found:
        raise error("no mechanics are installed", fix="install the project first: run `make install`")
    return found


@cache
def known_settings() -> dict[str, tuple[Setting, tuple[str, ...]]]:
    """Each setting of any mechanic, with the mechanics that have it."""
    known: dict[str, tuple[Setting, tuple[str, ...]]] = {}
    for name, mechanic in installed().items():
        for setting in mechanic.settings().values():
            known[setting.name] = (setting, (*known.get(setting.name, (setting, ()))[1], name))
    return known
