"""Runs a file's examples."""

import re
from collections.abc import Iterator

from attrs import evolve

from rulekit import referee
from rulekit.engine import Game, Position
from rulekit.errors import Problem, RulekitError, error, suggest
from rulekit.language.registry import known_settings
from rulekit.language.rules import Rules, from_data
from rulekit.language.syntax import Example, Statement, canonical
from rulekit.language.values import TRUTHS, as_text
from rulekit.loading import game_of
from rulekit.positions import keys_of, normalised, state_for

_EXPECT = re.compile(r"(legal)|illegal(?:[\s,:(]+(?:(?:by|because|under)\s+)?([\w.-]+(?:\s+[\w-]+)?)\)?)?")


def _results(game: Game) -> list[str]:
    return ["scores", *(name for mechanic in game.mechanics for name in mechanic.results if name not in mechanic.keys)]


def _rules(game: Game) -> dict[str, Statement]:
    """What may follow `illegal`: a setting, a mechanic, `forbid`, or the name of one."""
    named = {each.name: each for each in game.rules.statements if each.name and each.kind != "define"}
    return named | {each.kind: each for each in game.rules.statements if each.kind == "forbid"}


def read(game: Game, example: Example) -> tuple[Position, dict[str, str]]:
    """An example's position and what it expects, if both make sense."""
    fields, known = dict[str, str](), [*keys_of(game), "expect", "best", *_results(game)]
    for key, text, place in example.fields:
        if key not in known:
            raise error(f"an example of {game.rules.name} has no key `{key}`", place, suggest(key, known))
        if key in fields:
            raise error(f"this example gives `{key}` twice", place, "remove one")
        fields[key] = " ".join(canonical(text).split()) if key not in keys_of(game) else text
        if key == "expect":
            if not (match := _EXPECT.fullmatch(fields[key])):
                raise error(f"`expect` cannot be `{text[:40]}`", place, "write legal, illegal, or illegal and a rule")
            if match[2] and (rule := match[2].split()[-1]) not in _rules(game):
                raise error(f"no rule is named `{rule}`", place, suggest(rule, _rules(game)))
    expected = {key: text for key, text in fields.items() if key not in keys_of(game)}
    if not expected:
        raise error("this example expects nothing", example.place, "add `expect: legal` or `expect: illegal`")
    try:
        position = normalised({"rack": "", **fields})
        state_for(game, position)
        key = "after"
        game.read_table(position.get(key, ""))
    except RulekitError as failure:
        raise _at_example(failure, example, key) from None
    return position, expected


def _at_example(failure: RulekitError, example: Example, likely: str = "") -> RulekitError:
    problem = failure.problems[0]
    places = {key: place for key, _, place in example.fields}
    named = [key for key in places if f"`{key}`" in problem.message or problem.message.startswith(f"the {key} ")]
    return RulekitError(evolve(problem, place=problem.place or places.get([*named, likely][0], example.place)))


def failure_of(game: Game, example: Example) -> Problem | None:
    try:
        position, expected = read(game, example)
        wrong = next(_mismatches(game, position, expected), None)
    except RulekitError as failure:
        return _at_example(failure, example).problems[0]
    return Problem(wrong, example.place) if wrong else None


def _mismatches(game: Game, position: Position, expected: dict[str, str]) -> Iterator[str]:
    if "best" in expected and str((play := referee.solve(game, position)).tiles) != expected["best"]:
        yield f"the best play lays {play.tiles} tiles ({play.after}), not {expected['best']}"
    if expected.keys() == {"best"}:
        return
    verdict = referee.judge(game, position)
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
    own = [
        each for each in rules.statements if each.place.file in rules.files and each.kind not in ("define", "always")
    ]
    return [each for each in own if each.kind != "use" and not _is_exercised(rules, each)]


def _is_exercised(rules: Rules, statement: Statement) -> bool:
    others = [each for each in rules.statements if each is not statement]
    passing = [example for example in rules.examples if not failure_of(game_of(rules), example)]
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
