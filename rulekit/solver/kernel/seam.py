"""Where runs wrap, each suit begins with a guess at the short runs that come over the top, and must end on it."""

from rulekit.solver.kernel.compiled import lean
from rulekit.solver.kernel.question import HIGH
from rulekit.solver.kernel.work import Workspace


@lean
def may_cross(work: Workspace, guess: int, suit: int) -> bool:
    """Whether a state is short runs alone, for which the top numbers have the tiles. A long one could be cut there."""
    question, state = work.question, work.automaton[guess]
    crossing = state.due[1]
    if state.open != crossing:
        return False
    if question.wrap == HIGH and question.run_min > 2 and state.due[2]:  # such a run ends on the 1
        return False
    jokers = work.jokers
    for back in range(question.run_min - 1):
        too_short_to_reach = state.due[question.run_min - back] if back else 0
        jokers -= max(0, crossing - too_short_to_reach - work.cells[question.top - back, suit].have)
    return jokers >= 0


@lean
def ends_on(work: Workspace, state: int, guess: int) -> bool:
    """Whether the open runs give those that were guessed, each long enough, and leave no short one behind."""
    last, guessed = work.automaton[state], work.automaton[guess]
    for ahead in range(1, work.question.run_min):
        if last.due[ahead] > guessed.due[ahead]:
            return False
    return bool(last.open >= guessed.open)
