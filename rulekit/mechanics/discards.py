"""A pile of discards, of which only the top one may be taken."""

from collections.abc import Iterator

from attrs import frozen

from rulekit.base.english import counted
from rulekit.engine import Action, Candidate, Game, IllegalAction, Line, Refusal, Sentence, Slot, State, Wish
from rulekit.language.component import setting
from rulekit.language.expressions import Formula
from rulekit.language.values import Expression, YesNo
from rulekit.language.variables import Scene, Type
from rulekit.rummy.actions import Play
from rulekit.rummy.discard_actions import RIVER, TAKEN, Discard, Take
from rulekit.rummy.discarding import Discarding, tiles_in_melds
from rulekit.rummy.house_rules import can_reshuffle
from rulekit.rummy.opening import has_opened
from rulekit.rummy.racks import WholeHands
from rulekit.rummy.search import Search
from rulekit.rummy.seats import BLOCKED, began_with_empty_pool
from rulekit.rummy.taking import demand_key, is_in_no_meld, is_outside_the_opening, leaves_key_unlaid
from rulekit.rummy.tiles import most_dealt
from rulekit.tiles.tile import Tile

_HELD = Slot[Tile | None]("held", None, lasts_a_turn=True)  # the tile just taken, if the rack has no other copy of it


def _takes_with_a_play(game: Game, state: State, wish: Wish) -> Iterator[Candidate]:
    """Yield the take of the top discard, together with the best play that lays it."""
    if not has_opened(state, state.seat) and is_in_no_meld(game, state, 1):
        return
    try:
        having_taken = game.after(state, [Take(1)])
    except IllegalAction:
        return
    if having_taken.ending:
        return
    for play in game.plays(having_taken, wish).candidates:
        yield Candidate((Take(1), *play.actions), play.worth, play.gain)


def _layable(game: Game, state: State, wish: Wish, rack: list[Tile]) -> int:
    """Return how much of a rack the player could lay. Before the opening, count the tiles that make melds."""
    if not has_opened(state, state.seat):
        return len(tiles_in_melds(game, state, rack))
    trial = game.suppose(state, Play.phase, rack=rack)
    return sum(each.gain for each in game.plays(trial, wish).candidates)


def _gain_from_taking(game: Game, state: State, wish: Wish) -> int:
    """Return how much more the player could lay with the top discard than without it."""
    if not has_opened(state, state.seat) and is_in_no_meld(game, state, 1):
        return 0
    with_the_discard = _layable(game, state, wish, [*state.rack, RIVER.get(state)[-1]])
    if not with_the_discard:
        return 0
    return with_the_discard - _layable(game, state, wish, state.rack)


@frozen(kw_only=True)
class Discards(Discarding):
    name = "discards"
    label = "Discards"
    declared_state = (*Discarding.declared_state, _HELD)
    metrics = {"takes": "discards taken in a deal"}

    return_taken: bool = setting(
        "discards.return-taken",
        YesNo(),
        "If yes, you may discard a tile in the same turn in which you took it from the discards.",
    )
    when_to_play_taken: Formula = setting(
        "discards.play-taken",
        Expression("seat", gives=Type.TRUTH, only=("opened", "seat", "team", "players", "round")),
        "If yes, you must lay a discard in the turn in which you take it. With a condition such as `not opened`, you "
        "must do so only when the condition is true.",
        as_before="no",
    )

    def demands_taken_tile(self, game: Game, state: State) -> str:
        """Return the setting by which the seat to move must lay a tile that it takes, or an empty string."""
        return "discards.play-taken" if self.when_to_play_taken(Scene(game, state, state.seat)) else ""

    def largest_rack(self, game: Game) -> int:
        return most_dealt(game) + 1

    def check(self, game: Game, state: State, action: Action) -> Refusal | None:
        if isinstance(action, Take) and action.count > 1:
            return self.refuse(self.name, "only the top discard may be taken")
        if isinstance(action, Discard) and self._must_be_kept(state, action.tile):
            why = f"{game.tileset.name(action.tile)} was taken from the discards, and may not go back in the same turn"
            return self.refuse("discards.return-taken", why, tiles=[action.tile])
        return self._refusal_if_unlaid(game, state, action) or super().check(game, state, action)

    def _must_be_kept(self, state: State, tile: Tile) -> bool:
        return not self.return_taken and tile == _HELD.get(state)

    def _refusal_if_unlaid(self, game: Game, state: State, action: Action) -> Refusal | None:
        """Return a refusal if a play or a pass does not use a taken tile as the rules demand."""
        taken = TAKEN.get(state)
        rule = self.demands_taken_tile(game, state) if taken else ""
        if not rule:
            return None
        name = game.tileset.text(taken)
        if leaves_key_unlaid(state, action):
            return self.refuse(rule, f"{name} was taken, and must be laid in this turn", tiles=taken)
        if is_outside_the_opening(game, state, action):
            return self.refuse(rule, f"{name} was taken, and must be part of the opening", tiles=taken)
        return None

    def narrow(self, game: Game, state: State, search: Search) -> None:
        super().narrow(game, state, search)
        if TAKEN.get(state) and self.demands_taken_tile(game, state):
            demand_key(state, search)

    def weigh(self, game: Game, state: State, candidate: Candidate) -> Candidate | None:
        first = candidate.actions[0]
        if isinstance(first, Discard) and self._must_be_kept(state, first.tile):
            return None
        return candidate

    def observe(self, game: Game, state: State, action: Action) -> None:
        # Equal tiles are interchangeable, so a copy that was on the rack before the take may be discarded.
        if isinstance(action, Take) and state.rack.count(TAKEN.get(state)[0]) == 1:
            _HELD.set(state, TAKEN.get(state)[0])

    def end_turn(self, game: Game, state: State) -> None:
        # If the discards can make a new pool, the rules get one more turn in which to shuffle them.
        if not state.pool and (began_with_empty_pool(state) or not can_reshuffle(game)):
            state.finish(BLOCKED)

    def takes(self, game: Game, state: State, wish: Wish) -> Iterator[Candidate]:
        if not RIVER.get(state):
            return
        if self.demands_taken_tile(game, state):
            yield from _takes_with_a_play(game, state, wish)
            return
        if game.provider(WholeHands):  # that mechanic says what the take is worth
            yield Candidate((Take(1),))
            return
        yield Candidate((Take(1),), _gain_from_taking(game, state, wish) - 0.5)

    def show(self, game: Game, state: State) -> Iterator[str | Line]:
        yield from super().show(game, state)
        yield from self.reminder(game, state)

    def reminder(self, game: Game, state: State) -> Iterator[Line]:
        if TAKEN.get(state) and state.phase == Play.phase and self.demands_taken_tile(game, state):
            yield "You took ", TAKEN.get(state), ": lay it in this turn"

    def play_taken_sentences(self) -> Iterator[Sentence]:
        condition = self.when_to_play_taken
        if condition.text == "no":
            return
        rule = (
            "discard that you take must be laid in the same turn. If you have not opened, it must be part of your "
            "opening."
        )
        text = f"A {rule}" if condition.text == "yes" else f"If {condition.in_words}, a {rule}"
        yield self.say(text, "discards.play-taken")

    def sentences(self, game: Game) -> Iterator[Sentence]:
        yield self.say(
            f"Turn up {counted(self.turned_up, 'tile')} from the pool to start the discard pile.", "discards.turned-up"
        )
        yield self.say(
            "On your turn, draw from the pool or take the top discard. You may then lay tiles. Finally, discard one "
            "tile."
        )
        yield from self.play_taken_sentences()
        may = "may" if self.return_taken else "may not"
        yield self.say(f"If you take a discard, you {may} discard it again in the same turn.", "discards.return-taken")
        yield self.last_discard_sentence()
        yield self.say(self.empty_pool_rule(game), ours=True)

    def empty_pool_rule(self, game: Game) -> str:
        if can_reshuffle(game):
            return "If the pool stays empty for a whole turn, the deal ends as blocked."
        return "After the turn that empties the pool, the deal ends as blocked."
