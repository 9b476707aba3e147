"""Arranges a table that is given as loose tiles, as other solvers take one."""

from collections.abc import Iterator

from rulekit.base.errors import RulekitError, error
from rulekit.engine import Game, Position, State, Wish
from rulekit.mechanics.melds import Melds, search_for, shapes_of
from rulekit.mechanics.shared.actions import Play
from rulekit.mechanics.shared.search import Search
from rulekit.questions.positions import state_for
from rulekit.tiles.tile import JOKER, Table, Tile, difference, is_pinned, is_wild, tiles_of, with_jokers

_MOMENT = ("opened", "round", "seat", "players", "counters", "indicator", "wild")
PUT_BARS = 'put | between the melds, as in "r1 r2 r3 | b5 k5 o5"'
_MOST_STEPS = 20_000


def is_loose(game: Game, table: str) -> bool:
    """Whether the table is one row of tiles that is no meld, or a list of single tiles."""
    if not game.has(Melds):
        return False
    try:
        written = game.notation.table(table)
    except RulekitError:  # the referee reports it
        return False
    if len(written) == 1:
        return not shapes_of(game).read(written[0])
    return bool(written) and max(map(len, written)) == 1


def arranged(game: Game, position: Position) -> str:
    """The table as text. It asks for `|` where the rules would tell one arrangement from another."""
    tiles = tuple(game.notation.tiles(position["table"]))
    if any(map(is_pinned, tiles)):
        raise error(
            "the table is no meld, and a pinned joker needs the meld that it lies in", fix=PUT_BARS, key="table"
        )
    table = _some_arrangement(game, position["table"])
    if not table:
        faults = game.faults(State([], [], (tiles,)))
        message = f"the table is not valid to begin with: {faults[0]}; nor can its tiles be arranged in melds"
        raise error(message, key="table")
    text = game.table_text(table)
    moment = {key: position[key] for key in _MOMENT if key in position}
    search = search_for(game, state_for(game, {**moment, "table": text, "rack": ""}), Wish())
    if what := _decided_by_arrangement(search, is_judged="after" in position):
        raise error(
            f"the table's tiles can be arranged in several ways, and that decides {what}", fix=PUT_BARS, key="table"
        )
    return text


def _some_arrangement(game: Game, tiles: str) -> Table:
    """The solver lays them all, as if from a rack, minding only the rules on single melds."""
    ruled = search_for(game, state_for(game, {"rack": tiles}), Wish())
    search = Search(ruled.shapes, (), ruled.rack, "tiles", True, "free", Play, allows=bool)
    search.must, search.meld_rule = tuple(ruled.rack), ruled.meld_rule
    plays = (action for each in game.solver(search).candidates for action in each.actions)
    return next((play.after for play in plays if isinstance(play, Play)), ())


def _decided_by_arrangement(search: Search, is_judged: bool) -> str:
    if search.rearrange == "closed" and not is_judged:
        return ""
    minds_all = search.rearrange != "free" or search.minds_old_melds
    if not minds_all and not search.duty:
        return ""
    matter = list if minds_all else with_jokers
    for table in _arrangements(search):
        if table is None or sorted(matter(table)) != sorted(matter(search.table)):
            return "what may be done with a joker" if search.duty else "which melds may be changed"
    return ""


def _arrangements(search: Search) -> Iterator[Table | None]:
    """Every way to lay out the table's tiles, and then None if there was no time to find them all."""
    waiting: list[tuple[Table, list[Tile]]] = [((), tiles_of(search.table))]
    for _ in range(_MOST_STEPS):
        if not waiting:
            return
        melds, left = waiting.pop()
        if not left:
            yield melds
        elif not is_wild(left[0]):
            for meld in search.shapes.holding(left[0], set(left) - {JOKER}, left.count(JOKER)):
                rest, lacking = difference(left, tiles_of([meld]))
                if not lacking and (not search.meld_rule or search.meld_rule(meld)):
                    waiting.append(((*melds, meld), rest))
    yield None
