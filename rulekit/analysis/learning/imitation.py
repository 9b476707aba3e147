"""Fits a style to the turns that one seat played in some records."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import ceil
from random import Random
from typing import Any, NamedTuple

from attrs import frozen

from rulekit.analysis.learning.habits import Habit, habits_in, refinements
from rulekit.bots.options import timeout_verbs
from rulekit.bots.styles.style import Style, changed
from rulekit.bots.view import View
from rulekit.engine import Action, Candidate, Game, State
from rulekit.play.replaying import Turn
from rulekit.rummy.actions import Play

_DECISIONS = 600  # the most decisions that are used, with an effort of 1
_MOST_HABITS = 6
# A habit is added only if it explains this many more decisions, and at least this share of all of them.
_FOR_A_HABIT = 2.0
_SHARE_FOR_A_HABIT = 0.005
_OTHER_TILES = 0.7  # the agreement of two plays that lay equally many tiles, but not the same ones

# A person's turns show these exactly, so they are tried more finely than in a search for the best style.
_FINER: tuple[Habit, ...] = (
    *({"reach": moves} for moves in (0, 1, 2, 3, 4, 6, "perfect")),
    *({"open-round": number} for number in (1, 2, 3, 5, 6, 8, 10)),
    *({"danger": tiles} for tiles in (0, 1, 2, 3, 4, 5, 6, 8)),
    *({"pool-end": tiles} for tiles in (0, 2, 4, 6, 8, 12, 16, 24, 32)),
    {"hold": "nothing"},
    {"open-with": "most"},
)


@frozen
class Likeness:
    """How many of a seat's decisions a style makes in the same way, and how many the plain `greedy` does."""

    decisions: int
    same: int
    same_as_greedy: int


class _RememberingView(View):
    """A view that solves each question once, because many styles ask it the same ones."""

    def __init__(self, game: Game, state: State) -> None:
        super().__init__(game, state, Random(0))
        self._answers: dict[object, list[Candidate]] = {}

    def candidates(self, *, keep: Iterable[str] = (), **options: Any) -> list[Candidate]:
        kept = tuple(sorted(keep))
        question = (self.state.actions, kept, *sorted(options.items()))
        if question not in self._answers:
            found = super().candidates(keep=kept, **options)
            self._answers[question] = [each for each in found if not each.chance]
        return self._answers[question]


class Decision(NamedTuple):
    """What a seat could see, and the action that it took."""

    view: View
    action: Action


def decisions_in(game: Game, turns: Iterable[Turn], seat: int) -> Iterator[Decision]:
    """Yield each action of a seat. Running out of time is not a decision, so it is left out."""
    timeouts = timeout_verbs(game)
    for turn in turns:
        if turn.before.seat != seat:
            continue
        state = turn.before
        game_of_deal = game.in_deal(state.match.deal_number)
        for action in turn.moves:
            if action.verb not in timeouts:
                yield Decision(_RememberingView(game_of_deal, state), action)
            state = game_of_deal.after(state, [action])


def fitted(
    game: Game, decisions: Sequence[Decision], effort: float, progress: Callable[[float], None]
) -> tuple[Style, Likeness]:
    """Return the style that best explains some decisions. It gains one habit at a time, for as long as that helps."""
    step = ceil(len(decisions) / max(1, _DECISIONS * effort))
    if step > 1:
        decisions = Random(0).sample(decisions, len(decisions) // step)
    least_gain = max(_FOR_A_HABIT, _SHARE_FOR_A_HABIT * len(decisions))
    fits: dict[Style, list[float]] = {}

    def fit(style: Style) -> float:
        if style not in fits:
            fits[style] = [_agreement(style, decision) for decision in decisions]
        return sum(fits[style])

    def value(style: Style) -> float:
        return fit(style) - least_gain * _habit_count(style)

    style = Style()
    for done in range(_MOST_HABITS):
        progress(done / _MOST_HABITS)
        dropped = [{name: None} for name in style.values() if name not in Style().values()]
        habits = [*_FINER, *dropped, *habits_in(game), *refinements(style)]
        best = max([style, *(changed(style, habit) for habit in habits)], key=value)
        if best == style:
            break
        style = best
    return style, Likeness(len(decisions), fits[style].count(1), fits[Style()].count(1))


def _habit_count(style: Style) -> float:
    """Return in how many values a style differs from the plain one. A weight counts more, being harder to read."""
    parameters = [name for name, value in Style().values().items() if style.values()[name] != value]
    return len(parameters) + 1.5 * len(style.weights)


def _agreement(style: Style, decision: Decision) -> float:
    """Return how well the action that a style would take agrees with the recorded one, from 0 to 1."""
    decision.view.random.seed(0)
    choice = style(decision.view)
    if not choice:
        return 0
    own, recorded = choice.actions[0], decision.action
    if not (isinstance(own, Play) and isinstance(recorded, Play)):
        game = decision.view.game
        return 1 if own.summary(game) == recorded.summary(game) else 0
    if own.laid == recorded.laid:
        return 1
    fewer, more = sorted([own.tiles, recorded.tiles])
    return _OTHER_TILES * fewer / more
