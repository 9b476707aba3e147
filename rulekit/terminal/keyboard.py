"""Reads and carries out what a person types during a turn."""

import signal
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from rulekit.authoring.sheet import sheet
from rulekit.base.english import as_sentence
from rulekit.base.errors import RulekitError, error, suggest
from rulekit.base.files import safe
from rulekit.documents.layout import wrapped
from rulekit.documents.text import as_lines
from rulekit.engine import Action, spaced
from rulekit.play.choices import named_actions
from rulekit.play.loop import GameLoop
from rulekit.play.moves import BOARD_MOVES, MOVES, Move
from rulekit.play.open_turn import OpenTurn
from rulekit.play.picture import picture, table_picture
from rulekit.play.telling import moves_of
from rulekit.rummy.actions import TableChange
from rulekit.rummy.melds import has_melds
from rulekit.terminal.output import say
from rulekit.terminal.plays import numbered_lines, with_changes_marked
from rulekit.terminal.screen import Display, show

_OTHER_USAGES = {
    "done": "done: finish your play, and have it checked",
    "undo": "undo: take back the last move",
    "reset": "reset: take back all of this turn's moves",
    "hint": "hint: show the best play; `hint play` also makes it",
    "show": "show: show the table again",
    "sort": "sort: show your rack by number, or by suit again",
    "rules": "rules: show the rules of this game",
    "help": "help: show this list",
    "quit": "quit: save the game and leave",
}
_SYNONYMS = {"exit": "quit", "q": "quit", "save": "quit", "?": "help", "end": "done", "u": "undo", "table": "show"}


class Quit(Exception):
    """The person has asked to leave the game."""


class _TimeUp(Exception):
    """The time for the turn has run out."""


class Keyboard:
    """The input for one turn of a person. It calls `tell` whenever the loop may have new events."""

    def __init__(self, loop: GameLoop, tell: Callable[[], None], seconds: int | None, display: Display) -> None:
        self._loop = loop
        self._game = loop.open_turn.game
        self._tell = tell
        self._deadline = time.monotonic() + seconds if seconds else None
        self._display = display
        self._turn_number = loop.state.turn

    @property
    def _turn(self) -> OpenTurn:
        return self._loop.open_turn

    @property
    def _is_over(self) -> bool:
        return self._loop.state.turn != self._turn_number

    def run(self, name: str) -> None:
        self._show()
        while not self._is_over:
            try:
                self._carry_out(self._read(name))
            except RulekitError as failure:
                problem = failure.problems[0]
                where = f" ({Path(problem.place.file).name}:{problem.place.line})" if problem.place else ""
                fix = problem.fix[:1].upper() + problem.fix[1:]
                say(*wrapped(f"No: {problem.message}{where}. {fix}".strip(), "    ", ""))
            except _TimeUp:
                self._time_up()

    def _read(self, name: str) -> str:
        phase = f", {self._turn.state.phase}" if len(self._game.phases) > 1 else ""
        if self._deadline is None:
            return input(safe(f"{name}{phase}> "))
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise _TimeUp
        with suppress(AttributeError):  # without alarms, the time is checked only after the line is read
            signal.signal(signal.SIGALRM, _on_alarm)
            signal.setitimer(signal.ITIMER_REAL, left)
        try:
            line = input(safe(f"{name}{phase}, {left:.0f}s> "))
        finally:
            with suppress(AttributeError):
                signal.setitimer(signal.ITIMER_REAL, 0)
        if time.monotonic() > self._deadline:
            raise _TimeUp
        return line

    def _time_up(self) -> None:
        is_unfinished = self._turn.has_changed_the_table
        self._deadline = None
        if self._loop.run_out_of_time():
            penalty = " The table is restored, and you draw the penalty." if is_unfinished else ""
            say("", f"Time is up.{penalty}")
            self._tell()

    def _carry_out(self, line: str) -> None:
        verb, _, words = line.strip().partition(" ")
        verb = _SYNONYMS.get(verb.lower(), verb.lower())
        game, turn = self._game, self._turn
        is_table_change = verb in game.verbs and issubclass(game.verbs[verb], TableChange)
        if verb == "do" and verb not in game.verbs:
            self._propose(turn.leading_to(game.read_action(turn.state, words)))
        elif verb in MOVES and verb in self._usages():
            turn.check_that_tiles_may_move()
            turn.move(Move.read(game, verb, words))
            self._show()
        elif verb in self._actions() or (is_table_change and words):
            self._propose(turn.leading_to(game.read_action(turn.state, f"{verb} {words}")))
        elif verb in game.verbs or verb == "done":
            self._propose([turn.finishing_action()])
        elif verb in ("undo", "reset"):
            turn.undo(everything=verb == "reset")
            self._show()
        elif verb == "hint":
            self._hint(words)
        elif verb == "show":
            self._show()
        elif verb == "sort":
            self._display.sort(words)
            self._show()
        elif verb == "rules":
            say(*as_lines(sheet(game)))
        elif verb == "help":
            say(*(line for usage in self._usages().values() for line in wrapped(usage, "      ", "  ")))
        elif verb == "quit":
            raise Quit
        elif verb:
            raise error(f"there is no move `{verb[:40]}`", fix=suggest(verb, self._usages()))

    def _actions(self) -> dict[str, str]:
        """Return the usage of each action that a person types. Plays are typed as moves, and timeouts are not typed."""
        usages = {kind.verb: kind.usage for kind in named_actions(self._game)}
        # An action that a variant has named like a command is typed after `do`.
        for verb in usages.keys() & {*MOVES, *_OTHER_USAGES, *_SYNONYMS}:
            usages[f"do {verb}"] = f"do {usages.pop(verb)}"
        return usages

    def _usages(self) -> dict[str, str]:
        moves = MOVES if has_melds(self._game) else BOARD_MOVES
        return {**moves, **self._actions(), **_OTHER_USAGES}

    def _propose(self, actions: Sequence[Action]) -> None:
        self._loop.propose(actions)
        self._tell()
        if not self._is_over:
            self._show()

    def _hint(self, words: str) -> None:
        """Show the best play, and also make it if the person typed `hint play`."""
        option = words.strip().lower()
        if option not in ("", "play"):
            raise error(
                f"there is no `hint {option[:40]}`", fix="Type hint to see the best play, or hint play to make it."
            )
        actions = self._turn.hint()
        game = self._game
        texts = [each.summary(game) if isinstance(each, TableChange) else each.text(game) for each in actions]
        say(*wrapped(f"Hint: {', '.join(texts)}", "      ", ""))
        for at, action in enumerate(actions):
            if isinstance(action, TableChange):
                self._show_moves(actions[:at], action, actions[at + 1 :])
        results = self._turn.results_of(actions)
        if effects := results.get("effects"):
            reasons = "".join(f" {as_sentence(message)}" for message in results["messages"])
            say(*wrapped(f"Effects: {', '.join(effects)}.{reasons}", "      ", ""))
        if option == "play":
            self._propose(actions)

    def _show_moves(self, earlier: Sequence[Action], change: TableChange, later: Sequence[Action]) -> None:
        """Print what to type to make a play, with the actions around it, and then the table that it leaves."""
        game, state = self._game, self._turn.state
        moves: list[Move | Action] = [*earlier, *moves_of(game, change, game.after(state, earlier).rack), *later]
        lines = [move.text(game) for move in moves]
        if self._turn.has_moved_tiles:
            lines.insert(0, "reset")
        if not later:
            lines.append("done")
        say(*(f"  {line}" for line in numbered_lines(lines)))
        if has_melds(game):
            show(game, [spaced("Then: ", with_changes_marked(game, change.before, change.after))])
        else:
            show(game, table_picture(game, game.suppose(state, state.phase, table=change.after)))

    def _show(self) -> None:
        show(self._game, picture(self._game, self._turn.drafted_state(), by_number=self._display.by_number))


def _on_alarm(*_: object) -> NoReturn:
    raise _TimeUp
