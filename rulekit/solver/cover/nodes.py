"""How a node of the search follows from the one before it, and what can be known of it at once."""

from rulekit.solver.compiled import Array, lean
from rulekit.solver.cover.problem import NO_LIMIT
from rulekit.solver.cover.sets import NONE, count_common, first_common, remove_all
from rulekit.solver.cover.workspace import CoverWorkspace

DEAD = -(1 << 50)  # the gain of a path that cannot be finished
GIVE_UP = 1 << 30  # the last choice for an item of which only spare copies are left: to use none of them
_FEW = 2  # a limit with a minimum up to this asks for particular options, so it is worth branching on


@lean
def next_child(workspace: CoverWorkspace, depth: int) -> bool:
    """Make a node's next choice, and fill the following node with the result. Return False if no choice is left."""
    node = workspace.nodes[depth]
    if node.option == GIVE_UP:
        return False
    wanted = workspace.weighing[node.limit] if node.item == NONE else workspace.using_more[node.item, 0]
    node.option = first_common(workspace.possible[depth], wanted, node.option + 1)
    if node.option == NONE and (node.item == NONE or _is_needed(workspace, depth, node.item)):
        return False

    child = depth + 1
    workspace.nodes[child].gain = node.gain
    _copy(workspace.left[depth], workspace.left[child])
    _copy(workspace.sums[depth], workspace.sums[child])
    _copy(workspace.possible[depth], workspace.possible[child])
    if node.option == NONE:
        node.option = GIVE_UP
        workspace.left[child, node.item] = 0
        remove_all(workspace.possible[child], wanted)
    else:
        _choose(workspace, child, node.option)
    return True


@lean
def _is_needed(workspace: CoverWorkspace, depth: int, item: int) -> bool:
    return bool(workspace.left[depth, item] > workspace.problem.spare[item])


@lean
def _copy(source: Array, target: Array) -> None:
    for at in range(len(source)):
        target[at] = source[at]


@lean
def _choose(workspace: CoverWorkspace, depth: int, option: int) -> None:
    """Use up the copies of an option, and rule out the options for which too few copies are then left."""
    problem, left, sums = workspace.problem, workspace.left[depth], workspace.sums[depth]
    for limit in range(len(sums)):
        sums[limit] += problem.option_weights[limit, option]
    for item in range(len(left)):
        if problem.uses[option, item]:
            spare_before = min(left[item], problem.spare[item])
            left[item] -= problem.uses[option, item]
            spare_used = spare_before - min(left[item], problem.spare[item])
            workspace.nodes[depth].gain += spare_used * problem.gains[item]
            for limit in range(len(sums)):
                sums[limit] += spare_used * problem.item_weights[limit, item]
            remove_all(workspace.possible[depth], workspace.using_more[item, left[item]])


@lean
def examine(workspace: CoverWorkspace, depth: int) -> int:
    """Return an upper bound on the total gain through a new node, and pick the item or limit that it branches on.

    It branches where there are fewest choices, so that a dead end shows early. A node with nothing to branch on is a
    solution, and its bound is its gain.
    """
    problem, node = workspace.problem, workspace.nodes[depth]
    left, possible = workspace.left[depth], workspace.possible[depth]
    node.item = node.limit = node.option = NONE
    node.tried_bound = DEAD
    node.key = 0
    fewest = _examine_limits(workspace, depth)
    if not fewest:
        return DEAD

    bound: int = node.gain
    key = node.key
    for item in range(len(left)):
        if not left[item]:
            continue
        options = count_common(possible, workspace.using_more[item, 0])
        is_needed = _is_needed(workspace, depth, item)
        if not options:
            if is_needed:
                return DEAD
            left[item] = 0  # these spare copies can no longer be used
            continue
        bound += min(left[item], problem.spare[item]) * problem.gains[item]
        key += left[item] * workspace.salts[item]
        choices = options if is_needed else options + 1
        if item >= problem.leading and choices > 1:
            choices = NO_LIMIT - 1
        if choices < fewest:
            node.item, fewest = item, choices
    node.key = key
    return bound


@lean
def _examine_limits(workspace: CoverWorkspace, depth: int) -> int:
    """Apply the limits to a node, and return the fewest choices that any of them leaves. That is 0 at a dead end."""
    problem, node = workspace.problem, workspace.nodes[depth]
    sums, possible = workspace.sums[depth], workspace.possible[depth]
    for limit in range(len(sums)):
        low, high = problem.ranges[limit, 0], problem.ranges[limit, 1]
        if sums[limit] > high:
            return 0
        if sums[limit] == high:  # no weight is negative, so any further weight would be too much
            remove_all(possible, workspace.weighing[limit])
        # If a limit has no maximum, all sums that reach its minimum are alike.
        relevant_sum = sums[limit] if high < NO_LIMIT else min(sums[limit], low)
        node.key += relevant_sum * workspace.salts[len(problem.needed) + limit]

    fewest = NO_LIMIT
    for limit in range(len(sums)):
        low = problem.ranges[limit, 0]
        if sums[limit] < low:
            choices = count_common(possible, workspace.raising[limit])
            if not choices:
                return 0
            needs_an_option = low <= _FEW and choices == count_common(possible, workspace.weighing[limit])
            if needs_an_option and choices < fewest:
                node.limit, fewest = limit, choices
    return fewest
