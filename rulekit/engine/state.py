"""The state of a deal, and the part of it that one seat may see."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple

from attrs import Factory, define

from rulekit.engine.match import NEW_MATCH, MatchState
from rulekit.tiles.tile import HIDDEN, Table, Tile

if TYPE_CHECKING:
    from rulekit.engine.actions import Action
    from rulekit.engine.declared import Declared


class PublicAction(NamedTuple):
    """What everyone saw of an action: who took it, and which tiles left the rack and joined it."""

    seat: int
    verb: str
    gave: tuple[Tile, ...]
    took: tuple[Tile, ...]


@define
class State:
    """One deal, at one moment.

    `zones` and `marks` hold the mechanics' zones and slots, which are read and set through their declarations.
    """

    racks: list[list[Tile]]
    pool: list[Tile]
    table: Table = ()
    zones: dict[str, tuple[Tile, ...]] = Factory(dict)
    marks: dict[str, Any] = Factory(dict)
    counts: dict[str, float] = Factory(dict)
    seat: int = 0
    following: int = 0  # the seat that has the next turn
    turn: int = 0  # whole turns so far
    phase: str = ""
    moves: tuple[Action, ...] = ()  # this turn's actions so far
    ending: str = ""  # how the deal ended, or empty while it goes on
    seed: str = ""
    history: tuple[PublicAction, ...] = ()
    secrets: tuple[Declared, ...] = ()  # the slots and zones in use that some seat may not see
    match: MatchState = NEW_MATCH  # as this deal began
    free_moves: tuple[Action, ...] = ()  # this turn's free actions, which come before its `moves`
    coming_ending: str = ""  # how the deal will end, if that is settled although play goes on

    @property
    def seats(self) -> Sequence[int]:
        """Return the seats that play in this deal. One that has left the match has an empty rack, and no turns."""
        return self.match.playing(len(self.racks))

    @property
    def actions(self) -> tuple[Action, ...]:
        """Return all of this turn's actions so far, the free ones included."""
        return self.free_moves + self.moves

    @property
    def rack(self) -> list[Tile]:
        return self.racks[self.seat]

    def draw(self, count: int, seat: int | None = None) -> None:
        """Move tiles from the pool to a rack, or as many as the pool still has."""
        rack = self.racks[self.seat if seat is None else seat]
        rack += [self.pool.pop() for _ in range(min(count, len(self.pool)))]

    def count(self, metric: str, amount: float = 1) -> None:
        self.counts[metric] = self.counts.get(metric, 0) + amount

    def counted(self, metrics: Iterable[str]) -> dict[str, float]:
        return {name: self.counts.get(name, 0) for name in metrics}

    def finish(self, ending: str) -> None:
        """End the deal. If it has ended already, the first ending stays."""
        self.ending = self.ending or self.coming_ending or ending

    def did(self, kind: type[Action]) -> bool:
        """Return whether an action of some kind has been taken in this turn."""
        return any(isinstance(move, kind) for move in self.moves)

    def chance(self, purpose: object) -> Random:
        """Return a random stream that depends only on the seed, turn and purpose, so that a copy repeats it."""
        return Random(f"{self.seed}/{self.turn}/{purpose}")

    def shuffled(self, tiles: Iterable[Tile], purpose: object) -> list[Tile]:
        # Python promises the same `random()` in every version, but not the same `shuffle`.
        random = self.chance(purpose).random
        return sorted(tiles, key=lambda _: random())

    def copy(self) -> State:
        return self._copy_with([rack[:] for rack in self.racks], self.pool[:], self.seed)

    def seen_by(self, seat: int) -> State:
        """Return a copy that holds only what one seat may know."""
        racks = [rack[:] if owner == seat else [HIDDEN] * len(rack) for owner, rack in enumerate(self.racks)]
        view = self._copy_with(racks, [HIDDEN] * len(self.pool), "")
        for secret in self.secrets:
            secret.hide(view, seat)
        return view

    def _copy_with(self, racks: list[list[Tile]], pool: list[Tile], seed: str) -> State:
        return State(
            racks, pool, self.table, self.zones.copy(), self.marks.copy(), self.counts.copy(),
            self.seat, self.following, self.turn, self.phase, self.moves, self.ending, seed, self.history, self.secrets,
            self.match, self.free_moves, self.coming_ending,
        )  # fmt: skip
