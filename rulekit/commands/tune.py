"""The `tune` command."""

from pathlib import Path
from typing import Any

import click

from rulekit import api
from rulekit.analysis.reports.figures import cells
from rulekit.analysis.tuning.results import Check, Tuning
from rulekit.analysis.tuning.targets import read_target
from rulekit.base.errors import counted, listed
from rulekit.base.writing import STANDARD_OUTPUT, appeared
from rulekit.commands.options import NO, print_json, report_stream, variant_argument
from rulekit.commands.playing import BOTS, FILE, playing_options, progress_bar, read_player_counts, sweeps
from rulekit.documents.layout import table, wrapped
from rulekit.language.rules import Rules
from rulekit.language.values import as_typed
from rulekit.loading import game_of, load
from rulekit.terminal.output import say


@click.command("tune")
@variant_argument()
@click.option("--vary", multiple=True, required=True, metavar="NAME=A..B", help="A range, or A,B,... Repeatable.")
@click.option(
    "--want",
    multiple=True,
    required=True,
    metavar='"FIGURE<=N"',
    help="A metric of `simulate`, or seat-gap, skill or early-leader-loses, with <= or >=. Repeatable.",
)
@click.option("--out", type=FILE, help="Write the variant file here.  [default: print it]")
@click.option("--players", metavar="N,...", help="[default: the allowed number nearest to 4]")
@click.option("--bots", default="greedy", show_default=True, help=f"{BOTS} The wishes must hold for each.")
@click.option("--effort", type=float, default=1.0, help="4 plays four times the deals, and halves each interval.")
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
    """Find the fewest changes of settings that give a game with the figures that you want.

    seat-gap is how far a seat's share of wins is from a fair one, at worst. skill is the share of deals that one
    expert wins among casual players. The status is 1 if nothing is found.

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
    changes = [
        f"{name} from {as_typed(rules.value_of(name))} to {as_typed(value)}" for name, value in result.changes.items()
    ]
    if result.met:
        found = f"Change {listed(changes, 'and')}." if changes else f"{rules.name} needs no change."
    else:
        nearest = f"changes {listed(changes, 'and')}" if changes else "is the game as it is"
        found = f"Nothing that was tried meets the wish. The nearest {nearest}."
    tried = f"It tried {result.tried:,} of {counted(result.possible, 'combination')}, with seed {result.seed}."
    if result.unplayable:
        tried += f" {len(result.unplayable)} more could not be played, as where {result.unplayable[0]}."
    say(*wrapped(f"{found} {tried} On fresh deals:"), "")
    rows = [["wish", "players", "bots", "before", "after", "95% interval", ""]]
    say(*table(rows + [_row(rules, check) for check in result.checks], right=[1, 3, 4, 5], indent="  "), "")
    if not result.met:
        say(*wrapped("No file was written. Vary more settings or wider ranges, or ask for less."))
    elif out and result.file and result.file != str(out):
        say(*wrapped(appeared(out, Path(result.file))))
    elif out and out != STANDARD_OUTPUT:
        say(f"Wrote {out}")
    elif not out:
        say("Save this as a .rules file, or give --out:", "", *result.text.splitlines())


def _row(rules: Rules, check: Check) -> list[str]:
    percent = read_target(check.wish, game_of(rules)).is_percent
    before, _ = cells(check.before, percent)
    return [check.wish, str(check.players), check.bots, before, *cells(check.after, percent), check.verdict]
