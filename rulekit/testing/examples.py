"""Runs a file's examples."""

import re
from collections.abc import Container, Iterator

from attrs import evolve

from rulekit import questions
from rulekit.base.errors import Place, Problem, RulekitError, suggest
from rulekit.engine import Game, Position
from rulekit.games.loading import game_of
from rulekit.language.registry import known_settings
from rulekit.language.rules import Rules, from_data
from rulekit.language.syntax import Example, Statement, canonical
from rulekit.language.values import TRUTHS, as_text
from rulekit.questions.loose_table import arranged, is_loose
from rulekit.questions.positions import keys_of, normalised, state_for

_EXPECT = re.compile(r"(legal)|illegal(?:[\s,:(]+(?:(?:by|because|under)\s+)?([\w.-]+(?:\s+[\w-]+)?)\)?)?")
_NO_RULES = ("define", "always", "note", "use")


def _results(game: Game) -> list[str]:
    return ["scores", *(name for each in game.mechanics for name in each.results if name not in each.position_keys())]


def _rules(game: Game) -> dict[str, Statement]:
    """What may follow `illegal`: a setting, a mechanic, `forbid`, or the name of one."""
    named = {each.name: each for each in game.rules.statements if each.name and each.kind != "define"}
    return named | {each.kind: each for each in game.rules.statements if each.kind == "forbid"}


def read(game: Game, example: Example) -> tuple[Position, dict[str, str]]:
    """An example's position and what it expects, if both make sense."""
    fields, problems = dict[str, str](), list[Problem]()
    for key, text, place in example.fields:
        problems += _field_problems(game, key, text, place, fields)
        fields[key] = " ".join(canonical(text).split()) if key not in keys_of(game) else text
    expected = {key: text for key, text in fields.items() if key not in keys_of(game)}
    if not expected:
        problems.append(
            Problem("this example expects nothing", example.place, "add `expect: legal` or `expect: illegal`")
        )
    try:
        position = normalised({"rack": "", **fields})
        table = position.get("table", "")
        state_for(game, {**position, "table": arranged(game, position) if is_loose(game, table) else table})
    except RulekitError as failure:
        problems += _at_example(failure, example).problems
    try:
        game.read_table(fields.get("after", ""))
    except RulekitError as failure:
        problems += _at_example(failure.about("after"), example).problems
    if problems:
        raise RulekitError(*problems)
    return position, expected


def _field_problems(game: Game, key: str, text: str, place: Place, earlier: Container[str]) -> Iterator[Problem]:
    known = [*keys_of(game), "expect", "best", *_results(game)]
    if key not in known:
        yield Problem(f"an example of {game.rules.name} has no key `{key}`", place, suggest(key, known))
    elif key in earlier:
        yield Problem(f"this example gives `{key}` twice", place, "remove one")
    elif key == "expect":
        if not (match := _EXPECT.fullmatch(" ".join(canonical(text).split()))):
            yield Problem(f"`expect` cannot be `{text[:40]}`", place, "write legal, illegal, or illegal and a rule")
        elif match[2] and (rule := match[2].split()[-1]) not in _rules(game):
            yield Problem(f"no rule is named `{rule}`", place, suggest(rule, _rules(game)))


def _at_example(failure: RulekitError, example: Example) -> RulekitError:
    problem = failure.problems[0]
    places = {key: place for key, _, place in example.fields}
    place = problem.place or places.get(problem.key, example.place)
    if problem.word and not problem.place:
        at = place.text.lower().find(problem.word, place.column + place.width - 1)
        if at >= 0:
            place = evolve(place, column=at + 1, width=len(problem.word))
    return RulekitError(evolve(problem, place=place))


def failure_of(game: Game, example: Example) -> Problem | None:
    try:
        position, expected = read(game, example)
        wrong = next(_mismatches(game, position, expected), None)
    except RulekitError as failure:
        return _at_example(failure, example).problems[0]
    return Problem(wrong, example.place) if wrong else None


def _mismatches(game: Game, position: Position, expected: dict[str, str]) -> Iterator[str]:
    if "best" in expected and str((play := questions.solve(game, position)).tiles) != expected["best"]:
        yield f"the best play lays {play.tiles} tiles ({play.after}), not {expected['best']}"
    if expected.keys() == {"best"}:
        return
    verdict = questions.judge(game, position)
    match = _EXPECT.fullmatch(expected.get("expect", "legal"))
    assert match
    refusal = f"{verdict.rule} ({verdict.at}) refuses it: {verdict.why}"
    if verdict.legal != bool(match[1]):
        yield "expected illegal, but it is legal" if verdict.legal else f"expected legal, but {refusal}"
    rule = match[2] and match[2].split()[-1]
    if (
        rule
        and rule != verdict.rule
        and not (_rules(game)[rule].kind == "forbid" and str(_rules(game)[rule].place) == verdict.at)
    ):
        yield f"expected {rule} to refuse it, but {refusal}"
    for name in _results(game):
        if name in expected and _words(expected[name]) != _words(found := as_text(verdict.results.get(name))):
            yield f"expected `{name}` to be {expected[name]}, but it is {found}"


def _words(text: str) -> list[object]:
    return [TRUTHS.get(word, word) for word in re.findall(r"-?[\w.]+", text)]


def unexercised(rules: Rules) -> list[Statement]:
    """The file's own rules that could be taken out with every example still passing."""
    own = [each for each in rules.statements if each.place.file in rules.files]
    passing = [example for example in rules.examples if not failure_of(game_of(rules), example)]
    return [each for each in own if each.kind not in _NO_RULES and not _is_exercised(rules, each, passing)]


def _is_exercised(rules: Rules, statement: Statement, passing: list[Example]) -> bool:
    others = [each for each in rules.statements if each is not statement]
    for stand_in in _stand_ins(rules, statement):
        try:
            game = game_of(from_data(evolve(rules, statements=(*others, *stand_in)).as_data()))
        except RulekitError:
            continue
        if any(failure_of(game, example) for example in passing):
            return True
    return False


def _stand_ins(rules: Rules, statement: Statement) -> list[tuple[Statement, ...]]:
    """What could be there in a rule's place: what it overrides, or nothing, or else values next to its own."""
    older = [each.statement for each in rules.inherited.values() if each.statement.name == statement.name != ""]
    if older or statement.kind != "setting":
        return [tuple(each for each in older if each.kind != "drop")]
    value = statement.parts[0]
    near = [int(value.word) + 1, int(value.word) - 1] if value.kind == "number" else [f"({value}) + 1"]
    values = [*known_settings()[statement.name][0].kind.words, *near]
    return [(evolve(statement, text=f"{statement.name}: {each}"),) for each in values]
