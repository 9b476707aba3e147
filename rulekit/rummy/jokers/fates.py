"""The search for a fate for every joker on the table.

A joker's fate is to stay, to slide (to stay with a new value), or to be freed. Each fate has needs, which melds of the
new table must meet. The search works through tasks. A task is either a need or a decision, and each option of a
decision leads to further tasks.
"""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import combinations, islice

from attrs import frozen

from rulekit.rummy.jokers.matching import UNMATCHED, After, Before, Matching, TableJoker
from rulekit.rummy.jokers.needs import Need, ReplacedFromTable, Reused, Slides, Stays
from rulekit.tiles.tile import JOKER, Tile, jokers_in, plain_tiles

Option = tuple[Matching, "tuple[Task, ...]"]  # one way to decide: the matching after it, and the tasks that it leaves


@frozen
class Undecided:
    """The decision whether a table joker stays, slides or is freed."""

    joker: TableJoker

    @cached_property
    def _ways_to_stay(self) -> list[Stays]:
        joker = self.joker
        if joker.shapes.added:
            return [Stays(joker)]
        needs = (Stays(joker, kind, kind.spot(JOKER | tile)) for kind in joker.kinds for tile in sorted(joker.faces))
        return list(dict.fromkeys(needs))  # in a group, all suits give the same spot

    @cached_property
    def _ways_to_slide(self) -> list[Slides]:
        joker = self.joker
        if joker.shapes.added:
            return [Slides(joker, None)]
        if len(plain_tiles(joker.meld)) > 1:  # two plain tiles cannot be in both a run and a group
            return [Slides(joker, joker.kind)]
        return [Slides(joker, kind) for kind in joker.shapes.kinds]

    def narrowed(self, before: Before) -> "Task":
        """Return the need to stay, if that is the only option, and otherwise this decision."""
        if len(self._ways_to_stay) > 1 or before.reading.slide or before.may_free(self.joker):
            return self
        return self._ways_to_stay[0]

    def options(self, before: Before, matching: Matching) -> Iterator[Option]:
        """Yield the joker's possible fates: first to stay, then to slide, and then to be freed."""
        for stays in self._ways_to_stay:
            yield matching, (stays,)
        if before.reading.slide:
            for slides in self._ways_to_slide:
                yield matching, (slides,)
        if before.may_free(self.joker):
            yield from self._options_if_freed(before, matching)

    def _options_if_freed(self, before: Before, matching: Matching) -> Iterator[Option]:
        reading = before.reading
        destination_matters = reading.reuse != "anywhere" or reading.locked
        reuse = (Reused(self.joker),) if destination_matters else ()
        if reading.release == "any":  # no replacement is needed
            yield matching, reuse
            return
        replaced = Replaced(self.joker)
        if destination_matters and replaced.has_several_options(before, matching):
            # Placing the joker is the harder part. With the replacement left open, the solver does that only once.
            yield matching, (replaced, *reuse)
        else:
            for matched, needs in replaced.options(before, matching):
                yield matched, needs + reuse


@frozen
class Replaced:
    """The decision which tiles replace a freed joker."""

    joker: TableJoker
    is_kept: bool = False  # the joker goes to the rack, so its replacement must come from the rack

    def options(self, before: Before, matching: Matching) -> Iterator[Option]:
        """Yield each way to replace the joker: by one tile that it stands for, or by two if the reading asks that."""
        meld = self.joker.meld
        faces = sorted(self.joker.faces)
        is_group_of_three = self.joker.kind is before.shapes.group and len(meld) == 3 and jokers_in(meld) == 1
        takes_two_tiles = before.reading.group_of_three == "both" and is_group_of_three and len(faces) > 1
        for at, first in enumerate(faces):
            for with_first, needs in self._options_with(before, matching, first):
                if takes_two_tiles:
                    for second in faces[at + 1 :]:
                        for with_both, more_needs in self._options_with(before, with_first, second):
                            yield with_both, needs + more_needs
                else:
                    yield with_first, needs

    def has_several_options(self, before: Before, matching: Matching) -> bool:
        after_the_first = islice(self.options(before, matching), 1, None)
        return any(after_the_first)

    def _options_with(self, before: Before, matching: Matching, tile: Tile) -> Iterator[Option]:
        """Yield each way to use one tile as a replacement: first from the rack, and then from the table."""
        placed, spent, counted = matching
        if tile in before.rack:
            unused = [origin for origin in before.on_rack(tile) if origin not in spent | counted]
            if unused:
                # Only one copy is tried. A copy that is placed already comes first, which leaves the others free.
                copy = min(unused, key=lambda origin: origin not in placed)
                yield Matching(placed, spent | {copy}, counted), ()
        may_come_from_table = before.reading.release == "rack-or-table" and not self.is_kept
        if may_come_from_table and before.on_table(tile):
            kinds = (None,) if before.shapes.added else self.joker.kinds
            for kind in kinds:
                yield matching, (ReplacedFromTable(self.joker, tile, kind),)


Decision = Undecided | Replaced
Task = Need | Decision
undecided = lru_cache(1 << 12)(Undecided)  # one for each joker, so that its cached properties are computed once


def ways(before: Before, after: After, matching: Matching, tasks: tuple[Task, ...]) -> Iterator[Matching]:
    """Yield each extension of a matching with which a finished table settles all these tasks."""
    if not tasks:
        yield matching
        return
    task, rest = tasks[0], tasks[1:]
    if isinstance(task, Decision):
        for matched, further_tasks in task.options(before, matching):
            yield from ways(before, after, matched, further_tasks + rest)
        return
    if rest and isinstance(task, Reused):
        yield from _ways_to_reuse(before, after, matching, task, rest)
        return
    melds = after.holding(task.tile) if isinstance(task, ReplacedFromTable) else after.with_jokers
    for at, meld in melds:
        for matched in task.met(before, matching, at, meld):
            yield from ways(before, after, matched, rest)


def _ways_to_reuse(
    before: Before, after: After, matching: Matching, task: Reused, rest: tuple[Task, ...]
) -> Iterator[Matching]:
    """Yield the `ways` to settle a `Reused` task and the rest of the tasks.

    A freed joker's new meld can be matched in very many ways, so whatever else can fail is tried first.
    """
    if not all(isinstance(other, Reused) for other in rest):
        yield from ways(before, after, matching, (*rest, task))
        return
    for at, meld in after.with_jokers:
        for _, with_joker in task.placements(matching, at, meld):
            each_other_still_fits = all(any(ways(before, after, with_joker, (other,))) for other in rest)
            if each_other_still_fits:
                for matched in task.met(before, with_joker, at, meld):
                    yield from ways(before, after, matched, rest)


def accounts_for(before: Before, after: After, jokers: list[TableJoker]) -> bool:
    """Return whether some matching gives each of these jokers a fate."""
    tasks = tuple(map(undecided, jokers))
    # With more than a few jokers, each is tried alone first, because that search fails sooner.
    few = 2 if before.reading.reuse == "anywhere" else 1
    if len(tasks) > few:
        for task in tasks:
            if not any(ways(before, after, UNMATCHED, (task,))):
                return False
    if len(tasks) > 2 and not _have_places(before, after, tasks):
        return False
    return any(ways(before, after, UNMATCHED, tasks))


def _have_places(before: Before, after: After, tasks: tuple[Task, ...]) -> bool:
    """Return whether the jokers could all end in allowed melds if none of them needed a replacement.

    The full search would find that they cannot only after it had tried every choice of replacements.
    """
    if before.reading.reuse == "anywhere" or before.reading.release == "any":
        return True
    lenient = Before(before.shapes, before.reading._replace(release="any"), before.table, before.rack)
    return any(ways(lenient, after, UNMATCHED, tasks))


def tasks_when_keeping(before: Before, count: int) -> Iterator[tuple[Task, ...]]:
    """Yield the tasks to settle for each choice of `count` jokers that go to the rack."""
    replaceable_from_rack = [joker for joker in before.jokers if not joker.faces.isdisjoint(before.rack)]
    for kept in combinations(replaceable_from_rack, count):
        replacements = [Replaced(joker, is_kept=True) for joker in kept]
        others = [undecided(joker).narrowed(before) for joker in before.jokers if joker not in kept]
        yield (*replacements, *others)


def most_that_stay(before: Before, after: After) -> int:
    """Return how many jokers can stay together, chosen greedily. The reading must be one that frees no joker."""
    staying: list[TableJoker] = []
    for joker in before.jokers:
        if accounts_for(before, after, [*staying, joker]):
            staying.append(joker)
    return len(staying)
