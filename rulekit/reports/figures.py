"""Estimates as text, and what a comparison found, in plain sentences."""

from collections.abc import Iterator, Mapping
from math import floor, log10

from rulekit.engine import Game
from rulekit.errors import counted, listed
from rulekit.loading import game_of
from rulekit.studies.comparison import Comparison, Difference
from rulekit.studies.deals import meanings
from rulekit.studies.simulation import Simulation
from rulekit.studies.statistics import Estimate

Rows = list[list[str]]


def is_percent(game: Game, metric: str) -> bool:
    return "wins" in metric or meanings(game).get(metric, "").startswith("share")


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


def _both(figure: Estimate, percent: bool, signed: bool = False) -> str:
    return "{} ({})".format(*cells(figure, percent, signed))


def heading(result: Simulation | Comparison) -> str:
    matches = f" in {result.matches:,} match{'es' * (result.matches != 1)}" if getattr(result, "matches", None) else ""  # type: ignore[union-attr]
    stopped = ", stopped early" * result.interrupted
    bots = listed(dict.fromkeys(result.bots), "and")
    return (
        f"{counted(result.deals, 'deal')}{matches}{stopped}, {result.players} players, {bots} bots, seed {result.seed}"
    )


def simulation_rows(game: Game, result: Simulation) -> Rows:
    rows = [["", "mean", "95% interval", ""]]
    for name, figure in result.metrics.items():
        if name == "timeouts" and not figure.mean:
            continue
        rows.append([label(name), *cells(figure, is_percent(game, name)), meanings(game).get(name, "")])
    for bot, figures in result.by_bot.items() if len(result.by_bot) > 1 else ():
        rows += [[f"{name} of {bot}", *cells(each, name == "wins"), "for one seat"] for name, each in figures.items()]
    return rows


def comparison_rows(result: Comparison, variant: str) -> Rows:
    game, base, own = game_of(result.variants[variant]), result.metrics[result.baseline], result.metrics[variant]
    rows = [["", "difference", "95% interval", "from", "to"]]
    for name in meanings(game_of(result.variants[result.baseline])) | meanings(game):
        percent = is_percent(game, name)
        means = [cells(side[name], percent)[0] if name in side else "-" for side in (base, own)]
        if difference := result.differences[variant].get(name):
            mean, span = cells(difference, percent, True)
            span = "never differed" if difference.mean == difference.margin == 0 else span
            rows.append([label(name) + " *" * difference.found, mean, span, *means])
        elif name in base or name in own:
            rows.append([label(name), "", "", *means])
    return [row for row in rows if not _is_idle(row)]


def _is_idle(row: list[str]) -> bool:
    return row[0] == "timeouts" and row[3] == row[4] == "0.0"


def findings(result: Comparison) -> list[str]:
    """A paragraph for each variant."""
    return [" ".join(_findings(result, variant)) for variant in result.differences]


def _findings(result: Comparison, variant: str) -> Iterator[str]:
    game, differences = game_of(result.variants[variant]), result.differences[variant]
    subject = f"Against {result.baseline}, {variant}"
    found = {name: each for name, each in differences.items() if each.found}

    def change(name: str) -> str:
        mean, span = cells(differences[name], is_percent(game, name), True)
        size = f"{mean.replace('%', ' percentage points')} ({span.rstrip('%')})"
        return f"{label(name)} by {size}{_for_bots(result, variant, name)}"

    if found:
        yield f"{subject} changes {listed(map(change, found), 'and')}."
    elif differences and all(each.mean == each.margin == 0 for each in differences.values()):
        share = min(1.0, 3 / result.deals)
        yield f"{subject} gave the same figures in every deal. They could still differ in up to {share:.2%} of deals."
    else:
        yield f"{subject} makes no difference that {counted(result.deals, 'deal')} can show."
    open_ = [name for name in ("turns", "winner_score", "first_seat_advantage") if name in differences.keys() - found]
    if bounds := [_bound(game, name, differences[name]) for name in open_ if 0 < differences[name].margin < 1e9]:
        yield f"No difference was found in {listed(bounds)}."
    for bot, theirs in result.by_bot.items():
        if more := [label(name) for name, each in theirs[variant].items() if each.found and name not in found]:
            yield f"With only {bot} bots it also changes {listed(more, 'and')}."
    if not all(each.paired for each in differences.values()):
        yield "The two have different tiles, so their deals are not the same ones, and the intervals are unpaired."
    yield from _bites(result.bites.get(variant, {}))
    for name in (result.baseline, variant):
        if cut_off := round((share_ := result.metrics[name]["cut_off"]).mean * share_.n):
            yield f"{counted(cut_off, 'deal')} of {name} met the turn limit: the other figures leave them out."


def _bound(game: Game, name: str, difference: Difference) -> str:
    most = abs(difference.mean) + difference.margin
    size = (
        f"{100 * most:.2g} percentage points"
        if is_percent(game, name)
        else f"{most:.2g}"
        if most < 10
        else f"{most:,.0f}"
    )
    return f"{label(name)} (it could still be up to {size})"


def _for_bots(result: Comparison, variant: str, name: str) -> str:
    mean = result.differences[variant][name].mean
    theirs = {bot: each[variant].get(name) for bot, each in result.by_bot.items()}
    against = [bot for bot, each in theirs.items() if not (each and each.found and each.mean * mean > 0)]
    if against:
        return f" [not shown with only {listed(against)} bots]"
    return " [holds for each kind of bot]" if theirs else ""


def _bites(bites: Mapping[str, Estimate]) -> Iterator[str]:
    if "turns" not in bites:
        return
    winner = f"The winner changes in {_both(bites['winner_changes'], True)} of deals."
    if "tiles" in bites:
        often = f"{_both(bites['turns'], True)} of turns and {_both(bites['deals'], True)} of deals"
        gap = f"{abs(bites['tiles'].mean):.1f} {'more' if bites['tiles'].mean > 0 else 'fewer'} tiles on average"
        yield f"The rule bites in {often}: the best play then lays {gap}. {winner}"
    else:
        yield f"The best play never laid a different number of tiles: {_both(bites['deals'], True)} of deals. {winner}"
    if skipped := bites["skipped_turns"].mean:
        yield f"That leaves out the {skipped:.1%} of turns whose table this variant does not allow."


def method(result: Comparison) -> str:
    stop = " They hold wherever the run stops." if result.until else ""
    return (
        f"Intervals are 95%, each by itself.{stop} A * marks a difference that stands after Holm's correction "
        "for all of the run's comparisons. It is a fact about these bots, too."
    )
