"""The states of one suit's open runs, through which the fast kernel steps."""

from functools import cache
from itertools import product
from math import comb

import numpy as np

from rulekit.solver.walk import LOW, Ints


@cache
def run_states(shortest: int, most: int, suits: int) -> Ints | None:
    """The open runs of one suit, as an automaton; None if the suits' states do not fit in a node together.

    A row holds the next state for each number of runs that go on (-1 if too few), then how many runs must
    reach each of the next numbers, and last how many runs are open.
    """
    count = comb(most + shortest, shortest)
    if count > 5000 or (count - 1).bit_length() * suits + LOW > 63:
        return None
    states: list[tuple[int, ...]] = [()]
    for _ in range(shortest):
        states = [(*state, runs) for state, runs in product(states, range(most + 1)) if sum(state) + runs <= most]
    index = {state: at for at, state in enumerate(states)}

    def following(short: list[int], done: int, runs: int) -> int:
        kept = min(done, runs - sum(short))  # going on with a finished run is never worse than beginning one
        return index[runs - sum(short) - kept, *short[:-1], short[-1] + kept] if kept >= 0 else -1

    rows = [
        [following(short, done, runs) for runs in range(most + 1)]
        + [sum(short[: shortest - ahead]) for ahead in range(1, shortest)]
        + [sum(short) + done]
        for *short, done in states
    ]
    return np.array(rows, np.int64)
