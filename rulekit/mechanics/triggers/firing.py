"""The running of triggers, and the log of what they did."""

from collections.abc import Iterable
from typing import NamedTuple

from rulekit.engine import Game, Slot, State
from rulekit.language.variables import Scene
from rulekit.mechanics.triggers.trigger import Trigger
from rulekit.rummy.counters import Snapshot, counter_values


class Firing(NamedTuple):
    """The record of one time that a trigger fired."""

    turn: int
    seat: int
    trigger: Trigger
    effects: tuple[str, ...]
    worth: float  # what the effects are worth to the seat, for bots
    counters: Snapshot  # as they were afterwards

    @property
    def is_news(self) -> bool:
        """Return whether to tell the players. A change to counters alone is not told, because they are shown."""
        only_counts = all(effect.only_counts for effect in self.trigger.effects)
        return bool(self.effects) and (bool(self.trigger.message) or not only_counts)


LOG = Slot[tuple[Firing, ...]]("firings", ())


def run(triggers: Iterable[Trigger], scene: Scene, state: State) -> None:
    """Fire each trigger whose condition holds in the scene, apply its effects to the state, and log them.

    The scene may be from before an action. Even so, each effect sees the counters as the previous effect left them.
    """
    for trigger in triggers:
        if not trigger.condition(scene):
            continue
        effects = []
        worth = 0.0
        for effect in trigger.effects:
            effect_worth = effect.worth(scene)
            done = effect.apply(scene, state)
            if done:
                effects.append(done)
                worth += effect_worth
            Snapshot.of(state).put_into(scene.state)
        if trigger.name:
            state.count(trigger.metric)
        turn = state.turn - 1 if trigger.event == "deal-end" else state.turn
        LOG.set(state, (*LOG.get(state), Firing(turn, scene.seat, trigger, tuple(effects), worth, Snapshot.of(state))))


def since(before: State, after: State) -> tuple[Firing, ...]:
    """Return the firings that happened between two states."""
    return LOG.get(after)[len(LOG.get(before)) :]


def counters_left_by(game: Game, before: State, firings: list[Firing]) -> dict[str, int]:
    """Return a seat's counters as the firings of its turn left them, before the next turn could change any."""
    left = before.copy()
    if firings:
        firings[-1].counters.put_into(left)
    return counter_values(game, left, left.seat)
