"""Any variant as a PettingZoo AEC environment.

The legal turns are too many to number, so an action picks one of the seat's candidates, which the observation
describes. docs/python.md gives the layout.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from rulekit.analysis.runs.running import lineup
from rulekit.base.errors import error
from rulekit.bots.lookup import find_bot
from rulekit.bots.menu import menu
from rulekit.bots.view import Bot
from rulekit.engine import Candidate, State
from rulekit.language.rules import Rules
from rulekit.loading import game_of
from rulekit.play.loop import GameLoop
from rulekit.play.picture import picture_text
from rulekit.play.seating import dealt, players_for
from rulekit.rummy.counters import counter_values
from rulekit.rummy.house_rules import conditions_of
from rulekit.rummy.matches import depends_on_match
from rulekit.rummy.opening import has_opened
from rulekit.rummy.seats import CUT_OFF
from rulekit.tiles.tile import Tile, difference, tiles_of

SLOTS = 32  # the most candidates from which an agent chooses
_LARGEST = np.iinfo(np.int16).max
_MOST_DEALS_SKIPPED = 100


class Environment(AECEnv):  # type: ignore[misc]
    metadata = {"name": "rulekit_v0", "render_modes": ["ansi", "human"], "is_parallelizable": False}

    def __init__(
        self, rules: Rules, players: int, render_mode: str | None, opponents: Sequence[Bot], skip_forced: bool
    ) -> None:
        super().__init__()
        self._game = game_of(rules)
        self._is_match = depends_on_match(self._game)
        # Only a variant that depends on its match, or has actions of its own, shows its counters. Any other keeps the
        # observation that it had before the language had those features.
        self._shows_counters = self._is_match or bool(conditions_of(self._game, "action"))
        self.render_mode = render_mode
        self._tile_indices = {tile: at for at, tile in enumerate(self._game.tileset.stock)}
        self._seed = self._number = 0
        self._players = players
        self._skip_forced = skip_forced
        self._bots: dict[int, Bot] = {}
        if opponents:
            self._bots = {seat: opponents[(seat - 1) % len(opponents)] for seat in range(1, players)}
        self.possible_agents = [f"seat_{seat}" for seat in range(players) if seat not in self._bots]
        self._begin()
        self._number = 0  # that deal only shows the shape of an observation, so `reset` starts from the first deal
        shape = self._observation(0).shape
        least, most = (-_LARGEST, _LARGEST) if self._shows_counters else (0, len(self._game.tileset.tiles))
        self.action_spaces = {agent: spaces.Discrete(SLOTS) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(least, most, shape, np.int16), action_mask=spaces.Box(0, 1, (SLOTS,), np.int8)
            )
            for agent in self.possible_agents
        }

    @property
    def _state(self) -> State:
        return self._loop.state

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        if seed is None:
            self._number += 1
        else:
            self._seed = seed
            self._number = 1
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self._begin()

    def _begin(self) -> None:
        """Begin a deal, and skip any that ends before an agent is asked. Against bots, the first seat rotates."""
        for _ in range(_MOST_DEALS_SKIPPED):
            starter = (self._number - 1) % self._players if self._bots else None
            state = dealt(self._game, self._players, f"{self._seed}/{self._number}", starter)
            self._loop = GameLoop(
                self._game, [f"seat_{seat}" for seat in range(self._players)], state, is_match=self._is_match
            )
            self._scores = [0.0] * self._players  # of the deals that have ended since the last reward
            self._go_on()
            if not self._loop.is_over:
                return
            self._number += 1
        raise error(f"in {_MOST_DEALS_SKIPPED} deals no agent had a choice", fix="give skip_forced=False")

    def _go_on(self) -> None:
        """Play on until an agent must choose, or the episode ends."""
        self._candidates: list[Candidate] = []
        while not self._candidates:
            if self._state.ending:
                scores = self._loop.game.outcome(self._state).scores
                self._scores = [earlier + score for earlier, score in zip(self._scores, scores, strict=True)]
                if self._loop.is_over:
                    break
                self._loop.next_deal()
                continue
            seat = self._state.seat
            if seat in self._bots:
                self._loop.act(*self._loop.choice_of(self._bots[seat]).actions)
                continue
            offered = menu(self._loop.view(), SLOTS)
            if not offered:
                raise error(
                    f"the rules leave no action to seat_{seat}",
                    fix="look for a `forbid` rule whose condition is true too often",
                )
            if self._skip_forced and len(offered) == 1:
                self._loop.act(*offered[0].actions)
            else:
                self._candidates = offered
        self.agent_selection = self.possible_agents[0 if self._bots else self._state.seat]
        self.infos: dict[str, Any] = {agent: {} for agent in self.possible_agents}
        named = self._game.named_in(self._state)
        texts = ["; ".join(action.text(named) for action in each.actions) for each in self._candidates]
        self.infos[self.agent_selection]["candidates"] = texts

    def step(self, action: int | None) -> None:
        if self._state.ending:
            self._was_dead_step(action)
            return
        if action is None or not 0 <= action < len(self._candidates):
            raise error(f"action {action} is masked out: there are {len(self._candidates)} candidates")
        self._cumulative_rewards[self.agent_selection] = 0.0
        self._loop.act(*self._candidates[action].actions)
        self._go_on()

        self.rewards = {agent: self._scores[seat] for seat, agent in enumerate(self.agents)}
        self._scores = [0.0] * self._players
        self._accumulate_rewards()
        if self._state.ending:
            self.terminations = dict.fromkeys(self.agents, self._state.ending != CUT_OFF)
            self.truncations = dict.fromkeys(self.agents, self._state.ending == CUT_OFF)
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Any]:
        seat = self.possible_agents.index(agent)
        mask = np.zeros(SLOTS, np.int8)
        if seat == self._state.seat:
            mask[: len(self._candidates)] = 1
        return {"observation": self._observation(seat), "action_mask": mask}

    def _observation(self, seat: int) -> Any:
        seen = self._state.seen_by(seat)
        seats = [(seat + step) % self._players for step in range(self._players)]
        zones = [seen.racks[seat], tiles_of(seen.table), list(chain(*seen.zones.values()))]
        rack_sizes = [len(seen.racks[each]) for each in seats]
        opened = [has_opened(seen, each) for each in seats]
        facts = [len(seen.pool), *rack_sizes, *opened]
        phases = [phase == seen.phase for phase in self._game.phases]
        slots = np.zeros((SLOTS, len(self._game.verbs) + len(self._tile_indices)), np.int16)
        if seat == seen.seat:
            for slot, candidate in enumerate(self._candidates):
                slots[slot] = self._effect(seen, candidate)
        return np.concatenate(
            [*map(self._counts, zones), facts, phases, slots.ravel(), self._counters(seen, seats)]
        ).astype(np.int16)

    def _counters(self, seen: State, seats: list[int]) -> Any:
        """Return the number of the deal, and then each seat's counters."""
        if not self._shows_counters:
            return []
        values = [value for seat in seats for value in counter_values(self._loop.game, seen, seat).values()]
        return np.clip([seen.match.deal_number, *values], -_LARGEST, _LARGEST)

    def _effect(self, seen: State, candidate: Candidate) -> Any:
        """Return a candidate as a vector: the verbs that it uses, and the tiles that leave the rack."""
        verbs = [any(action.verb == verb for action in candidate.actions) for verb in self._game.verbs]
        gone, _ = difference(seen.rack, self._loop.game.after(seen, candidate.actions).racks[seen.seat])
        return np.concatenate([verbs, self._counts(gone)])

    def _counts(self, tiles: list[Tile]) -> Any:
        indices = [self._tile_indices[tile] for tile in tiles]
        return np.bincount(np.array(indices, int), minlength=len(self._tile_indices))

    def render(self) -> str | None:
        text = picture_text(self._game, self._state)
        if self.render_mode == "human":
            print(text)
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        """Do nothing, because there is nothing to release."""


def make_environment(
    rules: Rules,
    players: int | None,
    render_mode: str | None,
    opponents: str | Bot | Sequence[str | Bot] | None,
    skip_forced: bool,
) -> Any:
    named = () if opponents is None else lineup(opponents)
    bots = [find_bot(bot) if isinstance(bot, str) else bot for bot in named]
    seats = players_for({rules.name: rules}, players)
    return OrderEnforcingWrapper(Environment(rules, seats, render_mode, bots, skip_forced))
