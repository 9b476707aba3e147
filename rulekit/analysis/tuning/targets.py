"""The targets of tuning, such as `turns<=25`. The JSON of a result calls a target a "wish"."""

import re
from collections.abc import Sequence
from itertools import permutations

from attrs import frozen

from rulekit.analysis.reports.figures import is_percent
from rulekit.analysis.runs.metrics import meanings
from rulekit.analysis.statistics import Estimate
from rulekit.base.errors import error, suggest
from rulekit.engine import Game
from rulekit.rummy.matches import depends_on_match

SEAT_GAP, SKILL = "seat_gap", "skill"
_TUNING_METRICS = (SEAT_GAP, SKILL, "early_leader_loses")
_OTHER_NAMES = {"seat": SEAT_GAP, "fairness": SEAT_GAP, "seat_fairness": SEAT_GAP, "length": "turns"}
_TARGET = re.compile(r"\s*([^<>=]+?)\s*(<=?|>=?)\s*([-+]?(?:\d+\.?\d*|\.\d+))\s*(%?)\s*")
_FIX = 'write it in quotes, as in --want "turns<=25"; for a range, give --want twice'


@frozen
class Target:
    """An upper or a lower limit on one metric."""

    text: str
    metric: str
    is_at_most: bool
    value: float
    is_percent: bool

    def excess(self, figure: float) -> float:
        """Return how far a figure is on the wrong side of the limit. On the right side, this is negative."""
        return figure - self.value if self.is_at_most else self.value - figure

    def miss(self, figure: Estimate, errors: float = 0) -> float:
        """Return the excess, or 0 if there is none, on a scale that suits any metric.

        The true figure is taken to be `errors` standard errors worse than the mean.
        """
        if figure.low is None or figure.high is None:
            return 1
        # A figure that never varied is taken as it is. Otherwise a target of zero could never be met.
        has_varied = figure.mean not in (figure.low, figure.high)
        allowance = errors * figure.margin / 2 if has_varied else 0
        scale = 0.25 if self.is_percent else max(1, abs(self.value))
        return max(0, self.excess(figure.mean) + allowance) / scale

    def is_sure(self, figure: Estimate) -> bool:
        """Return whether the whole interval of a figure meets the target."""
        return figure.is_below(self.value) if self.is_at_most else figure.is_above(self.value)


def check_together(targets: Sequence[Target]) -> None:
    """Raise an error if two targets contradict each other."""
    for most, least in permutations(targets, 2):
        if most.metric == least.metric and most.is_at_most and not least.is_at_most and most.value < least.value:
            raise error(f"no game can have both {most.text} and {least.text}", fix="for a range, swap <= and >=")


def read_target(text: str, game: Game) -> Target:
    match = _TARGET.fullmatch(text.replace("\u2264", "<=").replace("\u2265", ">="))
    if not match:
        raise error(f"`{text[:60]}` is not a target", fix=_FIX)
    typed, relation, number, sign = match.groups()
    metric = re.sub(r"[-\s]+", "_", typed.lower())
    known = [*meanings(game, depends_on_match(game)), *_TUNING_METRICS]
    if metric not in known:
        fix = f"did you mean `{_OTHER_NAMES[metric]}`?" if metric in _OTHER_NAMES else suggest(metric, known)
        raise error(f"`{typed[:60]}` is not a metric of {game.rules.name}", fix=fix)
    percent = metric in _TUNING_METRICS or is_percent(game, metric)
    if sign and not percent:
        raise error(f"`{typed}` is not a percentage", fix="leave out the %")
    value = float(number) / 100 if sign else float(number)
    if percent and abs(value) > 1:
        raise error(f"`{typed}` is a share, so it cannot be {number}{sign}", fix="give a percentage, as in 5%")
    return Target(text.strip(), metric, relation.startswith("<"), value, percent)
