"""Runs a file's examples."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from attrs import evolve

from rulekit import positions
from rulekit.base.english import counted
from rulekit.base.errors import Problem, RulekitError
from rulekit.engine import Game, Position
from rulekit.engine.keys import turn_keys
from rulekit.language.registry import known_settings
from rulekit.language.rules import Rules, from_data
from rulekit.language.syntax import Example, Statement, canonical
from rulekit.language.values import TRUTHS, as_text
from rulekit.loading import game_of, playable
from rulekit.positions.answers import Verdict
from rulekit.positions.examples import EXPECT, placed_in_example, read, result_names, rule_names
from rulekit.rummy.house_rules import conditions_of

_NEED_NO_EXAMPLE = ("define", "always", "note", "use", "on", "counter", "shared", "match", "own_setting")


def failure_of(game: Game, example: Example) -> Problem | None:
    """Run an example, and return why it fails, or None if it passes."""
    try:
        position, expected = read(game, example)
        wrong = next(_mismatches(game, position, expected), None)
    except RulekitError as failure:
        return placed_in_example(failure, example).problems[0]
    return Problem(wrong, example.place) if wrong else None


def _mismatches(game: Game, position: Position, expected: dict[str, str]) -> Iterator[str]:
    if "best" in expected:
        play = positions.solve(game, position)
        if str(play.tiles) != expected["best"]:
            yield f"the best play lays {counted(play.tiles, 'tile')} ({play.after}), not {expected['best']}"
        if _is_about_the_best_play(position, expected):
            yield from _wrong_results(game, play.results, expected)
            return
    verdict = positions.judge(game, position)
    match = EXPECT.fullmatch(expected.get("expect", "legal"))
    assert match
    says_legal, rule_words = match[1], match[2]
    refusal = f"{verdict.rule} ({verdict.at}) refuses it: {verdict.why}"
    if verdict.legal != bool(says_legal):
        yield "expected illegal, but it is legal" if verdict.legal else f"expected legal, but {refusal}"
    if rule_words:
        rule = rule_words.split()[-1]
        if not _is_refused_by(game, verdict, rule):
            yield f"expected {rule} to refuse it, but {refusal}"
    yield from _wrong_results(game, verdict.results, expected)


def _is_refused_by(game: Game, verdict: Verdict, rule: str) -> bool:
    if rule == verdict.rule:
        return True
    statement = rule_names(game)[rule]
    return statement.kind == "forbid" and str(statement.place) == verdict.at


def _is_about_the_best_play(position: Position, expected: dict[str, str]) -> bool:
    names_no_turn = "expect" not in expected and position.keys().isdisjoint(turn_keys())
    return expected.keys() == {"best"} or ("best" in expected and names_no_turn)


def _wrong_results(game: Game, results: Mapping[str, Any], expected: dict[str, str]) -> Iterator[str]:
    for name in result_names(game):
        if name not in expected:
            continue
        found = results.get(name)
        if name == "counters-after" and found:  # an example need not name every counter
            found = {word: found[word] for word in _words(expected[name]) if word in found}
        if name == "triggers" and found:
            found = tuple(each.name for each in conditions_of(game, "on") if each.name in found)
        if _words(expected[name]) != _words(as_text(found)):
            yield f"expected `{name}` to be {expected[name]}, but it is {as_text(found)}"


def _words(text: str) -> list[object]:
    return [TRUTHS.get(word, word) for word in re.findall(r"-?\w[\w.-]*", canonical(text))]


def unfired(rules: Rules) -> list[Statement]:
    """Return the file's own triggers that fire in no example."""
    game = game_of(rules)
    triggers = conditions_of(game, "on")
    if not triggers:
        return []
    fired = set[str]()
    for example in rules.examples:
        with suppress(RulekitError):
            position, expected = read(game, example)
            ask = positions.solve if _is_about_the_best_play(position, expected) else positions.judge
            answer = ask(game, position)
            fired.update(answer.results.get("triggers", ()))
    idle = [trigger.place for trigger in triggers if (trigger.name or str(trigger.place)) not in fired]
    return [each for each in rules.statements if each.place in idle and each.place.file in rules.files]


def unexercised(rules: Rules) -> list[Statement]:
    """Return the file's own rules that could be taken out with every example still passing."""
    own = [each for each in rules.statements if each.place.file in rules.files]
    passing = [example for example in rules.examples if not failure_of(game_of(rules), example)]
    return [each for each in own if each.kind not in _NEED_NO_EXAMPLE and not _is_exercised(rules, each, passing)]


def _is_exercised(rules: Rules, statement: Statement, passing: list[Example]) -> bool:
    others = [each for each in rules.statements if each is not statement]
    games = []
    for stand_in in _stand_ins(rules, statement):
        with suppress(RulekitError):
            games.append(game_of(playable(from_data(evolve(rules, statements=(*others, *stand_in)).as_data()))))
    if not games:  # the file cannot do without it
        return True
    return any(failure_of(game, example) for game in games for example in passing)


def _stand_ins(rules: Rules, statement: Statement) -> list[tuple[Statement, ...]]:
    """Return what could replace a rule: the rule that it overrides, nothing, or other values of its setting."""
    inherited = [each.statement for each in rules.inherited.values()]
    older = [each for each in inherited if each.name and each.name == statement.name]
    if older or statement.kind != "setting":
        return [tuple(each for each in older if each.kind != "drop")]
    if statement.name not in known_settings():  # the author's own setting, whose declaration then gives the value
        return [()]
    setting = known_settings()[statement.name][0]
    if setting.as_before is not None:
        return [(evolve(statement, text=f"{statement.name}: {setting.as_before}"),)]
    value = statement.parts[0]
    near = [int(value.word) + 1, int(value.word) - 1] if value.kind == "number" else [f"({value}) + 1"]
    values = [*setting.kind.words, *near]
    return [(evolve(statement, text=f"{statement.name}: {each}"),) for each in values]
