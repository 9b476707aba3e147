"""The joker rules as cases for the solver.

Each table joker has a fate: it stays, or it is freed. A fate has needs, which some meld must meet. When the referee
refuses a layout, its case is split by one of these choices, each narrower than the one before:

1. the fate of a joker;
2. the spots of the jokers in the meld that meets a need;
3. that meld itself, which is then fixed;
4. the rack tiles that the play must lay for all the needs to be met together.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from rulekit.rummy.actions import TableChange
from rulekit.rummy.jokers.fates import Decision, Task, Undecided, undecided, ways
from rulekit.rummy.jokers.judging import allows
from rulekit.rummy.jokers.matching import RACK, UNMATCHED, After, Before, Matching
from rulekit.rummy.jokers.needs import Need, ReplacedFromTable, Reused, Stays
from rulekit.rummy.search import Implied
from rulekit.solver.jokers.hosts import Hosts, hosts_for, least_rack_tiles
from rulekit.tiles.kinds import Spot
from rulekit.tiles.tile import Meld, Table, Tile, with_jokers, without

_FEW_MELDS = 2

_Case = tuple["JokerDuty", Meld | None]  # a narrower duty, and the meld that it fixes, if any


class _Placement(NamedTuple):
    """The melds to which a need has been narrowed, before one of them is chosen."""

    hosts: Hosts
    first_fixed: int  # the fixed melds before this index are ruled out, because other cases try them


class JokerDuty(NamedTuple):
    """What the joker rules still ask of the plays of one case, and the choices that the case has made."""

    before: Before
    is_met: Callable[[TableChange], bool]
    cache: dict[object, Any]  # shared by all the cases of one search
    tasks: tuple[Task, ...]  # the decisions that are not made yet, and the needs that have no meld yet
    matching: Matching = UNMATCHED  # the rack tiles that have been chosen to replace jokers
    placements: dict[Task, _Placement] = {}
    assigned: tuple[tuple[Need, int], ...] = ()  # needs, each with the index of the fixed meld that is to meet it
    laid: tuple[Tile, ...] = ()  # rack tiles that the play must lay

    @property
    def is_settled(self) -> bool:
        return not self.tasks and not self.assigned

    def implies(self, fixed: Table) -> Implied:
        """Return what every play of this case must lay and fill, beyond the fixed melds."""
        laid = [*self.laid]
        if self.matching.spent:
            laid += without(_rack_tiles(self.before, self.matching), laid)
        needs = [task for task in self.tasks if not isinstance(task, Decision)]
        # A need that a fixed meld might meet asks nothing of the other melds.
        hosts = [need.host for need in needs if need.host and not any(map(need.host.test, fixed))]
        if fixed:
            needs = [need for need in needs if not self._fixed_meld_fills_spots(need, fixed)]
        spots, together = self._spots_of(needs)
        return Implied(laid, tuple(sorted(spots)), tuple(together), tuple(hosts))

    def _fixed_meld_fills_spots(self, need: Need, fixed: Table) -> bool:
        """Return whether a fixed meld that may meet a need fills all the spots of that need."""
        wanted = set(need.spots(self.before))
        return any(wanted.issubset(self.before.shapes.spots(fixed[at])) for at in self._fixed_hosts(need, fixed))

    def _spots_of(self, needs: list[Need]) -> tuple[list[Spot], list[tuple[Spot, ...]]]:
        """Return the spots that some needs ask for, and the sets of spots that must each lie in a single meld."""
        spots: list[Spot] = []
        together: list[tuple[Spot, ...]] = []
        # One tile may fill a spot for two needs. But no two needs share their own joker, so those spots add up.
        unshared: list[Spot] = []
        for need in needs:
            own = need.spots(self.before)
            wanted = own
            if self.placements and need in self.placements:
                hosts = self.placements[need].hosts
                wanted = [*own, *without(hosts.spots, own)]
                if isinstance(need, Reused) and hosts.has_all_spots and len(hosts.spots) == 1:
                    unshared += hosts.spots
            spots += without(wanted, spots)
            if len(own) > 1:
                together.append(tuple(own))
            if isinstance(need, Stays) and need.spot:
                unshared.append(need.spot)
        if len(unshared) > 1:
            spots += without(unshared, spots)
        return spots, together

    def cases(
        self, fixed: Table, failed: TableChange, can_make: Callable[[Meld], bool], splits: bool
    ) -> Iterator[_Case]:
        """Yield narrower cases that together hold every legal play. `failed` is the play that was refused."""
        if not self.tasks:
            yield from self._split_by_rack_tiles(fixed)
            return
        task = self._most_pressing(failed)
        if isinstance(task, Decision):
            yield from self._split_by_decision(task)
        else:
            yield from self._split_by_meld(task, fixed, failed, can_make, splits)

    def _most_pressing(self, failed: TableChange) -> Task:
        """Return the task to split by, if possible one that the failed play does not settle.

        The fates of the jokers come first, and then the melds to which freed jokers go.
        """
        ranked: list[Task] = [task for task in self.tasks if isinstance(task, Undecided)]
        if not ranked:
            ranked = sorted(self.tasks, key=lambda task: not isinstance(task, Reused))
        if len(ranked) == 1:
            return ranked[0]
        played = self.before.with_rack(failed.laid)
        after = After(failed.after)
        unsettled = (task for task in ranked if not any(ways(played, after, UNMATCHED, (task,))))
        task = next(unsettled, ranked[0])
        if isinstance(task, Reused) and self._melds_to_try(task) > _FEW_MELDS:
            # There are far fewer pairs of spots than of melds, so each freed joker gets a spot before any gets a meld.
            return min((each for each in ranked if isinstance(each, Reused)), key=self._melds_to_try)
        return task

    def _melds_to_try(self, need: Need) -> int:
        """Return how many melds are left for a need, or 0 if the spots of their jokers are not all chosen yet."""
        return len(self.placements[need].hosts.melds) if self._has_all_spots(need) else 0

    def _has_all_spots(self, need: Need) -> bool:
        """Return whether every joker's spot has been chosen in the meld that is to meet a need."""
        return need in self.placements and self.placements[need].hosts.has_all_spots

    def _without_task(self, task: Task) -> "JokerDuty":
        return self._replace(tasks=tuple(other for other in self.tasks if other is not task))

    def _split_by_decision(self, decision: Decision) -> Iterator[_Case]:
        """Yield a case for each fate of a joker, or for each way to replace it."""
        rest = self._without_task(decision)
        for matching, new_tasks in decision.options(self.before, self.matching):
            duty = rest._replace(matching=matching, tasks=rest.tasks + new_tasks)
            if duty._has_replacements():
                yield duty, None

    def _has_replacements(self) -> bool:
        """Return whether the table has a separate tile for each joker that a table tile is to replace."""
        tiles = [need.tile for need in self._all_tasks() if isinstance(need, ReplacedFromTable)]
        return all(tiles.count(tile) <= len(self.before.on_table(tile)) for tile in tiles)

    def _all_tasks(self) -> list[Task]:
        """Return the open tasks, and the needs that have a meld."""
        return [*self.tasks, *(need for need, _ in self.assigned)]

    def _split_by_meld(
        self, need: Need, fixed: Table, failed: TableChange, can_make: Callable[[Meld], bool], splits: bool
    ) -> Iterator[_Case]:
        """Yield cases for the melds that could meet a need: first the fixed ones, and then new ones."""
        rest = self._without_task(need)
        yield from rest._assign_to_fixed_melds(need, fixed)

        spots_are_bounded = self._has_all_spots(need) and not self._fixed_hosts(need, fixed)
        failed_spots = {spot for meld in with_jokers(failed.after) for spot in self.before.shapes.spots(meld)}
        # The melds whose jokers lie as in the failed play come first.
        for hosts in sorted(self._new_hosts(need, splits), key=lambda each: not failed_spots.issuperset(each.spots)):
            melds = filter(can_make, hosts.melds)
            if spots_are_bounded or not hosts.spots or len(hosts.melds) == 1:
                yield from rest._assign_to_new_melds(need, melds, fixed)
            elif any(melds):  # one case that asks only for their spots gives an upper bound for them all
                placements = {**self.placements, need: _Placement(hosts, len(fixed))}
                yield self._replace(placements=placements), None

    def _fixed_hosts(self, need: Need, fixed: Table) -> Iterable[int]:
        """Return the indexes of the fixed melds that this case does not rule out for a need."""
        if need not in self.placements:
            return range(len(fixed))
        hosts, first_fixed = self.placements[need]
        return [at for at in range(first_fixed, len(fixed)) if hosts.fits(self.before.shapes, fixed[at])]

    def _new_hosts(self, need: Need, splits: bool) -> list[Hosts]:
        """Return the melds that could be made to meet a need, grouped by the spot of one more joker."""
        if need in self.placements:
            return self.placements[need].hosts.narrower(self.before.shapes)
        stays = [task for task in self._all_tasks() if isinstance(task, Stays) and task.spot]
        staying = frozenset([each.tile(self.before) for each in stays])
        # Every freed joker has the same melds to choose from, so they share one entry.
        key = (Reused, staying) if isinstance(need, Reused) else (need, staying)
        if key not in self.cache:
            self.cache[key] = hosts_for(self.before, need, staying, splits)
        found: list[Hosts] = self.cache[key]
        return found

    def _assign_to_fixed_melds(self, need: Need, fixed: Table) -> Iterator[_Case]:
        """Yield a case for each fixed meld that can meet a need while the other assigned needs are met too."""
        for at in self._fixed_hosts(need, fixed):
            duty = self._replace(assigned=(*self.assigned, (need, at)))
            meets_it_alone = any(need.met(self.before, UNMATCHED, at, fixed[at]))
            if meets_it_alone and any(duty._matchings(fixed)):
                yield duty, None

    def _assign_to_new_melds(self, need: Need, melds: Iterable[Meld], fixed: Table) -> Iterator[_Case]:
        """Yield a case that fixes each of some melds, once for each minimal set of rack tiles that the need takes."""
        duty = self._replace(assigned=(*self.assigned, (need, len(fixed))))
        for meld in melds:
            key = need, meld, self.matching.spent
            if key not in self.cache:
                is_met = any(need.met(self.before, self.matching, 0, meld))
                self.cache[key] = list(least_rack_tiles(self.before, need, meld)) if is_met else []
            for tiles in self.cache[key]:
                if tiles:
                    yield duty._replace(laid=(*self.laid, *tiles)), meld
                else:
                    yield duty, meld

    def _split_by_rack_tiles(self, fixed: Table) -> Iterator[_Case]:
        """Yield a settled case for each set of rack tiles with which the fixed melds meet all their needs."""
        choices = (tuple(sorted(_rack_tiles(self.before, matching))) for matching in self._matchings(fixed))
        for tiles in dict.fromkeys(choices):
            yield self._replace(assigned=(), laid=tiles), None

    def _matchings(self, fixed: Table, done: int = 0, matching: Matching | None = None) -> Iterator[Matching]:
        """Yield each matching in which every assigned need is met by its meld. `matching` meets the first `done`."""
        matching = matching or self.matching
        if done == len(self.assigned):
            yield matching
            return
        need, at = self.assigned[done]
        for matched in need.met(self.before, matching, at, fixed[at]):
            yield from self._matchings(fixed, done + 1, matched)


def duty_for(before: Before, tasks: tuple[Task, ...] | None = None) -> JokerDuty | None:
    """Return the duty to settle some tasks, or None if there are none. By default each table joker needs a fate."""
    if tasks is None:
        tasks = tuple([undecided(joker).narrowed(before) for joker in before.jokers])
    if not tasks:
        return None
    return JokerDuty(before, partial(allows, before.shapes, before.reading), {}, tasks)


def _rack_tiles(before: Before, matching: Matching) -> list[Tile]:
    """Return the rack tiles that a matching uses."""
    return [before.rack[at] for home, at in matching.spent.union(matching.placed) if home == RACK]
