"""What happens when bots play one variant."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from attrs import field, frozen

from rulekit.analysis.runs.batches import Batch
from rulekit.analysis.runs.metrics import is_share, meanings
from rulekit.analysis.runs.running import RunOptions, lineup, run
from rulekit.analysis.runs.spreadsheet import spreadsheet
from rulekit.analysis.runs.study import Study
from rulekit.analysis.runs.tally import Tally
from rulekit.analysis.statistics import Estimate, Sums, estimate, interval, share
from rulekit.base.errors import error
from rulekit.base.files import lines_of
from rulekit.base.writing import has_content, writing
from rulekit.bots.view import Bot
from rulekit.engine import Game
from rulekit.language.rules import Rules
from rulekit.loading import game_of
from rulekit.play import records
from rulekit.play.replaying import players_in
from rulekit.play.seating import check_matches, players_for


@frozen
class Simulation:
    """The figures from one run of bots on one variant.

    `by_bot` gives each bot's wins, score and match wins, for one seat. `cut_off` counts the deals and the matches that
    reached their limit. They are left out of the figures.
    """

    variant: str
    players: int
    bots: tuple[str, ...]
    seed: int
    deals: int
    matches: int | None
    cut_off: int
    interrupted: bool
    metrics: Mapping[str, Estimate]
    by_bot: Mapping[str, Mapping[str, Estimate]]
    _kept: list[dict[str, Any]] | None = field(default=None, repr=False)

    def rows(self) -> list[dict[str, Any]]:
        """Return one row for each metric."""
        return [{"variant": self.variant, "metric": name, **each.row()} for name, each in self.metrics.items()]

    def bot_rows(self) -> list[dict[str, Any]]:
        """Return one row for each figure of each bot."""
        return [
            {"variant": self.variant, "bot": bot, "metric": name, **each.row()}
            for bot, figures in self.by_bot.items()
            for name, each in figures.items()
        ]

    def deal_rows(self) -> list[dict[str, Any]]:
        """Return one row for each deal, with each seat's bot, win and score."""
        if self._kept is None:
            raise error("this run saved only totals, and not each deal", fix="give `simulate` keep_deals=True")
        return [row | {"variant": self.variant} for row in self._kept]

    def as_json(self) -> dict[str, Any]:
        plain = ("variant", "players", "seed", "deals", "matches", "cut_off", "interrupted")
        by_bot = {bot: rows_by_name(figures) for bot, figures in self.by_bot.items()}
        return {
            **{name: getattr(self, name) for name in plain},
            "bots": list(self.bots),
            "metrics": rows_by_name(self.metrics),
            "by_bot": by_bot,
        }


def rows_by_name(estimates: Mapping[str, Estimate]) -> dict[str, Any]:
    return {name: each.row() for name, each in estimates.items()}


def metrics_of(game: Game, tally: Tally, variant: int, any_stop: bool = False, lineup: int = 0) -> dict[str, Estimate]:
    """Return the estimate of each metric of one variant, in the order in which they are reported."""
    sums = tally.of(lineup, variant, "metric")
    order = list(meanings(game))
    names = sorted(sums, key=lambda name: order.index(name) if name in order else len(order))
    found = {}
    for name in names:
        estimator = share if is_share(game, name) else estimate
        found[name] = estimator(sums[name], any_stop)
    return found


def seat_shares(metrics: Mapping[str, Estimate], wins: str = "wins") -> list[Estimate]:
    """Return each seat's share of `wins` or of `match_wins`, in the order of the seats."""
    return [figure for name, figure in metrics.items() if name.startswith(f"{wins}_seat_")]


def simulate(
    rules: Rules,
    options: RunOptions,
    players: int | None,
    bots: str | Bot | Sequence[str | Bot],
    seed: int,
    matches: bool = False,
    record: Path | None = None,
    table: Path | None = None,
    keep_deals: bool = False,
) -> Simulation:
    """Have bots play a variant, and return the figures. `table` is a CSV file that gets a row for each deal."""
    game = game_of(rules)
    players = players_for({rules.name: rules}, players)
    if matches:
        check_matches([rules])
    if record and has_content(record) and not _is_simulated(record):
        raise error(f"{record} exists already, and is not the record of a simulation", fix="name another file")
    if record and record == table:
        raise error(f"--csv and --record both name {record}", fix="give each its own file")
    needs_rows = keep_deals or bool(table)
    study = Study((rules,), players, (lineup(bots),), seed, matches, record=record is not None, rows=needs_rows)
    kept: list[dict[str, Any]] = []
    writers: list[Callable[[Batch], object]] = []
    with ExitStack() as stack:
        if record:
            file = stack.enter_context(writing(record, must_keep=lambda path: not _is_simulated(path)))
            file.write(records.header(rules, matches, last=options.first + options.count - 1))
            writers.append(lambda batch: file.write("".join(batch.record)))
        if table:
            writers.append(stack.enter_context(spreadsheet(table, study, [rules.name])))
        if keep_deals:
            writers.append(lambda batch: kept.extend(batch.rows))
        tally, interrupted = run(study, options, writers)
    names = tuple(study.names(study.lineups[0]))
    sums = tally.of(0, 0, "metric")
    return Simulation(
        variant=rules.name,
        players=players,
        bots=names,
        seed=seed,
        deals=int(sums["cut_off"].y),
        matches=tally.units if matches else None,
        cut_off=int(sums["cut_off"].x + sums.get("match_cut_off", Sums()).x),
        interrupted=interrupted,
        metrics=metrics_of(game, tally, 0),
        by_bot=figures_by_bot(names, tally, 0),
        kept=kept if keep_deals else None,
    )


def _is_simulated(record: Path) -> bool:
    """Return whether a file is a record in which only bots played."""
    players = players_in(lines_of(str(record))) if record.is_file() else []
    return bool(players) and records.HUMAN not in players


def figures_by_bot(
    bots: Sequence[str], tally: Tally, variant: int, any_stop: bool = False
) -> dict[str, dict[str, Estimate]]:
    """Return each bot's wins, score and match wins under one variant, for one seat."""
    found: dict[str, dict[str, Estimate]] = {}
    for bot in bots:
        for name, sums in tally.of(0, variant, f"bot {bot}").items():
            figure = interval(sums.mean, sums.error, sums.n, any_stop) if name == "score" else share(sums, any_stop)
            found.setdefault(bot, {})[name] = figure
    return found
