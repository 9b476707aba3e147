"""What triggers mean for a bot's choice."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from rulekit.base.errors import RulekitError
from rulekit.engine import Candidate, Game, IllegalAction, State, Wish, per_game
from rulekit.language.variables import Scene
from rulekit.mechanics.triggers.firing import since
from rulekit.mechanics.triggers.trigger import Trigger
from rulekit.rummy.actions import Play
from rulekit.rummy.conditions import Cause
from rulekit.rummy.house_rules import covers
from rulekit.rummy.melds import search_for
from rulekit.rummy.search import run_search
from rulekit.rummy.seats import OUT
from rulekit.solver.objections import object_to


def at_stake(game: Game, state: State, candidate: Candidate) -> float:
    """Return what the triggers that a candidate fires are worth to its seat. No cost outweighs going out."""
    try:
        after = game.after(state, candidate.actions)
    except IllegalAction:
        return 0.0
    worth = sum(each.worth for each in since(state, after) if (each.turn, each.seat) == (state.turn, state.seat))
    return max(0.0, worth) if after.ending == OUT else worth


def other_plays(game: Game, state: State, wish: Wish, best: Play, triggers: Iterable[Trigger]) -> Iterator[Candidate]:
    """Yield, for each trigger, the largest play that wins a reward that `best` misses, or avoids a cost that it has."""
    scene = Scene(game, state, state.seat, best)
    for trigger in triggers:
        if not covers(trigger.event, Play.verb, state):
            continue
        try:
            worth = sum(effect.worth(scene) for effect in trigger.effects)
        except RulekitError:  # The condition was not checked, and it may be what prevents a division by zero.
            continue
        is_wanted = worth > 0
        if worth and trigger.condition(scene) != is_wanted:
            yield from _largest(scene, wish, trigger, is_wanted)


def _largest(scene: Scene, wish: Wish, trigger: Trigger, fires: bool) -> tuple[Candidate, ...]:
    """Return the largest play that fires the trigger or, if `fires` is false, that does not fire it."""
    game: Game = scene.game
    against = _causes(game)(trigger, not fires)
    # Unless sums over the play decide each cause, the search would have no guidance, or could not succeed.
    if any(cause.other or not cause.questions for cause in against):
        return ()
    search = search_for(game, scene.state, wish)
    is_legal = search.allows
    search.allows = lambda play: trigger.condition(scene._replace(subject=play)) == fires and is_legal(play)
    object_to(search, list(against), scene)
    return run_search(game, scene.state, search).candidates


@per_game
def _causes(game: Game) -> Callable[[Trigger, bool], tuple[Cause, ...]]:
    return cache(Trigger.causes)
