"""Options and helpers for the commands in which bots play many deals."""

import shlex
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import click

from rulekit.analysis.runs.workers import all_cores
from rulekit.base.errors import error
from rulekit.commands.options import set_and_json, with_options
from rulekit.language.registry import known_settings
from rulekit.language.syntax import canonical
from rulekit.language.values import Amount, Number

FILE = click.Path(dir_okay=False, allow_dash=True, path_type=Path)
BOTS = (
    "A bot is casual, greedy, expert, novice, holder, planner, a .style file or module:function. Separate several "
    "bots with commas. `panel` is short for casual,greedy,expert."
)
EFFORT = "Multiply the number of deals by this. An effort of 4 makes the results twice as precise.  [default: 1]"
PLAYERS = "The number of players.  [default: the allowed number nearest to 4]"

playing_options = with_options(
    click.option("--seed", type=int, default=0, show_default=True, help="The same seed gives the same figures."),
    click.option(
        "--jobs",
        type=click.IntRange(1, 1024),
        default=all_cores,
        help="How many processes to use.  [default: one for each core]",
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Play the deals on the Dask cluster at this address."),
    set_and_json,
)


@contextmanager
def progress_bar(total: float | None) -> Iterator[Callable[[float], None] | None]:
    """Show a progress bar, and yield the function that updates it. Outside a terminal, yield None.

    With a total of 1, the progress is shown as a percentage.
    """
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    count = progress.TaskProgressColumn() if total == 1 else progress.MofNCompleteColumn()
    shown = progress.BarColumn(), count, progress.TimeRemainingColumn()
    # Automatic refresh needs a thread, and a process with threads is not safe to fork.
    with progress.Progress(*shown, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task("", total=total)
        bar.refresh()
        yield lambda done: bar.update(task, completed=done, refresh=True)


def sweeps(texts: Iterable[str]) -> dict[str, list[str]]:
    """Return each setting that `--vary` names, with its values."""
    found: dict[str, list[str]] = {}
    for name, values in map(_sweep, texts):
        found.setdefault(name, []).extend(values)
    return found


def _sweep(text: str) -> tuple[str, list[str]]:
    typed, _, listed = text.partition("=")
    name = typed.strip()
    values = [value.strip() for value in listed.split(";" if ";" in listed else ",") if value.strip()]
    if not values:
        raise error(f"--vary {text} gives no values", fix="write it as in --vary opening.points=20,30,40")
    setting = known_settings().get(canonical(name))
    # A range is expanded only if the setting takes a number, or is the author's own. For a setting such as `players`
    # or `tiles.numbers`, a range is a single value.
    if setting is None or type(setting[0].kind) in (Number, Amount):
        values = [each for value in values for each in numbers_in(value)]
    return name, values


def read_player_counts(players: str | None) -> list[int] | None:
    """Return the numbers of players in a `--players` such as `2,4` or `2..4`."""
    if players is None:
        return None
    words = [word.strip() for value in players.split(",") for word in numbers_in(value)]
    if not all(map(_is_small_number, words)):
        raise error(f"--players cannot be `{players[:40]}`", fix="write it as in --players 2, or 2,4, or 2..4")
    return [int(word) for word in words]


def numbers_in(value: str) -> list[str]:
    """Return each number of a range such as `8..18`. Any other value is returned alone."""
    low, dots, high = (part.strip() for part in value.partition(".."))
    if not (dots and all(_is_small_number(end.removeprefix("-")) for end in (low, high))):
        return [value]
    if int(low) > int(high):
        raise error(f"the range {value} is empty", fix=f"write {high}..{low}")
    return [str(number) for number in range(int(low), int(high) + 1)]


def _is_small_number(word: str) -> bool:
    return word.isdecimal() and len(word) <= 6


def command_line(words: Iterable[str], flags: Mapping[str, Iterable[object]]) -> str:
    """Return a command as it would be typed, with each flag once for each of its values."""
    options = [word for flag, values in flags.items() for value in values for word in (flag, str(value))]
    return shlex.join(["rulekit", *words, *options])
