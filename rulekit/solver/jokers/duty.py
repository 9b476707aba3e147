"""The joker rules as cases for the solver.

They narrow from each joker's fate, through the spots of the jokers in each meld that a fate needs, and that meld
itself, to the exact matching.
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


class JokerDuty(NamedTuple):
    before: Before
    is_met: Callable[[TableChange], bool]
    known: dict[object, Any]  # what has been worked out, shared by all the cases of one search
    tasks: tuple[Task, ...]
    matching: Matching = UNMATCHED  # the replacements from the rack so far
    placed: dict[Task, tuple[Hosts, int]] = {}  # needs, each met by one of some melds, and not by the first fixed ones
    housed: tuple[tuple[Need, int], ...] = ()  # needs, each with the fixed meld that is to meet it
    laid: tuple[Tile, ...] = ()

    @property
    def is_settled(self) -> bool:
        return not self.tasks and not self.housed

    def implies(self, fixed: Table) -> Implied:
        laid = [*self.laid]
        if self.matching.spent:
            laid += without(_rack_tiles(self.before, self.matching), laid)
        needs = [task for task in self.tasks if not isinstance(task, Decision)]
        hosts = [need.host for need in needs if need.host and not any(map(need.host.test, fixed))]
        if fixed:
            needs = [need for need in needs if not self._has_its_spots(need, fixed)]
        spots, together = self._spots_of(needs)
        return Implied(laid, tuple(sorted(spots)), tuple(together), tuple(hosts))

    def _has_its_spots(self, need: Need, fixed: Table) -> bool:
        wanted = set(need.spots(self.before))
        return any(wanted.issubset(self.before.shapes.spots(fixed[at])) for at in self._may_host(need, fixed))

    def _spots_of(self, needs: list[Need]) -> tuple[list[Spot], list[tuple[Spot, ...]]]:
        """Those that must be filled, and those that one meld must fill together."""
        spots: list[Spot] = []
        together: list[tuple[Spot, ...]] = []
        unshared: list[Spot] = []  # needs may share a spot, but not where it is that of their own joker
        for need in needs:
            own = need.spots(self.before)
            hosts = self.placed[need][0] if self.placed and need in self.placed else None
            spots += without([*own, *without(hosts.spots, own)] if hosts else own, spots)
            if len(own) > 1:
                together.append(tuple(own))
            if isinstance(need, Stays) and need.spot:
                unshared.append(need.spot)
            elif isinstance(need, Reused) and hosts and hosts.is_whole and len(hosts.spots) == 1:
                unshared += hosts.spots
        if len(unshared) > 1:
            spots += without(unshared, spots)
        return spots, together

    def cases(
        self, fixed: Table, failed: TableChange, can_make: Callable[[Meld], bool], splits: bool
    ) -> Iterator[tuple["JokerDuty", Meld | None]]:
        if not self.tasks:
            laid = dict.fromkeys(tuple(sorted(_rack_tiles(self.before, each))) for each in self._matchings(fixed))
            yield from ((self._replace(housed=(), laid=tiles), None) for tiles in laid)
            return
        task = self._most_pressing(failed)
        rest = self._replace(tasks=tuple(other for other in self.tasks if other is not task))
        if isinstance(task, Decision):
            options = task.options(self.before, self.matching)
            chosen = (rest._replace(matching=matching, tasks=rest.tasks + more) for matching, more in options)
            yield from ((each, None) for each in chosen if each._has_replacements())
            return
        yield from ((each, None) for each in rest._in_fixed_melds(task, fixed))
        is_bounded = task in self.placed and self.placed[task][0].is_whole and not self._may_host(task, fixed)
        tried = {spot for meld in with_jokers(failed.after) for spot in self.before.shapes.spots(meld)}
        for hosts in sorted(self._hosts(task, splits), key=lambda each: not tried.issuperset(each.spots)):
            melds = filter(can_make, hosts.melds)
            if is_bounded or not hosts.spots or len(hosts.melds) == 1:
                yield from rest._in_new_melds(task, melds, fixed)
            elif any(melds):  # their spots bound them all at once
                yield self._replace(placed={**self.placed, task: (hosts, len(fixed))}), None

    def _needs(self) -> list[Task]:
        return [*self.tasks, *(need for need, _ in self.housed)]

    def _has_replacements(self) -> bool:
        """Whether the table has a tile of its own for each joker that one is to replace."""
        tiles = [need.tile for need in self._needs() if isinstance(need, ReplacedFromTable)]
        return all(tiles.count(tile) <= len(self.before.on_table(tile)) for tile in tiles)

    def _hosts(self, need: Need, splits: bool) -> list[Hosts]:
        if need in self.placed:
            return self.placed[need][0].narrower(self.before.shapes)
        staying = frozenset([each.tile(self.before) for each in self._needs() if isinstance(each, Stays) and each.spot])
        key = Reused if isinstance(need, Reused) else need, staying  # every freed joker has the same choice
        if key not in self.known:
            self.known[key] = hosts_for(self.before, need, staying, splits)
        found: list[Hosts] = self.known[key]
        return found

    def _may_host(self, need: Need, fixed: Table) -> Iterable[int]:
        """The fixed melds that this case does not rule out."""
        if need not in self.placed:
            return range(len(fixed))
        hosts, first = self.placed[need]
        return [at for at in range(first, len(fixed)) if hosts.fits(self.before.shapes, fixed[at])]

    def _in_fixed_melds(self, need: Need, fixed: Table) -> Iterator["JokerDuty"]:
        for at in self._may_host(need, fixed):
            housed = self._replace(housed=(*self.housed, (need, at)))
            if any(need.met(self.before, UNMATCHED, at, fixed[at])) and any(housed._matchings(fixed)):
                yield housed

    def _in_new_melds(self, need: Need, melds: Iterable[Meld], fixed: Table) -> Iterator[tuple["JokerDuty", Meld]]:
        housed = self._replace(housed=(*self.housed, (need, len(fixed))))
        for meld in melds:
            if (key := (need, meld, self.matching.spent)) not in self.known:
                is_met = any(need.met(self.before, self.matching, 0, meld))
                self.known[key] = list(least_rack_tiles(self.before, need, meld)) if is_met else []
            for tiles in self.known[key]:
                yield housed._replace(laid=(*self.laid, *tiles)) if tiles else housed, meld

    def _matchings(self, fixed: Table, done: int = 0, matching: Matching | None = None) -> Iterator[Matching]:
        if done == len(self.housed):
            yield matching or self.matching
            return
        need, at = self.housed[done]
        for matched in need.met(self.before, matching or self.matching, at, fixed[at]):
            yield from self._matchings(fixed, done + 1, matched)

    def _most_pressing(self, failed: TableChange) -> Task:
        """A task that the failed play does not settle: a joker's fate if there is one, else where it goes."""
        tasks: list[Task] = [task for task in self.tasks if isinstance(task, Undecided)]
        ranked = tasks or sorted(self.tasks, key=lambda task: not isinstance(task, Reused))
        if len(ranked) == 1:
            return ranked[0]
        played, after = self.before.with_rack(failed.laid), After(failed.after)
        task = next((task for task in ranked if not any(ways(played, after, UNMATCHED, (task,)))), ranked[0])
        if isinstance(task, Reused) and self._melds_to_try(task) > _FEW_MELDS:
            # Pairs of spots are far fewer than pairs of melds, so each freed joker is placed before any gets its meld.
            return min((each for each in ranked if isinstance(each, Reused)), key=self._melds_to_try)
        return task

    def _melds_to_try(self, need: Need) -> int:
        return len(self.placed[need][0].melds) if need in self.placed and self.placed[need][0].is_whole else 0


def duty_for(before: Before, tasks: tuple[Task, ...] | None = None) -> JokerDuty | None:
    """By default, to give every table joker a fate."""
    if tasks is None:
        tasks = tuple([undecided(joker).narrowed(before) for joker in before.jokers])
    return JokerDuty(before, partial(allows, before.shapes, before.reading), {}, tasks) if tasks else None


def _rack_tiles(before: Before, matching: Matching) -> list[Tile]:
    return [before.rack[at] for home, at in matching.spent.union(matching.placed) if home == RACK]
