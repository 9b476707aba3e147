"""The metrics that every deal and every match has, in addition to those of its mechanics."""

import string

from rulekit.engine import MOST_DEALS, Game, Outcome, Percentage, Share, State
from rulekit.rummy.seats import CUT_OFF

METRICS = {
    "winner_score": "the winner's score",
    "first_seat_advantage": Percentage("first player's share of wins, minus a fair share"),
    "cut_off": Share("share of deals stopped at the turn limit and left out"),
    "unproved": "searches for a play that were cut short, in a deal",
}
MATCH_METRICS = {
    "match_deals": "deals in a match",
    "match_cut_off": Share(f"share of matches with no winner after {MOST_DEALS:,} deals"),
    "match_winner_total": "total score of the winner of a match",
}
_OF_EACH_SEAT = {"wins_seat_": Share(), "match_wins_seat_": Share()}  # the seat's number follows, as in wins_seat_1


def measure(game: Game, state: State, outcome: Outcome, first: int = 0) -> dict[str, float]:
    """Return the metrics of a deal that is over. `first` is the seat that began it."""
    if state.ending == CUT_OFF:
        return {"cut_off": 1}
    found = {name: float(value) for name, value in game.measure(state).items()}
    seats = state.seats
    won, scores = outcome.shares_among(seats), outcome.scores
    if outcome.winners:
        found["winner_score"] = scores[outcome.winners[0]]
    found["first_seat_advantage"] = won[first] - 1 / len(seats)
    found |= {f"wins_seat_{seat + 1}": won[seat] for seat in seats}
    found |= {f"score_seat_{seat + 1}": scores[seat] for seat in seats}
    return found | {"cut_off": 0, "unproved": state.counts.get("unproved", 0)}


def meanings(game: Game, of_matches: bool = False) -> dict[str, str]:
    """Return the meaning of each metric, except those of single seats, in the order in which they are reported."""
    own = {name: doc for mechanic in game.mechanics for name, doc in mechanic.metric_meanings(game).items()}
    return own | METRICS | (MATCH_METRICS if of_matches else {})


def meaning(game: Game, metric: str) -> str:
    family = metric.rstrip(string.digits)
    if family in _OF_EACH_SEAT:
        return _OF_EACH_SEAT[family]
    return meanings(game, of_matches=True).get(metric, "")


def is_share(game: Game, metric: str) -> bool:
    return isinstance(meaning(game, metric), Share)
