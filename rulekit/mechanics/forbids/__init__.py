"""House rules: `forbid SUBJECT when CONDITION "message"`."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from attrs import evolve, frozen

from rulekit.base.english import listed
from rulekit.base.errors import Place, Problem, RulekitError, error, suggest, warning
from rulekit.engine import (
    Action,
    Advice,
    BaseMechanic,
    Candidate,
    Game,
    Invariants,
    Prose,
    Refusal,
    Sentence,
    State,
    Wish,
    per_game,
)
from rulekit.language.component import Component
from rulekit.language.expressions import Formula, Vocabulary
from rulekit.language.own_settings import own_settings
from rulekit.language.registry import installed
from rulekit.language.syntax import Node, Statement
from rulekit.language.variables import Scene, Type, Variable
from rulekit.mechanics.forbids.constant import constant_answer
from rulekit.mechanics.forbids.dead_ends import leaves_another_action
from rulekit.rummy.actions import Play, TableChange
from rulekit.rummy.conditions import Cause, causes
from rulekit.rummy.house_rules import Condition, Conditions, conditions_of
from rulekit.rummy.melds import has_melds, shapes_of
from rulekit.rummy.search import Search, SolverHints
from rulekit.rummy.subjects import action_scopes, covers, rule_sentences
from rulekit.solver.objections import object_to
from rulekit.tiles.tile import Meld


@frozen
class Forbid:
    """One `forbid` statement, compiled."""

    subject: str
    condition: Formula
    message: str
    place: Place
    causes: tuple[Cause, ...]  # empty unless the rule is about a change to the table
    leaves_another_action: bool  # whether the player is sure to have another action whenever the condition holds

    @property
    def why(self) -> str:
        return self.message or self.in_words

    @property
    def in_words(self) -> str:
        return f"no {self.subject} is allowed when {self.condition.in_words}"


def _can_play(scene: Scene) -> bool:
    state = scene.game.suppose(scene.state, Play.phase, seat=scene.seat)
    return bool(scene.game.plays(state, Wish()).candidates)


def _can_play_instead(scene: Scene) -> bool:
    return _can_play(scene) and scene.game.turn_role.can_play_instead(scene.game, scene.state, scene.subject)


_CAN_PLAY = Variable("seat", "can-play", Type.TRUTH, "the player can play", _can_play, reads_rack=True)


@frozen(kw_only=True)
class Forbids(BaseMechanic, Advice, Conditions, Invariants, Prose, SolverHints):
    name = "forbids"
    precedence = 80
    heading = "A turn"
    grammar = """
        forbid: "forbid" [label] NAME "when" expression [STRING]
        %extend statement: forbid
    """
    statements = {"forbid": 'forbid meld when jokers > 1 "A meld holds one joker at most"'}
    variables = (_CAN_PLAY,)

    @classmethod
    def clause(cls, statement: Statement, vocabulary: Vocabulary, others: Iterable[type[Component]]) -> Forbid:
        subject, condition, *message = statement.parts
        names = {other.name for other in others}
        scopes = action_scopes(others, vocabulary.statements)
        if "melds" in names:
            scopes["meld"] = ("meld",)
        meld_variable = vocabulary.in_scope("meld").get(subject.word)
        if meld_variable and meld_variable.type is Type.TRUTH and subject.word not in scopes:
            fix = f"write `forbid meld when {subject.word} and {condition.within(3)[:60]}`"
            raise error(f"`{subject.word}` is a kind of meld, so the subject is `meld`", subject.place, fix)
        if subject.word not in scopes:
            raise _unknown_subject(subject, list(scopes))
        # Here `can-play` asks whether the player could play in place of the action that is forbidden.
        vocabulary = evolve(vocabulary, variables=(*vocabulary.variables, evolve(_CAN_PLAY, get=_can_play_instead)))
        formula = vocabulary.formula(condition, Type.TRUTH, *scopes[subject.word])
        circular = formula.uses & {"can-play", "can-open"}
        if circular and subject.word in ("play", "opening"):
            why = f"`{min(circular)}` cannot decide whether a play is allowed, because it depends on that answer"
            raise error(why, condition.place, "use it on another action, as in `forbid draw when can-play`")
        return Forbid(
            subject=subject.word,
            condition=formula,
            message=message[0].word if message else "",
            place=statement.place,
            causes=causes(condition, vocabulary) if "play" in scopes[subject.word] else (),
            leaves_another_action=leaves_another_action(condition, vocabulary),
        )

    def conditions(self) -> list[Condition]:
        return [Condition("forbid", rule.subject, rule.condition, rule.place) for rule in self.clauses]

    def find_warnings(self, game: Game) -> Iterator[Problem]:
        for rule in self.clauses:
            if has_melds(game):
                yield from _unprovable(rule)
            constant = constant_answer(game, rule.subject, rule.condition)
            settings = own_settings(game.rules.statements)
            uses_own_setting = any(name in settings for name in rule.condition.syntax.names())
            if constant is False and uses_own_setting:
                continue  # a setting of the author's own may turn a rule off on purpose
            if constant is False:
                message = "this condition is never true, so it forbids nothing"
                yield warning(message, rule.place, "fix it, or remove it")
            elif constant is True:
                message = f"this condition is always true, so it forbids every {rule.subject}"
                severity = "error" if rule.subject in ("meld", "play", "opening") else "warning"
                fix = "the condition must say when it is forbidden, not when it is allowed"
                yield Problem(message, rule.place, fix, (), severity)
            elif rule.subject in game.turn_role.last_resorts and not _has_way_out(game, rule):
                message = f"a player who may not {rule.subject}, and cannot play, may be left with no legal action"
                fix = f"write `forbid {rule.subject} when can-play and ...`, so that it holds only if they can play"
                yield warning(message, rule.place, fix)
            if rule.subject in ("discard", "pass") and _is_about_having_taken(rule):
                message = f"forbidding every {rule.subject} after a take does not make the player lay the tile"
                yield warning(message, rule.place, "write `discards.play-taken: yes`, or give it a condition")

    def check(self, game: Game, state: State, action: Action) -> Refusal | None:
        for rule in self.clauses:
            if rule.subject == "meld" and isinstance(action, TableChange):
                is_allowed = _meld_rule(game)
                if is_allowed and all(map(is_allowed, action.new)):  # This test is cached, so it comes first.
                    continue
                if meld := _forbidden_meld(game, rule, action.new):
                    return Refusal("forbid", rule.place, f"{rule.why} ({game.table_text((meld,))})", melds=(meld,))
            elif covers(rule.subject, action.verb, state) and rule.condition(Scene(game, state, state.seat, action)):
                given_up, _ = action.shows(state)
                return Refusal("forbid", rule.place, rule.why, tiles=given_up)
        return None

    def weigh(self, game: Game, state: State, candidate: Candidate) -> Candidate | None:
        first = candidate.actions[0]
        if self.clauses and not isinstance(first, Play) and self.check(game, state, first):
            return None
        return candidate

    def narrow(self, game: Game, state: State, search: Search) -> None:
        if not self.clauses:
            return
        search.meld_rule = _meld_rule(game)
        covering = [
            cause for rule in self.clauses if covers(rule.subject, search.kind.verb, state) for cause in rule.causes
        ]
        if search.meld_rule:
            search.plain = False
        object_to(search, covering, Scene(game, state, state.seat))

    def faults(self, game: Game, state: State) -> Iterator[str]:
        for rule in self.clauses:
            if rule.subject == "meld":
                valid_melds = filter(shapes_of(game).read, state.table)
                if meld := _forbidden_meld(game, rule, valid_melds):
                    yield f"{game.table_text((meld,))} is forbidden at {rule.place}: {rule.why}"

    def sentences(self, game: Game) -> Iterator[Sentence]:
        for rule in self.clauses:
            is_on_opening = rule.subject == Play.verb and rule.condition.text.startswith("not opened and ")
            subject = "opening" if is_on_opening else rule.subject
            yield from rule_sentences(subject, rule.message, rule.in_words, rule.place, rule.condition)
        if on_discards := tuple(rule.place for rule in self.clauses if rule.subject == "discard"):
            text = "A player who has no play, and may discard none of their tiles, ends the turn without a discard."
            yield Sentence(text, on_discards, ours=True, small=True)


def _unknown_subject(subject: Node, known: list[str]) -> RulekitError:
    """Return the error for a subject that this variant does not have."""
    word = subject.word
    for name, mechanic in installed().items():
        if issubclass(mechanic, BaseMechanic) and any(action.verb == word for action in mechanic.actions):
            message = f"`{word}` belongs to a mechanic that is not in use, such as `{name}`"
            return error(message, subject.place, suggest("", known))
    return error(f"`{word}` is not something that can be forbidden", subject.place, suggest(word, known))


def _is_about_having_taken(rule: Forbid) -> bool:
    """Return whether a rule's condition uses `taken`, and no other variable except perhaps `opened`."""
    uses = rule.condition.uses
    return "taken" in uses and uses <= {"taken", "opened"}


def _has_way_out(game: Game, rule: Forbid) -> bool:
    """Return whether a player who may not draw or pass under a rule is sure to have a play, or an own action."""
    conditions = [each.formula.text for each in conditions_of(game, "action")]
    return rule.leaves_another_action or "yes" in conditions or rule.condition.text in conditions


def _unprovable(rule: Forbid) -> Iterator[Problem]:
    """Yield a warning if the solver may be unable to prove that its play is the best under this rule."""
    if other := sorted({name for cause in rule.causes for name in cause.other}):
        names = listed((f"`{name}`" for name in other), "and")
        message = (
            f"the solver may not prove its play under this rule, because it does more than count or add up {names}"
        )
        fix = "if you can, test each tile or meld by itself and count them, or bots may be slow and miss plays"
        yield warning(message, rule.place, fix)


def _forbidden_meld(game: Game, rule: Forbid, melds: Iterable[Meld]) -> Meld | None:
    return next((meld for meld in melds if rule.condition(Scene(game, subject=meld))), None)


@per_game
def _meld_rule(game: Game) -> Callable[[Meld], bool] | None:
    """Return a cached test of whether a meld is allowed, or None if no rule forbids melds."""
    rules = [rule for rule in game.mechanic(Forbids).clauses if rule.subject == "meld"]

    @lru_cache(1 << 15)
    def is_allowed(meld: Meld) -> bool:
        return not any(_forbidden_meld(game, rule, [meld]) for rule in rules)

    return is_allowed if rules else None
