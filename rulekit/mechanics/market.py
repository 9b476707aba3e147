"""Face-up tiles, from which a player may draw in place of the pool."""

from collections.abc import Iterator
from itertools import chain

from attrs import frozen

from rulekit.base.english import counted
from rulekit.base.errors import error
from rulekit.engine import (
    Action,
    Advice,
    BaseMechanic,
    Candidate,
    Game,
    Key,
    Line,
    ParsedPosition,
    Positions,
    Prose,
    Refusal,
    Sentence,
    State,
    Wish,
    Zone,
)
from rulekit.language.component import setting
from rulekit.language.values import Number
from rulekit.language.variables import Type, Variable
from rulekit.mechanics.draw import DrawOrPlay
from rulekit.rummy.melds import shapes_of
from rulekit.rummy.opening import has_opened
from rulekit.rummy.racks import promises
from rulekit.tiles.tile import HIDDEN, Tile, bare, is_wild, without

_MARKET = Zone("market", key=Key("The face-up tiles.", label="Market"), variable="the tiles of the market")
# What a market tile is worth to a bot. A draw from the pool is worth 0, and laying a tile is worth 1.
_MAKES_A_MELD = 0.8
_FITS_THE_TABLE = 0.6
_UNWANTED = -0.1
_WORTH_PER_USEFULNESS = 0.05  # `promises` rates how useful a tile is to a rack
_LEAST_USEFULNESS = 1.5  # a tile that is less useful is unwanted


@frozen
class MarketDraw(DrawOrPlay):
    """A draw from the market. It has the same verb as any other draw, so every rule on drawing holds for it."""

    usage = "draw [TILE]: take that tile from the market, or else one from the pool"

    tile: Tile

    @classmethod
    def read(cls, game: Game, state: State, argument: str) -> DrawOrPlay:  # type: ignore[override]
        return cls(bare(game.notation.tile(argument))) if argument else DrawOrPlay()

    def argument(self, game: Game) -> str:
        return game.tileset.name(self.tile)

    def shows(self, state: State) -> tuple[tuple[Tile, ...], tuple[Tile, ...]]:
        return (), (self.tile,)

    def take(self, game: Game, state: State, count: int) -> None:
        state.draw(count - 1)
        state.rack.append(self.tile)
        _MARKET.set(state, tuple(without(_MARKET.get(state), [self.tile])))
        game.mechanic(Market).fill(state)
        state.count("market_draws")


@frozen(kw_only=True)
class Market(BaseMechanic, Advice, Positions, Prose):
    name = "market"
    precedence = 42
    needs = ("draw", "melds")
    heading = "A turn"
    actions = (MarketDraw,)
    declared_state = (_MARKET,)
    metrics = {"market_draws": "tiles taken from the market in a deal"}
    variables = (
        Variable(
            "draw", "face-up", Type.TRUTH, "the tile is from the market", lambda s: isinstance(s.subject, MarketDraw)
        ),
    )

    size: int = setting(
        "market.tiles",
        Number(1, 20),
        "This many tiles lie face up beside the pool, and a player who draws may choose one of them.",
    )

    def set_up(self, game: Game, state: State) -> None:
        self.fill(state)

    def fill(self, state: State) -> None:
        missing = min(self.size - len(_MARKET.get(state)), len(state.pool))
        _MARKET.set(state, (*_MARKET.get(state), *(state.pool.pop() for _ in range(missing))))

    def check(self, game: Game, state: State, action: Action) -> Refusal | None:
        if isinstance(action, MarketDraw) and action.tile not in _MARKET.get(state):
            why = f"the market does not hold {game.tileset.name(action.tile)}"
            return self.refuse("market.tiles", why, tiles=[action.tile])
        return None

    def candidates(self, game: Game, state: State, wish: Wish, so_far: list[Candidate]) -> Iterator[Candidate]:
        if any(isinstance(each.actions[0], DrawOrPlay) for each in so_far):
            for tile in dict.fromkeys(_MARKET.get(state)):
                if tile != HIDDEN:
                    yield Candidate((MarketDraw(tile),), _worth(game, state, tile))

    def arrange(self, game: Game, state: State, position: ParsedPosition) -> None:
        given = len(_MARKET.get(state))
        if given > self.size:
            message = f"`market` has {given} tiles, but `market.tiles` is {self.size}"
            raise error(message, fix=f"give {self.size} at most", key="market")

    def show(self, game: Game, state: State) -> Iterator[str | Line]:
        if state.pool:
            yield "Market: ", _MARKET.get(state)

    def sentences(self, game: Game) -> Iterator[Sentence]:
        market = f"Turn up {counted(self.size, 'tile')} from the pool. These are the market."
        use = "When you draw, you may take a tile from the market instead. Turn up another in its place."
        yield self.say(f"{market} {use}", "market.tiles")
        yield self.say("Once the pool is empty, the market is closed.", ours=True)


def _worth(game: Game, state: State, tile: Tile) -> float:
    """Return what taking a tile from the market is worth to a bot."""
    shapes = shapes_of(game)
    rack = set(state.rack)
    if is_wild(tile) or (tile not in rack and shapes.could_hold(tile, rack, 0)):
        return _MAKES_A_MELD
    if has_opened(state, state.seat) and tile in chain(*map(shapes.takes, state.table)):
        return _FITS_THE_TABLE
    usefulness = 0 if tile in rack else promises(game)(tile, rack)
    return _WORTH_PER_USEFULNESS * usefulness if usefulness >= _LEAST_USEFULNESS else _UNWANTED
