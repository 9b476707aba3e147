"""The `play` command."""

import secrets
import shlex
import signal
from contextlib import suppress
from itertools import count
from pathlib import Path

import click

from rulekit.base.english import counted
from rulekit.base.errors import error
from rulekit.base.files import lines_of
from rulekit.base.writing import STANDARD_OUTPUT, has_content
from rulekit.bots.lookup import find_bot, names_in
from rulekit.commands.options import print_json, set_and_json, variant_argument
from rulekit.documents.layout import wrapped
from rulekit.engine import MatchRules, Timekeeping
from rulekit.language.rules import Rules
from rulekit.loading import game_of, load
from rulekit.play.records import HUMAN
from rulekit.play.replaying import players_in
from rulekit.play.seating import players_for
from rulekit.rummy.matches import depends_on_match
from rulekit.rummy.teams import fewest_players, player_counts
from rulekit.terminal.keyboard import Quit
from rulekit.terminal.output import say
from rulekit.terminal.sitting import Sitting

_LATEST = "latest"


@click.command("play")
@variant_argument(required=False)
@click.option("--players", type=int, help="The number of players, including bots.  [default: as few as possible]")
@click.option(
    "--humans",
    type=click.IntRange(0),
    default=1,
    show_default=True,
    help="The number of people who play at this keyboard.",
)
@click.option("--bots", default="greedy", show_default=True, help="The bots for the other seats, separated by commas.")
@click.option(
    "--match",
    "is_match",
    is_flag=True,
    help="Play a whole match, and not just one deal. This is automatic if the variant's deals depend on the match.",
)
@click.option(
    "--clock", is_flag=True, help="Limit the time for each turn. To change the limit, use --set clock.seconds=120."
)
@click.option(
    "--sort", type=click.Choice(["suit", "number"]), default="suit", show_default=True, help="How to sort your rack."
)
@click.option("--seed", type=int, help="The same seed gives the same tiles.  [default: a new one]")
@click.option(
    "--record",
    "--save",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save the game in this file.  [default: game-N.jsonl]",
)
@click.option(
    "--resume",
    metavar="[FILE]",
    is_flag=False,
    flag_value=_LATEST,
    help="Continue a saved game. Without a file, continue the latest one in this folder.",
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
    """Play a game in the terminal, against bots or other people.

    The game is saved after every turn. During the game, type `help` to see the moves.

    \b
    Examples:
      rulekit play classic
      rulekit play kids --humans 2 --players 3
      rulekit play --resume game-1.jsonl
    """
    if resume:
        sitting = Sitting.resumed(_latest() if resume == _LATEST else Path(resume))
        _check_resumed(sitting, variant, settings, bots)
        if record and record != sitting.path:
            sitting.path = _unused(record)
    elif variant:
        game = game_of(load(variant, settings))
        names = names_in(bots) or ["greedy"]
        if players is None:
            players = _fewest_seats(game.rules, humans, len(names))
        seats = players_for({variant: game.rules}, players)
        if humans > seats:
            message = f"{humans} people cannot play in a game with {counted(seats, 'seat')}"
            raise error(message, fix="raise --players, or lower --humans")
        if is_match and not game.provider(MatchRules):
            raise error(f"{variant} has no matches")
        is_match = is_match or depends_on_match(game)
        seating = [HUMAN] * humans + [names[seat % len(names)] for seat in range(seats - humans)]
        for name in set(seating) - {HUMAN}:
            find_bot(name)  # an unknown bot is reported before anything is saved
        if seed is None:
            seed = secrets.randbelow(10**9)
        sitting = Sitting.new(game, seating, seed, _unused(record), is_match, clock)
    else:
        raise click.UsageError("name a VARIANT, such as classic, or give --resume")
    sitting.display.sort(sort)
    if clock:
        sitting.has_clock = True
    if sitting.has_clock and not sitting.loop.game.provider(Timekeeping):
        raise error(f"{sitting.loop.game.rules.name} has no clock")
    _run(sitting)
    if as_json:
        scores = [outcome.scores for outcome in sitting.loop.match.outcomes]
        print_json({"record": str(sitting.path), "over": sitting.loop.is_over, "scores": scores})


def _check_resumed(sitting: Sitting, variant: str | None, settings: tuple[str, ...], bots: str) -> None:
    """Refuse other rules for a saved game, and any bot of the form `module:function` that `--bots` does not name."""
    saved = sitting.loop.game.rules.name
    if settings or (variant and load(variant).name != saved):
        raise error(f"the saved game uses the rules of {saved}, and they cannot be changed", fix="give --resume alone")
    for name in sitting.loop.players:
        if ":" in name and name not in names_in(bots):
            message = f"the saved game names the bot `{name}`, and a file may not run code"
            raise error(message, fix=f"if you trust it, add --bots {name}")


def _fewest_seats(rules: Rules, humans: int, bots: int) -> int:
    """Return the fewest seats that hold the people and the bots.

    `--bots` names one bot by default. Two or more people can play each other, so they get no seat for that one.
    """
    people_play_alone = humans >= 2 and bots == 1
    needed = humans if people_play_alone else humans + bots
    fewest = max(needed, fewest_players(rules))
    return next((seats for seats in player_counts(rules) if seats >= fewest), fewest)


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
    if sitting.loop.is_over:
        say(f"The game is over. See it again with: rulekit replay {name}")
    else:
        say(f"Saved. Continue with: rulekit play --resume {name}")


def _unused(asked: Path | None) -> Path:
    """Return the path for a new record: the one asked for if it holds nothing, or the first free `game-N.jsonl`."""
    if asked == STANDARD_OUTPUT:
        raise error("a game is saved after every turn, so it cannot go to standard output", fix="name a file")
    if asked and has_content(asked):
        raise error(f"{asked} exists already", fix=f"continue it with --resume {asked}, or name another file")
    if asked:
        return asked
    numbered = (Path(f"game-{number}.jsonl") for number in count(1))
    return next(path for path in numbered if not path.exists())


def _latest() -> Path:
    """Return the newest record in this folder in which a person plays."""
    files = [path for path in Path().glob("*.jsonl") if path.is_file()]
    saved = [path for path in files if HUMAN in players_in(lines_of(str(path)))]
    if not saved:
        raise error("there is no saved game in this folder", fix="name its file: --resume FILE")
    return max(saved, key=lambda path: path.stat().st_mtime)
