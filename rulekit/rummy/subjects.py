"""What a rule can be about: an action, the opening or a meld."""

from collections.abc import Iterable, Iterator, Sequence

from rulekit.base.english import as_sentence
from rulekit.base.errors import Place
from rulekit.engine import BaseMechanic, Sentence, State
from rulekit.language.component import Component
from rulekit.language.expressions import Formula
from rulekit.language.syntax import Statement
from rulekit.rummy.actions import Play, TableChange
from rulekit.rummy.opening import has_opened

_HEADINGS = {
    "deal-start": "Setting up",
    "meld": "Melds",
    "opening": "The opening",
    "timeout": "The clock",
    "going-out": "The end of a deal",
    "deal-end": "Scoring",
}


def action_scopes(
    mechanics: Iterable[type[Component]], statements: Sequence[Statement] = ()
) -> dict[str, tuple[str, ...]]:
    """Return each action that a rule can be about, with the scopes that its condition sees."""
    scopes: dict[str, tuple[str, ...]] = {}
    for mechanic in mechanics:
        if not issubclass(mechanic, BaseMechanic):
            continue
        for action in mechanic.actions:
            scopes[action.verb] = ("play" if issubclass(action, TableChange) else action.verb, "seat")
        for action in mechanic.own_actions(statements):
            scopes.setdefault(action.verb, (own_scope(action.verb), "seat"))
        if mechanic.name == "opening":
            scopes["opening"] = ("play", "seat")
    return scopes


def own_scope(verb: str) -> str:
    """Return the scope of an action that a variant declares. No other scope has a space in its name."""
    return f"action {verb}"


def covers(subject: str, verb: str, state: State) -> bool:
    """Return whether a rule about `subject` applies when the seat to move takes an action with this verb."""
    if subject == "opening":
        return verb == Play.verb and not has_opened(state, state.seat)
    return subject == verb


def rule_sentences(subject: str, words: str, exact: str, place: Place, *formulas: Formula) -> Iterator[Sentence]:
    """Yield a rule for the sheet, under the heading of its subject.

    If the author gave the rule a message, the sheet shows those `words`, and the `exact` rule goes in the small print.
    """
    heading = _HEADINGS.get(subject, "A turn")
    if words:
        yield Sentence(as_sentence(words), (place,), heading=heading)
    yield Sentence(as_sentence(exact), (place,), small=bool(words), heading=heading, formulas=formulas)
