"""What the author of a mechanic needs. docs/mechanics.md shows how it fits together."""

from rulekit.base.errors import Problem
from rulekit.engine import (
    END,
    Action,
    Advice,
    BaseMechanic,
    Candidate,
    Game,
    Invariants,
    Measures,
    Moment,
    Naming,
    Offer,
    Outcome,
    Position,
    Positions,
    Prose,
    Reactions,
    Refusal,
    ScoreRole,
    SeatSlot,
    SeatZone,
    Sentence,
    Settlement,
    Share,
    Sight,
    Slot,
    State,
    Supplies,
    TableRole,
    TurnRole,
    Wish,
    Zone,
    per_game,
)
from rulekit.games.loading import game_of
from rulekit.language.component import setting
from rulekit.language.expressions import Formula, Vocabulary
from rulekit.language.formulas import amount
from rulekit.language.syntax import Statement
from rulekit.language.values import Amount, Choice, Expression, Number, YesNo
from rulekit.language.variables import Scene, Type, Variable
from rulekit.mechanics.meld_kinds import MeldMechanic
from rulekit.mechanics.shared.actions import Draw, Pass, Play
from rulekit.mechanics.shared.effects import Effect, Triggering, Words
from rulekit.mechanics.triggers import fire
from rulekit.plugin.released import Mechanic
from rulekit.tiles.tile import JOKER, Meld, Table, Tile, number, numbered, suit, tile_text
from rulekit.tiles.tileset import TileSet

__all__ = [
    "END", "JOKER", "Action", "Advice", "Amount", "BaseMechanic", "Candidate", "Choice", "Draw", "Effect", "Expression",
    "Formula", "Game", "Invariants", "Measures", "Mechanic", "Meld", "MeldMechanic", "Moment", "Naming", "Number",
    "Offer", "Outcome", "Pass", "Play", "Position", "Positions", "Problem", "Prose", "Reactions", "Refusal", "Scene",
    "ScoreRole", "SeatSlot", "SeatZone", "Sentence", "Settlement", "Share", "Sight", "Slot", "State", "Statement",
    "Supplies", "Table", "TableRole", "Tile", "TileSet", "Triggering", "TurnRole", "Type", "Variable", "Vocabulary",
    "Wish", "Words", "YesNo", "Zone", "amount", "fire", "game_of", "number", "numbered", "per_game", "setting", "suit",
    "tile_text",
]  # fmt: skip
