"""The parts into which the plays of a search are divided, and the layouts that are found for them."""

from typing import NamedTuple

from rulekit.rummy.search import Host
from rulekit.rummy.sums import Limit
from rulekit.tiles.kinds import Spot
from rulekit.tiles.tile import Table, Tile


class Case(NamedTuple):
    """The plays that meet all of these conditions."""

    fixed: Table = ()  # melds that lie on the table afterwards
    must: tuple[Tile, ...] = ()  # rack tiles that are laid
    kept: tuple[Tile, ...] = ()  # rack tiles that are not laid
    limits: tuple[Limit, ...] = ()
    spots: tuple[Spot, ...] = ()  # spots that are filled outside the fixed melds
    together: tuple[tuple[Spot, ...], ...] = ()  # sets of spots, each filled by one meld that is not fixed
    hosts: tuple[Host, ...] = ()  # tests, each passed by some meld that is not fixed


class GaveUp(Exception):
    """A kernel does not know some rule of a case, or the position is too large for it."""


class Layout(NamedTuple):
    """The best melds of a case, and their gain, which is an upper bound for its legal plays."""

    bound: int
    fixed: Table
    others: Table | list[int]  # a list is the fast kernel's raw answer, which is decoded only if it is needed

    @property
    def table(self) -> Table:
        return self.fixed + (melds_of_answer(self.others) if isinstance(self.others, list) else self.others)


def melds_of_answer(answer: list[int]) -> Table:
    """Return the melds of the fast kernel's answer, in which they follow the gain and each ends with a 0."""
    melds = []
    begin = 1
    while begin < len(answer):
        end = answer.index(0, begin)
        melds.append(tuple(answer[begin:end]))
        begin = end + 1
    return tuple(melds)


class Attempt(NamedTuple):
    """The best layout that a search found, if any, and whether it has proved that no layout gains more."""

    layout: Layout | None
    is_proved: bool
