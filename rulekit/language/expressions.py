"""Type-checks an expression and compiles it to closures.

There is no recursion, and a loop runs over a finite list, so the work is bounded before anything runs.
"""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from attrs import evolve, field, frozen

from rulekit.base.errors import Place, Problem, RulekitError, error, nearest, suggest
from rulekit.language import limits
from rulekit.language.citing import AS_BEFORE, is_shipped
from rulekit.language.syntax import SELECTION, Node, Statement
from rulekit.language.values import TRUTHS, as_text
from rulekit.language.variables import EVERYWHERE, LYING, Scene, Type, Variable
from rulekit.language.wording import Rows, Wording

Evaluator = Callable[[Scene, dict[str, Scene]], Any]  # its second argument holds the item of each enclosing loop
Loops = Mapping[str, Type]  # the name and the type of the item of each enclosing loop


class _Fold(NamedTuple):
    """A function that combines the values of a loop, with the type of those values and the type of its result."""

    takes: Type
    gives: Type
    combine: Callable[[Iterable[Any]], Any]


_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv, "%": operator.mod}
_ORDER = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_EQUALITY = {"=": operator.eq, "!=": operator.ne}
_FOLDS = {
    "count": _Fold(Type.TRUTH, Type.NUMBER, sum),
    "sum": _Fold(Type.NUMBER, Type.NUMBER, sum),
    "any": _Fold(Type.TRUTH, Type.TRUTH, any),
    "all": _Fold(Type.TRUTH, Type.TRUTH, all),
    "min": _Fold(Type.NUMBER, Type.NUMBER, lambda values: min(values, default=0)),
    "max": _Fold(Type.NUMBER, Type.NUMBER, lambda values: max(values, default=0)),
}
# What each list holds, and the length that is assumed when the work of a loop is estimated.
_LISTS = {Type.TILES: (Type.TILE, 50), Type.MELDS: (Type.MELD, 30), Type.MELD: (Type.TILE, 15)}
_LITTLE_WORK = 200
FUNCTIONS = tuple(_FOLDS)


class NamedPart(NamedTuple):
    """A definition that the rule sheet refers to by name, and must therefore explain once."""

    title: str  # the author's words for it, or else its name in quotes
    has_words: bool
    formula: "Formula"


@frozen
class Formula:
    """A compiled expression. `uses` names the variables that its value depends on."""

    text: str
    place: Place
    uses: frozenset[str]
    type: Type = field(eq=False, repr=False)
    syntax: Node = field(eq=False, repr=False)
    vocabulary: "Vocabulary" = field(eq=False, repr=False)
    scopes: tuple[str, ...] = field(eq=False, repr=False)
    work: int = field(eq=False, repr=False)  # an estimate of the most steps that it can take
    _run: Evaluator = field(eq=False, repr=False)

    @cached_property
    def wording(self) -> Wording:
        return self.vocabulary.wording(*self.scopes)

    @cached_property
    def in_words(self) -> str:
        return self.wording.of(self.syntax)

    @property
    def as_operand(self) -> str:
        """Return the formula in words that other words may follow, with brackets if it needs them."""
        return self.wording.before_more(self.syntax)

    def stated(self, lead: str) -> tuple[str, Rows]:
        """Return a sentence that begins with `lead` and gives the formula, and the table that goes with it, if any."""
        return self.wording.stated(lead, self.syntax)

    @property
    def named_parts(self) -> tuple[NamedPart, ...]:
        parts = []
        for name in self.wording.named_in(self.syntax):
            formula = self.vocabulary.formula(self.vocabulary.definitions[name.word], None, *self.scopes)
            parts.append(NamedPart(self.wording.of(name), name.word in self.wording.titles, formula))
        return tuple(parts)

    def __call__(self, scene: Scene) -> Any:
        return self._run(scene, {})

    def kept_within(self, low: int, high: int) -> "Formula":
        """Return this formula with its value clamped between `low` and `high`."""
        return evolve(self, run=lambda scene, bound: min(high, max(low, self._run(scene, bound))))

    def __str__(self) -> str:
        return self.text


@frozen
class _Term:
    """A compiled part of an expression. `work` estimates the most steps that it can take."""

    type: Type
    run: Evaluator
    uses: frozenset[str] = frozenset()
    work: int = 1
    depth: int = 1


@frozen
class Vocabulary:
    """Every name that the expressions of one variant may use."""

    variables: tuple[Variable, ...]
    constants: Mapping[str, tuple[Type, Any]]
    definitions: Mapping[str, Node]
    unused_variables: Mapping[str, str]  # each variable of a mechanic that is not in use, with that mechanic's name
    dropped_at: Mapping[str, Place]  # the line of each `drop`, by the name that it drops
    statements: tuple[Statement, ...] = ()  # all of the variant's, because one may declare a name that another uses
    used: set[str] = field(factory=set)  # the definitions and constants that formulas use
    variables_read: set[tuple[str, str]] = field(factory=set)  # the built-in ones in use, as (scope, name)
    may_offer: Callable[[str], bool] | None = None  # which variables a fix may name, if not all of a scope
    _by_scopes: dict[tuple[str, ...], dict[str, Variable]] = field(factory=dict, init=False, eq=False, repr=False)

    def formula(self, node: Node, wanted: Type | None, *scopes: str) -> Formula:
        """Compile an expression that may use the variables of some scopes. It must give the type `wanted`, if any."""
        compiler = _Compiler(self, scopes)
        term = compiler.typed(node, wanted, {}) if wanted else compiler.term(node, {})
        return Formula(str(node), node.place, term.uses, term.type, node, self, scopes, term.work, term.run)

    def wording(self, *scopes: str) -> Wording:
        """Return the wording for the expressions of some scopes."""
        phrases = {name: as_text(value) for name, (kind, value) in self.constants.items() if kind is not Type.SUIT}
        for each in self.statements:
            if each.kind == "own_setting" and self.constants[each.name][0] is Type.TRUTH:
                phrases[each.name] = f'the option "{each.words or each.name}" is used'
        phrases |= {name: variable.doc for name, variable in self.in_scope(*scopes, EVERYWHERE).items()}
        defined = [each for each in self.statements if each.kind == "define"]
        return Wording(
            phrases=phrases,
            tile_fields=self.fields_of(Type.TILE),
            meld_fields=self.fields_of(Type.MELD),
            definition=self.definition,
            titles={each.name: each.words for each in defined if each.words},
            may_be_named=frozenset(each.name for each in defined),
        )

    def knows(self, name: Node, *scopes: str) -> bool:
        return (
            name.word in self.in_scope(*scopes, EVERYWHERE)
            or name.word in self.constants
            or name.word in self.definitions
        )

    def uses(self, node: Node, *scopes: str) -> frozenset[str]:
        """Return the variables that an expression of any type depends on."""
        return _Compiler(self, scopes).term(node, {}).uses

    def definition(self, name: Node) -> Node | None:
        """Return the expression that a name is defined as, or None if it has no definition.

        A user's definition wins over a built-in name, but not where a shipped file uses that name.
        """
        if name.kind != "name":
            return None
        is_built_in = name.word in self.constants or any(each.name == name.word for each in self.variables)
        if is_built_in and is_shipped(name.place.file):
            return None
        return self.definitions.get(name.word)

    def in_scope(self, *scopes: str) -> dict[str, Variable]:
        """Return the variables of some scopes, by name.

        If two share a name, the author's own wins, and otherwise that of the earlier scope.
        """
        if scopes not in self._by_scopes:
            found = [each for scope in reversed(scopes) for each in self.variables if each.scope == scope]
            found.sort(key=lambda each: not each.is_built_in)  # of two with one name, the later one wins below
            self._by_scopes[scopes] = {each.name: each for each in found}
        return self._by_scopes[scopes]

    def fields_of(self, item: Type) -> dict[str, Variable]:
        """Return the fields of a tile or of a meld, by name."""
        return self.in_scope("tile") if item is Type.TILE else self.in_scope("meld", LYING)

    def variable(self, name: Node, *scopes: str) -> Variable | None:
        """Return the variable that a name means. The author's own wins, except in a shipped file."""
        scope, _, rest = name.word.partition(".")
        word = rest if rest and scope in scopes else name.word
        variable = self.in_scope(*scopes, EVERYWHERE).get(word)
        if variable and not variable.is_built_in and is_shipped(name.place.file):
            return next((each for each in self.variables if each.name == word and each.is_built_in), variable)
        return variable


class _Compiler:
    def __init__(self, vocabulary: Vocabulary, scopes: tuple[str, ...]) -> None:
        self._vocabulary = vocabulary
        self._scopes = scopes
        self._variables = vocabulary.in_scope(*scopes) | vocabulary.in_scope(*scopes, EVERYWHERE)
        self._defined: dict[str, _Term] = {}
        self._defining: list[str] = []
        self._depth = 0

    def typed(self, node: Node, wanted: Type, loops: Loops) -> _Term:
        """Compile a node that must have the type `wanted`."""
        term = self.term(node, loops)
        if term.type is not wanted:
            fixes = {
                (Type.NUMBER, Type.TRUTH): f"compare it with something, as in `{node.within(5)[:60]} > 0`",
                (Type.TRUTH, Type.NUMBER): f"write `if {str(node)[:60]} then 1 else 0`",
                (Type.TILES, Type.NUMBER): f"write `count({node})`",
                (Type.MELDS, Type.NUMBER): f"write `count({node})`",
                (Type.TILE, Type.NUMBER): f"write `{node}.number`",
            }
            message = f"`{str(node)[:60]}` is {term.type.value}, but {wanted.value} is needed here"
            raise error(message, node.place, fixes.get((term.type, wanted), ""))
        return term

    def _all(self, loops: Loops, *parts: tuple[Node, Type]) -> list[_Term]:
        """Compile several parts, and report the problems of them all."""
        terms: list[_Term] = []
        problems: list[Problem] = []
        for node, wanted in parts:
            try:
                terms.append(self.typed(node, wanted, loops))
            except RulekitError as failure:
                problems += failure.problems
                if self._defining:
                    break
        if problems:
            raise RulekitError(*problems[: limits.SYNTAX_ERRORS])
        return terms

    def term(self, node: Node, loops: Loops) -> _Term:
        """Compile a node of any type, with the method that is named after its kind, such as `_binary`."""
        term: _Term | None = None
        self._depth += 1
        try:
            if self._depth <= limits.NESTING:
                term = getattr(self, f"_{node.kind}")(node, loops)
        finally:
            self._depth -= 1
        if term is None or term.depth > limits.NESTING:
            raise error(f"this is nested more than {limits.NESTING} deep, which is the limit", node.place)
        if term.work > limits.WORK:
            message = f"this could take more than {limits.WORK:,} steps to work out, which is the limit"
            raise error(message, node.place, "use fewer loops inside loops")
        return term

    def _number(self, node: Node, loops: Loops) -> _Term:
        return _constant(Type.NUMBER, int(node.word))

    def _text(self, node: Node, loops: Loops) -> _Term:
        raise error("an expression cannot contain quoted text", node.place, f"write `{node.word[:40]}` without quotes")

    def _name(self, node: Node, loops: Loops) -> _Term:
        name = node.word
        vocabulary = self._vocabulary
        owner = name.partition(".")[0]
        if owner in loops:
            return self._field(node, loops[owner])
        if vocabulary.definition(node):
            return self._definition(node)
        if variable := vocabulary.variable(node, *self._scopes):
            return self._reading(variable)
        if name in vocabulary.constants:
            vocabulary.used.add(name)
            return _constant(*vocabulary.constants[name])
        if owner in self._variables and self._variables[owner].type is Type.TILE:
            return self._field_of_variable(node, self._variables[owner])
        if name in TRUTHS:
            return _constant(Type.TRUTH, TRUTHS[name])
        dropped_at = vocabulary.dropped_at.get(vocabulary.unused_variables.get(name, ""))
        related = (dropped_at,) if dropped_at else ()
        raise error(f"`{name[:60]}` is not a known name here", node.place, self._fix_for(name, loops), related)

    def _reading(self, variable: Variable) -> _Term:
        """Return the term that reads a variable."""
        if variable.is_built_in:
            self._vocabulary.variables_read.add((variable.scope, variable.name))
        return _Term(variable.type, lambda scene, _: variable.get(scene), frozenset([variable.name]))

    def _fix_for(self, name: str, loops: Loops) -> str:
        """Return the fix for a name that is not known where it is used."""
        vocabulary = self._vocabulary
        variables = [*filter(vocabulary.may_offer, self._variables)]
        known = [*loops, *variables, *(each for each in vocabulary.definitions if self._can_replace(each, name))]
        constants = list(vocabulary.constants) if "." in name else []
        usual = suggest(name, known + constants)
        if "-" in name and all(part in known or part.isdigit() for part in name.split("-")):
            return f"to subtract, put spaces round the sign: `{name.replace('-', ' - ')}`"
        if vocabulary.may_offer and not vocabulary.may_offer(name):
            return usual
        if name in vocabulary.in_scope(LYING):
            return f"it belongs to a meld on the table: write `forbid play when any(m.{name} ... for m in touched)`"
        if name in vocabulary.unused_variables and all(each.name != name for each in vocabulary.variables):
            return f"it belongs to a mechanic that is not in use: add `use {vocabulary.unused_variables[name]}`"
        if name in vocabulary.in_scope("seat") and "seat" not in self._scopes:
            return "a rule about a tile or a meld by itself cannot ask about a player: use it in a rule about a play"
        lists = [each for each in variables if self._variables[each].type in (Type.TILES, Type.MELD)]
        if lists and name in vocabulary.in_scope("tile") and not nearest(name, known, 0.9):
            tile = next((each for each, kind in loops.items() if kind is Type.TILE), None)
            form = f"{tile}.{name}" if tile else f"any(t.{name} ... for t in {lists[0]})"
            return f"it belongs to a tile: write `{form}`"
        return usual

    def _can_replace(self, definition: str, unknown: str) -> bool:
        """Return whether a definition could take the place of an unknown name: all that it uses is allowed here."""
        vocabulary = self._vocabulary
        names = [definition]
        for each in names:  # the list grows, until it holds every name that the definition depends on
            if each in vocabulary.definitions:
                names += set(vocabulary.definitions[each].names()).difference(names)
        variables = {each.name for each in vocabulary.variables}.intersection(names)
        return unknown not in names and variables <= set(filter(vocabulary.may_offer, self._variables))

    def _field(self, node: Node, owner_type: Type) -> _Term:
        owner, _, name = node.word.partition(".")
        if not name:
            return _Term(owner_type, lambda _, bound: bound[owner].subject)
        its_field = self._field_named(node, owner_type)
        uses = frozenset([LYING] if its_field.scope == LYING else [])
        return _Term(its_field.type, lambda _, bound: its_field.get(bound[owner]), uses)

    def _field_of_variable(self, node: Node, owner: Variable) -> _Term:
        """Compile a name such as `tile.number`, where `tile` is a variable and not the item of a loop."""
        its_field = self._field_named(node, owner.type)
        tile = self._reading(owner)

        def run(scene: Scene, bound: dict[str, Scene]) -> Any:
            return its_field.get(scene._replace(subject=tile.run(scene, bound)))

        return _made(its_field.type, run, tile)

    def _field_named(self, node: Node, owner_type: Type) -> Variable:
        name = node.word.partition(".")[2]
        fields = self._vocabulary.fields_of(owner_type)
        if name not in fields:
            raise error(f"{owner_type.value} has no `{name}`", node.place, suggest(name, fields))
        self._vocabulary.variables_read.add((fields[name].scope, name))
        return fields[name]

    def _definition(self, node: Node) -> _Term:
        name = node.word
        self._vocabulary.used.add(name)
        if name in self._defining:
            raise error(f"`{name}` is defined in terms of itself: {' -> '.join([*self._defining, name])}", node.place)
        if name not in self._defined:
            self._defining.append(name)
            meaning = self._vocabulary.definitions[name]
            try:
                term = self.term(meaning, {})
            except RulekitError as failure:
                if meaning.place.file != AS_BEFORE:
                    raise
                # No file holds that line, so the error belongs where the name is used.
                message = f"`{name}` cannot be used here, because it stands for `{meaning}`"
                raise error(message, node.place, failure.problems[0].fix) from None
            finally:
                self._defining.pop()
            self._defined[name] = evolve(term, run=lambda scene, _: term.run(scene, {}), depth=term.depth + 1)
        return self._defined[name]

    def _unary(self, node: Node, loops: Loops) -> _Term:
        kind, apply = (Type.TRUTH, operator.not_) if node.word == "not" else (Type.NUMBER, operator.neg)
        operand = self.typed(node.parts[0], kind, loops)
        return _made(kind, lambda scene, bound: apply(operand.run(scene, bound)), operand)

    def _binary(self, node: Node, loops: Loops) -> _Term:
        sign = node.word
        first, second = node.parts
        if sign in ("and", "or"):
            a, b = self._all(loops, (first, Type.TRUTH), (second, Type.TRUTH))
            if sign == "and":
                return _made(Type.TRUTH, lambda scene, bound: a.run(scene, bound) and b.run(scene, bound), a, b)
            return _made(Type.TRUTH, lambda scene, bound: a.run(scene, bound) or b.run(scene, bound), a, b)
        if sign in _EQUALITY:
            a = self.term(first, loops)
            if a.type in (Type.TILES, Type.MELDS):  # lists cannot be compared, so this raises the error
                a = self.typed(first, Type.NUMBER, loops)
            b = self.typed(second, a.type, loops)
        else:
            a, b = self._all(loops, (first, Type.NUMBER), (second, Type.NUMBER))
        apply = (_ORDER | _EQUALITY).get(sign) or _checked_arithmetic(node)
        # Try cheap constant operands here, so that an error such as a division by zero shows before any game.
        work = b.work if a.uses else a.work + b.work
        if not b.uses and not loops and work < _LITTLE_WORK:
            left = 0 if a.uses else a.run(Scene(None), {})
            apply(left, b.run(Scene(None), {}))
        kind = Type.NUMBER if sign in _ARITHMETIC else Type.TRUTH
        return _made(kind, lambda scene, bound: apply(a.run(scene, bound), b.run(scene, bound)), a, b)

    def _choice(self, node: Node, loops: Loops) -> _Term:
        condition, if_true, if_false = node.parts
        yes = self.term(if_true, loops)
        test, no = self._all(loops, (condition, Type.TRUTH), (if_false, yes.type))

        def run(scene: Scene, bound: dict[str, Scene]) -> Any:
            branch = yes if test.run(scene, bound) else no
            return branch.run(scene, bound)

        return _made(yes.type, run, test, yes, no)

    def _call(self, node: Node, loops: Loops) -> _Term:
        takes, _, combine = _fold(node)
        if node.word == "count" and len(node.parts) == 1:
            items = self._list(node.parts[0], loops)
            return _made(Type.NUMBER, lambda scene, bound: len(items.run(scene, bound)), items)
        if node.word not in ("min", "max") or len(node.parts) < 2:
            body = "t.joker" if takes is Type.TRUTH else "t.points"
            raise error(
                f"`{node.word}` needs a loop", node.place, f"write it as in `{node.word}({body} for t in rack)`"
            )
        terms = self._all(loops, *((part, Type.NUMBER) for part in node.parts))
        return _made(Type.NUMBER, lambda scene, bound: combine(term.run(scene, bound) for term in terms), *terms)

    def _loop(self, node: Node, loops: Loops) -> _Term:
        name = node.parts[1].word
        items = self._list(node.parts[2], loops)
        holds, length = _LISTS[items.type]
        takes, gives, combine = _selection(node, holds) if node.word == SELECTION else _fold(node)
        filters = ((part, Type.TRUTH) for part in node.parts[3:])
        body, *tests = self._all({**loops, name: holds}, (node.parts[0], takes), *filters)

        def values(scene: Scene, bound: dict[str, Scene]) -> Iterator[Any]:
            for place, item in enumerate(items.run(scene, bound), 1):
                inner = {**bound, name: Scene(scene.game, scene.state, scene.seat, item, place)}
                if not tests or tests[0].run(scene, inner):
                    yield body.run(scene, inner)

        term = _made(gives, lambda scene, bound: combine(values(scene, bound)), items, body, *tests)
        return evolve(term, work=term.work * length)

    def _list(self, node: Node, loops: Loops) -> _Term:
        term = self.term(node, loops)
        if term.type not in _LISTS:
            lists = [name for name, variable in self._variables.items() if variable.type in _LISTS]
            lists = [*filter(self._vocabulary.may_offer, lists)]
            message = f"`{str(node)[:60]}` is {term.type.value}, but a list is needed here"
            raise error(message, node.place, suggest("", lists))
        return term


def _constant(kind: Type, value: object) -> _Term:
    return _Term(kind, lambda scene, bound: value)


def _made(kind: Type, run: Evaluator, *parts: _Term) -> _Term:
    """Return a term that is made of some parts, with their variables, work and depth."""
    uses = frozenset[str]().union(*(part.uses for part in parts))
    return _Term(kind, run, uses, 1 + sum(part.work for part in parts), 1 + max(part.depth for part in parts))


def _fold(node: Node) -> _Fold:
    """Return the function that a call or a loop names."""
    if node.word not in _FOLDS:
        raise error(f"there is no function `{node.word[:60]}`", node.place, suggest(node.word, _FOLDS))
    return _FOLDS[node.word]


def _selection(node: Node, holds: Type) -> _Fold:
    """Return the fold for a loop that names no function, and only selects some of a list's items."""
    body, item, items, *_ = node.parts
    if body != item:
        fix = f"write `({item} for {item} in {items} where ...)`, or put `any`, `count` or `sum` before the bracket"
        raise error("a loop with no function can only select items", body.place, fix)
    gives = Type.TILES if holds is Type.TILE else Type.MELDS
    return _Fold(holds, gives, list)


def _checked_arithmetic(node: Node) -> Callable[[int, int], int]:
    """Return the node's arithmetic as a function that raises an error at the node's line if it fails."""

    def apply(left: int, right: int) -> int:
        if right == 0 and node.word in ("/", "%"):
            fix = "" if node.parts[1].kind == "number" else f"guard it: `if {node.parts[1]} = 0 then 0 else ...`"
            raise error(f"division by zero in `{str(node)[:60]}`", node.place, fix)
        result: int = _ARITHMETIC[node.word](left, right)
        if abs(result) > limits.NUMBER:
            raise error(f"`{str(node)[:60]}` gives a number over the limit of {limits.NUMBER:,}", node.place)
        return result

    return apply
