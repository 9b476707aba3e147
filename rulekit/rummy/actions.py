"""Actions that more than one mechanic offers or judges."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Any, Self

from attrs import field, frozen

from rulekit.base.errors import error
from rulekit.engine import Action, BaseMechanic, Game, Key, ParsedPosition, Purpose, Refusal, State
from rulekit.engine.position import THEN, split_steps
from rulekit.tiles.looks import holds, looks_of, with_looks
from rulekit.tiles.tile import (
    JOKER,
    Meld,
    Table,
    Tile,
    difference,
    in_rack_order,
    is_wild,
    jokers_in,
    number,
    points_of,
    tiles_of,
    without,
)
from rulekit.tiles.tileset import TileSet


@frozen
class TableChange(Action):
    """An action that is judged on the table before it and the table after it."""

    before: Table
    after: Table
    gone: list[tuple[Tile, ...]] = field(eq=False)  # the melds that only `before` has
    new: list[tuple[Tile, ...]] = field(eq=False)
    laid: list[Tile] = field(eq=False)
    taken: list[Tile] = field(eq=False)  # from the table to the rack
    via: tuple[Table, ...] = ()  # the tables on the way, if it is made in steps
    # A cache of what mechanics compute from the tables alone, because the solver, the engine and the metrics all ask.
    known: dict[object, Any] = field(factory=dict, init=False, eq=False, repr=False)

    @classmethod
    def between(cls, before: Table, after: Table, via: tuple[Table, ...] = ()) -> Self:
        gone, new = difference(before, after)
        laid, taken = difference(tiles_of(new), tiles_of(gone))
        return cls(before, after, gone, new, laid, taken, via)

    @classmethod
    def read(cls, game: Game, state: State, argument: str) -> Self:
        return cls.through(state.table, tuple(map(game.read_table, split_steps(argument))))

    @classmethod
    def through(cls, before: Table, tables: tuple[Table, ...]) -> Self:
        """Return the change that leads from one table through each of some others."""
        return cls.between(before, tables[-1], tables[:-1])

    def argument(self, game: Game) -> str:
        return THEN.join(map(game.table_text, (*self.via, self.after)))

    @property
    def steps(self) -> list[Self]:
        if not self.via:
            return [self]
        return [self.between(*tables) for tables in pairwise((self.before, *self.via, self.after))]

    def summary(self, game: Game) -> str:
        laid, taken = (game.tileset.text(in_rack_order(tiles)) for tiles in self.as_seen)
        exchange = f" for {taken}" if taken else ""
        return f"{self.verb} {laid}{exchange}".strip()

    @property
    def as_seen(self) -> tuple[Meld, Meld]:
        """Return the tiles that are laid and those that are taken, with the look of each wild tile."""
        if JOKER not in self.laid and not self.taken:
            return tuple(self.laid), ()
        laid_looks, taken_looks = difference(looks_of(chain(*self.after)), looks_of(chain(*self.before)))
        return with_looks(self.laid, laid_looks), with_looks(self.taken, taken_looks)

    def shows(self, state: State) -> tuple[tuple[Tile, ...], tuple[Tile, ...]]:
        return tuple(self.laid), tuple(self.taken)

    def is_due(self, state: State) -> bool:
        return state.phase == self.phase and self.before == state.table

    def apply(self, game: Game, state: State) -> str | None:
        state.table = self.after
        state.racks[state.seat] = without(state.rack, self.laid) + self.taken
        return None

    @property
    def tiles(self) -> int:
        return len(self.laid)

    @property
    def jokers(self) -> int:
        return self.laid.count(JOKER)

    @property
    def points(self) -> int:
        """Return the sum of the numbers laid, which is their `worth` unless the tile set says otherwise."""
        return points_of(self.placed)

    def worth(self, tileset: TileSet) -> int:
        return tileset.worth(self.placed)

    @property
    def placed(self) -> list[Tile]:
        """Return the tiles laid, with each joker pinned to the tile that it stands for.

        A joker that stands for the same number as an old joker is taken to have come from the table. Of the other
        jokers, the highest are taken to have come from the rack.
        """
        real = [tile for tile in self.laid if not is_wild(tile)]
        if len(real) == len(self.laid):
            return real
        jokers = sorted((tile for meld in self.new for tile in meld if is_wild(tile)), reverse=True)
        for old in (tile for meld in self.gone for tile in meld if is_wild(tile)):
            same = [old] if old in jokers else [joker for joker in jokers if number(joker) == number(old)]
            jokers = without(jokers, same[:1])
        return real + jokers[: jokers_in(self.laid)]


@frozen
class Play(TableChange):
    """The action of laying tiles. Its `laid` holds those that leave the rack."""

    verb = "play"
    usage = "play TABLE: lay tiles, giving the whole table as it ends"


@frozen
class Draw(Action):
    """The action of taking one tile from the pool."""

    verb = "draw"
    usage = "draw: take a tile from the pool"

    def apply(self, game: Game, state: State) -> str | None:
        state.draw(1)
        return None


DRAWN_KEY = Key("The tile of the rack that has just been drawn.", Purpose.RACK_TILE)


def drawn_tile(game: Game, state: State, position: ParsedPosition) -> Tile | None:
    """Return the tile that a position says has just been drawn, if it names one."""
    if "drawn" not in position:
        return None
    tile = position.tile("drawn")
    if tile not in state.rack:
        message = f"the drawn tile, {game.tileset.name(tile)}, is not on the rack"
        raise error(message, fix="add it to the rack", key="drawn")
    return tile


@frozen
class Pass(Action):
    """The action of laying nothing."""

    verb = "pass"
    usage = "pass: lay nothing"


def has_played(state: State) -> bool:
    """Return whether the seat to move has already played or passed in this turn."""
    return state.did(Play) or state.did(Pass)


def refusal_if_lacking(
    mechanic: BaseMechanic, game: Game, rack: list[Tile], laid: list[Tile], rule: str = ""
) -> Refusal | None:
    """Return a refusal if some tiles cannot come from a rack. By default its rule is the mechanic's name."""
    if missing := without(laid, rack):
        return mechanic.refuse(rule or mechanic.name, why_lacking(game, rack, missing), tiles=missing)
    return None


def why_lacking(game: Game, rack: Sequence[Tile], missing: list[Tile]) -> str:
    """Return the reason for refusing some tiles that a rack does not hold."""
    more = "another " if all(holds(rack, tile) for tile in missing) else ""
    return f"the rack does not hold {more}{game.tileset.text(in_rack_order(missing))}"
