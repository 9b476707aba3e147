"""The settings that may be varied. A point chooses one value for each setting, by its index in that setting's list."""

from collections.abc import Iterator, Mapping
from itertools import product
from math import prod
from typing import Any, NamedTuple

from rulekit.base.errors import RulekitError, error
from rulekit.language.rules import Rules
from rulekit.loading import with_changes

Point = tuple[int, ...]
_MOST_VALUES = 1000
_DISTANCE_WEIGHT = 0.1  # the size of a change counts for much less than the change itself


class Axis(NamedTuple):
    """One setting, and the values that it may take."""

    setting: str
    values: list[Any]  # as JSON holds them, and in order if they are numbers
    lines: list[str]  # the line that sets each value
    own: int | None  # the index of the variant's own value, if that is among them

    @property
    def is_ordered(self) -> bool:
        return all(type(value) is int for value in self.values)


class Space:
    """Every combination of the values that the varied settings may take. `sweeps` has the lines that set them."""

    def __init__(self, rules: Rules, sweeps: Mapping[str, list[str]]) -> None:
        if not sweeps:
            raise error("there is nothing to vary", fix="name a setting, as in --vary deal=8..18")
        self.rules = rules
        self.axes = [_axis(rules, name, lines) for name, lines in sweeps.items()]
        if len({axis.setting for axis in self.axes}) < len(self.axes):
            raise error("a setting is varied twice", fix="give all of its values in one --vary")
        self.size = prod(len(axis.values) for axis in self.axes)

    @property
    def start(self) -> Point:
        """Return the point that is as near to the variant as the lists of values allow."""
        return tuple(self._nearest(axis) for axis in self.axes)

    def _nearest(self, axis: Axis) -> int:
        own = self.rules.value_of(axis.setting)
        if axis.is_ordered and isinstance(own, int):
            return min(range(len(axis.values)), key=lambda at: abs(axis.values[at] - own))
        return 0 if axis.own is None else axis.own

    def points(self) -> Iterator[Point]:
        return product(*(range(len(axis.values)) for axis in self.axes))

    def settings(self, point: Point) -> dict[str, Any]:
        return {axis.setting: axis.values[at] for axis, at in zip(self.axes, point, strict=True)}

    def changes(self, point: Point) -> dict[str, Any]:
        return {name: value for name, value in self.settings(point).items() if value != self.rules.value_of(name)}

    def rules_at(self, point: Point) -> Rules:
        lines = [axis.lines[at] for axis, at in zip(self.axes, point, strict=True) if at != axis.own]
        return with_changes(self.rules, lines)

    def cost(self, point: Point) -> float:
        """Return a cost from 0 to 1, which grows with the number of changes and then with their size."""
        distance = 0.0
        for axis, at, start in zip(self.axes, point, self.start, strict=True):
            if axis.is_ordered:
                distance += abs(at - start) / len(axis.values)
        return (len(self.changes(point)) + _DISTANCE_WEIGHT * distance) / (2 * len(self.axes))

    def single_changes(self) -> Iterator[Point]:
        """Yield the start with one setting changed: a number to each end of its range, any other to each value."""
        for index, axis in enumerate(self.axes):
            last = len(axis.values) - 1
            choices = (0, last) if axis.is_ordered else range(last + 1)
            for at in choices:
                yield _with(self.start, index, at)

    def nearer(self, point: Point) -> Iterator[Point]:
        """Yield the points that have one of this point's changes undone, halved, or made smaller by a step."""
        for index, (axis, at, start) in enumerate(zip(self.axes, point, self.start, strict=True)):
            if at == start:
                continue
            yield _with(point, index, start)
            if axis.is_ordered:
                yield _with(point, index, (at + start) // 2)
                yield _with(point, index, at + 1 if at < start else at - 1)


def _with(point: Point, index: int, at: int) -> Point:
    """Return the point with its value on one axis replaced."""
    return *point[:index], at, *point[index + 1 :]


def _axis(rules: Rules, name: str, lines: list[str]) -> Axis:
    """Return the axis of one setting, from the lines that set it. A repeated value is left out."""
    if not 0 < len(lines) <= _MOST_VALUES:
        raise error(f"`{name}` is given {len(lines):,} values", fix=f"give from 1 to {_MOST_VALUES:,}")
    found: list[tuple[Any, str]] = []
    for line in lines:
        changed = rules.changed([line], ())
        setting = changed.statements[-1].name
        if changed.statements[-1].kind != "setting" or setting not in changed.values:
            raise RulekitError(f"`{line[:60]}` sets nothing")
        if changed.values[setting] not in [value for value, _ in found]:
            found.append((changed.values[setting], line))
    if setting == "players":
        raise error("the number of players cannot be tuned", fix="give it with --players")
    if all(type(value) is int for value, _ in found):
        found.sort()
    values = [value for value, _ in found]
    current = rules.value_of(setting)
    own = values.index(current) if current in values else None
    return Axis(setting, values, [line for _, line in found], own)
