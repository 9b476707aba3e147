"""What `learn` finds."""

from typing import Any

from attrs import asdict, frozen

from rulekit.analysis.learning.challenge import Challenge
from rulekit.analysis.learning.imitation import Likeness
from rulekit.analysis.statistics import Estimate
from rulekit.bots.styles.file import style_text
from rulekit.bots.styles.style import Style


@frozen
class Searched:
    """The size of a search: the habits that it knew, the styles that it tried, and the deals or matches played."""

    habits: int
    styles: int
    played: int


@frozen
class Learning:
    """A style that `learn` found.

    A style from a search has a `challenge`, which holds its figures on fresh deals. A style that was fitted to records
    has a `likeness`.
    """

    variant: str
    style: Style
    players: int | None = None
    seed: int | None = None
    challenge: Challenge | None = None
    searched: Searched | None = None
    likeness: Likeness | None = None
    cautions: tuple[str, ...] = ()
    file: str | None = None  # where the style was saved

    @property
    def words(self) -> str:
        return self.style.in_words

    @property
    def text(self) -> str:
        """Return the text of the style's file."""
        return style_text(self.style)

    @property
    def wins(self) -> Estimate | None:
        return self.challenge.wins if self.challenge else None

    @property
    def score(self) -> Estimate | None:
        return self.challenge.score if self.challenge else None

    def as_json(self) -> dict[str, Any]:
        found: dict[str, Any] = {"variant": self.variant, "style": self.text, "words": self.words}
        if self.challenge and self.searched:
            found |= {"players": self.players, "seed": self.seed, "searched": asdict(self.searched)}
            found |= {name: value for name, value in asdict(self.challenge).items() if name != "bot"}
        if self.likeness:
            found |= asdict(self.likeness)
        return found | {"cautions": list(self.cautions), "file": self.file}
