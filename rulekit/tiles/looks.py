"""Keeps track of what wild tiles look like.

The rules and the solver see only jokers. These functions give each joker its look again, so that a red 2 which is wild
is still written `r2`. A joker without a look may be any wild tile.
"""

from collections.abc import Iterable
from itertools import chain

from rulekit.tiles.tile import JOKER, Meld, Table, Tile, WildTile, difference, face, is_wild, jokers_in, without


def looks_of(tiles: Iterable[Tile]) -> list[Tile]:
    return [tile.look for tile in tiles if isinstance(tile, WildTile)]


def as_seen(tile: Tile) -> Tile:
    """Return the numbered tile that a wild tile on a rack looks like. Any other tile is returned as it is."""
    return tile.look if isinstance(tile, WildTile) and tile == JOKER else tile


def without_looks(table: Table) -> Table:
    return tuple(tuple(map(int, meld)) for meld in table)


def could_be(tile: Tile, other: Tile) -> bool:
    """Return whether two tiles are equal, and do not have different looks."""
    return tile == other and len(set(looks_of([tile, other]))) < 2


def holds(tiles: Iterable[Tile], tile: Tile) -> bool:
    """Return whether a tile is among some others. A wild tile must also look the same."""
    return any(could_be(each, tile) for each in tiles)


def take_out(tiles: list[Tile], tile: Tile) -> Tile:
    """Remove a tile from a list, and return it. Among wild tiles, one that looks the same is preferred."""
    at = tiles.index(tile)
    if isinstance(tile, WildTile):
        at = next((place for place, each in enumerate(tiles) if could_be(each, tile)), at)
    return tiles.pop(at)


def lacking(tiles: Iterable[Tile], held: Iterable[Tile]) -> list[Tile]:
    """Return those of some tiles that are not held. Each copy counts, and so does the look of a wild tile."""
    left = list(held)
    missing = []
    for tile in tiles:
        if holds(left, tile):
            take_out(left, tile)
        else:
            missing.append(tile)
    return missing


def with_looks(tiles: Iterable[Tile], looks: list[Tile]) -> Meld:
    """Return some tiles with a look for each joker that has none. The looks that are used leave the list."""
    result = list(tiles)
    waiting = [at for at, tile in enumerate(result) if is_wild(tile) and not isinstance(tile, WildTile)]
    waiting.sort(key=lambda at: face(result[at]) not in looks)  # a wild tile is best shown in its own place
    for at in waiting:
        if looks:
            look = face(result[at]) if face(result[at]) in looks else looks[0]
            looks.remove(look)
            result[at] = WildTile(result[at], look)
    return tuple(result)


def looking_as_before(after: Table, before: Table, rack: Iterable[Tile]) -> Table:
    """Return the table after a play, with a look for each joker that has none.

    A meld that is unchanged keeps its looks, and so does a joker that stands for the same tile. The other jokers are
    first those that the play has freed, and then those of the rack.
    """
    old_melds = list(before)
    melds = []
    for meld in after:
        old = meld
        if meld in old_melds:
            old = old_melds.pop(old_melds.index(meld))  # it is equal, but has the looks
        melds.append(meld if looks_of(meld) else old)

    in_use = looks_of(chain(*melds))
    unused, from_rack = difference(looks_of(chain(*before)), in_use)
    jokers_of_changed_melds = [tile for meld in old_melds for tile in meld if isinstance(tile, WildTile)]
    for joker in jokers_of_changed_melds:
        if joker.look in unused and _put_back(joker, melds):
            unused.remove(joker.look)

    # A true joker is laid before a wild number, because it never costs less on a rack.
    spare = unused + sorted(without(looks_of(rack), from_rack), reverse=True)
    needed = sum(jokers_in(meld) - len(looks_of(meld)) for meld in melds)
    del spare[needed:]
    return tuple(with_looks(meld, spare) for meld in melds)


def _put_back(joker: WildTile, melds: list[Meld]) -> bool:
    """Put a joker in the place of an equal one that has no look. Return whether there was one."""
    for number, meld in enumerate(melds):
        for at, tile in enumerate(meld):
            if tile == joker and not isinstance(tile, WildTile):
                melds[number] = (*meld[:at], joker, *meld[at + 1 :])
                return True
    return False
