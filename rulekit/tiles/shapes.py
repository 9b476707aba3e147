"""Which tiles make a meld."""

from collections.abc import Callable, Collection, Container, Iterator
from functools import cache, cached_property, lru_cache
from itertools import combinations

from attrs import frozen

from rulekit.tiles.memo import memo
from rulekit.tiles.tile import (
    FACE_MASK,
    JOKER,
    Meld,
    Tile,
    bare,
    face,
    is_run,
    lacks_jokers,
    number,
    numbered,
    suit,
    tiles_text,
    without,
)

_REMEMBERED = 1 << 15


@frozen(eq=False)  # a key of many caches, so equal ones are made once and it hashes by identity
class Shapes:
    """The runs and groups of one variant. In a meld that it returns, every joker stands for a tile."""

    suits: tuple[int, ...]
    numbers: int
    run_min: int
    wrap: str
    group_min: int

    @cached_property
    def read(self) -> Callable[[Meld], Meld | None]:
        """The meld that some tiles make, or None."""
        return memo(self._read, _REMEMBERED)

    @cached_property
    def text(self) -> Callable[[Meld], str]:
        """A meld as text, with its jokers pinned only where it would be read otherwise."""
        return memo(self._text, _REMEMBERED)

    @cached_property
    def faces(self) -> frozenset[Tile]:
        return frozenset(numbered(n, each) for n in range(1, self.numbers + 1) for each in self.suits)

    @cached_property
    def near(self) -> Callable[[Tile], frozenset[Tile]]:
        """The tiles of a tile's suit or number."""
        return cache(lambda one: frozenset(t for t in self.faces if suit(t) == suit(one) or number(t) == number(one)))

    @cached_property
    def takes(self) -> Callable[[Meld], frozenset[Tile]]:
        """The tiles that can each be added to a meld."""
        return memo(self._takes, _REMEMBERED)

    def _takes(self, meld: Meld) -> frozenset[Tile]:
        ends = (number(meld[0]) - 2) % self.numbers + 1, number(meld[-1]) % self.numbers + 1
        in_run = [numbered(n, suit(meld[0])) for n in ends]
        near = in_run if is_run(meld) else [numbered(number(meld[0]), each) for each in self.suits]
        return frozenset(tile for tile in near if self.read((*meld, tile)))

    @cached_property
    def stands_for(self) -> Callable[[Meld, Tile], frozenset[Tile]]:
        """The tiles that one joker of a meld stands for."""
        return lru_cache(_REMEMBERED)(self._stands_for)

    def _stands_for(self, meld: Meld, joker: Tile) -> frozenset[Tile]:
        if is_run(meld):
            return frozenset([face(joker)])
        return frozenset(numbered(number(joker), each) for each in self.suits).difference(meld)

    def line(self, first: int) -> list[int]:
        """The numbers of the longest run that begins at `first`."""
        past = {"no": 0, "high": min(1, first - 1), "around": first - 1}[self.wrap]
        return [*range(first, self.numbers + 1), *range(1, past + 1)]

    def melds(
        self,
        have: Container[Tile],
        jokers: int,
        longest: int = 99,
        holding: tuple[frozenset[Tile], int] = (frozenset(), 0),
    ) -> Iterator[Meld]:
        """Every meld of the tiles in `have` and up to `jokers` jokers; with `holding`, at least so many of these.

        A joker in `have` is one more, for its own place in a run or for a group of its number.
        """
        some, fewest = holding
        for n in range(1, self.numbers + 1):
            if sum(number(tile) == n for tile in some) >= fewest:
                yield from (group for group in self.groups(n, have, jokers) if len(some.intersection(group)) >= fewest)
        for each in self.suits:
            for line in self._lines[each]:
                reach = [0, *(length for length, tile in enumerate(line, 1) if tile in some)]
                if len(reach) > fewest:
                    runs = _runs(line[:longest], max(self.run_min, reach[max(0, fewest)]), have, jokers)
                    yield from (run for run in runs if len(some.intersection(run)) >= fewest) if fewest > 0 else runs

    def runs(self, through: Tile, have: Container[Tile], jokers: int) -> Iterator[Meld]:
        """Those runs of `melds` that have a place for one tile."""
        for line in self._lines[suit(through)]:
            if through in line:
                yield from _runs(line, max(self.run_min, line.index(through) + 1), have, jokers)

    def holding(self, tile: Tile, have: Container[Tile], jokers: int) -> list[Meld]:
        """Those of `melds` that hold one tile."""
        near = [*self.groups(number(tile), have, jokers), *self.runs(tile, have, jokers)]
        return [meld for meld in near if tile in meld]

    def could_hold(self, tile: Tile, have: Collection[Tile], jokers: int) -> bool:
        """Whether `holding` has any: quicker than listing them."""
        return any(len(set(others).difference(have)) <= jokers for others in self.shortest(tile))

    @cached_property
    def shortest(self) -> Callable[[Tile], list[list[Tile]]]:
        """The other tiles of each shortest meld that holds a tile."""

        def others(tile: Tile) -> list[list[Tile]]:
            melds = self.holding(tile, self.faces, 0)
            return [without(m, [tile]) for m in melds if len(m) == (self.run_min if is_run(m) else self.group_min)]

        return cache(others)

    @cached_property
    def _lines(self) -> dict[int, list[Meld]]:
        lines = [line for first in range(1, self.numbers + 1) if len(line := self.line(first)) >= self.run_min]
        return {each: [tuple(numbered(n, each) for n in line) for line in lines] for each in self.suits}

    @cached_property
    def _line_from(self) -> dict[Tile, Meld]:
        return {line[0]: line for lines in self._lines.values() for line in lines}

    def groups(self, n: int, have: Container[Tile], jokers: int) -> Iterator[Meld]:
        held = [tile for each in self.suits if (tile := numbered(n, each)) in have]
        jokers += len([each for each in self.suits if JOKER | numbered(n, each) in have])
        for size in range(max(1, self.group_min - jokers), len(held) + 1):
            for chosen in combinations(held, size):
                for wild in range(max(0, self.group_min - size), min(jokers, len(self.suits) - size) + 1):
                    yield self._filled(chosen, wild)

    def _filled(self, real: Meld, jokers: int) -> Meld:
        missing = [tile for each in self.suits if (tile := numbered(number(real[0]), each)) not in real]
        return (*real, *(JOKER | tile for tile in missing[:jokers]))

    @cached_property
    def _meldable(self) -> frozenset[Tile]:
        return self.faces.union([JOKER], [JOKER | tile for tile in self.faces])

    def _read(self, tiles: Meld) -> Meld | None:
        if not tiles or min(tiles) >= JOKER or not self._meldable.issuperset(tiles):
            return None
        return self._as_run(tiles) or self._as_group(tiles) or self._as_run(tiles[::-1]) or self._in_order(tiles)

    def _as_run(self, tiles: Meld) -> Meld | None:
        at = 0
        while tiles[at] == JOKER:
            at += 1
        first = numbered((number(tiles[at]) - at - 1) % self.numbers + 1, suit(tiles[at]))
        line = self._line_from.get(first, ())[: len(tiles)]
        if not self.run_min <= len(tiles) == len(line):
            return None
        run = []
        for tile, wanted in zip(tiles, line, strict=True):
            if tile not in (wanted, JOKER, JOKER | wanted):
                return None
            run.append(wanted | tile)
        return tuple(run)

    def _as_group(self, tiles: Meld) -> Meld | None:
        if not self.group_min <= len(tiles) <= len(self.suits):
            return None
        faces = sorted([tile & FACE_MASK for tile in tiles if tile != JOKER])
        if number(faces[0]) != number(faces[-1]) or len(set(faces)) < len(faces):
            return None
        real = tuple([tile for tile in faces if tile in tiles])
        return real if len(real) == len(tiles) else self._filled(real, len(tiles) - len(real))

    def _in_order(self, tiles: Meld) -> Meld | None:
        """Spare jokers go at the high end while there is room, and a run wraps only if it must."""
        known = {tile & FACE_MASK: tile for tile in tiles if tile != JOKER}
        if len(known) + tiles.count(JOKER) < len(tiles):
            return None
        lines = [line[: len(tiles)] for line in reversed(self._lines[suit(min(known))]) if len(line) >= len(tiles)]
        fitting = [line for line in lines if not known.keys() - line]
        line = min(fitting, key=lambda line: line[0] > line[-1], default=())
        return self._as_run(tuple([known.get(tile, JOKER) for tile in line])) if line else None

    def _text(self, meld: Meld) -> str:
        if lacks_jokers(meld):
            return tiles_text(meld)
        plain = tuple(map(bare, meld))
        return tiles_text(plain if self.read(plain) == meld else meld)


def _runs(line: Meld, shortest: int, have: Container[Tile], jokers: int) -> Iterator[Meld]:
    partial: list[tuple[Meld, int]] = [((), jokers)]
    for length, tile in enumerate(line, 1):
        joker = JOKER | tile
        cost = joker not in have
        wild = [((*run, joker), left - cost) for run, left in partial if left >= cost]
        partial = [((*run, tile), left) for run, left in partial] + wild if tile in have else wild
        if not partial:
            return
        if length >= shortest:
            yield from [run for run, _ in partial if tile == run[-1] or min(run) < JOKER]
