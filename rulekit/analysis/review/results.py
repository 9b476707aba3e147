"""What a review finds. Every share of wins is for one seat."""

from typing import Any

from attrs import asdict, frozen

from rulekit.analysis.learning.challenge import Challenge
from rulekit.analysis.learning.results import Searched
from rulekit.analysis.statistics import Estimate
from rulekit.base.english import plural
from rulekit.bots.styles.style import Style

SEES = {"person": "only simple moves", "perfect": "every possible play"}  # what a player with each reach sees
REACH_WORDS = {reach: f"a player who sees {what}" for reach, what in SEES.items()}


@frozen
class DealFigures:
    """The figures of deals with one kind of player in every seat. `blocked` includes those at the turn limit."""

    bot: str
    turns: Estimate
    blocked: Estimate
    seats: tuple[Estimate, ...]
    early_leader_loses: Estimate
    lengths: dict[int, int]  # how many deals took each number of turns


@frozen
class Exploit:
    """The best style found at one table, measured on deals that the search never saw."""

    reach: str  # person or perfect
    style: Style
    in_words: str
    challenge: Challenge
    searched: Searched
    from_stalling: Estimate | None = None  # the share of deals that it would lose by playing whenever it could
    is_stalling: bool = False  # whether it owes its wins or its points to not playing when it could
    everyone: DealFigures | None = None  # the deals in which every player has this style

    def beats(self, share: float) -> bool:
        return self.challenge.wins.is_above(share)


@frozen
class CausingLine:
    """A line of the file without which a flaw goes away, and the flaw's figure once the line is changed."""

    at: str
    text: str
    changed_to: str | None  # None if the line was taken out
    figure: Estimate


@frozen
class Cure:
    """Lines to add to the file, with the flaw's figure and the length of a deal once they are added."""

    name: str
    lines: tuple[str, ...]
    figure: Estimate
    turns: Estimate
    turns_before: Estimate
    helps: bool  # whether the figure is lower by a statistically significant amount
    is_enough: bool  # whether the figure is below the limit for a warning, and a new search finds no other exploit
    best_style: Exploit | None = None  # what that search found, if the figure was low enough to search again


@frozen
class Flaw:
    """Something that is wrong with a game.

    `measured` says what `figure` is, and so the figure of each cause and cure. `unit` says what they are shares of.
    """

    kind: str
    players: int
    message: str
    measured: str = ""
    figure: Estimate | None = None
    cures: tuple[Cure, ...] = ()
    unit: str = "deal"
    style: str | None = None  # the text of the file of the style that exploits the game
    cause: str | None = None  # the file and the line of the first of `causes`
    causes: tuple[CausingLine, ...] = ()
    changes_tried: int | None = None  # in the search for causes; None if there was no such search


@frozen
class OwnRule:
    text: str
    at: str
    bit: bool | None  # whether it changed a deal; None if the other rules do not work without it
    deals: int  # how many were played both with it and without it


@frozen
class Part:
    """The review for one number of players. If it was stopped early, `not_done` names what it lacks."""

    players: int
    ladder: tuple[DealFigures, ...] = ()
    skill: tuple[Challenge, ...] = ()
    same_winner: Estimate | None = None
    exploits: tuple[Exploit, ...] = ()  # the best style with a person's reach, and the best with perfect reach
    rules: tuple[OwnRule, ...] = ()
    unit: str = "deal"  # or "match", for a variant whose deals depend on the match: what each share of wins is of
    features: tuple[str, ...] = ()  # what the styles could weigh
    single_habits: tuple[Exploit, ...] = ()  # simpler styles that did well in the search with perfect reach
    against_best: Exploit | None = None  # the best reply to the best style, if that style is ahead
    against_expert: Exploit | None = None
    matches: DealFigures | None = None  # whole matches, if `unit` is the deal; `seats` has the wins of matches
    identical: tuple[tuple[str, str], ...] = ()  # the pairs of levels of bot that played every deal alike
    not_done: tuple[str, ...] = ()
    effort: float = 1.0  # less than was asked for, if the game's deals are slow

    @property
    def units(self) -> str:
        return plural(self.unit)

    @property
    def fair(self) -> float:
        return 1 / self.players

    @property
    def all_exploits(self) -> list[Exploit]:
        """Return each style that was measured among bots, with the simpler styles and the better reach first."""
        return [*self.single_habits, *reversed(self.exploits), *filter(None, [self.against_expert])]


@frozen
class Review:
    variant: str
    bots: tuple[str, ...]
    seed: int
    effort: float
    interrupted: bool
    warnings: tuple[Flaw, ...]
    parts: tuple[Part, ...]
    doubts: tuple[Flaw, ...] = ()  # what could not be ruled out, or would earn a warning but may still be chance

    def as_json(self) -> dict[str, Any]:
        def plain(owner: object, field: object, value: Any) -> Any:
            if isinstance(value, Style):
                return value.values()
            if isinstance(value, dict):
                return {str(key): each for key, each in value.items()}
            return list(value) if isinstance(value, tuple) else value

        return asdict(self, value_serializer=plain)

    def rows(self) -> list[dict[str, Any]]:
        """Return one row for each warning."""
        return [
            {
                "variant": self.variant,
                "kind": each.kind,
                "players": each.players,
                "message": each.message,
                "cause": each.cause,
            }
            for each in self.warnings
        ]
