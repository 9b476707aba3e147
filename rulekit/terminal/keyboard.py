"""A person's turn."""

import signal
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from attrs import evolve

from rulekit.base.errors import RulekitError, as_sentence, error, suggest
from rulekit.base.files import safe
from rulekit.engine import Action, Game, Positions, State, Wish
from rulekit.games.draft import BOARD_MOVES, MOVES, Draft
from rulekit.games.moves import moves_of
from rulekit.mechanics.clock import Timeout
from rulekit.mechanics.jokers import Jokers
from rulekit.mechanics.jokers.steps.walk import Route
from rulekit.mechanics.melds import Melds
from rulekit.mechanics.shared.actions import Pass, Play, TableChange
from rulekit.questions.answers import results_of
from rulekit.questions.steps import is_judged_in_steps
from rulekit.reports.picture import picture, table_picture
from rulekit.reports.plays import numbered_lines, with_changes_marked
from rulekit.reports.sheet import plain, sheet
from rulekit.reports.text import say, wrapped
from rulekit.terminal.screen import Display, show

_OTHERS = {
    "done": "done: hand the table to the referee",
    "undo": "undo: take back the last move",
    "reset": "reset: take back all of this turn's moves",
    "hint": "hint: ask the solver; `hint play` does what it says",
    "show": "show: the table again",
    "sort": "sort: show your rack by number, or by suit again",
    "rules": "rules: the rule sheet",
    "help": "help: this list",
    "quit": "quit: save the game and leave",
}
_SYNONYMS = {"exit": "quit", "q": "quit", "save": "quit", "?": "help", "end": "done", "u": "undo", "table": "show"}


class Quit(Exception):
    """The person leaves."""


class _TimeUp(Exception):
    pass


class Keyboard:
    """A person's moves in one turn.

    They can be undone until one shows something hidden, or ends the turn. Then they are `commit`ted.
    """

    def __init__(
        self, game: Game, state: State, commit: Callable[[Action], State], seconds: int | None, display: Display
    ) -> None:
        self._display = display
        self._game = game = game.pictured(state)
        self._real = state
        self._commit = commit
        self._deadline = time.monotonic() + seconds if seconds else None
        self._history: list[tuple[State, Draft]] = [(state.copy(), Draft.of(game, state))]

    def run(self, name: str) -> None:
        turn = self._real.turn
        self._show()
        while self._real.turn == turn:
            try:
                self._obey(self._read(name))
            except RulekitError as failure:
                problem = failure.problems[0]
                where = f" ({Path(problem.place.file).name}:{problem.place.line})" if problem.place else ""
                say(
                    *wrapped(
                        f"No: {problem.message}{where}. {problem.fix[:1].upper()}{problem.fix[1:]}".strip(), "    ", ""
                    )
                )
            except _TimeUp:
                self._time_up()

    def _read(self, name: str) -> str:
        state, _ = self._history[-1]
        phase = f", {state.phase}" if len(self._game.phases) > 1 else ""
        if self._deadline is None:
            return input(safe(f"{name}{phase}> "))
        if (left := self._deadline - time.monotonic()) <= 0:
            raise _TimeUp
        with suppress(AttributeError):  # without alarms, the time is checked once the line is in
            signal.signal(signal.SIGALRM, _ring)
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
        state, draft = self._history[-1]
        timeout = Timeout(unfinished=draft.melds != state.table or state.table != self._real.table)
        self._deadline = None
        if not self._game.judge(self._real, timeout):
            penalty = " The table is restored, and you draw the penalty." if timeout.unfinished else ""
            say("", f"Time is up.{penalty}")
            self._real = self._commit(timeout)

    def _obey(self, line: str) -> None:
        verb, _, words = line.strip().partition(" ")
        verb = _SYNONYMS.get(verb.lower(), verb.lower())
        game, (state, draft) = self._game, self._history[-1]
        if verb in MOVES and verb in self._usages():
            if not any(kind.between(state.table, ()).is_due(state) for kind in self._changes()):
                raise error(f"it is time to {state.phase}", fix="Type help for the choices.")
            self._push(state, draft.after(verb, words))
        elif verb in game.verbs and verb != Timeout.verb and (words or not issubclass(game.verbs[verb], TableChange)):
            self._act(verb, words)
        elif verb in game.verbs or verb == "done":
            self._take(self._finished())
        elif verb in ("undo", "reset"):
            if len(self._history) == 1:
                raise error("there is nothing to take back")
            del self._history[1 if verb == "reset" else -1 :]
            self._show()
        elif verb == "hint":
            self._hint(follow=bool(words))
        elif verb == "show":
            self._show()
        elif verb == "sort":
            self._display.sort(words)
            self._show()
        elif verb == "rules":
            say(*plain.as_text(sheet(game)))
        elif verb == "help":
            say(*(line for usage in self._usages().values() for line in wrapped(usage, "      ", "  ")))
        elif verb == "quit":
            raise Quit
        elif verb:
            raise error(f"there is no move `{verb[:40]}`", fix=suggest(verb, self._usages()))

    def _usages(self) -> dict[str, str]:
        actions = {
            verb: each.usage for verb, each in self._game.verbs.items() if not issubclass(each, TableChange | Timeout)
        }
        return {**(MOVES if self._game.has(Melds) else BOARD_MOVES), **actions, **_OTHERS}

    def _changes(self) -> list[type[TableChange]]:
        return [kind for kind in self._game.verbs.values() if issubclass(kind, TableChange)]

    def _finished(self) -> list[Action]:
        """The draft as an action: a play, or whatever else the mechanics make of it."""
        game, (state, draft) = self._game, self._history[-1]
        if draft.melds == state.table:
            if "pass" in game.verbs and (
                state.moves or game.phases[1:]
            ):  # the referee knows whether this turn must lay something
                return [game.read_action(state, "pass")]
            raise error("nothing has been laid", fix="Lay some tiles, or type help for the other choices.")
        actions = (act(game, state, {"after": draft.text}) for act in reversed(game.each(Positions.act)))
        changes = [action for action in actions if isinstance(action, TableChange)]
        change = changes[0] if changes else self._changes()[0].read(game, state, draft.text)
        return [self._in_steps(change) if is_judged_in_steps(game) else change]

    def _in_steps(self, change: TableChange) -> TableChange:
        """Each valid table along the way counts as a step. Those that the turn can do without are left out."""
        game, state = self._game, self._history[-1][0]
        drafts = [draft for each, draft in self._history if each is state]
        tables = [tuple(filter(None, draft.melds)) for draft in drafts[1:-1]]
        walk = game.mechanic(Jokers).walk(game)
        whole = [table for table in tables if walk.reading.keep or not Play.between(state.table, table).taken]
        valid = [table for table in whole if not game.table_faults(table)]
        route = Route((state.table, *valid, change.after), [])
        return evolve(change, via=(walk.shortened(route, state.rack) or route).tables[1:-1])

    def _act(self, verb: str, words: str) -> None:
        """An action of a later phase, such as a discard, first finishes the play."""
        game, (state, draft) = self._game, self._history[-1]
        action = game.read_action(state, f"{verb} {words}")
        is_later = (
            not action.is_due(state)
            and state.phase == TableChange.phase
            and action.phase in game.phases[game.phases.index(state.phase) :]
        )
        if not is_later and draft.melds != state.table and not isinstance(action, TableChange):
            raise error("you have moved tiles", fix="Type done to play them, or reset to take them back.")
        self._take([*self._finished(), action] if is_later else [action])

    def _take(self, actions: list[Action]) -> None:
        before = self._history[-1][0]
        after = self._game.after(before, actions)
        if after.turn == before.turn and len(after.pool) == len(before.pool):
            self._push(after, Draft.of(self._game, after))
            return
        for action in (*before.moves[len(self._real.moves) :], *actions):
            self._real = self._commit(action)
        if after.turn == before.turn:
            self._history = []
            self._push(after, Draft.of(self._game, after))

    def _hint(self, follow: bool) -> None:
        game, (state, _) = self._game, self._history[-1]
        actions = self._advised(state)
        if actions == (Pass(),) and (later := game.after(state, actions)).turn == state.turn:
            actions += self._advised(later)  # such as the discard
        say(*wrapped("Hint: " + ", ".join(action.summary(game) for action in actions), "      ", ""))
        for at, change in enumerate(actions):
            if isinstance(change, TableChange):
                self._tell(actions[:at], change, actions[at + 1 :])
        self._tell_effects(state, actions)
        if follow:
            self._take(list(actions))

    def _tell_effects(self, state: State, actions: Sequence[Action]) -> None:
        """Say what the triggers would do. It asks a view, so that the hint gives no hidden tile away."""
        seen = state.seen_by(state.seat)
        turn = {"action": actions[0].text(self._game)}
        results = results_of(self._game, seen, self._game.after(seen, actions), turn)
        if effects := results.get("effects"):
            reasons = "".join(f" {as_sentence(message)}" for message in results["messages"])
            say(*wrapped(f"Effects: {', '.join(effects)}.{reasons}", "      ", ""))

    def _advised(self, state: State) -> tuple[Action, ...]:
        offered = self._game.candidates(state.seen_by(state.seat), Wish(tidy=True))
        candidates = [each for each in offered if not each.chance]
        if not candidates:
            raise error("nothing can follow from here", fix="Type undo.")
        return max(candidates, key=lambda each: each.worth).actions

    def _tell(self, earlier: Sequence[Action], change: TableChange, later: Sequence[Action]) -> None:
        game, (state, draft) = self._game, self._history[-1]
        moves = ["reset"] if draft.melds != state.table else []
        moves += [action.text(game) for action in earlier]
        moves += moves_of(game, change, game.after(state, earlier).rack)
        moves += [action.text(game) for action in later] or ["done"]
        say(*(f"  {line}" for line in numbered_lines(moves)))
        if game.has(Melds):
            marked = with_changes_marked(game.table_text(change.before), game.table_text(change.after))
            show(["Then: " + marked.replace(" | ", "   ")])
        else:
            show(table_picture(game, game.suppose(state, state.phase, table=change.after)))

    def _push(self, state: State, draft: Draft) -> None:
        self._history.append((state, draft))
        self._show()

    def _show(self) -> None:
        state, draft = self._history[-1]
        drafted = self._game.suppose(state, state.phase, rack=draft.hand, table=draft.melds)
        show(picture(self._game, drafted, by_number=self._display.by_number))


def _ring(*_: object) -> NoReturn:
    raise _TimeUp
