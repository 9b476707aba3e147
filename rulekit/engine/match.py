"""The result of a deal, and the state of a match."""

from typing import NamedTuple

MOST_DEALS = 1000  # a match is cut off after this many deals


class Outcome(NamedTuple):
    """The result of one deal: each seat's score, and the seats that won."""

    scores: tuple[float, ...]
    winners: tuple[int, ...]  # there may be none
    zero_sum: bool

    @property
    def shares(self) -> list[float]:
        """Return each seat's share of the win. A deal with no winner counts as a tie between all seats."""
        seats = range(len(self.scores))
        sharing = self.winners or seats
        return [1 / len(sharing) if seat in sharing else 0.0 for seat in seats]


class MatchState(NamedTuple):
    """What a deal knows of its match. A deal that is played by itself counts as the first of a match."""

    outcomes: tuple[Outcome, ...] = ()  # of the deals that are over

    @property
    def deal_number(self) -> int:
        """Return the number of the deal that follows these outcomes, from 1."""
        return len(self.outcomes) + 1

    def after(self, outcome: Outcome) -> "MatchState":
        return MatchState((*self.outcomes, outcome))


NEW_MATCH = MatchState()
