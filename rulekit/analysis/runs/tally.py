"""The sums that a run keeps, from which all its figures come."""

from typing import Any, NamedTuple

from attrs import Factory, define

from rulekit.analysis.statistics import Sums

DISTRIBUTIONS = ("turns", "winner_score")  # the metrics for which each value is counted, for a histogram
AFFECTED = "bite"  # the kind of sum that says how often a change of rules affects play; checkpoints store this word


class SumKey(NamedTuple):
    """The key of one sum. `kind` is "metric", "difference", `AFFECTED`, or "bot" followed by a bot's name."""

    lineup: int
    variant: int
    kind: str
    name: str


@define
class Tally:
    """The sums over all the deals that have been played."""

    units: int = 0  # deals, or matches
    sums: dict[SumKey, Sums] = Factory(dict)
    counts: dict[SumKey, dict[int, int]] = Factory(dict)  # how many deals had each value of a metric
    # For each variant, the smallest position in which its best play differs from its baseline's: (size, position).
    examples: dict[int, tuple[int, dict[str, Any]]] = Factory(dict)

    def merge(self, other: "Tally") -> None:
        self.units += other.units
        for key, sums in other.sums.items():
            self.sums[key] = self.sums.get(key, Sums()).plus(sums)
        for key, counts in other.counts.items():
            for value, count in counts.items():
                self.count(key, value, count)
        self.keep_smaller(other.examples)

    def count(self, key: SumKey, value: int, times: int = 1) -> None:
        counts = self.counts.setdefault(key, {})
        counts[value] = counts.get(value, 0) + times

    def keep_smaller(self, examples: dict[int, tuple[int, dict[str, Any]]]) -> None:
        """Keep each of these examples if it is the smallest so far for its variant."""
        for variant, example in examples.items():
            self.examples[variant] = min(self.examples.get(variant, example), example, key=lambda each: each[0])

    def of(self, lineup: int, variant: int, kind: str) -> dict[str, Sums]:
        """Return the sums of one kind, by name."""
        return {key.name: sums for key, sums in self.sums.items() if key == SumKey(lineup, variant, kind, key.name)}
