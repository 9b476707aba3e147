"""The `judge` and `solve` commands."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import click
from attrs import evolve

from rulekit import positions
from rulekit.base.english import counted
from rulekit.base.errors import Place, RulekitError, error, warning
from rulekit.commands import BAD_INPUT
from rulekit.commands.options import NO, print_json, set_and_json, variant_argument, with_options
from rulekit.commands.position_files import position_texts, read_position
from rulekit.documents.layout import table
from rulekit.documents.tile_colours import TILE
from rulekit.engine import Game, Position, line_text
from rulekit.engine.keys import CORE_KEYS, mechanics_keys, turn_keys
from rulekit.engine.position import THEN
from rulekit.language.citing import is_shipped
from rulekit.loading import game_of, load
from rulekit.positions.answers import BestPlay, Verdict, described
from rulekit.positions.keys import fix_for_key, keys_of, normalised, unknown_keys
from rulekit.positions.readings import READINGS
from rulekit.rummy.melds import counts_tile_values, has_melds
from rulekit.rummy.search import GOALS
from rulekit.terminal.output import report, say
from rulekit.terminal.plays import key_to_numbers, numbered_lines, with_changes_marked

A = TypeVar("A", Verdict, BestPlay)


def _position_options(*left_out: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Return a decorator that adds the shared options, with one for each key of a position except `left_out`."""
    others = ("opened", "unopened", "after", "via", *left_out)
    keys = {key: doc for key, doc in (CORE_KEYS | mechanics_keys()).items() if key not in others}
    return with_options(
        variant_argument("variants", nargs=-1),
        click.option("--readings", is_flag=True, help="Use every version of the joker rules that comes with Rulekit."),
        click.option("--unopened", is_flag=True, help="The player has not yet laid their first melds."),
        *(click.option(f"--{key}", metavar="TEXT", help=doc) for key, doc in keys.items()),
        click.option(
            "--positions",
            metavar="FILE",
            help="Read many positions from a JSON or JSON Lines file. Each is an object whose keys are the options "
            "above, such as table and rack. Use - for standard input.",
        ),
        set_and_json,
    )


@click.command("judge")
@click.option(
    "--after",
    metavar="TEXT",
    multiple=True,
    help="The table at the end of the turn. For a turn in steps, repeat this for each step.",
)
@_position_options()
def judge_command(after: tuple[str, ...], **options: Any) -> None:
    """Say whether a turn is legal under each variant.

    The exit status is 1 if any variant forbids the turn.

    \b
    Examples:
      rulekit judge classic --table "r4 J r6" --rack "r5 b9 k9" --after "r4 r5 r6 | b9 k9 J"
      rulekit judge --readings --table "r7 b7 J" --after "r7 b7 k7 | o1 o2 J"
      rulekit judge river-draw --river "b2 r7 k11" --rack "r8 r9 o1" --take 2 --after r7-9
    """

    def lines(verdicts: Mapping[str, Verdict], games: Mapping[str, Game]) -> list[str]:
        rows = []
        for name, verdict in verdicts.items():
            source = _source_note(name, games)
            if verdict.legal:
                details = [*described(verdict.results, games[name]), *verdict.notes, *source]
                rows.append([name, "legal", "; ".join(details)])
            else:
                details = [f"{verdict.rule} at {verdict.at}", *verdict.notes, *source]
                rows += [[name, "illegal", verdict.why], *(["", "", detail] for detail in details)]
            rows += [["", "", f"step {at}: {step}"] for at, step in enumerate(verdict.steps, 1)]
        return table(rows)

    _answer("verdicts", positions.judge, lines, after=THEN.join(after), **options)


@click.command("solve")
@click.option(
    "--goal",
    type=click.Choice(GOALS),
    default="tiles",
    show_default=True,
    help="Whether the best turn lays the most tiles or the most points.",
)
@_position_options(*turn_keys())
def solve_command(goal: str, **options: Any) -> None:
    """Find the best turn under each variant, and show its moves.

    The melds that the turn changes are shown in brackets.

    \b
    Examples:
      rulekit solve classic --table "r4 J r6 | b9 b10 b11 b12" --rack "r5 k9 o3"
      rulekit solve classic --unopened --rack "r7 r8 J J k2" --goal points
      rulekit solve --readings --positions positions.jsonl --json
    """

    def lines(plays: Mapping[str, BestPlay], games: Mapping[str, Game]) -> list[str]:
        rows = []
        for name, play in plays.items():
            warnings = [] if play.proved else ["a better play may exist, because the search was cut short"]
            lays = f"lays {play.laid}" if play.tiles else "no play"
            if play.tiles and (goal == "points" or counts_tile_values(games[name])):
                lays += f" for {counted(play.points, 'point')}"
            if play.changed:
                lays += f", and changes {counted(play.changed, 'meld')}"
            if play.steps:
                lays += f", in {len(play.steps)} steps"
            notes = "; ".join([lays, *described(play.results, games[name]), *warnings, *_source_note(name, games)])
            rows.append([name, counted(play.tiles, "tile"), notes])
            if play.tiles:
                rows += [["", "", line] for line in _play_lines(games[name], play)]
            rows += [["", "", note] for note in play.notes]
        return table(rows)

    _answer("plays", lambda game, position: positions.solve(game, position, goal), lines, **options)


def _play_lines(game: Game, play: BestPlay) -> list[str]:
    if not has_melds(game):
        return [*numbered_lines(play.moves), play.after]
    before, after = play.tables
    final = " | ".join(line_text(game, meld) for meld in with_changes_marked(game, before, after))
    return [*key_to_numbers(game, before, play.typed_moves), *numbered_lines(play.moves), final]


def _source_note(name: str, games: Mapping[str, Game]) -> list[str]:
    """Return a note on a variant's first source, or no note if it is the only variant or has no source."""
    rules = games[name].rules
    if len(games) == 1 or not rules.sources:
        return []
    label = "source" if all(map(is_shipped, rules.files)) else "based on"
    return [f"{label}: {rules.sources[0]}"]


def _answer(
    key: str,
    ask: Callable[[Game, Position], A],
    lines: Callable[[Mapping[str, A], Mapping[str, Game]], list[str]],
    *,
    variants: tuple[str, ...],
    readings: bool,
    unopened: bool,
    positions: str | None,
    settings: tuple[str, ...],
    as_json: bool,
    **keys: str | None,
) -> None:
    """Ask each variant about each position, print the answers, and exit.

    `lines` turns the answers into text, and `key` names them in JSON.
    """
    for name in variants:
        if TILE.fullmatch(name) and not any(Path().glob(f"{name}*")):
            raise error(f"`{name}` is not a variant", fix='put tiles in quotes, as in --rack "r1 r2 r3"')
    names = (*READINGS, *variants) if readings else variants
    games = {name: game_of(load(name, settings)) for name in names}
    if not games:
        raise click.UsageError("name a VARIANT, such as classic, or give --readings")
    given = normalised({**keys, "opened": False if unopened else None})
    for name in given:
        if not any(name in keys_of(game) for game in games.values()):
            raise error(f"--{name} means nothing in {', '.join(games)}", fix="leave it out, or name another variant")

    def answer(position: Position, heading: str = "") -> int:
        answers = {name: _ask_variant(name, len(games) > 1, ask, game, position) for name, game in games.items()}
        if as_json:
            print_json({key: {name: each.row() for name, each in answers.items()}})
        else:
            if heading:
                say(heading)
            say(*lines(answers, {name: game.named_by(position) for name, game in games.items()}))
        return 0 if all(answers.values()) else NO

    if positions is None:
        raise SystemExit(answer(given))
    raise SystemExit(_answer_file(positions, given, answer, as_json))


def _answer_file(file: str, given: Position, answer: Callable[[Position, str], int], as_json: bool) -> int:
    """Answer each position of a file, with `given` as its default keys. Return the worst exit status."""
    status = 0
    warned: set[str] = set()
    for number, text in position_texts(file):
        try:
            row = read_position(text)
            for ignored in [each for each in unknown_keys(row) if each not in warned]:
                warned.add(ignored)
                message = f"the key `{ignored[:40]}` is ignored"
                report([warning(message, Place(file, number), fix_for_key(ignored))])
            status = max(status, answer({**given, **normalised(row)}, f"line {number}:"))
        except RulekitError as failure:
            problem = failure.problems[0]
            related = (problem.place,) if problem.place else ()
            problem = evolve(problem, place=Place(file, number), related=related)
            report([problem])
            if as_json:
                print_json({"error": str(problem), "line": number})
            status = BAD_INPUT
    return status


def _ask_variant(
    name: str, is_one_of_several: bool, ask: Callable[[Game, Position], A], game: Game, position: Position
) -> A:
    """Return one variant's answer. If several are asked, an error says which of them raised it."""
    try:
        return ask(game, position)
    except RulekitError as failure:
        if not is_one_of_several:
            raise
        raise failure.within(f"under {name}") from None
