"""Reads a record by playing it again, so that the referee checks every turn."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from attrs import evolve

from rulekit.base.errors import Place, RulekitError, error
from rulekit.engine import NEW_MATCH, Action, MatchRules, State
from rulekit.language.rules import from_data
from rulekit.loading import game_of
from rulekit.play.events import Event
from rulekit.play.loop import GameLoop
from rulekit.play.records import FORMAT, VERSION, checksum
from rulekit.rummy.teams import player_counts


class Turn(NamedTuple):
    """One turn of a record, with the states before and after it."""

    match: int | None
    deal: int  # in a match, it is counted from the match's first deal
    players: list[str]
    before: State
    moves: tuple[Action, ...]
    after: State


class Record:
    """A reader of a record, which has the referee check each turn on the way.

    Once `turns` is exhausted, `loop` holds the last deal, and `cut_short` says whether the record is unfinished. With
    `keeps_lines`, that loop also holds the record's lines, so that the game can continue. With `keeps_events`, it also
    holds the events.
    """

    def __init__(self, lines: Iterable[str], file: str, keeps_lines: bool = False, keeps_events: bool = False) -> None:
        self._lines = ((Place(file, number), line) for number, line in enumerate(lines, 1) if line.strip())
        self._kept: list[str] | None = [] if keeps_lines else None
        self._events: list[Event] | None = [] if keeps_events else None
        self.loop: GameLoop | None = None
        self.cut_short = False
        self._number = 0  # of the deal or match
        self._deal = 0
        self._has_read_ending = False
        place, line = next(self._lines, (Place(file, 1), ""))
        head = _json_object(line)
        if not head or head.get("format") != FORMAT:
            raise error("this is not a game record, or it is cut short in its first line", place)
        if head.get("version") != VERSION:
            raise error(f"this record has format version {head.get('version')}", place, "upgrade Rulekit to open it")
        self.game = game_of(from_data(head.get("rules", {})))
        self.is_match = bool(head.get("match")) and self.game.provider(MatchRules) is not None
        self.has_clock = bool(head.get("clock"))
        self._last_number = head["last"] if isinstance(head.get("last"), int) else 1

    def turns(self) -> Iterator[Turn]:
        for place, line in self._lines:
            row = _json_object(line)
            if row is None:
                if next(self._lines, None):
                    raise error("this line of the record is damaged", place)
                self.cut_short = True
                return
            try:
                if "turn" in row:
                    yield from self._turn(row)
                elif "deal" in row:
                    self._begin(row)
                else:
                    self._end(row)
            except RulekitError as failure:
                raise self._altered(failure, row, place) from None
            except (KeyError, TypeError, ValueError, AttributeError):
                raise error("this line of the record is damaged", place) from None
        is_finished = self._has_read_ending and self.loop is not None and self.loop.is_over
        self.cut_short = not is_finished or self._number < self._last_number

    def _altered(self, failure: RulekitError, row: dict[str, Any], place: Place) -> "Altered":
        """Return an error that says in which deal and turn of the record a failure arose."""
        where = f"match {self._number}, deal {self._deal}" if self.is_match else f"deal {self._deal}"
        if "turn" in row:
            where += f", turn {row['turn']}"
        problem = failure.problems[0]
        rule = f" ({problem.place})" if problem.place else ""
        return Altered(evolve(problem, message=f"{where} is wrong: {problem.message}{rule}", place=place))

    def _begin(self, row: dict[str, Any]) -> None:
        loop = self.loop
        if loop and not self._has_read_ending:
            raise error(f"it has no ending after turn {loop.state.turn}, but the next deal begins")
        self._number = int(row["deal"])
        if loop and not (self.is_match and loop.number == self._number):
            loop = None
        match = loop.match if loop else NEW_MATCH
        self._deal = match.deal_number if self.is_match else self._number
        players = [str(name) for name in row["players"]]
        if len(players) not in player_counts(self.game.rules) or row["first"] not in range(len(players)):
            raise error("the rules do not allow its number of players, or its first player has no seat")
        self._has_read_ending = False
        state = self.game.deal(len(players), str(row["seed"]), int(row["first"]), match)
        if loop:
            loop.players = players
            loop.begin(state)
        else:
            self.loop = GameLoop(
                self.game, players, state, self._number, is_match=self.is_match, record=self._kept, events=self._events
            )

    def _turn(self, row: dict[str, Any]) -> Iterator[Turn]:
        loop = self.loop
        if not loop:
            raise error("no deal has begun")
        game = loop.game
        before = loop.state
        if (row["turn"], row["seat"]) != (before.turn + 1, before.seat):
            raise error(f"turn {before.turn + 1}, of seat {before.seat + 1}, comes next")
        actions = []
        for text in row["actions"]:
            actions.append(game.read_action(loop.state, text))
            loop.act(actions[-1])
        is_whole = row.get("whole", True)
        expected_turn = before.turn + 1 if is_whole else before.turn
        if loop.state.turn != expected_turn or row["check"] != checksum(game, row["actions"], loop.state):
            raise error("its checksum does not match: the turn, the seed or the rules were altered")
        if is_whole:
            match = self._number if self.is_match else None
            yield Turn(match, self._deal, loop.players, before, tuple(actions), loop.state)

    def _end(self, row: dict[str, Any]) -> None:
        if not self.loop or not _ends_as_recorded(self.loop, row):
            raise error("its ending or its scores are not those that its turns lead to")
        self._has_read_ending = True


class Altered(RulekitError):
    """The error for a record that can be read, but does not match the game that its seed and rules give."""


def _ends_as_recorded(loop: GameLoop, row: dict[str, Any]) -> bool:
    """Return whether a deal has ended with the ending and the scores that a line of its record gives."""
    state = loop.state
    if not state.ending or row["ending"] != state.ending:
        return False
    return bool(row["scores"] == list(loop.game.outcome(state).scores))


def header_of(lines: Iterable[str]) -> dict[str, Any]:
    """Return the first line of a record. It is empty if the lines are not those of a record."""
    first = _json_object(next(iter(lines), "")) or {}
    return first if first.get("format") == FORMAT else {}


def players_in(lines: Iterable[str]) -> list[str]:
    """Return who plays the first deal of a record. The list is empty if the lines are not those of a record."""
    first_lines = list(islice(lines, 2))
    if not header_of(first_lines):
        return []
    deal = _json_object(first_lines[-1]) or {}
    players = deal.get("players")
    return players if isinstance(players, list) else []


def _json_object(line: str) -> dict[str, Any] | None:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None
