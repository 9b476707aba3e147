"""Deals under the house rules that are hardest on the solver, and the slowest positions known."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import mean
from time import perf_counter
from typing import NamedTuple
from unittest import mock

import rulekit
from bench.measuring import Row, duration, in_turns, seconds, verdict, warm
from rulekit.engine import Offer
from rulekit.rummy.search import Search
from rulekit.solver import best

_ROUNDS = 10
_HOARDER = "bench.bots:hoarder"
_MOST_SECONDS = 2
_PAIR = "meld pair { tiles: 2; numbers: same; suits: same }"
_RAINBOW = "meld rainbow { tiles: 3..4; numbers: rising; suits: different }"


class _Game(NamedTuple):
    rules: str
    bot: str
    players: int
    deals: int  # in a round
    target: float


_CLASSIC = _Game("", "greedy", 4, 80, 1)
_GAMES = (
    _Game("opening.then: extend", "greedy", 4, 25, 0.2),
    _Game("opening.then: extend\nopening.points: 50", "greedy", 4, 25, 0.2),
    _Game("table.rearrange: extend", _HOARDER, 2, 4, 0.05),
    _Game("forbid play when tiles > 5", _HOARDER, 2, 6, 0.1),
    _Game("forbid play when count(laid) > 5", "greedy", 4, 15, 0.1),
    _Game("forbid play when count(touched) > 2", "greedy", 4, 15, 0.1),
    _Game("forbid play when count(melds) > 3", "greedy", 4, 15, 0.1),
    _Game("forbid play when any(m.owner != seat for m in touched)", "greedy", 4, 15, 0.1),
    _Game("forbid play when count(m.owner != seat for m in touched) > 1", "greedy", 4, 15, 0.1),
    _Game(_PAIR, "greedy", 4, 25, 0.1),
    _Game("meld stairs { tiles: 3..7; numbers: rising by 2; suits: same }", "greedy", 4, 25, 0.1),
    _Game(f"{_RAINBOW}\ndrop group", "greedy", 4, 15, 0.03),
    _Game(_RAINBOW, "greedy", 4, 25, 0.03),
)
_CLIFFS = (("table.rearrange: none", "greedy"), ("table.rearrange: extend", "greedy"), (_PAIR, "expert"))
_MOST_SECONDS_FOR_A_DEAL = 3


class _Round(NamedTuple):
    seconds: float
    turns: float
    searches: int
    unproved: int
    slowest: float


def _with_rules(text: str, parent: str = "classic") -> rulekit.Rules:
    return rulekit.load(f"extends {parent}\n{text}")


def _played(game: _Game, rules: rulekit.Rules, turn: int) -> list[_Round]:
    real, times, proved = best.best_play, [], []

    def timed(search: Search) -> Offer:
        begun = perf_counter()
        offer = real(search)
        times.append(perf_counter() - begun)
        proved.append(offer.proved)
        return offer

    first, begun = 1 + turn * game.deals, perf_counter()
    with mock.patch.object(best, "best_play", timed):
        run = rulekit.simulate(rules, deals=game.deals, first=first, players=game.players, bots=game.bot)
    turns = run.metrics["turns"]
    return [_Round(perf_counter() - begun, turns.mean * turns.n, len(times), proved.count(False), max(times))]


def limits() -> Iterator[Row]:
    work = {game.rules: partial(_played, game, _with_rules(game.rules)) for game in (_CLASSIC, *_GAMES)}
    warm(work, _ROUNDS)
    found = in_turns(work, _ROUNDS)
    rates = {name: sum(r.turns for r in rounds) / sum(r.seconds for r in rounds) for name, rounds in found.items()}
    for game in _GAMES:
        rounds, ratio = found[game.rules], rates[game.rules] / rates[_CLASSIC.rules]
        searches, unproved = sum(each.searches for each in rounds), sum(each.unproved for each in rounds)
        slowest = max(each.slowest for each in rounds)
        what = ", ".join([*(f"`{line}`" for line in game.rules.splitlines()), game.bot.rpartition(":")[2]])
        figure = f"{unproved} of {searches:,} searches not proved, slowest {duration(slowest)}"
        targets = [verdict(ratio, game.target, True)]
        if unproved > searches / 100:
            targets.append("under 99% proved")
        if slowest > _MOST_SECONDS:
            targets.append(f"over {_MOST_SECONDS} s")
        yield what, figure, f"{ratio:.3f} of classic's turns", ", ".join(targets)


def slowest() -> Iterator[Row]:
    """Time the slowest known positions. Each is solved twice, because the first solve also lists its melds."""
    classic = partial(rulekit.simulate, "classic", deals=100)
    classic()
    deal = seconds(classic) / 100
    for line in Path(__file__).with_name("slowest.jsonl").read_text("utf-8").splitlines():
        row = json.loads(line)
        rules = _with_rules(row["rules"], row["variant"])
        solve = partial(rulekit.solve, rules, row["position"], goal=row["goal"])
        play, time = solve(), seconds(solve)
        figure = duration(time) if play.proved else f"{duration(time)}, not proved"
        yield row["what"], figure, f"{time / deal:.0f} deals of `classic`", verdict(time / deal, row["most"], False)


def cliffs() -> Iterator[Row]:
    """Time special jokers together with another rule. The first of the ten deals also lists the melds."""
    for line, bot in _CLIFFS:
        rules = _with_rules(line, "twist")
        times = [seconds(partial(rulekit.simulate, rules, deals=1, first=first, bots=bot)) for first in range(1, 11)]
        figure = f"{duration(mean(times))} a deal, slowest {duration(max(times))}"
        yield f"`twist`, `{line}`, {bot}", figure, "", verdict(max(times), _MOST_SECONDS_FOR_A_DEAL, False)
