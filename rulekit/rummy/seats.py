"""Who sits at the table, whose turn comes next, and when the turns stop."""

from collections.abc import Iterable, Iterator, Mapping
from random import Random

from attrs import frozen

from rulekit.base.english import listed
from rulekit.base.errors import error
from rulekit.engine import (
    Action,
    BaseMechanic,
    Game,
    Key,
    Measures,
    ParsedPosition,
    Position,
    Positions,
    Prose,
    Purpose,
    Sentence,
    Share,
    Slot,
    State,
    per_game,
)
from rulekit.engine.position import whole_number
from rulekit.language.component import Component, setting
from rulekit.language.expressions import Formula, Vocabulary
from rulekit.language.syntax import Statement
from rulekit.language.values import Choice, Number, Range
from rulekit.language.variables import Scene, Type, Variable
from rulekit.rummy.house_rules import Condition, Conditions
from rulekit.rummy.teams import player_counts
from rulekit.rummy.turn_order import HAS_LEFT, seat_after, step_of
from rulekit.tiles.tile import Tile

CUT_OFF, BLOCKED, OUT = "cut off", "blocked", "out"
_MORE_TURNS_THAN_PEOPLE_PLAY = 300
_DRY_SINCE = Slot[int | None]("dry since", None)  # the first turn that began with an empty pool


def began_with_empty_pool(state: State) -> bool:
    """Return whether this turn began with an empty pool."""
    return _DRY_SINCE.get(state) is not None


def dry_turns(state: State) -> int:
    """Return how many finished turns began with an empty pool."""
    first = _DRY_SINCE.get(state)
    return 0 if first is None else state.turn - first


def refill_pool(state: State, tiles: Iterable[Tile]) -> None:
    """Shuffle some tiles into the pool. The count of turns with an empty pool starts again."""
    state.pool = state.shuffled([*state.pool, *tiles], ("refill", len(state.history)))
    _DRY_SINCE.set(state, None)


def _round(state: State) -> int:
    """Return the round of the current or coming turn. Once the deal has ended, return that of its last turn."""
    turn = state.turn - 1 if state.ending else state.turn
    return max(0, turn) // len(state.seats) + 1


def first_seat(game: Game, players: int, seed: str) -> int:
    """Return the seat that begins a single deal, or the first deal of a match."""
    if game.rules.values.get("starts") != "highest-tile":
        return 0
    # Ties are drawn again and the tiles go back, so every seat has the same chance, whatever it is then dealt.
    return int(Random(f"{seed}/starts").random() * players)


def given_seats(state: State, position: Position, key: str) -> list[int]:
    """Return the seats that a position lists under a key, counted from 0."""
    numbers = [whole_number(word, key) for word in position.get(key, "").replace(",", " ").split()]
    for number in numbers:
        if not 1 <= number <= len(state.racks):
            raise error(f"there is no seat {number}", fix=f"the seats are 1 to {len(state.racks)}", key=key)
    return [number - 1 for number in numbers]


@per_game
def _counts_rounds(game: Game) -> bool:
    return game.rules.mentions("round") or game.rules.mentions("turns")


@frozen(kw_only=True)
class Seats(BaseMechanic, Conditions, Measures, Positions, Prose):
    """The mechanic `seats`: how many play, whose turn is next, and when a deal ends as blocked or is cut off."""

    name = "seats"
    role = "seats"
    heading = "Players"
    declared_state = (_DRY_SINCE, HAS_LEFT)
    grammar = """
        end: "end" [label] "when" expression
        %extend statement: end
    """
    statements = {"end": "end when dry-turns >= players"}
    metrics = {
        "turns": "turns in a deal, counting all players",
        "blocked": Share("share of deals in which nobody goes out"),
    }
    keys = {
        "round": Key(
            "The round, from 1. By default it is 2, or 1 for an opening on an empty table.", Purpose.CIRCUMSTANCE
        ),
        "turns": "How many turns have been played. By default, those of the rounds before this one.",
        "dry-turns": "How many turns have been played since the pool ran out. By default, none.",
    }
    variables = (
        Variable("seat", "seat", Type.NUMBER, "the player's seat", lambda s: s.seat + 1),
        Variable("seat", "players", Type.NUMBER, "the number of players", lambda s: len(s.state.seats)),
        Variable("seat", "turns", Type.NUMBER, "the number of turns played", lambda s: s.state.turn),
        Variable("seat", "round", Type.NUMBER, "the round", lambda s: _round(s.state)),
        Variable(
            "seat", "dry-turns", Type.NUMBER, "the number of turns since the pool ran out", lambda s: dry_turns(s.state)
        ),
    )

    players: range = setting("players", Range(2, 12), "The game is for this number of players.")
    direction: str = setting(
        "direction", Choice("clockwise", "anticlockwise"), "The players take their turns in this direction."
    )
    starts: str = setting(
        "starts",
        Choice("first-seat", "highest-tile"),
        "The first turn of a deal or a match goes to seat 1 (first-seat), or to the player who draws the highest tile "
        "(highest-tile).",
        as_before="first-seat",
    )
    turn_limit: int = setting(
        "turn-limit",
        Number(1, 100_000),
        "A deal is stopped after this many turns, and is scored as a deal in which nobody went out.",
    )

    @classmethod
    def clause(cls, statement: Statement, vocabulary: Vocabulary, others: Iterable[type[Component]]) -> Formula:
        return vocabulary.formula(statement.parts[0], Type.TRUTH, "seat")

    def conditions(self) -> list[Condition]:
        return [Condition("end", "", rule, rule.place) for rule in self.clauses]

    def begin_turn(self, game: Game, state: State) -> None:
        state.following = seat_after(state, state.seat, step_of(game))
        if not state.pool and not began_with_empty_pool(state):
            _DRY_SINCE.set(state, state.turn)
        if self.clauses and state.history:
            scene = Scene(game, state, state.history[-1].seat)
            if any(rule(scene) for rule in self.clauses):
                state.finish(BLOCKED)
        if state.turn >= self.turn_limit:
            state.finish(CUT_OFF)

    def arrange(self, game: Game, state: State, position: ParsedPosition) -> None:
        if "round" in position or state.table or position.get("opened", True):
            number = position.number("round", 2)
            if not number:
                raise error("there is no round 0", fix="the first round is 1", key="round")
            state.turn = (number - 1) * len(state.seats)
        if "turns" in position:
            state.turn = position.number("turns")
        dry = position.number("dry-turns")
        if dry and state.pool and "pool" in position:
            raise error(f"`dry-turns` is {dry}, but the pool has not run out", fix="leave out `pool`", key="dry-turns")
        if dry:
            state.pool.clear()
        if not state.pool:
            _DRY_SINCE.set(state, state.turn - dry)

    def note(self, game: Game, state: State, moves: tuple[Action, ...]) -> Position:
        keys = {"round": _round(state)} if _counts_rounds(game) else {}
        if game.rules.mentions("turns"):
            keys["turns"] = state.turn
        if dry_turns(state) and game.rules.mentions("dry-turns"):
            keys["dry-turns"] = dry_turns(state)
        return keys

    def measure(self, game: Game, state: State) -> Mapping[str, float]:
        return {"turns": state.turn, "blocked": state.ending == BLOCKED}

    def sentences(self, game: Game) -> Iterator[Sentence]:
        counts = player_counts(game.rules)
        is_a_range = len(counts) > 1 and len(counts) == len(self.players)
        people = f"{counts[0]} to {counts[-1]}" if is_a_range else listed(counts)
        yield self.say(f"{people} people play.", "players")
        first = {
            "first-seat": "Agree on who goes first. That player has seat 1, and the seats are numbered clockwise.",
            "highest-tile": (
                "Each player draws a tile and puts it back. Whoever drew the highest tile goes first. If there is a "
                "tie, draw again."
            ),
        }
        yield self.say(first[self.starts], "starts")
        yield self.say(f"Play goes {self.direction}.", "direction")
        for rule in self.clauses:
            when = "before" if "round" in rule.uses else "after"
            text = f"The deal ends as blocked if, {when} a turn, {rule.in_words}."
            yield Sentence(text, (rule.place,), heading="The end of a deal", formulas=(rule,))
        limit = f"A deal that lasts {self.turn_limit:,} turns is stopped and scored as it stands."
        yield self.say(limit, "turn-limit", small=self.turn_limit >= _MORE_TURNS_THAN_PEOPLE_PLAY)
