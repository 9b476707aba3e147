"""Warnings about conditions, and parts of conditions, that can never hold."""

from collections.abc import Iterator

from rulekit.authoring.dead_rules.counters import fix_for_reset_each_deal
from rulekit.authoring.dead_rules.flow import GOING_OUT, Flow, Site
from rulekit.base.english import listed
from rulekit.base.errors import Place, Problem, warning
from rulekit.engine import Game
from rulekit.language.expressions import Formula
from rulekit.language.syntax import Node
from rulekit.language.values import TRUTHS
from rulekit.language.variables import Type
from rulekit.rummy.actions import Draw
from rulekit.rummy.counters import counters_of
from rulekit.rummy.discard_actions import TAKEN, Take
from rulekit.rummy.matches import DEAL_NUMBER

_NEVER = {
    "on": "this trigger never fires",
    "action": "this action is never allowed",
    "forbid": "this rule forbids nothing",
    "end": "this rule never ends a deal",
    "redeal": "this rule never deals again",
    "match.until": "this never ends a match",
    "match.out": "nobody ever leaves the match",
}


def dead_conditions(game: Game, flow: Flow) -> Iterator[Problem]:
    possible = {test for site in flow.sites for test, is_possible in site.evaluation.tests.items() if is_possible}
    for site in flow.sites:
        formula = site.rule.formula
        if formula.type is Type.TRUTH and not site.can_hold:
            is_a_setting = site.rule.keyword == "setting"
            if not (is_a_setting and formula.text in TRUTHS):  # `no` is how a setting is turned off
                kind = site.rule.name if is_a_setting else site.rule.keyword
                result = _NEVER.get(kind, "this setting has no effect")
                message = f"{result}, because `{formula.text[:80]}` is never true"
                yield _with_reason(game, site, formula.syntax, message, site.rule.place)
            continue
        for test in site.evaluation.tests:
            if test not in possible and _followed_names(game, formula, test.node):
                message = f"`{str(test.node)[:80]}` is {'never' if test.truth else 'always'} true"
                yield _with_reason(game, site, test.node, message, test.place)


def _followed_names(game: Game, formula: Formula, node: Node) -> list[str]:
    """Return the counters, and the number of the deal, that a part of a formula uses."""
    uses = formula.vocabulary.uses(node, *formula.scopes)
    return [name for name in dict.fromkeys([*counters_of(game), DEAL_NUMBER]) if name in uses]


def _with_reason(game: Game, site: Site, node: Node, message: str, place: Place) -> Problem:
    """Return a warning that says which values the numbers of a condition can have, and what may have been meant."""
    formula = site.rule.formula
    names = _followed_names(game, formula, node)
    counters = counters_of(game)
    spans = {name: site.evaluation.span(Node("name", name, node.place), site.seen or {}) for name in names}
    if spans:
        message += ": here " + listed((f"`{name}` is {span}" for name, span in spans.items()), "and")

    fixes = [fix_for_reset_each_deal(game, counters[name]) for name in names if name in counters]
    if DEAL_NUMBER in names and DEAL_NUMBER not in counters:
        fixes.append("a match must have more deals for that: set `match.deals`")
    if "rack" in formula.uses and site.rule.subject in game.verbs:
        fixes.append(f"`rack` is as it was before the action: for a rack that becomes empty, use `on {GOING_OUT}`")
    if TAKEN.name in formula.uses and site.rule.subject == Take.verb:
        fixes.append("`taken` is still empty here: the tile that is being taken is `tile`, as in `tile.joker`")
    if "pool" in formula.uses and site.rule.subject == Draw.verb:
        fixes.append("`pool` is as it was before the draw: use `on turn-end when pool = 0`")
    return warning(message, place, next(filter(None, fixes), "correct the condition, or remove it"))
