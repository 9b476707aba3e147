"""What happens when bots play one variant."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from attrs import frozen

from rulekit import records
from rulekit.bots.view import Bot
from rulekit.engine import Game
from rulekit.errors import error
from rulekit.files import has_content, writing
from rulekit.language.rules import Rules
from rulekit.loading import game_of
from rulekit.studies.batches import Study, Tally
from rulekit.studies.deals import is_share, meanings, players_for
from rulekit.studies.running import Run, lineup, run
from rulekit.studies.statistics import Estimate, Sums, estimate, share


@frozen
class Simulation:
    """`by_bot` gives each bot's wins, score and match wins, for one seat.

    `cut_off` counts the deals, and the matches, that met their limit. They are left out of the figures.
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

    def rows(self) -> list[dict[str, Any]]:
        """One for each metric."""
        return [{"variant": self.variant, "metric": name, **each.row()} for name, each in self.metrics.items()]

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


def metrics_of(game: Game, tally: Tally, variant: int, any_stop: bool = False) -> dict[str, Estimate]:
    sums, order = tally.of(0, variant, "metric"), list(meanings(game))
    names = sorted(sums, key=lambda name: order.index(name) if name in order else len(order))
    return {name: (share if is_share(game, name) else estimate)(sums[name], any_stop) for name in names}


def simulate(
    rules: Rules,
    how: Run,
    players: int | None,
    bots: str | Bot | Sequence[str | Bot],
    seed: int,
    matches: bool = False,
    record: Path | None = None,
) -> Simulation:
    game, players = game_of(rules), players_for({rules.name: rules}, players)
    if matches and "match" not in game.roles:
        raise error(f"{rules.name} has no matches", fix="add `use match` and its settings")
    if record and has_content(record) and records.HUMAN in (records.players_in(record) or [records.HUMAN]):
        raise error(f"{record} exists already, and is not the record of a simulation", fix="name another file")
    study = Study((rules,), players, (lineup(bots, players),), seed, matches, record is not None)
    with ExitStack() as stack:
        file = stack.enter_context(writing(record)) if record else None
        if file:
            file.write(records.header(rules, matches, last=how.first + how.count - 1))
        tally, interrupted = run(study, how, (lambda batch: file.write("".join(batch.record))) if file else None)
    names, sums = tuple(study.names(study.lineups[0])), tally.of(0, 0, "metric")
    by_bot = {bot: figures for bot in names if (figures := _figures_of(bot, tally))}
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
        by_bot=by_bot,
    )


def _figures_of(bot: str, tally: Tally) -> dict[str, Estimate]:
    sums = tally.of(0, 0, f"bot {bot}")
    return {name: estimate(each) if name == "score" else share(each) for name, each in sums.items()}
