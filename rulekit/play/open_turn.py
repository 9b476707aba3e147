"""A person's turn while it can still be undone."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from attrs import evolve

from rulekit.base.errors import error
from rulekit.engine import Action, Game, ParsedPosition, Positions, State, Wish, best_candidate
from rulekit.play.draft import Draft
from rulekit.play.gestures import Gesture, after_gesture
from rulekit.play.moves import Move
from rulekit.rummy.actions import Pass, Play, TableChange
from rulekit.rummy.jokers.rules import is_judged_in_steps
from rulekit.solver.steps.walk import Route, Walk
from rulekit.tiles.tile import Table


class _Stage(NamedTuple):
    state: State  # after the actions so far
    draft: Draft  # after the moves since the last of those actions


class OpenTurn:
    """A person's moves and actions so far. They can be undone until an action shows a hidden tile or ends the turn."""

    def __init__(self, game: Game, state: State) -> None:
        self.game = game
        self._start = state
        self._stages = [_Stage(state, Draft.of(game, state))]

    @property
    def state(self) -> State:
        return self._stages[-1].state

    @property
    def draft(self) -> Draft:
        return self._stages[-1].draft

    @property
    def has_moved_tiles(self) -> bool:
        """Return whether the draft differs from the table that the referee last accepted."""
        return self.draft.table != self.state.table

    @property
    def has_changed_the_table(self) -> bool:
        return self.has_moved_tiles or self.state.table != self._start.table

    def drafted_state(self) -> State:
        """Return the state as the person sees it, with the table and the rack of the draft."""
        return self.game.suppose(self.state, self.state.phase, rack=self.draft.hand, table=self.draft.melds)

    @property
    def may_move_tiles(self) -> bool:
        return any(kind.between(self.state.table, ()).is_due(self.state) for kind in self._table_changes())

    @property
    def can_undo(self) -> bool:
        return len(self._stages) > 1

    def check_that_tiles_may_move(self) -> None:
        if not self.may_move_tiles:
            raise error(f"it is time to {self.state.phase}", fix="Type help for the choices.")

    def move(self, move: Move) -> None:
        self.check_that_tiles_may_move()
        self._stages.append(_Stage(self.state, self.draft.after(move)))

    def make(self, gesture: Gesture) -> None:
        self.check_that_tiles_may_move()
        self._stages.append(_Stage(self.state, after_gesture(self.draft, gesture)))

    def undo(self, everything: bool = False) -> None:
        """Take back the last move or action, or all of them."""
        if not self.can_undo:
            raise error("there is nothing to take back")
        if everything:
            del self._stages[1:]
        else:
            self._stages.pop()

    def add(self, actions: Sequence[Action]) -> list[Action]:
        """Add some actions, if they are legal. Once the turn can no longer be undone, return all of its actions."""
        before = self.state
        after = self.game.after(before, actions)
        is_final = after.turn > before.turn or after.pool != before.pool or any(each.is_free for each in actions)
        if not is_final:
            self._stages.append(_Stage(after, Draft.of(self.game, after)))
            return []
        return [*before.actions[len(self._start.actions) :], *actions]

    def leading_to(self, action: Action) -> list[Action]:
        """Return the actions that a person means by one action. An action of a later phase first finishes the play."""
        state = self.state
        phases = self.game.phases
        is_playing = state.phase == TableChange.phase
        if is_playing and not action.is_due(state) and action.phase in phases[phases.index(state.phase) :]:
            return [self.finishing_action(), action]
        if self.has_moved_tiles and not isinstance(action, TableChange):
            raise error("you have moved tiles", fix="Type done to play them, or reset to take them back.")
        return [action]

    def finishing_action(self) -> Action:
        """Return the draft as an action: a play, or whatever else the mechanics make of it."""
        game, state = self.game, self.state
        if not self.has_moved_tiles:
            # Only the referee knows whether this turn must lay something.
            if Pass.verb in game.verbs and (state.moves or len(game.phases) > 1):
                return game.read_action(state, Pass.verb)
            raise error("nothing has been laid", fix="Lay some tiles, or type help for the other choices.")
        change = self._as_change(game.table_role.read_table(game, self.draft.table))
        return self._in_steps(change) if is_judged_in_steps(game) else change

    def _as_change(self, table: Table) -> TableChange:
        """Return the action that leads to a table, as it would be read from a position. The last mechanic decides."""
        position = ParsedPosition(self.game, {}).with_steps((table,))
        for act in reversed(self.game.each(Positions.act)):
            action = act(self.game, self.state, position)
            if isinstance(action, TableChange):
                return action
        return self._table_changes()[0].between(self.state.table, table)

    def _table_changes(self) -> list[type[TableChange]]:
        return [kind for kind in self.game.verbs.values() if issubclass(kind, TableChange)]

    def _in_steps(self, change: TableChange) -> TableChange:
        """Return a play whose steps are the valid tables that the person made on the way, without needless ones."""
        state = self.state
        drafts = [stage.draft for stage in self._stages if stage.state is state]
        tables = [draft.table for draft in drafts[1:-1]]
        walk = Walk.of(self.game)
        if not walk.reading.keep:  # no step may end with a table tile in the hand
            tables = [table for table in tables if not Play.between(state.table, table).taken]
        valid = [table for table in tables if not self.game.table_faults(table)]
        route = Route((state.table, *valid, change.after), [])
        shortest = walk.shortened(route, state.rack) or route
        return evolve(change, via=shortest.tables[1:-1])

    def hint(self) -> tuple[Action, ...]:
        """Return what the mechanics advise. Advice to lay nothing goes on to what follows, such as a discard."""
        actions = self._advised(self.state)
        if actions == (Pass(),):
            later = self.game.after(self.state, actions)
            if later.turn == self.state.turn:
                actions += self._advised(later)
        return actions

    def _advised(self, state: State) -> tuple[Action, ...]:
        best = best_candidate(self.game.candidates(state.seen_by(state.seat), Wish(tidy=True)))
        if not best:
            raise error("no legal move is left in this turn", fix="Type undo.")
        return best.actions

    def results_of(self, actions: Sequence[Action]) -> dict[str, Any]:
        """Return what the mechanics would report of some actions. It uses the seat's view, so it reveals no tile."""
        seen = self.state.seen_by(self.state.seat)
        position = ParsedPosition(self.game, {"action": actions[0].text(self.game)})
        earlier = self.game.results(seen, seen, position)
        results = self.game.results(seen, self.game.after(seen, actions), position)
        for key in ("effects", "messages"):  # those of the turn's earlier actions have happened already
            results[key] = results.get(key, ())[len(earlier.get(key, ())) :]
        return results
