"""A test of whether the condition of a `forbid` is always true, or never true."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from rulekit.engine import Game
from rulekit.language.expressions import Formula
from rulekit.language.variables import Scene
from rulekit.rummy.conditions import TOTALS
from rulekit.rummy.matches import DEAL_NUMBER
from rulekit.rummy.melds import shapes_of
from rulekit.tiles.tile import JOKER, Tile
from rulekit.tiles.tileset import TileSet

_MOST_TRIED = 20_000  # the most cases on which a condition is tried, to see whether it is constant


class Totals(NamedTuple):
    """A stand-in for a play, for a condition that asks only about its tiles, jokers and points."""

    tiles: int
    jokers: int
    points: int = 0

    @property
    def laid(self) -> tuple[Tile, ...]:
        """Return only the jokers that are laid, because such a condition looks at no other tile."""
        return (JOKER,) * self.jokers

    def worth(self, tileset: TileSet) -> int:
        return self.points


def constant_answer(game: Game, subject: str, condition: Formula) -> bool | None:
    """Return the answer that a rule's condition gives in every case, or None if it may vary."""
    answers = set()
    cases = iter(_all_cases(game, subject, condition))
    for case in islice(cases, _MOST_TRIED):
        answers.add(condition(Scene(game, subject=case)))
        if len(answers) > 1:
            return None
    if not answers:
        return None
    has_untried_cases = bool(list(islice(cases, 1)))
    return None if has_untried_cases else bool(answers.pop())


def _all_cases(game: Game, subject: str, condition: Formula) -> Iterable[object]:
    """Return every meld or play that a rule could be asked about, or nothing if that cannot be listed."""
    tiles = game.tileset
    uses = condition.uses
    if not uses:
        return [None]
    if DEAL_NUMBER in uses:
        return ()
    if subject == "meld":
        shapes = shapes_of(game)
        jokers_may_matter = uses - {"tiles", "points", *(kind.name for kind in shapes.kinds)}
        return shapes.melds(shapes.faces, tiles.jokers if jokers_may_matter else 0)
    if not uses <= TOTALS or subject not in ("play", "opening") or tiles.values:
        return ()
    fewest = min(kind.sizes[0] for kind in shapes_of(game).kinds) if subject == "opening" else 1
    sizes = range(fewest, len(tiles.tiles) + 1)
    most_jokers = tiles.jokers if "jokers" in uses else 0
    jokers_laid = range(most_jokers + 1)
    if "points" not in uses:
        return (Totals(size, jokers) for size in sizes for jokers in jokers_laid if jokers <= size)
    least_points = 1
    if subject == "opening" and isinstance(game.rules["opening.points"], int):
        least_points = game.rules["opening.points"]
    if "tiles" not in uses:
        most = len(tiles.tiles)
        all_points = range(max(least_points, fewest), most * tiles.numbers + 1)
        return (Totals(most, jokers, points) for jokers in jokers_laid for points in all_points)
    return (
        Totals(size, jokers, points)
        for size in sizes
        for jokers in jokers_laid
        for points in range(max(least_points, size), size * tiles.numbers + 1)
    )
