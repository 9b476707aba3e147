"""Measures one player among players of another kind, on deals that no search has seen."""

from math import sqrt

from attrs import frozen

from rulekit.analysis.learning.search import normalised_mean
from rulekit.analysis.runs.bench import Bench
from rulekit.analysis.runs.study import Lineup
from rulekit.analysis.runs.trials import Sample, mean_of, one_against, share_of
from rulekit.analysis.statistics import Estimate
from rulekit.bots.lookup import bot_name
from rulekit.bots.view import Bot

# A player wins by a wide margin with at least this multiple of a fair share of wins. The multiple is higher for
# matches, because a match enlarges any small gap between players.
_WIDE = {"deal": 1.3, "match": 1.4}
_CLEAR = 1.1  # for a wide win, the whole interval must also lie above this multiple

_DEALS = 160
_MOST_DOUBLINGS = 2  # of a sample that looks like a wide win, but could still be chance
_ENOUGH_TO_TELL = 80  # a sample of fewer deals or matches may always be doubled
_FEWEST_TO_WARN = 12  # a review makes several challenges, and one of them may well win six matches in a row
_MAY_WIN_MATCHES = 0.25  # the lead over a whole match, in standard deviations, at which matches are played


@frozen
class Challenge:
    """The figures of one player among players of another kind. Scores are for one seat in one deal.

    `wins` is a share of deals, or of matches if `unit` says so. `match_wins` comes from further, whole matches.
    """

    bot: str
    against: str
    wins: Estimate
    score: Estimate
    turns: Estimate
    others_score: Estimate
    fair: float
    unit: str
    match_wins: Estimate | None = None

    @property
    def shares(self) -> dict[str, Estimate]:
        """Return the share of wins in each unit that was measured."""
        shares = {self.unit: self.wins}
        if self.match_wins:
            shares["match"] = self.match_wins
        return shares

    @property
    def wide_unit(self) -> str:
        """Return the unit in which the player clearly wins far more than a fair share, or an empty string."""
        return next((unit for unit, wins in self.shares.items() if _is_wide(wins, unit, self.fair)), "")

    @property
    def may_be_wide(self) -> bool:
        """Return whether the samples are too small to rule out a wide win."""
        return not all(wins.is_below(wide_share(unit, self.fair)) for unit, wins in self.shares.items())

    @property
    def is_ahead(self) -> bool:
        """Return whether the player wins more than a fair share, by a statistically significant amount."""
        return any(wins.is_above(self.fair) for wins in self.shares.values())


def wide_share(unit: str, fair: float) -> float:
    """Return the lowest share of deals or of matches that counts as winning by a wide margin."""
    return _WIDE[unit] * fair


def _is_wide(wins: Estimate, unit: str, fair: float) -> bool:
    is_clear = wins.n >= _FEWEST_TO_WARN and wins.is_above(_CLEAR * fair)
    return is_clear and wins.mean >= wide_share(unit, fair)


def first_bot_wins(sample: Sample) -> Estimate:
    return share_of(sample.of_first_bot("wins"))


def challenge_in(bench: Bench, sample: Sample, against: str, match_wins: Estimate | None = None) -> Challenge:
    """Return the figures of the first bot of a sample that has been played already."""
    return Challenge(
        bot=sample.bot,
        against=against,
        wins=first_bot_wins(sample),
        score=mean_of(sample.of_first_bot("score")),
        turns=mean_of(sample.values("turns")),
        others_score=mean_of(sample.others_scores),
        fair=bench.fair,
        unit=bench.unit,
        match_wins=match_wins,
    )


def challenge(bench: Bench, bot: str | Bot, against: str | Bot) -> tuple[Challenge, Sample]:
    """Return the figures of one bot among others, and its deals. If it may win more matches, those are played too."""
    lineup = one_against(bot, against, bench.players)
    sample = _until_clear(bench, lineup)
    matches = bench.in_matches
    match_wins = None
    if matches and _may_win_matches(matches, sample):
        match_wins = first_bot_wins(_until_clear(matches, lineup))
    return challenge_in(bench, sample, bot_name(against), match_wins), sample


def _may_win_matches(matches: Bench, deals: Sample) -> bool:
    """Return whether the first bot is so far ahead in single deals that whole matches are worth playing."""
    if first_bot_wins(deals).mean > _CLEAR * matches.fair:
        return True
    if not matches.counts_points:
        return False
    lead_over_a_match = normalised_mean(deals.leads) * sqrt(matches.deals_in_unit)
    return lead_over_a_match >= _MAY_WIN_MATCHES


def _until_clear(bench: Bench, lineup: Lineup) -> Sample:
    """Play a lineup, and double the sample for as long as it is near a wide win but does not show one."""
    (sample,) = bench.play([lineup], bench.numbers(_DEALS))
    most = max(len(sample.rows) * 2**_MOST_DOUBLINGS, _ENOUGH_TO_TELL)
    wide = wide_share(bench.unit, bench.fair)
    while 2 * len(sample.rows) <= most:
        wins = first_bot_wins(sample)
        is_near = wins.mean >= (_CLEAR * bench.fair + wide) / 2 and not wins.is_below(wide)
        if not is_near or _is_wide(wins, bench.unit, bench.fair):
            break
        played = len(sample.rows)
        sample = sample.plus(*bench.play([lineup], range(played + 1, 2 * played + 1)))
    return sample
