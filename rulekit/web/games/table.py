"""One game in the browser. It runs the same loop as the terminal game, and adds the bots' pace and the clock."""

import time
from collections import Counter
from collections.abc import Sequence
from typing import Literal

from attrs import Factory, define, frozen

from rulekit.base.errors import RulekitError, error
from rulekit.bots.lookup import find_bot
from rulekit.bots.options import timeout_verbs
from rulekit.engine import Action, Timekeeping
from rulekit.play.gestures import Gesture
from rulekit.play.layout import order_after
from rulekit.play.loop import GameLoop
from rulekit.play.records import HUMAN
from rulekit.tiles.tile import Table
from rulekit.web.drawing import message_of


@frozen
class TurnCommand:
    """One thing that a person does. `gesture` goes with `move`, and `action`, as it would be typed, with `act`."""

    kind: Literal["move", "act", "done", "follow-hint", "undo", "reset", "next-deal"]
    gesture: Gesture = Gesture()
    action: str = ""


@define
class TableNotes:
    """What a game in the browser needs besides its turns. It is kept in the first line of the record."""

    names: list[str] = Factory(list)  # the name of the person at each seat, or "" for a bot's seat
    keys: list[str] = Factory(list)  # the secret key in the link to each seat
    pace: float = 1.2  # the seconds that a bot waits before its turn
    revision: int = 0  # counts the changes, so that a command that comes twice or late can be told from a new one
    open_turn: list[TurnCommand] = Factory(list)  # the commands of the turn that can still be undone
    open_at: int = 0  # the number of lines of the record that come before those commands


class WebTable:
    """A game loop, with what the browser adds to it: who is watching, and when something happens by itself."""

    def __init__(self, loop: GameLoop, has_clock: bool, notes: TableNotes) -> None:
        self.loop = loop
        self.has_clock = has_clock
        self.notes = notes
        self.problem = ""  # why the game cannot go on, if it cannot
        self.watchers = Counter[int]()  # the number of open pages, for each seat that has ever had one
        self.due: float | None = None  # when a bot moves or the time runs out, as `time.monotonic` counts
        self.shown: Table = ()  # the melds in the order in which people see them
        self.seen_last: dict[int, Table] = {}  # the table as each seat left it
        self._turn_id: tuple[int, int] | None = None

    @property
    def is_a_persons_turn(self) -> bool:
        return not self.loop.state.ending and self.loop.players[self.loop.state.seat] == HUMAN

    @property
    def is_due(self) -> bool:
        return self.due is not None and time.monotonic() >= self.due

    def name_of(self, seat: int) -> str:
        person = self.notes.names[seat]
        if self.loop.players[seat] == HUMAN:
            return person or f"Seat {seat + 1}"
        return f"{person}'s bot" if person else f"Bot {seat + 1}"

    def note_turn(self, seat: int, table: Table) -> None:
        """Remember how a seat has left the table."""
        self.shown = tuple(table[at] for at in order_after(self.shown, table))
        self.seen_last[seat] = table

    def begin_turn(self) -> None:
        """Start the clock or the bot's wait, unless the turn has begun already or its person has not yet joined."""
        loop, state = self.loop, self.loop.state
        if self._turn_id == (state.match.deal_number, state.turn):
            return
        self.due = None
        if self.is_a_persons_turn and state.seat not in self.watchers:
            return
        self._turn_id = state.match.deal_number, state.turn
        clock = loop.game.provider(Timekeeping)
        if self.is_a_persons_turn and clock and self.has_clock:
            self.due = time.monotonic() + clock.seconds_for(loop.game, state)
        elif not self.is_a_persons_turn and not state.ending:
            self.due = time.monotonic() + self.notes.pace

    def advance(self) -> None:
        """Do what is due without a person: a bot's whole turn, or the end of a person's time."""
        loop = self.loop
        seat, turn = loop.state.seat, loop.state.turn
        self.due = None
        try:
            if self.is_a_persons_turn and not loop.run_out_of_time():
                return
            while loop.state.turn == turn and not loop.state.ending and not self.is_a_persons_turn:
                loop.act(*loop.choice_of(find_bot(loop.players[seat])).actions)
        except RulekitError as failure:
            # The message of a bot that is stuck names its rack, which the other players must not see.
            self.problem = message_of(failure).partition(", with the rack")[0]
        self.notes.open_turn = []
        self._changed(seat, turn)

    def obey(self, seat: int, command: TurnCommand) -> None:
        """Carry out a person's command, or raise an error and change nothing."""
        loop = self.loop
        before = loop.state
        if command.kind == "next-deal":
            if not before.ending or loop.is_over:
                raise error("there is no further deal to begin")
            loop.next_deal()
            self.shown, self.seen_last = (), {}
        elif not self.is_a_persons_turn or seat != before.seat:
            raise error("it is not your turn")
        else:
            self.carry_out(command)
        is_open = loop.state is before and command.kind != "reset"
        self.notes.open_turn = [*self.notes.open_turn, command] if is_open else []
        self._changed(seat, loop.state.turn if before.ending else before.turn)

    def carry_out(self, command: TurnCommand) -> None:
        """Apply a command to the open turn."""
        turn = self.loop.open_turn
        if command.kind == "move":
            turn.make(command.gesture)
        elif command.kind in ("undo", "reset"):
            turn.undo(everything=command.kind == "reset")
        else:
            self.loop.propose(self._actions_of(command))

    def _actions_of(self, command: TurnCommand) -> Sequence[Action]:
        turn = self.loop.open_turn
        if command.kind == "done":
            return [turn.finishing_action()]
        if command.kind == "follow-hint":
            return turn.hint()
        action = turn.game.read_action(turn.state, command.action)
        if action.verb in timeout_verbs(turn.game):
            raise error("only the clock can end a turn in that way")
        return turn.leading_to(action)

    def seat_player(self, seat: int, player: str) -> None:
        """Give a seat to a bot, or back to a person. Whatever was left unfinished at that seat is taken back."""
        self.loop.change_player(seat, player)
        if seat == self.loop.state.seat:
            self.notes.open_turn = []
            self.notes.revision += 1
            self.problem = ""
            self._turn_id = None
            self.begin_turn()

    def _changed(self, seat: int, turn: int) -> None:
        self.notes.revision += 1
        if self.loop.state.turn != turn:
            self.note_turn(seat, self.loop.state.table)
        self.begin_turn()
