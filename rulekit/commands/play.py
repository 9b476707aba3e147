"""`play`."""

import secrets
import shlex
import signal
from contextlib import suppress
from itertools import count
from pathlib import Path

import click

from rulekit.base.errors import error
from rulekit.base.files import lines_of
from rulekit.base.writing import STANDARD_OUTPUT, has_content
from rulekit.bots.lookup import find_bot, names_in
from rulekit.commands.options import print_json, set_and_json, variant_argument
from rulekit.documents.layout import wrapped
from rulekit.engine import MatchRules, Timekeeping
from rulekit.loading import game_of, load
from rulekit.play.records import HUMAN
from rulekit.play.replaying import players_in
from rulekit.play.seating import players_for
from rulekit.rummy.teams import fewest_players, player_counts
from rulekit.terminal.keyboard import Quit
from rulekit.terminal.output import say
from rulekit.terminal.sitting import Sitting

_LATEST = "latest"


@click.command("play")
@variant_argument(required=False)
@click.option("--players", type=int, help="Seats in all.  [default: the fewest that hold the people and the bots]")
@click.option("--humans", type=click.IntRange(0), default=1, show_default=True, help="People at this keyboard.")
@click.option("--bots", default="greedy", show_default=True, help="Who takes the other seats, with commas between.")
@click.option("--match", "is_match", is_flag=True, help="Play a whole match.")
@click.option("--clock", is_flag=True, help="Run the clock. --set clock.seconds=120 changes it.")
@click.option("--sort", type=click.Choice(["suit", "number"]), default="suit", help="The order of your rack.")
@click.option("--seed", type=int, help="The same seed gives the same tiles.  [default: a new one]")
@click.option("--record", "--save", type=click.Path(dir_okay=False, path_type=Path), help="[default: game-N.jsonl]")
@click.option(
    "--resume", metavar="[FILE]", is_flag=False, flag_value=_LATEST, help="Go on with a saved game, or the latest here."
)
@set_and_json
def play_command(
    variant: str | None,
    players: int | None,
    humans: int,
    bots: str,
    is_match: bool,
    clock: bool,
    sort: str,
    seed: int | None,
    record: Path | None,
    resume: str | None,
    settings: tuple[str, ...],
    as_json: bool,
) -> None:
    """Play in the terminal. The game is saved after every turn; type `help` in it for the moves.

    \b
    Examples:
      rulekit play classic
      rulekit play kids --humans 2 --players 3
      rulekit play --resume game-1.jsonl
    """
    if resume:
        sitting = Sitting.resumed(_latest() if resume == _LATEST else Path(resume))
        if settings or (variant and load(variant).name != sitting.loop.game.rules.name):
            raise error(
                f"the saved game is of {sitting.loop.game.rules.name}, and keeps its rules", fix="give --resume alone"
            )
        if foreign := [name for name in sitting.loop.players if ":" in name and name not in bots.split(",")]:
            message = f"the saved game names the bot `{foreign[0]}`, and a file may not run code"
            raise error(message, fix=f"if you trust it, add --bots {foreign[0]}")
        sitting.path = _unused(record) if record and record != sitting.path else sitting.path
    elif variant:
        game = game_of(load(variant, settings))
        names = names_in(bots) or ["greedy"]
        fewest = max(humans + (len(names) if humans < 2 or len(names) > 1 else 0), fewest_players(game.rules))
        fewest = next((count for count in player_counts(game.rules) if count >= fewest), fewest)
        seats = players_for({variant: game.rules}, fewest if players is None else players)
        if humans > seats or (is_match and not game.provider(MatchRules)):
            raise error(f"{humans} people do not fit {seats} seats" if humans > seats else f"{variant} has no matches")
        seating = [HUMAN] * humans + [names[seat % len(names)] for seat in range(seats - humans)]
        for name in set(seating) - {HUMAN}:
            find_bot(name)
        sitting = Sitting.new(
            game, seating, secrets.randbelow(10**9) if seed is None else seed, _unused(record), is_match, clock
        )
    else:
        raise click.UsageError("name a VARIANT, such as classic, or give --resume")
    sitting.display.sort(sort)
    sitting.has_clock |= clock
    if sitting.has_clock and not sitting.loop.game.provider(Timekeeping):
        raise error(f"{sitting.loop.game.rules.name} has no clock")
    _run(sitting)
    if as_json:
        scores = [outcome.scores for outcome in sitting.loop.match.outcomes]
        print_json({"record": str(sitting.path), "over": sitting.loop.is_over, "scores": scores})


def _run(sitting: Sitting) -> None:
    with suppress(ImportError):
        import readline  # noqa: F401 (gives `input` line editing and history)
    sitting.save()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    say(*wrapped(f"{sitting.loop.game.rules.name}: {sitting.loop.game.rules.title}"))
    if not sitting.loop.is_over:
        say("Type help for the moves, or hint for advice.")
    try:
        sitting.run()
    except (Quit, KeyboardInterrupt, EOFError, UnicodeDecodeError):
        say("")
    finally:
        sitting.save()
    name = shlex.quote(str(sitting.path))
    say(
        f"The game is over. See it again with: rulekit replay {name}"
        if sitting.loop.is_over
        else f"Saved. Go on with: rulekit play --resume {name}"
    )


def _unused(asked: Path | None) -> Path:
    if asked == STANDARD_OUTPUT:
        raise error("a game is saved after every turn, so it cannot go to standard output", fix="name a file")
    if asked and has_content(asked):
        raise error(f"{asked} exists already", fix=f"go on with it by --resume {asked}, or name another file")
    return asked or next(path for number in count(1) if not (path := Path(f"game-{number}.jsonl")).exists())


def _latest() -> Path:
    files = [path for path in Path().glob("*.jsonl") if path.is_file()]
    saved = [path for path in files if HUMAN in players_in(lines_of(str(path)))]
    if not saved:
        raise error("there is no saved game in this folder", fix="name its file: --resume FILE")
    return max(saved, key=lambda path: path.stat().st_mtime)
