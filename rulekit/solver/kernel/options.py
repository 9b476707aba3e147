"""The options of one cell: how many of its tiles go to runs, how many go to groups, and how many jokers join them."""

import numpy as np

from rulekit.solver.compiled import Row, lean
from rulekit.solver.kernel.instance import HIGH, NO_WRAP, joker_gain, tile_gain
from rulekit.solver.kernel.seam import may_cross
from rulekit.solver.kernel.workspace import STAY, Workspace

END = -1  # in place of the jokers, after a cell's last option
_ROOM_FOR_A_STATE = 128
_IMPOSSIBLE_DEBT = 99

OPTION = np.dtype(
    [
        ("jokers", np.int64),
        ("aside", np.int64),  # tiles for groups
        ("runs", np.int64),  # how many runs hold this number
        ("ending", np.int64),  # of those, the ones that come over the seam and end on this 1
        ("guess", np.int64),  # the state that is guessed to come over the seam
        ("state", np.int64),  # the state of the suit's runs afterwards
        ("debt", np.int64),  # how many more jokers the short runs then need
        ("gain", np.int64),
    ]
)


@lean
def has_room(workspace: Workspace) -> bool:
    return bool(workspace.used[0].options + len(workspace.automaton) * _ROOM_FOR_A_STATE <= len(workspace.options))


@lean
def list_options(workspace: Workspace, step: Row, state: int) -> int:
    """List the options of a step in a state, with those that lay the most first. Return the index of the first."""
    used, first = workspace.used[0], workspace.used[0].options
    is_at_seam = workspace.instance.wrap != NO_WRAP and step.number == 1
    for guess in range(len(workspace.automaton) if is_at_seam else 1):
        if guess == 0 or may_cross(workspace, guess, step.suit):
            _list_for_guess(workspace, step, state, guess)
    workspace.options[used.options].jokers = END
    used.options += 1
    return int(first)


@lean
def _list_for_guess(workspace: Workspace, step: Row, before: int, guess: int) -> None:
    instance, used, cell = workspace.instance, workspace.used[0], workspace.cells[step.number, step.suit]
    ending = workspace.automaton[guess].due[1] if instance.wrap == HIGH else 0
    state = workspace.automaton[before if ending else before + guess]  # there is a guess only where nothing is open
    old_debt = _debt(workspace, step.number - 1, step.suit, before)
    for staying in range(cell.were_here, -1, -1):
        for laid in range(cell.have, cell.must - 1, -1):
            fewest = max(cell.in_runs + staying, _fewest_runs(state, laid < cell.have) + ending)
            most = laid - cell.in_groups + staying
            # Any other joker is used only once every copy is in a run, or else joker and tile could change places.
            if laid == cell.have and staying == cell.were_here:
                most = max(
                    most, min(most + workspace.jokers, _most_runs_for_jokers(workspace, step, state.open + ending))
                )
            for runs in range(fewest, min(most, instance.most_runs) + 1):
                aside = max(cell.in_groups, laid + staying - runs)
                jokers = runs + aside - laid
                following = state.following[runs - ending]
                debt = _debt(workspace, step.number, step.suit, following)
                if jokers + debt > workspace.jokers:  # more runs would need at least as many jokers
                    break
                option = workspace.options[used.options]
                used.options += 1
                option.jokers, option.aside, option.runs = jokers, aside, runs
                option.ending, option.guess = ending, guess
                option.state, option.debt = following, debt - old_debt
                option.gain = (laid - cell.pinned) * tile_gain(instance, step.number) + staying * STAY
                option.gain += (jokers + cell.pinned) * joker_gain(instance, step.number)


@lean
def _fewest_runs(state: Row, keeps_a_tile: bool) -> int:
    """Return how many runs must take this number.

    Short runs must go on. No run ends while a tile stays on the rack, because adding that tile would gain more.
    """
    return int(state.open if keeps_a_tile else state.due[1])


@lean
def _most_runs_for_jokers(workspace: Workspace, step: Row, open_runs: int) -> int:
    """Return how many runs may take this number if jokers are used.

    A joker need not begin a run at a low number. It could end that run instead or, if the run reaches the top number,
    end the first of two parts of it.
    """
    instance = workspace.instance
    is_early = step.number + 2 * instance.run_min - 1 <= instance.top
    return open_runs if is_early else instance.most_runs


@lean
def _debt(workspace: Workspace, number: int, suit: int, state: int) -> int:
    """Return how many jokers a suit's short runs are sure to need after this number, because tiles are lacking."""
    instance, debt = workspace.instance, 0
    for ahead in range(1, instance.run_min):
        due = workspace.automaton[state].due[ahead]
        if number + ahead <= instance.top:
            debt += max(0, due - workspace.cells[number + ahead, suit].have)
        elif instance.wrap == NO_WRAP:
            debt += _IMPOSSIBLE_DEBT * due
    return debt
