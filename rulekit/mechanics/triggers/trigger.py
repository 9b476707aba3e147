"""One trigger, and how it is read from its statement."""

from collections.abc import Mapping, Sequence

from attrs import field, frozen

from rulekit.base.errors import Place, Problem, RulekitError, error, listed, nearest, suggest
from rulekit.engine import Moment
from rulekit.language.component import Component
from rulekit.language.expressions import Formula, Vocabulary
from rulekit.language.registry import installed
from rulekit.language.syntax import Node, Statement
from rulekit.language.variables import Type
from rulekit.mechanics.triggers.aimed import DrawEffect
from rulekit.rummy.conditions import Cause, causes
from rulekit.rummy.effects import Effect, Triggering, Words, added_events, known_effects, known_events
from rulekit.rummy.house_rules import action_scopes

FOR_EVERY_SEAT = (Moment.DEAL_START, Moment.DEAL_END)
_WHEN = {
    "deal-start": "as a deal starts, for each player",
    "deal-end": "as a deal ends, for each player",
    "turn-start": "as a turn starts",
    "turn-end": "as a turn ends",
    "opening": "when a player opens",
    "pass": "when a player passes",
    "timeout": "when a player runs out of time",
}


@frozen
class Trigger:
    name: str
    event: str
    condition: Formula
    effects: tuple[Effect, ...]
    message: str
    place: Place
    in_words: str
    syntax: Node  # the syntax tree of the condition
    scopes: tuple[str, ...]
    vocabulary: Vocabulary = field(eq=False, repr=False)

    @property
    def label(self) -> str:
        return self.name or str(self.place)

    @property
    def metric(self) -> str:
        return f"trigger_{self.name.replace('-', '_')}"

    def causes(self, fires: bool) -> tuple[Cause, ...]:
        """Return the causes for which a play fires the trigger or, if `fires` is false, does not fire it."""
        node = self.syntax if fires else Node("unary", "not", self.syntax.place, (self.syntax,))
        return causes(node, self.vocabulary)


def read_trigger(statement: Statement, vocabulary: Vocabulary, mechanics: Sequence[type[Component]]) -> Trigger:
    event, *rest = statement.parts
    condition = Node("name", "yes", event.place) if rest[0].kind == "effect" else rest.pop(0)
    written, message = _split_off_message(rest)
    events = known_events(mechanics)
    if event.word not in events:
        raise error(f"there is no event `{event.word[:60]}` in this game", event.place, _fix_for(event.word, events))
    scopes = events[event.word]

    problems: list[Problem] = []
    effects = []
    for node in written:
        try:
            effects.append(_read_effect(node, event.word, vocabulary, scopes, mechanics))
        except RulekitError as failure:
            problems += failure.problems
    try:
        formula = vocabulary.formula(condition, Type.TRUTH, *scopes)
    except RulekitError as failure:
        problems += failure.problems
    if problems:
        raise RulekitError(*problems)

    when = (_WHEN | added_events(mechanics)).get(event.word) or f"when a player {event.word}s"
    if str(condition) != "yes":
        when += f", if {formula.in_words}"
    in_words = f"{when}: {'; '.join(each.in_words for each in effects)}"
    return Trigger(
        name=statement.name,
        event=event.word,
        condition=formula,
        effects=tuple(effects),
        message=message,
        place=statement.place,
        in_words=in_words,
        syntax=condition,
        scopes=scopes,
        vocabulary=vocabulary,
    )


def _fix_for(word: str, events: Mapping[str, object]) -> str:
    """Return the fix to suggest for an unknown event."""
    for name, mechanic in installed().items():
        if word in action_scopes([mechanic]):
            return f"it belongs to a mechanic that is not in use, such as `{name}`: {suggest('', events)}"
    if word == "meld":
        return "write `on play when any(... for m in melds)`"
    return suggest(word, events)


def _split_off_message(nodes: list[Node]) -> tuple[list[Node], str]:
    """Return the effects of a trigger, and its message, which may be empty."""
    *others, last = nodes
    if last.kind == "text":
        return others, last.word
    # After an effect such as `skip`, the grammar reads the message as the effect's amount.
    if [part.kind for part in last.parts] == ["text"]:
        return [*others, Node("effect", last.word, last.place)], last.parts[0].word
    return nodes, ""


def _read_effect(
    node: Node, event: str, vocabulary: Vocabulary, scopes: tuple[str, ...], mechanics: Sequence[type[Component]]
) -> Effect:
    known = known_effects()
    if node.word not in known:
        near = nearest(node.word, known)
        usages = listed(f"`{each.usage}`" for each in known.values())
        fix = f"did you mean `{near}`, as in `{known[near].usage}`?" if near else f"write one like {usages}"
        raise error(f"there is no effect `{node.word[:60]}`", node.place, fix)
    kind = known[node.word]
    owners = [each for each in installed().values() if issubclass(each, Triggering) and kind in each.effects]
    parts: dict[str, Node] = {}
    words = Words(node, parts, kind.usage, vocabulary, scopes)
    for part in node.parts:
        word = part.word if part.kind == "effect_part" else ""
        if word not in kind.parts or word in parts:
            raise words.wrong(f"`{kind.verb}` cannot be followed by `{word or str(part)[:40]}`", part)
        parts[word] = part.parts[0] if word else part
    lacks_a_turn = kind.needs_a_turn and event in FOR_EVERY_SEAT
    draws_too_late = kind is DrawEffect and event == Moment.DEAL_END
    if lacks_a_turn or draws_too_late:
        raise error(f"`{kind.verb}` means nothing on `{event}`", node.place, "use it on an action, or on `turn-end`")
    effect = kind.read(words)
    if not any(owner in mechanics for owner in owners):
        raise error(
            f"`{kind.verb}` belongs to a mechanic that is not in use", node.place, f"add `use {owners[0].name}`"
        )
    return effect
