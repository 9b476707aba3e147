"""A pile of discards for each seat. A player may take the tile that the player before has just discarded."""

from collections.abc import Iterator

from attrs import frozen

from rulekit.base.english import counted
from rulekit.engine import (
    Action,
    Game,
    Line,
    SeatZone,
    Sentence,
    Slot,
    State,
    spaced,
)
from rulekit.language.component import setting
from rulekit.language.values import YesNo
from rulekit.mechanics.discards import Discards
from rulekit.rummy.discard_actions import RIVER, Discard, Take
from rulekit.tiles.tile import Tile

# `RIVER` holds the tile that may be taken. That tile joins its discarder's pile if the next player does not take it.
_PILES = SeatZone("pile")
_DISCARDER = Slot[int | None]("discarder", None)


@frozen(kw_only=True)
class Piles(Discards):
    name = "piles"
    needs = ("melds",)
    declared_state = (*Discards.declared_state, _PILES, _DISCARDER)

    play_taken: bool = setting(
        "piles.play-taken", YesNo(), "If yes, you must lay a tile in the turn in which you take it from a discard pile."
    )

    def demands_taken_tile(self, game: Game, state: State) -> str:
        return "piles.play-taken" if self.play_taken else super().demands_taken_tile(game, state)

    def observe(self, game: Game, state: State, action: Action) -> None:
        super().observe(game, state, action)
        if isinstance(action, Discard):
            *passed_over, discard = RIVER.get(state)
            owner = _DISCARDER.get(state)
            if owner is None:
                owner = state.seat
            _PILES.set(state, owner, (*_PILES.get(state, owner), *passed_over))
            RIVER.set(state, (discard,))
            _DISCARDER.set(state, state.seat)

    def gather(self, state: State) -> list[Tile]:
        tiles = super().gather(state)
        for seat in state.seats:
            tiles += _PILES.get(state, seat)
            _PILES.set(state, seat, ())
        return tiles

    def show(self, game: Game, state: State) -> Iterator[str | Line]:
        tops: list[Line] = []
        for seat in range(len(state.racks)):
            pile = _PILES.get(state, seat)
            if seat == _DISCARDER.get(state):
                pile = (*pile, *RIVER.get(state))
            tops.append((f"seat {seat + 1} ", pile[-1:] or "-"))
        yield spaced("Piles: ", tops)
        if RIVER.get(state) and state.phase == Take.phase:
            yield "To take: ", RIVER.get(state)[-1:]
        yield from self.reminder(game, state)

    def sentences(self, game: Game) -> Iterator[Sentence]:
        yield self.say("Each player has a pile of discards, of which only the top tile shows.")
        if self.turned_up:
            yield self.say(
                f"Turn up {counted(self.turned_up, 'tile')} from the pool as discards for the first player to take "
                "from.",
                "discards.turned-up",
            )
        yield self.say(
            "On your turn, draw from the pool or take the last discard of the player before you. You may then lay "
            "tiles. Finally, discard one tile to your own pile."
        )
        if self.play_taken:
            text = (
                "A discard that you take must be laid in the same turn. If you have not opened, it must be part of "
                "your opening."
            )
            yield self.say(text, "piles.play-taken")
        else:
            yield from self.play_taken_sentences()
            may = "may" if self.return_taken else "may not"
            yield self.say(
                f"If you take a discard, you {may} discard it again in the same turn.", "discards.return-taken"
            )
        yield self.last_discard_sentence()
        yield self.say(self.empty_pool_rule(game))
