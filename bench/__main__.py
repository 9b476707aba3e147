"""Measures Rulekit beside its rivals, in one run, and prints Markdown tables."""

import json
import os
import platform
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from statistics import mean, median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any
from unittest import mock

import click
from click.testing import CliRunner

import rulekit
from bench import rivals
from bench.generated import generated
from bench.house_rules import cliffs, limits, slowest
from bench.ladder_speed import bots
from bench.measuring import Position, Row, duration, each_timed, in_turns, positions, seconds, verdict, warm
from bench.web import web
from rulekit.commands import main as command_line
from rulekit.language.citing import shipped
from rulekit.positions.readings import READINGS
from rulekit.solver import warm_up
from rulekit.solver.kernel import walk

_SIZE, _PEER_SIZE, _DEALS, _ROUNDS, _REPEATS = 1000, 200, 300, 10, 10
_RULEKIT = [sys.executable, os.path.join(os.path.dirname(sys.executable), "rulekit")]
_LONG_RUN = [*_RULEKIT, "simulate", "joker-free", "--json"]
_WIDER_FAMILY = ["junior", "machiavelli", "vatikan", "remi", "okey", "okey-101", "twist"]
# Each is a share of the turns a second of `classic`. Any other variant has a target of 0.2.
_TARGETS = {"twist": 0.03, "machiavelli": 0.05, "vatikan": 0.05, "wrap-around": 0.05, "one-joker": 0.05}
_TARGETS |= dict.fromkeys(["okey", "okey-101", "remi", "american", "international", "junior"], 0.15)
_ONE_JOKER = os.path.join(os.path.dirname(__file__), "one-joker.rules")


@cache
def _positions(size: int = _SIZE, seed: int = 0) -> list[Position]:
    """Return positions that were dealt in another process, so that this one has not cached their melds."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(positions, rulekit.load("joker-free"), size, seed).result()


def _peer(backend: str | None) -> Callable[[int], list[float]]:
    solve = rivals.peer(backend)
    solve(_positions()[0])
    return lambda turn: each_timed(solve, _positions()[turn::_ROUNDS][:: _SIZE // _PEER_SIZE])


def _solve_times(variant: str | rulekit.Rules, some: list[Position], tidy: bool = True) -> tuple[list[float], int]:
    """Return the time of each solve, and how many of the plays were not proved."""
    plays: list[rulekit.BestPlay] = []
    times = each_timed(lambda position: plays.append(rulekit.solve(variant, position, tidy=tidy)), some)
    return times, sum(not play.proved for play in plays)


def _spread(times: list[float], unproved: int) -> str:
    spread = f"{duration(mean(times))}, slowest {duration(max(times))}"
    return f"{spread}, {unproved} not proved" if unproved else spread


def solves() -> Iterator[Row]:
    unproved = Counter[str]()

    def own(variant: str, tidy: bool, turn: int) -> list[float]:
        times, failed = _solve_times(variant, _positions()[turn::_ROUNDS], tidy)
        unproved[variant] += failed
        return times

    _solve_times("joker-free", _positions(200, seed=1))
    work = {"default": _peer(None), "GLPK": _peer("GLPK_MI")}
    work |= {name: partial(own, name, True) for name in READINGS} | {"untidy": partial(own, "joker-free", False)}
    times = in_turns(work, _ROUNDS)
    default, glpk, free = (mean(times[name]) for name in ("default", "GLPK", "joker-free"))
    yield "the peer, default back end", duration(default), "", ""
    yield "the peer, GLPK", duration(glpk), "", ""
    untidy = mean(times["untidy"])
    what, ratio = "`solve` under `joker-free`, `tidy=False`", default / untidy
    yield what, duration(untidy), f"{ratio:.0f} times the default", verdict(ratio, 100, True)
    yield "", "", f"{glpk / untidy:.1f} times GLPK", verdict(glpk / untidy, 20, True)
    figure = _spread(times["joker-free"], unproved["joker-free"])
    yield "`solve` under `joker-free`", figure, f"{default / free:.0f} times the default", ""
    for name in READINGS[1:]:
        ratio = mean(times[name]) / free
        targets = verdict(ratio, 5, False)
        if max(times[name]) > 1:
            targets += ", over a second"
        yield (
            f"`solve` under `{name}`",
            _spread(times[name], unproved[name]),
            f"{ratio:.1f} times `joker-free`",
            targets,
        )


def kernel() -> Iterator[Row]:
    real, own, theirs = walk.walk, [], []
    yardstick = rivals.yardstick()
    for position in _positions():
        with mock.patch.object(walk, "walk", wraps=real) as spy:
            play = rulekit.solve("joker-free", position, tidy=False)
        once = partial(real, *spy.call_args_list[0].args)
        own.append(mean(seconds(once) for _ in range(_REPEATS)))
        if yardstick:
            tiles, time = yardstick(position, _REPEATS)
            if tiles != play.tiles:
                raise click.ClickException(f"the yardstick lays {tiles} tiles, not {play.tiles}, in {position}")
            theirs.append(time)
    if not theirs:
        yield "the kernel alone", duration(mean(own)), "the yardstick needs a C compiler", ""
        return
    ratio = mean(own) / mean(theirs)
    yield "the C yardstick", duration(mean(theirs)), "", ""
    yield "the kernel alone", duration(mean(own)), f"{ratio:.2f} times the yardstick", verdict(ratio, 2, False)


def _simulated(variant: str, count: int, turn: int) -> list[tuple[float, float]]:
    """Return the seconds that some deals take, and the number of their turns."""
    words = ["simulate", variant, "--json", "--jobs=1", f"--deals={count}", f"--first={1 + turn * count}"]
    begun = perf_counter()
    output = CliRunner().invoke(command_line, words).stdout
    return [(perf_counter() - begun, count * json.loads(output)["metrics"]["turns"]["mean"])]


def deals() -> Iterator[Row]:
    counts = dict.fromkeys([*shipped(), _ONE_JOKER], _DEALS // _ROUNDS) | {"classic": 4 * _DEALS // _ROUNDS}
    counts |= dict.fromkeys(_WIDER_FAMILY, _DEALS // 3 // _ROUNDS)
    work: dict[str, Callable[[int], list[Any]]] = {name: partial(_simulated, name, n) for name, n in counts.items()}
    warm(work, _ROUNDS)
    found = in_turns({**work, "peer": _peer(None)}, _ROUNDS)
    rates = {name: sum(turns for _, turns in found[name]) / sum(time for time, _ in found[name]) for name in counts}
    for name in sorted(counts, key=lambda name: name != "classic"):
        rules, deals_ = rulekit.load(name), counts[name] * _ROUNDS / sum(time for time, _ in found[name])
        what, figure = f"`simulate {rules.name}`", f"{deals_:.0f} deals, {rates[name]:,.0f} turns a second"
        if name == "classic":
            ratio = rates[name] * mean(found["peer"])
            yield what, figure, f"{ratio:.0f} times a peer-driven loop", verdict(ratio, 180, True)
        else:
            ratio, target = rates[name] / rates["classic"], _TARGETS.get(rules.name, 0.2)
            yield what, figure, f"{ratio:.3f} of classic's turns", verdict(ratio, target, True)


def _run(*words: str) -> tuple[float, bytes]:
    """Run a command, and return the seconds that it took and its output."""
    begun = perf_counter()
    output = subprocess.run(words, stdout=subprocess.PIPE, check=True).stdout
    return perf_counter() - begun, output


def commands() -> Iterator[Row]:
    def timed(words: list[str], turn: int) -> list[float]:
        return [_run(*words)[0]]

    position = ["classic", "--table", "r4 J r6", "--rack", "r5 b9 k9"]
    lines = [["list"], ["check", "classic"], ["explain", "classic"], ["judge", *position, "--after", "r4-6 | b9 k9 J"]]
    work = {words[0]: partial(timed, [*_RULEKIT, *words]) for words in [*lines, ["solve", *position]]}
    work["imports"] = partial(timed, [sys.executable, "-c", "import lark, click, attrs"])
    times = {name: median(each) for name, each in in_turns(work, _ROUNDS).items()}
    yield "`import lark, click, attrs`", duration(times["imports"]), "", ""
    for name, *_ in lines:
        ratio = times[name] / times["imports"]
        yield f"`{name}`, start to exit", duration(times[name]), f"{ratio:.1f} times that", verdict(ratio, 3, False)
    yield "`solve`, start to exit", duration(times["solve"]), "", "about a second"


def first_use() -> Iterator[Row]:
    """Time commands that start with an empty cache of compiled code, and so must compile what they need."""
    position = ["--table", "r4 J r6 | b1-3", "--rack", "r5 b9 k9 b4"]
    pairs = "extends classic\nmeld pair { tiles: 2; numbers: same; suits: same }"
    first = 0.0
    for what, variant in (("`classic`", "classic"), ("`american`", "american"), ("`classic` with pairs", pairs)):
        with TemporaryDirectory() as empty, mock.patch.dict(os.environ, NUMBA_CACHE_DIR=empty):
            time, _ = _run(*_RULEKIT, "solve", variant, *position)
        first = first or time
        yield f"the first `solve`, {what}", duration(time), f"{time / first:.2f} times `classic`", ""

    texts = [f"extends joker-new-meld, opening-50\nforbid play when tiles > {most}" for most in range(1, 52)]
    _, *later = each_timed(rulekit.check, texts)
    yield "`check` of a changed text, as an editor asks", duration(median(later)), "", ""


def jobs() -> Iterator[Row]:
    one, two = (_run(*_LONG_RUN, "--deals=10000", f"--jobs={count}") for count in (1, 2))
    figure, ratio = f"{duration(two[0])}, {'the same' if one[1] == two[1] else 'OTHER'} figures", one[0] / two[0]
    yield "10,000 deals, `--jobs 2`", figure, f"{ratio:.2f} times `--jobs 1`", verdict(ratio, 1.8, True)


def memory() -> Iterator[Row]:
    # A child begins with its parent's peak, so a small process stands between the run and this one.
    watcher = (
        "import resource as r, subprocess as s, sys; s.check_output(sys.argv[1:]); print(r.getrusage(-1).ru_maxrss)"
    )
    peaks: list[float] = []
    for count in (10_000, 100_000):
        peaks.append(int(_run(sys.executable, "-c", watcher, *_LONG_RUN, f"--deals={count}", "--jobs=2")[1]) / 1024)
        ratio = f"{peaks[1] / peaks[0]:.2f} times that" if peaks[1:] else ""
        yield f"largest process, {count:,} deals", f"{peaks[-1]:.0f} MB", ratio, verdict(peaks[-1], 400, False)


def growth() -> Iterator[Row]:
    base = 0.0
    for what, variant, settings in (
        ("`classic`", "classic", {}),
        ("`xp`", "xp", {}),
        ("five suits", "classic", {"tiles.suits": "red, blue, black, orange, green"}),
        ("numbers up to 26", "classic", {"tiles.numbers": 26}),
        ("racks of 60 tiles, of `xp`'s 160", "xp", {"deal": 60, "players": 2}),
    ):
        rules = rulekit.load(variant, settings)
        some = positions(rules, 200) if "deal" not in settings else [_dealt(rules, number) for number in range(30)]
        times, unproved = _solve_times(rules, some)
        base = base or mean(times)
        yield f"`solve`, {what}", _spread(times, unproved), f"{mean(times) / base:.1f} times `classic`", ""


def _dealt(rules: rulekit.Rules, number: int) -> Position:
    """Return a position with the second player's whole rack, and the first player's opening on the table."""
    deal = rulekit.Deal(rules, number=number)
    deal.step()
    return {**deal.position, "opened": True}


_PARTS = {
    part.__name__: part
    for part in (
        solves,
        kernel,
        deals,
        bots,
        limits,
        slowest,
        cliffs,
        generated,
        first_use,
        commands,
        web,
        jobs,
        memory,
        growth,
    )
}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(_PARTS)))
def main(parts: tuple[str, ...]) -> None:
    warm_up()
    click.echo(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in parts or _PARTS:
        click.echo(f"\n| {name} | measured | ratio | target |\n| --- | --- | --- | --- |")
        for row in _PARTS[name]():
            click.echo(f"| {' | '.join(row)} |")


main()
