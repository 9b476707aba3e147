"""Measures Rulekit beside its rivals, in one run, and prints Markdown tables."""

import json
import os
import platform
import subprocess
import sys
from collections.abc import Iterator
from functools import cache, partial
from statistics import mean, median
from unittest import mock

import click
from click.testing import CliRunner, Result

import rulekit
from bench import rivals
from bench.measuring import Position, Row, duration, each_timed, positions, seconds, verdict
from rulekit.commands import main as command_line
from rulekit.commands.positions import READINGS
from rulekit.language.resolve import shipped
from rulekit.solver import walk, warm_up

_SIZE, _PEER_SIZE, _DEALS, _REPEATS = 1000, 200, 300, 10
_RULEKIT = [sys.executable, os.path.join(os.path.dirname(sys.executable), "rulekit")]
_ONE_JOKER = os.path.join(os.path.dirname(__file__), "one-joker.rules")


@cache
def _positions() -> list[Position]:
    return positions(rulekit.load("joker-free"), _SIZE)


@cache
def _peer_seconds(backend: str | None) -> float:
    solve, some = rivals.peer(backend), _positions()[:: _SIZE // _PEER_SIZE]
    solve(some[0])
    return mean(each_timed(solve, some))


def _solve_times(variant: str | rulekit.Rules, some: list[Position], tidy: bool = True) -> tuple[list[float], int]:
    """The time of each solve, and how many were not proved."""
    plays: list[rulekit.BestPlay] = []
    times = each_timed(lambda position: plays.append(rulekit.solve(variant, position, tidy=tidy)), some)
    return times, sum(not play.proved for play in plays)


def solves() -> Iterator[Row]:
    default, glpk = _peer_seconds(None), _peer_seconds("GLPK_MI")
    yield "the peer, default back end", duration(default), "", ""
    yield "the peer, GLPK", duration(glpk), "", ""
    for tidy in (False, True):
        _solve_times("joker-free", positions(rulekit.load("joker-free"), 200, seed=1), tidy)
        own = mean(_solve_times("joker-free", _positions(), tidy)[0])
        what = f"`solve` under `joker-free`, `tidy={tidy}`"
        yield what, duration(own), f"{default / own:.0f} times the default", verdict(default / own, 100, True)
        yield "", "", f"{glpk / own:.0f} times GLPK", verdict(glpk / own, 20, True)
    for reading in READINGS[1:]:
        times, unproved = _solve_times(reading, _positions())
        figure = f"{duration(mean(times))}, slowest {duration(max(times))}" + f", {unproved} not proved" * bool(
            unproved
        )
        targets = verdict(mean(times) / own, 5, False) + ", over a second" * (max(times) > 1)
        yield f"`solve` under `{reading}`", figure, f"{mean(times) / own:.1f} times `joker-free`", targets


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
        yield "the kernel alone", duration(mean(own)), "no yardstick here", ""
        return
    ratio = mean(own) / mean(theirs)
    yield "the C yardstick", duration(mean(theirs)), "", ""
    yield "the kernel alone", duration(mean(own)), f"{ratio:.2f} times the yardstick", verdict(ratio, 2, False)


def _rates(variant: str, count: int) -> tuple[float, float]:
    """Deals and turns a second."""
    results: list[Result] = []
    for deals, seed in ((25, 1), (count, 0)):  # the first fills the caches of melds
        words = ["simulate", variant, "--json", "--jobs=1", f"--deals={deals}", f"--seed={seed}"]
        time = seconds(lambda: results.append(CliRunner().invoke(command_line, words)))  # noqa: B023 (called at once)
    return count / time, count * json.loads(results[-1].stdout)["metrics"]["turns"]["mean"] / time


def deals() -> Iterator[Row]:
    rate, turns = _rates("classic", 4 * _DEALS)
    ratio = turns * _peer_seconds(None)
    figure = f"{rate:.0f} deals, {turns:,.0f} turns a second"
    yield "`simulate classic`", figure, f"{ratio:.0f} times a peer-driven loop", verdict(ratio, 150, True)
    for variant in [*(name for name in shipped() if name != "classic"), _ONE_JOKER]:
        rules, (rate, own) = rulekit.load(variant), _rates(variant, _DEALS)
        target = 0.05 if variant == _ONE_JOKER or rules.values.get("run.wrap", "no") != "no" else 0.2
        figure = f"{rate:.0f} deals, {own:,.0f} turns a second"
        yield (
            f"`simulate {rules.name}`",
            figure,
            f"{own / turns:.2f} of classic's turns",
            verdict(own / turns, target, True),
        )


def _run(*words: str) -> tuple[float, float, bytes]:
    """A command's seconds, its peak megabytes and its output."""
    found = []

    def run() -> None:
        with subprocess.Popen(words, stdout=subprocess.PIPE) as process:
            assert process.stdout
            found.append((process.stdout.read(), os.wait4(process.pid, 0)[2].ru_maxrss / 1024))

    return seconds(run), found[0][1], found[0][0]


def commands() -> Iterator[Row]:
    def typical(*words: str) -> float:
        return median(_run(*words)[0] for _ in range(15))

    base, position = (
        typical(sys.executable, "-c", "import lark, click, attrs"),
        ["--table", "r4 J r6", "--rack", "r5 b9 k9"],
    )
    yield "`import lark, click, attrs`", duration(base), "", ""
    for words in (
        ["list"],
        ["check", "classic"],
        ["explain", "classic"],
        ["judge", "classic", *position, "--after", "r4-6 | b9 k9 J"],
    ):
        own = typical(*_RULEKIT, *words)
        yield (
            f"`{words[0]}`, start to exit",
            duration(own),
            f"{own / base:.1f} times that",
            verdict(own / base, 3, False),
        )
    yield "`solve`, start to exit", duration(typical(*_RULEKIT, "solve", "classic", *position)), "", "about a second"


def long_runs() -> Iterator[Row]:
    one, two, long = (
        _run(*_RULEKIT, "simulate", "joker-free", "--json", "--deals", str(count), "--jobs", str(jobs))
        for count, jobs in ((10_000, 1), (10_000, 2), (100_000, 2))
    )
    same = "the same figures" if one[2] == two[2] else "OTHER FIGURES"
    ratio = one[0] / two[0]
    yield (
        "10,000 deals, `--jobs 2`",
        f"{duration(two[0])}, {same}",
        f"{ratio:.2f} times `--jobs 1`",
        verdict(ratio, 1.8, True),
    )
    yield "largest process, 10,000 deals", f"{two[1]:.0f} MB", "", verdict(two[1], 400, False)
    yield (
        "largest process, 100,000 deals",
        f"{long[1]:.0f} MB",
        f"{long[1] / two[1]:.2f} times that",
        verdict(long[1], 400, False),
    )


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
        some = positions(rules, 300) if "deal" not in settings else [_dealt(rules, number) for number in range(100)]
        times, unproved = _solve_times(rules, some)
        base = base or mean(times)
        figure = f"{duration(mean(times))}, slowest {duration(max(times))}" + f", {unproved} not proved" * bool(
            unproved
        )
        yield f"`solve`, {what}", figure, f"{mean(times) / base:.1f} times `classic`", ""


def _dealt(rules: rulekit.Rules, number: int) -> Position:
    """The second player's whole rack, against the first player's opening."""
    deal = rulekit.Deal(rules, number=number)
    deal.step()
    return {**deal.position, "opened": True}


_PARTS = {part.__name__.replace("_", "-"): part for part in (solves, kernel, deals, commands, long_runs, growth)}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(_PARTS)))
def main(parts: tuple[str, ...]) -> None:
    warm_up()
    click.echo(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in parts or _PARTS:
        click.echo(f"\n| {name.replace('-', ' ')} | measured | ratio | target |\n| --- | --- | --- | --- |")
        for row in _PARTS[name]():
            click.echo(f"| {' | '.join(row)} |")


main()
