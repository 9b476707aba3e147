"""Steps through a finished game, with the larger plays that were missed and the turns that other readings refuse."""

from functools import lru_cache

from attrs import frozen

from rulekit.base.english import as_sentence, counted
from rulekit.base.errors import error
from rulekit.engine import Game
from rulekit.play import records
from rulekit.play.draft import Draft
from rulekit.play.replaying import Record, Turn
from rulekit.positions.hindsight import larger_play, refusals_by_reading
from rulekit.web.drawing import draft_data, prose
from rulekit.web.games.log import told
from rulekit.web.games.stream import seated_at
from rulekit.web.games.table import WebTable
from rulekit.web.screens.play import SeatRequest
from rulekit.web.site import Json, WebSite
from rulekit.web.steps import steps_of_change


@frozen(kw_only=True)
class PastTurnRequest(SeatRequest):
    number: int  # the number of the turn in the whole record, counted from 0


def turns(site: WebSite, request: SeatRequest) -> Json:
    """Return a line for each turn. A guest is told only of the larger plays at their own seat."""
    table, game, played = _finished(site, request)
    found = []
    for turn in played:
        seat = turn.before.seat
        named = game.pictured(turn.before)
        is_persons = bool(table.notes.names[seat]) and _may_see_rack(request, seat)
        larger = larger_play(game, turn) if is_persons else None
        refusals = refusals_by_reading(game, turn)
        where = f"Deal {turn.deal}, turn" if turn.match else "Turn"
        found.append({
            "seat": seat,
            "label": f"{where} {turn.after.turn}",
            "words": [f"{table.name_of(seat)}: ", *prose(told(named, turn.moves))],
            "larger": counted(larger[1].tiles, named.tileset.piece) if larger else "",
            "refusals": [{"reading": name, "why": prose(as_sentence(each.why))} for name, each in refusals.items()],
        })  # fmt: skip
    people = [{"seat": seat, "name": name} for seat, name in enumerate(table.notes.names) if name]
    return {"turns": found, "people": [each for each in people if _may_see_rack(request, each["seat"])]}


def past_turn(site: WebSite, request: PastTurnRequest) -> Json:
    """Return the table after one turn, and the moves of a larger play if there was one."""
    _, game, played = _finished(site, request)
    if request.number not in range(len(played)):
        raise error("the game has no such turn")
    turn = played[request.number]
    named = game.named_in(turn.before)
    seat = turn.before.seat
    may_see = _may_see_rack(request, seat)
    draft = Draft(named, turn.after.table, tuple(turn.after.racks[seat]) if may_see else ())
    larger = larger_play(game, turn) if may_see else None
    steps = steps_of_change(Draft.of(named, larger[0]), larger[1]) if larger else []
    return {"picture": draft_data(draft, turn.before.table), "showsRack": may_see, "steps": steps}


def _may_see_rack(request: SeatRequest, seat: object) -> bool:
    return not request.is_guest or seat == request.seat


def _finished(site: WebSite, request: SeatRequest) -> tuple[WebTable, Game, list[Turn]]:
    table = seated_at(site, request.game, request.seat)
    loop = table.loop
    if not loop.is_over:
        raise error("the game can be looked through once it is over")
    header = records.header(loop.game.rules, loop.match_rules is not None)
    return table, *_replayed("".join([header, *loop.record_so_far()]))


@lru_cache(4)
def _replayed(text: str) -> tuple[Game, list[Turn]]:
    record = Record(text.splitlines(), "the game")
    return record.game, list(record.turns())
