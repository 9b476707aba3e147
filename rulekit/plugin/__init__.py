"""What the author of a mechanic needs. docs/mechanics.md shows how it fits together."""

from rulekit.base.errors import Problem
from rulekit.engine import END, Action, Candidate, Game, Mechanic, Position, Refusal, Sentence, State, Wish
from rulekit.games.loading import game_of
from rulekit.language.component import setting
from rulekit.language.expressions import Formula, Vocabulary
from rulekit.language.syntax import Statement
from rulekit.language.values import Choice, Expression, Number, YesNo
from rulekit.language.variables import Scene, Type, Variable
from rulekit.mechanics.shared.actions import Draw, Play
from rulekit.tiles.tile import JOKER, Tile, number, tile_text

__all__ = [
    "END", "JOKER", "Action", "Candidate", "Choice", "Draw", "Expression", "Formula", "Game", "Mechanic", "Number",
    "Play", "Position", "Problem", "Refusal", "Scene", "Sentence", "State", "Statement", "Tile", "Type", "Variable",
    "Vocabulary", "Wish", "YesNo", "game_of", "number", "setting", "tile_text",
]  # fmt: skip
