"""The `learn` command."""

from pathlib import Path
from typing import Any

import click

from rulekit import api
from rulekit.analysis.learning.report import learning_report
from rulekit.analysis.learning.results import Learning
from rulekit.base.errors import error
from rulekit.base.writing import STANDARD_OUTPUT, appeared
from rulekit.commands.options import print_json, report_stream, variant_argument
from rulekit.commands.playing import EFFORT, FILE, PLAYERS, playing_options, progress_bar
from rulekit.documents.layout import wrapped
from rulekit.documents.text import as_lines
from rulekit.loading import load
from rulekit.terminal.output import say


@click.command("learn")
@variant_argument()
@click.argument("more_records", nargs=-1, metavar="")
@click.option("--against", metavar="BOT", help="The bot or .style file in the other seats.  [default: greedy]")
@click.option(
    "--reach",
    type=click.IntRange(0, 20),
    help="Limit the style to this many simple moves in a turn, like a person.  [default: no limit]",
)
@click.option(
    "--like",
    multiple=True,
    metavar="RECORD...",
    help="Find the style that best matches the turns in these saved games.",
)
@click.option("--seat", type=click.IntRange(1), help="With --like, the seat of the player to imitate. The first is 1.")
@click.option("--out", type=FILE, help="Write the style to this .style file.  [default: print it]")
@click.option("--players", type=int, help=PLAYERS)
@click.option("--effort", type=float, default=1.0, help=EFFORT)
@playing_options
def learn_command(
    variant: str,
    more_records: tuple[str, ...],
    like: tuple[str, ...],
    out: Path | None,
    settings: tuple[str, ...],
    as_json: bool,
    **options: Any,
) -> None:
    """Find the best way to play a game, or the style that plays most like a person.

    The result is a style, which describes a way of playing. Save it with --out, and you can give it to --bots.

    \b
    Examples:
      rulekit learn kitchen.rules --players 2 --out best.style
      rulekit learn kitchen.rules --against best.style --players 2
      rulekit learn classic --like monday.jsonl friday.jsonl --seat 1 --out me.style
    """
    if more_records and not like:
        raise error(
            f"`learn` takes one variant, but `{more_records[0][:60]}` follows it", fix="put --like before records"
        )
    rules = load(variant, settings)
    reporting = report_stream(as_json, out=out)
    with progress_bar(1) as progress:
        result = api.learn(rules, like=[*like, *more_records] or None, out=out, progress=progress, **options)
    if as_json:
        print_json(result.as_json())
        return
    with reporting:
        say(*as_lines(learning_report(variant, result)))
        _say_where(result, out)


def _say_where(result: Learning, out: Path | None) -> None:
    if not out:
        say("", "Save this as a .style file, or give --out:", "", *result.text.splitlines())
    elif result.file and result.file != str(out):
        say("", *wrapped(appeared(out, Path(result.file))))
    elif out != STANDARD_OUTPUT:
        say("", f"Wrote {out}")
