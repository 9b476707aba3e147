"""The tiles, and dealing them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, cast

from attrs import evolve, frozen

from rulekit.base.errors import Problem, counted, error, listed
from rulekit.engine import BaseMechanic, Game, Measures, Prose, Sentence, State, Supplies, per_game
from rulekit.engine.game import overrides
from rulekit.language.component import Component, setting
from rulekit.language.expressions import Formula, Vocabulary
from rulekit.language.formulas import amount
from rulekit.language.syntax import Statement
from rulekit.language.values import Amount, Highest, Names, Number
from rulekit.language.variables import Scene, Type, Variable
from rulekit.rummy.bands import bands
from rulekit.rummy.teams import every_seat, player_counts, seat_scene
from rulekit.tiles.tile import LETTERS, Tile, in_rack_order, number, numbered, suit
from rulekit.tiles.tileset import TileSet

MOST_REDEALS = 1000


def _rack(scene: Scene) -> list[int]:
    return in_rack_order(scene.state.racks[scene.seat])


def _jokers(scene: Scene, tiles: Iterable[Tile]) -> int:
    return len([*filter(scene.game.tileset.is_wild, tiles)])


def _pairs(scene: Scene) -> int:
    rack = _rack(scene)
    return sum(rack.count(tile) // 2 for tile in set(rack))


def other_readers(mechanic: BaseMechanic, game: Game) -> Iterator[BaseMechanic]:
    """Yield the other mechanics that read typed tiles in a way of their own. A game can have only one such way."""
    plain = evolve(game.tileset, names=(), pictures=(), reader=None)
    for other in game.mechanics:
        if other.name == mechanic.name or not overrides(other, Supplies.supply):
            continue
        if cast(Supplies, other).supply(plain).reader:
            yield other


@per_game
def most_dealt(game: Game) -> int:
    """Return the size of the largest rack that any player is dealt."""
    return max((amount(game.rules["deal"], scene) for scene in every_seat(game)), default=1)


@frozen(kw_only=True)
class Tiles(BaseMechanic, Measures, Prose, Supplies):
    name = "tiles"
    role = "tiles"
    heading = "Setting up"
    grammar = """
        redeal: "redeal" [label] "when" expression
        %extend statement: redeal
    """
    statements = {"redeal": "redeal when pairs >= 3"}
    metrics = {"redeals": "times that the tiles were dealt again"}
    variables = (
        Variable("tile", "number", Type.NUMBER, "its number", lambda s: number(s.subject)),
        Variable("tile", "points", Type.NUMBER, "its value", lambda s: s.game.tileset.value(s.subject)),
        Variable("tile", "suit", Type.SUIT, "its suit", lambda s: suit(s.subject) if number(s.subject) else -1),
        Variable("tile", "joker", Type.TRUTH, "it is a joker", lambda s: s.game.tileset.is_wild(s.subject)),
        Variable("tile", "place", Type.NUMBER, "its place in the row", lambda s: s.place),
        Variable("seat", "rack", Type.TILES, "the rack", _rack, reads_rack=True),
        Variable("seat", "pairs", Type.NUMBER, "the number of identical pairs on the rack", _pairs, reads_rack=True),
        Variable("seat", "pool", Type.NUMBER, "the number of tiles left to draw", lambda s: len(s.state.pool)),
        Variable("play", "tiles", Type.NUMBER, "the number of tiles laid", lambda s: s.subject.tiles),
        Variable("play", "jokers", Type.NUMBER, "the number of jokers laid", lambda s: _jokers(s, s.subject.laid)),
        Variable(
            "play", "points", Type.NUMBER, "the value of the tiles laid", lambda s: s.subject.worth(s.game.tileset)
        ),
        Variable("play", "laid", Type.TILES, "the tiles laid", lambda s: in_rack_order(s.subject.placed)),
        Variable("meld", "tiles", Type.NUMBER, "its length", lambda s: len(s.subject)),
        Variable("meld", "jokers", Type.NUMBER, "its number of jokers", lambda s: _jokers(s, s.subject)),
        Variable("meld", "points", Type.NUMBER, "its value", lambda s: s.game.tileset.worth(s.subject)),
    )

    suits: tuple[str, ...] = setting("tiles.suits", Names(8), "The suits.")
    numbers: int = setting("tiles.numbers", Highest(1, 40), "The highest number. The lowest is 1.")
    copies: int = setting("tiles.copies", Number(1, 6), "How many there are of each numbered tile.")
    jokers: int = setting("tiles.jokers", Number(0, 8), "How many jokers there are.")
    value: int | Formula = setting(
        "tiles.value",
        Amount(1, 1000, scopes=("tile",), only=("number",)),
        "What a tile is worth, in an opening and on a rack. A joker on a rack counts `joker.penalty`.",
        as_before="number",
    )
    deal: int | Formula = setting(
        "deal", Amount(1, 500, only=("seat", "team", "players")), "How many tiles a player takes at the beginning."
    )

    @classmethod
    def constants(cls, values: Mapping[str, Any]) -> Mapping[str, tuple[Type, Any]]:
        return {name: (Type.SUIT, each) for name, each in TileSet(values["tiles.suits"]).suit_by_any_name.items()}

    @classmethod
    def clause(cls, statement: Statement, vocabulary: Vocabulary, others: Iterable[type[Component]]) -> Formula:
        return vocabulary.formula(statement.parts[0], Type.TRUTH, "seat")

    def problems(self, game: Game) -> Iterator[Problem]:
        players = game.rules.settings["players"]
        stock = len(game.tileset.tiles)
        needed = {count: self._dealt_in_all(game, count) for count in player_counts(game.rules)}
        most = max(needed, key=needed.__getitem__, default=None)
        if most and needed[most] > stock:
            each = f"{self.deal} tiles each, {needed[most]}" if isinstance(self.deal, int) else f"{needed[most]} tiles"
            message = f"{most} players take {each} in all, but there are {stock}"
            fix = f"deal at most {stock // most}, or have fewer players or more tiles"
            sizes = (self.places[name] for name in ("tiles.suits", "tiles.numbers", "tiles.copies"))
            place, *related = game.rules.latest_first(self.places["deal"], players.place, *sizes)
            yield Problem(message, place, fix, tuple(related[:1]))

    def _dealt_in_all(self, game: Game, players: int) -> int:
        return sum(amount(self.deal, seat_scene(game, players, seat)) for seat in range(players))

    def find_warnings(self, game: Game) -> Iterator[Problem]:
        for rule in self.clauses:
            if not rule.uses and rule(Scene(game)):
                yield Problem("this condition is always true, so no deal would begin", rule.place, "make it rarer")

    def supply(self, tileset: TileSet) -> TileSet:
        numbers = tuple(range(1, self.numbers + 1))
        values = tuple(amount(self.value, Scene(None, subject=numbered(each, 0))) for each in numbers)
        if values != numbers:
            tileset = evolve(tileset, values=values)
        return evolve(tileset, suit_names=self.suits, numbers=self.numbers, copies=self.copies, jokers=self.jokers)

    def set_up(self, game: Game, state: State) -> None:
        tiles = state.pool
        seats = range(len(state.racks))
        for attempt in range(MOST_REDEALS):
            state.pool = state.shuffled(tiles, attempt)
            state.racks = [[] for _ in seats]
            for seat in seats:
                state.draw(amount(self.deal, Scene(game, state, seat)), seat)
            rules_met = [rule for rule in self.clauses for seat in seats if rule(Scene(game, state, seat))]
            if not rules_met:
                return
            state.count("redeals")
        raise error(f"{MOST_REDEALS:,} deals in a row were dealt again", rules_met[0].place, "make the condition rarer")

    def measure(self, game: Game, state: State) -> Mapping[str, float]:
        return {"redeals": state.counts.get("redeals", 0)} if self.clauses else {}

    def sentences(self, game: Game) -> Iterator[Sentence]:
        suits = listed((f"{name} ({LETTERS[each]})" for name, each in game.tileset.suit_by_name.items()), "and")
        copies = "one of each" if self.copies == 1 else f"{self.copies} of each"
        others = [counted(self.jokers, "joker"), *(f"{count} `{name}`" for name, count in game.tileset.extras)]
        usual = f"The tiles are the numbers 1 to {self.numbers} in {suits}, {copies}, and {listed(others, 'and')}."
        yield self.say(
            game.tileset.description or usual, "tiles.suits", "tiles.numbers", "tiles.copies", "tiles.jokers"
        )
        if game.tileset.values:
            rows = bands(game.tileset, game.tileset.value)
            yield self.say("What a tile is worth goes by its number:", "tiles.value")._replace(rows=rows)
        mix = f"Mix all {len(game.tileset.tiles)} face down."
        if isinstance(self.deal, int):
            yield self.say(f"{mix} Each player takes {self.deal} and hides them on a rack.", "deal")
        else:
            yield self.say_value(f"{mix} Each player hides some on a rack. Their number is", self.deal, "deal")
        for rule in self.clauses:
            yield Sentence(f"Deal again if, for any player, {rule.in_words}.", (rule.place,))
