"""The tiles, and dealing them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, cast

from attrs import evolve, frozen

from rulekit.base.english import counted, listed
from rulekit.base.errors import Problem, error
from rulekit.engine import (
    BaseMechanic,
    Game,
    Key,
    MatchState,
    Measures,
    ParsedPosition,
    Positions,
    Prose,
    Sentence,
    State,
    Supplies,
    per_game,
)
from rulekit.engine.game import overrides
from rulekit.language.component import Component, setting
from rulekit.language.expressions import Formula, Vocabulary
from rulekit.language.formulas import amount
from rulekit.language.syntax import Statement
from rulekit.language.values import Amount, Highest, Names, Number
from rulekit.language.variables import Scene, Type, Variable
from rulekit.rummy.bands import bands
from rulekit.rummy.house_rules import Condition, Conditions
from rulekit.rummy.matches import guaranteed_deals, usual_match_length
from rulekit.rummy.teams import every_seat, player_counts
from rulekit.tiles.looks import as_seen
from rulekit.tiles.tile import LETTERS, Tile, bare, in_rack_order, number, numbered, suit
from rulekit.tiles.tileset import TileSet

MOST_REDEALS = 1000


def _rack(scene: Scene) -> list[int]:
    return in_rack_order(scene.state.racks[scene.seat])


def _suit(scene: Scene) -> int:
    tile = as_seen(scene.subject)
    return suit(tile) if number(tile) else -1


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


def tiles_dealt(game: Game, players: int, match: MatchState) -> int:
    """Return how many tiles are dealt in all, in the deal that comes next in a match."""
    state = State([[] for _ in range(players)], [], match=match)
    return sum(amount(game.rules["deal"], Scene(game, state, seat)) for seat in state.seats)


def usual_deals(game: Game, players: int) -> list[int]:
    """Return the numbers of the deals that a match usually has. If all have the same rules, return only the first."""
    deals = [1]
    if game.changes_with_deal:
        for deal in range(2, usual_match_length(game, players) + 1):
            if tiles_dealt(game, players, MatchState(deal_number=deal)) > len(game.tileset.tiles):
                break
            deals.append(deal)
    return deals


@frozen(kw_only=True)
class Tiles(BaseMechanic, Conditions, Measures, Positions, Prose, Supplies):
    name = "tiles"
    role = "tiles"
    heading = "Setting up"
    grammar = """
        redeal: "redeal" [label] "when" expression
        %extend statement: redeal
    """
    statements = {"redeal": "redeal when pairs >= 3"}
    metrics = {"redeals": "times that the tiles were dealt again"}
    keys = {
        "to-draw": Key(
            "The next tiles of the pool, in the order in which they are drawn. By default they are unknown.",
            label="Next in the pool",
        )
    }
    variables = (
        Variable("tile", "number", Type.NUMBER, "its number", lambda s: number(as_seen(s.subject))),
        Variable("tile", "points", Type.NUMBER, "its value", lambda s: s.game.tileset.value(as_seen(s.subject))),
        Variable("tile", "suit", Type.SUIT, "its suit", _suit),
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
        Variable("meld", "tiles", Type.NUMBER, "its number of tiles", lambda s: len(s.subject)),
        Variable("meld", "jokers", Type.NUMBER, "its number of jokers", lambda s: _jokers(s, s.subject)),
        Variable("meld", "points", Type.NUMBER, "its value", lambda s: s.game.tileset.worth(s.subject)),
    )

    suits: tuple[str, ...] = setting("tiles.suits", Names(8), "The tiles come in these suits, or colours.")
    numbers: int = setting("tiles.numbers", Highest(1, 40), "The tiles are numbered from 1 up to this number.")
    copies: int = setting("tiles.copies", Number(1, 6), "The game has this many copies of each numbered tile.")
    jokers: int = setting("tiles.jokers", Number(0, 8), "The game has this many jokers.")
    value: int | Formula = setting(
        "tiles.value",
        Amount(1, 1000, scopes=("tile",), only=("number",)),
        "A numbered tile is worth this many points, both in an opening and on a rack. A joker on a rack counts "
        "`joker.penalty` instead.",
        as_before="number",
    )
    deal: int | Formula = setting(
        "deal", Amount(1, 500, only=("seat", "team", "players")), "Each player starts a deal with this many tiles."
    )

    @classmethod
    def constants(cls, values: Mapping[str, Any]) -> Mapping[str, tuple[Type, Any]]:
        return {name: (Type.SUIT, each) for name, each in TileSet(values["tiles.suits"]).suit_by_any_name.items()}

    @classmethod
    def clause(cls, statement: Statement, vocabulary: Vocabulary, others: Iterable[type[Component]]) -> Formula:
        return vocabulary.formula(statement.parts[0], Type.TRUTH, "seat")

    def conditions(self) -> list[Condition]:
        return [Condition("redeal", "", rule, rule.place) for rule in self.clauses]

    def problems(self, game: Game) -> Iterator[Problem]:
        stock = len(game.tileset.tiles)
        needed = {}
        for players in player_counts(game.rules):
            for deal in guaranteed_deals(game, players):
                needed[players, deal] = tiles_dealt(game, players, MatchState(deal_number=deal))
        if not needed or max(needed.values()) <= stock:
            return
        players, deal = max(needed, key=needed.__getitem__)
        tiles = needed[players, deal]
        each = f"{self.deal} tiles each, {tiles}" if isinstance(self.deal, int) else f"{tiles} tiles"
        when = f"in deal {deal}, " if deal > 1 else ""
        message = f"{when}{players} players take {each} in all, but there are {stock}"
        fix = f"deal at most {stock // players}, or have fewer players or more tiles"
        sizes = (self.places[name] for name in ("tiles.suits", "tiles.numbers", "tiles.copies"))
        place, *related = game.rules.latest_first(self.places["deal"], game.rules.settings["players"].place, *sizes)
        yield Problem(message, place, fix, tuple(related[:1]))

    def find_warnings(self, game: Game) -> Iterator[Problem]:
        for rule in self.clauses:
            if not rule.uses and rule(Scene(game)):
                yield Problem("this condition is always true, so no deal would begin", rule.place, "make it rarer")

    def supply(self, tileset: TileSet) -> TileSet:
        return evolve(tileset, suit_names=self.suits, numbers=self.numbers, copies=self.copies, jokers=self.jokers)

    def supply_for_deal(self, game: Game) -> TileSet:
        numbers = tuple(range(1, self.numbers + 1))
        values = tuple(amount(self.value, Scene(game, subject=numbered(each, 0))) for each in numbers)
        return game.tileset if values == numbers else evolve(game.tileset, values=values)

    def set_up(self, game: Game, state: State) -> None:
        tiles = state.pool
        for attempt in range(MOST_REDEALS):
            state.pool = state.shuffled(tiles, attempt)
            state.racks = [[] for _ in state.racks]
            for seat in state.seats:
                state.draw(amount(self.deal, Scene(game, state, seat)), seat)
            rules_met = [rule for rule in self.clauses for seat in state.seats if rule(Scene(game, state, seat))]
            if not rules_met:
                return
            state.count("redeals")
        raise error(
            f"{MOST_REDEALS:,} deals in a row had to be dealt again", rules_met[0].place, "make the condition rarer"
        )

    def arrange(self, game: Game, state: State, position: ParsedPosition) -> None:
        if "to-draw" not in position:
            return
        tiles = [bare(tile) for tile in position.tiles("to-draw")]
        if len(tiles) > len(state.pool):
            message = f"`to-draw` has {counted(len(tiles), 'tile')}, but the pool has {len(state.pool)}"
            raise error(message, fix="give fewer", key="to-draw")
        state.pool[len(state.pool) - len(tiles) :] = reversed(tiles)  # tiles are drawn from the end

    def measure(self, game: Game, state: State) -> Mapping[str, float]:
        return {"redeals": state.counts.get("redeals", 0)} if self.clauses else {}

    def sentences(self, game: Game) -> Iterator[Sentence]:
        suits = listed((f"{name} ({LETTERS[each]})" for name, each in game.tileset.suit_by_name.items()), "and")
        copies = "is one of each" if self.copies == 1 else f"are {self.copies} of each"
        others = [counted(self.jokers, "joker"), *(f"{count} `{name}`" for name, count in game.tileset.extras)]
        usual = (
            f"The tiles are the numbers 1 to {self.numbers} in {suits}. There {copies}, and {listed(others, 'and')}."
        )
        yield self.say(
            game.tileset.description or usual, "tiles.suits", "tiles.numbers", "tiles.copies", "tiles.jokers"
        )
        if isinstance(self.value, Formula) and not self.value.uses <= {"number"}:
            yield self.say_value("A tile is worth", self.value, "tiles.value")
        elif game.tileset.values:
            rows = bands(game.tileset, game.tileset.value)
            yield self.say("A tile's value depends on its number:", "tiles.value")._replace(rows=rows)
        mix = f"Mix all {len(game.tileset.tiles)} tiles face down."
        if isinstance(self.deal, int):
            yield self.say(f"{mix} Each player takes {self.deal} and hides them on a rack.", "deal")
        else:
            yield self.say(f"{mix} Each player takes some and hides them on a rack.")
            yield self.say_value("The number of tiles that a player takes is", self.deal, "deal")
        for rule in self.clauses:
            yield Sentence(f"Deal again if, for any player, {rule.in_words}.", (rule.place,), formulas=(rule,))
