"""Rules that act: `on EVENT when CONDITION then EFFECT, ... "message"`, and a variant's own actions."""

from collections.abc import Iterable, Iterator, Mapping

from attrs import frozen

from rulekit.base.english import counted, listed
from rulekit.base.errors import Place, Problem, error, warning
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
    Refusal,
    Sentence,
    Settlement,
    State,
    Wish,
)
from rulekit.language.component import Component
from rulekit.language.expressions import Vocabulary
from rulekit.language.syntax import Statement, canonical
from rulekit.language.variables import Scene, Type, Variable
from rulekit.mechanics.triggers import actions, advice, firing, order, tiles
from rulekit.mechanics.triggers.points import POINTS, Score
from rulekit.mechanics.triggers.trigger import FOR_EVERY_SEAT, Trigger, read_trigger
from rulekit.rummy.actions import Play
from rulekit.rummy.counters import start_set_by
from rulekit.rummy.effects import TRIGGER_RESULTS, Triggering, TriggerRunner
from rulekit.rummy.house_rules import Condition, Conditions
from rulekit.rummy.melds import has_melds
from rulekit.rummy.scoring import Scoring
from rulekit.rummy.seats import OUT
from rulekit.rummy.subjects import covers, own_scope, rule_sentences
from rulekit.rummy.teams import player_counts, side_of
from rulekit.rummy.turn_order import HAS_LEFT, REVERSED
from rulekit.tiles.tile import HIDDEN

_STARTS = (Moment.DEAL_START, Moment.TURN_START)


def _draws_for_a_play(trigger: Trigger) -> bool:
    return trigger.event in ("play", "discard") and any(effect.draws for effect in trigger.effects)


def _draws_before_a_turn(trigger: Trigger) -> bool:
    return order.KeepTurn() in trigger.effects and any(effect.draws for effect in trigger.effects)


def _has_just_moved(state: State, seat: int) -> bool:
    return bool(state.actions) and seat == state.seat


def _has_won(scene: Scene) -> bool:
    return scene.seat in scene.game.outcome(scene.state).winners


@frozen(kw_only=True)
class Triggers(BaseMechanic, Advice, Conditions, Positions, Prose, Reactions, Settlement, Triggering, TriggerRunner):
    name = "triggers"
    precedence = 200  # it acts on what every other mechanic has done
    heading = "A turn"
    grammar = """
        on: "on" [label] NAME _consequence
        action: "action" action_name ["(" action_tile ")"] ":"? _consequence
        action_name: NAME -> label
        action_tile: NAME
        _consequence: ["when" expression] "then" effect ("," effect)* [STRING]
        effect: NAME ((expression | effect_aim) effect_part*)?
        !effect_aim: ("to" | "for") expression -> effect_part
        !effect_part: ("to" | "for" | "from" | "of") expression
        %extend statement: on | action
    """
    statements = {
        "on": 'on play when jokers > 0 then draw 2, score -5 for others "A joker costs two tiles"',
        "action": 'action knock when count(rack) <= 3 then end "Knock to end the deal"',
    }
    declared_state = (firing.LOG, POINTS, REVERSED, order.SKIPS, order.AGAIN, tiles.JOKERS_DRAWN)
    effects = (
        tiles.DrawEffect, tiles.Return, tiles.Give, tiles.Keep, tiles.Reshuffle,
        Score, order.Skip, order.AgainEffect, order.Reverse, order.End,
    )  # fmt: skip
    keys = {
        "event": Key(
            "`turn-start` or `deal-start`, if the triggers of that event have not run yet.", Purpose.QUESTION, "At"
        )
    }
    results = TRIGGER_RESULTS
    variables = (
        Variable("deal-end", "won", Type.TRUTH, "the player has won", _has_won),
        Variable("deal-end", "blocked", Type.TRUTH, "the deal was blocked", lambda s: s.state.ending != OUT),
    )

    @classmethod
    def is_implied_by(cls, statement: Statement) -> bool:
        return statement.kind in (*cls.statements, "counter", "shared", "match")

    @classmethod
    def own_actions(cls, statements: Iterable[Statement]) -> list[type[Action]]:
        return [actions.action_kind(each) for each in statements if each.kind == "action"]

    @classmethod
    def variables_with(cls, statements: Iterable[Statement], others: Iterable[type[Component]]) -> list[Variable]:
        with_a_tile = [each for each in statements if each.kind == "action" and actions.tile_name(each)]
        return [*super().variables_with(statements, others), *map(actions.tile_variable, with_a_tile)]

    @classmethod
    def clause(cls, statement: Statement, vocabulary: Vocabulary, others: Iterable[type[Component]]) -> Trigger:
        read = actions.read_action if statement.kind == "action" else read_trigger
        return read(statement, vocabulary, list(others))

    def on(self, event: str) -> list[Trigger]:
        return [trigger for trigger in self.clauses if trigger.event == event]

    def conditions(self) -> list[Condition]:
        return [
            Condition(each.keyword, each.event, each.condition, each.place, each.name, each.effects)
            for each in self.clauses
        ]

    def fire(self, game: Game, state: State, event: str, subject: object) -> None:
        firing.run(self.on(event), Scene(game, state, state.seat, subject), state)

    def at_stake(self, game: Game, state: State, candidate: Candidate) -> float:
        return advice.at_stake(game, state, candidate)

    def fired(self, before: State, after: State) -> list[Place]:
        return [each.trigger.place for each in firing.since(before, after) if each.seat == before.seat]

    def plays_firing_otherwise(self, game: Game, state: State, wish: Wish, play: Play) -> list[Candidate]:
        return list(advice.plays_firing_otherwise(game, state, wish, play, self.clauses)) if has_melds(game) else []

    def find_warnings(self, game: Game) -> Iterator[Problem]:
        most_players = player_counts(game.rules)[-1]
        jokers = game.tileset.jokers
        for trigger in self.clauses:
            if not any(isinstance(effect, tiles.DrawJoker) for effect in trigger.effects):
                continue
            is_for_all = trigger.event == Moment.DEAL_START and trigger.condition.text == "yes"
            if not jokers and not game.changes_with_deal:
                yield warning(
                    "`draw joker` does nothing, because there are no jokers", trigger.place, "set `tiles.jokers`"
                )
            elif is_for_all and jokers < most_players:
                message = (
                    f"the game has {counted(jokers, 'joker')} for up to {most_players} players, so some may get none"
                )
                yield warning(message, trigger.place, f"set `tiles.jokers: {most_players}`")

    def check(self, game: Game, state: State, action: Action) -> Refusal | None:
        if not isinstance(action, actions.OwnAction):
            return None
        (rule,) = self.on(own_scope(action.verb))
        why = actions.why_refused(game, state, action, rule)
        if not why:
            return None
        return Refusal(action.verb, rule.place, why, tiles=(action.tile,) if action.tile else ())

    def begin_turn(self, game: Game, state: State) -> None:
        order.set_next_seat(game, state)

    def after_action(self, game: Game, before: State, state: State, action: Action) -> None:
        due = [trigger for trigger in self.clauses if covers(trigger.event, action.verb, before)]
        firing.run(due, Scene(game, before, before.seat, action), state)
        if due and game.has(Scoring) and not state.rack:  # an effect may have taken the last tile
            state.finish(OUT)
        if HAS_LEFT.get(state, state.seat):  # A player who has left loses any extra turn.
            order.set_next_seat(game, state)

    def at_moment(self, game: Game, state: State, moment: Moment) -> None:
        seats = state.seats if moment in FOR_EVERY_SEAT else [state.seat]
        if moment is not Moment.TURN_END:  # Skip the seats whose racks are hidden, as in a view or a position.
            seats = [seat for seat in seats if set(state.racks[seat]) != {HIDDEN} or _has_just_moved(state, seat)]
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
        found = [] if state.moves else list(advice.own_actions(game, state, wish, so_far))
        plays = [each.actions[0] for each in so_far if isinstance(each.actions[0], Play)]
        if plays and has_melds(game):
            found += dict.fromkeys(advice.other_plays(game, state, wish, plays[0], self.clauses))
        return found

    def weigh(self, game: Game, state: State, candidate: Candidate) -> Candidate:
        if not advice.may_fire(game, state, candidate, self.clauses):
            return candidate
        return candidate._replace(worth=candidate.worth + advice.at_stake(game, state, candidate))

    def metric_meanings(self, game: Game) -> Mapping[str, str]:
        meanings = {
            "on": "times in a deal that `{}` fires",
            "action": "times in a deal that a player takes the action `{}`",
        }
        return {each.metric: meanings[each.keyword].format(each.name) for each in self.clauses if each.name}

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
            "triggers": tuple(dict.fromkeys(each.trigger.label for each in fired if each.trigger.keyword == "on")),
            "messages": tuple(each.trigger.message for each in own if each.trigger.message and each.effects),
        }
        if counters := firing.counters_left_by(game, before, fired):
            found["counters-after"] = counters
        return found

    def news(self, game: Game, before: State, after: State) -> Iterator[str]:
        for each in firing.since(before, after):
            if each.is_news:
                trigger = each.trigger
                usual = f"on {trigger.event}, {trigger.label}" if trigger.keyword == "on" else trigger.event
                reason = trigger.message or usual
                yield f"seat {each.seat + 1}: {', '.join(each.effects)} ({reason})"

    def show(self, game: Game, state: State) -> Iterator[str]:
        if points := POINTS.given(state):
            yield "Points so far: " + "   ".join(f"seat {seat + 1} {points[seat]:+}" for seat in sorted(points))
        if REVERSED.get(state):
            yield "Play is reversed"

    def sentences(self, game: Game) -> Iterator[Sentence]:
        for trigger, rule in zip(self.clauses, self.conditions(), strict=True):
            if start_set_by(rule) and not trigger.message:
                continue  # the counter's own sentence says it
            yield from rule_sentences(
                trigger.event, trigger.message, trigger.in_words, trigger.place, *trigger.formulas
            )
        for trigger in filter(_draws_before_a_turn, self.clauses):
            text = f'After "{trigger.name}" your turn goes on, and you may play a tile that you have just drawn.'
            yield Sentence(text, (trigger.place,), heading="A turn")
        if drawing := [each for each in self.clauses if _draws_for_a_play(each)]:
            text = "When a player goes out, nobody draws tiles because of that last move."
            yield Sentence(text, tuple(each.place for each in drawing), small=True)
        if scoring := [each for each in self.clauses if any(isinstance(effect, Score) for effect in each.effects)]:
            text = "Points that a rule gives or takes are added to the deal's score. Nobody else pays or gets them."
            yield Sentence(text, tuple(each.place for each in scoring), small=True)
