"""`simulate` and `compare`."""

import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click

from rulekit import api
from rulekit.commands import INTERRUPTED
from rulekit.commands.options import print_json, set_and_json, variant_argument, with_options
from rulekit.errors import error
from rulekit.files import writing
from rulekit.language.values import as_text
from rulekit.loading import game_of, load
from rulekit.reports import figures, findings
from rulekit.reports.text import report, say, table, wrapped
from rulekit.studies.comparison import Comparison
from rulekit.studies.workers import all_cores

_FILE = click.Path(dir_okay=False, path_type=Path)
_run_options = with_options(
    click.option("--deals", type=click.IntRange(1), help="How many deals to play.  [default: 1000]"),
    click.option("--players", type=int, help="[default: the allowed number nearest to 4]"),
    click.option(
        "--bots",
        default="greedy",
        show_default=True,
        help="greedy, novice, holder, planner or module:function. Several, with commas, take turns at the seats.",
    ),
    click.option("--seed", type=int, default=0, show_default=True, help="The same seed gives the same figures."),
    click.option("--first", type=click.IntRange(1), default=1, help="The number of the first deal, to repeat one."),
    click.option("--jobs", type=click.IntRange(1, 1024), default=all_cores, help="Processes.  [default: all cores]"),
    click.option("--checkpoint", type=_FILE, help="Keep the sums here as the run goes, and go on from them."),
    click.option("--scheduler", metavar="ADDRESS", help="Play the deals on this Dask cluster."),
    set_and_json,
)


@contextmanager
def _progress(total: int | None) -> Iterator[Callable[[int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    shown = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    # It refreshes by hand, for a thread of its own would not be safe to fork.
    with progress.Progress(*shown, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task("", total=total)
        yield lambda done: bar.update(task, completed=done, refresh=True)


@click.command("simulate")
@variant_argument()
@click.option("--matches", type=click.IntRange(1), help="Play this many whole matches, not single deals.")
@click.option("--record", type=_FILE, help="Write every deal here, for `rulekit replay`.")
@_run_options
def simulate_command(variant: str, settings: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Have bots play deals, and report what happens, with 95% intervals.

    \b
    Examples:
      rulekit simulate classic
      rulekit simulate river-draw --players 2 --bots greedy,planner --deals 5000
      rulekit simulate classic --set match.target=200 --matches 100
    """
    rules = load(variant, settings)
    game = game_of(rules)
    if options["matches"] and "match" in game.roles and (doubts := list(game.roles["match"].doubts(game))):
        report(doubts)
    with _progress(options["matches"] or options["deals"] or 1000) as progress:
        result = api.simulate(rules, progress=progress, **options)
    if as_json:
        print_json(result.as_json())
    else:
        rows = figures.simulation_rows(game, result)
        say(*wrapped(f"{variant}: {figures.heading(result)}"), "", *table(rows, right=[1, 2]))
    if result.interrupted:
        raise SystemExit(INTERRUPTED)


@click.command("compare")
@variant_argument("variants", nargs=-1, required=True)
@click.option("--vary", multiple=True, metavar="NAME=A,B,...", help="Sweep a setting. Repeat it to sweep several.")
@click.option(
    "--until",
    multiple=True,
    metavar="[METRIC=]MARGIN",
    help="Go on until each difference in turns, or in METRIC, is known to within this much. --deals caps it.",
)
@click.option("--csv", type=_FILE, help="Write a row for each deal under each variant.")
@click.option("--html", type=_FILE, help="Write a self-contained report.")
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
      rulekit compare classic kitchen.rules --until turns=0.25 --bots greedy,novice
    """
    sweeps, margins = dict(map(_sweep, vary)), dict(map(_margin, until))
    if html and html == options["csv"]:
        raise error(f"--csv and --html both name {html}", fix="give each its own file")
    with ExitStack() as stack:
        file = stack.enter_context(writing(html, ".html", ".htm")) if html else None
        with _progress(options["deals"] or (None if margins else 1000)) as progress:
            result = api.compare(*variants, vary=sweeps, until=margins, progress=progress, **options)
        if as_json:
            print_json(result.as_json())
        else:
            _show(result)
        if file:
            from rulekit.reports.study import comparison_page

            flags = {"--set": options["settings"], "--vary": vary, "--until": until, "--bots": [options["bots"]]}
            flags |= {f"--{name}": [getattr(result, name)] for name in ("players", "seed", "deals")}
            flags["--first"] = [options["first"]] * (options["first"] > 1)
            words = [word for flag, values in flags.items() for value in values for word in (flag, str(value))]
            file.write(comparison_page(result, shlex.join(["rulekit", "compare", *variants, *words])))
    if result.interrupted:
        raise SystemExit(INTERRUPTED)


def _sweep(text: str) -> tuple[str, list[str]]:
    name, _, listed = text.partition("=")
    if not (values := [value.strip() for value in listed.split(";" if ";" in listed else ",") if value.strip()]):
        raise error(f"--vary {text} gives no values", fix="write it as in --vary opening.points=20,30,40")
    return name.strip(), values


def _margin(text: str) -> tuple[str, float]:
    name, _, margin = text.rpartition("=")
    try:
        return name.strip().replace("-", "_") or "turns", float(margin.rstrip("%")) / (100 if "%" in margin else 1)
    except ValueError:
        raise error(f"--until {text} gives no margin", fix="write it as in --until 0.5 or --until blocked=1%") from None


def _show(result: Comparison) -> None:
    say(*wrapped(figures.heading(result)))
    for doubt in dict.fromkeys(each for variant in result.differences for each in findings.doubts(result, variant)):
        say("", *wrapped(doubt))
    for variant in result.differences:
        rows = figures.comparison_rows(result, variant)
        say("", f"From {result.baseline} to {variant}", *table(rows, right=[1, 2, 3, 4], indent="  "))
        if example := result.examples.get(variant):
            keys = [[key, as_text(value) or "empty"] for key, value in example.items() if key not in ("deal", "plays")]
            for name, play in example["plays"].items():
                keys.append([name, f"lays {play['laid']}: {play['after']}" if play["tiles"] else "has no play"])
            say("", f"  It bites in deal {example['deal']}:", *table(keys, indent="    "))
    say("", *wrapped(findings.method(result)), "", "Findings")
    for at, variant in enumerate(result.differences):
        say(*[""] * bool(at))
        say(*(line for each in findings.sentences(result, variant) for line in wrapped(each, "    ", "  - ")))
