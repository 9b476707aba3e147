"""A game as one seat sees it. It is made from a state in which all that the seat may not know is hidden."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from rulekit.base.english import as_sentence, counted, listed
from rulekit.base.errors import RulekitError
from rulekit.engine import Action, Game, Line, State, line_text
from rulekit.play.choices import VerbChoice, verb_choices
from rulekit.play.draft import Draft
from rulekit.play.events import TilesGained, TurnPlayed
from rulekit.play.layout import order_after
from rulekit.play.open_turn import OpenTurn
from rulekit.play.picture import mechanics_lines, result_sentence
from rulekit.play.records import HUMAN
from rulekit.rummy.teams import side_of
from rulekit.tiles.tile import in_rack_order
from rulekit.web.drawing import draft_data, faces_of
from rulekit.web.games.log import log_of
from rulekit.web.games.table import WebTable

_NUMBER_OF_A_MELD = re.compile(r"\(\d+\)")


def view_of(table: WebTable, seat: int) -> dict[str, Any]:
    loop = table.loop
    game = loop.game.named_in(loop.state)
    is_mine = table.is_a_persons_turn and loop.state.seat == seat
    turn = loop.open_turn if is_mine else None
    state = _as_seen(table, seat, turn)
    lines = [] if loop.state.ending else mechanics_lines(game.pictured(state), state)
    return {
        "stamp": time.time() * 1000,  # the page ignores a view that arrives after a newer one
        "revision": table.notes.revision if is_mine or loop.state.ending else None,
        "title": game.rules.title,
        "seat": seat,
        "seats": list(_seats(table, state)),
        "pool": f"{counted(len(state.pool), game.tileset.piece)} to draw",
        "lines": [_line(game, line) for line in lines],
        "picture": _picture(table, game, state, turn, lines),
        "fresh": [] if loop.state.ending else _fresh_tiles(table, game, seat),
        "turn": _turn(game, turn) if turn else None,
        "secondsLeft": max(0, table.due - time.monotonic()) if table.due and table.is_a_persons_turn else None,
        "log": log_of(table, seat),
        "ending": _ending(table, game) if loop.state.ending else None,
        "scores": _scores(table),
        "problem": table.problem,
    }


def _as_seen(table: WebTable, seat: int, turn: OpenTurn | None) -> State:
    if turn:
        return turn.drafted_state().seen_by(seat)
    game = table.loop.game
    return game.suppose(table.loop.state, "", seat=seat, new_turn=True).seen_by(seat)


def _seats(table: WebTable, state: State) -> Iterator[dict[str, Any]]:
    loop = table.loop
    partners = side_of(loop.game, state, state.seat)
    for seat, rack in enumerate(state.racks):
        is_person = loop.players[seat] == HUMAN
        yield {
            "name": table.name_of(seat),
            "bot": "" if is_person else loop.players[seat],
            "tiles": len(rack),
            "isPerson": is_person,
            "hasLink": bool(table.notes.names[seat]),
            "isAway": is_person and not table.watchers[seat],
            "isToMove": seat == loop.state.seat and not loop.state.ending,
            "isPartner": seat in partners and seat != state.seat,
            "isOut": seat not in state.seats,
        }


def _line(game: Game, line: Line) -> list[Any]:
    return [part if isinstance(part, str) else faces_of(game, part) for part in line]


def _picture(table: WebTable, game: Game, state: State, turn: OpenTurn | None, lines: list[Line]) -> dict[str, Any]:
    """Return the table and the rack. What has changed is marked: in this turn, or else since the seat's last one."""
    settled = turn.state.table if turn else state.table
    earlier = settled if turn and turn.has_moved_tiles else table.seen_last.get(state.seat, ())
    picture = draft_data(Draft.of(game, state), earlier)
    picture["order"] = [*order_after(table.shown, settled), *range(len(settled), len(state.table))]
    picture["isNumbered"] = any(_NUMBER_OF_A_MELD.search(line_text(game, line)) for line in lines)
    return picture


def _fresh_tiles(table: WebTable, game: Game, seat: int) -> list[str]:
    """Return the names of the tiles that a seat last got, unless it has played a turn since."""
    events = table.loop.events_for(seat)
    for event in reversed(events):
        if isinstance(event, TilesGained):
            return list(map(game.tileset.name, event.tiles))
        if isinstance(event, TurnPlayed) and event.seat == seat:
            break
    return []


def _turn(game: Game, turn: OpenTurn) -> dict[str, Any]:
    choices = verb_choices(turn)
    if not choices and not turn.has_moved_tiles and not turn.may_move_tiles:
        with suppress(RulekitError):  # the mechanics know a way on that no usage names, such as discarding nothing
            advised = turn.hint()[0]
            choices = [VerbChoice(advised.text(game), "", (advised,))]
    return {
        "mayMove": turn.may_move_tiles,
        "hasMoved": turn.has_moved_tiles,
        "canUndo": turn.can_undo,
        "choices": [_choice(game, turn.state, each) for each in choices],
    }


def _choice(game: Game, state: State, choice: VerbChoice) -> dict[str, Any]:
    def form(action: Action) -> dict[str, Any]:
        gained = action.shows(state)[1]
        words = action.argument(game)
        if choice.names_a_seat:
            words = f"seat {words}"
        return {"text": action.text(game), "words": "" if gained else words, "tiles": faces_of(game, gained)}

    return {
        "verb": choice.verb,
        "meaning": as_sentence(game.tileset.reworded(choice.meaning)),
        "needs": choice.needs,
        "argument": choice.argument,
        "forms": list(map(form, choice.forms)),
    }


def _ending(table: WebTable, game: Game) -> dict[str, Any]:
    """Return the result of a deal. The racks are shown, because they are counted in front of everyone."""
    loop, state = table.loop, table.loop.state
    scores = game.outcome(state).scores
    sentences = [result_sentence(game, state, table.name_of)]
    if loop.match_rules and loop.is_over:
        winners = loop.match_rules.winners(loop.game, loop.match)
        sentences.append(f"The match goes to {listed(map(table.name_of, winners), 'and')}.")
    racks = [
        {
            "name": table.name_of(seat),
            "score": f"{scores[seat]:+g}",
            "tiles": faces_of(game, in_rack_order(state.racks[seat])),
        }
        for seat in state.seats
    ]
    return {"words": " ".join(sentences), "racks": racks, "isOver": loop.is_over}


def _scores(table: WebTable) -> list[list[str]] | None:
    """Return the score table of a match: a row of names, a row for each deal, and the totals."""
    loop = table.loop
    if not loop.match_rules:
        return None
    match = loop.match
    rows = [["Deal", *map(table.name_of, range(len(loop.players)))]]
    rows += [[str(number), *(f"{score:+g}" for score in each.scores)] for number, each in enumerate(match.outcomes, 1)]
    if match.outcomes:
        rows.append(["Total", *(f"{total:+g}" for total in loop.match_rules.totals(match))])
    return rows
