"""Looks back at a recorded turn, for a larger play and for readings of the joker rules that would refuse it."""

from collections.abc import Iterator
from contextlib import suppress

from rulekit.base.errors import RulekitError
from rulekit.engine import Game, Refusal, State, Wish, per_game
from rulekit.loading import game_of, load, with_changes
from rulekit.play.replaying import Turn
from rulekit.positions.readings import READINGS
from rulekit.rummy.actions import Play
from rulekit.rummy.jokers.rules import JokerRules, is_about_jokers

_SCORING_SETTINGS = ("joker.penalty",)  # these are not part of a reading, which only says what is legal


def larger_play(game: Game, turn: Turn) -> tuple[State, Play] | None:
    """Return a play that would have laid more tiles than a turn did, with the state in which it could be made."""
    game = game.in_deal(turn.before.match.deal_number)
    chances = [state for state, _ in _steps(game, turn) if state.phase == Play.phase and not state.did(Play)]
    if not chances:
        return None
    state = chances[-1]
    offer = game.plays(state.seen_by(state.seat), Wish(tidy=True))
    plays = [action for each in offer.candidates for action in each.actions if isinstance(action, Play)]
    laid = sum(action.tiles for action in turn.moves if isinstance(action, Play))
    largest = max(plays, key=lambda play: play.tiles, default=None)
    return (state, largest) if largest and largest.tiles > laid else None


def refusals_by_reading(game: Game, turn: Turn) -> dict[str, Refusal]:
    """Return why each reading of the joker rules would have refused a turn. Those that allow it are left out."""
    number = turn.before.match.deal_number
    found = {}
    for state, play in _steps(game.in_deal(number), turn):
        if not isinstance(play, Play):
            continue
        for name, other in _under_each_reading(game).items():
            refusal = other.in_deal(number).judge(state, play)
            if refusal and is_about_jokers(other, refusal.rule):
                found[name] = refusal
    return found


def _steps(game: Game, turn: Turn) -> Iterator[tuple[State, object]]:
    """Yield a pair for each action of a turn: the state in which it was taken, and the action."""
    state = turn.before
    for action in turn.moves:
        yield state, action
        state = game.after(state, [action])


@per_game
def _under_each_reading(game: Game) -> dict[str, Game]:
    """Return a game with each reading's joker rules in place of its own. A game without joker rules has none."""
    if not game.provider(JokerRules):
        return {}
    found = {}
    for name in READINGS:
        settings = load(name).settings.items()
        lines = [
            f"{key}: {rule}" for key, rule in settings if key.startswith("joker.") and key not in _SCORING_SETTINGS
        ]
        with suppress(RulekitError):
            found[name] = game_of(with_changes(game.rules, lines))
    return found
