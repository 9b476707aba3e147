"""Nothing is laid until a player can lay a whole hand, and wins by it."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from attrs import frozen

from rulekit.base.errors import Problem
from rulekit.engine import (
    Action,
    Advice,
    BaseMechanic,
    Candidate,
    Game,
    Measures,
    Offer,
    ParsedPosition,
    Position,
    Positions,
    Prose,
    Refusal,
    Sentence,
    State,
    per_game,
)
from rulekit.mechanics.pairs import PAIR, Pairs, without_pairs
from rulekit.rummy.actions import Play
from rulekit.rummy.discard_actions import RIVER, Discard, Take
from rulekit.rummy.discarding import Discarding
from rulekit.rummy.melds import shapes_of
from rulekit.rummy.racks import WholeHands, promises
from rulekit.rummy.search import Search, Solve, SolverHints, SolverPlans
from rulekit.rummy.sums import TILES_LAID, Limit
from rulekit.rummy.tiles import most_dealt
from rulekit.solver.hand_distance import Nearness, ToMelds, to_pairs
from rulekit.tiles.tile import Tile, in_rack_order

_NEEDED = 100  # the extra worth, to a bot, of keeping a tile that the nearest winning hand uses


@per_game
def _nearness(game: Game) -> Callable[[tuple[Tile, ...]], Nearness]:
    """Return a cached measure of a sorted rack. A bot asks about its rack once for each tile that it could discard."""
    size = most_dealt(game)
    to_melds = ToMelds(without_pairs(shapes_of(game)) if game.has(Pairs) else shapes_of(game), size)
    pairs_can_win = game.has(Pairs) and size % 2 == 0 and size >= 2 * game.mechanic(Pairs).fewest

    def measure(rack: tuple[Tile, ...]) -> Nearness:
        ways = [to_melds.nearness(rack)]
        if pairs_can_win:
            ways.append(to_pairs(rack, size))
        return min(ways, key=lambda way: way.away)

    return lru_cache(1 << 12)(measure)


def nearness(game: Game, rack: Iterable[Tile]) -> Nearness:
    """Return how far a rack is from the nearest winning hand, and which of its tiles that hand does not use."""
    return _nearness(game)(tuple(sorted(rack)))


def _hand_size(game: Game, state: State) -> int:
    """Return how many tiles a winning play lays. A rack that has grown must be laid whole, except for the discard."""
    return max(most_dealt(game), len(state.rack) - 1)


@frozen(kw_only=True)
class ClosedHand(BaseMechanic, Advice, Measures, Positions, Prose, SolverHints, SolverPlans, WholeHands):
    name = "closed-hand"
    precedence = 25
    needs = ("melds",)
    heading = "A turn"
    results = ("away", "spare", "lacks")
    result_labels = {"away": "tiles still needed", "spare": "spare tiles", "lacks": "the hand lacks"}
    metrics = {"tiles_away": "tiles that a loser still needs at the end to complete their hand"}

    def problems(self, game: Game) -> Iterator[Problem]:
        if not game.has(Discarding):
            turn = game.turn_role
            message = f"`{self.name}` keeps a rack at one size, but a turn of `{turn.name}` has no discard"
            yield Problem(message, self.places[self.name], "add `use discards`", (turn.places[turn.name],))

    def check(self, game: Game, state: State, action: Action) -> Refusal | None:
        size = _hand_size(game, state)
        if isinstance(action, Play) and action.tiles != size:
            why = f"this lays {action.tiles} tiles, but a play must lay a whole hand of {size}"
            return self.refuse(self.name, why)
        return None

    def narrow(self, game: Game, state: State, search: Search) -> None:
        size = _hand_size(game, state)
        search.limits += (Limit(TILES_LAID, size, size),)

    def solve(self, game: Game, state: State, search: Search, solve: Solve) -> Offer:
        # Nearness is quick to find, but it knows only runs, groups and pairs, and only hands of the size dealt.
        knows_the_kinds = all(game.has(Pairs) and kind.name == PAIR for kind in shapes_of(game).added)
        is_usual_hand = not search.table and _hand_size(game, state) == most_dealt(game)
        if knows_the_kinds and is_usual_hand and nearness(game, search.rack).away:
            return Offer()
        return solve(search)

    def weigh(self, game: Game, state: State, candidate: Candidate) -> Candidate:
        """Advise taking a discard that brings a winning hand nearer, and discarding a tile that the hand can spare."""
        action = candidate.actions[0]
        if isinstance(action, Take):
            with_it = nearness(game, [*state.rack, *RIVER.get(state)[-action.count :]])
            return candidate._replace(worth=nearness(game, state.rack).away - with_it.away - 0.5)
        if isinstance(action, Discard):
            usefulness = promises(game)(action.tile, state.rack) / state.rack.count(action.tile)
            if action.tile not in nearness(game, state.rack).spare:
                usefulness += _NEEDED
            return candidate._replace(worth=-usefulness)
        return candidate

    def report(self, game: Game, before: State, after: State, position: ParsedPosition) -> Position:
        if not position or not after.racks[before.seat] or after.table != before.table:
            return {}
        away, spare = nearness(game, after.racks[before.seat])
        results = {"away": away, "spare": game.tileset.text(in_rack_order(spare))}
        if not away and len(after.racks[before.seat]) == most_dealt(game):
            return {**results, "lacks": "only a tile to discard"}
        return results

    def measure(self, game: Game, state: State) -> dict[str, float]:
        distances = [nearness(game, rack).away for rack in state.racks if rack]
        return {"tiles_away": sum(distances) / max(1, len(distances))}  # with last turns, everybody may go out

    def show(self, game: Game, state: State) -> Iterator[str]:
        if not state.table:
            yield f"Lay nothing until you can lay {_hand_size(game, state)} tiles"

    def sentences(self, game: Game) -> Iterator[Sentence]:
        size = most_dealt(game)
        yield self.say(
            f"Nobody lays tiles during the deal. You win by laying {size} tiles in melds all at once, and discarding "
            "one."
        )
