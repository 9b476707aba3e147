"""Runs, groups and mirrors that hold a special joker. Melds with none are of the usual kinds."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Container, Iterator
from itertools import chain

from attrs import frozen

from rulekit.tiles.kinds import Complaint, Holding, MeldKind, only_jokers_complaint
from rulekit.tiles.kinds.groups import Group
from rulekit.tiles.kinds.runs import Run
from rulekit.tiles.special import CHANGE, DOUBLE, MIRROR
from rulekit.tiles.special.listing import fillings, group_places, run_places
from rulekit.tiles.special.reading import as_group, as_run, folded, pinned, places_of
from rulekit.tiles.tile import HIDDEN, JOKER, Meld, Tile, bare, is_numbered, is_wild, suit, without
from rulekit.tiles.tileset import TileSet


@frozen
class SpecialKind(MeldKind):
    """The base of the kinds of meld that hold a special joker."""

    reads_special_jokers = True

    tileset: TileSet
    run: Run | None
    group: Group | None

    @abstractmethod
    def faces(self, tiles: Meld) -> Meld | None:
        """Return the tile that each place stands for, or None if the tiles are not such a meld as they are written."""

    @abstractmethod
    def _layouts(self, tiles: Counter[Tile], longest: int) -> Iterator[Meld]:
        """Yield the layouts of some tiles in up to `longest` places. A layout may have too few tiles to be a meld."""

    def _has_enough(self, tiles: Meld) -> bool:
        return len(tiles) >= self.sizes[0] and any(map(is_numbered, tiles))

    def as_written(self, tiles: Meld) -> Meld | None:
        faces = self.faces(tiles) if self._has_enough(tiles) else None
        return pinned(tiles, faces) if faces else None

    def rearranged(self, tiles: Meld) -> Meld | None:
        return None

    def worth(self, meld: Meld, tileset: TileSet) -> int:
        return tileset.worth(self.faces(meld) or ())

    def melds(self, have: Container[Tile], jokers: int, longest: int, holding: Holding) -> Iterator[Meld]:
        """Yield the melds that hold a special joker.

        If `have` is a list or a `Counter`, use no more copies than it has.
        """
        if isinstance(have, list | Counter):
            tiles = Counter[Tile](have)
        else:
            tiles = Counter({tile: count for tile, count in self.tileset.stock.items() if tile in have})
        tiles[JOKER] = jokers
        if not any(tiles[tile] for tile in self.tileset.special_jokers):
            return
        seen = set()
        for layout in self._layouts(tiles, longest):
            if layout in seen:
                continue
            has_special_joker = min(layout) < 0
            if has_special_joker and self._has_enough(layout) and holding.is_met(layout):
                seen.add(layout)
                yield layout

    def through(self, tile: Tile, have: Container[Tile], jokers: int) -> Iterator[Meld]:
        return self.melds(have, jokers, self.tileset.numbers, Holding())

    def stands_for(self, meld: Meld, joker: Tile) -> frozenset[Tile]:
        at = meld.index(joker)
        others = list(meld) if self.is_sequence else [*map(bare, meld)]
        return frozenset(
            tile for tile in self.tileset.faces if self.as_written((*others[:at], tile, *others[at + 1 :]))
        )

    def near(self, tile: Tile) -> frozenset[Tile]:
        return frozenset(self.tileset.stock) - {JOKER}


@frozen
class SpecialRun(SpecialKind):
    name = Run.name
    is_sequence = True
    description = "a run with a double or a colour-change joker"

    @property
    def sizes(self) -> range:
        return self.run.sizes if self.run else range(0)

    def faces(self, tiles: Meld) -> Meld | None:
        return None if MIRROR in tiles else as_run(self.run, places_of(tiles))

    def rearranged(self, tiles: Meld) -> Meld | None:
        """Return the run in another order, or None. One with a colour-change joker is read only as it is written."""
        if CHANGE in tiles or MIRROR in tiles:
            return None
        if backwards := self.as_written(tiles[::-1]):
            return backwards
        plain = [*filter(is_numbered, tiles)]
        if len(set(map(suit, plain))) > 1:  # this check is far quicker than a search that finds no layout
            return None
        unpinned = [*map(bare, tiles)]
        whole = [meld for meld in self._layouts(Counter(unpinned), self.tileset.numbers) if len(meld) == len(tiles)]
        fitting = [meld for meld in whole if not without([tile for tile in tiles if tile != JOKER], meld)]
        for layout in reversed(fitting):
            if meld := self.as_written(layout):
                return meld
        return None

    def _layouts(self, tiles: Counter[Tile], longest: int) -> Iterator[Meld]:
        for places in run_places(self.run, tiles.copy(), longest):
            yield from fillings(places, tiles)

    def why_not(self, tiles: Meld, text: str) -> Complaint | None:
        if MIRROR in tiles:
            return None
        if not any(map(is_numbered, tiles)):
            return only_jokers_complaint(text)
        if self.run and len(tiles) < self.run.fewest:
            return Complaint(
                "run.min", f"{text} is too short: a meld has at least {self.run.fewest} tiles, even with a double joker"
            )
        if CHANGE in tiles:
            why = "a colour-change joker fills one number of a run, and the suit on its two sides differs"
            return Complaint("jokers.colour-change", f"{text} is not a meld as it is written: {why}")
        why = "a double joker is two consecutive numbers of a run, or two missing suits of a group"
        return Complaint("jokers.double", f"{text} is not a meld: {why}")


@frozen
class SpecialGroup(SpecialKind):
    name = Group.name
    is_sequence = False
    description = "a group with a double joker"

    @property
    def sizes(self) -> range:
        return self.group.sizes if self.group else range(0)

    def faces(self, tiles: Meld) -> Meld | None:
        return None if MIRROR in tiles else as_group(self.group, places_of(tiles))

    def as_written(self, tiles: Meld) -> Meld | None:
        """Return the group that some tiles make in any order, or None. Its jokers stand for the first missing suits."""
        if not super().as_written(tiles):
            return None
        plain = sorted(filter(is_numbered, tiles))
        jokers = [JOKER for tile in tiles if is_wild(tile)]
        return super().as_written((*plain, *jokers, *[DOUBLE] * tiles.count(DOUBLE)))

    def _layouts(self, tiles: Counter[Tile], longest: int) -> Iterator[Meld]:
        if not tiles[DOUBLE]:
            return
        for places in group_places(self.group, tiles.copy()):
            yield from filter(None, map(self.as_written, fillings(places, tiles)))

    def why_not(self, tiles: Meld, text: str) -> Complaint | None:
        return None


@frozen
class Mirror(SpecialKind):
    name = "mirror"
    is_sequence = True
    description = "a run or a group that ends in a mirror joker, and then the same backwards"

    @property
    def sizes(self) -> range:
        fewest = min(kind.fewest for kind in (self.run, self.group) if kind)
        return range(fewest, 2 * max(self.tileset.numbers, len(self.tileset.suits)))

    def faces(self, tiles: Meld) -> Meld | None:
        left = folded(tiles)
        if not left:
            return None
        faces = as_run(self.run, [*left, None]) or as_group(self.group, [*left, None])
        if not faces:
            return None
        side = faces[:-1]
        return *side, HIDDEN, *reversed(side)  # the mirror itself is worth nothing

    def _layouts(self, tiles: Counter[Tile], longest: int) -> Iterator[Meld]:
        if not tiles[MIRROR]:
            return
        at_hand = tiles.copy()
        runs = run_places(self.run, at_hand, longest, sides=2)
        groups = group_places(self.group, at_hand, sides=2)
        for places in chain(runs, groups):
            for left in fillings(places, tiles):
                for right in fillings(places[::-1], tiles):
                    yield *left, MIRROR, *right

    def why_not(self, tiles: Meld, text: str) -> Complaint | None:
        if MIRROR not in tiles:
            return None
        why = f"its left side, with the mirror at its end, must be a run or a group of {self.sizes[0]} places or more"
        if tiles.count(MIRROR) > 1:
            why = "a meld has one mirror joker at most"
        elif folded(tiles) is None:
            why = "the mirror joker lies at the centre, and the right side is the left backwards"
        return Complaint("jokers.mirror", f"{text} is not a meld as it is written: {why}")


def special_kinds(tileset: TileSet, run: Run | None, group: Group | None) -> tuple[SpecialKind, ...]:
    kinds: list[SpecialKind] = []
    if run:
        kinds.append(SpecialRun(tileset, run, group))
    if group:
        kinds.append(SpecialGroup(tileset, run, group))
    if kinds:
        kinds.append(Mirror(tileset, run, group))
    return tuple(kinds)
