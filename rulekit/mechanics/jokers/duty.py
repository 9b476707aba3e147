"""The joker rules as cases for the solver: first each joker's fate, then the melds that meet its needs."""

from collections.abc import Callable, Container, Iterator
from typing import NamedTuple

from rulekit.mechanics.jokers.matching import RACK, Before, Matching, Need, Reused, TableJoker, fates
from rulekit.mechanics.shared.actions import TableChange
from rulekit.tiles.tile import JOKER, Meld, Table, Tile, is_run, without


class JokerDuty(NamedTuple):
    before: Before
    is_met: Callable[[TableChange], bool]
    undecided: tuple[TableJoker, ...]
    matching: Matching
    needs: tuple[tuple[Need, int | None], ...] = ()  # each with the fixed meld that is to meet it, once chosen

    @property
    def laid(self) -> list[Tile]:
        return _rack_tiles(self.before, self.matching)

    @property
    def is_settled(self) -> bool:
        return not self.undecided and not self.needs

    def guess(self) -> tuple[Table, list[Tile]]:
        """No joker moves."""
        homes = {joker.source[0]: joker.meld for joker in self.before.jokers}.values()
        whole = [meld for meld in homes if self.before.reading.locked or not is_run(meld)]
        return tuple(whole), [tile for meld in without(homes, whole) for tile in meld if tile >= JOKER]

    def in_runs(self, fixed: Table) -> list[Tile]:
        return [tile for need, _ in self.needs for tile in need.in_runs(self.before, fixed)]

    def cases(
        self, fixed: Table, failed: TableChange, have: Container[Tile], jokers: int
    ) -> Iterator[tuple["JokerDuty", Meld | None]]:
        before, matching = self.before, self.matching
        if self.undecided:
            joker = next((joker for joker in self.undecided if joker.meld in failed.gone), self.undecided[0])
            rest = tuple(other for other in self.undecided if other is not joker)
            for spent, needs in fates(before, matching, joker):
                more = tuple((need, None) for need in needs)
                yield self._replace(undecided=rest, matching=spent, needs=self.needs + more), None
            return
        need, at = entry = self._most_pressing(failed)
        others = tuple(other for other in self.needs if other is not entry)
        if at is not None:
            for matched in need.met(before, matching, at, fixed[at]):
                yield self._replace(matching=matched, needs=others), None
            return
        for at, meld in enumerate(fixed):
            if any(need.met(before, matching, at, meld)):
                yield self._replace(needs=(*others, (need, at))), None
        chosen = self._replace(needs=(*others, (need, len(fixed))))
        for meld in sorted(need.melds(before, have, jokers), key=len):
            if any(need.met(before, matching, len(fixed), meld)):
                yield chosen, meld

    def _most_pressing(self, failed: TableChange) -> tuple[Need, int | None]:
        """A need that the failed play does not meet, and of those one with few cases."""

        def is_met(need: Need, where: int | None) -> bool:
            return any(
                not without(_rack_tiles(self.before, matched), failed.laid)
                for at, meld in enumerate(failed.after)
                if where in (None, at)
                for matched in need.met(self.before, self.matching, at, meld)
            )

        ranked = sorted(self.needs, key=lambda entry: (entry[1] is None, isinstance(entry[0], Reused)))
        return next((entry for entry in ranked if len(ranked) == 1 or not is_met(*entry)), ranked[0])


def _rack_tiles(before: Before, matching: Matching) -> list[Tile]:
    return [before.rack[at] for home, at in matching.spent.union(matching.placed) if home == RACK]
