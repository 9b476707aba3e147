"""What the cover kernel is asked: to use up some items in options, within some limits, for the highest gain.

An item is usually a kind of tile, and an option is a meld. An item has copies that are needed, such as those on the
table, and spare copies, such as those on the rack. Needed copies are used first, and only spare ones bring a gain.
"""

from typing import NamedTuple

from rulekit.solver.compiled import Array

NO_LIMIT = 1 << 40


class CoverProblem(NamedTuple):
    """A problem for the kernel. Each limit is a range for a sum, and no weight of a sum is negative."""

    needed: Array  # for each item: the copies that must be used
    spare: Array  # for each item: the further copies that may be used
    gains: Array  # for each item: the gain for each spare copy that is used
    uses: Array  # for each option and item: the copies that the option uses; the likeliest options come first
    item_weights: Array  # for each limit and item: what each spare copy that is used adds to the sum
    option_weights: Array  # for each limit and option: what the option adds to the sum
    ranges: Array  # for each limit: the lowest and the highest sum
    leading: int  # the search branches on this many first items, and on a later one only if it leaves one choice
