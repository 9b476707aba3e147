"""What is to be played."""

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
    """Variants are known by their places in `variants`."""

    variants: tuple[Rules, ...]
    players: int | None  # None if each variant is for a number of its own
    lineups: tuple[Lineup, ...]  # each plays every deal; the first is the one reported
    seed: int
    matches: bool = False
    record: bool = False
    rows: bool = False
    leader: bool = False  # whether to measure how often the early leader loses

    def names(self, bots: Iterable[str | Bot]) -> list[str]:
        everyone, names = self._named
        return [names[everyone.index(bot)] for bot in bots]

    @cached_property
    def _named(self) -> tuple[list[str | Bot], list[str]]:
        everyone = [bot for lineup in self.lineups for bot in lineup]
        return everyone, bot_names(everyone)

    def players_in(self, at: int) -> int:
        return self.players or int(self.variants[at]["players"][0])

    def baseline_of(self, at: int) -> int:
        """What a variant is compared with: the first with as many players, or else the first of all."""
        return next((other for other in range(at) if self.players_in(other) == self.players_in(at)), 0)

    def is_paired(self, at: int) -> bool:
        """Whether a variant can be dealt the same tiles as its baseline."""
        baseline = self.baseline_of(at)
        has_same_tiles = game_of(self.variants[at]).tileset == game_of(self.variants[baseline]).tileset
        return has_same_tiles and self.players_in(at) == self.players_in(baseline)

    def seed_of(self, at: int, number: int) -> str:
        if not at:
            return f"{self.seed}/{number}"
        if self.is_paired(at):
            return self.seed_of(self.baseline_of(at), number)
        return f"{self.seed}/{number}/unpaired {at}"
