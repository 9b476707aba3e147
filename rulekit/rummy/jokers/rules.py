"""The joker rules of a variant, as code outside their mechanic asks about them."""

from typing import Protocol

from rulekit.engine import BaseMechanic, Game
from rulekit.rummy.jokers.matching import Reading


class JokerRules(Protocol):
    @property
    def reading(self) -> Reading:
        """Return the values of the joker settings."""

    @property
    def in_steps(self) -> bool:
        """Return whether each step of a turn is judged by itself."""


def is_judged_in_steps(game: Game) -> bool:
    rules = game.provider(JokerRules)
    return rules is not None and rules.in_steps


def is_about_jokers(game: Game, rule: str | None) -> bool:
    """Return whether the rule that refused a turn is one of the joker settings."""
    rules = game.provider(JokerRules)
    return isinstance(rules, BaseMechanic) and rule in [each.name for each in rules.settings().values()]
