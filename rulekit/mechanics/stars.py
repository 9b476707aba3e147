"""Stars, which are won by making sets on the board. The player with the most stars wins."""

from collections.abc import Iterator, Mapping

from attrs import frozen

from rulekit.engine import (
    Action,
    Game,
    Invariants,
    Outcome,
    ParsedPosition,
    Positions,
    Prose,
    ScoreRole,
    SeatSlot,
    Sentence,
    State,
)
from rulekit.mechanics.board import stars_for
from rulekit.rummy.actions import Play

_STARS = SeatSlot("stars", 0, variable="the player's number of stars")


def _stars(state: State) -> tuple[int, ...]:
    return tuple(_STARS.get(state, seat) for seat in range(len(state.racks)))


@frozen(kw_only=True)
class Stars(ScoreRole, Invariants, Positions, Prose):
    name = "stars"
    needs = ("board",)
    heading = "Scoring"
    metrics = {"stars": "stars won by all players in a game", "big_moves": "moves in a game that win several stars"}
    results = ("stars",)
    declared_state = (_STARS,)

    def observe(self, game: Game, state: State, action: Action) -> None:
        if isinstance(action, Play):
            won = stars_for(game, action)
            _STARS.set(state, state.seat, _STARS.get(state, state.seat) + won)
            state.count("stars", won)
            if won > 1:
                state.count("big_moves")

    @property
    def is_won_on_score(self) -> bool:
        return True

    def outcome(self, game: Game, state: State) -> Outcome:
        stars = _stars(state)
        return Outcome(stars, tuple(seat for seat, won in enumerate(stars) if won == max(stars)), zero_sum=False)

    def report(self, game: Game, before: State, after: State, position: ParsedPosition) -> Mapping[str, int]:
        return {"stars": sum(_stars(after)) - sum(_stars(before))}

    def show(self, game: Game, state: State) -> Iterator[str]:
        yield "Stars: " + "   ".join(f"seat {seat} has {won}" for seat, won in enumerate(_stars(state), 1))

    def deal_faults(self, game: Game, state: State) -> Iterator[str]:
        if bool(state.table) != any(_stars(state)):
            yield "stars have been won if, and only if, there are tiles on the board"

    def sentences(self, game: Game) -> Iterator[Sentence]:
        yield self.say("Win the most stars, by covering pictures on the board.")._replace(heading="The aim")
        yield self.say(
            "You win a star for making a set or adding to one. If your tile connects several sets, you win a star "
            "for each."
        )
        yield self.say(
            "A tile connects one set for each side on which it touches a tile that was already in a set. If you lay "
            "several tiles in a move, only the one that connects the most sets counts.",
            ours=True,
        )
        yield self.say(
            "You win a star for replacing a joker, as well as the stars for any move that you then make with it."
        )
        yield self.say("The player with the most stars wins.")
        yield self.say("Players who tie share the win.", ours=True)
