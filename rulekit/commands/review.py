"""The `review` command."""

import os
import re
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from rulekit import api
from rulekit.analysis.review.report import review_report
from rulekit.analysis.review.results import Review
from rulekit.base.errors import error
from rulekit.base.writing import write_new, writing
from rulekit.bots.styles.file import SUFFIX, style_text
from rulekit.commands import INTERRUPTED
from rulekit.commands.options import print_json, report_stream, variant_argument
from rulekit.commands.playing import BOTS, EFFORT, FILE, command_line, playing_options, progress_bar, read_player_counts
from rulekit.documents.html import as_html
from rulekit.documents.text import as_lines
from rulekit.loading import load
from rulekit.terminal.output import say

_LONGEST_NAME = 60  # of a variant, in the name of a style file


@click.command("review")
@variant_argument()
@click.option("--players", metavar="N,...", help="The numbers of players to review.  [default: each allowed number]")
@click.option(
    "--bots", default="panel", show_default=True, help=f"The bots to review the game with, weakest first. {BOTS}"
)
@click.option("--effort", type=float, default=1.0, help=EFFORT)
@click.option("--html", type=FILE, help="Write the report, with plots, to this HTML file.")
@click.option(
    "--styles",
    type=click.Path(file_okay=False, path_type=Path),
    help="Save the ways of playing that were found as .style files in this folder. No file is replaced.",
)
@playing_options
def review_command(
    variant: str,
    players: str | None,
    html: Path | None,
    styles: Path | None,
    settings: tuple[str, ...],
    as_json: bool,
    **options: Any,
) -> None:
    """Look for problems in a variant, such as unfair seats or a way to win too easily.

    Bots play many deals. This takes about three minutes on two cores for each number of players.

    \b
    Examples:
      rulekit review classic --players 2
      rulekit review kitchen.rules --html kitchen.html
      rulekit review river-draw --players 3,4 --effort 0.25
    """
    rules = load(variant, settings)
    counts = read_player_counts(players)
    reporting = report_stream(as_json, html=html)
    with ExitStack() as stack:
        file = stack.enter_context(writing(html, ".html", ".htm")) if html else None
        if styles:
            _make_folder(styles)
        try:
            with progress_bar(1) as progress:
                result = api.review(rules, players=counts, progress=progress, **options)
        except KeyboardInterrupt:
            say("Stopped before anything had been measured. A lower --effort is quicker.", err=True)
            raise
        flags = {
            "--set": settings,
            "--bots": [options["bots"]],
            "--effort": [options["effort"]],
            "--seed": [options["seed"]],
            "--players": [",".join(str(part.players) for part in result.parts)],
        }
        document = review_report(variant, result, command_line(["review", variant], flags))
        if as_json:
            print_json(result.as_json())
        else:
            with reporting:
                say(*as_lines(document))
        if file:
            file.write(as_html(document))
    if styles:
        _save_styles(result, styles)
    if result.interrupted:
        raise SystemExit(INTERRUPTED)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as failure:
        raise error(f"cannot make the folder {folder}: {failure.strerror}") from None
    if not os.access(folder, os.W_OK):
        raise error(f"cannot write in {folder}: it is read-only")


def _save_styles(result: Review, folder: Path) -> None:
    variant = re.sub(r"[^\w+-]+", "-", result.variant).strip("-")[:_LONGEST_NAME]
    for part in result.parts:
        texts = {exploit.reach: style_text(exploit.style) for exploit in part.exploits}
        texts |= {each.kind: each.style for each in result.warnings if each.style and each.players == part.players}
        for label, text in texts.items():
            path = write_new(folder / f"{variant}-{part.players}-players-{label}{SUFFIX}", text)
            say(f"Wrote {path}", err=True)
