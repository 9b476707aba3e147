"""How often a rule bites: the turns of one variant's deal in which another's best play lays more or fewer tiles."""

from typing import Any

from rulekit.engine import Action, Game, State, Wish
from rulekit.positions.describing import position_of
from rulekit.rummy.actions import Play
from rulekit.rummy.effects import Counting
from rulekit.rummy.melds import Ownership


def can_bite(game: Game, other: Game) -> bool:
    """Whether the positions of one game mean anything in the other."""
    if any(other.provider(memory) and not game.provider(memory) for memory in (Counting, Ownership)):
        return False
    return game.tileset == other.tileset and all(game.shares(role, other) for role in ("table", "turn"))


class Bites:
    """Watches one deal or match. A turn whose table the other variant could not have is `skipped`.

    One on which either search met its budget is `unproved`, and says nothing of the rule.
    """

    def __init__(self, game: Game, others: dict[int, Game]) -> None:
        self._game = game
        self._others = others
        self._turn = "", -1  # the seed of the deal, and the turn
        self.gaps: dict[int, list[int]] = {at: [] for at in others}  # for each turn, tiles more under the other
        self.skipped = dict.fromkeys(others, 0)
        self.unproved = dict.fromkeys(others, 0)
        self.examples: dict[int, tuple[int, dict[str, Any]]] = {}  # the smallest, with its size

    def __call__(self, state: State, action: Action) -> None:
        if state.phase != Play.phase or (state.seed, state.turn) == self._turn:
            return
        self._turn = state.seed, state.turn
        own = _most_tiles(self._game, state)
        for at, other in self._others.items():
            if other.faults(state):
                self.skipped[at] += 1
                continue
            theirs = _most_tiles(other, state)
            if own is None or theirs is None:
                self.unproved[at] += 1
                continue
            self.gaps[at].append(theirs - own)
            size = len(state.rack) + sum(map(len, state.table))
            if self.gaps[at][-1] and (at not in self.examples or size < self.examples[at][0]):
                self.examples[at] = size, position_of(self._game, state, ())


def _most_tiles(game: Game, state: State) -> int | None:
    offer = game.plays(state, Wish())
    if not offer.proved:
        return None
    plays = (action for each in offer.candidates[:1] for action in each.actions)
    return sum(play.tiles for play in plays if isinstance(play, Play))
