"""The question that the mechanics put to the solver. They fill it in, and the referee has the last word."""

from collections.abc import Callable, Iterator
from contextvars import ContextVar
from functools import partial
from typing import NamedTuple, Protocol

from attrs import define

from rulekit.base.errors import error
from rulekit.engine import Game, Offer, State
from rulekit.rummy.actions import TableChange
from rulekit.rummy.sums import CHANGED, Limit, Objection
from rulekit.tiles.kinds import Spot
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import Meld, Table, Tile, difference, is_wild, jokers_in, plain_tiles

GOALS = ("tiles", "points")
SMALL_MOVE = 2  # the most old melds that one of a person's moves changes

_unproved = ContextVar("unproved", default=0)


def check_goal(goal: str) -> None:
    if goal not in GOALS:
        raise error(f"there is no goal `{goal}`", fix="write tiles or points")


class Host(NamedTuple):
    """A demand for a meld that holds a tile and passes a test. If `tile` is a joker, any joker will do."""

    tile: Tile
    test: Callable[[Meld], bool]
    faces: frozenset[Tile] = frozenset()  # if there are any, the test needs a joker that stands for one of them


class Implied(NamedTuple):
    """The facts that hold for every play of a case."""

    laid: list[Tile]  # rack tiles that the play lays
    spots: tuple[Spot, ...]  # spots that melds other than the fixed ones fill
    together: tuple[tuple[Spot, ...], ...]  # spots that one such meld fills
    hosts: tuple[Host, ...]  # hosts that such melds provide


class Duty(Protocol):
    """A condition on a play that a search settles by cases, fixing one meld at a time.

    Together, the cases must cover every play that meets the condition.
    """

    @property
    def is_settled(self) -> bool:
        """Return whether every play with the fixed melds and the laid tiles meets the condition."""

    @property
    def is_met(self) -> Callable[[TableChange], bool]:
        """Return a test of the whole condition. It is quicker than the referee, which also finds the reason."""

    def implies(self, fixed: Table) -> Implied:
        """Return the facts that hold for every play that has the fixed melds and meets the condition."""

    def cases(
        self, fixed: Table, failed: TableChange, can_make: Callable[[Meld], bool], splits: bool
    ) -> Iterator[tuple["Duty", Meld | None]]:
        """Yield narrower cases, each with the meld that it fixes. With `splits`, any long run may be cut in two."""


@define
class Search:
    """The question that is put to the solver. A mechanic narrows it by assigning to its fields."""

    shapes: Shapes
    table: Table
    rack: list[Tile]
    goal: str
    tidy: bool
    rearrange: str  # free, extend, none, or closed if not even a joker may be replaced
    kind: type[TableChange]
    allows: Callable[[TableChange], bool]  # the referee
    must: tuple[Tile, ...] = ()  # rack tiles that the play lays
    taken: tuple[Tile, ...] = ()  # table tiles that go to the rack
    # The points that melds made only of rack tiles must reach. Unless `rearrange` is free, they must be new melds.
    opening: int = 0
    opening_holds: Tile | None = None  # a tile of one of those melds
    opening_worth: Callable[[Meld], int] | None = None  # what such a meld counts, if not the sum of its tiles
    sealed: Table = ()  # old melds that stay as they are
    made: Table = ()  # new melds that the play makes
    meld_rule: Callable[[Meld], bool] | None = None  # the same object each time, because its answers are cached
    limits: tuple[Limit, ...] = ()
    objectors: tuple[Callable[[TableChange], Objection | None], ...] = ()  # rules that can say why they refuse
    duty: Duty | None = None
    plain: bool = True  # false if some other rule may tell one layout of the same tiles from another
    minds_old_melds: bool = False  # some rule may ask how any meld lay before, and not only one with a joker
    effort: str = "usual"
    reach: int | None = None  # if set, find only the plays that a person could make in this many simple moves
    in_steps: bool = False  # a play may pass through other tables

    @property
    def melds_only_grow(self) -> bool:
        """Return whether the rules forbid taking an old meld apart."""
        return self.rearrange in ("extend", "none")

    def is_legal(self, change: TableChange) -> bool:
        if self.duty and not self.duty.is_met(change):
            return False
        if self.limits and not all(limit.holds(change) for limit in self.limits):
            return False
        return self.allows(change)

    def gain_of(self, change: TableChange) -> int:
        return change.tiles if self.goal == "tiles" else change.worth(self.shapes.tileset)

    def worth_in_opening(self, meld: Meld) -> int:
        return self.opening_worth(meld) if self.opening_worth else self.shapes.worth(meld)

    def change_at_most(self, melds: int) -> None:
        self.limits += (Limit(CHANGED, high=melds),)
        self.plain = False


class SolverHints(Protocol):
    """The hook of a mechanic that may refuse a play.

    Without hints the solver still obeys the mechanic, but it may fail to prove that its play is the best.
    """

    def narrow(self, game: Game, state: State, search: Search) -> None:
        """Tell the solver's search what this mechanic would refuse."""
        return None


Solve = Callable[[Search], Offer]


class SolverPlans(Protocol):
    """The hook of a mechanic whose plays no single search covers, or that knows when there is no need to search."""

    def solve(self, game: Game, state: State, search: Search, solve: Solve) -> Offer:
        """Return the best play, calling `solve` for any number of searches."""
        return solve(search)


def run_search(game: Game, state: State, search: Search) -> Offer:
    """Return the result of a search. Each mechanic's plan calls the next one's, and the last plan calls the solver."""
    solve: Solve = game.solver
    for plan in reversed(game.each(SolverPlans.solve)):
        solve = partial(plan, game, state, solve=solve)
    offer = solve(search)
    if not offer.proved:
        _unproved.set(_unproved.get() + 1)
    return offer


def unproved() -> int:
    """Return how many of this thread's searches have used up their budget before they proved their play the best."""
    return _unproved.get()


def best_of(*offers: Offer) -> Offer:
    """Return an offer of the play that gains most. Of equal plays, it takes the first."""
    best = max((each for offer in offers for each in offer.candidates), key=lambda each: each.gain, default=None)
    return Offer((best,) if best else (), all(offer.proved for offer in offers))


def grows(shapes: Shapes, old: Meld, new: Meld, rearrange: str) -> bool:
    """Return whether an old meld ends whole in a new one. A joker may leave it only for a tile that it stood for."""
    if rearrange == "closed" or old == new:
        return old == new
    if rearrange == "none" and len(new) != len(old):
        return False
    lost, gained = difference(plain_tiles(old), plain_tiles(new))
    if lost:
        return False
    stood_for = {face for joker in filter(is_wild, old) for face in shapes.stands_for(old, joker)}
    return jokers_in(old) - jokers_in(new) <= len([tile for tile in gained if tile in stood_for])
