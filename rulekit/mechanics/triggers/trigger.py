"""One trigger, and how it is read from its statement."""

from collections.abc import Mapping, Sequence

from attrs import frozen

from rulekit.base.english import listed
from rulekit.base.errors import Place, Problem, RulekitError, error, nearest, suggest
from rulekit.engine import Moment
from rulekit.language.component import Component
from rulekit.language.expressions import Formula, Vocabulary
from rulekit.language.registry import installed
from rulekit.language.syntax import Node, Statement
from rulekit.language.variables import Type
from rulekit.rummy.conditions import Cause, causes
from rulekit.rummy.effects import Effect, Triggering, Words, added_events, known_effects, known_events
from rulekit.rummy.subjects import action_scopes, own_scope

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
    """A rule that acts: an `on` statement, or the effects of an `action`, whose event is that action's own scope."""

    keyword: str
    name: str
    event: str
    condition: Formula
    effects: tuple[Effect, ...]
    message: str
    place: Place
    occasion: str  # when it fires, in words

    @property
    def label(self) -> str:
        return self.name or str(self.place)

    @property
    def metric(self) -> str:
        return f"{'trigger' if self.keyword == 'on' else self.keyword}_{self.name.replace('-', '_')}"

    @property
    def in_words(self) -> str:
        condition = "" if self.condition.text == "yes" else f", if {self.condition.in_words}"
        return f"{self.occasion}{condition}: {'; '.join(each.in_words for each in self.effects)}"

    @property
    def formulas(self) -> list[Formula]:
        return [self.condition, *(formula for effect in self.effects for formula in effect.formulas)]

    def causes(self, fires: bool) -> tuple[Cause, ...]:
        """Return the causes for which a play fires the trigger or, if `fires` is false, does not fire it."""
        syntax = self.condition.syntax
        return causes(syntax if fires else Node("unary", "not", syntax.place, (syntax,)), self.condition.vocabulary)


def read_trigger(statement: Statement, vocabulary: Vocabulary, mechanics: Sequence[type[Component]]) -> Trigger:
    event, *rest = statement.parts
    events = known_events(mechanics, vocabulary.statements)
    if event.word not in events:
        raise error(f"there is no event `{event.word[:60]}` in this game", event.place, _fix_for(event.word, events))
    condition, effects, message = read_body(statement, rest, vocabulary, events[event.word], mechanics)

    is_own_action = events[event.word][0] == own_scope(event.word)
    usual = f'when a player takes the action "{event.word}"' if is_own_action else f"when a player {event.word}s"
    occasion = (_WHEN | added_events(mechanics)).get(event.word, usual)
    return Trigger("on", statement.name, event.word, condition, effects, message, statement.place, occasion)


def read_body(
    statement: Statement,
    parts: list[Node],
    vocabulary: Vocabulary,
    scopes: tuple[str, ...],
    mechanics: Sequence[type[Component]],
) -> tuple[Formula, tuple[Effect, ...], str]:
    """Return the condition, the effects and the message with which a trigger or an action ends."""
    condition = Node("name", "yes", statement.place) if parts[0].kind == "effect" else parts.pop(0)
    written, message = _split_off_message(parts)
    problems: list[Problem] = []
    effects = []
    for node in written:
        try:
            effects.append(_read_effect(node, vocabulary, scopes, mechanics))
        except RulekitError as failure:
            problems += failure.problems
    try:
        formula = vocabulary.formula(condition, Type.TRUTH, *scopes)
    except RulekitError as failure:
        problems += failure.problems
    if problems:
        raise RulekitError(*problems)
    return formula, tuple(effects), message


def _fix_for(word: str, events: Mapping[str, object]) -> str:
    """Return the fix to suggest for an unknown event."""
    for name, mechanic in installed().items():
        if word in action_scopes([mechanic]):
            return f"it belongs to a mechanic that is not in use, such as `{name}`: {suggest('', events)}"
    if word in ("out", "go-out", "goes-out", "win", "rummikub") or nearest(word, ["going-out"]):
        return "did you mean `going-out`?"
    if word.startswith("match"):
        return "write `on deal-start when deal-number = 1` for the start of a match, or use a `match counter`"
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
    node: Node, vocabulary: Vocabulary, scopes: tuple[str, ...], mechanics: Sequence[type[Component]]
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
    event = scopes[0]
    if kind.needs_play and event == Moment.DEAL_END:
        fix = "use `on going-out`, which comes while the deal can still go on"
        raise error(f"`{kind.verb}` cannot be used on `{event}`", node.place, fix)
    if kind.needs_a_turn and event in FOR_EVERY_SEAT:
        raise error(f"`{kind.verb}` cannot be used on `{event}`", node.place, "use it on an action, or on `turn-end`")
    effect = kind.read(words)
    if not any(owner in mechanics for owner in owners):
        raise error(
            f"`{kind.verb}` belongs to a mechanic that is not in use", node.place, f"add `use {owners[0].name}`"
        )
    return effect
