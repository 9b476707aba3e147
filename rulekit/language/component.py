"""What a mechanic declares to the language."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

from attrs import field, fields, frozen

from rulekit.base.errors import Place, Problem
from rulekit.language.expressions import Vocabulary
from rulekit.language.syntax import Statement
from rulekit.language.values import Kind
from rulekit.language.variables import Type, Variable


@frozen
class Setting:
    name: str
    kind: Kind
    doc: str
    as_before: str | None = None


def setting(name: str, kind: Kind, doc: str, as_before: str | None = None) -> Any:
    """Declare a field of a mechanic that a variant file sets.

    A file must give it, unless it has `as_before`: the value, as a file would say it, with which the mechanic behaves
    as it did before it had this setting.
    """
    return field(metadata={"setting": Setting(name, kind, doc, as_before)})


@frozen(kw_only=True)
class Component:
    """A mechanic as the compiler sees it: a frozen object whose fields are its settings."""

    name: ClassVar[str]
    role: ClassVar[str] = ""  # a variant has at most one mechanic in each role
    needs: ClassVar[tuple[str, ...]] = ()  # names or roles of other mechanics
    precedence: ClassVar[int] = 100  # the lowest is asked first; a mechanic with a core role ignores this
    grammar: ClassVar[str] = ""  # Lark text that extends `statement`
    statements: ClassVar[Mapping[str, str]] = {}  # each new rule, named after its first word, with a sample line
    variables: ClassVar[tuple[Variable, ...]] = ()
    droppable: ClassVar[tuple[str, ...]] = ()  # rules of its own that no statement gives, but that `drop` removes

    places: Mapping[str, Place] = field(eq=False, repr=False)  # the line of each setting, of `use` and of each `drop`
    clauses: tuple[Any, ...] = ()
    dropped: tuple[str, ...] = ()

    @classmethod
    def check_declarations(cls) -> None:
        """Raise an exception if a declaration cannot work. This is called when the class is loaded."""
        if not hasattr(cls, "name"):
            raise TypeError("it has no `name`")

    @classmethod
    def is_implied_by(cls, statement: Statement) -> bool:
        """Return whether a statement brings this mechanic in without a `use`."""
        return False

    @classmethod
    def settings(cls) -> dict[str, Setting]:
        """Return the settings, by the name of their field."""
        return {each.name: each.metadata["setting"] for each in fields(cls) if "setting" in each.metadata}

    @classmethod
    def variables_with(cls, statements: Iterable[Statement], others: Iterable[type["Component"]]) -> list[Variable]:
        """Return the mechanic's `variables`, and any that follow from its statements or the other mechanics in use."""
        return list(cls.variables)

    @classmethod
    def constants(cls, values: Mapping[str, Any]) -> Mapping[str, tuple[Type, Any]]:
        """Return the constants that the settings give to expressions, each with its type and value."""
        return {}

    @classmethod
    def clause(cls, statement: Statement, vocabulary: Vocabulary, others: Iterable[type["Component"]]) -> Any:
        """Compile one statement of this mechanic's grammar. The results are its `clauses`."""
        return statement

    def problems(self, game: Any) -> Iterable[Problem]:
        """Return the errors in rules that parse but cannot work."""
        return ()

    def find_warnings(self, game: Any) -> Iterable[Problem]:
        """Return the problems that only `check` takes the time to look for."""
        return self.doubts(game)

    def doubts(self, game: Any) -> Iterable[Problem]:
        """Do the same as `find_warnings`, under the name that it has in the first two releases."""
        return ()
