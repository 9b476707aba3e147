"""What a review finds. Every share of wins is for one seat."""

from typing import Any

from attrs import asdict, frozen

from rulekit.analysis.statistics import Estimate
from rulekit.bots.style import Style

REACH_WORDS = {"person": "a person's reach", "perfect": "perfect reach"}


@frozen
class DealFigures:
    """How deals go with one kind of player in every seat. `blocked` counts those that meet the turn limit too."""

    bot: str
    turns: Estimate
    blocked: Estimate
    seats: tuple[Estimate, ...]
    early_leader_loses: Estimate
    lengths: dict[int, int]  # how many deals took each number of turns


@frozen
class Challenge:
    """One player at a table of another kind."""

    bot: str
    against: str
    wins: Estimate
    score: Estimate
    turns: Estimate


@frozen
class Exploit:
    """The best style found for one reach, on deals that the search never saw."""

    reach: str  # person or perfect
    style: Style
    in_words: str
    challenge: Challenge
    from_stalling: Estimate | None  # the share of deals that it would no longer win if it played whenever it could
    everyone: DealFigures

    def beats(self, share: float) -> bool:
        return self.challenge.wins.is_above(share)


@frozen
class Cure:
    """Lines to add to the file, and the flaw's figure and a deal's length with them."""

    name: str
    lines: tuple[str, ...]
    figure: Estimate
    turns: Estimate
    turns_before: Estimate
    helps: bool  # the figure is lower, beyond chance
    is_enough: bool  # it is below the one that earns a warning


@frozen
class Flaw:
    """`measured` says what `figure`, and that of each cure, is the share of."""

    kind: str
    players: int
    message: str
    measured: str = ""
    figure: Estimate | None = None
    cures: tuple[Cure, ...] = ()


@frozen
class OwnRule:
    text: str
    at: str
    bit: bool | None  # whether it changed a deal; None if the other rules do not work without it
    deals: int  # that were played with it and without it


@frozen
class Part:
    """The review for one number of players."""

    players: int
    ladder: tuple[DealFigures, ...]
    skill: tuple[Challenge, ...]
    same_winner: Estimate | None
    exploits: tuple[Exploit, ...]
    rules: tuple[OwnRule, ...]

    @property
    def fair(self) -> float:
        return 1 / self.players


@frozen
class Review:
    variant: str
    bots: tuple[str, ...]
    seed: int
    effort: float
    interrupted: bool
    warnings: tuple[Flaw, ...]
    parts: tuple[Part, ...]
    doubts: tuple[Flaw, ...] = ()  # figures that would earn a warning, but may yet be chance

    def as_json(self) -> dict[str, Any]:
        def plain(owner: object, field: object, value: Any) -> Any:
            if isinstance(value, Style):
                return value.values()
            if isinstance(value, dict):
                return {str(key): each for key, each in value.items()}
            return list(value) if isinstance(value, tuple) else value

        return asdict(self, value_serializer=plain)

    def rows(self) -> list[dict[str, Any]]:
        """One for each warning."""
        return [
            {"variant": self.variant, "kind": each.kind, "players": each.players, "message": each.message}
            for each in self.warnings
        ]
