"""One game, for one number of players, as every part of a review plays it."""

from collections import Counter
from collections.abc import Sequence
from math import ceil

from attrs import frozen

from rulekit.analysis.review.results import Challenge, DealFigures
from rulekit.analysis.runs.study import Lineup
from rulekit.analysis.runs.trials import Sample, Trials, mean_of, share_of
from rulekit.language.rules import Rules


@frozen
class Bench:
    rules: Rules
    players: int
    effort: float
    trials: Trials

    def deals(self, usual: int, first: int = 1) -> range:
        """Return the numbers of `usual` deals times the effort, rounded up so that each bot has each seat as often."""
        rounds = ceil(usual * self.effort / self.players)
        return range(first, first + rounds * self.players)

    def play(self, lineups: Sequence[Lineup], deals: range, rules: Rules | None = None) -> list[Sample]:
        return self.trials.play(rules or self.rules, self.players, lineups, deals) if lineups else []


@frozen
class Field:
    """One kind of player in every seat, and the deals that they played."""

    lineup: Lineup
    sample: Sample
    who: str  # the players, as a message names them

    @property
    def figures(self) -> DealFigures:
        sample = self.sample
        return DealFigures(
            bot=sample.bot,
            turns=mean_of(sample.values("turns")),
            blocked=sample.unfinished,
            seats=tuple(share_of(sample.seat_wins(seat)) for seat in range(sample.players)),
            early_leader_loses=share_of(sample.values("early_leader_loses")),
            lengths=dict(sorted(Counter(map(int, sample.values("turns"))).items())),
        )


def challenge_in(sample: Sample, against: str) -> Challenge:
    wins = share_of(sample.of_first_bot("wins"))
    score = mean_of(sample.of_first_bot("score"))
    return Challenge(sample.bot, against, wins, score, mean_of(sample.values("turns")))
