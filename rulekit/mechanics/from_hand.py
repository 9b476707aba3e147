"""Laying a whole rack before anyone has opened, which needs no opening points."""

from collections.abc import Iterator

from attrs import evolve, frozen

from rulekit.engine import Action, BaseMechanic, Game, Measures, Offer, Prose, Sentence, Share, Slot, State
from rulekit.language.variables import Type, Variable
from rulekit.rummy.actions import Play
from rulekit.rummy.opening import OtherOpenings
from rulekit.rummy.search import Search, Solve, SolverPlans, best_of
from rulekit.rummy.sums import TILES_LAID, Limit
from rulekit.rummy.tiles import most_dealt
from rulekit.tiles.tile import Tile

_WON = Slot("won from hand", False)


def _fewest_tiles(game: Game, rack_size: int) -> int:
    """Return the fewest tiles that a win from hand must lay. One tile may be left on the rack to discard."""
    ends_with_a_discard = game.phases[-1] != Play.phase
    to_lay = rack_size - 1 if ends_with_a_discard else rack_size
    return max(most_dealt(game), to_lay)


@frozen(kw_only=True)
class FromHand(BaseMechanic, Measures, OtherOpenings, Prose, SolverPlans):
    name = "from-hand"
    precedence = 31
    needs = ("opening",)
    heading = "The opening"
    declared_state = (_WON,)
    metrics = {"from_hand": Share("share of deals won in one turn, before anyone has opened")}
    variables = (Variable("loss", "from-hand", Type.TRUTH, "the win was from hand", lambda s: _WON.get(s.state)),)

    def opens(self, game: Game, state: State, play: Play, holding: Tile | None) -> bool:
        return not play.before and play.tiles >= _fewest_tiles(game, len(state.rack))

    def observe(self, game: Game, state: State, action: Action) -> None:
        if isinstance(action, Play) and not action.before:
            _WON.set(state, action.tiles >= _fewest_tiles(game, len(state.rack) + action.tiles))

    def solve(self, game: Game, state: State, search: Search, solve: Solve) -> Offer:
        fewest = _fewest_tiles(game, len(state.rack))
        if search.table or not search.opening or len(search.rack) < fewest:
            return solve(search)
        whole = evolve(search, opening=0, opening_holds=None, limits=(*search.limits, Limit(TILES_LAID, low=fewest)))
        return best_of(solve(search), solve(whole))

    def measure(self, game: Game, state: State) -> dict[str, float]:
        return {"from_hand": _WON.get(state)}

    def sentences(self, game: Game) -> Iterator[Sentence]:
        yield self.say(
            f"If you lay all {most_dealt(game)} tiles before anyone has opened, they need not reach the points for an "
            "opening. This is called a win from hand."
        )
