"""Arranges a table that is given as loose tiles, which is how other solvers take a table."""

from collections.abc import Callable

from rulekit.base.errors import RulekitError, error
from rulekit.engine import ParsedPosition, Purpose, State, Wish, keys_for
from rulekit.positions.states import state_for
from rulekit.rummy.actions import Play
from rulekit.rummy.melds import has_melds, search_for, shapes_of
from rulekit.rummy.search import Search
from rulekit.solver.layouts import Layouts, OutOfBudget, WorkBudget, melds_among
from rulekit.tiles.tile import Meld, Table, is_pinned, tiles_of, with_jokers

PUT_BARS = 'put | between the melds, as in "r1 r2 r3 | b5 k5 o5"'


def is_loose(position: ParsedPosition, key: str) -> bool:
    """Return whether the table under a key is one row of tiles that is not a meld, or a list of single tiles."""
    game = position.game
    if not has_melds(game):
        return False
    try:
        written = position.written(key)
    except RulekitError:  # the referee reports it
        return False
    if len(written) == 1:
        return not shapes_of(game).read(written[0])
    return bool(written) and max(map(len, written)) == 1


def arranged(position: ParsedPosition) -> ParsedPosition:
    """Return the position with its table in melds. Raise an error if the choice of melds could affect the answer."""
    game = position.game
    tiles = position.tiles("table")
    circumstances = position.only(keys_for(Purpose.CIRCUMSTANCE))
    if any(map(is_pinned, tiles)):
        raise error(
            "the table must be divided into melds, because a joker on it is written with `=`", fix=PUT_BARS, key="table"
        )
    table = _some_arrangement(position.only(keys_for(Purpose.NAMES_TILES)).with_rack(tiles))
    if not table:
        faults = game.faults(State([], [], (tiles,)))
        message = f"the table is not valid to begin with: {faults[0]}; nor can its tiles be arranged in melds"
        raise error(message, key="table")
    search = search_for(game, state_for(circumstances.with_table(table).with_rack(())), Wish())
    if what := _decided_by_arrangement(search, is_judged="after" in position):
        raise error(
            f"the table's tiles can be arranged in several ways, and that decides {what}", fix=PUT_BARS, key="table"
        )
    return position.with_table(table)


def _some_arrangement(position: ParsedPosition) -> Table:
    """Return melds that hold the whole rack, or no melds if that fails. Only the rules on single melds apply."""
    game = position.game
    under_all_rules = search_for(game, state_for(position), Wish())
    search = Search(under_all_rules.shapes, (), under_all_rules.rack, "tiles", True, "free", Play, allows=bool)
    search.must = position.tiles("rack")
    search.meld_rule = under_all_rules.meld_rule
    plays = (action for each in game.solver(search).candidates for action in each.actions)
    return next((play.after for play in plays if isinstance(play, Play)), ())


def _decided_by_arrangement(search: Search, is_judged: bool) -> str:
    """Return, in words, what depends on how the table is arranged. The text is empty if nothing does."""
    if search.rearrange == "closed" and not is_judged:
        return ""
    all_melds_matter = search.rearrange != "free" or search.minds_old_melds
    if not all_melds_matter and not search.duty:
        return ""
    if _has_one_arrangement(search, list if all_melds_matter else with_jokers):
        return ""
    return "what may be done with a joker" if search.duty else "which melds may be changed"


def _has_one_arrangement(search: Search, that_matter: Callable[[Table], list[Meld]]) -> bool:
    """Return whether all layouts of the table's tiles agree on the melds that matter. If unsure, return False."""
    tiles = tiles_of(search.table)
    budget = WorkBudget("great")
    try:
        melds = filter(search.meld_rule, melds_among(search.shapes, tiles, budget))
        tables = Layouts(melds, budget).of(tiles)
        return all(sorted(that_matter(table)) == sorted(that_matter(search.table)) for table in tables)
    except OutOfBudget:
        return False
