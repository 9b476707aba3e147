"""Finds the rules that the bots of a run ignore, because its figures may then mislead."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from rulekit.analysis.statistics import Estimate
from rulekit.base.english import listed
from rulekit.bots.lookup import find_bot
from rulekit.bots.styles.features import features_of
from rulekit.bots.styles.style import Style
from rulekit.bots.styles.weights import WEIGHT, split_stage
from rulekit.engine import Game, Moment
from rulekit.language.citing import is_shipped
from rulekit.language.syntax import Statement
from rulekit.rummy.counters import counters_of
from rulekit.rummy.house_rules import conditions_of

_BUILT_IN = ("casual", "greedy", "expert", "novice", "holder", "planner")
_SCORING = ("score.tile", "score.rack", "score.loss", "score.bonus", "joker.penalty")
_LEARN = "`rulekit learn` searches for a way of playing that does."


def blind_spots(game: Game, bots: Sequence[str], metrics: Mapping[str, Estimate]) -> Iterator[str]:
    """Yield a sentence on the actions that no bot took, the scoring rules that bots ignore, and any unused weights."""
    yield from _unused_actions(game, metrics)
    yield from _ignored_scoring(game, bots)
    yield from _unused_weights(game, bots)


def _unused_actions(game: Game, metrics: Mapping[str, Estimate]) -> Iterator[str]:
    counts = {rule.name: metrics.get(f"action_{rule.name.replace('-', '_')}") for rule in conditions_of(game, "action")}
    unused = [f"`{name}`" for name, count in counts.items() if count and not count.mean]
    if unused:
        yield f"The bots never used {listed(unused)}, so these figures say nothing about a player who does. {_LEARN}"


def _ignored_scoring(game: Game, bots: Sequence[str]) -> Iterator[str]:
    built_in = [bot for bot in dict.fromkeys(bots) if bot.lower() in _BUILT_IN]
    ignoring: dict[str, list[str]] = {}
    for rule in _own_scoring_rules(game):
        pays_for_a_counter = any(map(rule.mentions, counters_of(game)))
        names = [bot for bot in built_in if not (pays_for_a_counter and bot.lower() == "expert")]
        if names:
            ignoring.setdefault(listed(names, "and"), []).append(f"`{rule.text}` ({rule.place})")
    for who, rules in ignoring.items():
        yield f"The {who} bots ignore {listed(rules, 'and')}: they do not play for those points. {_LEARN}"


def _unused_weights(game: Game, bots: Sequence[str]) -> Iterator[str]:
    """Yield a sentence for each style file that weighs something which the game does not have."""
    for name in dict.fromkeys(bots):
        if not name.endswith(".style") or not Path(name).is_file():
            continue
        style = find_bot(name)
        assert isinstance(style, Style)
        unused = []
        for weight in dict(style.weights):
            _, feature = split_stage(weight)
            if feature not in features_of(game):
                unused.append(f"`{WEIGHT}{weight}`")
        if unused:
            yield f"In {name}, {listed(unused, 'and')} had no effect, because this game has no such feature."


def _own_scoring_rules(game: Game) -> Iterator[Statement]:
    """Yield the author's lines that change the score at the end of a deal. Bots see only what a turn pays at once."""
    at_the_end = {
        str(rule.place)
        for rule in conditions_of(game, "on")
        if rule.subject == Moment.DEAL_END and any(effect.verb == "score" for effect in rule.effects)
    }
    for statement in game.rules.statements:
        is_scoring_setting = statement.kind == "setting" and statement.name in _SCORING
        if not is_shipped(statement.place.file) and (is_scoring_setting or str(statement.place) in at_the_end):
            yield statement
