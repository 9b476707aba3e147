"""Counts the turns that a change of rules affects: those in which the best play lays more or fewer tiles."""

from typing import Any

from rulekit.engine import Action, Game, State, Wish
from rulekit.language.own_settings import own_settings
from rulekit.positions.describing import position_of
from rulekit.rummy.actions import Play
from rulekit.rummy.counters import Counting
from rulekit.rummy.melds import Ownership


def can_compare_plays(game: Game, other: Game) -> bool:
    """Return whether every position of `game` can also be solved in `other`."""
    if any(other.provider(memory) and not game.provider(memory) for memory in (Counting, Ownership)):
        return False  # the other game needs counters or owners of melds, which this one does not keep
    if _settings_behind_counters(game) != _settings_behind_counters(other):
        return False  # the other game would reach the same turn with other counters
    return game.tileset == other.tileset and all(game.shares(role, other) for role in ("table", "turn"))


def _settings_behind_counters(game: Game) -> dict[str, object]:
    """Return the values of the author's own settings that a counter, a trigger or an action uses."""
    if not game.provider(Counting):
        return {}
    statements = game.rules.statements
    used = {name for each in statements if each.kind != "forbid" for name in each.names()}
    return {name: game.rules[name] for name in own_settings(statements) if name in used}


class AffectedTurns:
    """Watches one deal or match, and compares each turn's best play with that under other variants.

    A turn is `skipped` if the other variant could not have its table. It is `unproved` if either search used up its
    budget, and then says nothing about the rule.
    """

    def __init__(self, game: Game, others: dict[int, Game]) -> None:
        self._game = game
        self._others = others
        self._turn = "", -1  # the seed of the deal, and the turn
        # For each turn, how many more tiles the best play lays under the other variant.
        self.gaps: dict[int, list[int]] = {variant: [] for variant in others}
        self.skipped = dict.fromkeys(others, 0)
        self.unproved = dict.fromkeys(others, 0)
        self.examples: dict[int, tuple[int, dict[str, Any]]] = {}  # the smallest position with a gap, and its size

    def __call__(self, state: State, action: Action) -> None:
        if state.phase != Play.phase or (state.seed, state.turn) == self._turn:
            return
        self._turn = state.seed, state.turn
        game = self._game.in_deal(state.match.deal_number)
        own = _most_tiles(game, state)
        for variant, other in self._others.items():
            other = other.in_deal(state.match.deal_number)
            if other.tileset != game.tileset or other.faults(state):
                self.skipped[variant] += 1
                continue
            theirs = _most_tiles(other, state)
            if own is None or theirs is None:
                self.unproved[variant] += 1
                continue
            gap = theirs - own
            self.gaps[variant].append(gap)
            size = len(state.rack) + sum(map(len, state.table))
            is_smallest = variant not in self.examples or size < self.examples[variant][0]
            if gap and is_smallest:
                self.examples[variant] = size, position_of(self._game, state, ())


def _most_tiles(game: Game, state: State) -> int | None:
    """Return how many tiles the best play lays, or None if the search could not prove it best."""
    offer = game.plays(state, Wish())
    if not offer.proved:
        return None
    if not offer.candidates:
        return 0
    best = offer.candidates[0]
    return sum(action.tiles for action in best.actions if isinstance(action, Play))
