"""Many short runs, each of which keeps its deals: what a search over styles or settings is made of."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from attrs import frozen

from rulekit.analysis.runs.batches import Batch
from rulekit.analysis.runs.running import RunOptions, run
from rulekit.analysis.runs.study import Lineup, Study
from rulekit.analysis.statistics import Estimate, Sums, estimate, share
from rulekit.bots.view import Bot
from rulekit.language.rules import Rules

_BATCH = 4  # small, so that even a short run keeps every core busy


def mean_of(values: Iterable[float]) -> Estimate:
    return estimate(Sums.of([(value, 1) for value in values]))


def share_of(values: Iterable[float]) -> Estimate:
    return share(Sums.of([(value, 1) for value in values]))


def one_against(bot: str | Bot, others: str | Bot, players: int) -> Lineup:
    return bot, *[others] * (players - 1)


@frozen
class Sample:
    """The deals of one line-up. `bot` names the first of it."""

    players: int
    bot: str
    rows: Sequence[Mapping[str, Any]]

    def values(self, metric: str) -> list[float]:
        return [row[metric] for row in self.rows if metric in row]

    @property
    def unfinished(self) -> Estimate:
        """The share of deals that are blocked, or meet the turn limit."""
        return share_of(row["cut_off"] or row["blocked"] for row in self.rows)

    def seat_wins(self, seat: int) -> list[float]:
        return self.values(f"wins_seat_{seat + 1}")

    def of_first_bot(self, figure: str) -> list[float]:
        """Its `wins` or its `score` in each deal. A deal that is cut off gives it nothing."""
        seats = range(1, self.players + 1)
        return [
            next(row.get(f"{figure}_seat_{seat}", 0) for seat in seats if row[f"bot_seat_{seat}"] == self.bot)
            for row in self.rows
        ]


@frozen
class Trials:
    """`count` is told of each further batch of deals. Ctrl-C is raised, for half a trial is of no use."""

    seed: int
    jobs: int
    scheduler: str | None
    count: Callable[[int], None] | None = None

    def play(self, rules: Rules, players: int, lineups: Sequence[Lineup], numbers: range) -> list[Sample]:
        """Each line-up plays the deals with these numbers."""
        study = Study((rules,), players, tuple(lineups), self.seed, rows=True, leader=True)
        rows: list[dict[str, Any]] = []

        def keep(batch: Batch) -> None:
            rows.extend(batch.rows)
            if self.count:
                self.count(len(batch.rows))

        _, interrupted = run(
            study, RunOptions(len(numbers), numbers[0], self.jobs, self.scheduler, batch=_BATCH), [keep]
        )
        if interrupted:
            raise KeyboardInterrupt
        return [Sample(players, study.names(each)[0], rows[at :: len(lineups)]) for at, each in enumerate(lineups)]
