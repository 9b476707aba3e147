"""Seats, zones of tiles, the phases of a turn, actions, chance and scores. Every rule belongs to a mechanic."""

from rulekit.engine.actions import END, Action, Candidate, IllegalAction, Offer, Refusal, Wish, best_candidate
from rulekit.engine.declared import SeatSlot, SeatZone, Sight, Slot, Zone
from rulekit.engine.game import Game, per_game
from rulekit.engine.keys import Key, Purpose, keys_for
from rulekit.engine.match import MOST_DEALS, NEW_MATCH, MatchState, Outcome
from rulekit.engine.mechanic import GAP, BaseMechanic, Line, Sentence, line_text, spaced
from rulekit.engine.metrics import Percentage, Share
from rulekit.engine.position import ParsedPosition, Position
from rulekit.engine.protocols import (
    Advice,
    Invariants,
    MatchRules,
    Measures,
    Moment,
    Naming,
    Positions,
    Prose,
    Reactions,
    Settlement,
    Spaces,
    Supplies,
    Timekeeping,
)
from rulekit.engine.roles import ScoreRole, TableRole, TurnRole
from rulekit.engine.state import State

__all__ = [
    "END", "GAP", "MOST_DEALS", "NEW_MATCH", "Action", "Advice", "BaseMechanic", "Candidate", "Game", "IllegalAction",
    "Invariants", "Key", "Line", "MatchRules", "MatchState", "Measures", "Moment", "Naming", "Offer", "Outcome",
    "ParsedPosition", "Percentage", "Position", "Positions", "Prose", "Purpose", "Reactions", "Refusal", "ScoreRole",
    "SeatSlot", "SeatZone", "Sentence", "Settlement", "Share", "Sight", "Slot", "Spaces", "State", "Supplies",
    "TableRole", "Timekeeping", "TurnRole", "Wish", "Zone", "best_candidate", "keys_for", "line_text", "per_game",
    "spaced",
]  # fmt: skip
