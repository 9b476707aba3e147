"""Seats, zones of tiles, the phases of a turn, actions, chance and scores. Every rule is a mechanic's."""

from rulekit.engine.actions import END, Action, Candidate, IllegalAction, Offer, Refusal, Wish
from rulekit.engine.game import Game
from rulekit.engine.mechanic import Mechanic, Outcome, Position, Sentence
from rulekit.engine.state import State

__all__ = [
    "END", "Action", "Candidate", "Game", "IllegalAction", "Mechanic", "Offer", "Outcome", "Position", "Refusal",
    "Sentence", "State", "Wish",
]  # fmt: skip
