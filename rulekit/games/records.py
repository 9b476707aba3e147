"""Game records: JSON Lines that hold the rules, the seed and every action. docs/playing.md gives the format."""

import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from attrs import evolve

from rulekit.base.errors import Place, RulekitError, error
from rulekit.base.files import lines_of
from rulekit.engine import Action, Game, Outcome, State
from rulekit.games.loading import game_of
from rulekit.language.rules import Rules, from_data
from rulekit.mechanics.match import Match
from rulekit.mechanics.teams import player_counts
from rulekit.tiles.tile import tile_text

FORMAT, VERSION = "rulekit-record", 1
HUMAN = "human"


def _line(**fields: Any) -> str:
    return json.dumps(fields) + "\n"


def header(rules: Rules, match: bool = False, clock: bool = False, last: int = 1) -> str:
    """`last` is the number of the last deal, or match, that is to come."""
    return _line(format=FORMAT, version=VERSION, match=match, clock=clock, last=last, rules=rules.as_data())


def deal_line(number: int, state: State, players: Sequence[str]) -> str:
    return _line(deal=number, seed=state.seed, first=state.seat, players=list(players))


def turn_line(game: Game, seat: int, moves: Sequence[Action], after: State, whole: bool = True) -> str:
    actions = [move.text(game.named_in(after)) for move in moves]
    if not whole:
        return _line(turn=after.turn + 1, seat=seat, actions=actions, check=_check(game, actions, after), whole=False)
    line = _line(turn=after.turn, seat=seat, actions=actions, check=_check(game, actions, after))
    return line + _line(ending=after.ending, scores=game.outcome(after).scores) if after.ending else line


def _check(game: Game, actions: Sequence[str], state: State) -> str:
    """A checksum, so that a change to the rules, the seed or a turn shows at once, even if the turn stays legal."""
    racks = [sorted(map(tile_text, rack)) for rack in state.racks]
    return f"{zlib.crc32(json.dumps([game.rules.fingerprint, actions, racks]).encode()):08x}"


class Turn(NamedTuple):
    match: int | None
    deal: int  # in a match, from its first
    players: list[str]
    before: State
    moves: tuple[Action, ...]
    after: State


class Record:
    """Reads a record, and has the referee check each turn on the way.

    Once `turns` is exhausted, `state` is where the last deal stands, and `cut_short` says whether it is unfinished.
    """

    def __init__(self, lines: Iterable[str], file: str) -> None:
        self._lines = ((Place(file, number), line) for number, line in enumerate(lines, 1) if line.strip())
        self.state: State | None = None
        self.number = 0  # of the deal or match
        self.players: list[str] = []
        self.outcomes: list[Outcome] = []  # of that number's deals
        self._deal = 0
        self.cut_short, self._is_closed = False, False
        place, line = next(self._lines, (Place(file, 1), ""))
        head = _object(line)
        if not head or head.get("format") != FORMAT:
            raise error("this is no game record, or it is cut short in its first line", place)
        if head.get("version") != VERSION:
            raise error(f"this record has format version {head.get('version')}", place, "upgrade Rulekit to open it")
        self.game = game_of(from_data(head.get("rules", {})))
        self.is_match = bool(head.get("match")) and self.game.has(Match)
        self.has_clock = bool(head.get("clock"))
        self._last = head["last"] if isinstance(head.get("last"), int) else 1

    def turns(self) -> Iterator[Turn]:
        for place, line in self._lines:
            if (row := _object(line)) is None:
                if next(self._lines, None):
                    raise error("this line of the record is damaged", place)
                self.cut_short = True
                return
            try:
                if "turn" in row:
                    yield from self._turn(row)
                else:
                    (self._begin if "deal" in row else self._end)(row)
            except RulekitError as failure:
                where = f"match {self.number}, deal {self._deal}" if self.is_match else f"deal {self._deal}"
                if "turn" in row:
                    where += f", turn {row['turn']}"
                problem = failure.problems[0]
                rule = f" ({problem.place})" if problem.place else ""
                raise Altered(
                    evolve(problem, message=f"{where} is wrong: {problem.message}{rule}", place=place)
                ) from None
            except (KeyError, TypeError, ValueError, AttributeError):
                raise error("this line of the record is damaged", place) from None
        self.cut_short = not self._is_closed or self.number < self._last
        if self.is_match and not self.game.mechanic(Match).is_over(self.game, self.outcomes):
            self.cut_short = True

    def _begin(self, row: dict[str, Any]) -> None:
        if self.state and not self._is_closed:
            raise error(f"it has no ending after turn {self.state.turn}, but the next deal begins")
        if int(row["deal"]) != self.number:
            self.outcomes = []
        self.number = int(row["deal"])
        self._deal = len(self.outcomes) + 1 if self.is_match else self.number
        self.players = [str(name) for name in row["players"]]
        if len(self.players) not in player_counts(self.game.rules) or row["first"] not in range(len(self.players)):
            raise error("its players do not fit the rules")
        self._is_closed = False
        self.state = self.game.deal(len(self.players), str(row["seed"]), int(row["first"]))

    def _turn(self, row: dict[str, Any]) -> Iterator[Turn]:
        game, state = self.game, self.state
        if not state:
            raise error("no deal has begun")
        before, moves = state.copy(), []
        if (row["turn"], row["seat"]) != (state.turn + 1, state.seat):
            raise error(f"turn {state.turn + 1}, of seat {state.seat + 1}, comes next")
        for text in row["actions"]:
            moves.append(game.read_action(state, text))
            game.apply(state, moves[-1])
        is_whole = row.get("whole", True)
        if state.turn != before.turn + is_whole or row["check"] != _check(game, row["actions"], state):
            raise error("its checksum does not fit: the turn, the seed or the rules were altered")
        if state.ending:
            self.outcomes.append(game.outcome(state))
        if is_whole:
            match = self.number if self.is_match else None
            yield Turn(match, self._deal, self.players, before, tuple(moves), state.copy())

    def _end(self, row: dict[str, Any]) -> None:
        if (
            not self.outcomes
            or not self.state
            or row["ending"] != self.state.ending
            or row["scores"] != list(self.outcomes[-1].scores)
        ):
            raise error("its ending or its scores are not those that its turns lead to")
        self._is_closed = True


class Altered(RulekitError):
    """A record can be read, but what it says is not what was played."""


def players_in(path: Path) -> list[str] | None:
    """Who plays a record's first deal; None if the file is no record."""
    rows = [_object(line) or {} for line in islice(lines_of(str(path)), 2)] if path.is_file() else []
    return list(rows[-1].get("players", [])) if rows and rows[0].get("format") == FORMAT else None


def _object(line: str) -> dict[str, Any] | None:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None
