"""Ranges of whole numbers, and arithmetic on them. A result holds every value that can occur, and perhaps more."""

from itertools import product
from math import gcd, inf, isinf
from typing import Any, NamedTuple

from rulekit.language import limits


class Span(NamedTuple):
    """The numbers from `low` to `high` that leave `rest` when divided by `step`. With a step of 0 there is only one.

    Yes and no are 1 and 0.
    """

    low: float
    high: float
    step: int = 1
    rest: int = 0

    @classmethod
    def of(cls, value: int) -> "Span":
        return cls(value, value, 0, value)

    def __contains__(self, value: Any) -> bool:
        is_in_step = value == self.rest if self.step == 0 else (value - self.rest) % self.step == 0
        return bool(self.low <= value <= self.high and is_in_step)

    def __str__(self) -> str:
        if self.low == self.high:
            return f"always {self.low:.0f}"
        if isinf(self.low) and isinf(self.high):
            return self._steps or "any number"
        if self.low + self.step == self.high:
            return f"{self.low:.0f} or {self.high:.0f}"
        if isinf(self.low) or isinf(self.high):
            ends = f"at most {self.high:.0f}" if isinf(self.low) else f"at least {self.low:.0f}"
        else:
            ends = f"from {self.low:.0f} to {self.high:.0f}"
        return f"{ends}, and {self._steps}" if self._steps else ends

    @property
    def _steps(self) -> str:
        return f"changed in steps of {self.step}" if self.step > 1 else ""

    def within(self, low: float, high: float) -> "Span | None":
        """Return the values between two limits, or None if there are none."""
        low, high = max(low, self.low), min(high, self.high)
        if self.step and not isinf(low):
            low += (self.rest - low) % self.step
        if self.step and not isinf(high):
            high -= (high - self.rest) % self.step
        if low > high:
            return None
        return Span.of(int(low)) if low == high else Span(low, high, self.step, self.rest)

    def joined(self, other: "Span") -> "Span":
        """Return a span that holds the values of both."""
        step = gcd(self.step, other.step, self.rest - other.rest)
        return _span(min(self.low, other.low), max(self.high, other.high), step, self.rest)

    def widened(self, later: "Span") -> "Span":
        """Return a span that holds both, with no limit on a side where the later one has grown."""
        both = self.joined(later)
        low = -inf if both.low < self.low else both.low
        high = inf if both.high > self.high else both.high
        return both._replace(low=low, high=high)

    def negated(self) -> "Span":
        return _span(-self.high, -self.low, self.step, -self.rest)

    def plus(self, other: "Span") -> "Span":
        return _span(self.low + other.low, self.high + other.high, gcd(self.step, other.step), self.rest + other.rest)

    def times(self, other: "Span") -> "Span":
        corners = []
        for one, two in product((self.low, self.high), (other.low, other.high)):
            corners.append(one * two if one and two else 0)  # 0 times infinity is 0
        step = gcd(self.step * other.step, self.step * other.rest, other.step * self.rest)
        return _span(min(corners), max(corners), step, self.rest * other.rest)

    def divided(self, other: "Span") -> "Span":
        if other.step or other.rest < 1:
            return ANY
        low, high = (end if isinf(end) else end // other.rest for end in (self.low, self.high))
        return Span.of(int(low)) if low == high else Span(low, high)

    def modulo(self, other: "Span") -> "Span":
        if other.low < 1:
            return ANY
        if not other.step and self.step % other.rest == 0:
            return Span.of(self.rest % other.rest)
        return self if self.low >= 0 and self.high < other.low else Span(0, other.high - 1)

    def least(self, other: "Span") -> "Span":
        return self.joined(other)._replace(high=min(self.high, other.high))

    def greatest(self, other: "Span") -> "Span":
        return self.joined(other)._replace(low=max(self.low, other.low))


def _span(low: float, high: float, step: int, rest: int) -> Span:
    if abs(rest) > limits.NUMBER or step > limits.NUMBER:  # the game itself would stop with an error before this
        return ANY
    return Span(low, high, step, rest % step if step else rest)


ANY = Span(-inf, inf)
NOT_NEGATIVE = Span(0, inf)
YES_OR_NO = Span(0, 1)
