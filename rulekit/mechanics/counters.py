"""Declares the numbers that a variant keeps, as in `counter coins starts at 3` and `shared match counter pot`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from random import Random
from typing import Self

from attrs import evolve, frozen

from rulekit.base.english import counted
from rulekit.base.errors import Problem, error, nearest, suggest
from rulekit.engine import (
    Action,
    BaseMechanic,
    Game,
    Key,
    MatchRules,
    ParsedPosition,
    Position,
    Positions,
    Prose,
    Purpose,
    Sentence,
    State,
)
from rulekit.language.component import Component
from rulekit.language.expressions import Vocabulary
from rulekit.language.formulas import limited_formula
from rulekit.language.releases import LATER_THAN_COUNTERS
from rulekit.language.syntax import Node, Statement, canonical
from rulekit.language.values import Expression
from rulekit.language.variables import Scene, Type, Variable
from rulekit.rummy.aims import Aim
from rulekit.rummy.counters import (
    DEAL_VALUES,
    MATCH_VALUES,
    Change,
    Counter,
    Counting,
    counter_values,
    counters_of,
    start_set_by,
)
from rulekit.rummy.effects import Triggering, Words
from rulekit.rummy.house_rules import conditions_of

_NAME_AND_NUMBERS = re.compile(r"([^\W\d][\w-]*)\s*[=:]?((?:\s*[-+]?\d{1,9}(?!\d))+)[\s,;]*")
_SAMPLE_VALUES = (0, 0, 1, 2, 3, 5, 40)  # for made-up positions
_SHARED_START = Expression("seat", only=("players", "shared counter", "shared match counter"))
_START = Expression(
    "seat", only=("seat", "team", "total", "deals-won", "counter", "match counter", *_SHARED_START.only)
)


def _declared(statement: Statement) -> Counter:
    """Return the counter that a statement declares, without the formula of its start."""
    name = statement.parts[0]
    keywords = statement.text.lower().partition("counter")[0].split()
    return Counter(name.word, "shared" in keywords, "match" in keywords, statement.words, name.place)


@frozen
class _CounterVariable(Variable):
    counter: Counter


def _counter_named(node: Node, words: Words) -> Counter:
    known = {each.name: each.counter for each in words.vocabulary.variables if isinstance(each, _CounterVariable)}
    if node.kind != "name":
        raise words.wrong(f"`{str(node)[:40]}` is not a counter", node)
    if node.word in known:
        return known[node.word]
    if words.vocabulary.knows(node, *words.scopes):
        fix = "declare one, as in `counter waits`"
        raise error(f"`{node.word}` is not a counter, so no trigger can change it", node.place, fix)
    near = nearest(node.word, known)
    fix = f"did you mean `{near}`?" if near else f"declare it on a line of its own: `counter {node.word}`"
    raise error(f"there is no counter `{node.word[:60]}`", node.place, fix)


@frozen
class _WrittenChange(Change):
    """A change whose counter and amount follow the first two words of its `parts`."""

    @classmethod
    def read(cls, words: Words) -> Self:
        before_counter, before_amount, *_ = cls.parts
        counter = _counter_named(words.part(before_counter), words)
        aim = Aim.read(words)
        if counter.is_shared and aim.word:
            message = f"`{counter.name}` is shared, so no seat has one of its own"
            raise error(message, words.parts["for"].place, "leave out `for`, or declare the counter without `shared`")
        return cls(counter, words.number(before_amount), aim=aim)


@frozen
class Add(_WrittenChange):
    verb = "add"
    usage = "add 1 to waits"
    parts = ("to", "", "for", "of")
    sign = 1

    def phrased(self, amount: str, counter: str) -> str:
        return f"add {amount} to {counter}"


@frozen
class Subtract(_WrittenChange):
    verb = "take"
    usage = "take 1 from waits"
    parts = ("from", "", "for", "of")
    sign = -1

    def phrased(self, amount: str, counter: str) -> str:
        return f"take {amount} from {counter}"


@frozen
class Set(_WrittenChange):
    verb = "set"
    usage = "set waits to 0"
    parts = ("", "to", "for", "of")
    sign = 0

    def phrased(self, amount: str, counter: str) -> str:
        return f"set {counter} to {amount}"


def _as_key(game: Game, values: Mapping[str, int]) -> Position:
    """Return the key of a position that gives these values. A counter that starts at 0 and is 0 is left out."""
    given = [f"{name} {value}" for name, value in values.items() if value or counters_of(game)[name].start]
    return {"counters": ", ".join(given)} if given else {}


def _set_from_position(state: State, counter: Counter, values: list[int]) -> None:
    """Set a counter to the values that a position gives: one for the seat to move, or one for each seat."""
    if len(values) == 1:
        counter.set(state, state.seat, values[0])
    elif len(values) == len(state.racks) and not counter.is_shared:
        for seat, value in enumerate(values):
            counter.set(state, seat, value)
    else:
        each_seat = "" if counter.is_shared else ", or one for each seat together with `players`"
        message = f"the counter `{counter.name}` is given {counted(len(values), 'number')}"
        raise error(message, fix=f"give one{each_seat}", key="counters")


@frozen(kw_only=True)
class Counters(BaseMechanic, Counting, Positions, Prose, Triggering):
    name = "counters"
    precedence = 76
    heading = "Setting up"
    grammar = """
        counter: _counter
        shared: "shared" "match"? _counter
        match: "match" "shared"? _counter
        _counter: "counter" NAME [counter_start] [STRING]
        !counter_start: "starts" "at" expression
        %extend statement: counter | shared | match
    """
    statements = {
        "counter": 'counter coins starts at 3 "coins in your purse"',
        "shared": "shared counter highest",
        "match": "match counter phase",
    }
    declared_state = (DEAL_VALUES, MATCH_VALUES)
    effects = (Add, Subtract, Set)
    keys = {
        "counters": Key(
            "The counters that have changed, as in `waits 2, highest 40`. `waits 2 0 1` gives a value for each seat.",
            Purpose.CIRCUMSTANCE,
        )
    }

    @classmethod
    def is_implied_by(cls, statement: Statement) -> bool:
        return statement.kind in cls.statements

    @classmethod
    def variables_with(cls, statements: Iterable[Statement], others: Iterable[type[Component]]) -> list[Variable]:
        return [
            _CounterVariable("seat", each.name, Type.NUMBER, each.phrase, each.value, each, declared_as=each.keywords)
            for each in map(_declared, statements)
        ]

    @classmethod
    def clause(cls, statement: Statement, vocabulary: Vocabulary, others: Iterable[type[Component]]) -> Counter:
        counter = _declared(statement)
        name = counter.name
        is_variable = any(each.name == name and each.is_built_in for each in vocabulary.variables)
        is_reserved = is_variable and name not in LATER_THAN_COUNTERS
        if is_reserved or name in vocabulary.constants or name in vocabulary.definitions:
            raise error(f"`{name}` has a meaning already", counter.place, f"choose another name, such as `my-{name}`")
        if "." in name:
            raise error(
                "the name of a counter cannot contain a dot", counter.place, f"write `{name.replace('.', '-')}`"
            )

        start = next((part.parts[-1] for part in statement.parts if part.kind == "counter_start"), None)
        if not start:
            return counter
        kind = _SHARED_START if counter.is_shared else _START
        return evolve(counter, start=limited_formula(f"the start of `{name}`", start, kind, vocabulary))

    def counters(self) -> tuple[Counter, ...]:
        return self.clauses

    def problems(self, game: Game) -> Iterator[Problem]:
        first: dict[str, Counter] = {}
        for counter in self.clauses:
            other = first.setdefault(counter.name, counter)
            is_in_same_file = other.place.file == counter.place.file
            if other.is_shared != counter.is_shared:
                message = f"`{counter.name}` is both a shared counter and one for each seat"
                yield Problem(message, counter.place, "keep one of them", (other.place,))
            elif is_in_same_file and (other.keywords, str(other.start)) != (counter.keywords, str(counter.start)):
                yield Problem(f"`{counter.name}` is declared twice", counter.place, "keep one of them", (other.place,))
            if counter.lasts_a_match and not game.provider(MatchRules):
                yield Problem("this variant has no matches", counter.place, "leave out `match`, or add `use match`")

        counters = counters_of(game)
        try:
            TopologicalSorter({name: each.start.uses for name, each in counters.items() if each.start}).prepare()
        except CycleError as failure:
            cycle = failure.args[1]
            message = f"the start of `{cycle[0]}` depends on itself: {' -> '.join(cycle)}"
            yield Problem(message, counters[cycle[0]].place, "start one of them at a number")

    def set_up(self, game: Game, state: State) -> None:
        """Store the starting values, so that they stay as they are when the counters that they depend on change."""
        for counter in counters_of(game).values():
            if counter.start:
                for seat in state.seats:
                    counter.set(state, seat, counter.value(Scene(game, state, seat)))

    def arrange(self, game: Game, state: State, position: ParsedPosition) -> None:
        text = position.get("counters", "")
        if rest := _NAME_AND_NUMBERS.sub("", text).strip():
            raise error(f"`counters` cannot hold `{rest[:40]}`", fix="write it as in `waits 2`", key="counters")
        known = counters_of(game)
        given = _NAME_AND_NUMBERS.findall(text)
        names = [canonical(typed) for typed, _ in given]
        for typed, numbers in given:
            name = canonical(typed)
            if names.count(name) > 1:
                fix = f"give it once; `{typed[:40]} 1 2` gives a value for each seat"
                raise error(f"the counter `{typed[:40]}` is given twice", fix=fix, key="counters")
            if name not in known:
                raise error(f"there is no counter `{typed[:40]}`", fix=suggest(name, known), key="counters")
            values = [int(each) for each in re.findall(r"-?\d+", numbers)]
            _set_from_position(state, known[name], values)
        self.set_up(game, state)

    def note(self, game: Game, state: State, moves: tuple[Action, ...]) -> Position:
        return _as_key(game, counter_values(game, state, state.seat))

    def make_up(self, game: Game, random: Random, position: Position) -> Position:
        return _as_key(game, {name: random.choice(_SAMPLE_VALUES) for name in counters_of(game)})

    def show(self, game: Game, state: State) -> Iterator[str]:
        for counter in counters_of(game).values():
            values = {seat + 1: counter.value(Scene(game, state, seat)) for seat in state.seats}
            by_seat = "   ".join(f"seat {seat} has {value}" for seat, value in values.items())
            yield f"Count of {counter.name}: {values[state.seat + 1] if counter.is_shared else by_seat}"

    def sentences(self, game: Game) -> Iterator[Sentence]:
        triggers = conditions_of(game, "on")
        set_at_start = {change.counter.name: change.amount for change in map(start_set_by, triggers) if change}
        for counter in counters_of(game).values():
            who = "Together, the players keep" if counter.is_shared else "Each player keeps"
            meaning = f" ({counter.meaning})" if counter.meaning not in ("", counter.name) else ""
            lasts = "is kept from deal to deal, and starts the match" if counter.lasts_a_match else "starts each deal"
            start = set_at_start.get(counter.name) or counter.start
            sentence = self.say_value(f'{who} a count of "{counter.name}"{meaning}. It {lasts} at', start or 0)
            yield sentence._replace(places=(counter.place, start.place) if start else (counter.place,))
