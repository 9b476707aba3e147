"""Reads the position key `scored`, which gives the scores of a match's earlier deals."""

import re

from rulekit.base.english import counted
from rulekit.base.errors import error
from rulekit.engine import Game, Outcome, Position

_SCORE = re.compile(r"-?\d{1,9}(?:\.\d+)?")
_MINUS_SIGNS = str.maketrans("\u2212\u2013", "--")


def _read_outcome(deal: str) -> Outcome:
    """Return the outcome of a deal that is written as its scores. The highest score is taken to have won."""
    if len(deal.split()) > 1:  # Where spaces separate the scores, a comma may mark thousands.
        deal = re.sub(r"(?<=\d),(?=\d{3}\b)", "", deal)
    scores = tuple(float(word) if "." in word else int(word) for word in _SCORE.findall(deal.translate(_MINUS_SIGNS)))
    winners = tuple(seat for seat, score in enumerate(scores) if score == max(scores))
    return Outcome(scores, winners, zero_sum=False)


def scored_deals(game: Game, position: Position) -> list[Outcome]:
    """Return the outcomes that a position gives. There are none if it lacks the key."""
    if "scored" not in position:
        return []
    deals = [_read_outcome(deal) for deal in position["scored"].split("|")]
    fix = "write `+5 -5 | -9 +9`"
    if len({len(deal.scores) for deal in deals}) > 1:
        raise error("the deals of `scored` have different numbers of players", fix=fix, key="scored")
    if len(deals[0].scores) not in game.rules["players"]:
        players = f"{counted(len(deals[0].scores), 'player')}, but the game is for {game.rules.values['players']}"
        raise error(f"`scored` has scores for {players}", fix=fix, key="scored")
    return deals
