"""The tables in the reports of `simulate` and `compare`, as rows of text."""

from rulekit.analysis.comparison import Comparison
from rulekit.analysis.reports.figures import Rows, cells, is_percent, label, share_text
from rulekit.analysis.runs.metrics import meaning, meanings
from rulekit.analysis.simulation import Simulation, seat_shares
from rulekit.analysis.statistics import Estimate
from rulekit.engine import Game
from rulekit.loading import game_of

_MIXED = "a mixed table"
_SHOWN_IF_ANY = ("timeouts", "unproved")  # these metrics are left out if they are 0


def simulation_rows(game: Game, result: Simulation) -> Rows:
    rows = [["", "mean", "95% interval", ""]]
    for name, figure in result.metrics.items():
        if name in _SHOWN_IF_ANY and not figure.mean:
            continue
        rows.append([label(name), *cells(figure, is_percent(game, name)), meaning(game, name)])
    if len(result.by_bot) > 1:
        for bot, figures in result.by_bot.items():
            for name, each in figures.items():
                mean, span = cells(each, percent=name != "score")
                rows.append([f"{label(name)} of {bot}", mean, span, f"the average for one {bot} bot"])
    return rows


def comparison_rows(result: Comparison, variant: str) -> Rows:
    if result.by_bot:
        return _rows_by_bot(result, variant)
    base, own = result.metrics[result.baselines[variant]], result.metrics[variant]
    rows = [["", "difference", "95% interval", "before", "after"]]
    for name, percent in _metrics_shown(result, variant).items():
        means = [cells(side[name], percent)[0] if name in side else "-" for side in (base, own)]
        if difference := result.differences[variant].get(name):
            marked = f"{label(name)} *" if difference.found else label(name)
            rows.append([marked, *_change(difference, percent), *means])
        else:
            rows.append([label(name), "", "", *means])
    return rows


def _rows_by_bot(result: Comparison, variant: str) -> Rows:
    """Return a table with a column for each kind of bot. Below each starting value are its change and its interval."""
    metrics = {**result.metrics_by_bot, _MIXED: result.metrics}
    differences = {**result.by_bot, _MIXED: result.differences}
    rows = [["", *metrics]]
    for name, percent in _metrics_shown(result, variant).items():
        values, changes, intervals = [label(name)], ["  change"], ["  95% interval"]
        for kind, figures in metrics.items():
            base, own = figures[result.baselines[variant]], figures[variant]
            start, end = (cells(side[name], percent)[0] if name in side else "-" for side in (base, own))
            if difference := differences[kind][variant].get(name):
                change, span = _change(difference, percent)
                if not change.startswith(("+", "-")):
                    change = f"+{change}"
                values.append(start)
                changes.append(f"* {change}" if difference.found else change)
                intervals.append(span)
            else:
                values.append(f"{start} to {end}")
                changes.append("")
                intervals.append("")
        rows.append(values)
        if any(changes[1:]):
            rows += [changes, intervals]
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


def meaning_rows(result: Comparison) -> Rows:
    """Return a table with the meaning of each metric that a comparison shows."""
    found: dict[str, str] = {}
    for variant, baseline in result.baselines.items():
        game, baseline_game = game_of(result.variants[variant]), game_of(result.variants[baseline])
        for name in _metrics_shown(result, variant):
            found[label(name)] = meaning(game, name) or meaning(baseline_game, name)
    return [["figure", "meaning"], *map(list, found.items())]


def _change(difference: Estimate, percent: bool) -> tuple[str, str]:
    mean, span = cells(difference, percent, signed=True)
    if not difference.margin:
        return mean, "the same rules"
    return mean, span


def wins_tables(result: Comparison) -> dict[str, Rows]:
    """Return the tables of wins by seat and by bot, under their titles."""
    tables = {"Wins by seat": _seat_rows(result, "wins")}
    if result.by_bot:
        tables["Wins by bot at the mixed table, for one player of each kind"] = _bot_rows(result, "wins")
    if result.matches:
        tables["Matches won by seat"] = _seat_rows(result, "match_wins")
    if result.matches and result.by_bot:
        tables["Matches won by bot at the mixed table, for one player of each kind"] = _bot_rows(result, "match_wins")
    return tables


def _seat_rows(result: Comparison, wins: str) -> Rows:
    """Return each seat's share of `wins` or of `match_wins`, with a row for each variant at each table."""
    tables = {**result.metrics_by_bot, _MIXED: result.metrics} if result.by_bot else {"": result.metrics}
    shares = {}
    for kind, variants in tables.items():
        for variant, metrics in variants.items():
            name = f"{kind}: {variant}" if kind else variant
            shares[name] = [share_text(each) for each in seat_shares(metrics, wins)]
    most_seats = max(map(len, shares.values()))
    rows = [["", *(f"seat {seat + 1}" for seat in range(most_seats))]]
    for name, row in shares.items():
        padding = [""] * (most_seats - len(row))
        rows.append([name, *row, *padding])
    return rows


def _bot_rows(result: Comparison, wins: str) -> Rows:
    rows = [["", *result.by_bot]]
    for variant, figures in result.mixed_table.items():
        shares = [figures.get(bot, {}).get(wins) for bot in result.by_bot]
        rows.append([variant, *(share_text(share) if share else "-" for share in shares)])
    return rows
