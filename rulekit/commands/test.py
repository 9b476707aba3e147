"""The `test` command."""

import shlex
from typing import Any

import click

from rulekit.authoring.checking import checked
from rulekit.authoring.examples import failure_of, unexercised, unfired
from rulekit.authoring.idle import IdleRules, idle_rules
from rulekit.base.english import counted
from rulekit.base.errors import RulekitError
from rulekit.commands.options import NO, print_json, set_and_json, variant_argument
from rulekit.documents.layout import wrapped
from rulekit.language.resolve import Resolver
from rulekit.language.rules import Rules
from rulekit.language.syntax import Statement
from rulekit.loading import game_of
from rulekit.terminal.output import report, say

_BOTS_FINISH = "Bots that sometimes choose at random can finish their deals."


@click.command("test")
@variant_argument("variants", nargs=-1, required=True)
@click.option("--seed", type=int, default=0, show_default=True, help="The same seed tries the same cases.")
@click.option(
    "--runs",
    type=click.IntRange(0),
    default=25,
    show_default=True,
    help="How many random deals to try for each general check. With 0, only the examples are run.",
)
@set_and_json
def test_command(variants: tuple[str, ...], seed: int, runs: int, settings: tuple[str, ...], as_json: bool) -> None:
    """Test a variant on its own examples, and on random deals.

    The random deals make checks that every variant must pass, such as that no tile is lost and that every
    deal ends.

    The exit status is 1 if any test fails.

    \b
    Examples:
      rulekit test kitchen.rules
      rulekit test classic --set run.min=4 --runs 200 --seed 7
    """
    results = {variant: _test(variant, settings, seed, runs, quiet=as_json) for variant in variants}
    passed = all(result["passed"] for result in results.values())
    if as_json:
        print_json({"passed": passed, "variants": results})
    if not passed:
        raise SystemExit(NO)


def _test(variant: str, settings: tuple[str, ...], seed: int, runs: int, quiet: bool) -> dict[str, Any]:
    """Test one variant, and return the result as `--json` prints it. Unless `quiet`, print each test as it ends."""

    def show(*lines: str) -> None:
        if not quiet:
            say(*lines)

    def outcome(name: str, failure: str | None) -> dict[str, Any]:
        show(*wrapped(name, " " * 8, "  FAIL  " if failure else "  ok    "))
        show(*(f"        {line}" for line in (failure or "").splitlines()))
        return {"name": name, "passed": not failure, "failure": failure}

    rules, problems = checked(variant, settings, Resolver())
    if problems:
        report(problems)
    if not rules or any(problem.severity == "error" for problem in problems):
        return {"passed": False, "problems": [problem.row() for problem in problems]}
    game = game_of(rules)
    show(f"{variant}: {counted(len(rules.examples), 'example')}")
    examples = []
    for example in rules.examples:
        problem = failure_of(game, example)
        examples.append(outcome(example.title, str(problem) if problem else None))
    properties = []
    if runs:
        from rulekit.authoring.properties import run_properties

        show(f"{variant}: general checks")
        repeat = _how_to_repeat(rules, seed, runs)
        for claim, why in run_properties(game, seed, runs):
            properties.append(outcome(claim, f"{why}\n{repeat}" if why else None))
    is_joined = "+" in rules.name
    unexercised_rules = [] if is_joined else _rows(unexercised(rules))
    if unexercised_rules:
        which = "example" if all(each["passed"] for each in examples) else "passing example"
        show(f"No {which} exercises:", *(f"  {each['at']}  {each['rule']}" for each in unexercised_rules))
    unfired_triggers = [] if is_joined else _rows(unfired(rules))
    if unfired_triggers:
        show("No example fires:", *(f"  {each['at']}  {each['rule']}" for each in unfired_triggers))
    idle = IdleRules([], 0, 0)
    if runs and all(each["passed"] for each in properties):  # otherwise the bots may be unable to finish a deal
        try:
            idle = idle_rules(rules, seed, runs)
        except RulekitError as failure:
            properties.append(outcome(_BOTS_FINISH, f"{failure}\n{_how_to_repeat(rules, seed, runs)}"))
        show(*_idle_lines(idle))

    failed = [each for each in examples + properties if not each["passed"]]
    show(f"{len(failed)} failed." if failed else "All passed.")
    return {
        "passed": not failed,
        "examples": examples,
        "properties": properties,
        "unexercised": unexercised_rules,
        "unfired": unfired_triggers,
        "idle": [str(each.place) for each in idle.statements],
        "played": {"deals": idle.deals, "matches": idle.matches},
    }


def _how_to_repeat(rules: Rules, seed: int, runs: int) -> str:
    return f"Repeat it with: rulekit test {shlex.join(rules.arguments)} --seed {seed} --runs {runs}"


def _idle_lines(idle: IdleRules) -> list[str]:
    if not idle.deals:
        return []
    played = counted(idle.deals, "deal")
    if idle.matches:
        played += f" from {counted(idle.matches, 'match')}"
    if not idle.statements:
        return [f"Each of the file's rules had an effect in {played}."]
    heading = f"These rules changed nothing in {played}. That is not a failure, but they may be mistakes:"
    return [*wrapped(heading), *(f"  {each.place}  {each.text}" for each in idle.statements)]


def _rows(statements: list[Statement]) -> list[dict[str, str]]:
    return [{"at": str(each.place), "rule": each.text} for each in statements]
