"""What one walk works on. It has a step for each suit of a number, and then one for the jokers in its groups."""

from typing import NamedTuple

import numpy as np

from rulekit.solver.kernel.compiled import Array, compiled
from rulekit.solver.kernel.question import Instance, joker_gain, tile_gain

NO_PLAY, GAVE_UP = -1, -2
DEAD = -(1 << 50)  # the gain of a path that cannot be finished
STAY = 1 << 10  # the gain for a table joker that keeps its place: it only breaks ties
_MOST_JOKERS = 8
_MOST_GROUPS = 7

STEP = np.dtype(
    [
        ("number", np.int64),
        ("suit", np.int64),
        ("upper_bound", np.int64, _MOST_JOKERS + 1),  # by jokers left: no path gains more from here on
        ("to_groups", np.int8, _MOST_GROUPS + 1),  # by groups: the tiles that this suit and the later ones could give
        # How the present path comes here.
        ("node", np.int64),
        ("seam", np.int64),  # for each suit, the state that was guessed to come over the top number
        ("gain", np.int64),
        ("owed", np.int64),  # jokers that short runs are sure to need
        # How it goes on. A choice is the index of an option, or a number of jokers for the groups.
        ("choice", np.int64),
        ("best_choice", np.int64),  # that of the best path
        ("reach", np.int64),  # the most that the choices tried so far could come to
        ("is_tied", np.int64),  # whether that holds only for this guess at the seam
    ]
)
ROOM = np.dtype([("options", np.int64), ("memos", np.int64)])


class Workspace(NamedTuple):
    question: Instance
    automaton: Array
    cells: Array
    jokers: int  # that are not pinned
    spare: int  # of those, how many may stay on the rack
    steps: Array
    options: Array
    first_options: Array  # by step and state: where its options begin, or 0 until they are listed
    memos: Array
    walk: int  # which tells this walk's memos from older ones
    used: Array  # one `ROOM`


@compiled
def steps_of(question: Instance, cells: Array, jokers: int) -> Array:
    """With one more at the end. The hope is that every tile is laid, and every joker as the top number."""
    at = question.top * (question.suits + 1)
    steps = np.zeros(at + 1, STEP)
    for left in range(jokers + 1):
        steps[at].upper_bound[left] = left * joker_gain(question, question.top)
    for number in range(question.top, 0, -1):
        for suit in range(question.suits, -1, -1):
            at -= 1
            step, later, cell = steps[at], steps[at + 1], cells[number, suit]
            step.number = number
            step.suit = suit
            worth = (cell.have - cell.pinned) * tile_gain(question, number)
            worth += cell.pinned * joker_gain(question, number) + cell.were_here * STAY
            for left in range(jokers + 1):
                step.upper_bound[left] = later.upper_bound[left] + worth
            if suit < question.suits:
                for groups in range(_MOST_GROUPS + 1):
                    step.to_groups[groups] = later.to_groups[groups] + min(cell.have, groups)
    return steps
