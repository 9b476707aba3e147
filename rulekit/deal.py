"""One deal, a step at a time."""

from random import Random
from typing import Any

from rulekit.arguments import TEXT, require
from rulekit.bots.lookup import find_bot
from rulekit.bots.view import Bot, View
from rulekit.engine import Candidate
from rulekit.loading import Variant, game_of, load
from rulekit.positions import position_of
from rulekit.reports.picture import picture
from rulekit.studies.deals import choose, players_for
from rulekit.tiles.drawing import position_html


class Deal:
    """The deal that `simulate` plays with the same seed and number. Seats count from 0."""

    def __init__(self, variant: Variant, players: int | None = None, seed: int = 0, number: int = 1) -> None:
        self._game = game_of(load(variant))
        self._state = self._game.deal(
            players_for({self._game.rules.name: self._game.rules}, players), f"{seed}/{number}"
        )
        self._random = Random(f"{self._state.seed}/bots")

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
        return View(self._game, self._state, self._random)

    @property
    def position(self) -> dict[str, Any]:
        """The position of the seat to move, as `judge` and `solve` take it."""
        return position_of(self._game, self._state, ())

    def act(self, action: str | Candidate) -> None:
        """Take a candidate, or an action as text, such as `draw`. If the referee refuses, nothing changes."""
        require(((str, Candidate), "text or a candidate"), action=action)
        actions = (self._game.read_action(self._state, action),) if isinstance(action, str) else action.actions
        self._state = self._game.after(self._state, actions)

    def step(self, bot: str | Bot = "greedy") -> list[str]:
        """Let a bot act for the seat to move. Return its actions as text."""
        if not callable(bot):
            require(TEXT, bot=bot)
        candidate = choose(self._game, self._state, find_bot(bot) if isinstance(bot, str) else bot, self._random)
        self.act(candidate)
        return [action.text(self._game) for action in candidate.actions]

    def __str__(self) -> str:
        return "\n".join(picture(self._game, self._state))

    def _repr_html_(self) -> str:
        return position_html(self.position)
