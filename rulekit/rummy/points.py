"""The most points that melds of some tiles can make."""

from collections.abc import Callable, Iterable

from rulekit.tiles.tile import Meld, Tile, tiles_of, without

Worth = Callable[[Meld], int]


def most_points(worth_of: Worth, melds: Iterable[Meld], tiles: list[Tile], needed: int) -> int:
    """Return the most that melds made of these tiles are worth. The search stops as soon as it reaches `needed`.

    Each entry of `melds` is made at most once.
    """
    beginning_with: dict[Tile, list[tuple[int, list[Tile]]]] = {}
    for meld in sorted(filter(worth_of, melds), key=worth_of, reverse=True):
        own = tiles_of([meld])
        beginning_with.setdefault(own[0], []).append((worth_of(meld), own))
    known: dict[tuple[tuple[Tile, ...], int], int] = {}

    def most(left: list[Tile], first: int, wanted: int) -> int:
        """Return the most points of the tiles `left`. The lowest tile may use its melds from index `first` on."""
        if not left or wanted <= 0:
            return 0
        key = tuple(left), first
        if key in known:
            return known[key]
        lowest = left[0]
        best = 0
        for at, (worth, own) in enumerate(beginning_with.get(lowest, [])[first:], first):
            rest = without(left, own)
            has_its_tiles = len(rest) + len(own) == len(left)
            if has_its_tiles:
                next_first = at + 1 if lowest in rest else 0  # another copy of the tile goes into a later meld
                best = max(best, worth + most(rest, next_first, wanted - worth))
                if best >= wanted:
                    return best
        known[key] = max(best, most([tile for tile in left if tile != lowest], 0, wanted))
        return known[key]

    return most(sorted(tiles), 0, needed)
