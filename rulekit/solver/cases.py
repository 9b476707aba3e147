"""The parts into which the plays of a search are divided."""

from typing import NamedTuple

from rulekit.rummy.search import Host
from rulekit.rummy.sums import Limit
from rulekit.tiles.kinds import Spot
from rulekit.tiles.tile import Table, Tile


class Case(NamedTuple):
    """The plays that meet all of this."""

    fixed: Table = ()  # melds that lie on the table afterwards
    must: tuple[Tile, ...] = ()  # rack tiles that are laid
    kept: tuple[Tile, ...] = ()  # rack tiles that are not
    limits: tuple[Limit, ...] = ()
    spots: tuple[Spot, ...] = ()  # that melds other than the fixed ones fill
    together: tuple[tuple[Spot, ...], ...] = ()  # spots that one such meld fills
    hosts: tuple[Host, ...] = ()  # that such melds provide
