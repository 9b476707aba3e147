"""Seats, zones of tiles, the phases of a turn, actions, chance and scores. Every rule is a mechanic's."""

from rulekit.engine.actions import END, Action, Candidate, IllegalAction, Offer, Refusal, Wish
from rulekit.engine.declared import SeatSlot, SeatZone, Sight, Slot, Zone
from rulekit.engine.game import Game, per_game
from rulekit.engine.mechanic import BaseMechanic, Sentence
from rulekit.engine.metrics import Percentage, Share
from rulekit.engine.protocols import (
    Advice,
    Invariants,
    Measures,
    Moment,
    Naming,
    Position,
    Positions,
    Prose,
    Reactions,
    Settlement,
    Supplies,
)
from rulekit.engine.roles import Outcome, ScoreRole, TableRole, TurnRole
from rulekit.engine.state import State

__all__ = [
    "END", "Action", "Advice", "BaseMechanic", "Candidate", "Game", "IllegalAction", "Invariants", "Measures", "Moment",
    "Naming", "Offer", "Outcome", "Percentage", "Position", "Positions", "Prose", "Reactions", "Refusal", "ScoreRole",
    "SeatSlot", "SeatZone", "Sentence", "Settlement", "Share", "Sight", "Slot", "State", "Supplies", "TableRole",
    "TurnRole", "Wish", "Zone", "per_game",
]  # fmt: skip
