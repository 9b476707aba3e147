"""The game, which runs a variant's mechanics. `Game.judge` is the only referee."""

from collections.abc import Callable, Iterable
from copy import copy
from functools import lru_cache, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from rulekit.base.english import listed
from rulekit.base.errors import RulekitError, error, suggest
from rulekit.engine.actions import END, Action, Candidate, IllegalAction, Offer, Refusal, Wish
from rulekit.engine.declared import Slot
from rulekit.engine.match import NEW_MATCH, MatchState, Outcome
from rulekit.engine.mechanic import BaseMechanic
from rulekit.engine.position import ParsedPosition, Position
from rulekit.engine.protocols import (
    Advice,
    Invariants,
    MatchRules,
    Measures,
    Moment,
    Naming,
    Positions,
    Reactions,
    Settlement,
    Supplies,
)
from rulekit.engine.roles import ScoreRole, TableRole, TurnRole
from rulekit.engine.state import PublicAction, State
from rulekit.language.rules import Rules
from rulekit.language.variables import EVERYWHERE
from rulekit.tiles.notation import notation
from rulekit.tiles.tile import Table, Tile
from rulekit.tiles.tileset import TileSet

M = TypeVar("M", bound=BaseMechanic)
P = ParamSpec("P")
T = TypeVar("T")


def per_game(work_out: Callable[["Game"], T]) -> Callable[["Game"], T]:
    """Cache a function's result for each game. The game holds the result, so both are freed together."""

    @wraps(work_out)
    def cached(game: "Game") -> T:
        try:
            result: T = game.worked_out[work_out]
        except KeyError:
            result = game.worked_out[work_out] = work_out(game)
        return result

    return cached


def overrides(mechanic: BaseMechanic, hook: Callable[..., object]) -> bool:
    """Return whether a mechanic has its own version of a hook, such as `Prose.show`."""
    return getattr(type(mechanic), hook.__name__, hook) is not hook


class Game:
    """A variant's rules, ready to run.

    The `solver` is passed in for the mechanics to call, so that no rule has to import it. Where the rules change
    with the deal, each deal of a match has a game of its own, which `in_deal` gives.
    """

    def __init__(self, rules: Rules, solver: Callable[[Any], Offer], deal_number: int = 1) -> None:
        self.rules = rules
        self.deal_number = deal_number
        self.changes_with_deal = any(scope == EVERYWHERE for scope, _ in rules.variables_read)
        self.solver = solver
        self.worked_out: dict[object, Any] = {}
        self.mechanics = [each for each in rules.mechanics if isinstance(each, BaseMechanic)]
        self._by_kind = {kind: each for each in self.mechanics for kind in type(each).__mro__}

        self.roles = {each.role or each.name: each for each in self.mechanics}
        self.table_role = cast(TableRole, self.roles["table"])
        self.turn_role = cast(TurnRole, self.roles["turn"])
        self.score_role = cast(ScoreRole, self.roles["score"])

        self.tileset = TileSet()
        for supply in self.each(Supplies.supply):
            self.tileset = supply(self.tileset)
        for supply_for_deal in self.each(Supplies.supply_for_deal):
            self.tileset = supply_for_deal(self)
        self.notation = notation(self.tileset)
        self._by_tileset = {self.tileset: self}

        self.declared_state = [part for each in self.mechanics for part in each.declared_state]
        self._actions = {each.name: [*each.actions, *each.own_actions(rules.statements)] for each in self.mechanics}
        self.verbs = {action.verb: action for actions in self._actions.values() for action in actions}
        ranks = {phase: rank for each in self.mechanics for phase, rank in each.phases.items()}
        self.phases = sorted(ranks, key=ranks.__getitem__)
        self._next_phase = dict(zip(self.phases, [*self.phases[1:], END], strict=True))

        # Every turn calls these hooks, so they are looked up only once.
        self._begin_turn = self.each(BaseMechanic.begin_turn)
        self._check = self.each(BaseMechanic.check)
        self._observe = self.each(BaseMechanic.observe)
        self._end_turn = self.each(BaseMechanic.end_turn)
        self._after_action = self.each(Reactions.after_action)
        self._at_moment = self.each(Reactions.at_moment)
        self._candidates = self.each(Advice.candidates)
        self._weigh = self.each(Advice.weigh)

    def each(self, hook: Callable[Concatenate[Any, P], T]) -> tuple[Callable[P, T], ...]:
        """Return the method for a hook, such as `Prose.show`, of each mechanic that overrides it."""
        if hook not in self.worked_out:
            overriding = [mechanic for mechanic in self.mechanics if overrides(mechanic, hook)]
            self.worked_out[hook] = tuple(getattr(mechanic, hook.__name__) for mechanic in overriding)
        methods: tuple[Callable[P, T], ...] = self.worked_out[hook]
        return methods

    def has(self, kind: type[BaseMechanic]) -> bool:
        return kind in self._by_kind

    def mechanic(self, kind: type[M]) -> M:
        found = self._by_kind[kind]
        assert isinstance(found, kind)
        return found

    def provider(self, protocol: type[T]) -> T | None:
        """Return the mechanic that inherits a protocol, or None if the variant has no such mechanic."""
        return cast("T | None", self._by_kind.get(protocol))

    def providers(self, protocol: type[T]) -> list[T]:
        """Return every mechanic that inherits a protocol."""
        return [cast(T, each) for each in self.mechanics if protocol in type(each).__mro__]

    def understands(self, keyword: str) -> bool:
        """Return whether a file that extends this variant may have statements that begin with a keyword."""
        return any(keyword in mechanic.statements for mechanic in self.mechanics)

    def shares(self, role: str, other: "Game") -> bool:
        """Return whether the same mechanic fills a role in both games."""
        return self.roles[role].name == other.roles[role].name

    def in_deal(self, number: int) -> "Game":
        """Return the game that runs one deal of a match."""
        if number == self.deal_number or not self.changes_with_deal:
            return self
        return _game_in_deal(self.rules, self.solver, number)

    def renamed(self, tileset: TileSet) -> "Game":
        """Return this game with other names for its tiles. States and actions work in both games."""
        if tileset not in self._by_tileset:
            other = copy(self)
            other.tileset = tileset
            other.notation = notation(tileset)
            other.worked_out = {}
            self._by_tileset[tileset] = other
        return self._by_tileset[tileset]

    def named_in(self, state: State) -> "Game":
        """Return the game of a state's deal, with the names that the tiles have in it."""
        game = self.in_deal(state.match.deal_number)
        for names_in in self.each(Naming.names_in):
            game = game.renamed(names_in(game, state))
        return game

    def named_by(self, position: Position) -> "Game":
        """Return the game of a position's deal, with the names that the tiles have in it."""
        game = self
        if self.changes_with_deal and (match_rules := self.provider(MatchRules)):
            game = self.in_deal(match_rules.deal_number_in(position))
        for names_by in self.each(Naming.names_by):
            game = game.renamed(names_by(game, position))
        return game

    def parse(self, position: Position) -> ParsedPosition:
        return ParsedPosition(self.named_by(position), position)

    def pictured(self, state: State) -> "Game":
        """Return this game with the names that the tiles of a deal have on the screen."""
        game = self.named_in(state)
        return game.renamed(game.tileset.pictured)

    def deal(self, players: int, seed: str, first: int = 0, match: MatchState = NEW_MATCH) -> State:
        """Return a new deal. If it is a later deal of a match, `in_deal` gives the game that goes on with it."""
        game = self.in_deal(match.deal_number)
        while first in match.absent:
            first = (first + 1) % players
        state = State([[] for _ in range(players)], list(game.tileset.tiles), seat=first, seed=seed, match=match)
        for slot in self._lasting_slots():
            if slot.name in match.marks:
                slot.set(state, match.marks[slot.name])
        for set_up in self.each(BaseMechanic.set_up):
            set_up(game, state)
        game.begin_turn(state)
        game._announce(state, Moment.DEAL_START)
        game._announce(state, Moment.TURN_START)
        return state

    def _lasting_slots(self) -> list[Slot[Any]]:
        return [part for part in self.declared_state if isinstance(part, Slot) and part.lasts_a_match]

    def lasting_marks(self, state: State) -> dict[str, Any]:
        """Return the values that a deal hands on to the next deal of its match."""
        return {slot.name: slot.get(state) for slot in self._lasting_slots()}

    def match_after(self, state: State) -> MatchState:
        """Return the state of the match once a deal has ended."""
        match = state.match.after(self.outcome(state), self.lasting_marks(state))
        match_rules = self.provider(MatchRules)
        return match.without(match_rules.leavers(self, match)) if match_rules else match

    def _announce(self, state: State, moment: Moment) -> None:
        for at_moment in self._at_moment:
            at_moment(self, state, moment)

    def begin_turn(self, state: State) -> None:
        self._forget_turn(state)
        state.phase = self.phases[0]
        for begin_turn in self._begin_turn:
            begin_turn(self, state)

    def _forget_turn(self, state: State) -> None:
        state.moves = ()
        state.free_moves = ()
        for part in self.declared_state:
            part.begin_turn(state)

    def suppose(
        self,
        state: State,
        phase: str,
        *,
        seat: int | None = None,
        rack: Iterable[Tile] | None = None,
        table: Table | None = None,
        new_turn: bool = False,
    ) -> State:
        """Return a copy of a state that goes on at a phase, perhaps with another seat to move, rack or table.

        With `new_turn`, the copy forgets what has been done in this turn.
        """
        supposed = state.copy()
        supposed.phase = phase
        supposed.ending = ""
        if seat is not None:
            supposed.seat = seat
        if rack is not None:
            supposed.racks[supposed.seat] = list(rack)
        if table is not None:
            supposed.table = table
        if new_turn:
            self._forget_turn(supposed)
        return supposed

    def judge(self, state: State, action: Action) -> Refusal | None:
        """Return why an action is illegal, or None if it is legal."""
        turn = self.turn_role
        if state.ending:
            return turn.refuse(turn.name, "the deal is over")
        if not action.is_due(state):
            due = listed(verb for verb, kind in self.verbs.items() if kind.phase == state.phase)
            return turn.refuse(turn.name, f"the player cannot {action.verb} now, and must {due}")
        for check in self._check:
            if refusal := check(self, state, action):
                return refusal
        return None

    def apply(self, state: State, action: Action) -> None:
        """Change a state by taking an action. Raise `IllegalAction` if the referee refuses it."""
        if refusal := self.judge(state, action):
            # Judge it again, so that the reason calls the tiles by the names that they have in this deal.
            raise IllegalAction.of(self.named_in(state).judge(state, action) or refusal)
        before = state.copy() if self._after_action else state
        state.history += (PublicAction(state.seat, action.verb, *action.shows(state)),)
        phase = action.apply(self, state) or self._next_phase[state.phase]
        if action.is_free:
            state.free_moves += (action,)
        else:
            state.moves += (action,)
        for observe in self._observe:
            observe(self, state, action)
        for after_action in self._after_action:
            after_action(self, before, state, action)
        is_ended_by_a_hook = state.phase == END
        if phase == END or is_ended_by_a_hook or state.ending:
            self._pass_turn(state)
        else:
            state.phase = phase

    def _pass_turn(self, state: State) -> None:
        """End the turn, and begin the next one unless the deal is over. Any hook on the way may end the deal."""
        for end_turn in self._end_turn:
            end_turn(self, state)
        self._announce(state, Moment.TURN_END)
        state.turn += 1
        if not state.ending:
            state.seat = state.following
            self.begin_turn(state)
        if not state.ending:
            self._announce(state, Moment.TURN_START)
        if state.ending:
            self._announce(state, Moment.DEAL_END)

    def after(self, state: State, actions: Iterable[Action]) -> State:
        """Return the state that some actions would lead to."""
        state = state.copy()
        for action in actions:
            self.apply(state, action)
        return state

    def after_without_reactions(self, state: State, actions: Iterable[Action]) -> State:
        """Return the state that some legal actions would lead to, if no mechanic reacted to them."""
        quiet = copy(self)
        quiet._check = ()
        quiet._after_action = ()
        return quiet.after(state, actions)

    def stopped(self, state: State, ending: str) -> State:
        """Return a copy of a state in which the deal has ended now, and the rules for its end have been applied."""
        stopped = state.copy()
        if not stopped.ending:
            stopped.finish(ending)
            self._announce(stopped, Moment.DEAL_END)
        return stopped

    def candidates(self, state: State, wish: Wish) -> list[Candidate]:
        """Return what a bot may choose from, with every mechanic's advice."""
        found: list[Candidate] = []
        for candidates in self._candidates:
            found += [*candidates(self, state, wish, found)]
        for weigh in self._weigh:
            kept = []
            for candidate in found:
                weighed = weigh(self, state, candidate)
                if weighed:
                    kept.append(weighed)
            found = kept
        return found

    def plays(self, state: State, wish: Wish) -> Offer:
        return self.table_role.plays(self, state, wish)

    def outcome(self, state: State) -> Outcome:
        outcome = self.score_role.outcome(self, state)
        for settle in self.each(Settlement.settle):
            outcome = settle(self, state, outcome)
        absent = state.match.absent
        if not absent:
            return outcome
        scores = tuple(0 if seat in absent else score for seat, score in enumerate(outcome.scores))
        winners = tuple(seat for seat in outcome.winners if seat not in absent)
        return Outcome(scores, winners, zero_sum=False)

    def results(self, before: State, after: State, position: ParsedPosition) -> dict[str, Any]:
        """Return what the mechanics add to the verdict on a turn, with the scores if the position shows every rack."""
        found: dict[str, Any] = {}
        for report in self.each(Positions.report):
            found |= report(self, before, after, position)
        if after.ending and "others" in position:
            found["scores"] = list(self.outcome(after).scores)
        return found

    def measure(self, state: State) -> dict[str, float]:
        """Return the mechanics' metrics for a finished deal."""
        found: dict[str, float] = {}
        for mechanic in self.mechanics:
            if overrides(mechanic, Measures.measure):
                found |= cast(Measures, mechanic).measure(self, state)
            else:
                found |= state.counted(mechanic.metric_meanings(self))
        return found

    def table_faults(self, table: Table) -> list[str]:
        """Return why the mechanic in the role `table` rejects a table, whatever the other rules say."""
        if not overrides(self.table_role, Invariants.faults):
            return []
        return list(cast(Invariants, self.table_role).faults(self, State([], [], table)))

    def faults(self, state: State) -> list[str]:
        """Return the invariants that a state breaks."""
        return [fault for faults in self.each(Invariants.faults) for fault in faults(self, state)]

    def read_action(self, state: State, text: str) -> Action:
        """Return the action that a text such as `draw` names. Raise `IllegalAction` if its argument is wrong."""
        verb, _, argument = text.strip().partition(" ")
        if verb.lower() not in self.verbs:
            raise error(f"{self.rules.name} has no action `{verb[:40]}`", fix=suggest(verb.lower(), self.verbs))
        kind = self.verbs[verb.lower()]
        try:
            return kind.read(self.named_in(state), state, argument.strip())
        except RulekitError as failure:
            owner = next(each for each in self.mechanics if kind in self._actions[each.name])
            raise IllegalAction.of(owner.refuse(owner.name, str(failure))) from None

    def read_table(self, text: str) -> Table:
        return self.table_role.read_table(self, self.notation.table(text))

    def table_text(self, table: Table) -> str:
        return " | ".join(self.table_role.meld_texts(self, table))


_game_in_deal = lru_cache(128)(Game)
