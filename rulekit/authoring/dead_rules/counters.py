"""Warnings about counters, and about changes to them, that are of no use."""

from collections.abc import Iterator
from typing import NamedTuple

from attrs import evolve

from rulekit.authoring.dead_rules.flow import GOING_OUT, ChangeAt, Flow, Site
from rulekit.base.errors import Problem, warning
from rulekit.engine import Game, Moment
from rulekit.rummy.counters import Change, Counter, counters_of
from rulekit.rummy.house_rules import Condition, conditions_of
from rulekit.rummy.matches import DEAL_NUMBER

_FOLLOWED = ("on", "action", "forbid", "end", "redeal", "setting", "define", "counter", "shared", "match")
_ONCE_IN_A_DEAL = (Moment.DEAL_START, Moment.DEAL_END, GOING_OUT, "opening")


class _Written(NamedTuple):
    """A change, and the rule that makes it."""

    site: Site
    at: int
    change: Change


def _changes_of(counter: Counter, flow: Flow) -> list[_Written]:
    found = []
    for site in flow.sites:
        for at, effect in enumerate(site.rule.effects):
            if isinstance(effect, Change) and effect.counter.name == counter.name:
                found.append(_Written(site, at, effect))
    return found


def useless_counters(game: Game, flow: Flow) -> Iterator[Problem]:
    for name, counter in counters_of(game).items():
        changes = _changes_of(counter, flow)
        if not changes:
            value = "keeps its first value" if counter.start else "is always 0"
            fix = f"add a trigger, as in `on draw then add 1 to {name}`, or remove it"
            yield warning(f"nothing changes the counter `{name}`, so it {value}", counter.place, fix)

        if _is_read_elsewhere(game, name):
            continue
        if not _is_read(game, name, flow):
            fix = f"use it in a condition or a setting, as in `when {name} > 2`, or remove it"
            yield warning(f"nothing reads the counter `{name}`", counter.place, fix)
            continue
        for site, at, _ in changes:
            if site.can_hold and ChangeAt(site.rule.place, at) not in flow.read:
                yield _never_read(counter, site, changes)
        if len(changes) == 1:
            yield from _miscounted_deals(game, counter, changes[0])


def _is_read_elsewhere(game: Game, name: str) -> bool:
    """Return whether a counter is read by a kind of statement that the analysis does not follow, such as `always`."""
    others = [each for each in game.rules.statements if each.kind not in _FOLLOWED]
    names = [name, *(each.name for each in game.rules.statements if each.kind == "define" and each.mentions(name))]
    return any(statement.mentions(each) for statement in others for each in names)


def _is_read(game: Game, name: str, flow: Flow) -> bool:
    """Return whether any formula uses a counter, other than to work out that counter's own next value."""
    formulas = [each.start for each in counters_of(game).values() if each.start]
    for site in flow.sites:
        others = [each for each in site.rule.effects if not isinstance(each, Change) or each.counter.name != name]
        formulas += [site.rule.formula, *(formula for effect in others for formula in effect.formulas)]
    return any(name in formula.uses for formula in formulas)


def _never_read(counter: Counter, site: Site, changes: list[_Written]) -> Problem:
    message = f"nothing can read `{counter.name}` after this change"
    resets = [each.site.rule for each in changes if not each.change.sign and each.site is not site]
    if not counter.lasts_a_match and site.rule.subject in (Moment.DEAL_END, GOING_OUT):
        return warning(f"{message}, because it starts again in each deal", site.rule.place, _as_match_counter(counter))
    if not resets:
        return warning(message, site.rule.place, "make the change earlier than the rule that reads it, or remove it")
    fix = "change the order of the two rules, or remove one"
    if counter.lasts_a_match and resets[0].subject == Moment.DEAL_START:
        fix = f"to set it only as the match begins, write `{counter.keywords} {counter.name} starts at ...`"
    return warning(f"{message}, because it is set again first", site.rule.place, fix, (resets[0].place,))


def _miscounted_deals(game: Game, counter: Counter, only: _Written) -> Iterator[Problem]:
    """Yield a warning if a counter seems meant to count the deals, and does not."""
    rule = only.site.rule
    adds_a_constant = only.change.sign != 0 and not only.change.amount.uses
    is_all_that_happens = rule.formula.text == "yes" and len(rule.effects) == 1  # no condition, and no other effect
    if not (adds_a_constant and is_all_that_happens and rule.subject in (Moment.DEAL_START, Moment.DEAL_END)):
        return
    if not counter.lasts_a_match and rule.subject == Moment.DEAL_START:
        message = f"`{counter.name}` starts again in each deal, so this gives it the same value every time"
        yield warning(message, rule.place, fix_for_reset_each_deal(game, counter))
    elif counter.lasts_a_match and counter.is_shared:
        message = (
            f"`{rule.subject}` comes once for each player, so this changes `{counter.name}` several times in a deal"
        )
        yield warning(message, rule.place, f"to count the deals, use `{DEAL_NUMBER}`; otherwise add `when seat = 1`")


def _as_match_counter(counter: Counter) -> str:
    keywords = evolve(counter, lasts_a_match=True).keywords
    return f"to keep it from deal to deal, write `{keywords} {counter.name}`"


def fix_for_reset_each_deal(game: Game, counter: Counter) -> str:
    """Return the advice to make a counter last a match, or an empty string if that is unlikely to be what was meant.

    It is likely for a counter that changes only once in a deal, and starts again in the next.
    """
    rules = [rule for rule in conditions_of(game, "on", "action") if _changes(rule, counter)]
    if counter.lasts_a_match or not rules or any(rule.subject not in _ONCE_IN_A_DEAL for rule in rules):
        return ""
    if all(rule.subject == Moment.DEAL_START for rule in rules):
        return f"{_as_match_counter(counter)}. The number of the deal needs no counter: it is `{DEAL_NUMBER}`"
    return _as_match_counter(counter)


def _changes(rule: Condition, counter: Counter) -> bool:
    return any(isinstance(each, Change) and each.counter.name == counter.name for each in rule.effects)
