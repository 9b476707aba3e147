"""A node is all that the tiles so far mean for those to come, packed in one integer so that it can be remembered.

From the lowest bit up: the jokers left (4 bits); of this number's tiles that are set aside for groups, the most of one
suit (3) and all of them (6); and then the state of each suit's open runs, of `bits` each.
"""

from rulekit.solver.kernel.compiled import lean

_TALLEST, _ASIDE, _RUNS = 4, 7, 13  # where each field begins
RUN_BITS = 63 - _RUNS


@lean
def node_of(jokers: int, tallest: int, aside: int, runs: int) -> int:
    return jokers | tallest << _TALLEST | aside << _ASIDE | runs << _RUNS


@lean
def jokers_left(node: int) -> int:
    return _field(node, 0, _TALLEST)


@lean
def tallest_pile(node: int) -> int:
    """Two tiles of one suit never share a group, so there are at least this many groups."""
    return _field(node, _TALLEST, _ASIDE - _TALLEST)


@lean
def tiles_set_aside(node: int) -> int:
    return _field(node, _ASIDE, _RUNS - _ASIDE)


@lean
def open_runs(node: int) -> int:
    """A state for each suit."""
    return node >> _RUNS


@lean
def state_of(states: int, suit: int, bits: int) -> int:
    return _field(states, suit * bits, bits)


@lean
def with_state(states: int, suit: int, bits: int, state: int) -> int:
    return states + (state - state_of(states, suit, bits) << suit * bits)


@lean
def _field(packed: int, first: int, bits: int) -> int:
    return packed >> first & (1 << bits) - 1
