"""Loads a variant as checked rules, and makes the game that runs those rules with the solver."""

import os
import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from rulekit import solver
from rulekit.base.arguments import PATH, require
from rulekit.base.errors import Problem, RulekitError
from rulekit.engine import Game
from rulekit.language.citing import shipped
from rulekit.language.resolve import Resolver
from rulekit.language.rules import Rules, compile_rules
from rulekit.language.syntax import Statement
from rulekit.language.values import as_typed

Variant = str | os.PathLike[str] | Rules
Settings = Mapping[str, Any] | Iterable[str]

_LOOKS_LIKE_TEXT = re.compile(r"\n|\bextends\s")
_TEXT_FILE = "<text>"


@lru_cache(256)
def game_of(rules: Rules) -> Game:
    """Return the game that runs some rules. Equal rules share one game."""
    return Game(rules, solver.solve)


def load(variant: Variant, settings: Settings = ()) -> Rules:
    """Compile a shipped name, a path, several joined by `+`, or the text of a variant file.

    `settings` are applied last, as `--set` is.
    """
    if isinstance(variant, Rules):
        if settings:
            raise RulekitError("settings cannot be applied to compiled rules; give the variant's name or path instead")
        return variant
    require(PATH, variant=variant)
    spec = os.fspath(variant)
    if spec in shipped() and not settings:
        return _shipped(spec)
    return _loaded(spec, settings)


def is_text(variant: Variant) -> bool:
    """Return whether a variant is given as the text of a file, and not by its name."""
    return isinstance(variant, str) and bool(_LOOKS_LIKE_TEXT.search(variant)) and not os.path.exists(variant)


def with_changes(rules: Rules, added: Iterable[str] = (), removed: Iterable[Statement] = ()) -> Rules:
    """Return the rules with some lines removed and others added. An added line replaces one of the same name."""
    return playable(rules.changed(added, removed))


def playable(rules: Rules) -> Rules:
    """Return the rules if they can work together. Otherwise raise their errors."""
    if errors := mechanics_problems(game_of(rules)):
        raise RulekitError(*errors)
    return rules


def mechanics_problems(game: Game) -> list[Problem]:
    return [problem for mechanic in game.mechanics for problem in mechanic.problems(game)]


@cache
def _shipped(name: str) -> Rules:
    return _loaded(name, ())


def _loaded(spec: str, settings: Settings) -> Rules:
    rules, problems = compiled(spec, settings, Resolver())
    errors = [problem for problem in problems if problem.severity == "error"]
    if errors or not rules:
        raise RulekitError(*errors)
    return rules


def setting_lines(settings: Settings) -> list[str]:
    """Return settings as lines such as `deal=12`."""
    if isinstance(settings, Mapping):
        return [f"{name}={as_typed(value)}" for name, value in settings.items()]
    if not settings:
        return []
    if isinstance(settings, Iterable) and not isinstance(settings, str):
        lines = list(settings)
    else:
        lines = [settings]
    for line in lines:
        require((str, "a mapping, or lines such as `deal=12`"), settings=line)
    return lines


def compiled(spec: str, settings: Settings, resolver: Resolver) -> tuple[Rules | None, list[Problem]]:
    """Return a variant's rules, or None if they cannot be built, and its problems in the order of their lines."""
    if is_text(spec) and Path(spec) not in resolver.unsaved:
        path = os.path.abspath(_TEXT_FILE)
        resolver.unsaved[Path(path)] = spec
        spec = path
    resolved = resolver.resolve(spec, setting_lines(settings))
    problems = resolver.problems
    is_buildable = resolver.whole and not any(binding.rivals for binding in resolved.bindings.values())
    rules = compile_rules(resolved, problems) if is_buildable else None
    if rules:
        problems += mechanics_problems(Game(rules, solver.solve))
    return rules, in_order(problems)


def in_order(problems: Iterable[Problem]) -> list[Problem]:
    """Return problems sorted by their place, without repeats."""

    def line(problem: Problem) -> tuple[str, int, int]:
        return (problem.place.file, problem.place.line, problem.place.column) if problem.place else ("", 0, 0)

    return sorted(dict.fromkeys(problems), key=line)
