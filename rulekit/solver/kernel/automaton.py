"""The states of one suit's open runs: how many there are of each length, up to the length at which a run may end."""

from functools import cache
from itertools import product
from math import comb

import numpy as np

from rulekit.solver.kernel.compiled import Array
from rulekit.solver.kernel.node import RUN_BITS

_MOST_STATES = 5000
_MOST_RUNS = 14  # six copies and eight jokers
_LONGEST_MINIMUM = 10
NO_STATE = -1

STATE = np.dtype(
    [
        ("open", np.int64),  # how many runs are open
        ("due", np.int8, _LONGEST_MINIMUM),  # by how far ahead a number is: the runs too short to end before it
        ("following", np.int16, _MOST_RUNS + 1),  # by how many runs take the next number: the state then, or NO_STATE
    ]
)


@cache
def run_states(shortest: int, most: int, suits: int) -> Array | None:
    """None if the suits' states do not fit in a node together. State n is n runs that are all long enough."""
    count = comb(most + shortest, shortest)
    if count > _MOST_STATES or (count - 1).bit_length() * suits > RUN_BITS:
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
    for record, (*short, long) in zip(automaton, states, strict=True):
        record["open"] = sum(short) + long
        record["due"][1:shortest] = [sum(short[: shortest - ahead]) for ahead in range(1, shortest)]
        record["following"][: most + 1] = [following(short, long, runs) for runs in range(most + 1)]
    return automaton
