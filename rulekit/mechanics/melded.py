"""What each player has laid, for scores that reward it."""

from collections.abc import Iterator

from attrs import frozen

from rulekit.engine import Action, BaseMechanic, Game, Measures, Position, Positions, Prose, SeatSlot, Sentence, State
from rulekit.language.variables import Scene
from rulekit.mechanics.owners import Owners, owned_melds
from rulekit.mechanics.scoring import Scoring
from rulekit.mechanics.shared.actions import TableChange
from rulekit.tiles.tile import Tile, tiles_of

_MELDED = SeatSlot(
    "melded",
    0,
    key="What the tiles that the player has laid so far count.",
    variable="what the tiles that they have laid count",
)


def _count(game: Game, state: State, tiles: list[Tile]) -> int:
    counts = game.mechanic(Scoring).tile
    return sum(counts(Scene(game, state, state.seat, tile)) for tile in tiles)


@frozen(kw_only=True)
class Melded(BaseMechanic, Measures, Positions, Prose):
    name = "melded"
    precedence = 80
    needs = ("melds", "scoring")
    heading = "Scoring"
    declared_state = (_MELDED,)
    metrics = {"melded": "what the tiles that a player lays in a deal count"}

    def observe(self, game: Game, state: State, action: Action) -> None:
        if isinstance(action, TableChange):
            gained = _count(game, state, action.laid) - _count(game, state, action.taken)
            _MELDED.set(state, state.seat, _MELDED.get(state, state.seat) + gained)

    def arrange(self, game: Game, state: State, position: Position) -> None:
        """A position that gives the melds' owners need not say more: each is taken to have laid its own."""
        for seat in range(len(state.racks)) if game.has(Owners) and "owners" in position else ():
            if seat != state.seat or _MELDED.name not in position:
                _MELDED.set(state, seat, _count(game, state, tiles_of(owned_melds(game, state, seat))))

    def measure(self, game: Game, state: State) -> dict[str, float]:
        return {"melded": sum(_MELDED.given(state).values()) / len(state.racks)}

    def show(self, game: Game, state: State) -> Iterator[str]:
        if laid := _MELDED.given(state):
            yield "Laid: " + "   ".join(f"seat {seat + 1} {laid[seat]}" for seat in sorted(laid))

    def sentences(self, game: Game) -> Iterator[Sentence]:
        yield self.say("A tile that you lay counts as it would on a rack. It is yours even in another player's meld.")
