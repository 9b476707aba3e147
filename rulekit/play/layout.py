"""Keeps each meld where people last saw it on the screen, whatever order the melds have in the state."""

from rulekit.tiles.tile import Meld, Table, bare, without


def order_after(shown: Table, table: Table) -> list[int]:
    """Return the indexes of a table's melds in the order in which to show them, given what was shown before.

    An unchanged meld keeps its place. A changed one takes the place of the old meld with which it shares most tiles,
    and any other comes last.
    """
    places: dict[int, int] = {}  # from an old place to the index of the meld that takes it
    pairs = [(place, at) for place in range(len(shown)) for at in range(len(table))]
    likeness = {(place, at): _likeness(shown[place], table[at]) for place, at in pairs}
    for place, at in sorted(pairs, key=lambda pair: -likeness[pair]):
        if likeness[place, at] and place not in places and at not in places.values():
            places[place] = at
    kept = [places[place] for place in sorted(places)]
    return kept + without(range(len(table)), kept)


def _likeness(old: Meld, new: Meld) -> float:
    if old == new:
        return float("inf")
    return len(old) - len(without(map(bare, old), map(bare, new)))
