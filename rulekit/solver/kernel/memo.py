"""Remembers, for a node at the beginning of a number, the most that can still be gained from it."""

import numpy as np

from rulekit.solver.compiled import Row, lean
from rulekit.solver.kernel.workspace import Workspace

ANY_SEAM = -1
_SPREAD = 0x1E3779B97F4A7C15  # a multiplier that mixes all the bits into the high ones

MEMO = np.dtype([("walk", np.int64), ("number", np.int64), ("node", np.int64), ("seam", np.int64), ("bound", np.int64)])


@lean
def memo_for(workspace: Workspace, number: int, node: int, seam: int) -> Row:
    """Return the memo of a node. If that memo is from an older walk, it is the free slot where the node would go."""
    last = len(workspace.memos) - 1  # all ones, in binary
    slot = ((((node + number) * _SPREAD + seam) * _SPREAD) >> 40) & last
    while workspace.memos[slot].walk == workspace.walk:
        memo = workspace.memos[slot]
        if memo.node == node and memo.number == number and memo.seam == seam:
            break
        slot = (slot + 1) & last
    return workspace.memos[slot]


@lean
def remember(workspace: Workspace, number: int, node: int, seam: int, bound: int) -> bool:
    """Store the upper bound of a node. Return False once the memos are over three quarters full."""
    memo, used = memo_for(workspace, number, node, seam), workspace.used[0]
    if memo.walk != workspace.walk:
        used.memos += 1
    memo.walk, memo.number, memo.node, memo.seam = workspace.walk, number, node, seam
    memo.bound = bound
    return bool(4 * used.memos <= 3 * len(workspace.memos))
