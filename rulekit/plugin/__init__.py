"""What the author of a mechanic needs. docs/mechanics.md shows how it fits together."""

from rulekit.base.errors import Problem, RulekitError, counted, error, listed, warning
from rulekit.engine import (
    END,
    MOST_DEALS,
    Action,
    Advice,
    BaseMechanic,
    Candidate,
    Game,
    IllegalAction,
    Invariants,
    Key,
    Line,
    MatchRules,
    Measures,
    Moment,
    Naming,
    Offer,
    Outcome,
    ParsedPosition,
    Position,
    Positions,
    Prose,
    Purpose,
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
    Timekeeping,
    TurnRole,
    Wish,
    Zone,
    keys_for,
    line_text,
    per_game,
    spaced,
)
from rulekit.engine.position import whole_number
from rulekit.language.component import setting
from rulekit.language.expressions import Formula, Vocabulary
from rulekit.language.formulas import amount
from rulekit.language.syntax import Statement
from rulekit.language.values import Amount, Choice, Expression, Number, YesNo
from rulekit.language.variables import Scene, Type, Variable
from rulekit.loading import game_of
from rulekit.plugin.released import Mechanic
from rulekit.rummy.actions import Draw, Pass, Play, TableChange, refusal_if_lacking
from rulekit.rummy.discarding import RIVER, TAKEN, Discard, Discarding, Take, joker_discarded, tiles_in_melds
from rulekit.rummy.effects import Effect, Triggering, Words, fire
from rulekit.rummy.meld_kinds import MeldMechanic
from rulekit.rummy.melds import JokersAlone, Keeping, Ownership, kind_variable, search_for, shapes_of, shapes_without
from rulekit.rummy.opening import OtherOpenings, has_an_opening, has_opened, opened_in_last_turn, opens_in_this_turn
from rulekit.rummy.racks import WholeHands, promises
from rulekit.rummy.scoring import Prizes, Scoring
from rulekit.rummy.search import Search, Solve, SolverHints, SolverPlans, best_of, run_search
from rulekit.rummy.seats import BLOCKED, HAS_LEFT, OUT, Seats, began_dry, given_seats, seat_after, step_of
from rulekit.rummy.sums import TILES_LAID, Limit, Sum
from rulekit.rummy.taking import demand_key, is_in_no_meld, is_outside_the_opening, is_unlaid
from rulekit.rummy.teams import Teams, seat_scene, team_of
from rulekit.rummy.tiles import most_dealt, other_readers
from rulekit.tiles.tile import (
    HIDDEN,
    JOKER,
    LETTERS,
    Meld,
    Table,
    Tile,
    bare,
    difference,
    face,
    in_rack_order,
    is_numbered,
    is_wild,
    jokers_in,
    known_faces,
    lacks_jokers,
    named,
    number,
    numbered,
    suit,
    tile_text,
    tiles_of,
    with_jokers,
    without,
)
from rulekit.tiles.tileset import TileSet

__all__ = [
    "BLOCKED", "END", "HAS_LEFT", "HIDDEN", "JOKER", "LETTERS", "MOST_DEALS", "OUT", "RIVER", "TAKEN", "TILES_LAID",
    "Action", "Advice", "Amount", "BaseMechanic", "Candidate", "Choice", "Discard", "Discarding", "Draw", "Effect",
    "Expression", "Formula", "Game", "IllegalAction", "Invariants", "JokersAlone", "Keeping", "Key", "Limit", "Line",
    "MatchRules", "Measures", "Mechanic", "Meld", "MeldMechanic", "Moment", "Naming", "Number", "Offer",
    "OtherOpenings", "Outcome", "Ownership", "ParsedPosition", "Pass", "Play", "Position", "Positions", "Prizes",
    "Problem", "Prose", "Purpose", "Reactions", "Refusal", "RulekitError", "Scene", "ScoreRole", "Scoring", "Search",
    "SeatSlot", "SeatZone", "Seats", "Sentence", "Settlement", "Share", "Sight", "Slot", "Solve", "SolverHints",
    "SolverPlans", "State", "Statement", "Sum", "Supplies", "Table", "TableChange", "TableRole", "Take", "Teams",
    "Tile", "TileSet", "Timekeeping", "Triggering", "TurnRole", "Type", "Variable", "Vocabulary", "WholeHands", "Wish",
    "Words", "YesNo", "Zone", "amount", "bare", "began_dry", "best_of", "counted", "demand_key", "difference", "error",
    "face", "fire", "game_of", "given_seats", "has_an_opening", "has_opened", "in_rack_order", "is_in_no_meld",
    "is_numbered", "is_outside_the_opening", "is_unlaid", "is_wild", "joker_discarded", "jokers_in", "keys_for",
    "kind_variable", "known_faces", "lacks_jokers", "line_text", "listed", "most_dealt", "named", "number", "numbered",
    "opened_in_last_turn", "opens_in_this_turn", "other_readers", "per_game", "promises", "refusal_if_lacking",
    "run_search", "search_for", "seat_after", "seat_scene", "setting", "shapes_of", "shapes_without", "spaced",
    "step_of", "suit", "team_of", "tile_text", "tiles_in_melds", "tiles_of", "warning", "whole_number", "with_jokers",
    "without",
]  # fmt: skip
