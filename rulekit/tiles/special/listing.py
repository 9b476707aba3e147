"""Lists the melds with special jokers that some tiles can make: first their places, and then ways to fill those."""

from collections import Counter
from collections.abc import Iterator
from itertools import permutations

from rulekit.tiles.kinds.groups import Group
from rulekit.tiles.kinds.runs import Run
from rulekit.tiles.special import CHANGE, DOUBLE
from rulekit.tiles.tile import JOKER, Meld, Tile, number, numbered


def _joker_places(tiles: Counter[Tile]) -> int:
    """Return how many places the jokers among some tiles can fill."""
    return tiles[JOKER] + 2 * tiles[DOUBLE]


def run_places(run: Run | None, tiles: Counter[Tile], longest: int, sides: int = 1) -> Iterator[Meld]:
    """Yield the places of each run that some tiles might fill.

    Each place is a numbered tile or a colour-change joker. With two `sides`, each place is filled twice, and a mirror
    joker follows the last.
    """
    if not run:
        return
    mirrors = sides - 1
    fewest = run.fewest - mirrors

    def continued(places: Meld, numbers: list[int], suit: int, gaps: int, changes: int) -> Iterator[Meld]:
        """Yield the runs that begin with `places`, if jokers can fill `gaps` places and `changes` can change suit."""
        if len(places) >= fewest:
            yield places
        if len(places) == len(numbers):
            return
        tile = numbered(numbers[len(places)], suit)
        lacking = max(0, sides - tiles[tile])
        if lacking <= gaps:
            yield from continued((*places, tile), numbers, suit, gaps - lacking, changes)
        if changes >= sides:
            for other in run.suits:
                if other != suit:
                    yield from continued((*places, CHANGE), numbers, other, gaps, changes - sides)

    for suit in run.suits:
        for line in run.lines[suit]:
            numbers = [*map(number, line)][: min(longest, len(line) - mirrors)]
            yield from continued((), numbers, suit, _joker_places(tiles), tiles[CHANGE])


def group_places(group: Group | None, tiles: Counter[Tile], sides: int = 1) -> Iterator[Meld]:
    """Yield the places of each group that some tiles might fill.

    They come in every order, because a double joker fills two places side by side.
    """
    if not group:
        return
    mirrors = sides - 1
    for each in range(1, group.numbers + 1):
        faces = sorted(group.near(numbered(each, 0)))
        if not any(tiles[tile] for tile in faces):  # a meld needs a tile that is not a joker
            continue
        for size in group.sizes:
            for places in permutations(faces, size - mirrors):
                if sum(max(0, sides - tiles[tile]) for tile in places) <= _joker_places(tiles):
                    yield places


def fillings(places: Meld, tiles: Counter[Tile]) -> Iterator[Meld]:
    """Yield each way to fill some places. While the caller handles one, `tiles` holds only the unused tiles."""
    if not places:
        yield ()
        return
    place = places[0]
    options = [(place, place, 1)]  # the tile that is used, how it lies, and the places that it fills
    if place > 0:
        options.append((JOKER, JOKER | place, 1))
    if place > 0 and len(places) > 1 and places[1] > 0:
        options.append((DOUBLE, DOUBLE, 2))
    for tile, lying, size in options:
        if tiles[tile] > 0:
            tiles[tile] -= 1
            for rest in fillings(places[size:], tiles):
                yield lying, *rest
            tiles[tile] += 1
