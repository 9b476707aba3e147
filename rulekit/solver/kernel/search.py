"""Goes through the steps depth first, and backtracks wherever a path can no longer beat the best one."""

from rulekit.solver.compiled import Row, compiled, lean
from rulekit.solver.kernel.instance import NO_WRAP, joker_gain
from rulekit.solver.kernel.memo import ANY_SEAM, memo_for, remember
from rulekit.solver.kernel.node import (
    jokers_left,
    node_of,
    open_runs,
    state_of,
    tallest_pile,
    tiles_set_aside,
    with_state,
)
from rulekit.solver.kernel.options import END, has_room, list_options
from rulekit.solver.kernel.seam import ends_on
from rulekit.solver.kernel.workspace import DEAD, GAVE_UP, STAY, Workspace

_UNTRIED = -1


@compiled
def search(workspace: Workspace, number: int, runs: int, jokers: int, best: int, enough: int) -> int:
    """Return the most that can be gained from a number on, if it beats `best`. Each step keeps its best choice."""
    steps, suits = workspace.steps, workspace.instance.suits
    first = at = (number - 1) * (suits + 1)
    _enter(steps[at], _first_node_of(workspace, number, runs, jokers), 0, 0, 0)
    while at >= first:
        step, following = steps[at], steps[at + 1]
        if step.suit == suits:
            goes_on = _next_grouping(workspace, step, following, best)
        elif step.choice != _UNTRIED or _find_options(workspace, at):
            goes_on = _next_option(workspace, step, following, best)
        else:
            return GAVE_UP
        if not goes_on:
            if at > first and not _backtrack(workspace, step, steps[at - 1]):
                return GAVE_UP
            at -= 1
        elif at + 2 < len(steps):
            at += 1
        else:  # the path is complete, and is the best so far
            best = step.tried_bound = following.gain
            for each in range(len(steps)):
                steps[each].best_choice = steps[each].choice
            if best >= enough:
                break
    return best


@lean
def _enter(step: Row, node: int, seam: int, gain: int, owed: int) -> None:
    step.node, step.seam, step.gain, step.owed = node, seam, gain, owed
    step.choice = _UNTRIED
    step.tried_bound = DEAD
    step.depends_on_seam = False


@lean
def _first_node_of(workspace: Workspace, number: int, runs: int, jokers: int) -> int:
    """Return the node at the beginning of a number, where only the jokers pinned to its groups are set aside."""
    return node_of(jokers, 0, workspace.cells[number, workspace.instance.suits].pinned, runs)


@lean
def _find_options(workspace: Workspace, at: int) -> bool:
    """Put a step just before its first option. Return False if there is no room to list its options."""
    step = workspace.steps[at]
    state = state_of(open_runs(step.node), step.suit, workspace.instance.bits)
    if not workspace.first_options[at, state]:
        if not has_room(workspace):
            return False
        workspace.first_options[at, state] = list_options(workspace, step, state)
    step.choice = workspace.first_options[at, state] - 1
    return True


@lean
def _next_option(workspace: Workspace, step: Row, following: Row, best: int) -> bool:
    """Enter the following step by a cell's next option that could beat the best path. Return False if none is left."""
    instance, left = workspace.instance, jokers_left(step.node)
    while workspace.options[step.choice + 1].jokers != END:
        step.choice += 1
        option = workspace.options[step.choice]
        tallest = max(tallest_pile(step.node), option.aside)
        aside = tiles_set_aside(step.node) + option.aside
        # Jokers must fill what the later suits cannot give to these groups, and must also complete the short runs.
        for_groups = max(0, tallest * instance.group_min - aside - following.to_groups[tallest])
        if option.jokers + step.owed + option.debt + for_groups > left:
            continue
        upper_bound = step.gain + option.gain + following.upper_bound[left - option.jokers]
        if upper_bound <= best:
            step.tried_bound = max(step.tried_bound, upper_bound)
            continue
        if instance.wrap != NO_WRAP and step.number == instance.top:
            step.depends_on_seam = True
            if not ends_on(workspace, option.state, state_of(step.seam, step.suit, instance.bits)):
                continue
        runs = with_state(open_runs(step.node), step.suit, instance.bits, option.state)
        seam = with_state(step.seam, step.suit, instance.bits, option.guess) if option.guess else step.seam
        node = node_of(left - option.jokers, tallest, aside, runs)
        _enter(following, node, seam, step.gain + option.gain, step.owed + option.debt)
        return True
    return False


@lean
def _next_grouping(workspace: Workspace, step: Row, following: Row, best: int) -> bool:
    """Enter the next number by the next choice that could beat the best path. Return False if none is left.

    A number's last step chooses how many jokers join the tiles that were set aside for groups.
    """
    instance, cell = workspace.instance, workspace.cells[step.number, step.suit]
    while step.choice < jokers_left(step.node) - step.owed:
        step.choice += 1
        jokers, left = step.choice, jokers_left(step.node) - step.choice
        if not _can_make_groups(workspace, tiles_set_aside(step.node) + jokers, tallest_pile(step.node)):
            continue
        gain = step.gain + (cell.pinned + jokers) * joker_gain(instance, step.number)
        gain += min(jokers, cell.were_here) * STAY
        node = _first_node_of(workspace, step.number + 1, open_runs(step.node), left)
        if step.number == instance.top:
            upper_bound = gain if left <= workspace.spare else DEAD
        else:
            upper_bound = gain + _still_to_gain(workspace, step, node, following.upper_bound[left], best - gain)
        if upper_bound > best:
            _enter(following, node, step.seam, gain, step.owed)
            return True
        step.tried_bound = max(step.tried_bound, upper_bound)
    return False


@lean
def _can_make_groups(workspace: Workspace, tiles: int, tallest: int) -> bool:
    """Return whether some tiles are enough to fill the fewest groups that could hold them.

    If they are, dealing them to those groups in turn always gives valid groups.
    """
    suits = workspace.instance.suits
    groups = max(tallest, (tiles + suits - 1) // suits)
    return tiles >= groups * workspace.instance.group_min


@lean
def _still_to_gain(workspace: Workspace, step: Row, node: int, upper_bound: int, needed: int) -> int:
    """Return an upper bound, lowered by the memos of the next number's node if it is more than `needed`."""
    if upper_bound > needed:
        memo = memo_for(workspace, step.number + 1, node, ANY_SEAM)
        if memo.walk == workspace.walk:
            upper_bound = min(upper_bound, memo.bound)
    if upper_bound > needed and workspace.instance.wrap != NO_WRAP:
        memo = memo_for(workspace, step.number + 1, node, step.seam)
        if memo.walk == workspace.walk:
            upper_bound = min(upper_bound, memo.bound)
            step.depends_on_seam = True
    return upper_bound


@lean
def _backtrack(workspace: Workspace, step: Row, previous: Row) -> bool:
    """Pass a step's bound back, and remember it at the beginning of a number. Return False if the memos are full.

    Every choice was followed or had its upper bound counted, so `tried_bound` holds for any path to this node.
    """
    previous.tried_bound = max(previous.tried_bound, step.tried_bound)
    previous.depends_on_seam |= step.depends_on_seam
    if step.suit > 0:
        return True
    return remember(
        workspace, step.number, step.node, step.seam if step.depends_on_seam else ANY_SEAM, step.tried_bound - step.gain
    )


@compiled
def look_ahead(workspace: Workspace, number: int) -> None:
    """Lower the upper bounds by what is lost from this number on, even if every run is open and long enough.

    This is safe because no real node can gain more than that ideal one. Without it, the search would discover the same
    loss again after each way to lay out the earlier numbers.
    """
    instance, at = workspace.instance, (number - 1) * (workspace.instance.suits + 1)
    all_open = 0
    for suit in range(instance.suits):
        all_open = with_state(all_open, suit, instance.bits, instance.most_runs)
    least = DEAD
    for left in range(workspace.jokers + 1):
        upper_bound = found = workspace.steps[at].upper_bound[left]
        if upper_bound > least:
            found = search(workspace, number, all_open, left, max(-1, least), upper_bound)
        if found == GAVE_UP:
            found = upper_bound
        elif found < 0:
            found = upper_bound + DEAD
        for earlier in range(at + 1):
            workspace.steps[earlier].upper_bound[left] -= upper_bound - found
        least = found + joker_gain(instance, instance.top)  # one more joker may be used before this number
