"""What each place of a meld with special jokers stands for.

A tile fills one place, and a double joker two. A place is `None` until something fixes its tile.
"""

from collections.abc import Sequence
from itertools import pairwise, product

from rulekit.tiles.kinds.groups import Group
from rulekit.tiles.kinds.runs import Run
from rulekit.tiles.special import CHANGE, DOUBLE, MIRROR
from rulekit.tiles.tile import JOKER, Meld, Tile, face, is_wild, number, numbered, suit

Places = Sequence[Tile | None]  # a face, a colour-change joker, or unknown


def places_of(tiles: Meld) -> list[Tile | None]:
    """Return the places that some tiles fill."""
    places: list[Tile | None] = []
    for tile in tiles:
        if tile == DOUBLE:
            places += [None, None]
        elif tile in (JOKER, MIRROR):
            places.append(None)
        else:
            places.append(tile if tile == CHANGE else face(tile))
    return places


def pinned(tiles: Meld, faces: Meld) -> Meld:
    """Return the tiles with each plain joker pinned to the face of its place."""
    meld = []
    at = 0
    for tile in tiles:
        meld.append(JOKER | faces[at] if is_wild(tile) else tile)
        at += 2 if tile == DOUBLE else 1
    return tuple(meld)


def as_run(run: Run | None, places: Places) -> Meld | None:
    """Return the face of each place if the places make a run, or else None."""
    known = [(at, place) for at, place in enumerate(places) if place and place != CHANGE]
    if not run or not known:
        return None
    in_one_suit = [JOKER] * len(places)
    for at, tile in known:
        in_one_suit[at] = numbered(number(tile), run.suits[0])
    line = run.as_written(tuple(in_one_suit))
    suits = _suits_of_stretches(run, places)
    if not line or not suits:
        return None
    stretches = [places[:at].count(CHANGE) for at in range(len(places))]
    return tuple(numbered(number(tile), suits[stretch]) for tile, stretch in zip(line, stretches, strict=True))


def _suits_of_stretches(run: Run, places: Places) -> list[int] | None:
    """Return a suit for each stretch between colour-change jokers, or None if no suits fit.

    Each suit differs from that of the next stretch. A stretch that shows no suit gets the first that fits.
    """
    shown: list[set[int]] = [set()]
    for place in places:
        if place == CHANGE:
            shown.append(set())
        elif place:
            shown[-1].add(suit(place))
    if any(len(suits) > 1 for suits in shown):
        return None
    options = [suits or run.suits for suits in shown]
    for choice in product(*options):
        if all(one != other for one, other in pairwise(choice)):
            return list(choice)
    return None


def as_group(group: Group | None, places: Places) -> Meld | None:
    """Return the face of each place if the places make a group, or else None."""
    known = [place for place in places if place]
    if not group or not known or CHANGE in known or len(places) not in group.sizes:
        return None
    if len(set(known)) < len(known) or len(set(map(number, known))) > 1:
        return None
    missing = iter(sorted(group.near(known[0]).difference(known)))
    return tuple(place or next(missing) for place in places)


def folded(tiles: Meld) -> Places | None:
    """Return the places left of a mirror joker, completed from the right side, or None if the sides do not match."""
    if tiles.count(MIRROR) != 1:
        return None
    centre = tiles.index(MIRROR)
    left = places_of(tiles[:centre])
    right = places_of(tiles[centre + 1 :])[::-1]
    if len(left) != len(right):
        return None
    for one, other in zip(left, right, strict=True):
        # An unknown place matches any numbered tile, but only a colour-change joker matches another.
        must_be_equal = (one and other) or CHANGE in (one, other)
        if must_be_equal and one != other:
            return None
    return [one or other for one, other in zip(left, right, strict=True)]
