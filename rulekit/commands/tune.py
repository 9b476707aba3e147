"""The `tune` command."""

from pathlib import Path
from typing import Any

import click

from rulekit import api
from rulekit.analysis.reports.figures import cells
from rulekit.analysis.tuning.results import Check, Tuning
from rulekit.analysis.tuning.targets import read_target
from rulekit.base.english import counted, listed
from rulekit.base.writing import STANDARD_OUTPUT, appeared
from rulekit.commands.options import NO, print_json, report_stream, variant_argument
from rulekit.commands.playing import BOTS, EFFORT, FILE, playing_options, progress_bar, read_player_counts, sweeps
from rulekit.documents.layout import table, wrapped
from rulekit.language.rules import Rules
from rulekit.language.values import as_typed
from rulekit.loading import game_of, load
from rulekit.terminal.output import say


@click.command("tune")
@variant_argument()
@click.option(
    "--vary",
    multiple=True,
    required=True,
    metavar="NAME=A..B",
    help="A setting to change, with a range or a list (A,B,...) of values. You can repeat this option.",
)
@click.option(
    "--want",
    multiple=True,
    required=True,
    metavar='"METRIC<=N"',
    help="A target: a metric, then <= or >=, then a number. You can repeat this option.",
)
@click.option("--out", type=FILE, help="Write the variant file here.  [default: print it]")
@click.option("--players", metavar="N,...", help="The numbers of players.  [default: the allowed one nearest to 4]")
@click.option(
    "--bots", default="greedy", show_default=True, help=f"The targets must be met with each of these bots. {BOTS}"
)
@click.option("--effort", type=float, default=1.0, help=EFFORT)
@playing_options
def tune_command(
    variant: str,
    vary: tuple[str, ...],
    players: str | None,
    out: Path | None,
    settings: tuple[str, ...],
    as_json: bool,
    **options: Any,
) -> None:
    """Find the fewest changes to settings that meet your targets, such as a shorter deal.

    A target sets a limit on a metric. You can use any metric that `rulekit simulate` reports, and these three:

    \b
      seat-gap            the largest difference between a seat's share of wins and a fair share
      skill               the share of deals that one expert bot wins against casual bots
      early-leader-loses  how often the player who leads after a third of the deal loses it

    The exit status is 1 if no settings meet the targets.

    \b
    Examples:
      rulekit tune classic --vary deal=8..18 --vary opening.points=10..50 --want "turns<=32" --want "blocked<=1%"
      rulekit tune river-draw --vary deal=7..14 --want "seat-gap<=3%" --players 2,4 --out fair.rules
    """
    rules = load(variant, settings)
    reporting = report_stream(as_json, out=out)
    with progress_bar(1) as progress:
        result = api.tune(
            rules, vary=sweeps(vary), players=read_player_counts(players), out=out, progress=progress, **options
        )
    if as_json:
        print_json(result.as_json())
    else:
        with reporting:
            _show(rules, result, out)
    if not result.met:
        raise SystemExit(NO)


def _show(rules: Rules, result: Tuning, out: Path | None) -> None:
    say(*wrapped(_answer(rules, result)), "", *wrapped(_what_was_tried(result)), "")
    rows = [["target", "players", "bots", "before", "after", "95% interval", ""]]
    say(*table(rows + [_row(rules, check) for check in result.checks], right=[1, 3, 4, 5], indent="  "), "")
    if not result.met:
        say(*wrapped("No file was written. Try more settings, wider ranges or an easier target."))
    elif out and result.file and result.file != str(out):
        say(*wrapped(appeared(out, Path(result.file))))
    elif out and out != STANDARD_OUTPUT:
        say(f"Wrote {out}")
    elif not out:
        say("Save these lines as a .rules file, or use --out to write one:", "", *result.text.splitlines())


def _answer(rules: Rules, result: Tuning) -> str:
    changes = [
        f"{name} from {as_typed(rules.value_of(name))} to {as_typed(value)}" for name, value in result.changes.items()
    ]
    targets = listed(dict.fromkeys(check.wish for check in result.checks), "and")
    if not result.met:
        nearest = f"if you change {listed(changes, 'and')}" if changes else "with no change"
        return f"None of the settings that were tried gives {targets}. The game comes closest {nearest}."
    if changes:
        answer = f"Change {listed(changes, 'and')}. The game then has {targets}"
    else:
        answer = f"{rules.name} needs no change. It already has {targets}"
    if all(check.sure for check in result.checks):
        return f"{answer}."
    return f"{answer}. At least one target is met only within the margin of error."


def _what_was_tried(result: Tuning) -> str:
    combinations = counted(result.possible, "combination")
    text = f"The search tried {result.tried:,} of {combinations} of settings, with seed {result.seed}."
    if result.unplayable:
        text += f" Another {len(result.unplayable)} could not be played, for example because {result.unplayable[0]}."
    return f"{text} The figures below come from new deals, which the search did not use."


def _row(rules: Rules, check: Check) -> list[str]:
    percent = read_target(check.wish, game_of(rules)).is_percent
    before, _ = cells(check.before, percent)
    return [check.wish, str(check.players), check.bots, before, *cells(check.after, percent), check.verdict]
