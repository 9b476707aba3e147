"""What tuning finds."""

from collections.abc import Mapping
from typing import Any

from attrs import frozen

from rulekit.analysis.simulation import rows_by_name
from rulekit.analysis.statistics import Estimate


@frozen
class Check:
    """The figure of one target at one table, on fresh deals.

    `wish` is the target as it was typed. It is `met` if the mean meets it, and `sure` if the whole interval does.
    """

    wish: str
    metric: str
    players: int
    bots: str
    before: Estimate
    after: Estimate
    met: bool
    sure: bool

    @property
    def verdict(self) -> str:
        if not self.met:
            return "missed"
        return "met" if self.sure else "met, but within the margin of error"

    def row(self) -> dict[str, Any]:
        plain = {name: getattr(self, name) for name in ("wish", "metric", "players", "bots", "met", "sure")}
        return {**plain, "before": self.before.mean, **self.after.row()}


@frozen
class Tuning:
    """The result of a search over settings.

    If the targets are not `met`, it describes the nearest settings that were found, and `text` is empty. `settings` has
    each setting that was varied, and `changes` those that differ from the variant's. `metrics` has the figure of each
    target, at the table where it is worst.
    """

    variant: str
    met: bool
    settings: Mapping[str, Any]
    changes: Mapping[str, Any]
    metrics: Mapping[str, Estimate]
    checks: tuple[Check, ...]
    tried: int
    possible: int
    seed: int
    text: str = ""  # of the variant file
    unplayable: tuple[str, ...] = ()  # for each combination that could not be played, the reason
    file: str | None = None  # where the variant file was written

    def rows(self) -> list[dict[str, Any]]:
        """Return one row for each check."""
        return [check.row() for check in self.checks]

    def as_json(self) -> dict[str, Any]:
        plain = {name: getattr(self, name) for name in ("variant", "met", "tried", "possible", "seed", "text", "file")}
        return {
            **plain,
            "settings": dict(self.settings),
            "changes": dict(self.changes),
            "metrics": rows_by_name(self.metrics),
            "checks": self.rows(),
            "unplayable": list(self.unplayable),
        }
