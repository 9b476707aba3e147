"""The view of a deal, which is all that a bot is given."""

from collections.abc import Callable, Iterable
from random import Random
from typing import Any, NamedTuple

from rulekit.engine import Candidate, Game, State, Wish, best_candidate
from rulekit.engine.position import whole_number
from rulekit.rummy.actions import TableChange
from rulekit.rummy.counters import counter_values
from rulekit.rummy.discard_actions import RIVER
from rulekit.rummy.effects import TriggerRunner
from rulekit.rummy.opening import has_an_opening, has_opened
from rulekit.rummy.search import check_goal
from rulekit.rummy.teams import opponents_of, side_of
from rulekit.tiles.tile import JOKER, Tile, in_rack_order, without

_DEFAULT_WISH = {tidy: Wish(tidy=tidy) for tidy in (False, True)}

Memory = dict[Any, Any]


class Seen(NamedTuple):
    """An earlier action, with the tiles that everyone saw leave that seat's rack, and join it."""

    seat: int
    verb: str
    gave: list[str]
    took: list[str]


class View:
    """One seat's view of a deal. It holds a copy of the state in which every hidden tile is blank.

    A bot may store anything in `memory`. Each seat has its own, which lasts until the deal ends.
    """

    def __init__(
        self, game: Game, state: State, random: Random, tidy: bool = False, memory: Memory | None = None
    ) -> None:
        self.memory = {} if memory is None else memory
        self.game = game
        self.state = state.seen_by(state.seat)
        self.random = random
        self._tidy = tidy

    @property
    def named(self) -> Game:
        """Return the game with the names that the tiles have in this deal."""
        return self.game.named_in(self.state)

    @property
    def joker(self) -> str:
        """Return what a joker is called in this deal."""
        return self.named.tileset.name(JOKER)

    @property
    def jokers(self) -> list[str]:
        """Return the names of all the tiles that play as jokers in this deal, wild numbers included."""
        return list(dict.fromkeys([self.joker, *self._names(self.game.tileset.wilds)]))

    @property
    def seat(self) -> int:
        return self.state.seat

    @property
    def rack(self) -> list[str]:
        return self._names(in_rack_order(self.state.rack))

    @property
    def table(self) -> str:
        return self.named.table_text(self.state.table)

    @property
    def rack_sizes(self) -> list[int]:
        return [len(rack) for rack in self.state.racks]

    @property
    def pool_size(self) -> int:
        return len(self.state.pool)

    @property
    def opened(self) -> list[bool]:
        """Return whether each seat has opened. In a game with no opening, all seats count as opened."""
        seats = range(len(self.state.racks))
        return [not has_an_opening(self.game) or has_opened(self.state, seat) for seat in seats]

    @property
    def partners(self) -> list[int]:
        """Return the other seats of this seat's team."""
        return without(side_of(self.game, self.state, self.seat), [self.seat])

    @property
    def opponents(self) -> list[int]:
        return opponents_of(self.game, self.state, self.seat)

    @property
    def counters(self) -> dict[str, int]:
        """Return the values of this seat's counters and of the shared counters, by name."""
        return counter_values(self.game, self.state, self.seat)

    @property
    def deal_number(self) -> int:
        """Return which deal of its match this is, from 1."""
        return self.state.match.deal_number

    @property
    def river(self) -> list[str]:
        """Return the discarded tiles, oldest first."""
        return self._names(RIVER.get(self.state))

    @property
    def history(self) -> list[Seen]:
        return [Seen(seat, verb, self._names(gave), self._names(took)) for seat, verb, gave, took in self.state.history]

    def candidates(
        self,
        *,
        keep: Iterable[str] = (),
        rearrange: bool = True,
        goal: str = "tiles",
        lapses: float = 0.0,
        changes: int | None = None,
        reach: int | None = None,
    ) -> list[Candidate]:
        """Return what the seat may do.

        Plays leave out the tiles in `keep`, and change at most `changes` old melds. With a `reach`, they are the plays
        that a person finds in that many simple moves. `lapses` is the chance of running out of time.
        """
        if not keep and rearrange and goal == "tiles" and not lapses and changes is None and reach is None:
            return self.game.candidates(self.state, _DEFAULT_WISH[self._tidy])
        check_goal(goal)
        if changes is not None:
            changes = whole_number(changes, "`changes`")
        if reach is not None:
            reach = whole_number(reach, "`reach`")
        kept = tuple(map(self.named.notation.tile, keep))
        wish = Wish(goal, kept, rearrange, self._tidy, lapses=lapses, changes=changes, reach=reach)
        return self.game.candidates(self.state, wish)

    def best(self, candidates: list[Candidate]) -> Candidate | None:
        """Return a candidate that happens to the seat by chance, or else the one that the mechanics advise."""
        for candidate in candidates:
            if candidate.chance and self.random.random() < candidate.chance:
                return candidate
        return best_candidate(candidates)

    def at_stake(self, candidate: Candidate) -> float:
        """Return the part of a candidate's worth that comes from the triggers that it fires."""
        runner = self.game.provider(TriggerRunner)
        return runner.at_stake(self.game, self.state, candidate) if runner else 0.0

    def lays(self, candidate: Candidate) -> list[str]:
        """Return the names of the tiles that a candidate lays on the table."""
        changes = [each for each in candidate.actions if isinstance(each, TableChange)]
        return self._names(tile for each in changes for tile in each.as_seen[0])

    def _names(self, tiles: Iterable[Tile]) -> list[str]:
        return [*map(self.named.tileset.name, tiles)]

    def describe(self, candidate: Candidate) -> list[str]:
        """Return a candidate's actions as text, in the form that a record uses."""
        return [action.text(self.named) for action in candidate.actions]


Bot = Callable[[View], Candidate | None]
