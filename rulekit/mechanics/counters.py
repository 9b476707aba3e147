"""Numbers that a variant keeps: `counter NAME` for each seat, and `shared counter NAME` for the table."""

import re
from collections.abc import Iterable, Iterator, Mapping
from random import Random
from typing import NamedTuple, Self

from attrs import frozen

from rulekit.base.errors import Place, Problem, counted, error, nearest, suggest
from rulekit.engine import (
    Action,
    BaseMechanic,
    Game,
    Key,
    ParsedPosition,
    Position,
    Positions,
    Prose,
    Purpose,
    Sentence,
    Slot,
    State,
)
from rulekit.language import limits
from rulekit.language.component import Component
from rulekit.language.expressions import Formula, Vocabulary
from rulekit.language.releases import LATER_THAN_COUNTERS
from rulekit.language.syntax import Node, Statement, canonical
from rulekit.language.variables import Scene, Type, Variable
from rulekit.rummy.effects import Counting, Effect, Triggering, Words

_TABLE = -1  # A shared counter is stored under this number, in place of a seat.
_NAME_AND_NUMBERS = re.compile(r"([^\W\d][\w-]*)\s*[=:]?((?:\s*[-+]?\d{1,9}(?!\d))+)[\s,;]*")
_SAMPLE_VALUES = (0, 0, 1, 2, 3, 5, 40)  # for made-up positions

Values = Mapping[tuple[str, int], int]
VALUES = Slot[Values]("counters", {})


class Counter(NamedTuple):
    name: str
    is_shared: bool
    meaning: str
    place: Place

    @classmethod
    def of(cls, statement: Statement) -> "Counter":
        name, *meaning = statement.parts
        return cls(name.word, statement.kind == "shared", meaning[0].word if meaning else "", name.place)

    def value(self, scene: Scene) -> int:
        return VALUES.get(scene.state).get(self._key(scene.seat), 0)

    def set(self, state: State, seat: int, value: int) -> None:
        clamped = max(-limits.NUMBER, min(limits.NUMBER, value))
        VALUES.set(state, {**VALUES.get(state), self._key(seat): clamped})

    def _key(self, seat: int) -> tuple[str, int]:
        return self.name, _TABLE if self.is_shared else seat

    @property
    def phrase(self) -> str:
        whose = "the" if self.is_shared else "the player's"
        return f'{whose} count "{self.name}"'


@frozen
class _CounterVariable(Variable):
    is_built_in = False

    counter: Counter


def _counter_named(node: Node, words: Words) -> Counter:
    known = {each.name: each.counter for each in words.vocabulary.variables if isinstance(each, _CounterVariable)}
    if node.kind != "name":
        raise words.wrong(f"`{str(node)[:40]}` is no counter", node)
    if node.word in known:
        return known[node.word]
    if node.word in words.vocabulary.in_scope(*words.scopes) or node.word in words.vocabulary.constants:
        raise error(
            f"`{node.word}` is no counter, so no trigger can change it",
            node.place,
            "declare one, as in `counter waits`",
        )
    near = nearest(node.word, known)
    fix = f"did you mean `{near}`?" if near else f"declare it on a line of its own: `counter {node.word}`"
    raise error(f"there is no counter `{node.word[:60]}`", node.place, fix)


@frozen
class Change(Effect):
    """An effect that changes a counter."""

    parts = ("", "to")
    only_counts = True

    counter: Counter
    amount: Formula


@frozen
class Add(Change):
    verb = "add"
    usage = "add 1 to waits"

    @classmethod
    def read(cls, words: Words) -> Self:
        return cls(_counter_named(words.part("to"), words), words.number())

    def apply(self, scene: Scene, state: State) -> str:
        amount = self.amount(scene)
        self.counter.set(state, scene.seat, self.counter.value(scene) + amount)
        return f"add {amount} to {self.counter.name}"

    @property
    def in_words(self) -> str:
        return f"add {self.amount.in_words} to {self.counter.phrase}"


@frozen
class Set(Change):
    verb = "set"
    usage = "set waits to 0"

    @classmethod
    def read(cls, words: Words) -> Self:
        return cls(_counter_named(words.part(), words), words.number("to"))

    def apply(self, scene: Scene, state: State) -> str:
        amount = self.amount(scene)
        self.counter.set(state, scene.seat, amount)
        return f"set {self.counter.name} to {amount}"

    @property
    def in_words(self) -> str:
        return f"set {self.counter.phrase} to {self.amount.in_words}"


def counters_of(game: Game) -> tuple[Counter, ...]:
    return game.mechanic(Counters).clauses if game.has(Counters) else ()


def _as_key(values: Mapping[str, int]) -> Position:
    """Return the key of a position that gives these values. Counters that are 0 are left out."""
    given = [f"{name} {value}" for name, value in values.items() if value]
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
    heading = "House rules"
    grammar = """
        counter: "counter" NAME [STRING]
        shared: "shared" "counter" NAME [STRING]
        %extend statement: counter | shared
    """
    statements = {"counter": 'counter waits "draws in a row"', "shared": "shared counter highest"}
    declared_state = (VALUES,)
    effects = (Add, Set)
    keys = {
        "counters": Key(
            "The counters that are not 0, as in `waits 2, highest 40`. `waits 2 0 1` gives each seat's.",
            Purpose.CIRCUMSTANCE,
        )
    }

    @classmethod
    def is_implied_by(cls, statement: Statement) -> bool:
        return statement.kind in cls.statements

    @classmethod
    def variables_with(cls, statements: Iterable[Statement], others: Iterable[type[Component]]) -> list[Variable]:
        counters = map(Counter.of, statements)
        return [_CounterVariable("seat", each.name, Type.NUMBER, each.phrase, each.value, each) for each in counters]

    @classmethod
    def clause(cls, statement: Statement, vocabulary: Vocabulary, others: Iterable[type[Component]]) -> Counter:
        counter = Counter.of(statement)
        name = counter.name
        is_variable = any(each.name == name and not isinstance(each, _CounterVariable) for each in vocabulary.variables)
        is_reserved = is_variable and name not in LATER_THAN_COUNTERS
        if is_reserved or name in vocabulary.constants or name in vocabulary.definitions:
            raise error(f"`{name}` has a meaning already", counter.place, f"choose another name, such as `my-{name}`")
        if "." in name:
            raise error("the name of a counter has no dot", counter.place, f"write `{name.replace('.', '-')}`")
        return counter

    def counter_names(self) -> list[str]:
        return [counter.name for counter in self.clauses]

    def counter_values(self, game: Game, state: State, seat: int) -> dict[str, int]:
        return {counter.name: counter.value(Scene(game, state, seat)) for counter in self.clauses}

    def problems(self, game: Game) -> Iterator[Problem]:
        first: dict[str, Counter] = {}
        for counter in self.clauses:
            other = first.setdefault(counter.name, counter)
            if other.is_shared != counter.is_shared:
                message = f"`{counter.name}` is both a shared counter and one for each seat"
                yield Problem(message, counter.place, "keep one of them", (other.place,))

    def arrange(self, game: Game, state: State, position: ParsedPosition) -> None:
        text = position.get("counters", "")
        if rest := _NAME_AND_NUMBERS.sub("", text).strip():
            raise error(f"`counters` cannot hold `{rest[:40]}`", fix="write it as in `waits 2`", key="counters")
        known = {counter.name: counter for counter in self.clauses}
        given = _NAME_AND_NUMBERS.findall(text)
        names = [canonical(typed) for typed, _ in given]
        for typed, numbers in given:
            if names.count(canonical(typed)) > 1:
                fix = f"give it once; `{typed[:40]} 1 2` gives each seat's"
                raise error(f"the counter `{typed[:40]}` is given twice", fix=fix, key="counters")
            if canonical(typed) not in known:
                raise error(f"there is no counter `{typed[:40]}`", fix=suggest(canonical(typed), known), key="counters")
            values = [int(each) for each in re.findall(r"-?\d+", numbers)]
            _set_from_position(state, known[canonical(typed)], values)

    def note(self, game: Game, state: State, moves: tuple[Action, ...]) -> Position:
        return _as_key(self.counter_values(game, state, state.seat))

    def make_up(self, game: Game, random: Random, position: Position) -> Position:
        return _as_key({counter.name: random.choice(_SAMPLE_VALUES) for counter in self.clauses})

    def show(self, game: Game, state: State) -> Iterator[str]:
        for counter in self.clauses:
            values = [counter.value(Scene(game, state, seat)) for seat in range(len(state.racks))]
            by_seat = "   ".join(f"seat {seat} has {value}" for seat, value in enumerate(values, 1))
            yield f"Count of {counter.name}: {values[0] if counter.is_shared else by_seat}"

    def sentences(self, game: Game) -> Iterator[Sentence]:
        for counter in self.clauses:
            who = "The table keeps" if counter.is_shared else "Each player keeps"
            meaning = f" ({counter.meaning})" if counter.meaning else ""
            yield Sentence(f'{who} a count, "{counter.name}"{meaning}, which starts each deal at 0.', (counter.place,))
