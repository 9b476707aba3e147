"""Measures how fast each level of bot plays."""

from collections.abc import Iterator
from functools import partial
from time import perf_counter
from typing import NamedTuple

import rulekit
from bench.measuring import Row, in_turns, verdict, warm

_ROUNDS = 10
_DEALS_IN_A_ROUND = {"greedy": 60, "casual": 30, "expert": 4}


class _Played(NamedTuple):
    seconds: float
    turns: float


def _played(bot: str, players: int, turn: int) -> list[_Played]:
    deals = _DEALS_IN_A_ROUND[bot]
    begun = perf_counter()
    result = rulekit.simulate("classic", deals=deals, first=1 + turn * deals, players=players, bots=bot)
    return [_Played(perf_counter() - begun, deals * result.metrics["turns"].mean)]


def bots() -> Iterator[Row]:
    for players in (2, 4):
        work = {bot: partial(_played, bot, players) for bot in _DEALS_IN_A_ROUND}
        warm(work, _ROUNDS)
        found = in_turns(work, _ROUNDS)
        seconds = {bot: sum(each.seconds for each in found[bot]) for bot in work}
        turns = {bot: sum(each.turns for each in found[bot]) / seconds[bot] for bot in work}
        for bot in ("casual", "expert"):
            deals = _ROUNDS * _DEALS_IN_A_ROUND[bot] / seconds[bot]
            ratio = turns[bot] / turns["greedy"]
            target = verdict(ratio, 0.5, True) if bot == "casual" else f"deals {verdict(deals, 2, True)}"
            figure = f"{deals:.1f} deals, {turns[bot]:,.0f} turns a second"
            yield f"{players} `{bot}`", figure, f"{ratio:.2f} of `greedy`'s turns", target
