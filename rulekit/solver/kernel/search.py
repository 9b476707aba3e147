"""Goes through the steps depth first, and turns back wherever a path can no longer beat the best one."""

from rulekit.solver.kernel.compiled import Row, compiled, lean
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
from rulekit.solver.kernel.question import NO_WRAP, joker_gain
from rulekit.solver.kernel.seam import ends_on
from rulekit.solver.kernel.work import DEAD, GAVE_UP, STAY, Workspace

_UNTRIED = -1


@compiled
def search(work: Workspace, number: int, runs: int, jokers: int, best: int, enough: int) -> int:
    """The most that can be gained from a number on, if that is more than `best`. Each step keeps its best choice."""
    steps, suits = work.steps, work.question.suits
    first = at = (number - 1) * (suits + 1)
    _enter(steps[at], _opening_node(work, number, runs, jokers), 0, 0, 0)
    while at >= first:
        step, following = steps[at], steps[at + 1]
        if step.suit == suits:
            goes_on = _next_grouping(work, step, following, best)
        elif step.choice != _UNTRIED or _find_options(work, at):
            goes_on = _next_option(work, step, following, best)
        else:
            return GAVE_UP
        if not goes_on:
            if at > first and not _turn_back(work, step, steps[at - 1]):
                return GAVE_UP
            at -= 1
        elif at + 2 < len(steps):
            at += 1
        else:
            best = step.reach = following.gain
            for each in range(len(steps)):
                steps[each].best_choice = steps[each].choice
            if best >= enough:
                break
    return best


@lean
def _enter(step: Row, node: int, seam: int, gain: int, owed: int) -> None:
    step.node, step.seam, step.gain, step.owed = node, seam, gain, owed
    step.choice = _UNTRIED
    step.reach = DEAD
    step.is_tied = False


@lean
def _opening_node(work: Workspace, number: int, runs: int, jokers: int) -> int:
    """At the beginning of a number, all that is set aside is the jokers that are pinned to its groups."""
    return node_of(jokers, 0, work.cells[number, work.question.suits].pinned, runs)


@lean
def _find_options(work: Workspace, at: int) -> bool:
    """Puts a step just before its first option. False if there is no room to list them."""
    step = work.steps[at]
    state = state_of(open_runs(step.node), step.suit, work.question.bits)
    if not work.first_options[at, state]:
        if not has_room(work):
            return False
        work.first_options[at, state] = list_options(work, step, state)
    step.choice = work.first_options[at, state] - 1
    return True


@lean
def _next_option(work: Workspace, step: Row, following: Row, best: int) -> bool:
    """Takes a cell's next option that could beat the best path, and enters the following step by it."""
    question, left = work.question, jokers_left(step.node)
    while work.options[step.choice + 1].jokers != END:
        step.choice += 1
        option = work.options[step.choice]
        tallest = max(tallest_pile(step.node), option.aside)
        aside = tiles_set_aside(step.node) + option.aside
        # Whatever the later suits cannot give to these groups, jokers must; and they are owed to short runs too.
        for_groups = max(0, tallest * question.group_min - aside - following.to_groups[tallest])
        if option.jokers + step.owed + option.debt + for_groups > left:
            continue
        upper_bound = step.gain + option.gain + following.upper_bound[left - option.jokers]
        if upper_bound <= best:
            step.reach = max(step.reach, upper_bound)
            continue
        if question.wrap != NO_WRAP and step.number == question.top:
            step.is_tied = True
            if not ends_on(work, option.state, state_of(step.seam, step.suit, question.bits)):
                continue
        runs = with_state(open_runs(step.node), step.suit, question.bits, option.state)
        seam = with_state(step.seam, step.suit, question.bits, option.guess) if option.guess else step.seam
        node = node_of(left - option.jokers, tallest, aside, runs)
        _enter(following, node, seam, step.gain + option.gain, step.owed + option.debt)
        return True
    return False


@lean
def _next_grouping(work: Workspace, step: Row, following: Row, best: int) -> bool:
    """The same for a number's last step, whose choice is how many jokers join the tiles that were set aside."""
    question, cell = work.question, work.cells[step.number, step.suit]
    while step.choice < jokers_left(step.node) - step.owed:
        step.choice += 1
        jokers, left = step.choice, jokers_left(step.node) - step.choice
        if not _make_groups(work, tiles_set_aside(step.node) + jokers, tallest_pile(step.node)):
            continue
        gain = step.gain + (cell.pinned + jokers) * joker_gain(question, step.number)
        gain += min(jokers, cell.were_here) * STAY
        node = _opening_node(work, step.number + 1, open_runs(step.node), left)
        if step.number == question.top:
            upper_bound = gain if left <= work.spare else DEAD
        else:
            upper_bound = gain + _still_to_gain(work, step, node, following.upper_bound[left], best - gain)
        if upper_bound > best:
            _enter(following, node, step.seam, gain, step.owed)
            return True
        step.reach = max(step.reach, upper_bound)
    return False


@lean
def _make_groups(work: Workspace, tiles: int, tallest: int) -> bool:
    """Whether there are enough tiles for the fewest groups that could hold them. Dealt round, they then fit."""
    suits = work.question.suits
    groups = max(tallest, (tiles + suits - 1) // suits)
    return tiles >= groups * work.question.group_min


@lean
def _still_to_gain(work: Workspace, step: Row, node: int, upper_bound: int, needed: int) -> int:
    """A hope, lowered by what is remembered of the next number's node, unless it is no more than `needed` as it is."""
    if upper_bound > needed:
        memo = memo_for(work, step.number + 1, node, ANY_SEAM)
        if memo.walk == work.walk:
            upper_bound = min(upper_bound, memo.bound)
    if upper_bound > needed and work.question.wrap != NO_WRAP:
        memo = memo_for(work, step.number + 1, node, step.seam)
        if memo.walk == work.walk:
            upper_bound = min(upper_bound, memo.bound)
            step.is_tied = True
    return upper_bound


@lean
def _turn_back(work: Workspace, step: Row, previous: Row) -> bool:
    """Every choice was followed or had its hope counted, so `reach` bounds any path that comes to this node again."""
    previous.reach = max(previous.reach, step.reach)
    previous.is_tied |= step.is_tied
    if step.suit > 0:
        return True
    return remember(work, step.number, step.node, step.seam if step.is_tied else ANY_SEAM, step.reach - step.gain)


@compiled
def look_ahead(work: Workspace, number: int) -> None:
    """Lowers the hopes by what the numbers from this one on lose, even if every run is open to them.

    No real node is better than that one. Else the search would meet the loss only at the end of each way to lay out
    the numbers before.
    """
    question, at = work.question, (number - 1) * (work.question.suits + 1)
    all_open = 0
    for suit in range(question.suits):
        all_open = with_state(all_open, suit, question.bits, question.most_runs)
    least = DEAD
    for left in range(work.jokers + 1):
        upper_bound = found = work.steps[at].upper_bound[left]
        if upper_bound > least:
            found = search(work, number, all_open, left, max(-1, least), upper_bound)
        if found == GAVE_UP:
            found = upper_bound
        elif found < 0:
            found = upper_bound + DEAD
        for earlier in range(at + 1):
            work.steps[earlier].upper_bound[left] -= upper_bound - found
        least = found + joker_gain(question, question.top)  # one more joker may be used before this number
