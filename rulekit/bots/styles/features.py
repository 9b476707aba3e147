"""The features of a choice that a style can weigh.

Some are the same in every game. There is also one for each action, trigger and counter of the variant.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property, partial

from rulekit.base.errors import Place
from rulekit.bots.counting import guessed
from rulekit.bots.options import laid_by, play_in, timeout_verbs, way_out
from rulekit.bots.stakes import lead_if_ended
from rulekit.bots.styles.weights import ACTION, COUNTER, TRIGGER
from rulekit.bots.view import View
from rulekit.engine import Candidate, Game, IllegalAction, Moment, State, per_game
from rulekit.rummy.actions import Play
from rulekit.rummy.counters import counter_values, counters_of
from rulekit.rummy.discard_actions import Discard, Take
from rulekit.rummy.discarding import Discarding
from rulekit.rummy.effects import TriggerRunner
from rulekit.rummy.house_rules import conditions_of
from rulekit.rummy.opening import has_an_opening
from rulekit.tiles.tile import Tile

_BEYOND_CHOICE = (Moment.DEAL_START, Moment.TURN_START)  # no choice in a turn can fire a trigger at these moments


class Prospect:
    """A choice that a seat considers, and what would follow from it."""

    def __init__(self, view: View, candidate: Candidate, guess: Callable[[], State]) -> None:
        self.view = view
        self.candidate = candidate
        self._guess = guess

    @cached_property
    def after(self) -> State:
        return self._after(self.view.state)

    @property
    def guessed_after(self) -> State:
        """Return the state after the choice, in a deal whose hidden tiles are guessed."""
        return self._after(self._guess())

    def _after(self, state: State) -> State:
        try:
            return self.view.game.after(state, self.candidate.actions)
        except IllegalAction:  # the choice may depend on a tile that the seat has yet to see
            return state

    @property
    def discarded(self) -> list[Tile]:
        return [action.tile for action in self.candidate.actions if isinstance(action, Discard)]


Feature = Callable[[Prospect], float]


def prospects(view: View, candidates: list[Candidate]) -> list[Prospect]:
    """Return the prospect of each candidate. All share one guess at the hidden tiles, so that they compare fairly."""
    guesses: list[State] = []

    def guess() -> State:
        if not guesses:
            guesses.append(guessed(view.game, view.state, view.random))
        return guesses[0]

    return [Prospect(view, candidate, guess) for candidate in candidates]


@per_game
def features_of(game: Game) -> dict[str, Feature]:
    """Return each feature that can vary between the choices of a game, by its name in a style."""
    found: dict[str, Feature] = {"tiles": _tiles, "points": _points, "going-out": _going_out, "lead": _lead}
    if game.tileset.jokers or game.changes_with_deal:
        found["jokers"] = _jokers
    if has_an_opening(game):
        found["opening"] = _opening
    if game.has(Discarding):
        found |= {"taken": _taken, "discard-points": _discard_points, "discard-joker": _discard_joker}
    found |= {COUNTER + name: partial(_counter, name) for name in counters_of(game)}
    found |= {TRIGGER + name: partial(_trigger, place) for name, place in _named_triggers(game)}
    timeouts = timeout_verbs(game)
    found |= {ACTION + verb: partial(_action, verb) for verb in game.verbs if verb not in timeouts}
    return found


def _named_triggers(game: Game) -> Iterator[tuple[str, Place]]:
    """Yield the name and the place of each trigger. Those without a label are `on-play`, `on-play-2` and so on."""
    unnamed = Counter[str]()
    for rule in conditions_of(game, "on"):
        if rule.subject in _BEYOND_CHOICE:
            continue
        if rule.name:
            yield rule.name, rule.place
            continue
        unnamed[rule.subject] += 1
        suffix = f"-{unnamed[rule.subject]}" if unnamed[rule.subject] > 1 else ""
        yield f"on-{rule.subject}{suffix}", rule.place


def _tiles(prospect: Prospect) -> float:
    return len(laid_by(prospect.candidate))


def _points(prospect: Prospect) -> float:
    play = play_in(prospect.candidate)
    return play.worth(prospect.view.game.tileset) if play else 0


def _jokers(prospect: Prospect) -> float:
    return sum(map(prospect.view.game.tileset.is_wild, laid_by(prospect.candidate)))


def _opening(prospect: Prospect) -> float:
    view = prospect.view
    return 0 if view.opened[view.seat] else _action(Play.verb, prospect)


def _going_out(prospect: Prospect) -> float:
    return 1 if way_out(prospect.view, [prospect.candidate]) else 0


def _lead(prospect: Prospect) -> float:
    return lead_if_ended(prospect.view.game, prospect.guessed_after, prospect.view.seat)


def _taken(prospect: Prospect) -> float:
    return sum(action.count for action in prospect.candidate.actions if isinstance(action, Take))


def _discard_points(prospect: Prospect) -> float:
    tileset = prospect.view.game.tileset
    return sum(tileset.value(tile) for tile in prospect.discarded if not tileset.is_wild(tile))


def _discard_joker(prospect: Prospect) -> float:
    return 1 if any(map(prospect.view.game.tileset.is_wild, prospect.discarded)) else 0


def _action(verb: str, prospect: Prospect) -> float:
    return 1 if any(action.verb == verb for action in prospect.candidate.actions) else 0


def _counter(name: str, prospect: Prospect) -> float:
    view = prospect.view
    return counter_values(view.game, prospect.after, view.seat)[name] - view.counters[name]


def _trigger(place: Place, prospect: Prospect) -> float:
    view = prospect.view
    (runner,) = view.game.providers(TriggerRunner)
    return runner.fired(view.state, prospect.after).count(place)
