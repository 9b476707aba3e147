"""Runs: melds of consecutive numbers in one suit."""

from collections.abc import Container, Iterator
from functools import cached_property

from attrs import evolve, frozen

from rulekit.tiles.kinds import Complaint, Holding, MeldKind
from rulekit.tiles.tile import JOKER, Meld, Tile, face, has_plain_tile, known_faces, number, numbered, suit


@frozen
class Run(MeldKind):
    name = "run"
    is_sequence = True

    suits: tuple[int, ...]
    numbers: int
    fewest: int
    wrap: str

    @property
    def description(self) -> str:
        return f"{self.fewest} or more consecutive numbers of one suit"

    @property
    def sizes(self) -> range:
        return range(self.fewest, self.numbers + 1)

    @cached_property
    def lines(self) -> dict[int, list[Meld]]:
        """Return the lines of each suit. A line is the longest run that begins at some number."""
        lines = []
        for first in range(1, self.numbers + 1):
            past_the_top = {"no": 0, "high": min(1, first - 1), "around": first - 1}[self.wrap]
            line = [*range(first, self.numbers + 1), *range(1, past_the_top + 1)]
            if len(line) >= self.fewest:
                lines.append(line)
        return {each: [tuple(numbered(n, each) for n in line) for line in lines] for each in self.suits}

    @cached_property
    def _line_from(self) -> dict[Tile, Meld]:
        return {line[0]: line for lines in self.lines.values() for line in lines}

    def as_written(self, tiles: Meld) -> Meld | None:
        at = 0
        while tiles[at] == JOKER:
            at += 1
        # Count back from the first tile that is known. The count wraps from 1 to the highest number.
        first_number = (number(tiles[at]) - at - 1) % self.numbers + 1
        first = numbered(first_number, suit(tiles[at]))
        line = self._line_from.get(first, ())[: len(tiles)]
        if len(tiles) < self.fewest or len(tiles) != len(line):
            return None
        run = []
        for tile, wanted in zip(tiles, line, strict=True):
            if tile not in (wanted, JOKER, JOKER | wanted):
                return None
            run.append(wanted | tile)
        return tuple(run)

    def rearranged(self, tiles: Meld) -> Meld | None:
        return self.as_written(tiles[::-1]) or self._in_order(tiles)

    def _in_order(self, tiles: Meld) -> Meld | None:
        """Return the run that some tiles make once they are sorted, or None.

        Spare jokers go at the high end while there is room, and a run wraps only if it must.
        """
        known = {face(tile): tile for tile in tiles if tile != JOKER}
        if len(known) + tiles.count(JOKER) < len(tiles):  # a tile is there twice
            return None
        if len(set(map(suit, known))) > 1:
            return None
        lines = [line[: len(tiles)] for line in reversed(self.lines[suit(min(known))]) if len(line) >= len(tiles)]
        fitting = [line for line in lines if not known.keys() - line]
        if not fitting:
            return None
        line = min(fitting, key=_wraps)
        return self.as_written(tuple([known.get(tile, JOKER) for tile in line]))

    def melds(self, have: Container[Tile], jokers: int, longest: int, holding: Holding) -> Iterator[Meld]:
        for each in self.suits:
            for line in self.lines[each]:
                if holding.fewest <= 0:
                    yield from _prefixes(line[:longest], self.fewest, have, jokers)
                    continue
                lengths = [length for length, tile in enumerate(line, 1) if tile in holding.tiles]
                if len(lengths) >= holding.fewest:
                    shortest = max(self.fewest, lengths[holding.fewest - 1])
                    yield from filter(holding.is_met, _prefixes(line[:longest], shortest, have, jokers))

    def through(self, tile: Tile, have: Container[Tile], jokers: int) -> Iterator[Meld]:
        for line in self.lines[suit(tile)]:
            if tile in line:
                yield from _prefixes(line, max(self.fewest, line.index(tile) + 1), have, jokers)

    def stands_for(self, meld: Meld, joker: Tile) -> frozenset[Tile]:
        return frozenset([face(joker)] if self.as_written(meld) else [])

    def near(self, tile: Tile) -> frozenset[Tile]:
        return frozenset(numbered(n, suit(tile)) for n in range(1, self.numbers + 1))

    def extensions(self, meld: Meld) -> frozenset[Tile]:
        below = (number(meld[0]) - 2) % self.numbers + 1
        above = number(meld[-1]) % self.numbers + 1
        return frozenset(numbered(n, suit(meld[0])) for n in (below, above))

    def why_not(self, tiles: Meld, text: str) -> Complaint | None:
        if len(set(map(suit, known_faces(tiles)))) > 1:
            return None
        if len(tiles) < self.fewest:
            return Complaint("run.min", f"{text} is too short: a run has at least {self.fewest} tiles")
        wrapping = evolve(self, wrap="around")
        if wrapping.as_written(tiles) or wrapping.rearranged(tiles):
            limit = "stops at" if self.wrap == "no" else "goes no further than the 1 after"
            return Complaint("run.wrap", f"{text} is not a run: a run {limit} {self.numbers}")
        return Complaint("run.min", f"{text} is not a run: its numbers must follow one another, each once")


def _wraps(line: Meld) -> bool:
    return line[0] > line[-1]


def _prefixes(line: Meld, shortest: int, have: Container[Tile], jokers: int) -> Iterator[Meld]:
    """Yield the runs of at least `shortest` tiles that begin where a line does."""
    partial: list[tuple[Meld, int]] = [((), jokers)]  # each with the jokers that it leaves
    for length, tile in enumerate(line, 1):
        joker = JOKER | tile
        cost = 0 if joker in have else 1
        with_joker = [((*run, joker), left - cost) for run, left in partial if left >= cost]
        with_tile = [((*run, tile), left) for run, left in partial] if tile in have else []
        partial = with_tile + with_joker
        if not partial:
            return
        if length >= shortest:
            yield from [run for run, _ in partial if tile == run[-1] or has_plain_tile(run)]
