"""Rules that act: `on EVENT when CONDITION then EFFECT, ... "message"`."""

from collections.abc import Iterable, Iterator, Mapping

from attrs import frozen

from rulekit.base.errors import Problem, error, listed
from rulekit.engine import (
    Action,
    Advice,
    BaseMechanic,
    Candidate,
    Game,
    Key,
    Moment,
    Outcome,
    ParsedPosition,
    Position,
    Positions,
    Prose,
    Purpose,
    Reactions,
    Sentence,
    Settlement,
    State,
    Wish,
)
from rulekit.language.component import Component
from rulekit.language.expressions import Vocabulary
from rulekit.language.syntax import Statement, canonical
from rulekit.language.variables import Scene, Type, Variable
from rulekit.language.wording import with_message
from rulekit.mechanics.triggers import advice, firing, idle, order
from rulekit.mechanics.triggers.aimed import POINTS, DrawEffect, Score
from rulekit.mechanics.triggers.trigger import FOR_EVERY_SEAT, Trigger, read_trigger
from rulekit.rummy.actions import Play
from rulekit.rummy.effects import TRIGGER_RESULTS, Triggering, TriggerRunner
from rulekit.rummy.house_rules import Condition, Conditions, covers
from rulekit.rummy.melds import has_melds
from rulekit.rummy.seats import HAS_LEFT, OUT
from rulekit.rummy.teams import side_of

_STARTS = (Moment.DEAL_START, Moment.TURN_START)


def _draws_for_a_play(trigger: Trigger) -> bool:
    return trigger.event in ("play", "discard") and any(isinstance(effect, DrawEffect) for effect in trigger.effects)


def _has_won(scene: Scene) -> bool:
    return scene.seat in scene.game.outcome(scene.state).winners


@frozen(kw_only=True)
class Triggers(BaseMechanic, Advice, Conditions, Positions, Prose, Reactions, Settlement, Triggering, TriggerRunner):
    name = "triggers"
    precedence = 200  # it acts on what every other mechanic has done
    heading = "House rules"
    grammar = """
        on: "on" [label] NAME ["when" expression] "then" effect ("," effect)* [STRING]
        effect: NAME [expression] effect_part*
        !effect_part: ("to" | "for") expression
        %extend statement: on
    """
    statements = {"on": 'on play when jokers > 0 then draw 2, score -5 for others "A joker costs two tiles"'}
    declared_state = (firing.LOG, POINTS, order.REVERSED, order.SKIPS, order.AGAIN)
    effects = (DrawEffect, Score, order.Skip, order.AgainEffect, order.Reverse, order.End)
    keys = {"event": Key("`turn-start` or `deal-start`, if its triggers have yet to run.", Purpose.QUESTION, "At")}
    results = TRIGGER_RESULTS
    variables = (
        Variable("deal-end", "won", Type.TRUTH, "the player has won", _has_won),
        Variable("deal-end", "blocked", Type.TRUTH, "the deal was blocked", lambda s: s.state.ending != OUT),
    )

    @classmethod
    def is_implied_by(cls, statement: Statement) -> bool:
        return statement.kind in ("on", "counter", "shared")

    @classmethod
    def clause(cls, statement: Statement, vocabulary: Vocabulary, others: Iterable[type[Component]]) -> Trigger:
        return read_trigger(statement, vocabulary, list(others))

    def on(self, event: str) -> list[Trigger]:
        return [trigger for trigger in self.clauses if trigger.event == event]

    def conditions(self) -> list[Condition]:
        return [Condition("on", each.event, each.condition, each.place, each.name) for each in self.clauses]

    def fire(self, game: Game, state: State, event: str, subject: object) -> None:
        firing.run(self.on(event), Scene(game, state, state.seat, subject), state)

    def at_stake(self, game: Game, state: State, candidate: Candidate) -> float:
        return advice.at_stake(game, state, candidate)

    def find_warnings(self, game: Game) -> Iterator[Problem]:
        stated = [each for each in game.rules.statements if each.kind in self.statements]
        # A trigger with an error has no clause, yet it may be the one that reads or changes a counter.
        if len(stated) == len(self.clauses):
            yield from idle.idle_counters(game, self.clauses)
            yield from idle.never_firing(game, self.clauses)

    def begin_turn(self, game: Game, state: State) -> None:
        order.set_next_seat(game, state)

    def after_action(self, game: Game, before: State, state: State, action: Action) -> None:
        due = [trigger for trigger in self.clauses if covers(trigger.event, action.verb, before)]
        firing.run(due, Scene(game, before, before.seat, action), state)
        if HAS_LEFT.get(state, state.seat):  # A player who has left loses any extra turn.
            order.set_next_seat(game, state)

    def at_moment(self, game: Game, state: State, moment: Moment) -> None:
        seats = range(len(state.racks)) if moment in FOR_EVERY_SEAT else [state.seat]
        for trigger in self.on(moment):
            for seat in seats:
                firing.run([trigger], Scene(game, state, seat), state)

    def settle(self, game: Game, state: State, outcome: Outcome) -> Outcome:
        if not POINTS.given(state):
            return outcome
        scores = tuple(
            score + sum(POINTS.get(state, each) for each in side_of(game, state, seat))
            for seat, score in enumerate(outcome.scores)
        )
        winners = outcome.winners
        if game.score_role.is_won_on_score:
            best = game.score_role.leaders(state, scores)
            winners = tuple(sorted({each for seat in best for each in side_of(game, state, seat)}))
        return Outcome(scores, winners, zero_sum=False)

    def candidates(self, game: Game, state: State, wish: Wish, so_far: list[Candidate]) -> Iterable[Candidate]:
        plays = [each.actions[0] for each in so_far if isinstance(each.actions[0], Play)]
        if not plays or not has_melds(game):
            return ()
        return dict.fromkeys(advice.other_plays(game, state, wish, plays[0], self.clauses))

    def weigh(self, game: Game, state: State, candidate: Candidate) -> Candidate:
        return candidate._replace(worth=candidate.worth + advice.at_stake(game, state, candidate))

    def metric_meanings(self, game: Game) -> Mapping[str, str]:
        return {each.metric: f"times in a deal that `{each.name}` fires" for each in self.clauses if each.name}

    def arrange(self, game: Game, state: State, position: ParsedPosition) -> None:
        order.set_next_seat(game, state)
        if "event" in position:
            event = canonical(position["event"].strip())
            if event not in _STARTS:
                fix = f"write {listed(_STARTS)}. Any other event follows from the turn"
                raise error(f"`event` cannot be `{event[:40]}`", fix=fix, key="event")
            self.at_moment(game, state, Moment(event))

    def report(self, game: Game, before: State, after: State, position: ParsedPosition) -> Position:
        if not position:
            return {}
        fired = [each for each in firing.LOG.get(after) if each.turn == before.turn]
        own = [each for each in fired if each.seat == before.seat]
        found: dict[str, object] = {
            "effects": tuple(effect for each in own for effect in each.effects),
            "triggers": tuple(dict.fromkeys(each.trigger.label for each in fired)),
            "messages": tuple(each.trigger.message for each in own if each.trigger.message and each.effects),
        }
        if counters := firing.counters_left_by(game, before, fired):
            found["counters-after"] = counters
        return found

    def news(self, game: Game, before: State, after: State) -> Iterator[str]:
        for each in firing.since(before, after):
            if each.is_news:
                reason = each.trigger.message or f"on {each.trigger.event}, {each.trigger.label}"
                yield f"seat {each.seat + 1}: {', '.join(each.effects)} ({reason})"

    def show(self, game: Game, state: State) -> Iterator[str]:
        if points := POINTS.given(state):
            yield "Points so far: " + "   ".join(f"seat {seat + 1} {points[seat]:+}" for seat in sorted(points))
        if order.REVERSED.get(state):
            yield "Play is reversed"

    def sentences(self, game: Game) -> Iterator[Sentence]:
        for trigger in self.clauses:
            yield Sentence(with_message(trigger.message, trigger.in_words), (trigger.place,))
        if drawing := [each for each in self.clauses if _draws_for_a_play(each)]:
            yield Sentence("A player who has just gone out draws nothing.", tuple(each.place for each in drawing))
        if scoring := [each for each in self.clauses if any(isinstance(effect, Score) for effect in each.effects)]:
            text = "Points gained or lost in this way are added to the deal's score. Nobody else pays or gets them."
            yield Sentence(text, tuple(each.place for each in scoring))
