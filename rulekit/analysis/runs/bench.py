"""One game with one number of players, as a search or a review plays it."""

from collections.abc import Sequence
from math import ceil

from attrs import evolve, frozen

from rulekit.analysis.runs.study import Lineup
from rulekit.analysis.runs.trials import Sample, Trials
from rulekit.engine import Game, MatchRules
from rulekit.language.rules import Rules
from rulekit.loading import game_of
from rulekit.rummy.matches import depends_on_match, is_played_for_points, usual_match_length


@frozen
class Bench:
    """A variant, a number of players and the means to play it. `effort` scales the size of every sample.

    The bench counts in units. A unit is a deal or, if `trials` plays whole matches, a match.
    """

    rules: Rules
    players: int
    effort: float
    trials: Trials

    @property
    def game(self) -> Game:
        return game_of(self.rules)

    @property
    def fair(self) -> float:
        """Return the share of wins that each seat would have by chance."""
        return 1 / self.players

    @property
    def unit(self) -> str:
        return "match" if self.trials.in_matches else "deal"

    @property
    def deals_in_unit(self) -> int:
        return usual_match_length(self.game, self.players) if self.trials.in_matches else 1

    @property
    def counts_points(self) -> bool:
        return is_played_for_points(self.game)

    @property
    def in_matches(self) -> "Bench | None":
        """Return a bench for whole matches, or None if the game has none or this bench plays them already."""
        if self.trials.in_matches or not self.game.provider(MatchRules):
            return None
        return evolve(self, trials=evolve(self.trials, in_matches=True))

    def with_rules(self, rules: Rules) -> "Bench":
        in_matches = self.trials.in_matches or depends_on_match(game_of(rules))
        return evolve(self, rules=rules, trials=evolve(self.trials, in_matches=in_matches))

    def numbers(self, usual: int, first: int = 1, fewest: int = 1) -> range:
        """Return the numbers of the units that hold `usual` deals times the effort, and at least `fewest` deals.

        Their count is rounded up, so that each bot has each seat equally often.
        """
        deals = max(usual * self.effort, fewest)
        rounds = ceil(deals / self.deals_in_unit / self.players)
        return range(first, first + rounds * self.players)

    def play(self, lineups: Sequence[Lineup], numbers: range) -> list[Sample]:
        return self.trials.play(self.rules, self.players, lineups, numbers) if lineups else []
