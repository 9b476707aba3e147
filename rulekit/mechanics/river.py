"""A face-up row of discards, from which a player may take any tile together with all that cover it.

The leftmost tile that a player takes is the key.
"""

from collections.abc import Iterator
from functools import partial

from attrs import frozen

from rulekit.base.english import counted
from rulekit.engine import Action, Candidate, Game, IllegalAction, Line, Measures, Refusal, Sentence, State, Wish
from rulekit.language.component import setting
from rulekit.language.values import Choice, YesNo
from rulekit.rummy.actions import Pass, Play
from rulekit.rummy.discard_actions import RIVER, TAKEN, Take
from rulekit.rummy.discarding import Discarding
from rulekit.rummy.opening import has_opened
from rulekit.rummy.search import Search
from rulekit.rummy.seats import BLOCKED, Seats, began_with_empty_pool
from rulekit.rummy.sums import Limit, Sum
from rulekit.rummy.taking import demand_key, is_in_no_meld, is_outside_the_opening, leaves_key_unlaid
from rulekit.tiles.tile import Meld, bare, tiles_of, without

_DEEPEST_ADVISED = 5  # a deeper take seldom lays as many tiles as it brings
_OPENING_WORTH = 2  # the extra worth, to a bot, of a take without which it could not open
_FROM_THE_RACK = 2  # the rack tiles that the new meld of a covered key needs


def _holds_covered_key(state: State, meld: Meld) -> bool:
    """Return whether a meld of rack tiles holds the key and at least two tiles that were held before the take."""
    key, *cover = TAKEN.get(state)
    tiles = tiles_of([meld])
    if key not in tiles or without(tiles, state.rack):
        return False
    others = without(tiles, [key])
    from_the_cover = without(others, without(state.rack, [key, *cover]))
    return len(others) - len(from_the_cover) >= _FROM_THE_RACK


@frozen(kw_only=True)
class River(Discarding, Measures):
    name = "river"
    label = "River"
    metrics = {
        "river_takes": "times in a deal that a player takes from the discards",
        "river_tiles": "tiles taken from the discards in a deal",
    }

    play_key: bool = setting(
        "river.play-key",
        YesNo(),
        "If yes, when you take tiles from the row of discards, you must lay the leftmost of them in that turn.",
    )
    covered_key: str = setting(
        "river.covered-key",
        Choice("like-any", "new-meld"),
        "When you take several discards, the leftmost follows the usual rule (like-any), or must make a new meld at "
        "once with two tiles from your rack (new-meld).",
        as_before="like-any",
    )

    def _needs_a_new_meld(self, taken: int) -> bool:
        return self.covered_key == "new-meld" and taken > 1

    def check(self, game: Game, state: State, action: Action) -> Refusal | None:
        if isinstance(action, (Play, Pass)) and TAKEN.get(state):
            return self._key_refusal(game, state, action) or super().check(game, state, action)
        return super().check(game, state, action)

    def _key_refusal(self, game: Game, state: State, action: Play | Pass) -> Refusal | None:
        tiles = TAKEN.get(state)[:1]
        key = f"the key, {game.tileset.text(tiles)},"
        if self.play_key and leaves_key_unlaid(state, action):
            why = f"{key} was taken from the river and must be laid in this turn"
            return self.refuse("river.play-key", why, tiles=tiles)
        if self.play_key and is_outside_the_opening(game, state, action):
            return self.refuse("river.play-key", f"{key} must be part of the opening", tiles=tiles)
        if self._needs_a_new_meld(len(TAKEN.get(state))):
            from_rack = []
            if not isinstance(action, Pass):
                from_rack = [meld for meld in action.new if not without(map(bare, meld), action.laid)]
            if not any(_holds_covered_key(state, meld) for meld in from_rack):
                why = f"{key} lay under other discards, and must make a new meld with two tiles of the rack"
                return self.refuse("river.covered-key", why, tiles=tiles)
        return None

    def narrow(self, game: Game, state: State, search: Search) -> None:
        super().narrow(game, state, search)
        needs_a_new_meld = self._needs_a_new_meld(len(TAKEN.get(state)))
        if self.play_key or needs_a_new_meld:
            demand_key(state, search)
        if needs_a_new_meld:
            search.limits += (Limit(Sum(made=partial(_holds_covered_key, state)), low=1),)
            search.plain = False

    def end_turn(self, game: Game, state: State) -> None:
        if began_with_empty_pool(state) and not TAKEN.get(state):
            state.finish(BLOCKED)

    def takes(self, game: Game, state: State, wish: Wish) -> Iterator[Candidate]:
        without_taking = None
        for count in range(1, min(len(RIVER.get(state)), _DEEPEST_ADVISED) + 1):
            if self._cannot_lay_key(game, state, count):
                continue
            take = Take(count)
            try:
                having_taken = game.after(state, [take])
            except IllegalAction:
                continue
            if having_taken.ending:
                continue
            for play in game.plays(having_taken, wish).candidates:
                if without_taking is None:
                    drawn = game.suppose(state, Play.phase)
                    without_taking = sum(each.gain for each in game.plays(drawn, wish).candidates)
                worth = play.gain - count - without_taking + 0.5
                if not without_taking and not has_opened(state, state.seat):
                    worth += _OPENING_WORTH
                yield Candidate((take, *play.actions), worth, play.gain)

    def _cannot_lay_key(self, game: Game, state: State, count: int) -> bool:
        """Return whether the key of a take must be part of a meld from the rack, but fits no such meld."""
        is_for_an_opening = self.play_key and not has_opened(state, state.seat)
        return (is_for_an_opening or self._needs_a_new_meld(count)) and is_in_no_meld(game, state, count)

    def show(self, game: Game, state: State) -> Iterator[str | Line]:
        yield from super().show(game, state)
        taken = len(TAKEN.get(state))
        must_lay_key = (self.play_key and taken > 0) or self._needs_a_new_meld(taken)
        if must_lay_key and state.phase == Play.phase:
            yield "The key is ", TAKEN.get(state)[:1], ": lay it in this turn"

    def measure(self, game: Game, state: State) -> dict[str, float]:
        return {"river_takes": state.counts.get("takes", 0), "river_tiles": state.counts.get("tiles_taken", 0)}

    def sentences(self, game: Game) -> Iterator[Sentence]:
        text = "The river is a face-up row of discards, with the oldest on the left."
        start = (
            f"Begin it with {counted(self.turned_up, 'tile')} from the pool." if self.turned_up else "It begins empty."
        )
        yield self.say(f"{text} {start}", "discards.turned-up")
        yield self.say(
            "On your turn, draw one tile from the pool, or take any tile of the river together with all those to its "
            "right. You may then lay tiles. Finally, discard one tile at the right end of the river."
        )
        if self.play_key:
            text = "Tiles from the river go to your rack. You must lay the leftmost one, the key, in the same turn"
            yield self.say(f"{text}. If you have not opened, it must be part of your opening.", "river.play-key")
        if self.covered_key == "new-meld":
            text = (
                "If you take several tiles, you must at once lay the leftmost one in a new meld with two tiles from "
                "your rack."
            )
            yield self.say(text, "river.covered-key")
        yield self.last_discard_sentence()
        if not any("pool" in rule.uses for rule in game.mechanic(Seats).clauses):
            yield self.say("If the pool is empty and a player takes nothing from the river, the deal ends as blocked.")
