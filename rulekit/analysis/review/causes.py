"""Finds the lines of a file that cause a flaw. Each is taken out, and if that is not enough, each is rewritten."""

from collections.abc import Sequence

from attrs import evolve

from rulekit.analysis.review.changes import LineChange, removals, rewrites
from rulekit.analysis.review.probe import Probe
from rulekit.analysis.review.results import CausingLine, Flaw

_SCREENING_DEALS = 16
_SCREENING_FROM = 2_000_001  # far from the deals on which a cause is measured
_MOST_MEASURED = 4


def with_causes(flaw: Flaw, probe: Probe) -> Flaw:
    """Return the flaw with the lines that cause it, starting with the one whose change helps most."""
    bench = probe.bench
    causes: list[CausingLine] = []
    tried = 0
    for make_changes in (removals, rewrites):
        changes = make_changes(bench.rules, bench.trials.in_matches)
        tried += len(changes)
        causes = _causes_among(_promising(changes, probe), probe)
        if causes:
            break
    return evolve(flaw, cause=causes[0].at if causes else None, causes=tuple(causes), changes_tried=tried)


def _promising(changes: Sequence[LineChange], probe: Probe) -> Sequence[LineChange]:
    """Return the changes under which the flaw looks mildest after a few deals."""
    if len(changes) <= _MOST_MEASURED:
        return changes
    numbers = probe.bench.numbers(_SCREENING_DEALS, _SCREENING_FROM, _SCREENING_DEALS)
    samples = [(change, probe.play(change.rules, numbers)) for change in changes]
    severities = [(change, probe.severity(sample)) for change, sample in samples if sample]
    severities.sort(key=lambda each: each[1])
    return [change for change, _ in severities[:_MOST_MEASURED]]


def _causes_among(changes: Sequence[LineChange], probe: Probe) -> list[CausingLine]:
    found = []
    for change in changes:
        sample = probe.play_until_clear(change.rules)
        if sample and probe.is_gone(probe.figure(sample)):
            cause = CausingLine(str(change.statement.place), change.statement.text, change.text, probe.figure(sample))
            found.append((cause, probe.severity(sample)))
    found.sort(key=lambda each: each[1])
    first_for_line: dict[str, CausingLine] = {}
    for cause, _ in found:
        first_for_line.setdefault(cause.at, cause)
    return list(first_for_line.values())
