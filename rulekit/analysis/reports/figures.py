"""Estimates as text, and as the rows of a table."""

from math import floor, log10

from rulekit.analysis.comparison import Comparison
from rulekit.analysis.runs.metrics import meaning, meanings
from rulekit.analysis.simulation import Simulation, seat_shares
from rulekit.analysis.statistics import Estimate
from rulekit.base.errors import counted, listed
from rulekit.engine import Game, Percentage
from rulekit.loading import game_of

Rows = list[list[str]]
MIXED = "a mixed table"
_SHOWN_IF_ANY = ("timeouts", "unproved")


def is_percent(game: Game, metric: str) -> bool:
    return isinstance(meaning(game, metric), Percentage)


def label(metric: str) -> str:
    return metric.replace("_", " ")


def cells(figure: Estimate, percent: bool, signed: bool = False) -> tuple[str, str]:
    """Return the mean and the interval as text, with as many decimal places as the interval's width justifies."""
    scale, unit = (100, "%") if percent else (1, "")
    margin = figure.margin * scale
    places = min(3, max(1, -floor(log10(margin / 2)))) if 0 < margin < 1e9 else 1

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


def simulation_rows(game: Game, result: Simulation) -> Rows:
    rows = [["", "mean", "95% interval", ""]]
    for name, figure in result.metrics.items():
        if name in _SHOWN_IF_ANY and not figure.mean:
            continue
        rows.append([label(name), *cells(figure, is_percent(game, name)), meaning(game, name)])
    if len(result.by_bot) > 1:
        for bot, figures in result.by_bot.items():
            for name, each in figures.items():
                rows.append([f"{label(name)} of {bot}", *cells(each, name != "score"), "for one seat"])
    return rows


def comparison_rows(result: Comparison, variant: str) -> Rows:
    if result.by_bot:
        return _rows_by_bot(result, variant)
    base, own = result.metrics[result.baselines[variant]], result.metrics[variant]
    rows = [["", "difference", "95% interval", "from", "to"]]
    for name, percent in _metrics_shown(result, variant).items():
        means = [cells(side[name], percent)[0] if name in side else "-" for side in (base, own)]
        if difference := result.differences[variant].get(name):
            marked = f"{label(name)} *" if difference.found else label(name)
            rows.append([marked, *_change(difference, percent), *means])
        else:
            rows.append([label(name), "", "", *means])
    return rows


def _rows_by_bot(result: Comparison, variant: str) -> Rows:
    """Return a table with a column for each kind of bot: the starting value and the change, above its interval."""
    metrics = {**result.metrics_by_bot, MIXED: result.metrics}
    differences = {**result.by_bot, MIXED: result.differences}
    rows = [["", *metrics]]
    for name, percent in _metrics_shown(result, variant).items():
        upper, lower = [label(name)], [""]
        for kind, figures in metrics.items():
            base, own = figures[result.baselines[variant]], figures[variant]
            start, end = (cells(side[name], percent)[0] if name in side else "-" for side in (base, own))
            if difference := differences[kind][variant].get(name):
                change, span = _change(difference, percent)
                change = change if change[0] in "+-" else f"+{change}"
                upper.append(f"{start} {change}{'*' if difference.found else ''}")
                lower.append(f"({span})")
            else:
                upper.append(f"{start} to {end}")
                lower.append("")
        rows.append(upper)
        if any(lower):
            rows.append(lower)
    return rows


def _metrics_shown(result: Comparison, variant: str) -> dict[str, bool]:
    """Return the metrics to show for a variant, each with whether it is a percentage."""
    labels = result.baselines[variant], variant
    first, game = (game_of(result.variants[each]) for each in labels)
    sides = [metrics[each] for metrics in (result.metrics, *result.metrics_by_bot.values()) for each in labels]
    shown = {}
    for name in meanings(first) | meanings(game, of_matches=True):
        means = [side[name].mean for side in sides if name in side]
        if any(means) or (means and name not in _SHOWN_IF_ANY):
            shown[name] = is_percent(game, name) or is_percent(first, name)
    return shown


def _change(difference: Estimate, percent: bool) -> tuple[str, str]:
    mean, span = cells(difference, percent, signed=True)
    return mean, span if difference.margin else "the same rules"


def wins_tables(result: Comparison) -> dict[str, Rows]:
    """Return the tables of wins by seat and by bot, under their titles."""
    tables = {"Wins by seat": _seat_rows(result, "wins")}
    if result.by_bot:
        tables["Wins by bot at the mixed table, for one seat"] = _bot_rows(result, "wins")
    if result.matches:
        tables["Matches won by seat"] = _seat_rows(result, "match_wins")
    if result.matches and result.by_bot:
        tables["Matches won by bot at the mixed table, for one seat"] = _bot_rows(result, "match_wins")
    return tables


def _seat_rows(result: Comparison, wins: str) -> Rows:
    tables = {**result.metrics_by_bot, MIXED: result.metrics} if result.by_bot else {"": result.metrics}
    shares = {
        ": ".join(filter(None, [kind, variant])): [share_text(each) for each in seat_shares(metrics, wins)]
        for kind, variants in tables.items()
        for variant, metrics in variants.items()
    }
    most = max(map(len, shares.values()))
    rows = [["", *(f"seat {seat + 1}" for seat in range(most))]]
    return rows + [[name, *row, *[""] * (most - len(row))] for name, row in shares.items()]


def _bot_rows(result: Comparison, wins: str) -> Rows:
    rows = [["", *result.by_bot]]
    for variant, figures in result.mixed_table.items():
        shares = [figures.get(bot, {}).get(wins) for bot in result.by_bot]
        rows.append([variant, *(share_text(share) if share else "-" for share in shares)])
    return rows


def share_text(share: Estimate) -> str:
    if share.low is None or share.high is None:
        return f"{share.mean:.0%}"
    return f"{share.mean:.0%} ({100 * share.low:.0f} to {100 * share.high:.0f}%)"


def with_interval(figure: Estimate, percent: bool = False, signed: bool = False) -> str:
    return "{} ({})".format(*cells(figure, percent, signed))


def out_of(share: Estimate, unit: str) -> str:
    """Return a share with its interval and the size of its sample, as in `70% (63 to 77%) of 160 deals`."""
    return f"{share_text(share)} of {counted(share.n, unit)}"
