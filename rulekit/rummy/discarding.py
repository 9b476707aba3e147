"""Turns that draw or take a discard, play or not, and then discard."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import ClassVar

from attrs import evolve, frozen

from rulekit.base.english import counted
from rulekit.engine import (
    Action,
    Advice,
    Candidate,
    Game,
    IllegalAction,
    Key,
    Line,
    ParsedPosition,
    Position,
    Positions,
    Prose,
    Purpose,
    Refusal,
    Sentence,
    State,
    TurnRole,
    Wish,
)
from rulekit.engine.declared import Declared
from rulekit.language.component import setting
from rulekit.language.values import Choice, Number
from rulekit.language.variables import Scene, Type, Variable
from rulekit.rummy.actions import DRAWN_KEY, Draw, Pass, Play, TableChange, has_played, refusal_if_lacking
from rulekit.rummy.discard_actions import (
    NOTHING,
    RIVER,
    TAKEN,
    Discard,
    DrawFirst,
    Drawn,
    KeepAll,
    Stop,
    Take,
)
from rulekit.rummy.melds import shapes_of
from rulekit.rummy.opening import at_an_empty_table, has_opened, mark_as_opened
from rulekit.rummy.racks import WholeHands, promises
from rulekit.rummy.search import Search, SolverHints
from rulekit.rummy.seats import OUT
from rulekit.rummy.sums import Objection
from rulekit.rummy.turn_order import winning_turn
from rulekit.tiles.looks import as_seen, lacking
from rulekit.tiles.tile import JOKER, Tile, in_rack_order, is_wild, number, without

# Bonuses for keeping a tile, which are added to its value from `promises`.
_IN_A_MELD = 9
_FITS_THE_TABLE = 1

_DRAW = Candidate((DrawFirst(),))
_STOP = Candidate((Stop(),))
_PASS = Candidate((Pass(),))


def tiles_in_melds(game: Game, state: State, rack: list[Tile]) -> list[Tile]:
    """Return the largest set of a rack's tiles that make melds by themselves."""
    alone = at_an_empty_table(game, state, state.seat, rack, opened=True)
    plays = [play for candidate in game.plays(alone, Wish()).candidates for play in candidate.actions]
    return [tile for play in plays if isinstance(play, Play) for tile in play.laid]


def joker_discarded(scene: Scene) -> bool:
    """Return whether the deal was won with a joker as the last discard."""
    return bool(scene.state.ending == OUT and winning_turn(scene.state).moves[-1:] == (Discard(JOKER),))


def _why_no_discard(game: Game, state: State) -> Refusal | None:
    """Return the refusal of the rack's last tile, if every tile of the rack is refused as a discard."""
    refusal = None
    for tile in state.rack:
        refusal = game.judge(state, Discard(tile))
        if not refusal:
            return None
    if refusal is None:  # the rack is empty
        return None
    return evolve(refusal, why=f"this would leave no tile to discard: {refusal.why}")


def _deepest(state: State, take: Take) -> Tile:
    """Return the oldest of the discards that a take would take."""
    return RIVER.get(state)[-take.count]


def _fits_the_table(scene: Scene) -> bool:
    shapes = shapes_of(scene.game)
    tile = scene.subject.tile
    taking = (meld for meld in scene.state.table if tile in shapes.takes(meld))
    return any(len(meld) < shapes.kind_of(meld).sizes[-1] for meld in taking)


def _frees_a_joker(scene: Scene) -> bool:
    stands_for = shapes_of(scene.game).stands_for
    jokers = [(meld, tile) for meld in scene.state.table for tile in meld if is_wild(tile)]
    return any(scene.subject.tile in stands_for(meld, joker) for meld, joker in jokers)


@frozen(kw_only=True)
class Discarding(TurnRole, Advice, Positions, Prose, SolverHints):
    """The base of a turn in which a player draws or takes discards, may play, and then discards."""

    needs: ClassVar[tuple[str, ...]] = ("melds", "opening")
    heading = "A turn"
    phases = {"draw": 10, "play": 50, "discard": 90}
    actions: ClassVar[tuple[type[Action], ...]] = (DrawFirst, Take, Stop, Pass, Discard)
    last_resorts = (Draw.verb, Stop.verb, Pass.verb)
    declared_state: ClassVar[tuple[Declared, ...]] = (RIVER, TAKEN)
    keys = {
        "take": Key(
            "How many of the newest discards the player takes. If it is 0, the rack includes the tile that was drawn.",
            Purpose.LEAD_UP,
        ),
        "drawn": DRAWN_KEY,
        "discard": Key("The tile that the player discards.", Purpose.ACTION | Purpose.RACK_TILE),
    }
    results = ("take",)
    result_labels = {"take": "discards taken"}
    variables: ClassVar[tuple[Variable, ...]] = (
        Variable("take", "depth", Type.NUMBER, "the number of tiles taken", lambda s: s.subject.count),
        Variable("take", "tile", Type.TILE, "the tile", lambda s: _deepest(s.state, s.subject)),
        Variable("discard", "joker", Type.TRUTH, "it is a joker", lambda s: s.game.tileset.is_wild(s.subject.tile)),
        Variable("discard", "number", Type.NUMBER, "its number", lambda s: number(as_seen(s.subject.tile))),
        Variable("discard", "fits", Type.TRUTH, "it could be added to a meld on the table", _fits_the_table),
        Variable("discard", "frees-joker", Type.TRUTH, "it could replace a joker on the table", _frees_a_joker),
        Variable("discard", "tile", Type.TILE, "the tile", lambda s: s.subject.tile),
        Variable("loss", "joker-discarded", Type.TRUTH, "the last discard was a joker", joker_discarded),
    )
    label: ClassVar[str]

    turned_up: int = setting(
        "discards.turned-up",
        Number(0, 20),
        "At the start of a deal, this many tiles are turned face up from the pool as the first discards.",
    )
    last: str = setting(
        "discards.last",
        Choice("optional", "required"),
        "This says whether you must discard your last tile to go out, or may lay all your tiles instead.",
        as_before="optional",
    )

    def takes(self, game: Game, state: State, wish: Wish) -> Iterator[Candidate]:
        """Yield the ways to take discards. Each is worth the tiles that it sheds beyond what a draw would."""
        raise NotImplementedError

    def gather(self, state: State) -> list[Tile]:
        """Take up all the discards, and return them."""
        tiles = list(RIVER.get(state))
        RIVER.set(state, ())
        return tiles

    def set_up(self, game: Game, state: State) -> None:
        RIVER.set(state, tuple(state.pool.pop() for _ in range(min(self.turned_up, len(state.pool)))))

    def check(self, game: Game, state: State, action: Action) -> Refusal | None:
        if isinstance(action, Discard):
            return refusal_if_lacking(self, game, state.rack, [action.tile])
        row = RIVER.get(state)
        if isinstance(action, Take) and not 0 < action.count <= len(row):
            return self.refuse(self.name, f"{action.count} cannot be taken from {counted(len(row), 'discard')}")
        if isinstance(action, Draw) and not state.pool:
            return self.refuse(self.name, "the pool is empty: take a discard, or stop")
        if isinstance(action, Stop) and state.pool:
            return self.refuse(self.name, "a turn begins with a draw or a take while there are tiles in the pool")
        if isinstance(action, KeepAll) and not _why_no_discard(game, state):
            return self.refuse(self.name, "a turn ends with a discard, if the rules allow one")
        if isinstance(action, Pass):
            refusal = _why_no_discard(game, game.suppose(state, Discard.phase))
            return refusal if refusal and game.plays(state, Wish()).candidates else None
        return self._dead_end(game, state, action) if isinstance(action, Play) else None

    def _dead_end(self, game: Game, state: State, play: Play) -> Refusal | None:
        """Return a refusal if a play leaves no legal discard. It may empty the rack if the last discard is optional."""
        later = game.suppose(state, Discard.phase, rack=without(state.rack, play.laid) + play.taken, table=play.after)
        if not later.rack and self.last == "required":
            return self.refuse("discards.last", "this would leave no tile to discard: even the last turn ends with one")
        refusal = _why_no_discard(game, later)
        if refusal and not has_opened(state, state.seat):  # a rule may allow more discards once the play has opened
            mark_as_opened(later, later.seat)
            return _why_no_discard(game, later)
        return refusal

    def can_play_instead(self, game: Game, state: State, action: Action) -> bool:
        """Return whether a play can be reached without this action. To avoid a draw, the player must take."""
        if not isinstance(action, Draw | Stop):
            return True
        for candidate in self.takes(game, state, Wish()):
            with suppress(IllegalAction):
                having_taken = game.after(state, candidate.actions[:1])
                if game.plays(having_taken, Wish()).candidates:
                    return True
        return False

    def narrow(self, game: Game, state: State, search: Search) -> None:
        def objection(change: TableChange) -> Objection | None:
            is_dead_end = isinstance(change, Play) and self._dead_end(game, state, change)
            return Objection(by_tiles=True) if is_dead_end else None

        search.objectors += (objection,)

    def candidates(self, game: Game, state: State, wish: Wish, so_far: list[Candidate]) -> Iterator[Candidate]:
        if state.phase == Take.phase:
            yield _DRAW if state.pool else _STOP
            yield from self.takes(game, state, wish)
        elif state.phase == Play.phase:
            yield from game.plays(state, wish).candidates
            if not game.judge(state, Pass()):
                yield _PASS
        elif state.phase == Discard.phase and _why_no_discard(game, state):
            yield Candidate((KeepAll(),))
        elif state.phase == Discard.phase:
            yield from self._discards(game, state)

    def _discards(self, game: Game, state: State) -> Iterator[Candidate]:
        """Yield each discard. The best is a high tile with no partners that the next player cannot add to the table."""
        rack = state.rack
        if game.provider(WholeHands):  # that mechanic says what each discard is worth
            yield from (Candidate((Discard(tile),)) for tile in dict.fromkeys(rack))
            return
        spare = rack if has_opened(state, state.seat) else without(rack, tiles_in_melds(game, state, rack))
        fitting = {*chain(*map(shapes_of(game).takes, state.table))}
        held = dict.fromkeys(rack)
        rate = promises(game)
        for tile in held:
            usefulness = rate(tile, held) / rack.count(tile)
            if tile not in spare:
                usefulness += _IN_A_MELD
            if tile in fitting:
                usefulness += _FITS_THE_TABLE
            yield Candidate((Discard(tile),), number(tile) / 1000 - usefulness)

    def act(self, game: Game, state: State, position: ParsedPosition) -> Action | None:
        if state.phase == Take.phase:
            count = position.number("take")
            return Take(count) if count else Drawn()
        if state.phase == Play.phase:
            makes_a_meld = "after" in position and Play.through(state.table, position.steps).new
            return Pass() if "discard" in position and not makes_a_meld else None
        return Discard.read(game, state, position["discard"]) if "discard" in position else None

    def note(self, game: Game, state: State, moves: tuple[Action, ...]) -> Position:
        if has_played(state):  # what was taken lies on the table or the rack
            return {"river": game.tileset.text(RIVER.get(state))}
        keys: dict[str, object] = {"river": game.tileset.text(RIVER.get(state) + TAKEN.get(state))}
        if TAKEN.get(state):
            keys |= {
                "rack": game.tileset.text(in_rack_order(lacking(state.rack, TAKEN.get(state)))),
                "take": len(TAKEN.get(state)),
            }
        elif state.moves and moves[-1:] == (Pass(),):  # the pass ended the deal, so no discard shows that it drew
            keys["take"] = 0
        last = moves[-1] if moves else None
        if isinstance(last, Discard):
            keys["discard"] = last.argument(game)
        elif isinstance(last, KeepAll):
            keys["discard"] = NOTHING
        return keys

    def approaches(self, game: Game, state: State, position: ParsedPosition) -> Iterator[Position]:
        if "take" not in position:
            yield from ({"take": count} for count in range(1, len(RIVER.get(state)) + 1))

    def report(self, game: Game, before: State, after: State, position: ParsedPosition) -> Position:
        return {"take": position.number("take")}

    def show(self, game: Game, state: State) -> Iterator[str | Line]:
        yield f"{self.label}: ", RIVER.get(state) or "empty"

    def last_discard_sentence(self) -> Sentence:
        if self.last == "required":
            return self.say("To go out, you must discard your last tile.", "discards.last")
        return self.say("You may go out by laying your last tile or by discarding it.")
