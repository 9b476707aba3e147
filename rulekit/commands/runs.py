"""The `simulate` and `compare` commands."""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from rulekit import api
from rulekit.analysis.reports.comparison import comparison_report
from rulekit.analysis.reports.simulation import simulation_report
from rulekit.base.errors import error
from rulekit.base.writing import writing
from rulekit.commands import INTERRUPTED
from rulekit.commands.options import print_json, report_stream, variant_argument, with_options
from rulekit.commands.playing import BOTS, FILE, PLAYERS, command_line, playing_options, progress_bar, sweeps
from rulekit.documents.html import as_html
from rulekit.documents.text import as_lines
from rulekit.engine import BaseMechanic, MatchRules
from rulekit.language.rules import Rules
from rulekit.loading import game_of, load
from rulekit.terminal.output import report, say

_USUAL_DEALS = 1000
_run_options = with_options(
    click.option("--deals", type=click.IntRange(1), help="How many deals to play.  [default: 1000]"),
    click.option("--matches", type=click.IntRange(1), help="Play this many whole matches, not single deals."),
    click.option("--players", type=int, help=PLAYERS),
    click.option(
        "--bots",
        default="greedy",
        show_default=True,
        help=f"The bots that play. Several bots rotate through the seats. {BOTS}",
    ),
    click.option(
        "--first",
        type=click.IntRange(1),
        default=1,
        help="Start at the deal or match with this number, for example to repeat one that failed.",
    ),
    click.option(
        "--checkpoint",
        type=FILE,
        help="Save progress in this file, so that the same command can continue a stopped run.",
    ),
    playing_options,
)


@click.command("simulate")
@variant_argument()
@click.option("--record", type=FILE, help="Save every deal in this file, for `rulekit replay`.")
@click.option("--csv", type=FILE, help="Write a CSV file with a row for each deal. Use - for standard output.")
@_run_options
def simulate_command(variant: str, settings: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Let bots play many deals, and report how long they take and who wins.

    \b
    Examples:
      rulekit simulate classic
      rulekit simulate river-draw --players 2 --bots greedy,planner --deals 5000
      rulekit simulate classic --set match.target=200 --matches 100
    """
    rules = load(variant, settings)
    reporting = report_stream(as_json, csv=options["csv"], record=options["record"])
    count, is_of_matches = api.run_length([rules], options["deals"], options["matches"], _USUAL_DEALS)
    if is_of_matches:
        _warn_about_matches([rules])
    with progress_bar(count) as progress:
        result = api.simulate(rules, progress=progress, **options)
    if as_json:
        print_json(result.as_json())
    else:
        with reporting:
            say(*as_lines(simulation_report(variant, rules, result)))
    if result.interrupted:
        raise SystemExit(INTERRUPTED)


def _warn_about_matches(variants: Iterable[Rules]) -> None:
    for game in map(game_of, variants):
        match = game.provider(MatchRules)
        if not isinstance(match, BaseMechanic):
            continue
        warnings = list(match.find_warnings(game))
        if warnings:
            report(warnings)


@click.command("compare")
@variant_argument("variants", nargs=-1, required=True)
@click.option(
    "--vary",
    multiple=True,
    metavar="NAME=A,B,...",
    help="Compare these values of a setting. You can repeat this option.",
)
@click.option(
    "--until",
    multiple=True,
    metavar="[METRIC=]MARGIN",
    help="Stop once each difference in METRIC is known to within MARGIN. The default METRIC is turns. --deals then "
    "sets the most deals to play.",
)
@click.option(
    "--csv", type=FILE, help="Write a CSV file with a row for each deal and variant. Use - for standard output."
)
@click.option("--html", type=FILE, help="Write the report, with plots, to this HTML file.")
@_run_options
def compare_command(
    variants: tuple[str, ...],
    vary: tuple[str, ...],
    until: tuple[str, ...],
    html: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Play the same deals under each variant, and say how each differs from the first.

    \b
    Examples:
      rulekit compare classic joker-strict
      rulekit compare classic --vary opening.points=20,30,40,50 --html openings.html
      rulekit compare classic kitchen.rules --until turns=0.25 --bots panel
      rulekit compare classic joker-strict --vary players=2,3,4
    """
    margins = dict(map(_margin, until))
    if html and html == options["csv"]:
        raise error(f"--csv and --html both name {html}", fix="give each its own file")
    reporting = report_stream(as_json, csv=options["csv"], html=html)
    compared = api.labelled(variants, options["settings"], sweeps(vary)).values()
    count, is_of_matches = api.run_length(compared, options["deals"], options["matches"], _USUAL_DEALS)
    if is_of_matches:
        _warn_about_matches(compared)
    is_length_known = not margins or options["deals"] or options["matches"]
    with ExitStack() as stack:
        file = stack.enter_context(writing(html, ".html", ".htm")) if html else None
        with progress_bar(count if is_length_known else None) as progress:
            result = api.compare(*variants, vary=sweeps(vary), until=margins, progress=progress, **options)
        flags = {"--set": options["settings"], "--vary": vary, "--until": until, "--bots": [options["bots"]]}
        flags["--players"] = [result.players] if result.players else []
        flags["--seed"] = [result.seed]
        if result.matches:
            flags["--matches"] = [result.matches]
        else:
            flags["--deals"] = [result.deals]
        flags["--first"] = [options["first"]] if options["first"] > 1 else []
        document = comparison_report(result, command_line(["compare", *variants], flags))
        if as_json:
            print_json(result.as_json())
        else:
            with reporting:
                say(*as_lines(document))
        if file:
            file.write(as_html(document))
    if result.interrupted:
        raise SystemExit(INTERRUPTED)


def _margin(text: str) -> tuple[str, float]:
    """Return the metric and the margin of one `--until`."""
    name, _, margin = text.rpartition("=")
    metric = name.strip().replace("-", "_") or "turns"
    try:
        value = float(margin.rstrip("%"))
    except ValueError:
        raise error(f"--until {text} gives no margin", fix="write it as in --until 0.5 or --until blocked=1%") from None
    if "%" in margin:
        value /= 100
    return metric, value
