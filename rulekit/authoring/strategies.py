"""Hypothesis strategies for any variant. Each takes the `Game` that `rulekit.plugin.game_of(rules)` gives."""

from random import Random
from typing import Any

from hypothesis import assume
from hypothesis import strategies as st

from rulekit.base.errors import RulekitError
from rulekit.engine import Action, Candidate, Game, MatchState, State, Wish
from rulekit.positions.samples import small_turn
from rulekit.positions.states import state_for
from rulekit.rummy.actions import TableChange
from rulekit.rummy.matches import DEAL_NUMBER
from rulekit.rummy.teams import player_counts
from rulekit.rummy.tiles import usual_deals
from rulekit.tiles.tile import Table, Tile, number

__all__ = ["actions", "candidates", "deals", "positions", "tiles", "turns"]


def tiles(game: Game) -> st.SearchStrategy[Tile]:
    return st.sampled_from(sorted(set(game.tileset.tiles)))


def deals(game: Game) -> st.SearchStrategy[State]:
    """Generate a fresh deal, for any allowed number of players.

    Where the rules change with the deal, it may be any deal of a match, and `game.in_deal` gives the game that runs it.
    """
    tables = [(players, number) for players in player_counts(game.rules) for number in usual_deals(game, players)]

    def deal(table: tuple[int, int], seed: int) -> State:
        players, number = table
        return game.deal(players, str(seed), match=MatchState(deal_number=number))

    return st.builds(deal, st.sampled_from(tables), st.integers(0, 9999))


@st.composite
def candidates(draw: st.DrawFn, game: Game, state: State) -> Candidate | None:
    """Generate a candidate for the seat to move, under any `Wish`, or None if the mechanics offer nothing."""
    keep = draw(st.lists(st.sampled_from(state.rack), max_size=2)) if state.rack else []
    wish = Wish(
        keep=tuple(keep), rearrange=not draw(st.booleans()), tidy=draw(st.booleans()), lapses=0.5, effort="little"
    )
    seen = state.seen_by(state.seat)
    offered = game.candidates(seen, wish) or game.candidates(seen, Wish(effort="little"))
    return draw(st.sampled_from(offered)) if offered else None


@st.composite
def actions(draw: st.DrawFn, game: Game, state: State) -> Action:
    """Generate an action of the variant that is well formed, and may or may not be legal."""
    kind = draw(st.sampled_from(list(game.verbs.values())))
    some_tile = tiles(game)
    if state.rack:
        some_tile = st.sampled_from(state.rack) | some_tile
    if issubclass(kind, TableChange):
        offered = []
        if draw(st.booleans()):
            offered = [each.actions[-1] for each in game.plays(state, Wish(effort="little")).candidates]
        table = next((each.after for each in offered if isinstance(each, TableChange)), state.table)
        return kind.between(state.table, draw(_disturbed(game, table, some_tile)))
    for argument in (draw(some_tile.map(game.tileset.name) | st.integers(0, 4).map(str)), "", "1"):
        try:
            return kind.read(game, state, argument)
        except RulekitError:
            continue
    return draw(st.nothing())


@st.composite
def _disturbed(draw: st.DrawFn, game: Game, table: Table, some_tile: st.SearchStrategy[Tile]) -> Table:
    """Generate a table with a tile or a meld added, taken out or moved."""
    melds = [list(meld) for meld in (*table, ())]
    for _ in range(draw(st.integers(1, 2))):
        giver, taker = draw(st.sampled_from(melds)), draw(st.sampled_from(melds))
        change = draw(st.sampled_from(["add", "move", "remove", "clear", "line"]))
        if change == "add":
            taker.append(draw(some_tile))
        elif change == "line":
            faces = game.tileset.faces
            first = draw(st.integers(0, len(faces) - 1))
            rest_of_suit = faces[first :: len(game.tileset.suits)]
            melds[-1] += rest_of_suit[:3]
        elif change == "clear":
            giver.clear()
        elif giver:
            tile = giver.pop(draw(st.sampled_from([0, -1])))
            if change == "move":
                taker.append(tile)
    try:
        return game.read_table(" | ".join(map(game.tileset.text, melds)))
    except RulekitError:
        return table


class _HypothesisRandom(Random):
    """A `Random` whose choices Hypothesis makes, and shrinks towards the first option and away from rare events."""

    def __init__(self, draw: st.DrawFn) -> None:
        super().__init__(0)
        self._draw = draw

    def _below(self, stop: int) -> int:
        return self._draw(st.sampled_from(range(stop)))

    def random(self) -> float:
        return (99 - self._below(100)) / 100

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        options = range(start) if stop is None else range(start, stop, step)
        return options[self._below(len(options))]

    def choice(self, seq: Any) -> Any:
        return seq[self._below(len(seq))]

    def choices(self, population: Any, *_: Any, k: int = 1, **__: Any) -> list[Any]:
        return [self.choice(population) for _ in range(k)]

    def sample(self, population: Any, k: int, *, counts: Any = None) -> list[Any]:
        left = list(population)
        return [left.pop(self._below(len(left))) for _ in range(k)]


def turns(game: Game, most_tiles: int = 12) -> st.SearchStrategy[dict[str, Any]]:
    """Generate a small position with a valid table and an `after` of valid melds. The variant must have melds."""

    @st.composite
    def attempts(draw: st.DrawFn) -> dict[str, Any]:
        return small_turn(game, _HypothesisRandom(draw), most_tiles) or {}

    return attempts().filter(lambda turn: bool(turn) and _is_valid(game, turn))


@st.composite
def positions(draw: st.DrawFn, game: Game, most_tiles: int = 10) -> dict[str, Any]:
    """Generate a small position whose rack is related to its table. The variant must have melds."""
    turn = draw(turns(game, most_tiles - 1))
    game = game.in_deal(turn.get(DEAL_NUMBER, 1))
    used = game.notation.tiles(turn.pop("after"))
    numbers = {number(tile) for tile in used}
    near = [tile for tile in game.tileset.stock if game.tileset.is_wild(tile) or number(tile) in numbers]
    spare = draw(st.lists(st.sampled_from(near), max_size=most_tiles - len(used)))
    position = {**turn, "rack": f"{turn['rack']} {game.tileset.text(spare)}".strip()}
    assume(_is_valid(game, position))
    return position


def _is_valid(game: Game, position: dict[str, Any]) -> bool:
    try:
        state_for(game.parse(position))
    except RulekitError:
        return False
    return True
