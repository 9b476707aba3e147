"""Compiled rules, and the compiler that makes them from resolved statements."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeVar

from attrs import evolve, field, frozen

from rulekit.base.english import listed
from rulekit.base.errors import Place, Problem, RulekitError, error, warning
from rulekit.language import inheritance
from rulekit.language.citing import AS_BEFORE, is_shipped
from rulekit.language.component import Component, Setting
from rulekit.language.expressions import Vocabulary
from rulekit.language.formulas import compiled_value
from rulekit.language.inheritance import Bindings, in_namespace
from rulekit.language.naming import vocabulary_of
from rulekit.language.own_settings import unknown_placeholders, with_values
from rulekit.language.parser import parse
from rulekit.language.registry import installed, known_settings
from rulekit.language.releases import as_first_worded, as_released, current_citation
from rulekit.language.resolve import COMMAND_LINE, Resolved
from rulekit.language.source import Source
from rulekit.language.syntax import QUOTED, Example, Node, Statement
from rulekit.language.values import as_data, as_text

T = TypeVar("T")
_NOT_RULES = ("use", "note", "always", "counter", "shared", "match", "own_setting")  # kinds of statement
_UNSEEN_IN_PLAY = ("players", "turn-limit", "clock.seconds")  # settings whose effect bots' deals cannot show
_ROLE_PRECEDENCE = {"tiles": 0, "seats": 10, "table": 20, "turn": 40, "score": 50}  # every game has these


@frozen
class Rule:
    """One setting's value, and the line that gave it. If no line gives it, its place is the mechanic's `use`."""

    name: str
    value: Any
    place: Place
    ours: bool

    def __str__(self) -> str:
        """Return the value as it is written in a file."""
        return f"{as_text(self.value)} [ours]" if self.ours else as_text(self.value)


def _texts_and_places(statements: Iterable[Statement]) -> tuple[tuple[str, str], ...]:
    return tuple((each.text, str(each.place)) for each in statements)


@frozen(cache_hash=True, getstate_setstate=False)
class Rules:
    """A compiled variant. It is hashable, and it pickles as its statements, so that it needs no variant file."""

    name: str
    title: str
    sources: tuple[str, ...]
    statements: tuple[Statement, ...] = field(repr=False, eq=_texts_and_places)
    settings: Mapping[str, Rule] = field(eq=False, repr=False)
    mechanics: tuple[Component, ...] = field(eq=False, repr=False)
    examples: tuple[Example, ...] = field(eq=False, repr=False)
    files: tuple[str, ...] = field(eq=False, repr=False)
    inherited: Bindings = field(eq=False, repr=False)
    replaced: Mapping[Statement, Statement] = field(eq=False, repr=False, factory=dict)  # from new line to old
    variables_read: frozenset[tuple[str, str]] = field(eq=False, repr=False, default=frozenset())  # scope and name

    def __getitem__(self, setting: str) -> Any:
        return self.settings[setting].value

    @cached_property
    def values(self) -> dict[str, object]:
        """Return the settings as JSON values."""
        return {name: as_data(rule.value) for name, rule in self.settings.items()}

    def value_of(self, setting: str) -> object:
        """Return a setting as a JSON value. One such as `teams` has a value even if its mechanic is not in use."""
        if setting in self.values:
            return self.values[setting]
        return as_data(_as_before(known_settings()[setting][0]))

    def is_changed(self, setting: str) -> bool:
        """Return whether the variant itself, or `--set`, changes a setting that it inherits."""
        file = self.settings[setting].place.file
        is_given = any(each.name == setting for each in self.statements)
        return bool(self.inherited) and is_given and file in (COMMAND_LINE, *self.files)

    def mentions(self, name: str) -> bool:
        """Return whether any expression holds a name, perhaps with its scope before it."""
        return any(statement.mentions(name) for statement in self.statements)

    def reads(self, name: str, scope: str | None = None) -> bool:
        """Return whether any expression reads a built-in variable, in one scope or in any."""
        if scope is None:
            return name in self._names_read
        return (scope, name) in self.variables_read

    @cached_property
    def _names_read(self) -> frozenset[str]:
        return frozenset(name for _, name in self.variables_read)

    def latest_first(self, *places: Place) -> list[Place]:
        """Sort conflicting lines with the likeliest cause first: `--set`, then the variant's own, then the rest."""
        root = self.mechanics[0].places[self.mechanics[0].name].file

        def rank(place: Place) -> tuple[bool, bool, bool]:
            return place.file != COMMAND_LINE, place.file not in self.files, place.file == root

        return sorted(places, key=rank)

    @property
    def arguments(self) -> list[str]:
        """Return the arguments that name these rules on a command line."""
        names = [Path(file).stem if is_shipped(file) else file for file in self.files]
        changes = [each.text.replace(": ", "=", 1) for each in self.statements if each.place.file == COMMAND_LINE]
        arguments = ["+".join(names) or self.name]
        for change in changes:
            arguments += ["--set", change]
        return arguments

    @cached_property
    def fingerprint(self) -> str:
        """Return a hash that is equal for rules with the same statements, wherever they are written."""
        counted = [_text_without_words(each) for each in self.statements if _is_in_fingerprint(each)]
        texts = sorted(as_first_worded(counted))
        return hashlib.sha256("\n".join(texts).encode()).hexdigest()[:16]

    def removable(self, in_matches: bool) -> list[Statement]:
        """Return the variant's own rules that could be taken out, to see whether they change deals or matches."""
        unseen = _UNSEEN_IN_PLAY if in_matches else (*_UNSEEN_IN_PLAY, "match.")
        found = []
        for statement in self.statements:
            if statement.place.file not in (*self.files, COMMAND_LINE) or statement.kind in _NOT_RULES:
                continue
            if statement.kind == "setting" and statement.name.startswith(unseen):
                continue
            if statement.kind != "define" or statement in self.replaced:
                found.append(statement)
        return found

    def before_amendments(self, release: int = 1) -> "Rules":
        """Return these rules as they were in a release, before their shipped files were amended."""
        lines = [[as_released(each, release), each.place.file, each.place.line] for each in self.statements]
        return from_data({**self.as_data(), "statements": lines})

    def changed(self, added: Iterable[str], removed: Iterable[Statement]) -> "Rules":
        """Return these rules with some lines added and others removed.

        An added line counts as given by `--set`. A removed line brings back the line that it had replaced.
        """
        problems: list[Problem] = []
        sources = [Source(text, COMMAND_LINE, line) for line, text in enumerate(added, 1)]
        new = [statement for source in sources for statement in parse(source, problems).statements]
        if problems:
            raise RulekitError(*problems)
        gone = list(removed)
        kept = [self.replaced.get(each) if each in gone else each for each in self.statements]
        overridden = {(each.kind, each.name or each.text) for each in new}
        old = [each for each in kept if each and (each.kind, each.name or each.text) not in overridden]
        lines = tuple((each.text, each.place.file, each.place.line) for each in (*old, *new))
        return evolve(_restored(self.name, self.title, self.sources, lines), files=self.files)

    def as_data(self) -> dict[str, Any]:
        lines = [[each.text, each.place.file, each.place.line] for each in self.statements]
        return {"name": self.name, "title": self.title, "sources": list(self.sources), "statements": lines}

    def __reduce__(self) -> tuple[Any, ...]:
        return from_data, (self.as_data(),)


def _is_in_fingerprint(statement: Statement) -> bool:
    """Return whether a statement counts towards the fingerprint.

    A note does not. Nor does a setting at its `as_before` value, because stored fingerprints were made without it.
    """
    if statement.kind == "note":
        return False
    if statement.kind != "setting" or statement.name not in known_settings():
        return True
    setting = known_settings()[statement.name][0]
    return setting.as_before is None or setting.kind.read(setting.name, statement.parts[0]) != _as_before(setting)


def _text_without_words(statement: Statement) -> str:
    """Return a statement's text. That of a definition leaves out the author's words, which change no rule."""
    if statement.kind != "define":
        return statement.text
    return re.sub(f" *{QUOTED}", "", statement.text)


def _as_before(setting: Setting) -> Any:
    """Return the value that a setting has if no line gives it."""
    return setting.kind.read(setting.name, _value_of(f"{setting.name}: {setting.as_before}"))


@cache
def _value_of(line: str) -> Node:
    problems: list[Problem] = []
    statements = parse(Source(line, AS_BEFORE), problems).statements
    if problems:
        raise RulekitError(*problems)
    return statements[0].parts[0]


def from_data(data: Mapping[str, Any]) -> Rules:
    """Return the rules that `Rules.as_data` wrote."""
    try:
        lines = tuple((str(text), current_citation(str(file)), int(line)) for text, file, line in data["statements"])
        return _restored(str(data["name"]), str(data["title"]), tuple(map(str, data["sources"])), lines)
    except (KeyError, TypeError, ValueError):
        raise error("the stored rules are damaged") from None


@lru_cache(64)
def _restored(name: str, title: str, sources: tuple[str, ...], lines: tuple[tuple[str, str, int], ...]) -> Rules:
    """Compile rules from the text, the file name and the line number of each statement."""
    problems: list[Problem] = []
    statements = [each for line in lines for each in parse(Source(*line), problems).statements]
    bindings = inheritance.overlay({}, statements, problems)
    _raise_errors(problems)  # a setting that could not be read would also be reported as missing
    rules = compile_rules(Resolved(name, title, sources, (), bindings, {}, (), Place(name, 1)), problems)
    _raise_errors(problems)
    assert rules
    return rules


def _raise_errors(problems: list[Problem]) -> None:
    if errors := [problem for problem in problems if problem.severity == "error"]:
        raise RulekitError(*errors)


def compile_rules(resolved: Resolved, problems: list[Problem]) -> Rules | None:
    """Return the compiled rules, or None if an error prevents that. Errors and warnings are added to `problems`."""
    # None marks a dropped name, but it is also the value of a setting that says `none`.
    bindings = {key: each for key, each in resolved.bindings.items() if each.value is not None or key[0] == "setting"}
    uses = _implied(bindings)
    uses |= {each.value: each.statement.place for each in in_namespace(bindings, "role").values()}
    classes = _in_order([installed()[name] for name in uses])
    given = in_namespace(bindings, "setting")
    if missing := list(_missing_parts(classes, uses, given, resolved)):
        problems += missing
        return None
    problems += _stray_statements(resolved.bindings, set(uses))

    # Give each setting its value, and then put those values into the messages that name them.
    declared = in_namespace(bindings, "own_setting")
    own = {name: given.get(name, declaration) for name, declaration in declared.items()}
    values = {name: binding.value for name, binding in (own | given).items()}
    for cls in classes:
        values |= {each.name: _as_before(each) for each in cls.settings().values() if each.name not in given}
    problems += [problem for each in bindings.values() for problem in unknown_placeholders(each.statement, values)]
    bindings = {key: evolve(each, statement=with_values(each.statement, values)) for key, each in bindings.items()}
    vocabulary = vocabulary_of(classes, values, resolved.bindings | bindings, problems)
    problems_before = len(problems)

    # Compile each mechanic's settings and clauses.
    statements = tuple(binding.statement for binding in bindings.values())
    mechanics = []
    settings = {name: Rule(name, each.value, each.statement.place, each.statement.ours) for name, each in own.items()}
    for cls in classes:
        for setting in cls.settings().values():
            value = _attempt(problems, compiled_value, setting, values[setting.name], vocabulary)
            if binding := given.get(setting.name):
                settings[setting.name] = Rule(setting.name, value, binding.statement.place, binding.statement.ours)
            else:
                settings[setting.name] = Rule(setting.name, value, uses[cls.name], ours=False)
        own_statements = [statement for statement in statements if statement.kind in cls.statements]
        clauses = [_attempt(problems, cls.clause, statement, vocabulary, classes) for statement in own_statements]
        mechanics.append(_mechanic(cls, uses[cls.name], settings, tuple(filter(None, clauses)), statements))
    has_failed_setting = any(rule.value is None and values[name] is not None for name, rule in settings.items())
    if has_failed_setting:
        return None
    if len(problems) == problems_before:  # a clause that failed to compile may be what uses a definition
        problems += _unused_names(statements, vocabulary)
    return Rules(
        name=resolved.name,
        title=resolved.title,
        sources=resolved.sources,
        statements=statements,
        settings=settings,
        mechanics=tuple(mechanics),
        examples=resolved.examples,
        files=resolved.files,
        inherited=resolved.inherited,
        replaced={each.statement: each.replaced[0].statement for each in bindings.values() if each.replaced},
        variables_read=frozenset(vocabulary.variables_read),
    )


def _attempt(problems: list[Problem], build: Callable[..., T], *arguments: Any) -> T | None:
    """Return what `build` makes of the arguments. If it fails, add its errors to `problems` and return None."""
    try:
        return build(*arguments)
    except RulekitError as failure:
        problems.extend(failure.problems)
        return None


def _mechanic(
    cls: type[Component],
    used_at: Place,
    settings: Mapping[str, Rule],
    clauses: tuple[Any, ...],
    statements: Iterable[Statement],
) -> Component:
    """Build a mechanic from its compiled settings and clauses, and from the `drop` statements that concern it."""
    own = cls.settings()
    places = {cls.name: used_at} | {each.name: settings[each.name].place for each in own.values()}
    arguments = {attribute: settings[setting.name].value for attribute, setting in own.items()}
    drops = {each.name: each.place for each in statements if each.kind == "drop" and each.name in cls.droppable}
    return cls(places=places | drops, clauses=clauses, dropped=tuple(drops), **arguments)


def _unused_names(statements: Iterable[Statement], vocabulary: Vocabulary) -> Iterator[Problem]:
    for statement in statements:
        if statement.kind in ("define", "own_setting") and statement.name not in vocabulary.used:
            yield warning(f"nothing uses `{statement.name}`", statement.place, "use it, or remove it")


def _implied(bindings: Bindings) -> dict[str, Place]:
    """Return the mechanics that need no `use`, each with the first line that calls for it."""
    found: dict[str, Place] = {}
    for name, mechanic in installed().items():
        for binding in bindings.values():
            if mechanic.is_implied_by(binding.statement):
                found.setdefault(name, binding.statement.place)
    return found


def _in_order(classes: list[type[Component]]) -> list[type[Component]]:
    """Sort mechanics by precedence and then by name, but put each after those that it needs."""
    waiting = sorted(classes, key=lambda cls: (_ROLE_PRECEDENCE.get(cls.role, cls.precedence), cls.name))
    ordered = []
    while waiting:
        unplaced = {name for cls in waiting for name in (cls.name, cls.role)}
        ready = next((cls for cls in waiting if unplaced.isdisjoint(cls.needs)), waiting[0])
        waiting.remove(ready)
        ordered.append(ready)
    return ordered


def _missing_parts(
    classes: list[type[Component]], uses: Mapping[str, Place], given: Mapping[str, object], resolved: Resolved
) -> Iterator[Problem]:
    """Yield an error for each role, needed mechanic or setting that the variant lacks."""
    present = {*uses, *(cls.role for cls in classes)}
    if missing := [role for role in _ROLE_PRECEDENCE if role not in present]:
        fix = f"begin with `variant {resolved.name} extends classic`"
        yield Problem(f"this is not a whole game: it has no mechanic for {listed(missing)}", resolved.place, fix)
        return
    for cls in classes:
        for need in cls.needs:
            if need not in present:
                related = _rival_lines(need, resolved.bindings) if need in installed() else ()
                fix = f"add `use {need}`, or `drop {cls.name}`"
                yield Problem(f"the mechanic `{cls.name}` needs `{need}`", uses[cls.name], fix, related)
        if unset := [each for each in cls.settings().values() if each.name not in given and each.as_before is None]:
            message = f"the mechanic `{cls.name}` needs a value for {listed((each.name for each in unset), 'and')}"
            yield Problem(message, uses[cls.name], "\n".join(f"`{each.name}` takes {each.kind}" for each in unset))


def _stray_statements(bindings: Bindings, using: set[str]) -> Iterator[Problem]:
    """Yield an error for each setting or clause of a mechanic that is not in use."""
    for binding in bindings.values():
        statement = binding.statement
        owners = inheritance.owners(statement)
        if not owners or owners & using:
            continue
        owner = min(owners)
        what = statement.name if statement.kind == "setting" else statement.kind
        message = f"`{what}` belongs to the mechanic `{owner}`, which this variant does not use"
        if installed()[owner].role:
            fix = f"remove it, or extend a variant that has `use {owner}`"
        else:
            fix = f"add `use {owner}`, or remove it"
        yield Problem(message, statement.place, fix, _rival_lines(owner, bindings))


def _rival_lines(mechanic: str, bindings: Bindings) -> tuple[Place, ...]:
    """Return the place of the line that drops an unused mechanic or gives its role to another, if there is one."""
    rival = bindings.get(("role", installed()[mechanic].role or mechanic))
    return (rival.statement.place,) if rival else ()
