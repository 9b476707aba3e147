"""Quick tests that narrow a search, or end it, before any kernel is asked."""

from rulekit.rummy.points import most_points
from rulekit.rummy.search import Search
from rulekit.solver.catalogue import columns_of
from rulekit.solver.fast import has_own_points
from rulekit.solver.listing import all_melds
from rulekit.tiles.tile import JOKER, Meld, Table, bare, is_wild, lacks_jokers, with_jokers

_SMALL_RACK = 24
_FEW_JOKERS = 2


def cannot_open(search: Search) -> bool:
    """Return whether the rack is sure to fall short of an opening whose points the fast kernel cannot count.

    Most racks do fall short, and this is the quickest way to see it.
    """
    if not search.opening or not has_own_points(search) or search.shapes.added:
        return False
    jokers = search.rack.count(JOKER)
    if len(search.rack) > _SMALL_RACK or jokers > _FEW_JOKERS:
        return False
    listing = all_melds(search.shapes, jokers, None)
    if not listing.is_complete:
        return False
    of_the_rack = listing.catalogue.melds[listing.made_of(columns_of(search.shapes).counts(search.rack))]
    melds = [meld for meld in of_the_rack if search.worth_in_opening(meld)] * search.shapes.tileset.copies
    return most_points(search.worth_in_opening, melds, search.rack, search.opening) < search.opening


def unable_to_grow(search: Search) -> Table:
    """Return the old melds that are sure to stay as they are, where melds may not be broken up."""
    shapes = search.shapes
    if shapes.special:
        return ()
    jokers = [(meld, tile) for meld in with_jokers(search.table) for tile in meld if is_wild(tile)]
    replaceable = (not shapes.stands_for(meld, joker).isdisjoint(search.rack) for meld, joker in jokers)
    if JOKER in search.rack or any(replaceable):
        return tuple(filter(lacks_jokers, search.table)) if search.rearrange == "none" else ()
    return tuple(old for old in search.table if not _takes_a_tile(search, old))


def _takes_a_tile(search: Search, old: Meld) -> bool:
    """Return whether a play might change an old meld, given that no joker is free to be laid."""
    shapes = search.shapes
    # To become a meld of an added kind, it may need two tiles where it cannot take one.
    if any(kind.sizes[-1] > len(old) or shapes.kind_of(old) is kind for kind in shapes.added):
        return True
    if not search.plain and len(old) == shapes.tileset.numbers:  # a whole run that wraps may begin elsewhere
        return True
    if lacks_jokers(old):
        return search.rearrange == "extend" and not shapes.takes(old).isdisjoint(search.rack)
    if not search.plain:  # some rule may want its joker moved
        return True
    near = shapes.near(min(old)).intersection(search.rack)
    return any(shapes.read((*map(bare, old), tile)) for tile in near)
