"""Measures how long a deal takes in the variants that the tests generate."""

import os
import sys
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import rulekit
from bench.measuring import Row, duration, verdict

_BATCHES = int(os.environ.get("BATCHES", "60"))
_DEALS = 3
_SLOW_SECONDS = 3


def _texts() -> Iterator[str]:
    tests = Path(__file__).parent.parent / "tests"
    sys.path += [str(tests), str(tests / "generated")]
    from variant_files import generated, text_of  # type: ignore[import-not-found]

    for batch in range(_BATCHES):
        yield from map(text_of, generated(batch))


def _seconds_for_a_deal(path: str) -> float | None:
    """Return the time of a deal, with its share of listing the melds. A variant may also leave the bots no action."""
    begun = perf_counter()
    try:
        deals = rulekit.simulate(path, deals=_DEALS).deals
    except rulekit.RulekitError:
        return None
    return (perf_counter() - begun) / deals


def generated() -> Iterator[Row]:
    rulekit.simulate("twist", deals=1)  # this compiles the cover kernel
    times = []
    unwarned = 0
    with TemporaryDirectory() as folder, chdir(folder):
        for text in _texts():
            Path("timed.rules").write_text(text, "utf-8")
            if time := _seconds_for_a_deal("timed.rules"):
                times.append(time)
                is_warned = any("slow" in f"{each.message} {each.fix}" for each in rulekit.check("timed.rules"))
                unwarned += time > _SLOW_SECONDS and not is_warned
    slow = len([time for time in times if time > _SLOW_SECONDS])
    figure = f"a deal takes {duration(median(times))} at the median, and {duration(max(times))} at most"
    percent = 100 * slow / len(times)
    yield f"{len(times)} variants", figure, f"{percent:.1f}% over {_SLOW_SECONDS} s", verdict(percent, 1, False)
    yield "those over 3 s of which `check` does not warn", str(unwarned), "", verdict(unwarned, 0, False)
