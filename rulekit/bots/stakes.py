"""What a position is worth in the game's own points."""

from statistics import fmean

from rulekit.bots.counting import guessed
from rulekit.bots.view import View
from rulekit.engine import Candidate, Game, IllegalAction, State
from rulekit.rummy.counters import Snapshot, counters_of
from rulekit.rummy.seats import BLOCKED
from rulekit.rummy.teams import opponents_of


def lead_if_ended(game: Game, state: State, seat: int) -> float:
    """Return how far a seat's score would be above the mean of its opponents' if the deal were blocked now."""
    scores = game.outcome(game.stopped(state, BLOCKED)).scores
    return scores[seat] - fmean([scores[other] for other in opponents_of(game, state, seat)] or [0])


def counter_gains(view: View, candidates: list[Candidate]) -> list[float]:
    """Return, for each candidate, what its changes to counters would add to the seat's lead if the deal ended now.

    A counter may pay only a winner, or cost only a loser. So this is the mean over two endings: one with the racks as
    they are guessed to be, and one with this seat's rack empty.
    """
    game = view.game
    if not counters_of(game):
        return [0.0] * len(candidates)
    now = Snapshot.of(view.state)
    later = [_counters_after(view, candidate) for candidate in candidates]
    if all(counters == now for counters in later):
        return [0.0] * len(candidates)
    guess = guessed(game, view.state, view.random)
    endings = [guess, game.suppose(guess, guess.phase, rack=[])]

    def lead_with(counters: Snapshot) -> float:
        for state in endings:
            counters.put_into(state)
        return fmean(lead_if_ended(game, state, view.seat) for state in endings)

    lead_now = lead_with(now)
    return [0.0 if counters == now else lead_with(counters) - lead_now for counters in later]


def _counters_after(view: View, candidate: Candidate) -> Snapshot:
    try:
        return Snapshot.of(view.game.after(view.state, candidate.actions))
    except IllegalAction:
        return Snapshot.of(view.state)
