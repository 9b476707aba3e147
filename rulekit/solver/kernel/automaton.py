"""The states of one suit's open runs.

A state counts the open runs of each length. All the runs that are long enough to end are counted together.
"""

from functools import cache
from itertools import product
from math import comb

import numpy as np

from rulekit.solver.compiled import Array
from rulekit.solver.kernel.node import RUN_BITS

_MOST_STATES = 5000
_MOST_RUNS = 14  # the copies of a tile and the jokers together
_LONGEST_MINIMUM = 10
NO_STATE = -1

STATE = np.dtype(
    [
        ("open", np.int64),  # how many runs are open
        ("due", np.int8, _LONGEST_MINIMUM),  # due[n]: how many runs are too short to end before n more numbers
        ("following", np.int16, _MOST_RUNS + 1),  # following[n]: the next state if n runs go on, or NO_STATE
    ]
)


@cache
def run_states(shortest: int, most: int, suits: int) -> Array | None:
    """Return the automaton, or None if it is too large or the states of all suits do not fit in a node.

    State n, for n up to `most`, stands for n runs that are all long enough.
    """
    count = comb(most + shortest, shortest)
    if most > _MOST_RUNS or count > _MOST_STATES or (count - 1).bit_length() * suits > RUN_BITS:
        return None
    states: list[tuple[int, ...]] = [()]
    for _ in range(shortest):
        states = [(*state, runs) for state, runs in product(states, range(most + 1)) if sum(state) + runs <= most]
    index = {state: at for at, state in enumerate(states)}

    def following(short: list[int], long: int, runs: int) -> int:
        if runs < sum(short):
            return NO_STATE
        continued = min(long, runs - sum(short))  # going on with a finished run is never worse than beginning one
        begun = runs - sum(short) - continued
        return index[begun, *short[:-1], short[-1] + continued]

    automaton = np.zeros(count, STATE)
    for row, (*short, long) in zip(automaton, states, strict=True):
        row["open"] = sum(short) + long
        row["due"][1:shortest] = [sum(short[: shortest - ahead]) for ahead in range(1, shortest)]
        row["following"][: most + 1] = [following(short, long, runs) for runs in range(most + 1)]
    return automaton
