"""The reference of mechanics, settings and variables, made from their declarations."""

from collections.abc import Iterable, Iterator

from rulekit.engine import BaseMechanic
from rulekit.language.citing import shipped
from rulekit.language.registry import installed
from rulekit.language.rules import Rules
from rulekit.language.values import Expression, as_text
from rulekit.loading import load
from rulekit.rummy.effects import Triggering


def _table(head: list[str], rows: Iterable[list[str]]) -> Iterator[str]:
    """Yield a Markdown table, or nothing if it has no rows."""
    body = [[cell.replace("|", "\\|") for cell in row] for row in rows]
    if body:
        yield "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *body])


def _about(mechanic: type[BaseMechanic]) -> Iterator[str]:
    if mechanic.role:
        yield f"Role: `{mechanic.role}`."
    if mechanic.needs:
        yield f"Needs `{'`, `'.join(mechanic.needs)}`."
    if issubclass(mechanic, Triggering) and mechanic.effects:
        yield f"Effects: `{'`, `'.join(effect.usage for effect in mechanic.effects)}`."
    for usage in mechanic.statements.values():
        yield f"Statement: `{usage}`."
    if mechanic.actions:
        yield f"Actions: `{'`, `'.join(action.verb for action in mechanic.actions)}`."


def _value_in(rules: Rules, setting: str) -> str:
    value = f"`{as_text(rules[setting])}`"
    return f"{value} [ours]" if rules.settings[setting].ours else value


def _tables(mechanic: type[BaseMechanic], variant: Rules | None) -> Iterator[str]:
    """Yield the tables of a mechanic. `variant` is a shipped one that uses it, and gives a value for each setting."""
    settings = []
    for setting in mechanic.settings().values():
        kind = setting.kind
        values = f"an expression in scope {', '.join(kind.scopes)}" if isinstance(kind, Expression) else str(kind)
        value = _value_in(variant, setting.name) if variant else ""
        settings.append([f"`{setting.name}`", setting.doc, values, value])
    yield from _table(["setting", "meaning", "values", f"in `{variant.name}`" if variant else ""], settings)
    variables = ([f"`{each.name}`", each.scope, each.type.value, each.doc] for each in mechanic.variables_with((), ()))
    yield from _table(["variable", "scope", "type", "meaning"], variables)
    keys = ([f"`{key}`", doc] for key, doc in mechanic.position_keys().items())
    yield from _table(["position key", "meaning"], keys)
    yield from _table(["metric", "meaning"], ([f"`{key}`", doc] for key, doc in mechanic.metrics.items()))


def reference() -> str:
    variants = sorted(map(load, shipped()), key=lambda rules: (bool(rules.inherited), len(rules.statements)))
    parts = [
        "# Settings",
        "A mechanic is one part of the rules, such as the opening or the jokers. For each mechanic, this page lists "
        "the settings that a variant file can change, the variables that "
        "[expressions](language.md#expressions) can use, the keys that describe a position, and the metrics that a "
        "simulation reports. `rulekit explain --reference` prints this page.",
    ]
    for name, mechanic in installed().items():
        if not issubclass(mechanic, BaseMechanic):
            continue
        parts.append(f"## {name}")
        if about := " ".join(_about(mechanic)):
            parts.append(about)
        variant = next((rules for rules in variants if any(each.name == name for each in rules.mechanics)), None)
        parts += _tables(mechanic, variant)
    return "\n\n".join(parts) + "\n"
