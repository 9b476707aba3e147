"""All that a bot is given."""

from collections.abc import Callable, Iterable
from random import Random

from rulekit.engine import Candidate, Game, State, Wish
from rulekit.mechanics.shared.actions import TableChange, whole_number
from rulekit.mechanics.shared.search import check_goal
from rulekit.tiles.tile import in_rack_order, tile_text

_PLAIN = {tidy: Wish(tidy=tidy) for tidy in (False, True)}


class View:
    """One seat's view of a deal. It holds a copy of the state in which every hidden tile is blank."""

    def __init__(self, game: Game, state: State, random: Random, tidy: bool = False) -> None:
        self.game, self.state = game, state.seen_by(state.seat)
        self.random, self._tidy = random, tidy

    @property
    def seat(self) -> int:
        return self.state.seat

    @property
    def rack(self) -> list[str]:
        return [tile_text(tile) for tile in in_rack_order(self.state.rack)]

    @property
    def table(self) -> str:
        return self.game.table_text(self.state.table)

    @property
    def rack_sizes(self) -> list[int]:
        return [len(rack) for rack in self.state.racks]

    @property
    def pool_size(self) -> int:
        return len(self.state.pool)

    def candidates(
        self,
        *,
        keep: Iterable[str] = (),
        rearrange: bool = True,
        goal: str = "tiles",
        lapses: float = 0.0,
        changes: int | None = None,
    ) -> list[Candidate]:
        """What the seat may do.

        Plays leave out the tiles in `keep`, and change at most `changes` old melds. `lapses` is a chance of running
        out of time.
        """
        if not keep and rearrange and goal == "tiles" and not lapses and changes is None:
            return self.game.candidates(self.state, _PLAIN[self._tidy])
        check_goal(goal)
        if changes is not None:
            changes = whole_number(changes, "`changes`")
        kept = tuple(map(self.game.notation.tile, keep))
        return self.game.candidates(self.state, Wish(goal, kept, rearrange, self._tidy, lapses=lapses, changes=changes))

    def best(self, candidates: list[Candidate]) -> Candidate | None:
        """The candidate that befalls the seat by chance, or else the one that the mechanics advise."""
        best = None
        for candidate in candidates:
            if candidate.chance:
                if self.random.random() < candidate.chance:
                    return candidate
            elif not best or candidate.worth > best.worth:
                best = candidate
        return best

    def lays(self, candidate: Candidate) -> list[str]:
        """The tiles that a candidate lays on the table."""
        return [tile_text(tile) for each in candidate.actions if isinstance(each, TableChange) for tile in each.laid]

    def describe(self, candidate: Candidate) -> list[str]:
        """A candidate's actions, as a record gives them."""
        return [action.text(self.game) for action in candidate.actions]


Bot = Callable[[View], Candidate | None]
