"""Every error and warning in a variant."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from rulekit.authoring.dead_rules import dead_rules
from rulekit.authoring.sentences import stray_notes
from rulekit.authoring.slow_rules import slow_rules
from rulekit.base.errors import Problem, RulekitError
from rulekit.engine import Game
from rulekit.language.citing import is_shipped
from rulekit.language.resolve import Resolver
from rulekit.language.rules import Rules
from rulekit.loading import Settings, compiled, game_of, in_order, mechanics_problems
from rulekit.positions import examples


def check(spec: str, settings: Settings = (), unsaved: Mapping[Path, str] | None = None) -> list[Problem]:
    """Return every error and warning in a variant. `unsaved` holds an editor's text for some files."""
    return checked(spec, settings, Resolver(unsaved))[1]


def checked(spec: str, settings: Settings, resolver: Resolver) -> tuple[Rules | None, list[Problem]]:
    """Return a variant's rules, or None if they do not compile, and its errors and warnings."""
    rules, problems = compiled(spec, settings, resolver)
    if rules and not mechanics_problems(game_of(rules)):
        game = game_of(rules)
        problems += _warnings_of_mechanics(game)
        if not any(problem.severity == "error" for problem in problems):  # a rule with an error has not been compiled
            warned_of = {str(problem.place) for problem in problems}
            further = [*dead_rules(game), *slow_rules(game), *stray_notes(rules)]
            problems += [each for each in further if str(each.place) not in warned_of]
        for _, failure in examples.unreadable_examples(game, rules.examples):
            problems += failure.problems
    own = rules.files if rules else ()
    return rules, in_order(each for each in problems if each.severity == "error" or _is_users(each, own))


def _warnings_of_mechanics(game: Game) -> Iterator[Problem]:
    for mechanic in game.mechanics:
        try:
            yield from mechanic.find_warnings(game)
        except RulekitError as failure:  # a formula that fails as it is tried out
            yield from failure.problems


def _is_users(problem: Problem, own: tuple[str, ...]) -> bool:
    """Return whether a problem is for the user to fix. One that lies in a shipped parent is not."""
    return not problem.place or problem.place.file in own or not is_shipped(problem.place.file)
