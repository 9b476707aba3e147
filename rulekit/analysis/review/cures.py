"""The known cures for a game that rewards waiting, and what each does to one flaw."""

from collections.abc import Callable
from math import hypot

from rulekit.analysis.review.bench import Bench
from rulekit.analysis.review.results import Cure
from rulekit.analysis.runs.study import Lineup
from rulekit.analysis.runs.trials import Sample, mean_of
from rulekit.analysis.statistics import Estimate
from rulekit.base.errors import RulekitError
from rulekit.loading import game_of, with_changes
from rulekit.rummy.actions import Play
from rulekit.rummy.house_rules import conditions_of
from rulekit.rummy.opening import has_an_opening
from rulekit.rummy.tiles import most_dealt

_DEALS = 48
_OVER_THE_DEAL = 2  # a player who holds this many tiles more than were dealt must play
_MOST_LAID = 6
_MUST_PLAY = "forbid {} when can-play"


def _is_lower(after: Estimate, before: Estimate) -> bool:
    """Return whether a share has fallen significantly, by Newcombe's interval for the difference of two shares."""
    if after.high is None or before.low is None:
        return False
    return before.mean - after.mean > hypot(before.mean - before.low, after.high - after.mean)


class Cures:
    """Tries the known cures. The deals are kept, so that two flaws of one table can share them."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._played: list[tuple[Lineup, dict[str, Sample]]] = []

    def tried(
        self, lineup: Lineup, measure: Callable[[Sample], Estimate], before: Estimate, turns: Estimate, limit: float
    ) -> tuple[Cure, ...]:
        """Return what each cure does to the figure that `measure` gives.

        `before` and `turns` are the figures of the unchanged game. A figure of `limit` or more is a flaw.
        """
        cures = []
        lines = self._lines()
        for name, sample in self._samples(lineup).items():
            after = measure(sample)
            turns_after = mean_of(sample.values("turns"))
            helps = _is_lower(after, before)
            cures.append(Cure(name, lines[name], after, turns_after, turns, helps, is_enough=after.mean < limit))
        return tuple(cures)

    def _samples(self, lineup: Lineup) -> dict[str, Sample]:
        """Return the deals of a lineup under each cure, by the cure's name."""
        for known, samples in self._played:
            if known == lineup:
                return samples
        bench = self._bench
        samples = {}
        for name, lines in self._lines().items():
            cured = with_changes(bench.rules, lines)
            try:
                (samples[name],) = bench.play([lineup], bench.deals(_DEALS), cured)
            except RulekitError:  # with this file's own rules, the cure leaves a player nothing to do
                continue
        self._played.append((lineup, samples))
        return samples

    def _lines(self) -> dict[str, tuple[str, ...]]:
        """Return the lines of each cure that suits this game, by the cure's name."""
        rules = self._bench.rules
        game = game_of(rules)
        if not game.understands("forbid") or not has_an_opening(game):
            return {}
        idle = [verb for verb in ("draw", "pass") if verb in game.verbs and game.verbs[verb].phase == Play.phase]
        forbidden = [rule.subject for rule in conditions_of(game, "forbid") if rule.formula.text == "can-play"]
        idle = [verb for verb in idle if verb not in forbidden]
        found = {"must play": tuple(map(_MUST_PLAY.format, idle))}
        if "draw" in idle:
            full = most_dealt(game) + _OVER_THE_DEAL
            found["a cap on the rack"] = (f"forbid draw when count(rack) >= {full} and can-play",)
        found["a cap on tiles laid"] = (f"forbid play when opened and tiles > {_MOST_LAID}",)
        return {name: lines for name, lines in found.items() if lines}
