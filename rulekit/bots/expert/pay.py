"""Weighs the expert's plan against what a variant's triggers and counters pay."""

from rulekit.bots.options import other_plays, play_in
from rulekit.bots.stakes import counter_gains
from rulekit.bots.view import View
from rulekit.engine import Candidate
from rulekit.rummy.counters import counters_of
from rulekit.rummy.effects import A_POINT, TriggerRunner
from rulekit.rummy.house_rules import conditions_of

# The cost of choosing something other than the planned choice lies in this range. The unit is one tile laid.
_LEAST_COST = 1.0
_MOST_COST = 9.0


def is_declared_action(view: View, candidate: Candidate) -> bool:
    """Return whether a candidate is an action that the variant's file declares.

    The expert knows nothing about such an action except the mechanics' advice.
    """
    return any(rule.name == candidate.actions[0].verb for rule in conditions_of(view.game, "action"))


def best_paid(view: View, planned: Candidate, choices: list[Candidate]) -> Candidate:
    """Return the planned choice, unless another gains enough more from triggers and counters to be worth the change."""
    if not view.game.provider(TriggerRunner):
        return planned
    options = list(dict.fromkeys([planned, *choices, *_further_plays(view, choices)]))
    if len(options) == 1:
        return planned
    stakes = {option: view.at_stake(option) for option in options}
    counters = dict(zip(options, counter_gains(view, options), strict=True))

    def cost(option: Candidate) -> float:
        if is_declared_action(view, option) or is_declared_action(view, planned):
            return _LEAST_COST
        advised_loss = (planned.worth - stakes[planned]) - (option.worth - stakes[option])
        return min(_MOST_COST, max(_LEAST_COST, advised_loss))

    def merit(option: Candidate) -> float:
        # The advice on a declared action already counts its rewards, and knows when it must not be repeated.
        paid = stakes[option]
        if is_declared_action(view, option):
            paid = min(0, paid)
        paid += A_POINT * counters[option]
        return paid if option == planned else paid - cost(option)

    return max(options, key=merit)


def _further_plays(view: View, choices: list[Candidate]) -> list[Candidate]:
    """Return the plays besides those offered, if the size or the kind of a play may change what it pays."""
    most = next(filter(play_in, choices), None)
    if not most or len(most.actions) > 1:
        return []
    game = view.game
    has_rules_on_plays = any(rule.subject in ("play", "opening") for rule in conditions_of(game, "on"))
    may_matter = bool(counters_of(game)) or view.at_stake(most) < 0
    return other_plays(view, most) if has_rules_on_plays and may_matter else []
