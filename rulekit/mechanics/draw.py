"""The classic turn: play, or else draw."""

from collections.abc import Iterator
from math import ceil, inf

from attrs import frozen

from rulekit.base.english import counted
from rulekit.base.errors import Problem, warning
from rulekit.engine import (
    Action,
    Advice,
    Candidate,
    Game,
    ParsedPosition,
    Position,
    Positions,
    Prose,
    Refusal,
    Sentence,
    Slot,
    State,
    TurnRole,
    Wish,
)
from rulekit.language.component import setting
from rulekit.language.expressions import Formula
from rulekit.language.formulas import amount
from rulekit.language.values import Amount, Number, YesNo
from rulekit.language.variables import Scene
from rulekit.rummy.actions import DRAWN_KEY, Draw, Pass, Play, drawn_tile
from rulekit.rummy.search import Search, SolverHints
from rulekit.rummy.seats import BLOCKED, began_with_empty_pool
from rulekit.tiles.looks import take_out
from rulekit.tiles.tile import HIDDEN


@frozen
class DrawOrPlay(Draw):
    """The draw that a player makes in place of a play."""

    def apply(self, game: Game, state: State) -> str | None:
        drawing = game.mechanic(Drawing)
        self.take(game, state, amount(drawing.tiles, Scene(game, state, state.seat)))
        return self.phase if drawing.play_at_once else None

    def take(self, game: Game, state: State, count: int) -> None:
        drawing = game.mechanic(Drawing)
        state.draw(count)
        while drawing.until_can_play and state.pool and count < (drawing.at_most or inf):
            # A view hides the tile that was drawn, so it cannot tell how far the drawing would go.
            if state.rack[-1] == HIDDEN or game.plays(state, Wish()).candidates:
                return
            state.draw(1)
            count += 1


_DRAW = Candidate((DrawOrPlay(),))
_PASS = Candidate((Pass(),))
_PASSES = Slot("passes", 0, key="How many players have just passed in a row.")


@frozen(kw_only=True)
class Drawing(TurnRole, Advice, Positions, Prose, SolverHints):
    name = "draw"
    heading = "A turn"
    phases = {"play": 50}
    actions = (DrawOrPlay, Pass)
    last_resorts = (Draw.verb, Pass.verb)
    declared_state = (_PASSES,)
    keys = {"drawn": DRAWN_KEY}

    tiles: int | Formula = setting(
        "draw.tiles", Amount(1, 20), "If you do not lay any tile in your turn, you draw this many tiles."
    )
    until_can_play: bool = setting(
        "draw.until-can-play", YesNo(), "If yes, a player who draws keeps drawing until they can play.", as_before="no"
    )
    at_most: int | None = setting(
        "draw.at-most",
        Number(1, 500, or_none=True),
        "A player who keeps drawing until they can play stops after this many tiles.",
        as_before="none",
    )
    play_at_once: bool = setting(
        "draw.play-at-once", YesNo(), "If yes, you may lay the last tile that you drew in the same turn."
    )

    def find_warnings(self, game: Game) -> Iterator[Problem]:
        if self.at_most and not self.until_can_play:
            message = "`draw.at-most` has no effect, because a player draws only once"
            yield warning(message, self.places["draw.at-most"], "add `draw.until-can-play: yes`, or remove it")

    def largest_rack(self, game: Game) -> int:
        if self.until_can_play or isinstance(self.tiles, Formula):
            return len(game.tileset.tiles)
        return ceil(len(game.tileset.tiles) / int(game.rules["players"][0])) + self.tiles - 1

    def check(self, game: Game, state: State, action: Action) -> Refusal | None:
        if state.moves and state.did(Draw):
            if isinstance(action, Draw):
                return self.refuse(self.name, "a turn draws only once")
            if isinstance(action, Play) and not self.play_at_once:
                return self.refuse(
                    "draw.play-at-once", "drawing ends the turn, so the tile can be laid only in a later one"
                )
            if isinstance(action, Play) and state.rack[-1] not in action.laid:
                why = f"a play after a draw must lay the tile drawn, {game.tileset.name(state.rack[-1])}"
                return self.refuse("draw.play-at-once", why, tiles=state.rack[-1:])
        elif isinstance(action, Draw) and not state.pool:
            return self.refuse(self.name, "the pool is empty: play or pass")
        elif isinstance(action, Pass) and state.pool:
            return self.refuse(self.name, "while there are tiles in the pool, a player who does not play must draw")
        return None

    def end_turn(self, game: Game, state: State) -> None:
        if began_with_empty_pool(state):
            _PASSES.set(state, 0 if state.did(Play) else _PASSES.get(state) + 1)
            if _PASSES.get(state) >= len(state.seats):
                state.finish(BLOCKED)
        elif _PASSES.get(state):  # the pool has been filled again
            _PASSES.set(state, 0)

    def candidates(self, game: Game, state: State, wish: Wish, so_far: list[Candidate]) -> Iterator[Candidate]:
        if state.phase == Play.phase:
            yield from game.plays(state, wish).candidates
            yield _DRAW if state.pool and not state.did(Draw) else _PASS

    def narrow(self, game: Game, state: State, search: Search) -> None:
        if state.moves and state.did(Draw):
            search.must += (state.rack[-1],)

    def arrange(self, game: Game, state: State, position: ParsedPosition) -> None:
        if tile := drawn_tile(game, state, position):
            state.rack.append(take_out(state.rack, tile))
            state.moves = (DrawOrPlay(),)
            if "pool" in position:  # A position gives the pool as it was before the draw.
                del state.pool[:1]

    def note(self, game: Game, state: State, moves: tuple[Action, ...]) -> Position:
        return {"drawn": game.tileset.name(state.rack[-1])} if state.did(Draw) and not state.ending else {}

    def sentences(self, game: Game) -> Iterator[Sentence]:
        turn = "On your turn, either play or draw. To play, lay one or more tiles from your rack on the table."
        pool = "from the pool (the face-down tiles)."
        if isinstance(self.tiles, int):
            yield self.say(f"{turn} To draw, take {counted(self.tiles, 'tile')} {pool}", "draw.tiles")
        else:
            yield self.say(f"{turn} To draw, take tiles {pool}")
            yield self.say_value("The number of tiles to draw is", self.tiles, "draw.tiles")
        if self.until_can_play:
            limit = f", or until you have drawn {self.at_most}" if self.at_most else ""
            text = f"If you draw, go on drawing one tile at a time until you can play{limit}."
            yield self.say(text, "draw.until-can-play", "draw.at-most")
        which = "A drawn tile"
        if self.play_at_once and (self.tiles != 1 or self.until_can_play):
            which = "The last tile drawn"
        drawn = (
            "may be played at once, alone or with other tiles"
            if self.play_at_once
            else "may not be played in the same turn"
        )
        yield self.say(f"{which} {drawn}.", "draw.play-at-once")
        yield self.say(
            "If the pool is empty and you do not play, you pass. If all players pass in a row, the deal is blocked."
        )
