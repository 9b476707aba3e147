"""What triggers mean for a bot's choice."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from rulekit.base.errors import RulekitError
from rulekit.engine import Candidate, Game, IllegalAction, Moment, State, Wish, per_game
from rulekit.language.variables import Scene
from rulekit.mechanics.triggers.actions import OwnAction
from rulekit.mechanics.triggers.firing import since
from rulekit.mechanics.triggers.trigger import Trigger
from rulekit.rummy.actions import Play
from rulekit.rummy.conditions import Cause
from rulekit.rummy.house_rules import conditions_of
from rulekit.rummy.melds import has_melds, search_for
from rulekit.rummy.racks import promises
from rulekit.rummy.search import run_search
from rulekit.rummy.seats import OUT
from rulekit.rummy.subjects import covers
from rulekit.solver.objections import object_to

# Worths for a bot. Laying one tile is worth 1, and a draw is worth 0.
_FIRST = 100.0  # more than any play, for a free action that should come before it
_NEVER = -100.0  # less than any other choice
_A_SPARE_TILE = 0.2  # for doing something with a tile that has no partners
_FOR_EACH_PARTNER = 0.1


def at_stake(game: Game, state: State, candidate: Candidate) -> float:
    """Return what the triggers that a candidate fires are worth to its seat. It is never negative if that goes out."""
    try:
        after = game.after(state, candidate.actions)
    except IllegalAction:
        return 0.0
    worth = sum(each.worth for each in since(state, after) if (each.turn, each.seat) == (state.turn, state.seat))
    return max(0.0, worth) if after.ending == OUT else worth


def may_fire(game: Game, state: State, candidate: Candidate, triggers: Iterable[Trigger]) -> bool:
    """Return whether a candidate could fire a trigger in its own turn. This is far quicker than to try it out."""
    first, *later = candidate.actions
    for trigger in triggers:
        if trigger.event in (Moment.DEAL_START, Moment.TURN_START):
            continue
        if trigger.event not in (*game.verbs, "opening"):
            return True  # only trying it shows whether such an event happens
        if any(covers(trigger.event, action.verb, state) for action in later):
            return True
        if covers(trigger.event, first.verb, state) and _may_hold(trigger, Scene(game, state, state.seat, first)):
            return True
    return False


def _may_hold(trigger: Trigger, scene: Scene) -> bool:
    if "drawn" in trigger.condition.uses:  # the action itself may add to those tiles
        return True
    try:
        return bool(trigger.condition(scene))
    except RulekitError:  # the action may be illegal, in which case the condition is never asked
        return True


def own_actions(game: Game, state: State, wish: Wish, so_far: list[Candidate]) -> Iterator[Candidate]:
    """Yield each of the variant's own actions that is legal. None is advised to a player who can go out."""
    kinds = [kind for kind in game.verbs.values() if issubclass(kind, OwnAction)]
    actions = [action for kind in kinds for action in kind.choices(state) if not game.judge(state, action)]
    if not actions:
        return
    is_play_due = state.phase == Play.phase
    plays = so_far if is_play_due else game.plays(game.suppose(state, Play.phase), wish).candidates
    layable = max((each.gain for each in plays), default=0)

    for action in actions:
        if layable >= len(state.rack) or _would_repeat(state, action):
            worth = _NEVER
        elif action.is_free and _is_wanted(game, state, action, layable):
            worth = _FIRST + _tile_bonus(game, state, action)
        elif action.is_free:
            worth = _NEVER
        else:
            worth = _tile_bonus(game, state, action)
            if not is_play_due:  # The plays are not among the candidates yet, so count the one that is given up.
                worth -= layable
        yield Candidate((action,), worth)


def _would_repeat(state: State, action: OwnAction) -> bool:
    """Return whether an action would use up a second turn in a row. If every bot did that, a deal might never end."""
    last = next((each for each in reversed(state.history) if each.seat == state.seat), None)
    return last is not None and last.verb == action.verb and not action.is_free and len(state.rack) > 1


def _is_wanted(game: Game, state: State, action: OwnAction, layable: int) -> bool:
    """Return whether a bot should take a free action.

    It should if the effects are worth something. A bot that cannot play also takes, once in a turn, one that draws.
    """
    if at_stake(game, state, Candidate((action,))) > 0:
        return True
    draws = any(
        effect.draws for rule in conditions_of(game, "action") if rule.name == action.verb for effect in rule.effects
    )
    return draws and not layable and not state.free_moves and bool(state.pool) and _tile_bonus(game, state, action) >= 0


def _tile_bonus(game: Game, state: State, action: OwnAction) -> float:
    """Return a small bonus for giving up a tile that is of little use, or a cost for giving up a useful one."""
    if not action.tile or not has_melds(game):
        return 0.0
    usefulness = promises(game)(action.tile, state.rack) / state.rack.count(action.tile)
    return _A_SPARE_TILE - _FOR_EACH_PARTNER * usefulness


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


def plays_firing_otherwise(
    game: Game, state: State, wish: Wish, play: Play, triggers: Iterable[Trigger]
) -> Iterator[Candidate]:
    """Yield, for each trigger, the largest play that fires it if this play does not, or the other way round."""
    scene = Scene(game, state, state.seat, play)
    for trigger in triggers:
        if covers(trigger.event, Play.verb, state):
            yield from _largest(scene, wish, trigger, not trigger.condition(scene))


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
