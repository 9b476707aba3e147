"""A node holds all that the choices so far mean for the later ones, packed in one integer so that it can be a key.

Its fields, from the lowest bit up:
- the jokers left (4 bits);
- the most tiles of one suit that this number has set aside for groups (3 bits);
- all the tiles that it has set aside (6 bits);
- the state of each suit's open runs (`bits` each).
"""

from rulekit.solver.compiled import lean

_TALLEST, _ASIDE, _RUNS = 4, 7, 13  # where each field begins
RUN_BITS = 63 - _RUNS


@lean
def node_of(jokers: int, tallest: int, aside: int, runs: int) -> int:
    return jokers | (tallest << _TALLEST) | (aside << _ASIDE) | (runs << _RUNS)


@lean
def jokers_left(node: int) -> int:
    return _field(node, 0, _TALLEST)


@lean
def tallest_pile(node: int) -> int:
    """Return the most tiles that one suit has set aside. They cannot share a group, so this many groups are needed."""
    return _field(node, _TALLEST, _ASIDE - _TALLEST)


@lean
def tiles_set_aside(node: int) -> int:
    return _field(node, _ASIDE, _RUNS - _ASIDE)


@lean
def open_runs(node: int) -> int:
    """Return the states of all the suits, packed in one integer."""
    return node >> _RUNS


@lean
def state_of(states: int, suit: int, bits: int) -> int:
    return _field(states, suit * bits, bits)


@lean
def with_state(states: int, suit: int, bits: int, state: int) -> int:
    return states + ((state - state_of(states, suit, bits)) << (suit * bits))


@lean
def _field(packed: int, first: int, bits: int) -> int:
    return (packed >> first) & ((1 << bits) - 1)
