"""Follows one player's counters through a match, and notes what each rule can see and which changes are ever read.

A deal is followed as: its start, any number of turns, one of which may open and the last of which may go out, and its
end. Within a turn, the actions may come in any order. A counter that other players can change too is not followed from
turn to turn: during play it may have any value that a rule ever gives it in the deal.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial, reduce
from graphlib import TopologicalSorter
from itertools import count
from typing import NamedTuple

from attrs import define

from rulekit.authoring.dead_rules.evaluation import Evaluation, Known, joined
from rulekit.authoring.dead_rules.ranges import ANY, Span
from rulekit.base.errors import Place
from rulekit.engine import Game, Moment
from rulekit.language.expressions import Formula
from rulekit.language.variables import Type
from rulekit.rummy.actions import Play
from rulekit.rummy.counters import Change, counters_of
from rulekit.rummy.house_rules import Condition, conditions_of
from rulekit.rummy.matches import match_length
from rulekit.rummy.teams import player_counts
from rulekit.tiles.tile import without

_EXACT_ROUNDS = 12  # of a loop, after which a range that still grows is taken to have no end
_OPENING, GOING_OUT = "opening", "going-out"
_DEALING, _BETWEEN_TURNS, _SCORING, _AFTER_DEAL = "dealing", "between turns", "scoring", "after the deal"
_OUTSIDE_ACTIONS = (*map(str, Moment), GOING_OUT, _DEALING, _BETWEEN_TURNS, _SCORING, _AFTER_DEAL)


class ChangeAt(NamedTuple):
    """One change of a counter: the line of its rule, and its index among that rule's effects."""

    place: Place
    at: int


class Fact(NamedTuple):
    """What is known of a counter at one point: its values, and the changes that they may come from."""

    span: Span
    changes: frozenset[ChangeAt] = frozenset()

    def joined(self, other: "Fact", is_widened: bool = False) -> "Fact":
        span = self.span.widened(other.span) if is_widened else self.span.joined(other.span)
        return Fact(span, self.changes | other.changes)


Facts = dict[str, Fact]


def _joined(first: Facts, other: Facts, is_widened: bool = False) -> Facts:
    return {name: fact.joined(other[name], is_widened) for name, fact in first.items()}


def _fixed_point(facts: Facts, step: Callable[[Facts], Facts], most: int | None = None) -> Facts:
    """Return the fixed point of a step: what is known after it is repeated any number of times, or up to `most` times.

    A `most` above `_EXACT_ROUNDS` is treated as no limit.
    """
    for rounds in count(1):
        if most is not None and most <= _EXACT_ROUNDS and rounds > most:
            break
        grown = _joined(facts, step(facts), is_widened=rounds > _EXACT_ROUNDS)
        if grown == facts:
            break
        facts = grown
    return facts


@define(eq=False)
class Site:
    """A rule or a setting, and what was found about it. `seen` is None if it is never reached."""

    rule: Condition
    evaluation: Evaluation
    seen: Known | None = None
    can_hold: bool = False


def _asked_in(game: Game) -> Iterator[Condition]:
    """Yield each rule and each setting that is a formula, with the point at which it is asked as its subject."""
    for name, setting in game.rules.settings.items():
        if isinstance(setting.value, Formula):
            points = {"score": _SCORING, "win": _SCORING, "match": _AFTER_DEAL, "tiles": _DEALING, "deal": _DEALING}
            yield Condition("setting", points.get(name.partition(".")[0], ""), setting.value, setting.place, name)
    yield from (rule._replace(subject=_DEALING) for rule in conditions_of(game, "redeal"))
    yield from (rule._replace(subject=_BETWEEN_TURNS) for rule in conditions_of(game, "end"))
    yield from conditions_of(game, "forbid", "action", "on")


class Flow:
    """The result of following a variant's counters. `read` holds the changes whose value some rule can read."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._counters = counters_of(game)
        self._evaluation = cache(partial(Evaluation, game))
        self.sites = [Site(rule, self._evaluation(rule.formula, rule.subject)) for rule in _asked_in(game)]
        self.read = set[ChangeAt]()

        changes = [each for site in self.sites for each in site.rule.effects if isinstance(each, Change)]
        aimed = {change.counter.name for change in changes if change.aim.word}
        self._common = {name for name, counter in self._counters.items() if counter.is_shared or name in aimed}
        subjects = dict.fromkeys(site.rule.subject for site in self.sites)
        self._actions = [subject for subject in subjects if subject not in _OUTSIDE_ACTIONS]
        self._during_play: Facts = {}  # all that holds at any time between the start of a deal and its end

        first = self._started({name: Fact(ANY) for name in self._counters}, self._counters)
        length = match_length(game)
        if any(counter.lasts_a_match for counter in self._counters.values()):
            first = _fixed_point(first, self._deal, length - 1 if length else None)
        self._deal(first)

    def _at(self, *subjects: str) -> list[Site]:
        return [site for site in self.sites if site.rule.subject in subjects]

    def _started(self, facts: Facts, names: Iterable[str]) -> Facts:
        """Return the facts with some counters at their starting values."""
        facts = dict(facts)
        starts = {name: self._counters[name].start for name in names}
        dependencies = {name: each.uses if each else () for name, each in starts.items()}
        for name in TopologicalSorter(dependencies).static_order():
            if name in starts:
                start = starts[name]
                facts[name] = Fact(self._value(start, _DEALING, facts) if start else Span.of(0))
        return facts

    def _deal(self, facts: Facts) -> Facts:
        """Follow one deal, and return the facts with which the next one begins."""
        facts = self._started(facts, [name for name, counter in self._counters.items() if not counter.lasts_a_match])
        self._run(self._at(_DEALING), facts)
        self._during_play = facts = self._for_each_seat(Moment.DEAL_START, facts)
        _fixed_point(facts, self._play)

        ended = self._for_each_seat(Moment.DEAL_END, self._during_play)
        asks_who_won = any("won" in site.rule.formula.uses for site in self._at(Moment.DEAL_END))
        self._run(self._at(_SCORING), _joined(ended, self._during_play) if asks_who_won else ended)
        self._run(self._at(_AFTER_DEAL), ended)
        return ended

    def _for_each_seat(self, moment: Moment, facts: Facts) -> Facts:
        """Return the facts after the triggers that run for every seat in turn."""
        most_players = player_counts(self._game.rules)[-1]
        for site in self._at(moment):
            facts = self._asked(site, _fixed_point(facts, partial(self._for_another_seat, site), most_players))
        return facts

    def _for_another_seat(self, site: Site, facts: Facts) -> Facts:
        return self._with_common(facts, self._asked(site, facts))

    def _with_common(self, facts: Facts, others: Facts) -> Facts:
        """Return the facts, where the counters that other players can change may also be as in `others`."""
        return facts | {name: facts[name].joined(others[name]) for name in self._common}

    def _play(self, start: Facts) -> Facts:
        """Follow all of a player's turns. Return what could hold at the first of them, if others have moved before."""
        usual = without(self._actions, [_OPENING])
        if may_play_on_after_going_out(self._game):
            usual.append(GOING_OUT)
        facts = _fixed_point(start, partial(self._turn, usual))
        facts = _joined(facts, self._turn([*usual, _OPENING], facts))
        _fixed_point(facts, partial(self._turn, usual))
        return self._with_common(start, self._during_play)

    def _turn(self, subjects: list[str], facts: Facts) -> Facts:
        """Follow one turn in which the rules on these subjects may be asked, and return the facts after it."""
        facts = self._in_play(self._at(Moment.TURN_START), self._with_common(facts, self._during_play))

        # A turn has one play at most, on which the triggers of an opening run too. Its other actions may be repeated.
        once = [subject for subject in subjects if subject in (Play.verb, _OPENING)]
        any_other = partial(self._any_action, without(subjects, once))
        facts = _fixed_point(facts, any_other)
        after_a_play = self._in_play(self._at(*once), facts)
        facts = _fixed_point(_joined(facts, after_a_play), any_other)

        gone_out = self._in_play(self._at(GOING_OUT), facts)
        self._in_play(self._at(Moment.TURN_END), gone_out)  # no turn follows this one
        ended = self._in_play(self._at(Moment.TURN_END), facts)
        return self._in_play(self._at(_BETWEEN_TURNS), ended)

    def _any_action(self, subjects: list[str], facts: Facts) -> Facts:
        return reduce(_joined, (self._in_play(self._at(subject), facts) for subject in subjects), facts)

    def _in_play(self, sites: list[Site], facts: Facts) -> Facts:
        """Return the facts after some rules, and note that they can hold during play."""
        facts = self._run(sites, facts)
        self._during_play = _joined(self._during_play, facts)
        return facts

    def _run(self, sites: list[Site], facts: Facts) -> Facts:
        for site in sites:
            facts = self._asked(site, facts)
        return facts

    def _asked(self, site: Site, facts: Facts) -> Facts:
        """Return the facts after a rule has been asked, and has perhaps had its effects."""
        known = _spans(facts)
        site.seen = joined(site.seen, known)
        self._note_reading(site.rule.formula, facts)
        if site.rule.formula.type is not Type.TRUTH:
            site.evaluation.value(known)
            return facts

        if_true, if_false = (site.evaluation.assuming(truth, known) for truth in (True, False))
        if if_true is None:
            return facts
        site.can_hold = True
        fired = _narrowed(facts, if_true)
        for at, effect in enumerate(site.rule.effects):
            if isinstance(effect, Change):
                fired = self._changed(ChangeAt(site.rule.place, at), effect, site.rule.subject, fired)
            else:
                for formula in effect.formulas:
                    self._note_reading(formula, fired)
        return fired if if_false is None else _joined(fired, _narrowed(facts, if_false))

    def _changed(self, where: ChangeAt, change: Change, subject: str, facts: Facts) -> Facts:
        name = change.counter.name
        for formula in change.formulas:
            self._note_reading(formula, {other: fact for other, fact in facts.items() if other != name})
        amount = self._evaluation(change.amount, subject).value(_spans(facts))

        def once(before: Facts) -> Facts:
            old = before[name]
            sets_it = change.sign == 0
            span = amount if sets_it else old.span.plus(amount.times(Span.of(change.sign)))
            sources = frozenset([where])
            if not sets_it or name in change.amount.uses:  # the new value depends on the old one
                sources |= old.changes
            return before | {name: Fact(span, sources)}

        # A change that is aimed at other seats may reach this player any number of times, or not at all.
        return _fixed_point(facts, once) if change.aim.word else once(facts)

    def _value(self, formula: Formula, subject: str, facts: Facts) -> Span:
        self._note_reading(formula, facts)
        return self._evaluation(formula, subject).value(_spans(facts))

    def _note_reading(self, formula: Formula, facts: Facts) -> None:
        for name in formula.uses & facts.keys():
            self.read |= facts[name].changes


def _spans(facts: Facts) -> Known:
    return {name: fact.span for name, fact in facts.items()}


def _narrowed(facts: Facts, known: Known) -> Facts:
    return {name: fact._replace(span=known[name]) for name, fact in facts.items()}


def may_play_on_after_going_out(game: Game) -> bool:
    effects = [effect for rule in conditions_of(game, "on") if rule.subject == GOING_OUT for effect in rule.effects]
    return any(effect.draws for effect in effects) or bool(game.rules.values.get("last-turns"))
