"""Chooses options depth first, and backtracks wherever a path can no longer beat the best one."""

from collections.abc import Callable
from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np

from rulekit.solver.budget import Budget
from rulekit.solver.compiled import Array, Row, cached, checksum, compiled, lean
from rulekit.solver.cover.nodes import GIVE_UP, examine, next_child
from rulekit.solver.cover.problem import NO_LIMIT, CoverProblem
from rulekit.solver.cover.sets import NONE
from rulekit.solver.cover.workspace import CoverWorkspace, workspace_for

# A memo holds the most that can still be gained from a node. It replaces any other memo in its slot.
_MEMO = np.dtype([("search", np.int64), ("key", np.int64), ("bound", np.int64)])
_SLOTS = 1 << 16
# These costs are in the unit of `Budget.work`.
_COST_OF_A_PROBLEM = 10_000
_COST_OF_A_STEP = 15


class CoverSolution(NamedTuple):
    """The best solution that a search found, and whether the search has proved that none gains more."""

    gain: int  # if no solution was found, the gain that was to be beaten
    options: Array
    is_proved: bool


def best_solution(problem: CoverProblem, beat: int, enough: float, budget: Budget, steps: int) -> CoverSolution:
    """Return the best solution that gains more than `beat`, or any that gains `enough`, within some steps."""
    steps = min(steps, budget.work // _COST_OF_A_STEP)
    salts = _salts(len(problem.needed) + len(problem.ranges))
    gain, steps_left, options = _kernel(*problem, beat, int(min(enough, NO_LIMIT)), steps, salts, _memos())
    budget.work -= _COST_OF_A_PROBLEM + (steps - steps_left) * _COST_OF_A_STEP
    return CoverSolution(gain, np.sort(options), is_proved=steps_left > 0)


@cache
def _salts(count: int) -> Array:
    """Return some random numbers of 63 bits, which are the same in every process."""
    random = Random(0)
    return np.array([random.getrandbits(63) for _ in range(count)], np.int64)


@cache
def _memos() -> Array:
    """Return the memos. An extra one at the end counts the searches, so that the memos never need clearing."""
    return np.zeros(_SLOTS + 1, _MEMO)


@compiled
def _search(
    problem: CoverProblem, best: int, enough: int, steps: int, salts: Array, memos: Array
) -> tuple[int, int, Array]:
    """Return the best gain, the steps that are left, and the chosen options. With no step left, it is unfinished."""
    workspace = workspace_for(problem, salts)
    nodes = workspace.nodes
    chosen = np.zeros(len(nodes), np.int64)
    count = 0
    memos[_SLOTS].search += 1

    depth = 0  # that of the newest node
    while steps > 0:
        node = nodes[depth]
        bound = examine(workspace, depth)
        if bound > best:
            bound = _recalled(memos, node, bound)
        is_solution = node.item == NONE and node.limit == NONE
        if bound > best and is_solution:
            best = bound
            count = _list_options(workspace, depth, chosen)
        if bound <= best:
            node.tried_bound = bound
            node.option = GIVE_UP  # so that it makes no choice
        depth = _next_node(workspace, depth, memos)
        if depth == NONE or best >= enough:
            break
        steps -= 1
    return best, steps, chosen[:count]


@lean
def _next_node(workspace: CoverWorkspace, depth: int, memos: Array) -> int:
    """Make the next choice of the deepest node that has one, and return the depth of the new node, or `NONE`."""
    nodes = workspace.nodes
    newest = depth
    while not next_child(workspace, depth):
        if depth == 0:
            return NONE
        node = nodes[depth]
        if depth < newest:
            # Every choice was followed or had its bound counted, so this bound holds for any path to the node.
            memo = _slot_for(memos, node)
            memo.search, memo.key, memo.bound = memos[_SLOTS].search, node.key, node.tried_bound - node.gain
        depth -= 1
        nodes[depth].tried_bound = max(nodes[depth].tried_bound, node.tried_bound)
    return depth + 1


@lean
def _slot_for(memos: Array, node: Row) -> Row:
    return memos[node.key % _SLOTS]


@lean
def _recalled(memos: Array, node: Row, bound: int) -> int:
    """Return a node's upper bound, lowered by its memo if another path has led to the same node."""
    memo = _slot_for(memos, node)
    if memo.search == memos[_SLOTS].search and memo.key == node.key:
        bound = min(bound, node.gain + memo.bound)
    return bound


@lean
def _list_options(workspace: CoverWorkspace, depth: int, chosen: Array) -> int:
    """Write down the options that lead to a node, and return how many they are."""
    count = 0
    for earlier in range(depth):
        if workspace.nodes[earlier].option != GIVE_UP:
            chosen[count] = workspace.nodes[earlier].option
            count += 1
    return count


def _entry_point(sources: int) -> Callable[..., tuple[int, int, Array]]:
    """Return the compiled search. It takes a problem field by field, which numba reads far more quickly."""

    def kernel(
        needed: Array,
        spare: Array,
        gains: Array,
        uses: Array,
        item_weights: Array,
        option_weights: Array,
        ranges: Array,
        leading: int,
        beat: int,
        enough: int,
        steps: int,
        salts: Array,
        memos: Array,
    ) -> tuple[int, int, Array]:
        assert sources >= 0  # this puts the checksum in the closure
        problem = CoverProblem(needed, spare, gains, uses, item_weights, option_weights, ranges, leading)
        return _search(problem, beat, enough, steps, salts, memos)

    return cached(kernel)


_kernel = _entry_point(checksum(__file__))
