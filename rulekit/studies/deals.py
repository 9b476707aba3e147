"""Bots play one deal."""

import string
from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import TypeVar

from rulekit.base.arguments import NUMBER, allow
from rulekit.base.errors import error, listed
from rulekit.bots.view import Bot, Memory, View
from rulekit.engine import Action, Candidate, Game, Outcome, Percentage, Share, State
from rulekit.games.loading import game_of
from rulekit.language.rules import Rules
from rulekit.language.values import as_text
from rulekit.mechanics.match import MOST_DEALS, Match
from rulekit.mechanics.seats import CUT_OFF
from rulekit.mechanics.shared.search import unproved
from rulekit.mechanics.teams import player_counts
from rulekit.tiles.tile import in_rack_order

T = TypeVar("T")
Watcher = Callable[[State, Action], None]

METRICS = {
    "winner_score": "the winner's score",
    "first_seat_advantage": Percentage("share won by the first player, less a fair share"),
    "cut_off": Share("share that met the turn limit, and is left out"),
    "unproved": "searches in a deal that met their budget, and may have missed a play",
}
MATCH_METRICS = {
    "match_deals": "deals in a match",
    "match_cut_off": Share(f"share of matches with no winner after {MOST_DEALS:,} deals"),
    "match_winner_total": "the total of a match's winner",
}
_OF_EACH_SEAT = {"wins_seat_": Share(), "match_wins_seat_": Share()}  # a name ends in the seat, and says it all
_USUAL_PLAYERS = 4


def players_for(variants: Mapping[str, Rules], asked: int | None) -> int:
    """The number asked for, or else the one nearest to four, that all the variants allow."""
    allow(NUMBER, players=asked)
    counts = [player_counts(rules) for rules in variants.values()]
    common = [n for n in counts[0] if all(n in each for each in counts)]
    if asked in common or (common and asked is None):
        return min(common, key=lambda n: abs(n - (asked or _USUAL_PLAYERS)))
    allowed = listed((f"{label} is for {_allowed(rules)}" for label, rules in variants.items()), "and")
    if asked is None:
        fix = "give them one, as in --set players=4, or simulate each with its own --players"
        raise error(f"no number of players suits them all, so the deals cannot be compared: {allowed}", fix=fix)
    raise error(f"{asked} players cannot play: {allowed}", fix="change --players, or the setting `players`")


def _allowed(rules: Rules) -> str:
    counts = player_counts(rules)
    return as_text(rules["players"]) if len(counts) == len(rules["players"]) else f"{listed(counts)}, in teams"


def check_matches(variants: Iterable[Rules]) -> None:
    """Refuse to play matches of a variant that has none."""
    for rules in variants:
        if not game_of(rules).has(Match):
            raise error(f"{rules.name} has no matches", fix="add `use match` and its settings")


def seated(bots: Sequence[T], players: int, deal: int) -> list[T]:
    """The bots fill the seats in turn, and move on by one seat with each deal. If there are too many, some sit out."""
    return [bots[(seat + deal) % max(players, len(bots)) % len(bots)] for seat in range(players)]


def choose(game: Game, state: State, bot: Bot, random: Random, memory: Memory, tidy: bool = False) -> Candidate:
    """`tidy` if a person is watching the table."""
    choice = bot(View(game, state, random, tidy, memory))
    if not isinstance(choice, Candidate):
        rack = game.named_in(state).tileset.text(in_rack_order(state.rack))
        where = f"seat {state.seat + 1} on turn {state.turn + 1}, with the rack {rack}"
        if any(not each.chance for each in View(game, state, random).candidates()):
            raise error(f"the bot gave `{str(choice)[:40]}` for {where}", fix="return one of `view.candidates()`")
        raise error(f"the rules leave no action to {where}", fix="look for a `forbid` that covers too much")
    return choice


def play_out(game: Game, state: State, bots: Sequence[Bot], watch: Watcher | None = None) -> None:
    """`watch` sees each action before it is applied."""
    random = Random(f"{state.seed}/bots")
    memories: list[Memory] = [{} for _ in bots]
    while not state.ending:
        before = unproved()
        choice = choose(game, state, bots[state.seat], random, memories[state.seat])
        if missed := unproved() - before:
            state.count("unproved", missed)
        for action in choice.actions:
            if watch:
                watch(state, action)
            game.apply(state, action)


def measure(game: Game, state: State, outcome: Outcome, first: int = 0) -> dict[str, float]:
    if state.ending == CUT_OFF:
        return {"cut_off": 1}
    found = {name: float(value) for name, value in game.measure(state).items()}
    won, scores = outcome.shares, outcome.scores
    if outcome.winners:
        found["winner_score"] = scores[outcome.winners[0]]
    found["first_seat_advantage"] = won[first] - 1 / len(won)
    found |= {f"wins_seat_{seat}": value for seat, value in enumerate(won, 1)}
    found |= {f"score_seat_{seat}": value for seat, value in enumerate(scores, 1)}
    return found | {"cut_off": 0, "unproved": state.counts.get("unproved", 0)}


def meanings(game: Game, of_matches: bool = False) -> dict[str, str]:
    """Each metric but those of single seats, in the order in which they are reported."""
    own = {name: doc for mechanic in game.mechanics for name, doc in mechanic.metric_meanings(game).items()}
    return own | METRICS | (MATCH_METRICS if of_matches else {})


def meaning(game: Game, metric: str) -> str:
    family = metric.rstrip(string.digits)
    return (meanings(game, of_matches=True) | _OF_EACH_SEAT).get(family if family in _OF_EACH_SEAT else metric, "")


def is_share(game: Game, metric: str) -> bool:
    return isinstance(meaning(game, metric), Share)
