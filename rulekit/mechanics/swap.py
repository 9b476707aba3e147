"""A turn that moves tiles between melds, and neither lays nor draws."""

from collections.abc import Iterator

from attrs import frozen

from rulekit.engine import (
    END,
    Action,
    Advice,
    BaseMechanic,
    Candidate,
    Game,
    ParsedPosition,
    Positions,
    Prose,
    Refusal,
    SeatSlot,
    Sentence,
    State,
    Wish,
)
from rulekit.language.component import setting
from rulekit.language.values import YesNo
from rulekit.rummy.actions import TableChange
from rulekit.rummy.melds import Keeping, search_for, shapes_of
from rulekit.rummy.opening import has_opened
from rulekit.rummy.racks import promises
from rulekit.rummy.search import run_search
from rulekit.solver.simple_moves import tables_one_move_away
from rulekit.tiles.tile import JOKER, number, tiles_of, without

_SMALL_RACK = 3  # With this many tiles or fewer, a bot would rather swap than draw.
# What a swap is worth to a bot. A draw is worth 0, and laying a tile is worth 1.
_ENABLES_A_PLAY = 0.4
_TRADES_A_TILE = 0.2
_AVOIDS_A_DRAW = 0.1
_USELESS = -0.1
_SWAPPED = SeatSlot("swapped", False, key="`yes` if the player swapped on their last turn.")


@frozen
class Swap(TableChange):
    verb = "swap"
    usage = "swap TABLE: rearrange the table and lay nothing"

    def is_due(self, state: State) -> bool:
        return not state.moves and self.before == state.table

    def apply(self, game: Game, state: State) -> str:
        super().apply(game, state)
        state.count("swaps")
        state.count("trades", len(self.taken))
        return END


@frozen(kw_only=True)
class Swapping(BaseMechanic, Advice, Positions, Prose):
    name = "swap"
    precedence = 90
    needs = ("melds", "opening")
    heading = "A turn"
    actions = (Swap,)
    metrics = {"swaps": "swaps in a deal", "trades": "swaps in a deal that trade a rack tile"}
    declared_state = (_SWAPPED,)

    trade: bool = setting(
        "swap.trade",
        YesNo(),
        "If yes, in a turn that only moves tiles between melds (a swap), you may also trade one rack tile for one "
        "table tile.",
    )
    unopened: bool = setting(
        "swap.before-opening",
        YesNo(),
        "If yes, you may use a turn only to move tiles between melds (a swap) even before you have opened.",
    )
    running: bool = setting(
        "swap.twice-running",
        YesNo(),
        "If yes, you may use two turns in a row only to move tiles between melds (a swap).",
    )

    def check(self, game: Game, state: State, action: Action) -> Refusal | None:
        if not isinstance(action, Swap):
            return None
        if refusal := self._barred(state):
            return refusal
        if not action.new and not action.gone:
            return self.refuse(self.name, "a swap must leave the table different")
        if traded := action.laid + action.taken:
            if not self.trade:
                return self.refuse(
                    "swap.trade", "a swap neither lays a tile nor takes one from the table", tiles=traded
                )
            if len(action.laid) != 1 or len(action.taken) != 1:
                laid, taken = (game.tileset.text(tiles) or "nothing" for tiles in (action.laid, action.taken))
                why = f"a trade is one rack tile for one table tile, but this lays {laid} and takes {taken}"
                return self.refuse("swap.trade", why, tiles=traded)
            if JOKER in action.taken:
                return self.refuse("swap.trade", "a joker cannot be taken from the table in a trade", tiles=[JOKER])
        return None

    def _barred(self, state: State) -> Refusal | None:
        """Return the refusal of any swap, if the player may not swap in this turn."""
        if not self.unopened and not has_opened(state, state.seat):
            return self.refuse("swap.before-opening", "only a player who has opened may swap")
        if not self.running and _SWAPPED.get(state, state.seat):
            return self.refuse("swap.twice-running", "a player may not swap on two turns in a row")
        return None

    def end_turn(self, game: Game, state: State) -> None:
        _SWAPPED.set(state, state.seat, state.did(Swap))

    def candidates(self, game: Game, state: State, wish: Wish, so_far: list[Candidate]) -> Iterator[Candidate]:
        if state.moves or not wish.rearrange or self._barred(state) or any(each.gain for each in so_far):
            return
        # A bot that may swap on every turn would never draw, so it swaps only to make a play possible.
        spares_a_draw = len(state.rack) <= _SMALL_RACK and bool(state.pool) and not self.running
        if best := self._best_swap(game, state, wish, spares_a_draw):
            yield best
        if self.trade and spares_a_draw:
            yield from self._trades(game, state, wish)

    def _best_swap(self, game: Game, state: State, wish: Wish, spares_a_draw: bool) -> Candidate | None:
        """Return the first legal swap of one move that makes a play possible, or else the first legal one."""
        shapes = shapes_of(game)
        first_legal = None
        for table in tables_one_move_away(shapes, state.table):
            swap = Swap.between(state.table, table)
            if wish.changes is not None and len(swap.gone) > wish.changes:
                continue
            enables_a_play = any(not shapes.takes(meld).isdisjoint(state.rack) for meld in swap.new)
            if enables_a_play:
                if not game.judge(state, swap):
                    return Candidate((swap,), _ENABLES_A_PLAY)
            elif not first_legal and not game.judge(state, swap):
                first_legal = Candidate((swap,), _AVOIDS_A_DRAW if spares_a_draw else _USELESS)
        return first_legal

    def _trades(self, game: Game, state: State, wish: Wish) -> Iterator[Candidate]:
        """Yield the swaps that trade a rack tile for a table tile that is near to it."""
        shapes = shapes_of(game)
        on_table = set(tiles_of(state.table))
        usefulness = promises(game)
        for given in sorted(set(state.rack) - {JOKER}):
            rest = without(state.rack, [given])
            for wanted in sorted(shapes.near(given) & on_table - {given}):
                if abs(number(wanted) - number(given)) <= game.rules["run.min"]:
                    search = search_for(game, state, wish._replace(keep=tuple(rest), goal="tiles"), Swap)
                    search.taken = (wanted,)
                    for found in run_search(game, state, search).candidates:
                        improvement = usefulness(wanted, rest) - usefulness(given, rest)
                        yield Candidate(found.actions, _TRADES_A_TILE + improvement / 10)

    def act(self, game: Game, state: State, position: ParsedPosition) -> Action | None:
        if state.moves or "after" not in position:
            return None
        swap = Swap.through(state.table, position.steps)
        if swap.taken:  # a joker is never traded, but a play may keep one
            is_kept = any(lets_keep(swap.taken) for lets_keep in game.each(Keeping.lets_keep))
            return None if is_kept else swap
        is_a_plain_discard = "discard" in position and not swap.gone
        return None if swap.laid or is_a_plain_discard else swap

    def sentences(self, game: Game) -> Iterator[Sentence]:
        yield self.say(
            "Instead of a normal turn, you may swap: move tiles between the melds on the table, without laying or "
            "drawing. The table must change, and every meld must be valid afterwards. The joker rules apply. If the "
            "pool is empty, a swap counts as a pass."
        )
        yield self.say(f"You {'may' if self.unopened else 'may not'} swap before you open.", "swap.before-opening")
        yield self.say(f"You {'may' if self.running else 'may not'} swap on two turns in a row.", "swap.twice-running")
        if self.trade:
            yield self.say(
                "In a swap you may trade one rack tile for one table tile that is not a joker.", "swap.trade"
            )
