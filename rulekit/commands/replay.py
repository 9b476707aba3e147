"""The `replay` command."""

from itertools import takewhile
from typing import Any

import click

from rulekit.base.english import counted
from rulekit.base.errors import RulekitError
from rulekit.base.files import lines_of
from rulekit.commands.options import NO, complete_variant, print_json, set_and_json
from rulekit.documents.layout import table, wrapped
from rulekit.engine import Game, Purpose, keys_for
from rulekit.loading import game_of, load
from rulekit.play.events import News, news
from rulekit.play.replaying import Altered, Record, Turn
from rulekit.positions import answers
from rulekit.positions.answers import Verdict
from rulekit.positions.describing import depends_on_seats, turn_position
from rulekit.rummy.actions import TableChange
from rulekit.rummy.matches import DEAL_NUMBER
from rulekit.terminal.output import report, say
from rulekit.terminal.screen import ending


@click.command("replay")
@click.argument("file")
@click.option(
    "--under", metavar="VARIANT", shell_complete=complete_variant, help="List the turns that this variant would forbid."
)
@set_and_json
def replay_command(file: str, under: str | None, settings: tuple[str, ...], as_json: bool) -> None:
    """Show a saved game turn by turn, and check that each turn was legal.

    The exit status is 1 if the file was altered, or if the variant given by --under forbids a turn.

    --json prints the position of each turn that changed the table. With --under, it prints the position of each
    forbidden turn instead.

    \b
    Examples:
      rulekit simulate classic --deals 1 --record deal.jsonl
      rulekit replay deal.jsonl --under joker-strict
    """
    if settings and not under:
        raise click.UsageError("--set can be used only with --under, because a saved game holds its own rules")
    other = game_of(load(under, settings)) if under else None
    record = Record(lines_of(file), file)
    turns = 0
    refused = 0
    if other and not other.shares("turn", record.game):
        say(f"{under} has different rules for drawing and discarding, so only what was laid is judged.", err=True)
    try:
        for turn in record.turns():
            turns += 1
            if other:
                if _show_refusal(record.game, other, turn, as_json):
                    refused += 1
            elif not as_json:
                _show_turn(record.game, turn)
            else:
                row = _row(record.game, turn)
                if "after" in row:
                    print_json(row)
    except Altered as failure:
        report(failure.problems)
        raise SystemExit(NO) from None
    if record.cut_short:
        say(f"The record is cut short: it has {counted(turns, 'whole turn')}, and stops before its end.", err=True)
    if not as_json:
        summary = f"{counted(turns, 'turn')}, all legal in {record.game.rules.name}."
        if other:
            summary += f" {under} would refuse {refused}."
        say("", summary)
    if refused:
        raise SystemExit(NO)


def _row(game: Game, turn: Turn) -> dict[str, Any]:
    """Return a turn as `--json` prints it: its place in the record, and its position."""
    position = turn_position(game, turn.before, turn.moves)
    match = {"match": turn.match} if turn.match else {}
    position.pop("seat", None)  # a row counts its seats from 0
    return {**match, "deal": turn.deal, "turn": turn.after.turn, "seat": turn.before.seat, **position}


def _show_turn(game: Game, turn: Turn) -> None:
    before, after = turn.before, turn.after
    game = game.pictured(before)
    if not before.turn:
        if turn.match and turn.deal == 1:
            say("", f"Match {turn.match}")
        say("", f"Deal {turn.deal} of {game.rules.name}: {', '.join(turn.players)}")
        _show_news(news(game, None, before))
    moves = ", ".join(move.summary(game) for move in turn.moves)
    say(*wrapped(moves, " " * 14, f"{after.turn:4}  seat {before.seat + 1}  "))
    for move in turn.moves:
        if isinstance(move, TableChange):
            for step in move.via:
                say(*wrapped(game.table_text(step), " " * 21, " " * 14 + "step:  "))
    if after.table != before.table:
        say(*wrapped(game.table_text(after.table), " " * 21, " " * 14 + "table: "))
    _show_news(news(game, before, after))
    if after.ending:
        say(*ending(game, after, turn.players))


def _show_news(items: list[News]) -> None:
    for item in items:
        say(*wrapped(item.text, " " * 16, " " * 14))


def _show_refusal(game: Game, other: Game, turn: Turn, as_json: bool) -> bool:
    """Judge a turn under other rules, in the position in which it was played. Print it and return True if refused."""
    row = _row(game, turn)
    if other.shares("turn", game):
        position = {key: value for key, value in row.items() if key not in ("match", "deal", "turn", "seat")}
    elif "after" in row:
        position = _play_alone(game, turn, row)
    else:
        return False
    seating = {"seat": turn.before.seat + 1, "players": len(turn.players)} if depends_on_seats(other) else {}
    if other.changes_with_deal:
        seating[DEAL_NUMBER] = turn.before.match.deal_number
    try:
        verdict = answers.judge(other.parse(position | seating))
    except RulekitError as failure:
        verdict = Verdict(False, None, None, f"this position could not arise: {failure.problems[0].message}", {})
    if verdict.legal:
        return False
    if as_json:
        print_json({**row, "verdict": verdict.row()})
    else:
        keys = [[key, str(row[key]) or "empty"] for key in ("table", "rack", "via", "after", "action") if key in row]
        deal = f"Match {turn.match}, deal {turn.deal}" if turn.match else f"Deal {turn.deal}"
        say(*wrapped(f"{deal}, turn {row['turn']}, seat {row['seat'] + 1}: {verdict}", "    ", ""))
        say(*table(keys, indent="    "))
    return True


def _play_alone(game: Game, turn: Turn, row: dict[str, Any]) -> dict[str, Any]:
    """Return the position of a turn's play, without its draws and discards. The rack is as it was for the play."""
    game = game.in_deal(turn.before.match.deal_number)
    before_the_play = takewhile(lambda move: not isinstance(move, TableChange), turn.moves)
    rack = game.after(turn.before, before_the_play).rack
    keys = ("table", "via", "after", "opened", *keys_for(Purpose.NAMES_TILES))
    position = {key: row[key] for key in keys if key in row}
    position["rack"] = game.named_in(turn.before).tileset.text(rack)
    return position
