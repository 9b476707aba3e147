"""One deal, a step at a time."""

from collections.abc import Mapping
from copy import deepcopy
from random import Random
from typing import Any

from rulekit.base.arguments import MAPPING, TEXT, allow, require
from rulekit.base.errors import error
from rulekit.bots.counting import guessed
from rulekit.bots.lookup import find_bot
from rulekit.bots.view import Bot, Memory, View
from rulekit.engine import Action, Candidate, State
from rulekit.games.dealing import dealt
from rulekit.games.loading import Variant, game_of, load
from rulekit.questions.answers import act_out
from rulekit.questions.positions import TURN_KEYS, checked_keys, position_of, state_for
from rulekit.reports.picture import picture
from rulekit.studies.deals import choose, players_for
from rulekit.tiles.drawing import position_html


class Deal:
    """The deal that `simulate` plays with the same seed and number. Seats count from 0.

    With a `position`, the seed deals the tiles that it does not show.
    """

    def __init__(
        self,
        variant: Variant,
        players: int | None = None,
        seed: int = 0,
        number: int = 1,
        *,
        position: Mapping[str, Any] | None = None,
    ) -> None:
        allow(MAPPING, position=position)
        rules = load(variant)
        self._game = game_of(rules)
        given = None if position is None else checked_keys(position, {})
        self._arguments = rules, players, seed, number, given
        if given is None:
            self._state = dealt(self._game, players_for({rules.name: rules}, players), f"{seed}/{number}")
        else:
            self._state = self._dealt_around(given, players, Random(f"{seed}/{number}"))
        self._random = Random(f"{self._state.seed}/bots")
        self._memories: list[Memory] = [{} for _ in self._state.racks]
        self._actions: tuple[Action, ...] = ()

    def _dealt_around(self, position: Mapping[str, Any], players: int | None, random: Random) -> State:
        game = self._game
        variants = {game.rules.name: game.rules}
        start = {key: value for key, value in position.items() if key not in TURN_KEYS}
        state = state_for(game, start, None if "players" in start else players_for(variants, players))
        if players is not None and players != len(state.racks):
            raise error(f"the position has {len(state.racks)} racks, for {players} players", fix="leave out `players`")
        players_for(variants, len(state.racks))
        shown = sum(map(len, (*state.racks, *state.table, *state.zones.values())))
        if shown > len(game.tileset.tiles):
            raise error(f"the position leaves too few tiles for {len(state.racks)} racks", fix="give `players`")
        del state.pool[len(game.tileset.tiles) - shown :]
        state = guessed(game, state, random)
        if refusal := act_out(game, state, start):
            raise error(refusal.why, refusal.place)
        return state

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
        """What the seat to move may see, and its candidates."""
        return View(self._game, self._state, self._random, memory=self._memories[self.seat])

    @property
    def position(self) -> dict[str, Any]:
        """The position of the seat to move, as `judge` and `solve` take it."""
        return position_of(self._game, self._state, ())

    def act(self, action: str | Candidate) -> None:
        """Take a candidate, or an action as text, such as `draw`. If the referee refuses, nothing changes."""
        require(((str, Candidate), "text or a candidate"), action=action)
        actions = (self._game.read_action(self._state, action),) if isinstance(action, str) else action.actions
        self._state = self._game.after(self._state, actions)
        self._actions += actions

    def step(self, bot: str | Bot = "greedy") -> list[str]:
        """Let a bot act for the seat to move. Return its actions as text."""
        if not callable(bot):
            require(TEXT, bot=bot)
        function = find_bot(bot) if isinstance(bot, str) else bot
        candidate = choose(self._game, self._state, function, self._random, self._memories[self.seat])
        self.act(candidate)
        return [action.text(self._game.named_in(self._state)) for action in candidate.actions]

    def copy(self) -> "Deal":
        """A deal that goes on from here by itself, with the same tiles to come."""
        other = object.__new__(Deal)
        other.__dict__.update(self.__dict__)
        other._random = deepcopy(self._random)
        other._memories = deepcopy(self._memories)
        return other

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> "Deal":
        return self.copy()

    def __getstate__(self) -> tuple[Any, ...]:
        """A deal pickles as a record does: as its start, and its actions as text."""
        actions = [action.text(self._game.named_in(self._state)) for action in self._actions]
        return self._arguments, actions, self._random, self._memories

    def __setstate__(self, stored: tuple[Any, ...]) -> None:
        (*arguments, position), actions, random, memories = stored
        Deal.__init__(self, *arguments, position=position)
        for action in actions:
            self.act(action)
        self._random, self._memories = random, memories

    def __str__(self) -> str:
        return "\n".join(picture(self._game, self._state))

    def _repr_html_(self) -> str:
        return position_html(self.position)
