"""Remembers, for a node at the beginning of a number, the most that can still be gained from it."""

import numpy as np

from rulekit.solver.kernel.compiled import Row, lean
from rulekit.solver.kernel.work import Workspace

ANY_SEAM = -1
_SPREAD = 0x1E3779B97F4A7C15  # a multiplier that mixes all the bits into the high ones

MEMO = np.dtype([("walk", np.int64), ("number", np.int64), ("node", np.int64), ("seam", np.int64), ("bound", np.int64)])


@lean
def memo_for(work: Workspace, number: int, node: int, seam: int) -> Row:
    """Where a node is remembered or, if that memo is of an older walk, where it would be."""
    last = len(work.memos) - 1  # all ones, in binary
    slot = ((node + number) * _SPREAD + seam) * _SPREAD >> 40 & last
    while work.memos[slot].walk == work.walk:
        memo = work.memos[slot]
        if memo.node == node and memo.number == number and memo.seam == seam:
            break
        slot = slot + 1 & last
    return work.memos[slot]


@lean
def remember(work: Workspace, number: int, node: int, seam: int, bound: int) -> bool:
    """False once the memos are three quarters full."""
    memo, used = memo_for(work, number, node, seam), work.used[0]
    if memo.walk != work.walk:
        used.memos += 1
    memo.walk, memo.number, memo.node, memo.seam = work.walk, number, node, seam
    memo.bound = bound
    return bool(4 * used.memos <= 3 * len(work.memos))
