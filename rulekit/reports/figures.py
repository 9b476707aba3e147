"""Estimates as text, and as the rows of a table."""

from math import floor, log10

from rulekit.engine import Game
from rulekit.errors import counted, listed
from rulekit.loading import game_of
from rulekit.studies.comparison import Comparison
from rulekit.studies.deals import meaning, meanings
from rulekit.studies.simulation import Simulation
from rulekit.studies.statistics import Estimate

Rows = list[list[str]]
_SHOWN_IF_ANY = ("timeouts", "unproved")


def is_percent(game: Game, metric: str) -> bool:
    return "wins" in metric or meaning(game, metric).startswith("share")


def label(metric: str) -> str:
    return metric.replace("_", " ")


def cells(figure: Estimate, percent: bool, signed: bool = False) -> tuple[str, str]:
    """The mean and its interval, to as many places as the interval bears."""
    scale, unit = (100, "%") if percent else (1, "")
    margin = figure.margin * scale
    places = min(3, max(1, -floor(log10(margin / 2)))) if 0 < margin < 1e9 else 1

    def number(value: float) -> str:
        return f"{value * scale:{'+' if signed and value else ''}z,.{places}f}"

    if figure.low is None or figure.high is None:
        return number(figure.mean) + unit, "too few deals"
    return number(figure.mean) + unit, f"{number(figure.low)} to {number(figure.high)}{unit}"


def heading(result: Simulation | Comparison) -> str:
    count = result.matches if isinstance(result, Simulation) else None
    matches = f" in {count:,} match{'es' * (count != 1)}" if count else ""
    stopped = ", stopped early" * result.interrupted
    bots = listed(dict.fromkeys(result.bots), "and")
    return (
        f"{counted(result.deals, 'deal')}{matches}{stopped}, {result.players} players, {bots} bots, seed {result.seed}"
    )


def simulation_rows(game: Game, result: Simulation) -> Rows:
    rows = [["", "mean", "95% interval", ""]]
    for name, figure in result.metrics.items():
        if name in _SHOWN_IF_ANY and not figure.mean:
            continue
        rows.append([label(name), *cells(figure, is_percent(game, name)), meaning(game, name)])
    for bot, figures in result.by_bot.items() if len(result.by_bot) > 1 else ():
        for name, each in figures.items():
            rows.append([f"{label(name)} of {bot}", *cells(each, name != "score"), "for one seat"])
    return rows


def comparison_rows(result: Comparison, variant: str) -> Rows:
    first, game = (game_of(result.variants[each]) for each in (result.baseline, variant))
    base, own = result.metrics[result.baseline], result.metrics[variant]
    rows = [["", "difference", "95% interval", "from", "to"]]
    for name in meanings(first) | meanings(game):
        if name in _SHOWN_IF_ANY and not any(name in side and side[name].mean for side in (base, own)):
            continue
        percent = is_percent(game, name) or is_percent(first, name)
        means = [cells(side[name], percent)[0] if name in side else "-" for side in (base, own)]
        if difference := result.differences[variant].get(name):
            mean, span = cells(difference, percent, True)
            span = "the same rules" if not difference.margin else span
            rows.append([label(name) + " *" * difference.found, mean, span, *means])
        elif name in base or name in own:
            rows.append([label(name), "", "", *means])
    return rows
