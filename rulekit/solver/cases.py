"""The parts into which the plays of a search are divided."""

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
