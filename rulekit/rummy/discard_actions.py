"""The actions of a game with discards, and the places where the discards lie."""

from typing import Self

from attrs import frozen

from rulekit.engine import (
    END,
    Action,
    Game,
    Key,
    Purpose,
    Slot,
    State,
    Zone,
)
from rulekit.engine.position import whole_number
from rulekit.rummy.actions import Draw
from rulekit.tiles.looks import take_out
from rulekit.tiles.tile import Tile, without

RIVER = Zone("river", key=Key("The discards, oldest first.", Purpose.SUPPLY, "Discards"), variable="the discards")
TAKEN = Slot[tuple[Tile, ...]]("taken", (), lasts_a_turn=True, variable="the tiles taken in this turn")
NOTHING = "nothing"


@frozen
class DrawFirst(Draw):
    phase = "draw"


@frozen
class Drawn(DrawFirst):
    """The draw that a position implies. The position's rack holds the tile already, so that is put back first."""


def put_back_drawn_tile(game: Game, state: State, is_in_pool: bool, named: Tile | None) -> None:
    """Move the tile that a position's player has drawn to the top of the pool, so that the draw can be judged.

    If the position has not `named` the tile, it may be any tile of the rack. A tile is then chosen whose draw is legal
    and does not end the deal, if there is one. `is_in_pool` says that the pool's size already includes the tile.
    """
    if not state.rack or (is_in_pool and not state.pool):
        return
    if is_in_pool:
        del state.pool[0]

    def could_be_drawn(tile: Tile) -> bool:
        before = game.suppose(state, state.phase, rack=without(state.rack, [tile]))
        before.pool.append(tile)
        return not game.judge(before, Drawn()) and not game.after(before, [Drawn()]).ending

    drawn = named or next(filter(could_be_drawn, reversed(state.rack)), state.rack[-1])
    state.pool.append(take_out(state.rack, drawn))


@frozen
class Stop(Action):
    verb = "stop"
    usage = "stop: with the pool empty, take nothing and end the deal"
    phase = "draw"

    def apply(self, game: Game, state: State) -> str:
        return END


@frozen
class Take(Action):
    """The action of taking the last few discards to the rack."""

    verb = "take"
    usage = "take N: take the last N discards"
    phase = "draw"

    count: int

    @classmethod
    def read(cls, game: Game, state: State, argument: str) -> Self:
        return cls(whole_number(argument or 1, "the number of tiles to take"))

    def argument(self, game: Game) -> str:
        return str(self.count)

    def shows(self, state: State) -> tuple[tuple[Tile, ...], tuple[Tile, ...]]:
        return (), RIVER.get(state)[-self.count :]

    def apply(self, game: Game, state: State) -> None:
        row = RIVER.get(state)
        taken = row[-self.count :]
        RIVER.set(state, row[: -self.count])
        TAKEN.set(state, taken)
        state.rack.extend(taken)
        state.count("takes")
        state.count("tiles_taken", self.count)


@frozen
class KeepAll(Action):
    """The action that ends the turn of a player who may discard no tile. Rules on discards do not apply to it."""

    verb = f"discard {NOTHING}"  # `Discard.read` reads it. With its space, it cannot be the name of another action.
    phase = "discard"


@frozen
class Discard(Action):
    """The action of putting a tile of the rack on the discards, which ends the turn."""

    verb = "discard"
    usage = "discard TILE: end the turn"
    phase = "discard"

    tile: Tile

    @classmethod
    def read(cls, game: Game, state: State, argument: str) -> Action:  # type: ignore[override]
        return KeepAll() if argument.strip().lower() == NOTHING else cls(game.notation.tile(argument))

    def argument(self, game: Game) -> str:
        return game.tileset.name(self.tile)

    def shows(self, state: State) -> tuple[tuple[Tile, ...], tuple[Tile, ...]]:
        return (self.tile,), ()

    def apply(self, game: Game, state: State) -> None:
        RIVER.set(state, (*RIVER.get(state), take_out(state.rack, self.tile)))
