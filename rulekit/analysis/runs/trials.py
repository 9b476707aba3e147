"""Short runs that keep their deals. A search over styles or settings is made of many of them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from statistics import fmean
from typing import Any

from attrs import evolve, frozen

from rulekit.analysis.runs.batches import Batch
from rulekit.analysis.runs.running import RunOptions, run
from rulekit.analysis.runs.study import Lineup, Study
from rulekit.analysis.runs.workers import Workers
from rulekit.analysis.statistics import Estimate, Sums, estimate, share
from rulekit.bots.view import Bot
from rulekit.language.rules import Rules
from rulekit.loading import game_of
from rulekit.play.seating import seated
from rulekit.rummy.matches import depends_on_match

_BATCH = 2  # small, so that even a short run keeps every core busy


def mean_of(values: Iterable[float]) -> Estimate:
    return estimate(Sums.of([(value, 1) for value in values]))


def share_of(values: Iterable[float]) -> Estimate:
    return share(Sums.of([(value, 1) for value in values]))


def one_against(bot: str | Bot, others: str | Bot, players: int) -> Lineup:
    """Return the lineup with `bot` in one seat and `others` in all the rest."""
    return bot, *[others] * (players - 1)


@frozen
class Sample:
    """The deals of one lineup. `bot` is the name of its first bot."""

    players: int
    bot: str
    rows: Sequence[Mapping[str, Any]]

    def values(self, metric: str) -> list[float]:
        return [row[metric] for row in self.rows if metric in row]

    @property
    def unfinished(self) -> Estimate:
        """Return the share of deals that are blocked or reach the turn limit."""
        return share_of(max(row["cut_off"], row.get("blocked", 0)) for row in self.rows)

    def seat_wins(self, seat: int) -> list[float]:
        return self.values(f"wins_seat_{seat + 1}")

    def of_first_bot(self, figure: str) -> list[float]:
        """Return the first bot's `wins` or `score` in each deal. A deal that is cut off gives it 0."""
        return [row.get(f"{figure}_seat_{self._seat_in(row)}", 0) for row in self.rows]

    def _seat_in(self, row: Mapping[str, Any]) -> int:
        """Return the first bot's seat, counted from 1. Its name cannot tell, as other seats may hold the same bot."""
        return seated(range(self.players), self.players, row["deal"]).index(0) + 1

    @property
    def others_scores(self) -> list[float]:
        """Return the mean score of the seats other than the first bot's, in each deal."""
        seats = range(1, self.players + 1)
        means = []
        for row in self.rows:
            others = [seat for seat in seats if seat != self._seat_in(row)]
            means.append(fmean(row.get(f"score_seat_{seat}", 0) for seat in others))
        return means

    @property
    def leads(self) -> list[float]:
        """Return how far the first bot's score is above the mean of the others', in each deal."""
        return [own - others for own, others in zip(self.of_first_bot("score"), self.others_scores, strict=True)]

    def went_like(self, other: "Sample") -> bool:
        """Return whether every deal that two samples share went the same way in both."""
        return not any(differ(ours, theirs) for ours, theirs in zip(self.rows, other.rows, strict=False))

    def plus(self, later: "Sample") -> "Sample":
        return evolve(self, rows=[*self.rows, *later.rows])

    def renamed(self, bot: str) -> "Sample":
        return evolve(self, bot=bot)


def differ(one: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
    """Return whether two rows for the same deal show that it went differently.

    `one` may come from a variant with a trigger or an action that `other` lacks. Any use of it is a difference.
    """
    if any(one[name] for name in one.keys() - other.keys() if name.startswith(("trigger_", "action_"))):
        return True
    figures = [name for name in one.keys() & other.keys() if name != "unproved" and not isinstance(one[name], str)]
    return any(one[name] != other[name] for name in figures)


@frozen
class Trials:
    """Plays short runs with one seed. `count` is told how many deals each finished batch had.

    `in_matches` plays a whole match in the place of each deal. Its row holds the means over its deals, but
    the wins are those of the match.
    """

    seed: int
    workers: Workers
    scheduler: str | None
    in_matches: bool
    count: Callable[[int], None] | None = None

    def play(self, rules: Rules, players: int, lineups: Sequence[Lineup], numbers: range) -> list[Sample]:
        """Have each lineup play the deals with these numbers.

        After Ctrl-C this raises `KeyboardInterrupt`, because an unfinished trial is of no use.
        """
        study = Study(
            (rules,), players, tuple(lineups), self.seed, self.in_matches, rows=True, row_for_match=True, leader=True
        )
        rows: list[dict[str, Any]] = []

        def keep(batch: Batch) -> None:
            rows.extend(batch.rows)
            if self.count:
                self.count(int(sum(row.get("match_deals", 1) for row in batch.rows)))

        options = RunOptions(len(numbers), numbers[0], scheduler=self.scheduler, batch=_BATCH, workers=self.workers)
        _, interrupted = run(study, options, [keep])
        if interrupted:
            raise KeyboardInterrupt
        return [Sample(players, study.names(each)[0], rows[at :: len(lineups)]) for at, each in enumerate(lineups)]


@contextmanager
def trials_of(rules: Rules, seed: int, jobs: int, scheduler: str | None) -> Iterator[Trials]:
    """Yield the trials for a variant, which share their worker processes. They play matches if its deals need them."""
    with closing(Workers(jobs)) as workers:
        yield Trials(seed, workers, scheduler, depends_on_match(game_of(rules)))
