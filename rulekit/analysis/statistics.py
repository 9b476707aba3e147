"""Sums that merge, and the intervals and tests that come from them."""

from collections.abc import Sequence
from math import exp, inf, log, sqrt
from typing import NamedTuple

from attrs import frozen

ALPHA = 0.05
_Z = 1.959963984540054  # the normal quantile for a 95% interval
_TIGHTEST_AT = 4000  # the number of deals at which intervals that are valid at any stop are narrowest


@frozen
class Estimate:
    """A mean with its 95% interval. `low` and `high` are None if there were fewer than two deals."""

    mean: float
    low: float | None
    high: float | None
    n: int

    def row(self) -> dict[str, float | None]:
        return {"mean": self.mean, "low": self.low, "high": self.high, "n": self.n}

    def is_above(self, value: float) -> bool:
        """Return whether the whole interval is above `value`."""
        return self.low is not None and self.low > value

    def is_below(self, value: float) -> bool:
        """Return whether the whole interval is below `value`."""
        return self.high is not None and self.high < value

    @property
    def margin(self) -> float:
        return inf if self.low is None or self.high is None else (self.high - self.low) / 2


class Sums(NamedTuple):
    """Sums over independent units, for the ratio of x to y. For a plain mean, y is 1."""

    n: int = 0
    x: float = 0
    y: float = 0
    xx: float = 0
    xy: float = 0
    yy: float = 0

    def plus(self, other: Sequence[float]) -> "Sums":
        n, x, y, xx, xy, yy = other
        return Sums(self.n + int(n), self.x + x, self.y + y, self.xx + xx, self.xy + xy, self.yy + yy)

    @classmethod
    def of(cls, pairs: Sequence[tuple[float, float]]) -> "Sums":
        x = y = xx = xy = yy = 0.0
        for top, bottom in pairs:
            x += top
            y += bottom
            xx += top * top
            xy += top * bottom
            yy += bottom * bottom
        return cls(len(pairs), x, y, xx, xy, yy)

    @property
    def mean(self) -> float:
        return self.x / self.y if self.y else 0.0

    @property
    def size(self) -> float:
        """Return the root mean square, which says how large a typical value is."""
        return sqrt(self.xx / self.yy) if self.yy else 0.0

    @property
    def error(self) -> float:
        """Return the standard error. For a ratio, it comes from the delta method."""
        if self.n < 2 or not self.y:
            return inf
        spread = max(0.0, self.xx - 2 * self.mean * self.xy + self.mean**2 * self.yy)
        return sqrt(spread * self.n / (self.n - 1)) / self.y


def interval(mean: float, error: float, n: int, any_stop: bool = False) -> Estimate:
    """Return Student's interval or, with `any_stop`, one that holds wherever the run is stopped.

    The latter is the asymptotic confidence sequence of Waudby-Smith, Arbour, Sinha, Kennedy and Ramdas.
    """
    if error == inf:
        return Estimate(mean, None, None, n)
    from scipy.special import stdtrit

    if any_stop:
        mix = _mixture(n)
        width = sqrt((1 + 1 / mix) * log((mix + 1) / ALPHA**2))
    else:
        width = float(stdtrit(n - 1, 1 - ALPHA / 2))
    return Estimate(mean, mean - width * error, mean + width * error, n)


def p_value(mean: float, error: float, n: int, any_stop: bool = False) -> float:
    """Return the p-value for a true mean of zero, by the same method as `interval`."""
    if not mean or error == inf:
        return 1.0
    if not error:
        return 2.0 ** (1 - n)  # every unit gave the same difference: the sign test
    from scipy.special import stdtr

    t = abs(mean / error)
    if any_stop:
        mix = _mixture(n)
        return min(1.0, sqrt(mix + 1) * exp(-t * t * mix / (2 * mix + 2)))
    return float(2 * stdtr(n - 1, -t))


def _mixture(n: int) -> float:
    """Return `n` times the tuning parameter (rho squared) of the confidence sequence."""
    return n * (-2 * log(ALPHA) + log(1 - 2 * log(ALPHA))) / _TIGHTEST_AT


def _normal_quantile(n: int, any_stop: bool) -> float:
    return interval(0, 1, n, any_stop=True).margin if any_stop else _Z


def unseen_share(n: int, any_stop: bool = False) -> float:
    """Return Wilson's upper bound on the share of deals with some event, if none of `n` deals had that event."""
    z = _normal_quantile(n, any_stop)
    return z * z / (n + z * z)


def allowing_for_unseen(difference: Estimate, size: float, any_stop: bool = False) -> Estimate:
    """Widen an interval that rests on few differing deals, or on none.

    A small share of deals may be unlike any that were played. If the interval includes zero, those deals are taken to
    differ by `size`. Otherwise they are taken not to differ at all.
    """
    mean = difference.mean
    if difference.low is None or difference.high is None:
        return difference
    shift = size if difference.low <= 0 <= difference.high else abs(mean)
    margin = max(difference.margin, shift * unseen_share(difference.n, any_stop))
    return Estimate(mean, mean - margin, mean + margin, difference.n)


def estimate(sums: Sums, any_stop: bool = False) -> Estimate:
    """Return the mean of some sums, with its interval."""
    if sums.n > 1 and not sums.xx:  # every value was 0, but the event may only be rare
        return Estimate(0.0, 0.0, unseen_share(sums.n, any_stop), sums.n)
    return interval(sums.mean, sums.error, sums.n, any_stop)


def share(sums: Sums, any_stop: bool = False) -> Estimate:
    """Estimate a mean of values from 0 to 1, by Wilson's interval, which keeps its width if all values are 0 or 1."""
    plain = estimate(sums, any_stop)
    if plain.low is None or plain.high is None:
        return plain
    p = sums.mean
    n = p * (1 - p) / sums.error**2 if sums.error > 1e-12 else sums.n  # the effective sample size
    z = _normal_quantile(sums.n, any_stop)
    middle = (p + z * z / (2 * n)) / (1 + z * z / n)
    half = z * sqrt(max(0.0, p * (1 - p)) / n + z * z / (4 * n * n)) / (1 + z * z / n)
    return Estimate(p, min(p, max(0.0, middle - half)), max(p, min(1.0, middle + half)), sums.n)


def holm(p_values: Sequence[float]) -> list[float]:
    """Return the p-values, corrected for multiple comparisons by Holm's method."""
    corrected = [1.0] * len(p_values)
    highest = 0.0
    for rank, at in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[at]))
        corrected[at] = highest
    return corrected
