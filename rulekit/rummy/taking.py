"""The checks for rules under which the key, the first of the discards taken, must be laid in the same turn."""

from rulekit.engine import Action, Game, State
from rulekit.rummy.actions import Pass, Play
from rulekit.rummy.discard_actions import RIVER, TAKEN
from rulekit.rummy.melds import shapes_of
from rulekit.rummy.opening import Opening, has_an_opening, has_opened
from rulekit.rummy.search import Search
from rulekit.tiles.tile import JOKER, is_numbered


def leaves_key_unlaid(state: State, action: Action) -> bool:
    """Return whether an action is a pass or a play that fails to lay the key."""
    if not TAKEN.get(state):
        return False
    return isinstance(action, Pass) or (isinstance(action, Play) and TAKEN.get(state)[0] not in action.laid)


def is_outside_the_opening(game: Game, state: State, action: Action) -> bool:
    """Return whether a first play is enough to open, but only with melds that do not hold the key."""
    if not isinstance(action, Play) or not TAKEN.get(state) or not _has_to_open(game, state):
        return False
    opening = game.mechanic(Opening)
    return opening.is_met(game, state, action) and not opening.is_met(game, state, action, TAKEN.get(state)[0])


def _has_to_open(game: Game, state: State) -> bool:
    return has_an_opening(game) and not has_opened(state, state.seat)


def demand_key(state: State, search: Search) -> None:
    """Narrow a search to the plays that lay the key, within the opening if there is one to make."""
    if TAKEN.get(state):
        key = TAKEN.get(state)[0]
        search.must += (key,)
        if search.opening and search.rearrange != "closed":
            search.opening_holds = key


def is_in_no_meld(game: Game, state: State, count: int) -> bool:
    """Return whether the key of a take of `count` tiles would make no meld with the rack and the other tiles taken."""
    key, *others = [*RIVER.get(state)[-count:], *state.rack]
    return is_numbered(key) and not shapes_of(game).could_hold(key, set(others), others.count(JOKER))
