"""The most points that melds of some tiles can make."""

from collections.abc import Callable, Iterable, Iterator

from rulekit.tiles.tile import Meld, Tile, tiles_of, without

Worth = Callable[[Meld], int]


def _ways(
    worth_of: Worth, melds: list[Meld], tiles: list[Tile], needed: int, worth: int = 0
) -> Iterator[tuple[int, list[Tile]]]:
    """The worth and the tiles left over, for each choice of melds that has just reached the needed points."""
    for at, meld in enumerate(melds):
        left = without(tiles, tiles_of([meld]))
        if len(left) + len(meld) == len(tiles):
            total = worth + worth_of(meld)
            if total >= needed:
                yield total, left
            else:
                yield from _ways(worth_of, melds[at + 1 :], left, needed, total)


def most_points(worth_of: Worth, melds: Iterable[Meld], tiles: list[Tile], needed: int) -> int:
    """What melds made of these tiles are worth, looking no further once that is enough."""
    choices, best = sorted(melds, key=worth_of, reverse=True), 0
    while best < needed and (better := next(_ways(worth_of, choices, tiles, best + 1), None)):
        best = better[0]
    return best
