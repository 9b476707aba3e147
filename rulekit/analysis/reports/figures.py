"""Estimates as text."""

from math import floor, log10

from rulekit.analysis.comparison import Comparison
from rulekit.analysis.runs.metrics import meaning
from rulekit.analysis.simulation import Simulation
from rulekit.analysis.statistics import Estimate
from rulekit.base.english import counted, listed
from rulekit.engine import Game, Percentage

Rows = list[list[str]]

_LABELS = {"unproved": "searches cut short"}  # for the metrics whose names would mean nothing to a reader


def is_percent(game: Game, metric: str) -> bool:
    return isinstance(meaning(game, metric), Percentage)


def label(metric: str) -> str:
    return _LABELS.get(metric, metric.replace("_", " "))


def quoted_label(metric: str) -> str:
    """Return a metric's label in quotes, so that it reads as a name in a sentence."""
    return f'"{label(metric)}"'


def cells(figure: Estimate, percent: bool, signed: bool = False) -> tuple[str, str]:
    """Return the mean and the interval as text, with as many decimal places as the interval's width justifies."""
    scale, unit = (100, "%") if percent else (1, "")
    margin = figure.margin * scale
    places = 1
    if 0 < margin < 1e9:
        first_significant_place = -floor(log10(margin / 2))
        places = min(3, max(1, first_significant_place))

    def number(value: float) -> str:
        sign = "+" if signed and value else ""
        return f"{value * scale:{sign}z,.{places}f}"

    if figure.low is None or figure.high is None:
        return number(figure.mean) + unit, "too few deals"
    return number(figure.mean) + unit, f"{number(figure.low)} to {number(figure.high)}{unit}"


def unit(result: Comparison) -> str:
    """Return what the statistics of a comparison count: "deal" or "match"."""
    return "match" if result.matches else "deal"


def heading(result: Simulation | Comparison) -> str:
    matches = f" in {counted(result.matches, 'match')}" if result.matches else ""
    stopped = ", stopped early" if result.interrupted else ""
    bots = listed(dict.fromkeys(result.bots), "and")
    players = f"{result.players} players, " if result.players else ""
    return f"{counted(result.deals, 'deal')}{matches}{stopped}, {players}{bots} bots, seed {result.seed}"


def share_text(share: Estimate) -> str:
    if share.low is None or share.high is None:
        return f"{share.mean:.0%}"
    return f"{share.mean:.0%} ({100 * share.low:.0f} to {100 * share.high:.0f}%)"


def with_interval(figure: Estimate, percent: bool = False, signed: bool = False) -> str:
    mean, span = cells(figure, percent, signed)
    return f"{mean} ({span})"


def out_of(share: Estimate, unit: str) -> str:
    """Return a share with its interval and the size of its sample, as in `70% (63 to 77%) of 160 deals`."""
    return f"{share_text(share)} of {counted(share.n, unit)}"
