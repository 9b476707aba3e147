"""What one cell can do with its tiles: how many go on with runs, how many wait for groups, and with what jokers."""

import numpy as np

from rulekit.solver.kernel.compiled import Row, lean
from rulekit.solver.kernel.question import HIGH, NO_WRAP, joker_gain, tile_gain
from rulekit.solver.kernel.seam import may_cross
from rulekit.solver.kernel.work import STAY, Workspace

END = -1  # in place of the jokers, after a cell's last option
_ROOM_FOR_A_STATE = 128
_NEVER_PAID = 99

OPTION = np.dtype(
    [
        ("jokers", np.int64),
        ("aside", np.int64),  # tiles for groups
        ("runs", np.int64),  # that hold this number
        ("ending", np.int64),  # of those, the ones that come over the seam and end on this 1
        ("guess", np.int64),  # at the state that comes over the seam
        ("state", np.int64),  # of the suit's runs afterwards
        ("debt", np.int64),  # how many more jokers the short runs then need
        ("gain", np.int64),
    ]
)


@lean
def has_room(work: Workspace) -> bool:
    return bool(work.used[0].options + len(work.automaton) * _ROOM_FOR_A_STATE <= len(work.options))


@lean
def list_options(work: Workspace, step: Row, state: int) -> int:
    """Those that lay the most come first. It returns where they begin."""
    used, first = work.used[0], work.used[0].options
    is_at_seam = work.question.wrap != NO_WRAP and step.number == 1
    for guess in range(len(work.automaton) if is_at_seam else 1):
        if guess == 0 or may_cross(work, guess, step.suit):
            _list_for_guess(work, step, state, guess)
    work.options[used.options].jokers = END
    used.options += 1
    return int(first)


@lean
def _list_for_guess(work: Workspace, step: Row, before: int, guess: int) -> None:
    question, used, cell = work.question, work.used[0], work.cells[step.number, step.suit]
    ending = work.automaton[guess].due[1] if question.wrap == HIGH else 0
    state = work.automaton[before if ending else before + guess]  # there is a guess only where nothing is open
    old_debt = _debt(work, step.number - 1, step.suit, before)
    for staying in range(cell.were_here, -1, -1):
        for laid in range(cell.have, cell.must - 1, -1):
            fewest = max(cell.in_runs + staying, _fewest_runs(state, laid < cell.have) + ending)
            most = laid - cell.in_groups + staying
            # Any other joker is used only once every copy is in a run: else the two could change places.
            if laid == cell.have and staying == cell.were_here:
                most = max(most, min(most + work.jokers, _most_runs_for_jokers(work, step, state.open + ending)))
            for runs in range(fewest, min(most, question.most_runs) + 1):
                aside = max(cell.in_groups, laid + staying - runs)
                jokers = runs + aside - laid
                following = state.following[runs - ending]
                debt = _debt(work, step.number, step.suit, following)
                if jokers + debt > work.jokers:  # more runs would need no fewer
                    break
                option = work.options[used.options]
                used.options += 1
                option.jokers, option.aside, option.runs = jokers, aside, runs
                option.ending, option.guess = ending, guess
                option.state, option.debt = following, debt - old_debt
                option.gain = (laid - cell.pinned) * tile_gain(question, step.number) + staying * STAY
                option.gain += (jokers + cell.pinned) * joker_gain(question, step.number)


@lean
def _fewest_runs(state: Row, keeps_a_tile: bool) -> int:
    """Short runs must go on. And no run ends while a tile stays on the rack, for adding that tile would gain more."""
    return int(state.open if keeps_a_tile else state.due[1])


@lean
def _most_runs_for_jokers(work: Workspace, step: Row, open_runs: int) -> int:
    """A joker need not begin a run early on: it could end that run, or the first part of one that reaches the top."""
    question = work.question
    is_early = step.number + 2 * question.run_min - 1 <= question.top
    return open_runs if is_early else question.most_runs


@lean
def _debt(work: Workspace, number: int, suit: int, state: int) -> int:
    """The jokers that a suit's short runs are sure to need after this number, for want of tiles."""
    question, debt = work.question, 0
    for ahead in range(1, question.run_min):
        due = work.automaton[state].due[ahead]
        if number + ahead <= question.top:
            debt += max(0, due - work.cells[number + ahead, suit].have)
        elif question.wrap == NO_WRAP:
            debt += _NEVER_PAID * due
    return debt
