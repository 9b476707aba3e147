"""The best layout of a case, under every rule that the solver knows. No legal play of that case gains more.

The fast kernel goes first. If its layout breaks a rule that it does not know, the cover kernel takes over. If that
cannot settle the case either, a linear program does.
"""

from collections.abc import Iterable
from functools import cached_property, partial
from itertools import chain
from math import inf
from typing import Protocol

from rulekit.rummy.actions import TableChange
from rulekit.rummy.melds import broken
from rulekit.rummy.search import Search
from rulekit.rummy.sums import Limit
from rulekit.solver.budget import Budget
from rulekit.solver.cases import Case, GaveUp, Layout
from rulekit.solver.choices import Choices
from rulekit.solver.fast import Fast
from rulekit.solver.listed import AmongListedMelds
from rulekit.solver.shortcuts import cannot_open, unable_to_grow
from rulekit.solver.work import FAST_SEARCH, GENERAL_SEARCH, add_work
from rulekit.tiles.tile import (
    JOKER,
    Meld,
    Table,
    Tile,
    has_plain_tile,
    is_wild,
    tiles_of,
    without,
)


class Bounder(Protocol):
    """A quick search for the best layout of a case. If it `is_exact`, its layouts are valid melds."""

    is_exact: bool

    def best(self, case: Case, beat: int, enough: float) -> Layout | None: ...


class Bounds:
    """Finds the best layout of each case of a search.

    The bounds are `exact` unless a list of melds was cut short, or a search among them ran out of budget.
    """

    def __init__(self, search: Search, budget: Budget | None = None) -> None:
        self.search = search
        self.budget = budget or Budget.of(search.effort)
        self.exact = True
        self.gave_up = False
        # Where nothing may be touched, the searches need not see the table at all.
        self.untouched = search.table if search.rearrange == "closed" else ()
        self._open_melds = () if self.untouched else search.table
        self._first_bounder = self._choose_first_bounder()
        self._knows_every_rule = (
            self._first_bounder.is_exact and not search.meld_rule and not search.opening and search.rearrange == "free"
        )
        self._lacks_points = cannot_open(search)

    @cached_property
    def table(self) -> list[Tile]:
        """Return the table tiles that are to be laid out again."""
        return without(tiles_of(self._open_melds), self.search.taken)

    def _choose_first_bounder(self) -> Bounder:
        if not self.search.shapes.special:
            return Fast(self.search, self._open_melds)
        from rulekit.solver.special import WithSpecialJokers  # imported late, because most games never need it

        return WithSpecialJokers(self.search, self._open_melds, self.budget)

    def root(self) -> Case:
        """Return the case that holds every play of the search."""
        search = self.search
        fixed = unable_to_grow(search) if search.melds_only_grow else ()
        if search.sealed and not self.untouched:
            fixed = (*search.sealed, *without(fixed, search.sealed))
        return Case(fixed + search.made, search.must, (), search.limits)

    def best(self, case: Case, beat: int = 0, enough: float = inf) -> Layout | None:
        """Return the best layout if it gains more than `beat`, or any that gains `enough`."""
        if self._lacks_points:
            return None
        add_work(FAST_SEARCH)
        if case.limits or self.search.made:
            case = self._with_sealed_melds(case)
            if without(tiles_of(case.fixed), self.table + self.search.rack):
                return None
        try:
            layout = self._first_bounder.best(case, beat, enough)
        except GaveUp:
            return self._among_listed_melds(case, beat, enough)
        if self.budget.work <= 0:
            self.exact = False
            self.gave_up = True
        needs_no_check = self._knows_every_rule and not case.limits
        if not layout or needs_no_check:
            return layout
        layout = Layout(layout.bound, (), layout.table)  # so that its melds are read from the answer only once
        if self._keeps_every_rule(layout, case):
            return layout
        if self.search.goal == "tiles" and any(self._falls_short(limit, layout.bound) for limit in case.limits):
            return None
        return self._among_listed_melds(case, beat, min(enough, layout.bound))

    def _falls_short(self, limit: Limit, most_tiles: int) -> bool:
        """Return whether `most_tiles` tiles cannot reach a limit's minimum, even if they are the rack's heaviest."""
        search = self.search
        weight = limit.sum.laid
        if limit.low <= 0 or not weight or limit.sum.made or limit.sum.changed:
            return False
        heaviest = [weight(tile) for tile in search.rack if not is_wild(tile)]
        for _ in range(search.rack.count(JOKER)):
            heaviest.append(max(weight(JOKER | face) for face in search.shapes.faces))
        heaviest.sort(reverse=True)
        return sum(max(0, each) for each in heaviest[:most_tiles]) < limit.low

    def quick(self, case: Case, enough: float) -> Table | None:
        """Return the fast kernel's layout, if its melds are valid. It may break any other rule."""
        try:
            layout = self._first_bounder.best(case, 0, enough)
        except GaveUp:
            return None
        return layout.table if layout and self._are_melds(layout.table) else None

    def _are_melds(self, melds: Iterable[Meld]) -> bool:
        if self._first_bounder.is_exact and not self.search.meld_rule:
            return True
        others = without(melds, self.search.sealed + self.search.made)
        return all(self.search.shapes.read(meld) == meld and self.allows(meld) for meld in others)

    def _with_sealed_melds(self, case: Case) -> Case:
        """Return a case that also fixes each old meld whose change would by itself break a limit."""
        sealed: list[Meld] = []
        for total, _, high in case.limits:
            if not total.changed or total.laid or total.made:
                continue
            weights = total.for_changing(self._open_melds)
            if min(weights, default=0) >= 0:  # then no other change can bring the sum back down
                heavy = [old for old, weight in zip(self._open_melds, weights, strict=True) if weight > high]
                sealed += without(heavy, sealed)
        more = without(sealed, case.fixed)
        # What these melds already fill or satisfy is no longer asked of the other melds.
        filled = [set(self.search.shapes.spots(meld)) for meld in more]
        return case._replace(
            fixed=(*case.fixed, *more),
            spots=tuple(without(case.spots, chain(*map(self.search.shapes.spots, more)))),
            together=tuple(spots for spots in case.together if not any(each.issuperset(spots) for each in filled)),
            hosts=tuple(host for host in case.hosts if not any(map(host.test, more))),
        )

    def _keeps_every_rule(self, layout: Layout, case: Case) -> bool:
        search = self.search
        if not self._are_melds(layout.table):
            return False
        if search.melds_only_grow and broken(search.shapes, self._change_to(layout), search.rearrange):
            return False
        if search.goal == "points" and search.gain_of(self._change_to(layout)) < layout.bound:
            return False
        return self._keeps_limits_and_opening(layout, case)

    def _keeps_limits_and_opening(self, layout: Layout, case: Case) -> bool:
        search = self.search
        if case.limits:
            change = self._change_to(layout)
            if not all(limit.holds(change) for limit in case.limits):
                return False
        if not search.opening:
            return True
        if search.rearrange == "closed":
            return sum(map(search.worth_in_opening, layout.table)) >= search.opening
        return search.allows(self._change_to(layout))

    def _change_to(self, layout: Layout) -> TableChange:
        return self.search.kind.between(self.search.table, self.untouched + layout.table)

    def _among_listed_melds(self, case: Case, beat: int, enough: float) -> Layout | None:
        """Return the best layout among the listed melds."""
        if self.gave_up or without(case.must, without(self.search.rack, case.kept)):
            return None
        add_work(GENERAL_SEARCH)
        choices = Choices(self.search, self._open_melds, case)
        is_valid = partial(self._keeps_limits_and_opening, case=case)
        listed = AmongListedMelds(self.search, case, choices, is_valid, self._first_bounder.is_exact)
        layout = listed.best(beat, enough, self.budget)
        self.gave_up = self.budget.work <= 0
        self.exact &= choices.is_complete and not self.gave_up
        return layout

    def allows(self, meld: Meld) -> bool:
        """Return whether a meld has a plain tile, and keeps the search's rule on melds."""
        return has_plain_tile(meld) and (not self.search.meld_rule or self.search.meld_rule(meld))

    def at_hand(self, case: Case) -> list[Tile]:
        """Return the tiles that are neither in a fixed meld nor kept on the rack."""
        return without(self.table + self.search.rack, [*tiles_of(case.fixed), *case.kept])
