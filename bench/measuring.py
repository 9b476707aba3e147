"""Clocks, and the positions that are timed."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import count, islice
from typing import Any, TypeVar

import rulekit

T = TypeVar("T")
Position = dict[str, Any]
Row = tuple[str, str, str, str]  # what, the figure, its ratio, the target


def seconds(work: Callable[[], object]) -> float:
    begun = time.perf_counter()
    work()
    return time.perf_counter() - begun


def each_timed(work: Callable[[T], object], items: Iterable[T]) -> list[float]:
    """Return the seconds for each item. An item is timed only once, so that no cache can hold its answer."""
    return [seconds(lambda: work(item)) for item in items]  # noqa: B023 (called at once)


def in_turns(work: Mapping[str, Callable[[int], list[T]]], rounds: int) -> dict[str, list[T]]:
    """Do a share of each piece of work in every round, so that drift in the machine's speed affects them alike."""
    found: dict[str, list[T]] = {name: [] for name in work}
    for turn in range(rounds):
        for name, share in work.items():
            found[name] += share(turn)
    return found


def warm(work: Mapping[str, Callable[[int], list[T]]], rounds: int) -> None:
    """Do a share of each piece of work that will not be timed, so that the melds are listed and their caches filled."""
    for share in work.values():
        share(rounds)


def positions(rules: rulekit.Rules, size: int, seed: int = 0) -> list[Position]:
    """Return every third turn of a player who has opened, from whole deals with the fewest and the most players."""

    def turns() -> Iterator[Position]:
        for number in count(1):
            deal = rulekit.Deal(rules, rules["players"][-(number % 2)], seed, number)
            while not deal.is_over:
                if deal.position["opened"]:
                    yield deal.position
                deal.step()

    return list(islice(turns(), 0, 3 * size, 3))


def duration(value: float) -> str:
    return f"{value * 1e6:,.0f} µs" if value < 1e-3 else f"{value * 1e3:,.1f} ms" if value < 1 else f"{value:.2f} s"


def verdict(ratio: float, target: float, at_least: bool) -> str:
    met = ratio >= target if at_least else ratio <= target
    return f"{'≥' if at_least else '≤'} {target:g}: {'met' if met else 'missed'}"
