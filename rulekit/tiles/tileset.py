"""The tiles in the box: how many there are of each, what it is called, what it is worth and whether it is wild."""

import re
from collections.abc import Callable, Iterable
from functools import cache, cached_property

from attrs import evolve, frozen

from rulekit.tiles.tile import (
    JOKER,
    LETTERS,
    Meld,
    Tile,
    WildTile,
    face,
    is_numbered,
    is_pinned,
    is_wild,
    named,
    number,
    numbered,
    suit,
    tile_text,
)

COLOURS = {
    "red": "r", "blue": "b", "black": "k", "orange": "o", "green": "g", "yellow": "y", "purple": "p", "white": "w",
}  # fmt: skip


@frozen(cache_hash=True)
class TileSet:
    """The tiles of a game, with their names and values."""

    suit_names: tuple[str, ...] = ()
    numbers: int = 0
    copies: int = 0
    jokers: int = 0
    extras: tuple[tuple[str, int], ...] = ()
    special_jokers: tuple[Tile, ...] = ()  # those of the `extras` that lie in melds
    nicknames: tuple[str, ...] = ()  # a second name for each suit
    names: tuple[tuple[Tile, str], ...] = ()  # only for the tiles that do not have their usual name
    values: tuple[int, ...] = ()  # the value of each number from 1 up; if empty, a tile is worth its number
    pictures: tuple[tuple[Tile, str], ...] = ()  # names for the screen, where they differ
    reader: "Callable[[TileSet, str], Meld] | None" = None  # reads one meld, if the notation is not the usual one
    piece: str = "tile"  # the word for one piece, such as "card"
    description: str = ""  # for the rule sheet, if the usual one would be wrong
    suit_colours: tuple[tuple[int, str], ...] = ()  # the letter of each suit's colour, if that is not its own letter
    wilds: tuple[Tile, ...] = ()  # the numbered tiles that play as jokers; `jokers` counts their copies too

    @property
    def true_jokers(self) -> int:
        return self.jokers - self.copies * len(self.wilds)

    def with_wilds(self, wilds: Iterable[Tile]) -> "TileSet":
        """Return this tile set with other numbered tiles as its wild ones."""
        wilds = tuple(wilds)
        return evolve(self, wilds=wilds, jokers=self.true_jokers + self.copies * len(wilds))

    @cached_property
    def is_wild(self) -> Callable[[Tile], bool]:
        if not self.special_jokers:
            return is_wild
        return lambda tile: is_wild(tile) or tile in self.special_jokers

    @cached_property
    def suit_by_name(self) -> dict[str, int]:
        """Return the suit that each name means.

        A colour has its usual letter. Any other suit has the first letter of its name that is free.
        """
        letters = {name: COLOURS[name] for name in self.suit_names if name in COLOURS}
        for name in self.suit_names:
            free = (letter for letter in name + LETTERS if letter in LETTERS and letter not in letters.values())
            letters.setdefault(name, next(free))
        return {name: LETTERS.index(letters[name]) for name in self.suit_names}

    @cached_property
    def suit_by_any_name(self) -> dict[str, int]:
        """Return the suit for each name and nickname. Orange and yellow mean one suit, unless the set has both."""
        names = dict(zip(self.nicknames, self.suit_by_name.values(), strict=False)) | self.suit_by_name
        twins = (("orange", "yellow"), ("yellow", "orange"))
        return {other: names[one] for one, other in twins if one in names} | names

    @cached_property
    def suits(self) -> tuple[int, ...]:
        return tuple(sorted(self.suit_by_name.values()))

    @cached_property
    def faces(self) -> tuple[Tile, ...]:
        """Return one copy of each numbered tile."""
        return tuple(numbered(number, suit) for number in range(1, self.numbers + 1) for suit in self.suits)

    @cached_property
    def tiles(self) -> tuple[Tile, ...]:
        extras = tuple(named(name) for name, count in self.extras for _ in range(count))
        tiles = self.faces * self.copies + (JOKER,) * self.true_jokers + extras
        return tuple(map(self.as_played, tiles))

    def as_played(self, tile: Tile) -> Tile:
        """Return a printed tile as the rules see it. If some numbers are wild, they and the jokers are `WildTile`s."""
        if self.wilds and (tile == JOKER or tile in self.wilds):
            return WildTile(JOKER, tile)
        return tile

    @cached_property
    def stock(self) -> dict[Tile, int]:
        """Return how many copies there are of each tile."""
        extras = {named(name): count for name, count in self.extras}
        wilds = dict.fromkeys(self.wilds, 0)  # their copies are counted among the jokers
        return {**dict.fromkeys(self.faces, self.copies), **wilds, JOKER: self.jokers, **extras}

    @cached_property
    def name(self) -> Callable[[Tile], str]:
        """Return the function that gives a tile's name in this game."""
        names = dict(self.names)

        def name(tile: Tile) -> str:
            if is_pinned(tile):
                return f"{name(JOKER)}={name(face(tile))}"
            return names.get(tile) or tile_text(tile)

        def name_by_look(tile: Tile) -> str:
            if not is_wild(tile):
                return name(tile)
            any_joker = JOKER if self.true_jokers else self.wilds[0]
            look = name(tile.look if isinstance(tile, WildTile) else any_joker)
            return f"{look}={name(face(tile))}" if is_pinned(tile) else look

        return name_by_look if self.wilds else cache(name)

    def text(self, tiles: Iterable[Tile]) -> str:
        return " ".join(map(self.name, tiles))

    @cached_property
    def pictured(self) -> "TileSet":
        """Return this tile set with the names that its tiles have on the screen."""
        return evolve(self, names=tuple((dict(self.names) | dict(self.pictures)).items()))

    def colour(self, tile: Tile) -> str:
        """Return the letter of the colour in which a tile is drawn. It is empty for a tile that has no suit."""
        if not is_numbered(tile):
            return ""
        return dict(self.suit_colours).get(suit(tile), LETTERS[suit(tile)])

    def reworded(self, text: str) -> str:
        """Return a text with the word "tile" replaced by this game's word for a piece."""
        if self.piece == "tile":
            return text
        text = re.sub(r"\btile(?=s?\b(?!\.\w))", self.piece, text)
        return re.sub(r"\bTile(?=s?\b)", self.piece.capitalize(), text)

    @cached_property
    def value(self) -> Callable[[Tile], int]:
        """Return the function that gives a tile's value.

        A joker is worth the tile that it stands for, so it is worth nothing on a rack.
        """
        if not self.values:
            return number
        values = (0, *self.values)
        return lambda tile: values[number(tile)]

    def worth(self, tiles: Iterable[Tile]) -> int:
        return sum(map(self.value, tiles))

    @cached_property
    def scarcest(self) -> int:
        """Return the number of copies of the rarest tile."""
        return min(self.stock.values())
