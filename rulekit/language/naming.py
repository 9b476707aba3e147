"""Gathers the names that a variant's expressions may use, from its mechanics, settings and definitions."""

from collections.abc import Mapping
from typing import Any

from rulekit.base.errors import Problem
from rulekit.language.component import Component
from rulekit.language.expressions import Vocabulary
from rulekit.language.inheritance import Bindings
from rulekit.language.registry import installed
from rulekit.language.releases import reserved_by
from rulekit.language.syntax import Node
from rulekit.language.values import TRUTHS, Amount
from rulekit.language.variables import Type, Variable

_TYPES = {int: Type.NUMBER, bool: Type.TRUTH}


def vocabulary_of(
    classes: list[type[Component]], values: Mapping[str, Any], bindings: Bindings, problems: list[Problem]
) -> Vocabulary:
    """Return a variant's vocabulary, and add an error to `problems` for each of the author's names that is taken."""
    statements = tuple(binding.statement for binding in bindings.values() if binding.value is not None)
    variables: list[Variable] = []
    for cls in classes:
        variables += cls.variables_with([each for each in statements if each.kind in cls.statements], classes)

    settings = [each for cls in classes for each in cls.settings().values()]
    constants = {name: (_TYPES[type(value)], value) for name, value in values.items() if type(value) in _TYPES}
    amounts = [each.name for each in settings if isinstance(each.kind, Amount)]
    formulas = {name: values[name] for name in amounts if isinstance(values[name], Node)}
    suits = {name: constant for cls in classes for name, constant in cls.constants(values).items()}

    added_later = {each.name for each in settings if each.as_before is not None}  # an older file may define these
    reserved = {name for cls in classes for name in reserved_by(cls.name)}
    taken_for = {
        "define": ({*constants, *formulas} - added_later) | suits.keys() | reserved,
        "own_setting": {*suits, *TRUTHS, *(each.name for each in variables if each.is_built_in)},
    }
    for statement in statements:
        if statement.name in taken_for.get(statement.kind, ()):
            problems.append(
                Problem(f"`{statement.name}` has a meaning already", statement.place, "choose another name")
            )

    unused = [cls for cls in installed().values() if cls not in classes]
    drops = [each.statement for each in bindings.values() if each.statement.kind == "drop"]
    return Vocabulary(
        variables=tuple(variables),
        constants=constants | suits,
        definitions=formulas | {each.name: each.parts[0] for each in statements if each.kind == "define"},
        unused_variables={each.name: cls.name for cls in unused for each in cls.variables_with((), ())},
        dropped_at={each.name: each.place for each in drops},
        statements=statements,
    )
