"""Another table and another score: each suit is built up from 1, and whoever has laid most tiles wins."""

from collections.abc import Iterator

from attrs import frozen

from rulekit.plugin import (
    JOKER,
    Action,
    Candidate,
    Game,
    Invariants,
    Offer,
    Outcome,
    Play,
    Prose,
    Refusal,
    ScoreRole,
    SeatSlot,
    Sentence,
    State,
    Table,
    TableRole,
    Wish,
    number,
    suit,
)

LAID = SeatSlot(
    "tiles-laid", 0, key="How many tiles the player has laid.", variable="the number of tiles they have laid"
)


@frozen(kw_only=True)
class Stacks(TableRole, Invariants, Prose):
    name = "stacks"
    heading = "The table"
    actions = (Play,)

    def read_table(self, game: Game, written: Table) -> Table:
        tiles = sorted(tile for row in written for tile in row)
        stacks = (tuple(tile for tile in tiles if suit(tile) == each) for each in game.tileset.suits)
        return tuple(filter(None, stacks))

    def check(self, game: Game, state: State, action: Action) -> Refusal | None:
        if not isinstance(action, Play):
            return None
        if action.taken or len(action.laid) != 1 or action.laid[0] not in state.rack:
            return self.refuse(self.name, "a play lays one tile from the rack")
        if not _is_built_up(action.after):
            return self.refuse(self.name, "a tile goes on the number below it")
        return None

    def plays(self, game: Game, state: State, wish: Wish) -> Offer:
        tiles = sorted(set(state.rack) - {JOKER, *wish.keep})
        plays = (Play.between(state.table, self.read_table(game, (*state.table, (tile,)))) for tile in tiles)
        return Offer(tuple(Candidate((play,), worth=1, gain=1) for play in plays if not game.judge(state, play)))

    def faults(self, game: Game, state: State) -> Iterator[str]:
        if not _is_built_up(state.table):
            yield "each suit lies in one stack, from 1 up"

    def sentences(self, game: Game) -> Iterator[Sentence]:
        yield self.say("Each suit has one stack. To play, lay a 1 to begin it, or the next number on it.")


def _is_built_up(table: Table) -> bool:
    return all(number(tile) == height for stack in table for height, tile in enumerate(stack, 1))


@frozen(kw_only=True)
class MostLaid(ScoreRole, Prose):
    name = "most-laid"
    heading = "Scoring"
    declared_state = (LAID,)

    def observe(self, game: Game, state: State, action: Action) -> None:
        if isinstance(action, Play):
            LAID.set(state, state.seat, LAID.get(state, state.seat) + action.tiles)

    def outcome(self, game: Game, state: State) -> Outcome:
        scores = tuple(LAID.get(state, seat) for seat in range(len(state.racks)))
        winners = tuple(seat for seat, score in enumerate(scores) if score == max(scores))
        return Outcome(scores, winners, zero_sum=False)

    def sentences(self, game: Game) -> Iterator[Sentence]:
        yield self.say("Each tile that you lay scores 1, and the highest score wins.")
