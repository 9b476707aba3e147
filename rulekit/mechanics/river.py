"""A face-up row of discards, from which a player may take any tile together with all that cover it."""

from collections.abc import Iterator

from attrs import frozen

from rulekit.engine import Action, Candidate, Game, IllegalAction, Measures, Refusal, Sentence, State, Wish
from rulekit.language.component import setting
from rulekit.language.values import YesNo
from rulekit.mechanics.melds import shapes_of
from rulekit.mechanics.opening import Opening, has_opened
from rulekit.mechanics.seats import BLOCKED, began_dry
from rulekit.mechanics.shared.actions import Pass, Play
from rulekit.mechanics.shared.discarding import RIVER, TAKEN, Discarding, Take
from rulekit.mechanics.shared.search import Search
from rulekit.tiles.tile import JOKER, Tile, is_numbered

_DEEPEST_ADVISED = 5  # a deeper take seldom lays as many tiles as it brings
_OPENING_WORTH = 2


def _opens_only_without(game: Game, state: State, play: Play, key: Tile) -> bool:
    opening = game.mechanic(Opening)
    needed = opening.needed(game, state)
    return opening.worth(game, play, needed, key) < (needed or 1) <= opening.worth(game, play, needed)


@frozen(kw_only=True)
class River(Discarding, Measures):
    name = "river"
    label = "River"
    metrics = {"river_takes": "takes from the river in a deal", "river_tiles": "tiles taken from the river in a deal"}

    play_key: bool = setting("river.play-key", YesNo(), "Whether the leftmost tile taken must be played in that turn.")

    def check(self, game: Game, state: State, action: Action) -> Refusal | None:
        if self.play_key and isinstance(action, (Play, Pass)) and TAKEN.get(state):
            key = TAKEN.get(state)[0]
            if isinstance(action, Pass) or key not in action.laid:
                why = f"the key, {game.tileset.name(key)}, was taken from the river and must be laid in this turn"
                return self.refuse("river.play-key", why)
            if not has_opened(state, state.seat) and _opens_only_without(game, state, action, key):
                return self.refuse("river.play-key", f"the key, {game.tileset.name(key)}, must be part of the opening")
        return super().check(game, state, action)

    def narrow(self, game: Game, state: State, search: Search) -> None:
        super().narrow(game, state, search)
        if self.play_key and TAKEN.get(state):
            key = TAKEN.get(state)[0]
            search.must += (key,)
            if search.opening and search.rearrange != "closed":
                search.opening_holds = key

    def end_turn(self, game: Game, state: State) -> None:
        if began_dry(state) and not TAKEN.get(state):
            state.finish(BLOCKED)

    def takes(self, game: Game, state: State, wish: Wish) -> Iterator[Candidate]:
        without_taking = None
        for count in range(1, min(len(RIVER.get(state)), _DEEPEST_ADVISED) + 1):
            if self._is_hopeless(game, state, count):
                continue
            try:
                having_taken = game.after(state, [take := Take(count)])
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

    def _is_hopeless(self, game: Game, state: State, count: int) -> bool:
        """Whether the key of a take must be part of an opening, and is in no meld of the rack."""
        if not self.play_key or has_opened(state, state.seat):
            return False
        key, *others = *RIVER.get(state)[-count:], *state.rack
        return is_numbered(key) and not shapes_of(game).could_hold(key, set(others), others.count(JOKER))

    def show(self, game: Game, state: State) -> Iterator[str]:
        yield from super().show(game, state)
        if self.play_key and TAKEN.get(state) and state.phase == Play.phase:
            yield f"The key is {game.tileset.name(TAKEN.get(state)[0])}: lay it in this turn"

    def measure(self, game: Game, state: State) -> dict[str, float]:
        return {"river_takes": state.counts.get("takes", 0), "river_tiles": state.counts.get("tiles_taken", 0)}

    def sentences(self, game: Game) -> Iterator[Sentence]:
        text = "The river is a face-up row of discards, oldest on the left."
        yield self.say(f"{text} Begin it with {self.turned_up} from the pool.", "discards.turned-up")
        yield self.say(
            "On your turn, draw one tile from the pool, or take any tile of the river together with all those to its "
            "right. Then play or not. Then discard one tile to the river's right end."
        )
        if self.play_key:
            text = "The tiles taken join your rack. The leftmost is the key: lay it in that turn"
            yield self.say(f"{text}, as part of your opening if you have not opened.", "river.play-key")
        yield self.say("You may go out with or without a last discard.")
        yield self.say("With the pool empty, a player who takes nothing from the river ends the deal as blocked.")
