"""Every way to set the joker rules, and its verdict on a turn."""

from itertools import product
from typing import NamedTuple

from rulekit.engine import Game
from rulekit.rummy.actions import Play
from rulekit.rummy.jokers.judging import allows
from rulekit.rummy.jokers.matching import Reading
from rulekit.rummy.jokers.rules import JokerRules
from rulekit.solver.steps.ordering import tables_on_the_way
from rulekit.solver.steps.walk import Walk
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import Table

# If two editions are equally near to a family's rules, the earlier one is named.
EDITIONS = (
    "classic", "official", "joker-new-meld", "joker-two-from-rack", "pressman-2009", "joker-strict", "joker-free",
)  # fmt: skip


class Way(NamedTuple):
    """One combination of the joker settings."""

    reading: Reading
    in_steps: bool

    @classmethod
    def of(cls, game: Game) -> "Way":
        (jokers,) = game.providers(JokerRules)
        return cls(jokers.reading, jokers.in_steps)

    @property
    def settings(self) -> dict[str, object]:
        named = {f"joker.{name.replace('_', '-')}": value for name, value in self.reading._asdict().items()}
        return {**named, "joker.judged": "steps" if self.in_steps else "turn"}

    def apart_from(self, other: "Way") -> dict[str, object]:
        """Return the settings in which this way differs from another."""
        return {name: value for name, value in self.settings.items() if other.settings[name] != value}

    def steps_for(self, shapes: Shapes, play: Play) -> tuple[Table, ...] | None:
        """Return the tables that a play must pass through, or None if it is refused. It may raise `OutOfBudget`."""
        if play.taken and not self.reading.keep:
            return None
        if allows(shapes, self.reading, play):
            return ()
        return tables_on_the_way(Walk(shapes, self.reading), play, "aside") if self.in_steps else None


def all_ways() -> list[Way]:
    """Return every combination of the joker settings. Where a setting has no effect, only its first value is used."""
    releases = ("any", "rack-or-table", "rack", "never")
    reuses = ("anywhere", "new-meld", "two-from-rack")
    no_or_yes = False, True
    readings = product(releases, ("either", "both"), reuses, no_or_yes, no_or_yes, no_or_yes)
    ways = (Way(Reading(*values), in_steps) for values, in_steps in product(readings, no_or_yes))
    return [way for way in ways if not _has_idle_setting(way)]


def _has_idle_setting(way: Way) -> bool:
    """Return whether a setting differs from its first value, although it has no effect beside the other settings."""
    reading = way.reading
    if reading.release == "never":
        return reading.group_of_three == "both" or reading.reuse != "anywhere" or reading.keep
    if reading.release == "any" and reading.group_of_three == "both" and not reading.keep:
        return True
    return reading.is_free and (reading.slide or way.in_steps)
