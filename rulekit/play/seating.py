"""How many play, who sits where, and who begins."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from rulekit.base.arguments import NUMBER, allow
from rulekit.base.english import listed
from rulekit.base.errors import error
from rulekit.engine import NEW_MATCH, Game, MatchRules, MatchState, State
from rulekit.language.rules import Rules
from rulekit.language.values import as_text
from rulekit.loading import game_of
from rulekit.rummy.seats import first_seat
from rulekit.rummy.teams import player_counts

T = TypeVar("T")

_USUAL_PLAYERS = 4


def players_for(variants: Mapping[str, Rules], asked: int | None) -> int:
    """Return a number of players that all the variants allow: the one asked for, or else the one nearest to four."""
    allow(NUMBER, players=asked)
    counts = [player_counts(rules) for rules in variants.values()]
    common = [n for n in counts[0] if all(n in each for each in counts)]
    if asked is None and common:
        return min(common, key=lambda n: abs(n - _USUAL_PLAYERS))
    if asked in common:
        return int(asked)
    allowed = listed((f"{label} is for {_allowed_counts_text(rules)}" for label, rules in variants.items()), "and")
    if asked is None:
        fix = "set one for all of them, as in --set players=4, or simulate each with its own --players"
        raise error(
            f"no number of players is allowed by all the variants, so the deals cannot be compared: {allowed}", fix=fix
        )
    raise error(f"{asked} players cannot play: {allowed}", fix="change --players, or the setting `players`")


def _allowed_counts_text(rules: Rules) -> str:
    counts = player_counts(rules)
    return as_text(rules["players"]) if len(counts) == len(rules["players"]) else f"{listed(counts)}, in teams"


def check_matches(variants: Iterable[Rules]) -> None:
    """Refuse to play matches of a variant that has none."""
    for rules in variants:
        if not game_of(rules).provider(MatchRules):
            raise error(f"{rules.name} has no matches", fix="add `use match` and its settings")


def seated(bots: Sequence[T], players: int, deal: int) -> list[T]:
    """Return the bot for each seat.

    The bots fill the seats in turn, and move on by one seat with each deal. If there are too many, some sit out.
    """
    return [bots[(seat + deal) % max(players, len(bots)) % len(bots)] for seat in range(players)]


def dealt(game: Game, players: int, seed: str, starter: int | None = None, match: MatchState = NEW_MATCH) -> State:
    """Return a new deal. Unless a `starter` is given, the rules choose the seat that begins."""
    if starter is None:
        starter = first_seat(game, players, seed)
    return game.deal(players, seed, starter, match)
