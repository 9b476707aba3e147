"""Finds which of a file's own rules affect play. The same deals are played without each rule, until one differs."""

from collections.abc import Iterator

from attrs import evolve

from rulekit.analysis.review.results import OwnRule
from rulekit.analysis.review.tables import BotTable
from rulekit.analysis.runs.bench import Bench
from rulekit.analysis.runs.running import DealFailed
from rulekit.analysis.runs.trials import differ
from rulekit.base.errors import RulekitError
from rulekit.language.rules import Rules
from rulekit.loading import with_changes

_FIRST_DEALS, _MOST_DEALS = 8, 48  # at each table: most rules change one of the first deals


def own_rules(bench: Bench, tables: list[BotTable]) -> Iterator[OwnRule]:
    rules = bench.rules
    for statement in rules.removable(in_matches=bench.trials.in_matches):
        try:
            without = with_changes(rules, removed=[statement])
        except RulekitError:
            yield OwnRule(statement.text, str(statement.place), None, 0)
            continue
        has_effect, deals = _changes_a_deal(bench, without, tables)
        yield OwnRule(statement.text, str(statement.place), has_effect, deals)


def _changes_a_deal(bench: Bench, without: Rules, tables: list[BotTable]) -> tuple[bool, int]:
    """Return whether any deal goes differently without the rule, and how many deals were tried."""
    most = bench.numbers(_MOST_DEALS)
    tried = 0
    for numbers in (most[:_FIRST_DEALS], most[_FIRST_DEALS:]):
        for table in tables:
            rows = table.sample.rows[numbers.start - 1 : numbers.stop - 1]
            if not rows:
                continue
            tried += len(rows)
            try:
                (sample,) = evolve(bench, rules=without).play([(table.bot,)], numbers[: len(rows)])
            except DealFailed:  # without the rule, a player is left with no action
                return True, tried
            if any(map(differ, rows, sample.rows)):
                return True, tried
    return False, tried
