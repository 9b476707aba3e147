"""Replaces the fast kernel if special jokers are at hand. Like that kernel, it assumes that any rearranging is allowed.

Special jokers make too many melds to list, so the cover kernel chooses among the pieces of which any meld is made. A
joker that no piece needs is put at the end of a meld afterwards. That gives an upper bound, and nearly always a layout
that reaches it.
"""

from attrs import evolve

from rulekit.rummy.search import Search
from rulekit.rummy.sums import Limit
from rulekit.solver.budget import Budget
from rulekit.solver.cases import Case, GaveUp, Layout
from rulekit.solver.catalogue import Catalogue, Ints, joined
from rulekit.solver.choices import Choices
from rulekit.solver.cover.cases import Cover
from rulekit.solver.special.pieces import pieces_of
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import JOKER, Meld, Table, bare, is_numbered, without

_MOST_STEPS = 600_000


class _Pieces(Choices):
    """The choices of a case, in which the new melds are pieces and spare jokers."""

    def _new(self, counts: Ints) -> Catalogue:
        listing = pieces_of(self._search.shapes, int(max(0, counts[-1])))
        return joined([listing.catalogue.rows(listing.made_of(counts)), self.columns.catalogue(self._fixed)])


class WithSpecialJokers:
    """The quick search for the best layout of a case, where special jokers are at hand."""

    is_exact = False

    def __init__(self, search: Search, table: Table, budget: Budget) -> None:
        self._search = evolve(search, opening=0, opening_holds=None)
        self._table = table
        self._budget = budget

    def best(self, case: Case, beat: int, enough: float) -> Layout | None:
        """Return the best layout if it gains more than `beat`, or any that gains `enough`. It may not be valid."""
        search = self._search
        only_grows = search.melds_only_grow  # a bound that ignores this is seldom reached
        if search.goal != "tiles" or only_grows:
            raise GaveUp
        if without(case.must, without(search.rack, case.kept)):
            return None
        case = Case(case.fixed, case.must, case.kept, tuple(filter(self._holds_for_pieces, case.limits)))
        cover = Cover(search, case, _Pieces(search, self._table, case))
        layout, is_proved = cover.best(beat, enough, self._budget, _MOST_STEPS)
        if not is_proved:
            self._budget.work = 0
        if not layout:
            return None
        melds = _with_spare_jokers(search.shapes, without(layout.table, case.fixed), self._table)
        return Layout(layout.bound, case.fixed, melds)

    def _holds_for_pieces(self, limit: Limit) -> bool:
        """Return whether a play that keeps a limit still does so once its new melds are cut into pieces."""
        total = limit.sum
        if total.made:
            return False
        if total.changed:
            return not total.laid and limit.low <= 0 and min(total.for_changing(self._table), default=0) >= 0
        return total.laid is not None and len({total.laid(JOKER | face) for face in self._search.shapes.faces}) == 1


def _with_spare_jokers(shapes: Shapes, pieces: list[Meld], olds: Table) -> Table:
    """Add each spare joker to an end of a meld. One that fits nowhere is left alone, and makes the layout invalid."""
    melds = [shapes.read(piece) or piece for piece in pieces if any(map(is_numbered, piece))]
    spare = [bare(tile) for piece in pieces if not any(map(is_numbered, piece)) for tile in piece]
    melds.sort(key=olds.__contains__)  # an old meld that is kept takes a joker only if no other can
    for joker in spare:
        for at, meld in enumerate(melds):
            longer = shapes.read((*meld, joker)) or shapes.read((joker, *meld))
            if longer:
                melds[at] = longer
                break
        else:
            melds.append((joker,))
    return tuple(melds)
