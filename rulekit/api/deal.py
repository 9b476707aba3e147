"""A deal that a program plays one action at a time."""

from collections.abc import Mapping
from random import Random
from typing import Any

from rulekit.base.arguments import MAPPING, TEXT, WHOLE, allow, require
from rulekit.base.errors import error
from rulekit.bots.counting import guessed
from rulekit.bots.lookup import find_bot
from rulekit.bots.view import Bot, View
from rulekit.documents.html import position_html
from rulekit.engine import Action, Candidate, Game, MatchState, State
from rulekit.engine.keys import turn_keys
from rulekit.loading import Variant, game_of, load
from rulekit.play.loop import GameLoop
from rulekit.play.picture import picture_text
from rulekit.play.seating import dealt, players_for
from rulekit.positions.acting import act_out
from rulekit.positions.describing import position_of
from rulekit.positions.keys import checked_keys
from rulekit.positions.states import state_for
from rulekit.rummy.matches import DEAL_NUMBER
from rulekit.rummy.tiles import tiles_dealt

_PLAYER = "program"


class Deal:
    """The deal that `simulate` plays with the same seed and number. Seats count from 0.

    With a `position`, the seed deals the tiles that it does not show. `deal_number` plays it by the rules of a later
    deal of a match, with every counter as it starts.
    """

    def __init__(
        self,
        variant: Variant,
        players: int | None = None,
        seed: int = 0,
        number: int = 1,
        *,
        position: Mapping[str, Any] | None = None,
        deal_number: int = 1,
    ) -> None:
        allow(MAPPING, position=position)
        rules = load(variant)
        game = game_of(rules)
        given = None if position is None else checked_keys(position, {})
        require(WHOLE, deal_number=deal_number)
        if deal_number != 1 and given is not None:
            given = {DEAL_NUMBER: str(deal_number), **given}
        self._arguments = rules, players, seed, number, given, deal_number
        if given is None:
            seats = players_for({rules.name: rules}, players)
            match = MatchState(deal_number=deal_number)
            if deal_number < 1 or tiles_dealt(game, seats, match) > len(game.tileset.tiles):
                raise error(f"a match of {rules.name} has no deal {deal_number}")
            state = dealt(game, seats, f"{seed}/{number}", match=match)
        else:
            state = self._dealt_around(game, given, players, Random(f"{seed}/{number}"))
        self._loop = GameLoop(game, [_PLAYER] * len(state.racks), state, number)
        self._actions: tuple[Action, ...] = ()

    def _dealt_around(self, game: Game, position: Mapping[str, Any], players: int | None, random: Random) -> State:
        """Return the state of a position, with random tiles in the places that it does not show."""
        variants = {game.rules.name: game.rules}
        start = game.parse({key: value for key, value in position.items() if key not in turn_keys()})
        game = game.in_deal(start.game.deal_number)
        state = state_for(start, None if "players" in start else players_for(variants, players))
        if players is not None and players != len(state.racks):
            raise error(f"the position has {len(state.racks)} racks, for {players} players", fix="leave out `players`")
        players_for(variants, len(state.racks))
        shown = sum(map(len, (*state.racks, *state.table, *state.zones.values())))
        if shown > len(game.tileset.tiles):
            raise error(f"the position leaves too few tiles for {len(state.racks)} racks", fix="give `players`")
        surplus = max(0, len(state.pool) + shown - len(game.tileset.tiles))
        del state.pool[:surplus]
        state = guessed(game, state, random)
        if refusal := act_out(state, start):
            raise error(refusal.why, refusal.place)
        return state

    @property
    def _game(self) -> Game:
        return self._loop.game

    @property
    def _state(self) -> State:
        return self._loop.state

    @property
    def seat(self) -> int:
        return self._state.seat

    @property
    def turns(self) -> int:
        return self._state.turn

    @property
    def is_over(self) -> bool:
        return bool(self._state.ending)

    @property
    def scores(self) -> tuple[float, ...] | None:
        return self._game.outcome(self._state).scores if self.is_over else None

    @property
    def view(self) -> View:
        """Return what the seat to move may see, and its candidates."""
        return self._loop.view()

    @property
    def position(self) -> dict[str, Any]:
        """Return the position of the seat to move, as `judge` and `solve` take it."""
        return position_of(self._game, self._state, ())

    def act(self, action: str | Candidate) -> None:
        """Take a candidate, or an action as text, such as `draw`. If the referee refuses, nothing changes."""
        require(((str, Candidate), "text or a candidate"), action=action)
        if isinstance(action, str):
            action = Candidate((self._game.read_action(self._state, action),))
        self._loop.act(*action.actions)
        self._actions += action.actions

    def step(self, bot: str | Bot = "greedy") -> list[str]:
        """Let a bot act for the seat to move. Return its actions as text."""
        if not callable(bot):
            require(TEXT, bot=bot)
        function = find_bot(bot) if isinstance(bot, str) else bot
        candidate = self._loop.choice_of(function)
        self.act(candidate)
        return [action.text(self._game.named_in(self._state)) for action in candidate.actions]

    def copy(self) -> "Deal":
        """Return an independent deal that goes on from here, with the same tiles to come."""
        other = object.__new__(Deal)
        other.__dict__.update(self.__dict__)
        other._loop = self._loop.fork()
        return other

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> "Deal":
        return self.copy()

    def __getstate__(self) -> tuple[Any, ...]:
        """Return the deal's start and its actions as text, which is also how a record stores a deal."""
        actions = [action.text(self._game.named_in(self._state)) for action in self._actions]
        return self._arguments, actions, self._loop.random, self._loop.memories

    def __setstate__(self, stored: tuple[Any, ...]) -> None:
        (*arguments, position, deal_number), actions, random, memories = stored
        Deal.__init__(self, *arguments, position=position, deal_number=deal_number)
        for action in actions:
            self.act(action)
        self._loop.random = random
        self._loop.memories = memories

    def __str__(self) -> str:
        return picture_text(self._game, self._state)

    def _repr_html_(self) -> str:
        return position_html(self.position)
