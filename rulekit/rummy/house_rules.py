"""Rules that ask a condition about an action or an event, such as `forbid` and `on`, as other code sees them."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from rulekit.base.errors import Place
from rulekit.engine import BaseMechanic, Game, State
from rulekit.language.component import Component
from rulekit.language.expressions import Formula
from rulekit.rummy.actions import Play, TableChange
from rulekit.rummy.opening import has_opened


class Condition(NamedTuple):
    """A formula that a rule asks whenever its subject comes up."""

    keyword: str  # of the rule's statement, such as `forbid`
    subject: str  # a verb, an event, `opening` or `meld`
    formula: Formula
    place: Place
    name: str = ""


class Conditions(Protocol):
    def conditions(self) -> Iterable[Condition]:
        """Return the conditions of this mechanic's rules."""


def conditions_of(game: Game, keyword: str) -> list[Condition]:
    """Return the conditions of a variant's statements that begin with a keyword."""
    everything = (each for mechanic in game.providers(Conditions) for each in mechanic.conditions())
    return [each for each in everything if each.keyword == keyword]


def action_scopes(mechanics: Iterable[type[Component]]) -> dict[str, tuple[str, ...]]:
    """Return each action that a rule can be about, with the scopes that its condition sees."""
    scopes: dict[str, tuple[str, ...]] = {}
    for mechanic in mechanics:
        if not issubclass(mechanic, BaseMechanic):
            continue
        for action in mechanic.actions:
            scopes[action.verb] = ("play" if issubclass(action, TableChange) else action.verb, "seat")
        if mechanic.name == "opening":
            scopes["opening"] = ("play", "seat")
    return scopes


def covers(subject: str, verb: str, state: State) -> bool:
    """Return whether a rule about `subject` applies when the seat to move takes an action with this verb."""
    if subject == "opening":
        return verb == Play.verb and not has_opened(state, state.seat)
    return subject == verb
