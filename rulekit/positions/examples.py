"""Reads an example: its position, and what it expects."""

import re
from collections.abc import Container, Iterable, Iterator

from attrs import evolve

from rulekit.base.errors import Place, Problem, RulekitError, suggest
from rulekit.engine import Game, ParsedPosition, Position
from rulekit.language.releases import LATER_KEYS
from rulekit.language.syntax import Example, Statement, canonical
from rulekit.positions.keys import keys_of, normalised
from rulekit.positions.loose_table import arranged, is_loose
from rulekit.positions.states import state_for
from rulekit.rummy.counters import counters_of

EXPECT = re.compile(r"(legal)|illegal(?:[\s,:(]+(?:(?:by|because|under)\s+)?([\w.-]+(?:\s+[\w-]+)?)\)?)?")


def result_names(game: Game) -> list[str]:
    """Return the names of the results that an example may expect."""
    return ["scores", *(name for each in game.mechanics for name in each.results if name not in each.position_keys())]


def rule_names(game: Game) -> dict[str, Statement]:
    """Return the statements that may be named after `illegal`: settings, mechanics and `forbid` rules."""
    named = {
        each.name: each for each in game.rules.statements if each.name and each.kind not in ("define", "own_setting")
    }
    return named | {each.kind: each for each in game.rules.statements if each.kind == "forbid"}


def read(game: Game, example: Example) -> tuple[Position, dict[str, str]]:
    """Return an example's position and what it expects. Raise an error that lists its problems, if it has any."""
    fields: dict[str, str] = {}
    problems: list[Problem] = []
    for key, text, place in _fields(game, example):
        problems += _field_problems(game, key, text, place, fields)
        fields[key] = text if key in keys_of(game) else _canonical_words(text)
    expected = {key: text for key, text in fields.items() if key not in keys_of(game)}
    # A key such as `wild` is both a part of the position and a result, which must agree with the rest.
    gives_a_result = any(name in fields for mechanic in game.mechanics for name in mechanic.results)
    if not expected and not gives_a_result:
        problems.append(
            Problem("this example expects nothing", example.place, "add `expect: legal` or `expect: illegal`")
        )
    try:
        position = normalised({"rack": "", **fields})
        parsed = game.parse(position)
        game = parsed.game
        state_for(arranged(parsed) if is_loose(parsed, "table") else parsed)
    except RulekitError as failure:
        problems += placed_in_example(failure, example).problems
    for key in ("via", "after"):
        try:
            ParsedPosition(game, fields).tables(key)
        except RulekitError as failure:
            problems += placed_in_example(failure.about(key), example).problems
    if problems:
        raise RulekitError(*problems)
    return position, expected


def _canonical_words(text: str) -> str:
    return " ".join(canonical(text).split())


def _fields(game: Game, example: Example) -> list[tuple[str, str, Place]]:
    """Return the key, text and place of each field. A field such as `waits: 2` is read as `counters: waits=2`."""
    reserved = set(keys_of(game)).difference(LATER_KEYS)
    counters = set(counters_of(game)) - reserved
    fields: list[tuple[str, str, Place]] = []
    for key, text, place in example.fields:
        if key not in counters:
            fields.append((key, text, place))
            continue
        keys = [each_key for each_key, _, _ in fields]
        counters_key = "counters-after" if keys[-1:] == ["counters-after"] else "counters"
        earlier_text = ""
        if counters_key in keys:
            _, earlier_text, place = fields.pop(keys.index(counters_key))
        fields.append((counters_key, f"{earlier_text} {key} {text}", place))
    return fields


def _field_problems(game: Game, key: str, text: str, place: Place, earlier: Container[str]) -> Iterator[Problem]:
    known = [*keys_of(game), "expect", "best", *result_names(game)]
    if key not in known:
        yield Problem(f"an example of {game.rules.name} has no key `{key}`", place, suggest(key, known))
    elif key in earlier:
        yield Problem(f"this example gives `{key}` twice", place, "remove one")
    elif key == "expect":
        yield from _expect_problems(game, text, place)
    elif key == "counters-after":
        yield from _unknown_names("counter", list(counters_of(game)), text, place)
    elif key == "triggers":
        triggers = [each.name for each in game.rules.statements if each.kind == "on" and each.name]
        yield from _unknown_names("trigger", triggers, text, place)


def _expect_problems(game: Game, text: str, place: Place) -> Iterator[Problem]:
    match = EXPECT.fullmatch(_canonical_words(text))
    if not match:
        yield Problem(f"`expect` cannot be `{text[:40]}`", place, "write legal, illegal, or illegal and a rule")
    elif match[2]:
        rule = match[2].split()[-1]
        if rule not in rule_names(game):
            yield Problem(f"no rule is named `{rule}`", place, suggest(rule, rule_names(game)))


def _unknown_names(what: str, known: list[str], text: str, place: Place) -> Iterator[Problem]:
    """Yield an error for each name in a text that is not that of a known counter or trigger."""
    for word in re.findall(r"[^\W\d][\w-]*", canonical(text)):
        if word not in (*known, "none"):
            yield Problem(f"no {what} is named `{word[:40]}`", place, suggest(word, known))


def unreadable_examples(game: Game, written: Iterable[Example]) -> Iterator[tuple[Example, RulekitError]]:
    """Yield each example that cannot be read as a position of the game, with the error."""
    for example in written:
        try:
            read(game, example)
        except RulekitError as failure:
            yield example, failure


def placed_in_example(failure: RulekitError, example: Example) -> RulekitError:
    """Return an error placed at the field or word of the example that caused it, unless it has a place already."""
    problem = failure.problems[0]
    places = {key: place for key, _, place in example.fields}
    place = problem.place or places.get(problem.key, example.place)
    if problem.word and not problem.place:
        at = place.text.lower().find(problem.word, place.column + place.width - 1)
        if at >= 0:
            place = evolve(place, column=at + 1, width=len(problem.word))
    return RulekitError(evolve(problem, place=place))
