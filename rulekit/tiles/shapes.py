"""Reads and lists the melds of a variant, whatever their kind."""

from collections.abc import Callable, Collection, Container, Iterable, Iterator
from functools import cache, cached_property, lru_cache

from attrs import frozen

from rulekit.base.english import listed
from rulekit.tiles.kinds import Complaint, Holding, MeldKind, Spot, only_jokers_complaint
from rulekit.tiles.kinds.groups import Group
from rulekit.tiles.kinds.runs import Run
from rulekit.tiles.memo import memo
from rulekit.tiles.tile import JOKER, Meld, Tile, bare, has_plain_tile, is_wild, lacks_jokers, without
from rulekit.tiles.tileset import TileSet

_CACHE_SIZE = 1 << 15
_ANY = Holding()


@frozen(eq=False)  # it is a key of many caches, so it hashes by identity, and equal ones are made only once
class Shapes:
    """All the kinds of meld that a variant has.

    A meld is of the first kind that can read it. In a meld that a method returns, every joker stands for a tile. `run`
    and `group` are the kinds that the fast kernel knows. Either may be dropped, and others `added`.
    """

    tileset: TileSet
    run: Run | None
    group: Group | None
    added: tuple[MeldKind, ...] = ()
    of_jokers: MeldKind | None = None  # an added kind that jokers can make by themselves, standing for no tile

    @cached_property
    def kinds(self) -> tuple[MeldKind, ...]:
        return tuple(kind for kind in (self.run, self.group, *self.added) if kind)

    @cached_property
    def special(self) -> tuple[MeldKind, ...]:
        """Return the added kinds whose melds hold a special joker."""
        return tuple(kind for kind in self.added if kind.reads_special_jokers)

    @cached_property
    def special_jokers(self) -> tuple[Tile, ...]:
        return self.tileset.special_jokers if self.special else ()

    @cached_property
    def _usual_kinds(self) -> tuple[MeldKind, ...]:
        return tuple(without(self.kinds, self.special))

    def _kinds_for(self, tiles: Meld) -> tuple[MeldKind, ...]:
        """Return the kinds that may read some tiles. A special joker is a named tile, so it is negative."""
        if self.special and min(tiles) < 0:
            return self.special
        return self._usual_kinds

    @cached_property
    def faces(self) -> frozenset[Tile]:
        return frozenset(self.tileset.faces)

    @cached_property
    def longest(self) -> int:
        return max(kind.sizes[-1] for kind in self.kinds)

    # Reading.

    @cached_property
    def read(self) -> Callable[[Meld], Meld | None]:
        """Return a function that gives the meld that some tiles make, or None. It tries the written order first."""
        return memo(self._read, _CACHE_SIZE)

    @cached_property
    def meldable(self) -> frozenset[Tile]:
        """Return the tiles that can lie in a meld. A hidden tile cannot, and nor can a surprise."""
        return self.faces.union([JOKER], [JOKER | tile for tile in self.faces], self.special_jokers)

    def _read(self, tiles: Meld) -> Meld | None:
        if not tiles or not self.meldable.issuperset(tiles):
            return None
        if self.tileset.wilds:  # the answer is cached, and must not pass one wild tile's look to another
            tiles = tuple(map(int, tiles))
        if not has_plain_tile(tiles):
            if self.of_jokers and len(tiles) in self.of_jokers.sizes:
                return (JOKER,) * len(tiles)
            return None
        for kind in self._kinds_for(tiles):
            if meld := kind.as_written(tiles):
                return self._by_first_kind(meld, kind)
        for kind in self._kinds_for(tiles):
            if meld := kind.rearranged(tiles):
                return self._by_first_kind(meld, kind)
        return None

    def _by_first_kind(self, meld: Meld, kind: MeldKind) -> Meld:
        """Return a meld that `kind` has read, or another reading of it if an earlier kind can read it too."""
        if kind is self.run or kind is self.group:  # no meld is both
            return meld
        kinds = self._kinds_for(meld)
        for earlier in kinds[: kinds.index(kind)]:
            if other := earlier.as_written(meld) or earlier.rearranged(meld):
                return self._by_first_kind(other, earlier)
        return meld

    @cached_property
    def kind_of(self) -> Callable[[Meld], MeldKind]:
        """Return a function that gives the kind of a valid meld."""
        return memo(self._kind_of, _CACHE_SIZE)

    def _kind_of(self, meld: Meld) -> MeldKind:
        if self.of_jokers and not has_plain_tile(meld):
            return self.of_jokers
        *others, last = self._kinds_for(meld)
        return next((kind for kind in others if kind.as_written(meld)), last)

    @cached_property
    def text(self) -> Callable[[Meld], str]:
        """Return a function that writes a meld as text. It pins the jokers only if the meld would be misread."""

        def text(meld: Meld) -> str:
            return self.tileset.text(self.as_written(meld))

        return text if self.tileset.wilds else memo(text, _CACHE_SIZE)  # equal melds may have different looks

    def as_written(self, meld: Meld) -> Meld:
        """Return a meld with its jokers unpinned, unless it would then be read in another way."""
        if lacks_jokers(meld):
            return meld
        unpinned = tuple(map(bare, meld))
        return unpinned if self.read(unpinned) == meld else meld

    def why_not(self, tiles: Meld) -> Complaint:
        """Return why some tiles are not a meld. The rule is empty if they look like no kind in particular."""
        text = self.tileset.text(tiles)
        if not has_plain_tile(tiles):
            return only_jokers_complaint(text)
        if self.special and min(tiles) < 0:
            complaints = filter(None, (kind.why_not(tiles, text) for kind in self.special))
            return next(complaints, Complaint("", f"{text} is not a meld"))
        added = without(self.added, self.special)
        if self.meldable.issuperset(tiles):
            # Fewer sets of tiles look like a group than like a run, so the group is asked first.
            for kind in filter(None, (self.group, self.run, *added)):
                complaint = kind.why_not(tiles, text)
                if complaint and added and kind not in added:
                    return Complaint(complaint.rule, f"{complaint.why}; nor is it {_described(added)}")
                if complaint:
                    return complaint
        if self._usual_kinds == (self.run, self.group):
            return Complaint("", f"{text} is neither a run, which is of one suit, nor a group, which is of one number")
        return Complaint("", f"{text} is not a meld: it is not {_described(self._usual_kinds)}")

    # Questions about one meld.

    @cached_property
    def stands_for(self) -> Callable[[Meld, Tile], frozenset[Tile]]:
        """Return a function that gives the tiles that could replace one joker of a meld, and leave it valid."""

        def stands_for(meld: Meld, joker: Tile) -> frozenset[Tile]:
            if not has_plain_tile(meld):
                return frozenset()
            return _union(kind.stands_for(meld, joker) for kind in self._kinds_for(meld))

        return lru_cache(_CACHE_SIZE)(stands_for)

    @cached_property
    def takes(self) -> Callable[[Meld], frozenset[Tile]]:
        """Return a function that gives the tiles that can each be added to a meld."""
        return memo(self._takes, _CACHE_SIZE)

    def _takes(self, meld: Meld) -> frozenset[Tile]:
        kind = self.kind_of(meld)
        tiles = kind.extensions(meld)
        # With added kinds, one more tile may make it a meld of another kind.
        if kind in self.added:
            tiles = self.near(min(meld))
        elif self.added:
            tiles |= _union(other.near(min(meld)) for other in self.added if len(meld) + 1 in other.sizes)
        return frozenset(tile for tile in tiles if self.read((*meld, tile)) or self.read((tile, *meld)))

    def worth(self, meld: Meld) -> int:
        return self.kind_of(meld).worth(meld, self.tileset) if self.special else self.tileset.worth(meld)

    def splits(self, meld: Meld) -> Iterator[tuple[Meld, Meld]]:
        """Yield each way to cut a sequence into two melds."""
        kind = self.kind_of(meld)
        if not kind.is_sequence:
            return
        for cut in range(kind.sizes[0], len(meld) - kind.sizes[0] + 1):
            parts = meld[:cut], meld[cut:]
            if kind is self.run:
                are_melds = all(map(has_plain_tile, parts))
            else:
                are_melds = all(self.read(part) == part for part in parts)
            if are_melds:
                yield parts

    def spots(self, meld: Meld) -> tuple[Spot, ...]:
        return self.kind_of(meld).spots(meld)

    @cached_property
    def joker_spots(self) -> Callable[[Meld], tuple[Spot, ...]]:
        def joker_spots(meld: Meld) -> tuple[Spot, ...]:
            return tuple(map(self.kind_of(meld).spot, filter(is_wild, meld)))

        return memo(joker_spots, _CACHE_SIZE)

    # Listing.

    def melds(self, have: Container[Tile], jokers: int, longest: int = 99, holding: Holding = _ANY) -> Iterator[Meld]:
        """Yield the melds that `MeldKind.melds` gives for every kind."""
        for kind in reversed(self.kinds):
            yield from self._without_repeats(kind, kind.melds(have, jokers, longest, holding))

    def holding(self, tile: Tile, have: Container[Tile], jokers: int) -> list[Meld]:
        """Return the melds that hold one tile, of those that `melds` would yield."""
        melds: list[Meld] = []
        kinds = self.kinds if tile > 0 else self.special
        for kind in reversed(kinds):
            melds += self._without_repeats(kind, kind.through(tile, have, jokers))
        return [meld for meld in melds if tile in meld]

    def _without_repeats(self, kind: MeldKind, melds: Iterator[Meld]) -> Iterator[Meld]:
        """Return the melds of a kind, without those that an earlier kind lists too."""
        if kind not in self.added or kind in self.special:
            return melds
        return (meld for meld in melds if self.read(meld) == meld and self.kind_of(meld) is kind)

    @cached_property
    def near(self) -> Callable[[Tile], frozenset[Tile]]:
        """Return a function that gives every tile that can lie in one meld with a tile, and perhaps others."""

        def near(tile: Tile) -> frozenset[Tile]:
            kinds = self.kinds if tile > 0 else self.special
            return _union(kind.near(tile) for kind in kinds)

        return cache(near)

    @cached_property
    def shortest(self) -> Callable[[Tile], list[list[Tile]]]:
        """Return a function that gives a tile's partners in each meld that is as short as its kind allows."""

        def others(tile: Tile) -> list[list[Tile]]:
            melds = self.holding(tile, self.faces, 0)
            return [without(meld, [tile]) for meld in melds if len(meld) == self.kind_of(meld).sizes[0]]

        return cache(others)

    def could_hold(self, tile: Tile, have: Collection[Tile], jokers: int) -> bool:
        """Return whether a tile makes one of its `shortest` melds with the tiles in `have` and some jokers."""
        return any(len(set(others).difference(have)) <= jokers for others in self.shortest(tile))


def _union(sets: Iterable[frozenset[Tile]]) -> frozenset[Tile]:
    return frozenset[Tile]().union(*sets)


def _described(kinds: Iterable[MeldKind]) -> str:
    return listed(f"`{kind.name}` ({kind.description})" for kind in kinds)
