"""Tables with one kind of player in every seat."""

from collections import Counter

from attrs import frozen

from rulekit.analysis.review.results import DealFigures
from rulekit.analysis.runs.bench import Bench
from rulekit.analysis.runs.trials import Sample, mean_of, share_of
from rulekit.bots.view import Bot

_PILOT = 8


@frozen
class BotTable:
    """One kind of player in every seat, and the deals or matches that they played."""

    bench: Bench
    bot: str | Bot
    sample: Sample
    who: str  # the players, as a message names them
    is_of_found_style: bool = False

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

    @property
    def never_ends(self) -> bool:
        return all(self.sample.values("cut_off"))


def table_of(bench: Bench, bot: str | Bot, deals: int, fewest: int = 1) -> BotTable:
    """Play a bot in every seat. If the first few deals all reach the turn limit, no more are played."""
    numbers = bench.numbers(deals, fewest=fewest)
    (sample,) = bench.play([(bot,)], numbers[:_PILOT])
    if numbers[_PILOT:] and not all(sample.values("cut_off")):
        sample = sample.plus(*bench.play([(bot,)], numbers[_PILOT:]))
    return BotTable(bench, bot, sample, f"{sample.bot} players")
