"""Game records: JSON Lines that hold the rules, the seed and every action. docs/playing.md gives the format."""

import json
import zlib
from collections.abc import Sequence
from typing import Any

from rulekit.engine import Action, Game, State
from rulekit.language.rules import Rules
from rulekit.tiles.tile import tile_text

FORMAT, VERSION = "rulekit-record", 1
HUMAN = "human"


def _line(**fields: Any) -> str:
    return json.dumps(fields) + "\n"


def header(rules: Rules, match: bool = False, clock: bool = False, last: int = 1, **notes: Any) -> str:
    """Return the first line of a record. `last` is the number of the last deal, or match, that is to come.

    A front end may add `notes` of its own, which every other reader ignores.
    """
    return _line(format=FORMAT, version=VERSION, match=match, clock=clock, last=last, rules=rules.as_data(), **notes)


def deal_line(number: int, state: State, players: Sequence[str]) -> str:
    return _line(deal=number, seed=state.seed, first=state.seat, players=list(players))


def turn_line(game: Game, seat: int, moves: Sequence[Action], after: State, whole: bool = True) -> str:
    """Return the line that records a turn, followed by the line of the ending if the turn ends the deal."""
    actions = [move.text(game.named_in(after)) for move in moves]
    check = checksum(game, actions, after)
    if not whole:
        return _line(turn=after.turn + 1, seat=seat, actions=actions, check=check, whole=False)
    line = _line(turn=after.turn, seat=seat, actions=actions, check=check)
    if after.ending:
        line += _line(ending=after.ending, scores=game.outcome(after).scores)
    return line


def checksum(game: Game, actions: Sequence[str], state: State) -> str:
    """Return a checksum that shows any change to the rules, the seed or a turn, even if the turn stays legal."""
    racks = [sorted(map(tile_text, rack)) for rack in state.racks]
    return f"{zlib.crc32(json.dumps([game.rules.fingerprint, actions, racks]).encode()):08x}"
