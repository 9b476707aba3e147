"""Measures how often the player who leads early in a deal goes on to lose it."""

from rulekit.engine import Action, Game, Outcome, State
from rulekit.rummy.seats import CUT_OFF

_EARLY = 1 / 3  # of a deal's turns


class EarlyLeader:
    """Watches one deal. The leader is whoever would win if it were stopped and scored as it stands."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._rounds: list[State] = []  # the state as each round begins, when all seats have had equally many turns

    def __call__(self, state: State, action: Action) -> None:
        if not state.actions and state.turn % len(state.seats) == 0:
            self._rounds.append(state.copy())

    def loses(self, outcome: Outcome) -> float:
        """Return the share of the win that the early leader did not get. If several led, return their mean."""
        early = self._game.stopped(self._rounds[round(_EARLY * len(self._rounds))], CUT_OFF)
        stopped = self._game.outcome(early)
        leaders = stopped.winners or self._game.score_role.leaders(early, stopped.scores)
        return 1 - sum(outcome.shares[seat] for seat in leaders) / len(leaders)
