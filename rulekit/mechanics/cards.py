"""Playing cards in place of tiles."""

from collections.abc import Iterator

from attrs import evolve, frozen

from rulekit.base.english import counted, listed
from rulekit.base.errors import Problem
from rulekit.engine import BaseMechanic, Game, Measures, Prose, Sentence, State, Supplies
from rulekit.tiles.cards import RANKS, SIGNS, as_cards
from rulekit.tiles.tileset import TileSet


@frozen(kw_only=True)
class Cards(BaseMechanic, Measures, Prose, Supplies):
    name = "cards"
    precedence = 5
    needs = ("melds",)
    heading = "Setting up"
    metrics = {"stock_left": "cards left to draw at the end"}

    def supply(self, tileset: TileSet) -> TileSet:
        highest = RANKS[: tileset.numbers][-1]
        cards = f"A to {highest} in {listed(tileset.suit_names, 'and')}, {tileset.copies} of each"
        jokers = counted(tileset.true_jokers, "joker") if tileset.true_jokers else "no jokers"
        return evolve(as_cards(tileset), description=f"The cards are {cards}, and {jokers}.")

    def problems(self, game: Game) -> Iterator[Problem]:
        tileset = game.tileset
        settings = game.rules.settings
        here = (self.places[self.name],)
        if unknown := [name for name in tileset.suit_names if name not in SIGNS]:
            fix = f"write `tiles.suits: {', '.join(SIGNS)}`"
            yield Problem(f"cards have no suit `{unknown[0]}`", settings["tiles.suits"].place, fix, here)
        if tileset.numbers > len(RANKS):
            message = f"cards have {len(RANKS)} ranks, and not {tileset.numbers}"
            yield Problem(message, settings["tiles.numbers"].place, "lower it", here)

    def measure(self, game: Game, state: State) -> dict[str, float]:
        return {"stock_left": len(state.pool)}

    def sentences(self, game: Game) -> Iterator[Sentence]:
        yield self.say("In these rules an ace is the number 1, a jack is 11, a queen is 12 and a king is 13.")
