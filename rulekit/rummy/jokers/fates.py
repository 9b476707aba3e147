"""Accounts for every table joker. Each has a few possible fates, and each fate has its needs."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import combinations, islice

from attrs import frozen

from rulekit.rummy.jokers.matching import UNMATCHED, After, Before, Matching, TableJoker
from rulekit.rummy.jokers.needs import Need, ReplacedFromTable, Reused, Slides, Stays
from rulekit.tiles.tile import JOKER, Tile, jokers_in, plain_tiles


@frozen
class Undecided:
    """A table joker that may stay or be freed."""

    joker: TableJoker

    @cached_property
    def _stays(self) -> list[Stays]:
        joker = self.joker
        if joker.shapes.added:
            return [Stays(joker)]
        ways = (Stays(joker, kind, kind.spot(JOKER | tile)) for kind in joker.kinds for tile in sorted(joker.faces))
        return list(dict.fromkeys(ways))

    @cached_property
    def _slides(self) -> list[Slides]:
        joker = self.joker
        if joker.shapes.added:
            return [Slides(joker, None)]
        is_of_one_kind = len(plain_tiles(joker.meld)) > 1
        return [Slides(joker, kind) for kind in ([joker.kind] if is_of_one_kind else joker.shapes.kinds)]

    def narrowed(self, before: Before) -> "Task":
        """Its only fate, if it has but one."""
        if len(self._stays) > 1 or before.reading.slide or before.may_free(self.joker):
            return self
        return self._stays[0]

    def options(self, before: Before, matching: Matching) -> Iterator[tuple[Matching, "tuple[Task, ...]"]]:
        joker, reading = self.joker, before.reading
        for stays in self._stays:
            yield matching, (stays,)
        for slides in self._slides if reading.slide else ():
            yield matching, (slides,)
        if not before.may_free(joker):
            return
        reuse = (Reused(joker),) if reading.reuse != "anywhere" or reading.locked else ()
        if reading.release == "any":
            yield matching, reuse
        else:
            replaced = Replaced(joker)
            # Placing the joker is the harder part, so the solver does that once for all the replacements.
            if reuse and any(islice(replaced.options(before, matching), 1, None)):
                yield matching, (replaced, *reuse)
            else:
                for spent, needs in replaced.options(before, matching):
                    yield spent, needs + reuse


@frozen
class Replaced:
    """A freed joker whose replacement tiles are yet to be chosen."""

    joker: TableJoker
    is_kept: bool = False  # it goes to the rack, so they must come from there

    def options(self, before: Before, matching: Matching) -> Iterator[tuple[Matching, "tuple[Task, ...]"]]:
        meld, faces = self.joker.meld, sorted(self.joker.faces)
        is_group_of_three = self.joker.kind is before.shapes.group and len(meld) == 3 and jokers_in(meld) == 1
        both = before.reading.group_of_three == "both" and is_group_of_three and len(faces) > 1
        for at, tile in enumerate(faces, 1):
            for matched, needs in self._by(before, matching, tile):
                if not both:
                    yield matched, needs
                for second in faces[at:] if both else ():
                    yield from ((twice, needs + more) for twice, more in self._by(before, matched, second))

    def _by(self, before: Before, matching: Matching, tile: Tile) -> Iterator[tuple[Matching, "tuple[Task, ...]"]]:
        placed, spent, counted = matching
        if tile in before.rack and (unspent := [each for each in before.on_rack(tile) if each not in spent | counted]):
            yield Matching(placed, spent | {min(unspent, key=lambda origin: origin not in placed)}, counted), ()
        if before.reading.release == "rack-or-table" and not self.is_kept and before.on_table(tile):
            for kind in (None,) if before.shapes.added else self.joker.kinds:
                yield matching, (ReplacedFromTable(self.joker, tile, kind),)


Decision = Undecided | Replaced
Task = Need | Decision
undecided = lru_cache(1 << 12)(Undecided)


def ways(before: Before, after: After, matching: Matching, tasks: tuple[Task, ...]) -> Iterator[Matching]:
    """The matchings in which a finished table settles all these tasks."""
    if not tasks:
        yield matching
        return
    task, rest = tasks[0], tasks[1:]
    if isinstance(task, Decision):
        for matched, more in task.options(before, matching):
            yield from ways(before, after, matched, more + rest)
        return
    if rest and isinstance(task, Reused):
        yield from _ways_to_reuse(before, after, matching, task, rest)
        return
    for at, meld in after.holding(task.tile) if isinstance(task, ReplacedFromTable) else after.with_jokers:
        for matched in task.met(before, matching, at, meld):
            yield from ways(before, after, matched, rest)


def _ways_to_reuse(
    before: Before, after: After, matching: Matching, task: Reused, rest: tuple[Task, ...]
) -> Iterator[Matching]:
    """A freed joker's meld can be filled in very many ways, so whatever else can fail comes first."""
    if not all(isinstance(other, Reused) for other in rest):
        yield from ways(before, after, matching, (*rest, task))
        return
    for at, meld in after.with_jokers:
        for _, seated in task.seats(matching, at, meld):
            if all(any(ways(before, after, seated, (other,))) for other in rest):
                for matched in task.met(before, seated, at, meld):
                    yield from ways(before, after, matched, rest)


def accounts_for(before: Before, after: After, jokers: list[TableJoker]) -> bool:
    """Whether some matching gives each of these jokers a fate. Each is tried alone first, which fails sooner."""
    tasks = tuple(map(undecided, jokers))
    few = 2 if before.reading.reuse == "anywhere" else 1
    alone = [(task,) for task in tasks] if len(tasks) > few else []
    return all(any(ways(before, after, UNMATCHED, some)) for some in [*alone, tasks])


def tasks_when_keeping(before: Before, count: int) -> Iterator[tuple[Task, ...]]:
    """What is to be settled, for each choice of the jokers that go to the rack."""
    for kept in combinations([joker for joker in before.jokers if not joker.faces.isdisjoint(before.rack)], count):
        others = [undecided(joker).narrowed(before) for joker in before.jokers if joker not in kept]
        yield (*(Replaced(joker, is_kept=True) for joker in kept), *others)


def most_that_stay(before: Before, after: After) -> int:
    staying: list[TableJoker] = []
    for joker in before.jokers:
        if accounts_for(before, after, [*staying, joker]):
            staying.append(joker)
    return len(staying)
