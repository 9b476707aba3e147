"""How near a rack is to going out. This is asked hundreds of times a turn, so only the shapes of melds count."""

from math import inf

from attrs import evolve

from rulekit.bots.counting import unknown
from rulekit.bots.view import View
from rulekit.engine import Wish
from rulekit.rummy.melds import search_for
from rulekit.solver.cases import Case, GaveUp
from rulekit.solver.fast import Fast
from rulekit.tiles.tile import JOKER, Table, Tile, is_wild, tiles_of, without

_PER_STUCK_TILE = 0.6  # each tile that a rack cannot lay multiplies its prospects by this
_PER_LACKING_POINT = 0.95  # each point that its melds lack for an opening does the same


class Outlook:
    """Rates the racks that a seat could hold, on the present table. A tile is stuck if it cannot be laid."""

    def __init__(self, view: View) -> None:
        search = search_for(view.game, view.state, Wish())
        self._search = evolve(search, opening=0)
        self._opening = search.opening
        self._table = search.table if search.rearrange == "free" else ()
        self._addable: set[Tile] = set()
        if search.rearrange == "extend":
            for meld in search.table:
                self._addable.update(search.shapes.takes(meld))
        self._draws = unknown(view.game, view.state)
        for special in view.game.tileset.special_jokers:  # the fast kernel does not know them
            self._draws[JOKER] += self._draws.pop(special, 0)

    def stuck(self, rack: list[Tile]) -> int:
        """Return how many tiles of a rack could not be laid."""
        self._search.rack = rack
        try:
            layout = Fast(self._search, self._table).best(Case(), 0, inf)
        except GaveUp:
            return len(rack)
        if self._table:
            return len(rack) - (layout.bound if layout else 0)
        left = without(rack, tiles_of(layout.table)) if layout else rack
        return len([tile for tile in left if tile not in self._addable and not is_wild(tile)])

    def melded_for_points(self, rack: list[Tile]) -> list[Tile]:
        """Return the tiles of a rack that make the melds with most points."""
        return tiles_of(self._melds_for_points(rack))

    def lacks_points(self, rack: list[Tile]) -> bool:
        """Return whether the seat has yet to open, and the melds of a rack are worth too little for that."""
        return bool(self._opening) and self._points_missing(self._melds_for_points(rack)) > 0

    def _points_missing(self, melds: Table) -> int:
        return max(0, self._opening - sum(map(self._search.shapes.worth, melds)))

    def opening_prospects(self, rack: list[Tile], discards: list[Tile]) -> dict[Tile, float]:
        """Return, for each discard, how near the rack is to opening after the next draw, from 0 to 1."""
        totals = dict.fromkeys(discards, 0.0)
        for drawn, copies in (self._draws or {JOKER: 1}).items():
            melds = self._melds_for_points([*rack, drawn])
            unmelded = without([*rack, drawn], tiles_of(melds))
            for tile in discards:
                if tile in unmelded:
                    melds_left = melds
                else:
                    melds_left = self._melds_for_points([*without(rack, [tile]), drawn])
                totals[tile] += copies * _PER_LACKING_POINT ** self._points_missing(melds_left)
        return {tile: total / max(1, self._draws.total()) for tile, total in totals.items()}

    def _melds_for_points(self, rack: list[Tile]) -> Table:
        try:
            layout = Fast(evolve(self._search, rack=rack, goal="points"), ()).best(Case(), 0, inf)
        except GaveUp:
            return ()
        return layout.table if layout else ()

    def prospects(self, rack: list[Tile]) -> float:
        """Return how good a rack is after a draw and a discard, from 0 to 1. It is 1 if no draw leaves a tile stuck."""
        if not self._draws:
            return _PER_STUCK_TILE ** self.stuck(rack)
        total = 0.0
        for tile, copies in self._draws.items():
            total += copies * _PER_STUCK_TILE ** max(0, self.stuck([*rack, tile]) - 1)
        return total / self._draws.total()
