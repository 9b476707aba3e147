"""Settings that are expressions. They are compiled last, because they may use the other settings."""

from typing import Any

from attrs import evolve

from rulekit.base.english import listed
from rulekit.base.errors import error
from rulekit.language.component import Setting
from rulekit.language.expressions import Formula, Vocabulary
from rulekit.language.syntax import Node
from rulekit.language.values import Amount, Expression
from rulekit.language.variables import EVERYWHERE, Scene


def amount(value: int | Formula, scene: Scene) -> int:
    """Return the value that a setting of the kind `Amount` has in a scene."""
    return value if isinstance(value, int) else int(value(scene))


def compiled_value(setting: Setting, value: Any, vocabulary: Vocabulary) -> Any:
    """Return a setting's value, which is compiled first if it is an expression."""
    kind = setting.kind
    if isinstance(kind, Expression):
        return limited_formula(f"`{setting.name}`", value, kind, vocabulary)
    if isinstance(kind, Amount) and isinstance(value, Node):
        return _amount(setting.name, kind, value, vocabulary)
    return value


def _amount(name: str, kind: Amount, node: Node, vocabulary: Vocabulary) -> int | Formula:
    """Compile an `Amount`: to a number if it uses no variable, and otherwise to a formula."""
    if node.kind == "name" and not vocabulary.knows(node, *kind.scopes):
        raise kind.refusal(name, node)
    offering = evolve(vocabulary, may_offer=lambda each: each not in kind.never)
    formula = limited_formula(f"`{name}`", node, Expression(*kind.scopes, only=kind.only), offering)
    if circular := formula.uses.intersection(kind.never):
        message = f"`{name}` cannot depend on `{min(circular)}`, which depends on it"
        raise error(message, node.place, "ask about the rack instead, as in `count(rack)`")
    if formula.uses:
        return formula.kept_within(kind.low, kind.high)
    number: int = formula(Scene(None))
    if not kind.low <= number <= kind.high:
        raise kind.refusal(name, node)
    return number


def limited_formula(what: str, node: Node, kind: Expression, vocabulary: Vocabulary) -> Formula:
    """Compile an expression that may use only the variables that its kind allows. An error calls it `what`."""
    variables = vocabulary.in_scope(*kind.scopes, EVERYWHERE)

    def is_allowed(name: str) -> bool:
        if not kind.only or name in kind.only:
            return True
        return name in variables and (variables[name].scope == EVERYWHERE or variables[name].declared_as in kind.only)

    def may_offer(name: str) -> bool:
        return is_allowed(name) and (vocabulary.may_offer is None or vocabulary.may_offer(name))

    formula = evolve(vocabulary, may_offer=may_offer).formula(node, kind.gives, *kind.scopes)
    if forbidden := sorted(name for name in formula.uses if not is_allowed(name)):
        allowed = listed((f"`{each}`" for each in (*kind.only, *vocabulary.in_scope(EVERYWHERE))), "and")
        raise error(f"{what} cannot depend on `{forbidden[0]}`", formula.place, f"it may use {allowed}")
    return formula
