"""Runs a variant's mechanics. `Game.judge` is the one referee."""

from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any, TypeVar

from rulekit.base.errors import RulekitError, error, listed, suggest
from rulekit.engine.actions import END, Action, Candidate, IllegalAction, Offer, Refusal, Wish
from rulekit.engine.mechanic import Mechanic, Outcome
from rulekit.engine.state import Event, State
from rulekit.language.rules import Rules
from rulekit.tiles.notation import notation
from rulekit.tiles.tile import Table
from rulekit.tiles.tileset import TileSet

M = TypeVar("M", bound=Mechanic)


class _Hooks(dict[str, tuple[Callable[..., Any], ...]]):
    """Each hook's methods, from just the mechanics that override it."""

    def __init__(self, mechanics: Iterable[Mechanic]) -> None:
        self._mechanics = mechanics

    def __missing__(self, hook: str) -> tuple[Callable[..., Any], ...]:
        default = getattr(Mechanic, hook)
        self[hook] = tuple(getattr(m, hook) for m in self._mechanics if getattr(type(m), hook) is not default)
        return self[hook]


class Game:
    """`solver` is handed in, for the mechanics to ask, so that no rule imports it."""

    def __init__(self, rules: Rules, solver: Callable[[Any], Offer]) -> None:
        self.rules, self.solver = rules, solver
        self.mechanics = [each for each in rules.mechanics if isinstance(each, Mechanic)]
        self.roles = {each.role or each.name: each for each in self.mechanics}
        self.hooks = _Hooks(self.mechanics)
        self.tileset: TileSet = reduce(lambda tiles, supply: supply(tiles), self.hooks["supply"], TileSet())
        self.notation = notation(self.tileset)
        self.verbs = {action.verb: action for each in self.mechanics for action in each.actions}
        ranks = {phase: rank for each in self.mechanics for phase, rank in each.phases.items()}
        self.phases = sorted(ranks, key=ranks.__getitem__)
        self._after = dict(zip(self.phases, [*self.phases[1:], END], strict=True))
        self._by_kind = {kind: each for each in self.mechanics for kind in type(each).__mro__}

    def mechanic(self, kind: type[M]) -> M:
        found = self._by_kind[kind]
        assert isinstance(found, kind)
        return found

    def shares(self, role: str, other: "Game") -> bool:
        """Whether one mechanic fills a role in both games."""
        return self.roles[role].name == other.roles[role].name

    def deal(self, players: int, seed: str, first: int = 0) -> State:
        state = State([[] for _ in range(players)], list(self.tileset.tiles), seat=first, seed=seed)
        for set_up in self.hooks["set_up"]:
            set_up(self, state)
        self.begin_turn(state)
        return state

    def begin_turn(self, state: State) -> None:
        state.phase, state.moves = self.phases[0], ()
        for begin_turn in self.hooks["begin_turn"]:
            begin_turn(self, state)

    def judge(self, state: State, action: Action) -> Refusal | None:
        """Why an action is illegal, or None if it is legal."""
        if state.ending or not action.is_due(state):
            turn = self.roles["turn"]
            due = listed(verb for verb, kind in self.verbs.items() if kind.phase == state.phase)
            why = "the deal is over" if state.ending else f"this is no time to {action.verb}, but to {due}"
            return turn.refuse(turn.name, why)
        for check in self.hooks["check"]:
            refusal: Refusal | None = check(self, state, action)
            if refusal:
                return refusal
        return None

    def apply(self, state: State, action: Action) -> None:
        if refusal := self.judge(state, action):
            raise IllegalAction.of(refusal)
        state.history += (Event(state.seat, action.verb, *action.shows(state)),)
        phase = action.apply(self, state) or self._after[state.phase]
        state.moves += (action,)
        for observe in self.hooks["observe"]:
            observe(self, state, action)
        if phase != END and not state.ending:
            state.phase = phase
            return
        for end_turn in self.hooks["end_turn"]:
            end_turn(self, state)
        state.turn += 1
        if not state.ending:
            state.seat = state.following
            self.begin_turn(state)

    def after(self, state: State, actions: Iterable[Action]) -> State:
        """The state that some actions would lead to."""
        state = state.copy()
        for action in actions:
            self.apply(state, action)
        return state

    def candidates(self, state: State, wish: Wish) -> list[Candidate]:
        found: list[Candidate] = []
        for candidates in self.hooks["candidates"]:
            found += [*candidates(self, state, wish, found)]
        for weigh in self.hooks["weigh"]:
            found = [weighed for candidate in found if (weighed := weigh(self, state, candidate))]
        return found

    def plays(self, state: State, wish: Wish) -> Offer:
        return self.roles["table"].plays(self, state, wish)

    def outcome(self, state: State) -> Outcome:
        return self.roles["score"].outcome(self, state)

    def faults(self, state: State) -> list[str]:
        return [fault for faults in self.hooks["faults"] for fault in faults(self, state)]

    def read_action(self, state: State, text: str) -> Action:
        verb, _, argument = text.strip().partition(" ")
        if verb.lower() not in self.verbs:
            raise error(f"{self.rules.name} has no action `{verb[:40]}`", fix=suggest(verb.lower(), self.verbs))
        kind = self.verbs[verb.lower()]
        try:
            return kind.read(self, state, argument.strip())
        except RulekitError as failure:
            owner = next(each for each in self.mechanics if kind in each.actions)
            raise IllegalAction.of(owner.refuse(owner.name, str(failure))) from None

    def read_table(self, text: str) -> Table:
        return self.roles["table"].read_table(self, self.notation.table(text))

    def table_text(self, table: Table) -> str:
        return " | ".join(self.roles["table"].meld_texts(self, table))
