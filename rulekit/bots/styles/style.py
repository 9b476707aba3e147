"""A way of playing that is given by a few parameters."""

from collections.abc import Iterable, Mapping
from typing import Any

from attrs import evolve, field, fields, frozen

from rulekit.base.errors import error
from rulekit.bots.options import smallest
from rulekit.bots.styles.holding import HoldingBack
from rulekit.bots.styles.weighing import weighed
from rulekit.bots.styles.weights import EARLY, LATE, MIDDLE, WEIGHT, Weights, check_weight, weights_at
from rulekit.bots.styles.words import advice
from rulekit.bots.view import View
from rulekit.engine import Candidate
from rulekit.language.syntax import Node, canonical
from rulekit.language.values import Choice, Kind, Number

PERSON = 4  # the reach of a typical person, in simple moves per turn


@frozen
class _Reach(Number):
    """The kind of value that `reach` takes: a number, or the word `perfect`."""

    @property
    def words(self) -> tuple[str, ...]:
        return ("perfect",)

    def read(self, name: str, node: Node) -> int | None:
        return None if str(node) in self.words else super().read(name, node)

    def __str__(self) -> str:
        return f"a number of simple moves from {self.low} to {self.high}, or perfect"


def _none_if_perfect(value: Any) -> Any:
    return None if value == "perfect" else value


def _parameter(default: object, kind: Kind) -> Any:
    """Return a field of `Style` that accepts only values of one kind."""

    def validate(style: object, attribute: Any, value: object) -> None:
        if isinstance(value, str):
            is_valid = isinstance(kind, Choice) and value in kind.words
        elif isinstance(value, int):
            is_valid = isinstance(kind, Number) and kind.low <= value <= kind.high
        else:
            is_valid = value is None and default is None
        if not is_valid:
            raise error(f"`{attribute.name}` cannot be {value!r:.40}", fix=f"it takes {kind}")

    return field(default=default, converter=_none_if_perfect, validator=validate, metadata={"kind": kind})


def _checked_weights(given: Mapping[str, int] | Iterable[tuple[str, int]]) -> Weights:
    try:
        weights = {canonical(str(name)): value for name, value in dict(given).items()}
    except (TypeError, ValueError):
        raise error(f"`weights` cannot be {given!r:.40}", fix='give a mapping, such as {"jokers": -50}') from None
    for name, value in weights.items():
        check_weight(name, value)
    return tuple(sorted(weights.items()))


@frozen(kw_only=True)
class Style:
    """A bot. With no parameter given, it plays as `greedy` does. docs/bots.md says what each one means."""

    reach: int | None = _parameter(None, _Reach(0, 20))
    open_round: int = _parameter(1, Number(1, 1000))
    open_with: str = _parameter("most", Choice("most", "fewest"))
    hold: str = _parameter("nothing", Choice("nothing", "jokers", "most", "everything"))
    danger: int = _parameter(0, Number(0, 1000))
    pool_end: int = _parameter(0, Number(0, 1000))
    weights: Weights = field(default=(), converter=_checked_weights)
    name: str = field(default="style", eq=False)

    @property
    def __name__(self) -> str:
        return self.name

    def __call__(self, view: View) -> Candidate | None:
        offered = view.candidates(reach=self.reach)
        advised = view.best(offered)
        if not advised:  # the rules demand a play, and none is within reach, so it makes the smallest there is
            most = view.best(view.candidates())
            return smallest(view, most) if most else None
        holding = self._holding
        if advised.chance or not (self.weights or holding.holds_anything):
            return advised

        is_late = holding.is_late(view)
        if not is_late:
            offered = holding.allowed(view, offered, advised)
        weights = weights_at(self.weights, _stage(view, is_late))
        may_vary_play = is_late or not holding.applies(view)
        return weighed(view, offered, weights, self.reach, may_vary_play)

    @property
    def _holding(self) -> HoldingBack:
        return HoldingBack(self.reach, self.open_round, self.open_with, self.hold, self.danger, self.pool_end)

    def values(self) -> dict[str, int | str]:
        """Return the name and the value of each parameter and weight, as they are written in a style file."""
        found = {name: getattr(self, name.replace("-", "_")) for name in KINDS}
        found |= {WEIGHT + name: value for name, value in self.weights}
        return {name: "perfect" if value is None else value for name, value in found.items()}

    def __str__(self) -> str:
        """Return the text of this style's file."""
        return "".join(f"{name}: {value}\n" for name, value in self.values().items())

    @property
    def in_words(self) -> str:
        """Return this style as advice to a person."""
        return advice(self._holding, self.weights)


def _stage(view: View, is_late: bool) -> str:
    if is_late:
        return LATE
    return MIDDLE if view.opened[view.seat] else EARLY


def changed(style: Style, values: Mapping[str, int | str | None]) -> Style:
    """Return a style with other values, which are named as in a style file. A weight that is None is taken out."""
    parameters: dict[str, Any] = {name.replace("-", "_"): value for name, value in values.items() if name in KINDS}
    weights: dict[str, Any] = dict(style.weights)
    weights |= {name.removeprefix(WEIGHT): value for name, value in values.items() if name not in KINDS}
    return evolve(style, weights={name: value for name, value in weights.items() if value is not None}, **parameters)


KINDS: dict[str, Kind] = {each.name.replace("_", "-"): each.metadata["kind"] for each in fields(Style) if each.metadata}

casual = Style(reach=PERSON, name="casual")
