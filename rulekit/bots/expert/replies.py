"""The expert's choice in a game without melds, which it makes by playing the next few turns ahead."""

from rulekit.bots.counting import guessed
from rulekit.bots.stakes import lead_if_ended
from rulekit.bots.view import View
from rulekit.engine import Candidate, Game, State, Wish, best_candidate

_MOST_COMPARED = 4
_GUESSES = 5
_TURNS_AHEAD = 2
_ADVICE_WEIGHT = 0.1  # the mechanics' advice only breaks ties


def best(view: View, choices: list[Candidate]) -> Candidate:
    """Return the choice after which this seat's lead is largest, once the next turns are played as advised."""
    choices = sorted(choices, key=lambda each: -each.worth)[:_MOST_COMPARED]
    if len(choices) == 1:
        return choices[0]
    guesses = [guessed(view.game, view.state, view.random) for _ in range(_GUESSES)]

    def merit(choice: Candidate) -> float:
        later = [_after_replies(view.game, view.game.after(guess, choice.actions), view) for guess in guesses]
        mean_lead = sum(lead_if_ended(view.game, state, view.seat) for state in later) / len(later)
        return mean_lead + _ADVICE_WEIGHT * choice.worth

    return max(choices, key=merit)


def _after_replies(game: Game, state: State, view: View) -> State:
    while not state.ending and state.turn <= view.state.turn + _TURNS_AHEAD:
        reply = best_candidate(game.candidates(state, Wish(effort="little")))
        if not reply:
            break
        state = game.after(state, reply.actions)
    return state
