"""What other code asks about a variant's match, which it may not have."""

from rulekit.engine import Game, MatchRules
from rulekit.rummy.teams import player_counts

DEAL_NUMBER = "deal-number"


def depends_on_match(game: Game) -> bool:
    """Return whether a variant's deals depend on their match, so that it must be played in whole matches."""
    match_rules = game.provider(MatchRules)
    return match_rules is not None and match_rules.affects_deals(game)


def match_length(game: Game, players: int | None = None) -> int | None:
    """Return how many deals a match has, or None if that is not fixed. Without `players`, return the largest number."""
    match_rules = game.provider(MatchRules)
    if not match_rules:
        return 1
    counts = [players] if players else player_counts(game.rules)
    lengths = [match_rules.length(game, count) for count in counts]
    return max((length for length in lengths if length), default=None)


def usual_match_length(game: Game, players: int | None = None) -> int:
    """Return how many deals a match has, for planning a run. A match of no fixed length is assumed to have ten."""
    return match_length(game, players) or 10


def guaranteed_deals(game: Game, players: int) -> range:
    """Return the numbers of the deals that every match has. If all deals have the same rules, return only the first."""
    last = match_length(game, players) if game.changes_with_deal else 1
    return range(1, (last or 1) + 1)


def is_played_for_points(game: Game) -> bool:
    """Return whether the points of a variant's deals decide its matches."""
    return game.rules.values.get("match.winner") == "points"
