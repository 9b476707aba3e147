"""The known cures for stalling, and whether each works in one game."""

from collections.abc import Iterator

from rulekit.analysis.review.exploits import best_exploit
from rulekit.analysis.review.probe import Probe
from rulekit.analysis.review.results import Cure
from rulekit.analysis.runs.bench import Bench
from rulekit.analysis.runs.trials import mean_of
from rulekit.base.errors import RulekitError
from rulekit.engine import Game
from rulekit.loading import with_changes
from rulekit.rummy.actions import Play
from rulekit.rummy.house_rules import conditions_of
from rulekit.rummy.melds import has_melds
from rulekit.rummy.racks import WholeHands
from rulekit.rummy.tiles import most_dealt

_OVER_THE_DEAL = 2  # a player who holds this many tiles more than were dealt must play
_MOST_LAID = 6
_OPENING_WITHIN_THE_CAP = 50  # the most points that an opening may need, if a play's tiles are to be capped


def cures_for(bench: Bench, probe: Probe) -> Iterator[Cure]:
    """Yield what each cure that fits the game does to a staller. Where that is enough, the search is run again."""
    exploit = probe.exploit
    assert exploit
    for name, lines in _fitting(probe.bench.game).items():
        try:
            cured = with_changes(probe.bench.rules, lines)
        except RulekitError:
            continue
        sample = probe.play_until_clear(cured)
        if not sample:
            continue
        after = probe.figure(sample)
        helps = probe.is_lower(after)
        best_style = None
        if helps and after.mean < probe.limit:
            best_style = best_exploit(bench.with_rules(cured), probe.lineup[1], exploit.style)
        is_enough = best_style is not None and not best_style.challenge.wide_unit
        turns = mean_of(sample.values("turns"))
        yield Cure(name, lines, after, turns, exploit.challenge.turns, helps, is_enough, best_style)


def _fitting(game: Game) -> dict[str, tuple[str, ...]]:
    """Return the lines of each cure that could work in this game, by the cure's name."""
    if not game.understands("forbid") or not has_melds(game) or game.providers(WholeHands):
        return {}
    forbidden = [rule.subject for rule in conditions_of(game, "forbid") if rule.formula.text == "can-play"]
    idle = [verb for verb in ("draw", "pass") if verb in game.verbs and game.verbs[verb].phase == Play.phase]
    idle = [verb for verb in idle if verb not in forbidden]
    found = {}
    if idle:
        found["must play"] = tuple(f"forbid {verb} when can-play" for verb in idle)
    if "draw" in idle:
        full = most_dealt(game) + _OVER_THE_DEAL
        found["a cap on the rack"] = (f"forbid draw when count(rack) >= {full} and can-play",)
    opening = game.rules.values.get("opening.points", 0)
    if isinstance(opening, int) and opening <= _OPENING_WITHIN_THE_CAP:
        found["a cap on tiles laid"] = (f"forbid play when tiles > {_MOST_LAID}",)
    return found
