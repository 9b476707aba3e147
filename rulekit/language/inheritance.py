"""Merges a variant's parents, as version control merges branches, and lays its own statements over them."""

from collections.abc import Iterator
from typing import Any

from attrs import evolve, field, frozen

from rulekit.base.errors import Problem, RulekitError, error, nearest, suggest, warning
from rulekit.language.component import Setting
from rulekit.language.grammar import usages
from rulekit.language.own_settings import declared_setting
from rulekit.language.registry import installed, known_settings
from rulekit.language.releases import gives_way
from rulekit.language.syntax import Statement


@frozen(eq=False)
class Binding:
    """The statement in force for one setting, role, definition or clause, and those that it replaced."""

    statement: Statement
    value: Any
    replaced: tuple["Binding", ...] = ()
    rivals: tuple["Binding", ...] = field(default=())  # other parents' conflicting values, until a child chooses

    def history(self) -> Iterator["Binding"]:
        """Yield this binding and all that it replaced, newest first."""
        seen = {self.statement}
        queue = [self]
        for binding in queue:
            yield binding
            queue += [older for older in binding.replaced if older.statement not in seen]
            seen.update(older.statement for older in binding.replaced)


# A key is a namespace, such as "setting", "role", "define" or "clause", and a name in that namespace.
Bindings = dict[tuple[str, str], Binding]


def merge(left: Bindings, right: Bindings) -> Bindings:
    """Return the bindings of two parents together."""
    merged = dict(left)
    for key, theirs in right.items():
        merged[key] = _merged(left[key], theirs) if key in left else theirs
    return merged


def _merged(ours: Binding, theirs: Binding) -> Binding:
    """Return the three-way merge of two parents' bindings. If they conflict, `theirs` becomes a rival."""
    if ours is theirs:
        return ours
    known = {binding.statement for binding in theirs.history()}
    base = next((binding for binding in ours.history() if binding.statement in known), None)
    if base and base.statement == ours.statement:
        kept = theirs
    elif base and theirs.value == base.value:
        kept = ours
    elif (base and ours.value == base.value) or gives_way(ours.statement):
        kept = theirs
    elif ours.value == theirs.value or gives_way(theirs.statement):
        kept = ours
    else:
        return evolve(ours, rivals=(*ours.rivals, theirs))
    other = theirs if kept is ours else ours
    return evolve(kept, replaced=(*kept.replaced, other), rivals=(*ours.rivals, *theirs.rivals))


def clashes(bindings: Bindings) -> Iterator[Problem]:
    """Yield an error for each conflict between parents. If mechanics conflict, only those are reported."""
    found = [(key, binding) for key, binding in bindings.items() if binding.rivals]
    of_roles = [(key, binding) for key, binding in found if key[0] == "role"]
    if of_roles:
        found = of_roles
    for (space, name), binding in found:
        one, other = binding.statement, binding.rivals[0].statement
        what = f"both fill the role `{name}`" if space == "role" else f"disagree on `{name}`"
        message = f"`{one.text}` ({one.place}) and `{other.text}` ({other.place}) {what}"
        fix = "settle it in a variant that extends both"
        if space == "setting":
            fix += f", or with --set {name}=VALUE"
        yield Problem(message, one.place, fix, (other.place,))


def overlay(inherited: Bindings, statements: list[Statement], problems: list[Problem]) -> Bindings:
    """Return the inherited bindings, with one file's own statements over them."""
    bindings = dict(inherited)
    own: dict[tuple[str, str], Binding] = {}
    # A setting may be declared below the line that needs it.
    for statement in sorted(statements, key=lambda each: each.kind != "own_setting"):
        try:
            key, value = _meaning(statement, bindings)
        except RulekitError as failure:
            problems += failure.problems
            continue
        old = bindings.get(key)
        declaration = own.get(("own_setting", statement.name)) if statement.kind == "setting" else None
        if statement.kind == "own_setting":
            bindings.pop(("setting", statement.name), None)  # the new declaration gives the value again
        if declaration and declaration.statement.place.file == statement.place.file:
            problems.append(_said_twice(statement, value, declaration))
        elif old and key in own:
            problems.append(_said_twice(statement, value, old))
        elif old and _changes_nothing(statement, value, old):
            message = f"`{statement.text}` repeats what is inherited"
            problems.append(warning(message, statement.place, "remove it", (old.statement.place,)))
        replaced = (old, *old.rivals) if old else ()
        bindings[key] = own[key] = Binding(statement, value, replaced)
    return _without_leftovers(bindings, inherited, own)


def _changes_nothing(statement: Statement, value: Any, old: Binding) -> bool:
    adds_ours = statement.ours and not old.statement.ours
    changes_words = statement.words != old.statement.words
    return old.value == value and not old.rivals and not adds_ours and not changes_words


def _said_twice(statement: Statement, value: Any, old: Binding) -> Problem:
    """Return the problem of a file that binds one key twice. It is only a warning if both lines agree."""
    earlier = old.statement.place
    fix = "keep one of them"
    if old.value == value:
        return warning(f"`{statement.text}` repeats line {earlier.line}", statement.place, fix, (earlier,))
    return Problem(f"`{statement.text}` contradicts line {earlier.line}", statement.place, fix, (earlier,))


def _meaning(statement: Statement, bindings: Bindings) -> tuple[tuple[str, str], Any]:
    """Return the key that a statement binds, and its value. A dropped name is bound to None."""
    kind, name = statement.kind, statement.name
    if kind == "setting":
        return (kind, name), _setting_of(statement, bindings).kind.read(name, statement.parts[0])
    if kind == "own_setting":
        if name in known_settings():
            raise error(f"`{name}` is a setting already", statement.place, f"write `{name}: {statement.parts[0]}`")
        return (kind, name), declared_setting(statement).kind.read(name, statement.parts[0])
    if kind == "use":
        if name not in installed():
            raise error(f"there is no mechanic `{name}`", statement.place, suggest(name, installed()))
        return ("role", installed()[name].role or name), name
    if kind == "drop":
        return _meaning_of_drop(statement, bindings)
    if kind == "define":
        return (kind, name), statement.parts[0]
    key = ("clause", name) if name else ("unnamed", statement.text)
    return key, (kind, statement.parts)


def _setting_of(statement: Statement, bindings: Bindings) -> Setting:
    """Return the setting to which a statement gives a value: one of the author's own, or a mechanic's."""
    name = statement.name
    if declaration := bindings.get(("own_setting", name)):
        return declared_setting(declaration.statement)
    if name in known_settings():
        return known_settings()[name][0]
    near = nearest(name, in_namespace(bindings, "own_setting"))
    fix = f"did you mean `{near}`?" if near else _fix_for(name)
    raise error(f"there is no setting `{name[:60]}`", statement.place, fix)


def _meaning_of_drop(statement: Statement, bindings: Bindings) -> tuple[tuple[str, str], Any]:
    name = statement.name
    droppable = {label: (space, label) for space, label in bindings if space == "clause"}
    droppable |= {each.value: ("role", role) for role, each in in_namespace(bindings, "role").items() if each.value}
    built_in = [each for mechanic in in_use(bindings) for each in installed()[mechanic].droppable]
    if name in built_in and name not in droppable:
        return ("dropped", name), True  # a built-in rule has no statement to remove, so the `drop` itself is kept
    if name not in droppable:
        droppable |= {each: ("dropped", each) for each in built_in}
        fix = suggest(name, droppable) if nearest(name, droppable) else "name a rule, as in `forbid NAME: ...`"
        raise error(f"no inherited rule or mechanic is named `{name}`", statement.place, fix)
    return droppable[name], None


def _fix_for(name: str) -> str:
    """Return the fix for an unknown setting."""
    known = known_settings()
    family = name.partition(".")[0]
    members = [each for each in known if each.startswith(f"{family}.")]
    if family in usages() and not members:
        return f"`{family}` begins a statement: write it as in `{usages()[family]}`"
    last = name.rpartition(".")[2]
    endings = [each for each in known if each.rpartition(".")[2] == last]
    is_half_a_name = "." not in name and (endings or members)
    if not is_half_a_name and (near := nearest(name, known)):
        return f"did you mean `{near}`?"
    if len(endings) == 1:
        return f"did you mean `{endings[0]}`?"
    own = f"`rulekit explain --reference` lists the settings. Declare one of your own with `setting {name[:60]}: ...`"
    return suggest("", endings or members) or own


def in_namespace(bindings: Bindings, namespace: str) -> dict[str, Binding]:
    """Return the bindings of one namespace, such as "setting", by name."""
    return {name: binding for (space, name), binding in bindings.items() if space == namespace}


def in_use(bindings: Bindings) -> list[str]:
    """Return the names of the mechanics that a `use` has brought in, and that no `drop` has removed."""
    return [binding.value for binding in in_namespace(bindings, "role").values() if binding.value]


def owners(statement: Statement) -> set[str]:
    """Return the mechanics that give a setting or a clause its meaning."""
    if statement.kind == "setting" and statement.name in known_settings():
        return set(known_settings()[statement.name][1])
    return {name for name, mechanic in installed().items() if statement.kind in mechanic.statements}


def _without_leftovers(bindings: Bindings, inherited: Bindings, own: Bindings) -> Bindings:
    """Leave out the inherited settings and clauses of each mechanic that this file replaces or drops."""
    before = [binding for each in in_namespace(inherited, "role").values() for binding in (each, *each.rivals)]
    using = set(in_use(bindings))
    gone = {binding.value for binding in before} - using
    if not gone:
        return bindings

    def is_leftover(statement: Statement) -> bool:
        mechanics = owners(statement)
        return bool(mechanics & gone) and not mechanics & using

    return {key: binding for key, binding in bindings.items() if key in own or not is_leftover(binding.statement)}


def without_superseded(merged: Bindings, parents: list[Bindings]) -> Bindings:
    """Leave out what one parent still holds, unchanged, of a mechanic that another parent has replaced."""
    using = set(in_use(merged))
    replaced_files: set[str] = set()
    if len(parents) > 1:
        roles = in_namespace(merged, "role").values()
        history = [older for binding in roles for older in binding.history()]
        replaced_files = {older.statement.place.file for older in history if older.value and older.value not in using}

    def is_superseded(statement: Statement) -> bool:
        if statement.place.file not in replaced_files and not gives_way(statement):
            return False
        if any(mechanic.is_implied_by(statement) for mechanic in installed().values()):
            return False
        mechanics = owners(statement)
        return bool(mechanics) and not mechanics & using

    return {key: binding for key, binding in merged.items() if not is_superseded(binding.statement)}
