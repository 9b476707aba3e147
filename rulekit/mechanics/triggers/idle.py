"""Warnings about triggers that can never fire, and about counters that are of no use."""

from collections.abc import Iterator, Sequence
from itertools import islice, product
from math import prod
from typing import Any

from attrs import evolve

from rulekit.base.errors import Problem, RulekitError, warning
from rulekit.engine import Game
from rulekit.language.expressions import LYING, Formula, Vocabulary
from rulekit.language.syntax import Node
from rulekit.language.variables import Scene, Type, Variable
from rulekit.mechanics.counters import Add, Change, Counter, counters_of
from rulekit.mechanics.triggers.trigger import Trigger
from rulekit.rummy.melds import has_melds, shapes_of
from rulekit.rummy.teams import player_counts, team_of

_MOST_TRIED = 30_000  # the most combinations of values on which a condition is tried
_LARGE = 10_000  # larger than any number that occurs in a deal


def idle_counters(game: Game, triggers: Sequence[Trigger]) -> Iterator[Problem]:
    for counter in counters_of(game):
        name = counter.name
        if not _changes(counter, triggers):
            fix = f"add a trigger, as in `on draw then add 1 to {name}`, or remove it"
            yield warning(f"nothing changes the counter `{name}`, so it is always 0", counter.place, fix)
        if not _is_read(game, counter, triggers):
            fix = f"use it in a condition or a setting, as in `when {name} > 2`, or remove it"
            yield warning(f"nothing reads the counter `{name}`", counter.place, fix)


def _changes(counter: Counter, triggers: Sequence[Trigger]) -> list[Change]:
    effects = (effect for trigger in triggers for effect in trigger.effects)
    return [each for each in effects if isinstance(each, Change) and each.counter.name == counter.name]


def _is_read(game: Game, counter: Counter, triggers: Sequence[Trigger]) -> bool:
    """Return whether a counter is mentioned anywhere other than where it is declared or changed."""
    spellings = (counter.name, f"seat.{counter.name}")
    mentions = [name for each in game.rules.statements for name in each.names() if name in spellings]
    declarations = [each for each in counters_of(game) if each.name == counter.name]
    changes = _changes(counter, triggers)
    in_own_changes = [each for each in changes if counter.name in each.amount.uses]
    return len(mentions) > len(declarations) + len(changes) + len(in_own_changes)


def never_firing(game: Game, triggers: Sequence[Trigger]) -> Iterator[Problem]:
    for trigger in triggers:
        if why := _why_never_fires(game, trigger, triggers):
            yield warning(f"this trigger never fires, because {why}", trigger.place, "mend it, or remove it")


def _why_never_fires(game: Game, trigger: Trigger, triggers: Sequence[Trigger]) -> str:
    """Return why a trigger can never fire, or an empty string if no reason is found.

    The parts of the condition that share their variables are tried together, on every value of those variables.
    """
    free = evolve(trigger.vocabulary, variables=tuple(_free(each) for each in trigger.vocabulary.variables))
    parts = [(node, free.formula(node, Type.TRUTH, *trigger.scopes)) for node in _parts(trigger.syntax, free)]
    variables = free.in_scope(*trigger.scopes)
    for node, formula in parts:
        together = [other for _, other in parts if other.uses <= formula.uses]
        if formula.uses & {LYING} or not formula.uses <= variables.keys():
            continue
        if any(variables[name].type is Type.MELDS for name in formula.uses):
            together = [formula]
        domains = {name: _values(game, trigger, triggers, variables[name], node) for name in formula.uses}
        if 0 < prod(map(len, domains.values())) <= _MOST_TRIED and not _can_hold(game, together, domains):
            return f"`{' and '.join(each.text for each in together)[:80]}` is never true"
    return ""


def _parts(node: Node, vocabulary: Vocabulary) -> list[Node]:
    """Return the parts of a condition that `and` joins."""
    if defined := vocabulary.definition(node):
        return _parts(defined, vocabulary)
    if (node.kind, node.word) == ("binary", "and"):
        return [each for part in node.parts for each in _parts(part, vocabulary)]
    return [node]


def _free(variable: Variable) -> Variable:
    """Return a variable that reads its value from the scene's subject, so that any value can be tried."""
    if variable.scope in ("tile", "meld", LYING):
        return variable
    return evolve(variable, get=lambda scene: scene.subject[variable.name])


def _can_hold(game: Game, formulas: list[Formula], domains: dict[str, Sequence[Any]]) -> bool:
    for values in product(*domains.values()):
        scene = Scene(game, subject=dict(zip(domains, values, strict=True)))
        try:
            if all(formula(scene) for formula in formulas):
                return True
        except RulekitError:
            return True
    return False


def _values(game: Game, trigger: Trigger, triggers: Sequence[Trigger], variable: Variable, part: Node) -> Sequence[Any]:
    """Return every value that a variable could have, and perhaps more, or nothing if they cannot be listed."""
    if (trigger.event, variable.name) == ("opening", "opened"):
        return [False]
    if variable.type is Type.TRUTH:
        return [False, True]
    if variable.type is Type.MELDS:
        return _single_melds(game, part)
    if variable.type is not Type.NUMBER:
        return []
    for counter in counters_of(game):
        if counter.name == variable.name:
            return _reachable_values(_changes(counter, triggers))
    counts = player_counts(game.rules)
    stock = len(game.tileset.tiles)
    known: dict[str, Sequence[int]] = {
        "players": counts,
        "seat": range(1, counts[-1] + 1),
        "team": [team_of(game, seat) + 1 for seat in range(counts[-1])],
        "round": range(1, game.rules["turn-limit"] + 1),
        "pool": range(stock + 1),
        "jokers": range(game.tileset.jokers + 1),
        "tiles": range(0 if trigger.event == "swap" else 1, stock + 1),
        "number": range(game.tileset.numbers + 1),
    }
    if variable.name in known:
        return known[variable.name]
    return range(0 if variable.name in ("points", "turns") else -_LARGE, _LARGE)


def _single_melds(game: Game, part: Node) -> list[Any]:
    """Return each possible meld in a list of its own, or nothing if such lists cannot decide this part.

    They can decide `any(...)` with a test that looks at only one meld at a time.
    """
    if (part.kind, part.word) != ("loop", "any") or not has_melds(game):
        return []
    body, item, _, *tests = part.parts
    names = [name for each in (body, *tests) for name in each.names()]
    if any(name.partition(".")[0] in ("melds", "touched", "table") or name == f"{item}.place" for name in names):
        return []
    shapes = shapes_of(game)
    return [[meld] for meld in islice(shapes.melds(shapes.faces, game.tileset.jokers), _MOST_TRIED + 1)]


def _reachable_values(changes: list[Change]) -> Sequence[int]:
    """Return every value that these changes could give a counter, and perhaps more."""
    if any(each.amount.uses for each in changes):
        return range(-_LARGE, _LARGE)
    steps = [each.amount(Scene(None)) for each in changes if isinstance(each, Add)]
    starts = [0, *(each.amount(Scene(None)) for each in changes if not isinstance(each, Add))]
    if not steps:
        return starts
    low = min(starts) if min(steps) >= 0 else -_LARGE
    high = max(starts) if max(steps) <= 0 else _LARGE
    return range(low, high + 1)
