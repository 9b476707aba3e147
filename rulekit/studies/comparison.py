"""The same deals under several variants, and what differs."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from math import hypot
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from rulekit.bots.view import Bot
from rulekit.errors import error, suggest
from rulekit.files import writing
from rulekit.language.rules import Rules
from rulekit.loading import game_of
from rulekit.referee import solve
from rulekit.studies.batches import DISTRIBUTIONS, Key, Study, Tally
from rulekit.studies.deals import meanings, players_for
from rulekit.studies.running import Run, lineup, run
from rulekit.studies.simulation import metrics_of, rows_by_name
from rulekit.studies.spreadsheet import csv_writer
from rulekit.studies.statistics import ALPHA, Estimate, estimate, holm, interval, p_value, share

_FEWEST_TO_STOP = 500  # a rare effect needs this many deals to show its spread at all


@frozen
class Difference(Estimate):
    """A variant's mean less the first variant's. `p` is corrected for the number of comparisons."""

    p: float
    paired: bool

    @property
    def found(self) -> bool:
        return self.p < ALPHA

    def row(self) -> dict[str, Any]:
        return {**super().row(), "p": self.p, "found": self.found, "paired": self.paired}


Differences = Mapping[str, Mapping[str, Difference]]


@frozen
class Comparison:
    """Mappings are by variant and then by metric. `by_bot` repeats `differences` with one kind of bot in all seats."""

    variants: Mapping[str, Rules]
    players: int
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

    @property
    def baseline(self) -> str:
        return next(iter(self.variants))

    def rows(self) -> list[dict[str, Any]]:
        """One for each difference."""
        return [
            {"baseline": self.baseline, "variant": variant, "metric": name, **difference.row()}
            for variant, differences in self.differences.items()
            for name, difference in differences.items()
        ]

    def as_json(self) -> dict[str, Any]:
        def nested(figures: Mapping[str, Mapping[str, Estimate]]) -> dict[str, Any]:
            return {variant: rows_by_name(each) for variant, each in figures.items()}

        plain = ("baseline", "players", "bots", "seed", "deals", "interrupted", "examples")
        return {
            **{name: getattr(self, name) for name in plain},
            **{name: nested(getattr(self, name)) for name in ("metrics", "differences", "bites")},
            "by_bot": {bot: nested(differences) for bot, differences in self.by_bot.items()},
        }


def compare(
    variants: Mapping[str, Rules],
    how: Run,
    players: int | None,
    bots: str | Bot | Sequence[str | Bot],
    seed: int,
    until: Mapping[str, float],
    table: Path | None = None,
) -> Comparison:
    """`until` gives the margin at which to stop, for some metrics. `table` is a CSV file for the deals."""
    labels, rules = list(variants), tuple(variants.values())
    if len(rules) < 2:
        raise error("a comparison needs two variants or more", fix="name another, or sweep a setting with --vary")
    common = [name for name in meanings(game_of(rules[0])) if all(name in meanings(game_of(each)) for each in rules)]
    for name, margin in until.items():
        if name not in common or name == "unproved":
            raise error(f"`{name}` is no metric of all these variants", fix=suggest(name, common))
        if not margin > 0:
            raise error(f"the margin for `{name}` must be more than 0")
    players = players_for(variants, players)
    mixed = lineup(bots, players)
    kinds = [(bot,) for bot in dict.fromkeys(mixed)] if len(set(mixed)) > 1 else []
    study = Study(rules, players, (mixed, *kinds), seed, rows=table is not None)

    def is_enough(tally: Tally) -> bool:
        if not until or tally.units < _FEWEST_TO_STOP:
            return False
        return not too_wide(_differences(study, tally, 0, labels, True), until)

    with ExitStack() as stack:
        write = None
        if table:
            file = stack.enter_context(writing(table, ".csv", ".tsv"))
            write = csv_writer(file, study, labels, "\t" if table.suffix.lower() == ".tsv" else ",")
        tally, interrupted = run(study, how, write, is_enough)
    any_stop, numbered = bool(until), list(enumerate(labels))
    return Comparison(
        variants,
        players,
        tuple(study.names(mixed)),
        seed,
        tally.units,
        interrupted,
        until,
        {label: metrics_of(game_of(rules[at]), tally, at, any_stop) for at, label in numbered},
        _differences(study, tally, 0, labels, any_stop),
        {study.names(kind)[0]: _differences(study, tally, at, labels, any_stop) for at, kind in enumerate(kinds, 1)},
        {label: bites for at, label in numbered if (bites := _bites(tally, at, any_stop))},
        {labels[at]: _example(position, variants, labels[at]) for at, (_, position) in sorted(tally.examples.items())},
        {
            label: {name: tally.counts.get(Key(0, at, "metric", name), {}) for name in DISTRIBUTIONS}
            for at, label in numbered
        },
    )


def too_wide(differences: Differences, until: Mapping[str, float]) -> list[str]:
    """The metrics that are not yet known to within their margins."""
    found = differences.values()
    return [name for name in until if any(name not in each or each[name].margin > until[name] for each in found)]


def _differences(study: Study, tally: Tally, lineup: int, labels: list[str], any_stop: bool) -> Differences:
    first, found = tally.of(lineup, 0, "metric"), {}
    for at, label in list(enumerate(labels))[1:]:
        own, paired = tally.of(lineup, at, "metric"), tally.of(lineup, at, "difference")
        game = game_of(study.variants[at])
        left_out = {"unproved", *["winner_score"] * (not game.shares("score", game_of(study.variants[0])))}
        for name in [name for name in meanings(game) if name not in left_out]:
            if name in paired:
                figures = paired[name].mean, paired[name].error, paired[name].n
            elif name in own and name in first and not study.is_paired(at):
                spread = hypot(own[name].error, first[name].error)
                figures = own[name].mean - first[name].mean, spread, min(own[name].n, first[name].n)
            else:
                continue
            plain, p = interval(*figures, any_stop), p_value(*figures, any_stop)
            found[label, name] = Difference(plain.mean, plain.low, plain.high, plain.n, p, name in paired)
    corrected = dict(zip(found, holm([each.p for each in found.values()]), strict=True))
    return {
        label: {name: evolve(each, p=corrected[owner, name]) for (owner, name), each in found.items() if owner == label}
        for label in labels[1:]
    }


def _bites(tally: Tally, at: int, any_stop: bool) -> dict[str, Estimate]:
    sums = tally.of(0, at, "bite")
    return {name: (estimate if name == "tiles" else share)(each, any_stop) for name, each in sums.items()}


def _example(position: Mapping[str, Any], variants: Mapping[str, Rules], label: str) -> dict[str, Any]:
    asked = {"take": 0, **position}
    plays = {each: solve(game_of(variants[each]), asked).row() for each in (next(iter(variants)), label)}
    return {**position, "plays": plays}
