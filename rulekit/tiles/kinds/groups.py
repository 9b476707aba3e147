"""Groups: melds of one number in different suits."""

from collections.abc import Container, Iterator
from itertools import combinations

from attrs import frozen

from rulekit.tiles.kinds import Complaint, Holding, MeldKind, Spot
from rulekit.tiles.tile import JOKER, SUIT_MASK, Meld, Tile, is_wild, known_faces, number, numbered


@frozen
class Group(MeldKind):
    name = "group"
    is_sequence = False

    suits: tuple[int, ...]
    numbers: int
    fewest: int

    @property
    def description(self) -> str:
        most = len(self.suits)
        joiner = "or" if most == self.fewest + 1 else "to"
        count = f"{self.fewest} {joiner} {most}" if self.fewest < most else most
        return f"{count} tiles with the same number, all in different suits"

    @property
    def sizes(self) -> range:
        return range(self.fewest, len(self.suits) + 1)

    def as_written(self, tiles: Meld) -> Meld | None:
        if not self.fewest <= len(tiles) <= len(self.suits):
            return None
        faces = sorted(known_faces(tiles))
        if number(faces[0]) != number(faces[-1]) or len(set(faces)) < len(faces):
            return None
        plain = tuple([tile for tile in faces if tile in tiles])
        jokers = len(tiles) - len(plain)
        return self._filled(plain, jokers) if jokers else plain

    def rearranged(self, tiles: Meld) -> None:
        """Return None, because a group has no order."""

    def _filled(self, plain: Meld, jokers: int) -> Meld:
        """Return a group of some plain tiles and jokers. The jokers stand for the first suits that it lacks."""
        missing = [tile for tile in self._of_number(number(plain[0])) if tile not in plain]
        return (*plain, *(JOKER | tile for tile in missing[:jokers]))

    def _of_number(self, n: int) -> list[Tile]:
        return [numbered(n, each) for each in self.suits]

    def melds(self, have: Container[Tile], jokers: int, longest: int, holding: Holding) -> Iterator[Meld]:
        for n in range(1, self.numbers + 1):
            tiles = self._of_number(n)
            if holding.is_met(tuple(tiles)):
                yield from filter(holding.is_met, self.through(tiles[0], have, jokers))

    def through(self, tile: Tile, have: Container[Tile], jokers: int) -> Iterator[Meld]:
        tiles = self._of_number(number(tile))
        held = [each for each in tiles if each in have]
        jokers += len([each for each in tiles if JOKER | each in have])
        for size in range(max(1, self.fewest - jokers), len(held) + 1):
            fewest_jokers = max(0, self.fewest - size)
            most_jokers = min(jokers, len(self.suits) - size)
            for chosen in combinations(held, size):
                for jokers_used in range(fewest_jokers, most_jokers + 1):
                    yield self._filled(chosen, jokers_used)

    def stands_for(self, meld: Meld, joker: Tile) -> frozenset[Tile]:
        return self.near(joker).difference(meld) if self.as_written(meld) else frozenset()

    def near(self, tile: Tile) -> frozenset[Tile]:
        return frozenset(self._of_number(number(tile)))

    def why_not(self, tiles: Meld, text: str) -> Complaint | None:
        faces = known_faces(tiles)
        could_be_a_run = len(faces) == 1 and len(tiles) <= self.numbers
        if len(set(map(number, faces))) > 1 or could_be_a_run:
            return None
        if len(tiles) < self.fewest:
            return Complaint("group.min", f"{text} is too short: a group has at least {self.fewest} tiles")
        why = f"{text} is not a group: a group holds each of the {len(self.suits)} suits at most once"
        return Complaint("group.min", why)

    def spot(self, tile: Tile) -> Spot:
        return -(tile & ~SUIT_MASK) if is_wild(tile) else -tile

    def spots(self, meld: Meld) -> tuple[Spot, ...]:
        return tuple(map(self.spot, meld))
