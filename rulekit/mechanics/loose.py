"""Tiles that lie face up beside the melds, and that any player may use in a play."""

from collections.abc import Iterator
from itertools import chain, combinations
from typing import Self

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
    Offer,
    ParsedPosition,
    Position,
    Positions,
    Prose,
    Purpose,
    Refusal,
    Sentence,
    Slot,
    State,
    Wish,
    Zone,
)
from rulekit.language.component import setting
from rulekit.language.syntax import Statement
from rulekit.language.values import Number
from rulekit.rummy.actions import Play
from rulekit.rummy.opening import has_an_opening, has_opened
from rulekit.rummy.search import Search, Solve, SolverHints, SolverPlans
from rulekit.rummy.sums import TILES_LAID, Limit
from rulekit.tiles.looks import lacking, take_out
from rulekit.tiles.tile import Tile, bare, without

_LOOSE = Zone(
    "loose", key=Key("The loose tiles on the table.", Purpose.SUPPLY, "Loose tiles"), variable="the loose tiles"
)
_PICKED = Slot[tuple[Tile, ...]](
    "picked", (), lasts_a_turn=True, key="The tiles of the rack that were loose, and must be laid in this turn."
)


@frozen
class Pick(Action):
    """The action of taking loose tiles into the hand, for the play that must follow."""

    verb = "pick"
    usage = "pick TILES: take up loose tiles, which you must then lay with tiles of your own"

    tiles: tuple[Tile, ...]

    @classmethod
    def read(cls, game: Game, state: State, argument: str) -> Self:
        tiles = game.notation.tiles(argument)
        if not tiles:
            raise error("`pick` needs the tiles to take up")
        return cls(tuple(map(bare, tiles)))

    def argument(self, game: Game) -> str:
        return game.tileset.text(self.tiles)

    def shows(self, state: State) -> tuple[tuple[Tile, ...], tuple[Tile, ...]]:
        return (), self.tiles

    def apply(self, game: Game, state: State) -> str:
        loose = list(_LOOSE.get(state))
        state.rack[:0] = [take_out(loose, tile) for tile in self.tiles]  # a tile that was just drawn stays last
        _LOOSE.set(state, tuple(loose))
        _PICKED.set(state, _PICKED.get(state) + self.tiles)
        state.count("loose_laid", len(self.tiles))
        return self.phase


@frozen(kw_only=True)
class LooseTiles(BaseMechanic, Advice, Positions, Prose, SolverHints, SolverPlans):
    name = "loose"
    precedence = 47
    needs = ("melds",)
    heading = "A turn"
    actions = (Pick,)
    declared_state = (_LOOSE, _PICKED)
    keys = {
        "pick": Key("The loose tiles that the player takes up. By default, those that `after` needs.", Purpose.LEAD_UP)
    }
    metrics = {"loose_laid": "loose tiles laid in a deal"}

    size: int = setting(
        "table.loose",
        Number(0, 6),
        "This many single tiles lie face up on the table, and any player may use them in a play.",
        as_before="0",
    )

    @classmethod
    def is_implied_by(cls, statement: Statement) -> bool:
        return (statement.kind, statement.name) == ("setting", "table.loose")

    def set_up(self, game: Game, state: State) -> None:
        _LOOSE.set(state, tuple(state.pool.pop() for _ in range(min(self.size, len(state.pool)))))

    def check(self, game: Game, state: State, action: Action) -> Refusal | None:
        if isinstance(action, Pick):
            if missing := lacking(action.tiles, _LOOSE.get(state)):
                return self.refuse("table.loose", f"no loose tile is {game.tileset.text(missing)}", tiles=missing)
            if has_an_opening(game) and not has_opened(state, state.seat):
                return self.refuse("table.loose", "only a player who has opened may use the loose tiles")
            return None
        picked = _PICKED.get(state)
        is_before_the_draw = state.phase != Play.phase  # a position gives `picked` from the start of its turn
        if not picked or is_before_the_draw or state.did(Play):
            return None
        laid = action.laid if isinstance(action, Play) else []
        if unlaid := without(picked, laid):
            why = f"{game.tileset.text(unlaid)} was loose, and must be laid in this turn"
            return self.refuse("table.loose", why, tiles=unlaid)
        if len(laid) == len(picked):
            return self.refuse("table.loose", "a play lays at least one tile from the rack")
        return None

    def narrow(self, game: Game, state: State, search: Search) -> None:
        if picked := _PICKED.get(state):
            search.must += picked
            search.limits += (Limit(TILES_LAID, low=len(picked) + 1),)

    def solve(self, game: Game, state: State, search: Search, solve: Solve) -> Offer:
        """Return the best play. Its gain counts only the player's own tiles, and not the loose ones."""
        picked = _PICKED.get(state)
        offer = solve(search)
        if not picked:
            return offer
        loose_gain = len(picked) if search.goal == "tiles" else game.tileset.worth(picked)
        own = (each._replace(gain=each.gain - loose_gain, worth=each.worth - loose_gain) for each in offer.candidates)
        return offer._replace(candidates=tuple(own))

    def candidates(self, game: Game, state: State, wish: Wish, so_far: list[Candidate]) -> Iterator[Candidate]:
        """Yield the best play of a rack that holds all the loose tiles too, if it uses some of them."""
        loose = _LOOSE.get(state)
        if not loose or _PICKED.get(state) or game.judge(state, Pick(loose)):
            return
        with_all = game.suppose(state, state.phase, rack=[*loose, *state.rack])
        for best in game.plays(with_all, wish).candidates:
            (play,) = best.actions
            assert isinstance(play, Play)
            needed = without(play.laid, state.rack)
            spare = list(loose)
            pick = Pick(tuple(take_out(spare, tile) for tile in needed))
            if needed and not game.judge(state, pick):
                having_picked = game.after(state, [pick])
                if not having_picked.ending:
                    plays = game.plays(having_picked, wish).candidates
                    yield from (each._replace(actions=(pick, *each.actions)) for each in plays)

    def weigh(self, game: Game, state: State, candidate: Candidate) -> Candidate | None:
        return None if self.check(game, state, candidate.actions[0]) else candidate

    def act(self, game: Game, state: State, position: ParsedPosition) -> Action | None:
        if state.phase != Pick.phase or state.did(Pick):
            return None
        if "pick" in position:
            return Pick(position.tiles("pick"))
        if "after" not in position:
            return None
        new = lacking(map(bare, chain(*position.steps[-1])), map(bare, chain(*state.table, state.rack)))
        needed = without(new, lacking(new, _LOOSE.get(state)))
        return Pick(tuple(needed)) if needed else None

    def approaches(self, game: Game, state: State, position: ParsedPosition) -> Iterator[Position]:
        if "pick" in position:
            return
        loose = _LOOSE.get(state)
        for size in range(1, len(loose) + 1):
            yield from ({"pick": game.tileset.text(tiles)} for tiles in combinations(loose, size))

    def show(self, game: Game, state: State) -> Iterator[Line]:
        if _LOOSE.get(state):
            yield "Loose: ", _LOOSE.get(state)
        if _PICKED.get(state) and not state.did(Play):
            yield "You took up ", _PICKED.get(state), ": lay them in this turn"

    def sentences(self, game: Game) -> Iterator[Sentence]:
        if not self.size:
            return
        text = f"Turn up {counted(self.size, 'tile')} from the pool. They lie loose on the table, and are not replaced."
        yield self.say(text, "table.loose")._replace(heading="Setting up")
        who = "Once you have opened, you" if has_an_opening(game) else "You"
        yield self.say(f"{who} may use loose tiles in a play, together with at least one of your own.", "table.loose")
