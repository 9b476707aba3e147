"""Settings that are expressions. They are compiled last, because they may use the other settings."""

from typing import Any

from attrs import evolve

from rulekit.base.errors import error, listed
from rulekit.language.component import Setting
from rulekit.language.expressions import Formula, Vocabulary
from rulekit.language.syntax import Node
from rulekit.language.values import Amount, Expression
from rulekit.language.variables import Scene, Type


def amount(value: int | Formula, scene: Scene) -> int:
    """Return the value that a setting of the kind `Amount` has in a scene."""
    return value if isinstance(value, int) else int(value(scene))


def compiled_value(setting: Setting, value: Any, vocabulary: Vocabulary) -> Any:
    kind = setting.kind
    if isinstance(kind, Expression):
        formula = _offering(vocabulary, kind.only).formula(value, kind.gives, *kind.scopes)
        _check_uses(setting.name, formula, kind.only)
        return formula
    if isinstance(kind, Amount) and isinstance(value, Node):
        return _amount(setting.name, kind, value, vocabulary)
    return value


def _amount(name: str, kind: Amount, node: Node, vocabulary: Vocabulary) -> int | Formula:
    """Compile an `Amount`: to a number if it uses no variable, and otherwise to a formula."""
    if node.kind == "name" and not vocabulary.knows(node, *kind.scopes):
        raise kind.refusal(name, node)
    formula = _offering(vocabulary, kind.only, kind.never).formula(node, Type.NUMBER, *kind.scopes)
    _check_uses(name, formula, kind.only)
    if circular := formula.uses.intersection(kind.never):
        message = f"`{name}` cannot depend on `{min(circular)}`, which depends on it"
        raise error(message, node.place, "ask about the rack instead, as in `count(rack)`")
    if formula.uses:
        return formula.kept_within(kind.low, kind.high)
    number: int = formula(Scene(None))
    if not kind.low <= number <= kind.high:
        raise kind.refusal(name, node)
    return number


def _offering(vocabulary: Vocabulary, only: tuple[str, ...], never: tuple[str, ...] = ()) -> Vocabulary:
    """Return a vocabulary whose suggested fixes name only the variables that a setting may use."""
    return evolve(vocabulary, may_offer=lambda name: (not only or name in only) and name not in never)


def _check_uses(name: str, formula: Formula, only: tuple[str, ...]) -> None:
    if only and (others := formula.uses.difference(only)):
        allowed = listed((f"`{each}`" for each in only), "and")
        raise error(f"`{name}` cannot depend on `{min(others)}`", formula.place, f"it may use {allowed}")
