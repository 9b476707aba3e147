"""The author's own settings, as in `setting purse: 3`, and `{NAME}` in a message, which prints a setting's value."""

import re
from collections.abc import Iterable, Iterator, Mapping

from attrs import evolve

from rulekit.base.errors import Problem, error, nearest, warning
from rulekit.language.component import Setting
from rulekit.language.syntax import Node, Statement, canonical
from rulekit.language.values import TRUTHS, Integer, YesNo, as_text

_PLACEHOLDER = re.compile(r"\{ *([^\W\d][\w.-]*) *\}")


def declared_setting(statement: Statement) -> Setting:
    """Return the setting that a `setting` statement declares. Its first value shows what kind it is."""
    value = statement.parts[0]
    if value.kind == "name" and value.word in TRUTHS:
        return Setting(statement.name, YesNo(), statement.words)
    if not Integer().accepts(value):
        message = f"a setting of your own is a whole number, or yes or no, and cannot be `{str(value)[:60]}`"
        raise error(message, value.place, f"to name an expression, write `define {statement.name}: ...`")
    return Setting(statement.name, Integer(), statement.words)


def own_settings(statements: Iterable[Statement]) -> dict[str, Setting]:
    """Return the settings that some statements declare, by name."""
    return {each.name: declared_setting(each) for each in statements if each.kind == "own_setting"}


def with_values(statement: Statement, values: Mapping[str, object]) -> Statement:
    """Return a statement whose texts have the value of a setting in the place of each `{NAME}`."""

    def value_of(placeholder: re.Match[str]) -> str:
        name = canonical(placeholder[1])
        return as_text(values[name]) if name in values else placeholder[0]

    def filled(node: Node) -> Node:
        if node.kind == "text":
            return evolve(node, word=_PLACEHOLDER.sub(value_of, node.word))
        return evolve(node, parts=tuple(map(filled, node.parts)))

    if not _PLACEHOLDER.search(statement.text):
        return statement
    return evolve(statement, parts=tuple(map(filled, statement.parts)))


def unknown_placeholders(statement: Statement, values: Mapping[str, object]) -> Iterator[Problem]:
    """Yield a warning for each `{NAME}` that names no setting. It is no error, because it may be meant as text."""
    for typed in _PLACEHOLDER.findall(statement.text):
        name = canonical(typed)
        if name not in values:
            near = nearest(name, values, 0.6)
            fix = f"did you mean `{{{near}}}`?" if near else "only the value of a setting can be put into a text"
            yield warning(
                f"`{{{typed}}}` is printed as it is written, because no setting has that name", statement.place, fix
            )
