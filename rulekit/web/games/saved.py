"""Keeps a game in its record file, and takes it up again from there."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import cattrs

from rulekit.base.errors import RulekitError, error
from rulekit.base.files import lines_of
from rulekit.base.writing import writing
from rulekit.play import records
from rulekit.play.records import HUMAN
from rulekit.play.replaying import Record, header_of
from rulekit.web.games.table import TableNotes, WebTable
from rulekit.web.sharing import new_key

_NOTES = "web"  # the key of the record's first line that holds the `TableNotes`


def save(table: WebTable, path: Path) -> None:
    loop = table.loop
    lines = loop.record_so_far()
    table.notes.open_at = len(lines)
    notes: dict[str, Any] = {_NOTES: cattrs.unstructure(table.notes)}
    with writing(path) as file:
        file.write(records.header(loop.game.rules, loop.match_rules is not None, table.has_clock, **notes))
        file.writelines(lines)


def notes_in(path: Path) -> TableNotes | None:
    """Return the notes of a record, if it has any that can be read. The terminal game writes none."""
    try:
        return cattrs.structure(header_of(lines_of(str(path)))[_NOTES], TableNotes)
    except (KeyError, TypeError, RulekitError, cattrs.BaseValidationError):
        return None


def restored(path: Path, name: str, earlier: TableNotes | None) -> WebTable:
    """Return the game in a record, with its log and its unfinished turn. `earlier` notes serve if it has none."""
    record = Record(lines_of(str(path)), name, keeps_lines=True, keeps_events=True)
    turns = list(record.turns())
    loop = record.loop
    if not loop:
        raise error(f"{name} holds no deal to go on with")
    notes = notes_in(path) or earlier or TableNotes()
    seats = range(len(loop.players))
    if len(notes.names) != len(seats) or len(notes.keys) != len(seats):
        notes.names = [f"Seat {seat + 1}" if loop.players[seat] == HUMAN else "" for seat in seats]
        notes.keys = [new_key() for _ in seats]
    table = WebTable(loop, record.has_clock, notes)
    for turn in turns:
        if turn.before.seed == loop.state.seed:
            table.note_turn(turn.before.seat, turn.after.table)

    commands, notes.open_turn = notes.open_turn, []
    if notes is not earlier and notes.open_at == len(loop.record_so_far()) and table.is_a_persons_turn:
        with suppress(RulekitError):
            for command in commands:
                table.carry_out(command)
                notes.open_turn.append(command)
    if notes is earlier:
        notes.revision += 1
    table.begin_turn()
    return table
