"""The same deals under several variants, and what differs."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from math import hypot
from pathlib import Path
from typing import Any

from attrs import Factory, evolve, frozen

from rulekit.analysis.runs.metrics import meanings
from rulekit.analysis.runs.running import RunOptions, kinds_in, lineup, run
from rulekit.analysis.runs.spreadsheet import spreadsheet
from rulekit.analysis.runs.study import Study
from rulekit.analysis.runs.tally import AFFECTED, DISTRIBUTIONS, SumKey, Tally
from rulekit.analysis.simulation import figures_by_bot, metrics_of, rows_by_name
from rulekit.analysis.statistics import ALPHA, Estimate, allowing_for_unseen, estimate, holm, interval, p_value, share
from rulekit.base.errors import error, suggest
from rulekit.bots.view import Bot
from rulekit.language.rules import Rules
from rulekit.loading import game_of
from rulekit.play.seating import check_matches, players_for
from rulekit.positions.answers import solve

_FEWEST_TO_STOP = 500  # in fewer deals, a rare effect may not occur, and its interval would be too narrow


@frozen
class Difference(Estimate):
    """A variant's mean minus that of its baseline. `p` is corrected for the number of comparisons."""

    p: float
    paired: bool
    was_seen: bool = True  # false if no deal differed

    @property
    def found(self) -> bool:
        """Return whether the difference is statistically significant."""
        return self.p < ALPHA

    def row(self) -> dict[str, Any]:
        return {**super().row(), "p": self.p, "found": self.found, "paired": self.paired}


Differences = Mapping[str, Mapping[str, Difference]]


@frozen
class Comparison:
    """The figures of several variants on the same deals. Mappings are by variant and then by metric.

    With several kinds of bot, `metrics` and `differences` are those of the mixed table, and `metrics_by_bot` and
    `by_bot` repeat them with one kind in all seats. `bites` says how often each variant's rules affect the best play
    and the winner. `players` is None if the variants have different numbers of players. In a run of `matches`, `deals`
    counts the deals of the first variant.
    """

    variants: Mapping[str, Rules]
    players: int | None
    bots: tuple[str, ...]
    seed: int
    deals: int
    interrupted: bool
    until: Mapping[str, float]
    metrics: Mapping[str, Mapping[str, Estimate]]
    differences: Differences
    by_bot: Mapping[str, Differences]
    bites: Mapping[str, Mapping[str, Estimate]]
    examples: Mapping[str, Mapping[str, Any]]
    distributions: Mapping[str, Mapping[str, Mapping[int, int]]]
    findings: tuple[str, ...] = ()  # a paragraph for each variant
    baselines: Mapping[str, str] = Factory(dict)  # what each variant is compared with
    metrics_by_bot: Mapping[str, Mapping[str, Mapping[str, Estimate]]] = Factory(dict)
    mixed_table: Mapping[str, Mapping[str, Mapping[str, Estimate]]] = Factory(dict)  # by variant, each bot's figures
    matches: int | None = None

    @property
    def baseline(self) -> str:
        return next(iter(self.variants))

    def rows(self) -> list[dict[str, Any]]:
        """Return one row for each difference."""
        return [
            {"baseline": self.baselines[variant], "variant": variant, "metric": name, **difference.row()}
            for variant, differences in self.differences.items()
            for name, difference in differences.items()
        ]

    def bot_rows(self) -> list[dict[str, Any]]:
        """Return one row for each difference at each table that has one kind of bot in every seat."""
        return [
            {"bot": bot, **row} for bot, each in self.by_bot.items() for row in evolve(self, differences=each).rows()
        ]

    def as_json(self) -> dict[str, Any]:
        def nested(figures: Mapping[str, Mapping[str, Estimate]]) -> dict[str, Any]:
            return {variant: rows_by_name(each) for variant, each in figures.items()}

        plain = ("baseline", "players", "seed", "deals", "matches", "interrupted", "examples")
        return {
            **{name: getattr(self, name) for name in plain},
            **{name: nested(getattr(self, name)) for name in ("metrics", "differences", "bites")},
            "by_bot": {bot: nested(differences) for bot, differences in self.by_bot.items()},
            "metrics_by_bot": {bot: nested(metrics) for bot, metrics in self.metrics_by_bot.items()},
            "mixed_table": {variant: nested(figures) for variant, figures in self.mixed_table.items()},
            "baselines": dict(self.baselines),
            "bots": list(self.bots),
            "findings": list(self.findings),
        }


def compare(
    variants: Mapping[str, Rules],
    options: RunOptions,
    players: int | None,
    bots: str | Bot | Sequence[str | Bot],
    seed: int,
    until: Mapping[str, float],
    table: Path | None = None,
    sweeps_players: bool = False,
    matches: bool = False,
) -> Comparison:
    """Play the same deals under each variant, and return what differs.

    `until` maps metrics to the margins at which the run may stop. `table` is a CSV file that gets a row for each deal.
    """
    labels = list(variants)
    rules = tuple(variants.values())
    if len(rules) < 2:
        raise error(
            "a comparison needs two variants or more", fix="name another, or give a setting several values with --vary"
        )
    if matches:
        check_matches(rules)
    _check_margins(until, rules, matches)
    counts = {each["players"] for each in rules}
    has_own_counts = sweeps_players and len(counts) > 1 and all(len(each) <= 1 for each in counts)
    if not has_own_counts:
        players = players_for(variants, players)
    elif players is not None:
        raise error("the number of players is given by both --vary and --players", fix="leave out --players")
    mixed = lineup(bots)
    kinds = [(bot,) for bot in kinds_in(mixed)] if len(kinds_in(mixed)) > 1 else []
    study = Study(rules, players, (mixed, *kinds), seed, matches, rows=table is not None)

    def is_enough(tally: Tally) -> bool:
        if not until or tally.units < _FEWEST_TO_STOP:
            return False
        lineups = range(len(study.lineups))
        return not any(too_wide(_differences(study, tally, each, labels, any_stop=True), until) for each in lineups)

    with ExitStack() as stack:
        writers = [stack.enter_context(spreadsheet(table, study, labels))] if table else []
        tally, interrupted = run(study, options, writers, is_enough)
    return _summed_up(study, tally, variants, interrupted, until)


def _check_margins(until: Mapping[str, float], variants: Sequence[Rules], matches: bool) -> None:
    metrics = [meanings(game_of(each), matches) for each in variants]
    common = [name for name in metrics[0] if all(name in each for each in metrics)]
    for name, margin in until.items():
        if name not in common or name == "unproved":
            raise error(f"`{name}` is not a metric that all these variants have", fix=suggest(name, common))
        if not margin > 0:
            raise error(f"the margin for `{name}` must be more than 0")


def _summed_up(
    study: Study, tally: Tally, variants: Mapping[str, Rules], interrupted: bool, until: Mapping[str, float]
) -> Comparison:
    any_stop = bool(until)
    labels = list(variants)
    numbered = list(enumerate(labels))
    bots = tuple(study.names(study.lineups[0]))
    kinds = [study.names(kind)[0] for kind in study.lineups[1:]]
    baselines = {label: labels[study.baseline_of(at)] for at, label in numbered[1:]}

    def metrics(lineup: int) -> dict[str, dict[str, Estimate]]:
        return {label: metrics_of(game_of(variants[label]), tally, at, any_stop, lineup) for at, label in numbered}

    by_lineup = [_differences(study, tally, lineup, labels, any_stop) for lineup in range(len(study.lineups))]
    differences, *by_kind = _corrected(by_lineup)
    examples = {labels[at]: position for at, (_, position) in sorted(tally.examples.items())}
    effects_on_play = {label: _effects_on_play(tally, at, any_stop) for at, label in numbered}
    return Comparison(
        variants=variants,
        players=study.players,
        bots=bots,
        seed=study.seed,
        deals=int(tally.of(0, 0, "metric")["cut_off"].y),
        matches=tally.units if study.matches else None,
        interrupted=interrupted,
        until=until,
        metrics=metrics(0),
        differences=differences,
        by_bot=dict(zip(kinds, by_kind, strict=True)),
        bites={label: figures for label, figures in effects_on_play.items() if figures},
        examples={label: _example(each, variants, (baselines[label], label)) for label, each in examples.items()},
        distributions={
            label: {name: tally.counts.get(SumKey(0, at, "metric", name), {}) for name in DISTRIBUTIONS}
            for at, label in numbered
        },
        baselines=baselines,
        metrics_by_bot={kind: metrics(lineup) for lineup, kind in enumerate(kinds, 1)},
        mixed_table={label: figures_by_bot(kinds, tally, at, any_stop) for at, label in numbered} if kinds else {},
    )


def too_wide(differences: Differences, until: Mapping[str, float]) -> list[str]:
    """Return the metrics that are not yet known to within their margins."""

    def is_known(name: str) -> bool:
        return all(name in each and each[name].margin <= until[name] for each in differences.values())

    return [name for name in until if not is_known(name)]


def _differences(study: Study, tally: Tally, lineup: int, labels: list[str], any_stop: bool) -> Differences:
    """Return each variant's differences from its baseline, for one lineup. Their p-values are not yet corrected."""
    found: dict[str, dict[str, Difference]] = {}
    for at, label in enumerate(labels[1:], 1):
        game = game_of(study.variants[at])
        baseline = game_of(study.variants[study.baseline_of(at)])
        left_out = ["unproved"]
        if not game.shares("score", baseline):
            left_out += ["winner_score", "match_winner_total"]
        found[label] = {}
        for name in meanings(game, study.matches):
            if name in left_out:
                continue
            if difference := _difference(study, tally, SumKey(lineup, at, "metric", name), any_stop):
                found[label][name] = difference
    return found


def _difference(study: Study, tally: Tally, metric: SumKey, any_stop: bool) -> Difference | None:
    """Return how a variant differs from its baseline in one metric, or None if no deals allow the comparison."""
    baseline = study.baseline_of(metric.variant)
    own = tally.sums.get(metric)
    base = tally.sums.get(metric._replace(variant=baseline))
    paired = tally.sums.get(metric._replace(kind="difference"))
    if not own or not base:
        return None
    if paired:
        mean, standard_error, n = paired.mean, paired.error, paired.n
        was_seen = paired.xx > 0
    elif not study.is_paired(metric.variant):
        mean, standard_error, n = own.mean - base.mean, hypot(own.error, base.error), min(own.n, base.n)
        was_seen = own.xx > 0 or base.xx > 0
    else:
        return None
    found = interval(mean, standard_error, n, any_stop)
    if study.variants[metric.variant].fingerprint != study.variants[baseline].fingerprint:
        found = allowing_for_unseen(found, max(1, own.size, base.size), any_stop)
    p = p_value(mean, standard_error, n, any_stop)
    return Difference(found.mean, found.low, found.high, found.n, p, bool(paired), was_seen)


def _corrected(by_lineup: list[Differences]) -> list[Differences]:
    """Return the differences with corrected p-values. All the comparisons of a run count as one family."""
    family = [each for differences in by_lineup for row in differences.values() for each in row.values()]
    p_values = iter(holm([each.p for each in family]))

    def corrected(row: Mapping[str, Difference]) -> dict[str, Difference]:
        return {name: evolve(each, p=next(p_values)) for name, each in row.items()}

    return [{label: corrected(row) for label, row in differences.items()} for differences in by_lineup]


def _effects_on_play(tally: Tally, variant: int, any_stop: bool) -> dict[str, Estimate]:
    """Return how often a variant's rules affect the best play and the winner, and by how many tiles."""
    found = {}
    for name, sums in tally.of(0, variant, AFFECTED).items():
        estimator = estimate if name == "tiles" else share
        found[name] = estimator(sums, any_stop)
    return found


def _example(position: Mapping[str, Any], variants: Mapping[str, Rules], labels: tuple[str, str]) -> dict[str, Any]:
    """Return a position together with its best play under each of the two variants."""
    asked = {"take": 0, **position}
    plays = {each: solve(game_of(variants[each]).parse(asked)).row() for each in labels}
    return {**position, "plays": plays}
