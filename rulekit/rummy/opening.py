"""A player's first play."""

from collections.abc import Iterator, Mapping
from typing import Protocol

from attrs import frozen

from rulekit.base.english import counted
from rulekit.base.errors import Problem, error, warning
from rulekit.engine import (
    Action,
    BaseMechanic,
    Game,
    Invariants,
    Measures,
    ParsedPosition,
    Position,
    Positions,
    Prose,
    Refusal,
    SeatSlot,
    Sentence,
    Share,
    Slot,
    State,
    Wish,
    per_game,
)
from rulekit.language.component import setting
from rulekit.language.expressions import Formula
from rulekit.language.formulas import amount
from rulekit.language.values import Amount, Choice, Expression
from rulekit.language.variables import Scene, Type, Variable
from rulekit.rummy.actions import Play
from rulekit.rummy.melds import broken, shapes_of
from rulekit.rummy.points import Worth, most_points
from rulekit.rummy.search import Search, SolverHints
from rulekit.rummy.teams import every_seat
from rulekit.rummy.tiles import most_dealt
from rulekit.rummy.turn_order import winning_turn
from rulekit.tiles.memo import memo
from rulekit.tiles.tile import Tile, tiles_of, without

_LONG_AGO = -2  # stands for a turn that is neither the current one nor the one before it
_OPENED = SeatSlot[int | None]("opened", None)  # the turn in which a seat opened
_HIGHEST = Slot(
    "highest-opening",
    0,
    key="The points of the highest opening so far in the deal.",
    variable="the points of the highest opening so far",
)
_NO_LIMIT = 10**9  # so many points that `Opening.worth` never stops early


class OtherOpenings(Protocol):
    """The protocol of a mechanic that gives another way to open than by points."""

    def opens(self, game: Game, state: State, play: Play, holding: Tile | None) -> bool:
        """Return whether a first play needs no points. With `holding`, the melds that open must hold that tile."""
        return False

    def refusal_of_opening(self, game: Game, state: State, play: Play) -> Refusal | None:
        """Return why a first play does not open, if it was meant to open in this mechanic's way."""
        return None


def has_an_opening(game: Game) -> bool:
    """Return whether a variant has rules for a player's first play."""
    return game.has(Opening)


def has_opened(state: State, seat: int) -> bool:
    """Return whether a seat has made its first play. In a variant with no opening, no seat ever has."""
    return seat in _OPENED.given(state)


def opens_in_this_turn(state: State) -> bool:
    """Return whether the seat to move has made its first play in this very turn."""
    return _OPENED.get(state, state.seat) == state.turn


def opened_in_last_turn(state: State, seat: int) -> bool:
    """Return whether the turn that decided the deal was this seat's opening."""
    return _OPENED.get(state, seat) == winning_turn(state).turn


def at_an_empty_table(game: Game, state: State, seat: int, rack: list[Tile], opened: bool) -> State:
    """Return a supposed state in which a seat is to play a rack, the table is empty, and nobody else has opened."""
    supposed = game.suppose(state, Play.phase, seat=seat, rack=rack, table=(), new_turn=True)
    for each in _OPENED.given(state):
        _OPENED.set(supposed, each, None)
    if opened:
        mark_as_opened(supposed, seat)
    return supposed


def mark_as_opened(supposed: State, seat: int) -> None:
    _OPENED.set(supposed, seat, _LONG_AGO)


@per_game
def _custom_worth(game: Game) -> Worth | None:
    """Return the function that `opening.worth` defines, or None if a meld simply counts its points."""
    formula = game.mechanic(Opening).meld_worth
    if formula.text == "points":
        return None
    return memo(lambda meld: max(0, int(formula(Scene(game, subject=meld)))), 1 << 15)


@per_game
def _uses_highest_opening(game: Game) -> bool:
    return game.rules.mentions(_HIGHEST.name)


def _opens_otherwise(game: Game, state: State, play: Play, holding: Tile | None = None) -> bool:
    return any(opens(game, state, play, holding) for opens in game.each(OtherOpenings.opens))


def _can_open(scene: Scene) -> bool:
    state = at_an_empty_table(scene.game, scene.state, scene.seat, scene.state.racks[scene.seat], opened=False)
    return bool(scene.game.plays(state, Wish()).candidates)


def _others_opened(scene: Scene) -> int:
    return len(_OPENED.given(scene.state).keys() - {scene.seat})


@frozen(kw_only=True)
class Opening(BaseMechanic, Invariants, Measures, Positions, Prose, SolverHints):
    name = "opening"
    precedence = 30
    needs = ("melds",)
    heading = "The opening"
    declared_state = (_OPENED, _HIGHEST)
    metrics = {
        "opening_turn": "turns that a player takes to open, counting only their own",
        "never_opened": Share("share of players who never open"),
    }
    keys = {"others-opened": "How many other players have opened. By default all have, unless the table is empty."}
    variables = (
        Variable("seat", "opened", Type.TRUTH, "the player has opened", lambda s: has_opened(s.state, s.seat)),
        Variable("seat", "can-open", Type.TRUTH, "the rack could open", _can_open, reads_rack=True),
        Variable("seat", "others-opened", Type.NUMBER, "the number of other players who have opened", _others_opened),
    )

    points: int | Formula = setting(
        "opening.points",
        Amount(0, 10_000, never=("can-open", "can-play")),
        "Your first melds, called your opening or initial meld, must be worth at least this many points.",
    )
    then: str = setting(
        "opening.then",
        Choice("none", "extend", "free"),
        "In the turn in which you open, you may not change the other melds on the table (none), may add tiles to them "
        "(extend), or may rearrange them (free).",
    )
    meld_worth: Formula = setting(
        "opening.worth",
        Expression("meld"),
        "Each meld counts this many points towards your opening.",
        as_before="points",
    )

    def needed(self, game: Game, state: State) -> int:
        """Return the points that the seat to move needs in order to open."""
        return amount(self.points, Scene(game, state, state.seat))

    def _most_needed(self, game: Game) -> int:
        """Return the most points that any seat needs, or 0 if that is not known before the deal."""
        if isinstance(self.points, Formula) and not self.points.uses <= {"seat", "team", "players"}:
            return 0
        return max(amount(self.points, scene) for scene in every_seat(game))

    def find_warnings(self, game: Game) -> Iterator[Problem]:
        rules = game.rules
        tiles = game.tileset
        dealt = most_dealt(game)
        points = 0 if _custom_worth(game) else self._most_needed(game)
        joker_value = max(map(tiles.value, tiles.faces), default=0)  # a joker may stand for the best tile
        values = sorted((tiles.value(tile) or joker_value for tile in tiles.tiles), reverse=True)
        place, *_ = rules.latest_first(self.places["opening.points"], rules.settings["tiles.numbers"].place)
        largest = game.turn_role.largest_rack(game)
        most_ever = sum(values[:largest])
        most_as_dealt = sum(values[:dealt])
        if points > most_ever:
            message = f"no rack can reach an opening of {points}: at best its {largest} tiles make {most_ever}"
            yield Problem(message, place, "lower `opening.points`")
        elif points > most_as_dealt:
            message = f"no rack can reach an opening of {points} as it is dealt: at best it makes {most_as_dealt}"
            yield warning(message, place, "lower `opening.points`, unless players are meant to draw for many turns")
        if self.then == "free" and rules["table.rearrange"] != "free":
            message = f"`opening.then: free` has no effect, because `table.rearrange` is {rules['table.rearrange']}"
            related = (rules.settings["table.rearrange"].place,)
            yield warning(message, self.places["opening.then"], "remove it", related)

    def check(self, game: Game, state: State, action: Action) -> Refusal | None:
        if not isinstance(action, Play) or has_opened(state, state.seat):
            return None
        shapes = shapes_of(game)
        if self.then == "none" and action.gone:
            why = f"{shapes.text(action.gone[0])} was changed, but an opening is new melds from the rack alone"
            return self.refuse("opening.then", why, melds=action.gone)
        if self.then == "extend" and (meld := broken(shapes, action, "extend")):
            why = f"{shapes.text(meld)} was broken up, but on the opening turn melds may only be added to"
            return self.refuse("opening.then", why, melds=[meld])
        if _opens_otherwise(game, state, action):
            return None
        needed = self.needed(game, state)
        worth = self.worth(game, action, needed)
        if worth >= (needed or 1):
            return None
        for refusal_of_opening in game.each(OtherOpenings.refusal_of_opening):
            if refusal := refusal_of_opening(game, state, action):
                return refusal
        if not worth and _custom_worth(game):
            counts = f"a meld counts {self.meld_worth.in_words}"
            return self.refuse("opening.worth", f"an opening needs a meld from the rack alone that counts: {counts}")
        if not worth:
            return self.refuse("opening.points", "an opening needs a new meld from the rack alone")
        why = f"the opening is worth {worth} points, but needs {needed}"
        return self.refuse("opening.points", why, melds=action.new)

    def is_met(self, game: Game, state: State, play: Play, holding: Tile | None = None) -> bool:
        """Return whether a first play is enough to open. With `holding`, one meld that counts must hold that tile."""
        needed = self.needed(game, state)
        return _opens_otherwise(game, state, play, holding) or self.worth(game, play, needed, holding) >= (needed or 1)

    def worth(self, game: Game, play: Play, needed: int, holding: Tile | None = None) -> int:
        """Return what a play is worth as an opening. The count may stop as soon as it reaches `needed`.

        With `holding`, one of the melds that count must hold that tile.
        """
        worth_of = _custom_worth(game) or shapes_of(game).worth
        if self.then == "none":
            return sum(map(worth_of, play.new))
        melds = play.new
        if self.then == game.rules["table.rearrange"] == "free":
            melds = list(shapes_of(game).melds(play.laid, play.jokers)) * game.tileset.copies
        if holding is None:
            return most_points(worth_of, melds, play.laid, needed or 1)
        best = 0
        for first in dict.fromkeys(melds):
            tiles = tiles_of([first])
            if holding in tiles and not without(tiles, play.laid):
                others = without(melds, [first])
                left = without(play.laid, tiles)
                best = max(best, worth_of(first) + most_points(worth_of, others, left, needed - worth_of(first)))
        return best

    def observe(self, game: Game, state: State, action: Action) -> None:
        if isinstance(action, Play) and not has_opened(state, state.seat):
            _OPENED.set(state, state.seat, state.turn)
            if _uses_highest_opening(game) and not _opens_otherwise(game, state, action):
                _HIGHEST.set(state, max(_HIGHEST.get(state), self.worth(game, action, _NO_LIMIT)))

    def narrow(self, game: Game, state: State, search: Search) -> None:
        if has_opened(state, state.seat):
            return
        if self.then == "none" or (self.then == "extend" and not search.table):
            search.rearrange = "closed"
        elif self.then == "extend" and search.rearrange == "free":
            search.rearrange = "extend"
        search.opening = self.needed(game, state) or 1
        search.opening_worth = _custom_worth(game)

    def arrange(self, game: Game, state: State, position: ParsedPosition) -> None:
        if position.get("opened", True):
            _OPENED.set(state, state.seat, _LONG_AGO)
        others = without(state.seats, [state.seat])
        usual = len(others) if state.table else 0
        count = position.number("others-opened", usual)
        is_table_known = "players" in position or "others" in position
        most = len(others) if is_table_known else game.rules["players"][-1] - 1
        if count > most:
            raise error(
                f"`others-opened` is {count}, but the player has {counted(most, 'opponent')} at most",
                key="others-opened",
            )
        for seat in others[:count]:
            _OPENED.set(state, seat, _LONG_AGO)

    def note(self, game: Game, state: State, moves: tuple[Action, ...]) -> Position:
        keys: dict[str, object] = {"opened": has_opened(state, state.seat)}
        if game.rules.mentions("others-opened"):
            keys["others-opened"] = _others_opened(Scene(game, state, state.seat))
        return keys

    def measure(self, game: Game, state: State) -> Mapping[str, float]:
        players = len(state.seats)
        turns = [turn // players + 1 for turn in _OPENED.given(state).values() if turn is not None]
        metrics = {}
        if turns:
            metrics["opening_turn"] = sum(turns) / len(turns)
        metrics["never_opened"] = 1 - len(turns) / players
        return metrics

    def deal_faults(self, game: Game, state: State) -> Iterator[str]:
        if bool(state.table) != bool(_OPENED.given(state)):
            yield "there are tiles on the table if, and only if, someone has opened"

    def show(self, game: Game, state: State) -> Iterator[str]:
        if not has_opened(state, state.seat):
            needed = self.needed(game, state)
            yield "Not opened yet" + (f": new melds must reach {counted(needed, 'point')}" if needed else "")

    def sentences(self, game: Game) -> Iterator[Sentence]:
        text = "Your first play is the opening: one or more new melds from your rack alone"
        if isinstance(self.points, Formula):
            yield self.say(f"{text}.")
            yield self.say_value("The number of points that the opening needs is", self.points, "opening.points")
        else:
            worth = f"worth {counted(self.points, 'point')} or more" if self.points else "of any value"
            yield self.say(f"{text}, {worth}.", "opening.points")
        if _custom_worth(game):
            yield self.say_value("In the opening, a meld is worth", self.meld_worth, "opening.worth")
        elif self.points:
            counts = "has its usual value" if game.tileset.values else "is worth its number"
            joker = ", and a joker is worth the tile that it stands for" if game.tileset.jokers else ""
            yield self.say(f"In the opening, a tile {counts}{joker}.")
        rest = {
            "none": "In the turn in which you open, you may not change the melds already on the table.",
            "extend": "After opening, you may add to melds on the table in the same turn.",
            "free": "After opening, you may go on playing in the same turn.",
        }
        yield self.say(rest[self.then], "opening.then")
