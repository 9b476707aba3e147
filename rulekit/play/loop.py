"""The one loop that runs a deal or a match, for bots, people, programs and records alike."""

import copy
from collections.abc import Callable, Sequence
from random import Random

from rulekit.base.errors import error
from rulekit.bots.view import Bot, Memory, View
from rulekit.engine import Action, Candidate, Game, MatchRules, MatchState, State, Timekeeping, best_candidate
from rulekit.play import records
from rulekit.play.events import DealBegan, Event, events_of, news
from rulekit.play.open_turn import OpenTurn
from rulekit.play.seating import dealt
from rulekit.rummy.search import unproved
from rulekit.tiles.tile import in_rack_order

Watcher = Callable[[State, Action], None]


class GameLoop:
    """A deal, or a match of several deals. A front end asks it whose turn it is, and gives it that seat's actions.

    `number` is the number of the deal or match within its run. If a list is given as `record`, the lines of the record
    are appended to it. If a list is given as `events`, the events are appended to it, and the loop assumes that people
    are watching.
    """

    def __init__(
        self,
        game: Game,
        players: Sequence[str],
        state: State,
        number: int = 1,
        *,
        is_match: bool = False,
        record: list[str] | None = None,
        events: list[Event] | None = None,
    ) -> None:
        self.game = game
        self.players = list(players)
        self.number = number
        self.match_rules = game.provider(MatchRules) if is_match else None
        self.record = record
        self.events = events
        self._seed = state.seed
        self._first_starter = state.seat
        self.begin(state)

    def begin(self, state: State) -> None:
        """Begin a deal from its first state."""
        self.game = self.game.in_deal(state.match.deal_number)
        self.state = self._last_told = state
        self.random = Random(f"{state.seed}/bots")
        self.memories: list[Memory] = [{} for _ in state.racks]
        self._open_turn: OpenTurn | None = None
        if self.record is not None:
            self._first_state = state
            self._deal_line_at = len(self.record)
            self.record.append(records.deal_line(self.number, state, self.players))
        if self.events is not None:
            self.events += [DealBegan(state.match.deal_number), *news(self.game, None, state)]

    @property
    def match(self) -> MatchState:
        """Return the state of the match, which includes the present deal once that has ended."""
        state = self.state
        return self.game.match_after(state) if state.ending else state.match

    @property
    def is_over(self) -> bool:
        """Return whether the deal has ended, and no further deal is to follow."""
        if not self.state.ending:
            return False
        return not self.match_rules or self.match_rules.is_over(self.game, self.match)

    def next_deal(self) -> None:
        """Go on with a match whose last deal has ended."""
        assert self.match_rules
        match = self.match
        starter = self.match_rules.next_starter(match, self._first_starter)
        self.begin(dealt(self.game, len(self.players), f"{self._seed}/{len(match.outcomes)}", starter, match))

    def act(self, *actions: Action) -> None:
        """Take some actions for the seat to move. If the referee refuses any of them, none is taken."""
        states = [self.state]
        for action in actions:
            states.append(self.game.after(states[-1], [action]))
        for action, after in zip(actions, states[1:], strict=True):
            self._advance(action, after)

    def _advance(self, action: Action, after: State) -> None:
        """Move on to the next state. Everything is worked out first, so that Ctrl-C never leaves half an action."""
        before = self.state
        ends_turn = after.turn > before.turn
        if self.events is not None:
            self.events += [*events_of(self.game, self._last_told, before, action, after)]
        if self.record is not None and ends_turn:
            self.record += [records.turn_line(self.game, before.seat, (*before.actions, action), after)]
        self.state = after
        self._open_turn = None
        if ends_turn or action.is_free:
            self._last_told = after

    def view(self) -> View:
        """Return what the seat to move may see."""
        state = self.state
        if self.events is None:
            return View(self.game, state, self.random, memory=self.memories[state.seat])
        # People may save the game at any turn, so a bot's random numbers must not depend on earlier turns.
        random = state.chance(("bot", len(state.actions)))
        return View(self.game, state, random, tidy=True, memory=self.memories[state.seat])

    def choice_of(self, bot: Bot) -> Candidate:
        """Return what a bot would do for the seat to move."""
        unproved_before = unproved()
        choice = bot(self.view())
        newly_unproved = unproved() - unproved_before
        if newly_unproved:
            self.state.count("unproved", newly_unproved)
        if isinstance(choice, Candidate):
            return choice
        state = self.state
        rack = self.game.named_in(state).tileset.text(in_rack_order(state.rack))
        where = f"seat {state.seat + 1} on turn {state.turn + 1}, with the rack {rack}"
        if best_candidate(self.view().candidates()):
            raise error(f"the bot returned `{str(choice)[:40]}` for {where}", fix="return one of `view.candidates()`")
        raise error(
            f"the rules leave no action to {where}", fix="look for a `forbid` rule whose condition is true too often"
        )

    def play_deal(self, bots: Sequence[Bot], watch: Watcher | None = None) -> None:
        """Let a bot for each seat play the deal to its end. `watch` sees each action before it is taken."""
        # If nothing needs the earlier states, it is quicker to change the one state in place.
        is_in_place = self.record is None and self.events is None
        while not self.state.ending:
            for action in self.choice_of(bots[self.state.seat]).actions:
                if watch:
                    watch(self.state, action)
                if is_in_place:
                    self.game.apply(self.state, action)
                else:
                    self.act(action)

    @property
    def open_turn(self) -> OpenTurn:
        """Return the unfinished turn of a person who is to move."""
        if self._open_turn is None:
            self._open_turn = OpenTurn(self.game.pictured(self.state), self.state)
        return self._open_turn

    def propose(self, actions: Sequence[Action]) -> None:
        """Add actions to the open turn. They are taken for good once they can no longer be undone."""
        self.act(*self.open_turn.add(actions))

    def run_out_of_time(self) -> bool:
        """End a person's turn by the rules of the clock. Return False if those rules let the turn go on."""
        (clock,) = self.game.providers(Timekeeping)
        timeout = clock.timeout(self.open_turn.has_changed_the_table)
        if self.game.judge(self.state, timeout):
            return False
        self.act(timeout)
        return True

    def change_player(self, seat: int, player: str) -> None:
        """Give a seat to another player. The record names that player for the whole of the present deal."""
        self.players[seat] = player
        if seat == self.state.seat:
            self._open_turn = None
        if self.record is not None:
            self.record[self._deal_line_at] = records.deal_line(self.number, self._first_state, self.players)

    def events_for(self, seat: int | None, since: int = 0) -> list[Event]:
        """Return the events that a seat may know of, leaving out the first `since` of all events."""
        return [event for event in (self.events or [])[since:] if event.seen_by in (None, seat)]

    def record_so_far(self) -> list[str]:
        """Return the lines of the record after its header, with the actions of an unfinished turn."""
        state = self.state
        lines = list(self.record or ())
        if state.actions and not state.ending:
            lines.append(records.turn_line(self.game, state.seat, state.actions, state, whole=False))
        return lines

    def fork(self) -> "GameLoop":
        """Return a loop that goes on from here by itself, with the same tiles to come."""
        other = copy.copy(self)
        other.state = self.state.copy()
        other.random = copy.deepcopy(self.random)
        other.memories = copy.deepcopy(self.memories)
        other.record = copy.copy(self.record)
        other.events = copy.copy(self.events)
        other._open_turn = None
        return other
