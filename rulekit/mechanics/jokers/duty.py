"""The joker rules as cases for the solver: first each joker's fate, then the melds that meet its needs."""

from collections.abc import Callable, Container, Iterator
from typing import NamedTuple

from rulekit.mechanics.jokers.matching import RACK, Before, Choice, Matching, Reused, Step, Undecided, ways
from rulekit.mechanics.shared.actions import TableChange
from rulekit.tiles.tile import JOKER, Meld, Table, Tile, is_run, without


class JokerDuty(NamedTuple):
    before: Before
    is_met: Callable[[TableChange], bool]
    matching: Matching
    steps: tuple[tuple[Step, int | None], ...]  # each with the fixed meld that is to meet it, once chosen

    @property
    def is_settled(self) -> bool:
        return not self.steps

    def guess(self) -> tuple[Table, list[Tile]]:
        """No joker moves."""
        homes = {joker.source[0]: joker.meld for joker in self.before.jokers}.values()
        whole = [meld for meld in homes if self.before.reading.locked or not is_run(meld)]
        return tuple(whole), [tile for meld in without(homes, whole) for tile in meld if tile >= JOKER]

    def implies(self, fixed: Table) -> tuple[list[Tile], list[Tile]]:
        needs = [step for step, _ in self.steps if not isinstance(step, Choice)]
        places = [tile for need in needs for tile in need.in_runs(self.before, fixed)] if needs else []
        return _rack_tiles(self.before, self.matching) if any(self.matching) else [], places

    def cases(
        self, fixed: Table, failed: TableChange, have: Container[Tile], jokers: int
    ) -> Iterator[tuple["JokerDuty", Meld | None]]:
        before, matching = self.before, self.matching
        step, at = entry = self._most_pressing(failed)
        others = tuple(other for other in self.steps if other is not entry)
        if isinstance(step, Choice):
            for spent, more in step.options(before, matching):
                yield self._replace(matching=spent, steps=others + tuple((each, None) for each in more)), None
        elif at is not None:
            for matched in step.met(before, matching, at, fixed[at]):
                yield self._replace(matching=matched, steps=others), None
        else:
            for at, meld in enumerate(fixed):
                if any(step.met(before, matching, at, meld)):
                    yield self._replace(steps=(*others, (step, at))), None
            chosen = self._replace(steps=(*others, (step, len(fixed))))
            for meld in sorted(step.melds(before, have, jokers), key=len):
                if any(step.met(before, matching, len(fixed), meld)):
                    yield chosen, meld

    def _most_pressing(self, failed: TableChange) -> tuple[Step, int | None]:
        """A step that the failed play does not settle: a joker's fate if there is one, else where it goes."""

        def is_settled(step: Step, at: int | None) -> bool:
            if at is None or isinstance(step, Choice):
                found = ways(self.before, failed.after, self.matching, (step,))
            else:
                found = step.met(self.before, self.matching, at, failed.after[at])
            return any(not without(_rack_tiles(self.before, matched), failed.laid) for matched in found)

        def rank(entry: tuple[Step, int | None]) -> tuple[bool, ...]:
            return not isinstance(entry[0], Undecided), entry[1] is None, not isinstance(entry[0], Reused)

        ranked = sorted(self.steps, key=rank)
        if isinstance(ranked[0][0], Undecided):
            ranked = [entry for entry in ranked if isinstance(entry[0], Undecided)]
        return next((entry for entry in ranked if len(ranked) == 1 or not is_settled(*entry)), ranked[0])


def _rack_tiles(before: Before, matching: Matching) -> list[Tile]:
    return [before.rack[at] for home, at in matching.spent.union(matching.placed) if home == RACK]
