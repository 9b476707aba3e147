"""What the bots of a run do not play for, so that its figures may mislead."""

from collections.abc import Iterable, Iterator, Mapping

from rulekit.analysis.statistics import Estimate
from rulekit.base.errors import listed
from rulekit.engine import Game, Moment
from rulekit.language.citing import is_shipped
from rulekit.language.syntax import Statement
from rulekit.rummy.counters import counters_of
from rulekit.rummy.house_rules import conditions_of

_BUILT_IN = ("casual", "greedy", "expert", "novice", "holder", "planner")
_SCORING = ("score.tile", "score.rack", "score.loss", "score.bonus", "joker.penalty")
_LEARN = "`rulekit learn` searches for a style that does."


def blind_spots(game: Game, bots: Iterable[str], metrics: Mapping[str, Estimate]) -> Iterator[str]:
    """Yield a sentence on the variant's actions that no bot took, and one on the scoring rules that bots ignore."""
    counts = {rule.name: metrics.get(f"action_{rule.name.replace('-', '_')}") for rule in conditions_of(game, "action")}
    unused = [f"`{name}`" for name, count in counts.items() if count and not count.mean]
    if unused:
        yield f"The bots never used {listed(unused)}, so these figures say nothing about a player who does. {_LEARN}"

    built_in = [bot for bot in dict.fromkeys(bots) if bot.lower() in _BUILT_IN]
    ignoring: dict[str, list[str]] = {}
    for rule in _own_scoring_rules(game):
        pays_for_a_counter = any(map(rule.mentions, counters_of(game)))
        names = [bot for bot in built_in if not (pays_for_a_counter and bot.lower() == "expert")]
        if names:
            ignoring.setdefault(listed(names, "and"), []).append(f"`{rule.text}` ({rule.place})")
    for who, rules in ignoring.items():
        yield f"The {who} bots ignore {listed(rules, 'and')}: they do not play for those points. {_LEARN}"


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
