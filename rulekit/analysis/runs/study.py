"""The description of a run: its variants, its bots and what it keeps."""

from collections.abc import Iterable
from functools import cached_property

from attrs import frozen

from rulekit.bots.lookup import bot_names
from rulekit.bots.view import Bot
from rulekit.language.rules import Rules
from rulekit.loading import game_of

Lineup = tuple[str | Bot, ...]


@frozen
class Study:
    """The variants and the bots that are to be played. A variant is known by its index in `variants`."""

    variants: tuple[Rules, ...]
    players: int | None  # None if each variant has its own number of players
    lineups: tuple[Lineup, ...]  # each plays every deal; the first is the one reported
    seed: int
    matches: bool = False
    record: bool = False
    rows: bool = False
    row_for_match: bool = False  # whether a whole match makes one row, as if it were one deal
    leader: bool = False  # whether to measure how often the early leader loses

    @property
    def unit(self) -> str:
        """Return what the study counts: "deal" or "match"."""
        return "match" if self.matches else "deal"

    def names(self, bots: Iterable[str | Bot]) -> list[str]:
        """Return the names under which some of the study's bots are reported."""
        everyone, names = self._named
        return [names[everyone.index(bot)] for bot in bots]

    @cached_property
    def _named(self) -> tuple[list[str | Bot], list[str]]:
        everyone = [bot for lineup in self.lineups for bot in lineup]
        return everyone, bot_names(everyone)

    def players_in(self, variant: int) -> int:
        return self.players or int(self.variants[variant]["players"][0])

    def baseline_of(self, variant: int) -> int:
        """Return the variant that this one is compared with: the first with as many players, or else the very first."""
        return next((other for other in range(variant) if self.players_in(other) == self.players_in(variant)), 0)

    def is_paired(self, variant: int) -> bool:
        """Return whether a variant can be dealt the same tiles as its baseline."""
        baseline = self.baseline_of(variant)
        has_same_tiles = game_of(self.variants[variant]).tileset == game_of(self.variants[baseline]).tileset
        return has_same_tiles and self.players_in(variant) == self.players_in(baseline)

    def seed_of(self, variant: int, number: int) -> str:
        """Return the seed of one deal under one variant. A paired variant has the seed of its baseline."""
        if variant == 0:
            return f"{self.seed}/{number}"
        if self.is_paired(variant):
            return self.seed_of(self.baseline_of(variant), number)
        return f"{self.seed}/{number}/unpaired {variant}"
