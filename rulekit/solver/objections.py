"""Tells the solver which other plays a `forbid` would refuse for the same reason as one that it has tried."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from math import inf
from typing import NamedTuple, TypeVar, cast

from rulekit.base.errors import RulekitError
from rulekit.engine import Game, per_game
from rulekit.language.expressions import Formula
from rulekit.language.variables import LYING, Scene
from rulekit.rummy.actions import TableChange
from rulekit.rummy.conditions import OF_TILES, Cause, SumTest
from rulekit.rummy.search import Search
from rulekit.rummy.sums import Limit, Objection, Sum
from rulekit.tiles.memo import memo
from rulekit.tiles.tile import Meld, Table, Tile, is_wild
from rulekit.tiles.tileset import TileSet

T = TypeVar("T")
_OF_PLAY = OF_TILES | {"melds", "touched"}
_OF_MELDS = {"touched", "melds", "freed"}
_CACHE_SIZE = 1 << 17


class _Piece(NamedTuple):
    """A stand-in for a play, which is used to find what one tile or one meld adds to a sum."""

    placed: tuple[Tile, ...] = ()
    new: tuple[Meld, ...] = ()
    gone: tuple[Meld, ...] = ()

    @property
    def tiles(self) -> int:
        return len(self.placed)

    @property
    def laid(self) -> tuple[Tile, ...]:
        return self.placed

    def worth(self, tileset: TileSet) -> int:
        return tileset.worth(self.placed)


def object_to(search: Search, causes: list[Cause], scene: Scene) -> None:
    """Tell a search that a play is refused for any of these causes."""
    uses = frozenset[str]().union(*(cause.condition.uses for cause in causes))
    if uses & _OF_MELDS or any(cause.other - OF_TILES for cause in causes):
        search.plain = False
    if uses & {"table", *_OF_MELDS}:
        search.minds_old_melds = True
    if causes:
        objector = _Objector(causes, scene)
        search.objectors += (objector,)
        search.limits += tuple(objector.known_beforehand(search.table))


class _Objector:
    """Gives the objection to a refused play, in one search. `scene` is that of the seat whose turn it is."""

    def __init__(self, causes: list[Cause], scene: Scene) -> None:
        self._causes = causes
        self._scene = scene
        self._sums: dict[Formula, tuple[Sum, int]] = {}

    def __call__(self, change: TableChange) -> Objection | None:
        scene = self._scene._replace(subject=change)
        try:
            applying = (cause for cause in self._causes if cause.condition(scene))
            cause = next((cause for cause in applying if cause.other <= OF_TILES), None)
            limits = [self._limit(test, change) for test in cause.questions] if cause else []
        except RulekitError:  # a part of the rule divides by zero, though the whole rule guards against that
            return None
        if not cause:
            return None
        if cause.other:  # it may ask what each joker stands for
            jokers = [tile for tile in change.placed if is_wild(tile)]
            limits += [Limit(_copies_of(joker), low=jokers.count(joker)) for joker in dict.fromkeys(jokers)]
        return Objection(tuple(limits), by_tiles=bool(cause.other))

    def known_beforehand(self, table: Table) -> Iterator[Limit]:
        """Yield the limits that are known before any play is refused.

        A rule such as "own melds only" affects nearly every play, so the solver should not have to run into it first.
        """
        nothing = _Piece()
        everything = _Piece(gone=table)
        for cause in self._causes:
            if LYING not in cause.condition.uses or cause.condition.uses & (_OF_PLAY - {"touched"}):
                continue
            has_one_threshold = len(cause.questions) == 1 and len(cause.questions[0].steps) == 1
            if cause.other or not has_one_threshold:
                continue
            if self._scene.game.rules.reads("added"):  # changing every meld is then not the most that a play can do
                continue
            with suppress(RulekitError):
                refuses_no_change = cause.condition(self._scene._replace(subject=nothing))
                refuses_changing_all = cause.condition(self._scene._replace(subject=everything))
                if refuses_changing_all and not refuses_no_change:
                    yield self._limit(cause.questions[0], cast(TableChange, nothing))

    def _limit(self, test: SumTest, change: TableChange) -> Limit:
        """Return the range of a sum in which a test gives the same answer as it does for this play."""
        formula = test.formula
        if formula not in self._sums:
            if formula.uses <= _OF_PLAY:
                self._sums[formula] = _sums_for_all_turns(self._scene.game)(formula)
            else:
                self._sums[formula] = _sum_of(formula, self._scene)
        total, constant = self._sums[formula]
        value = total.of(change)
        if not test.steps:
            return Limit(total, value, value)
        steps = [step - constant for step in test.steps]
        low = max((step + 1 for step in steps if step < value), default=-inf)
        high = min((step for step in steps if step >= value), default=inf)
        return Limit(total, low, high)


@per_game
def _sums_for_all_turns(game: Game) -> Callable[[Formula], tuple[Sum, int]]:
    """Return a cached `_sum_of`, for the formulas that are the same sum in every turn."""
    return cache(lambda formula: _sum_of(formula, Scene(game)))


def _sum_of(formula: Formula, scene: Scene) -> tuple[Sum, int]:
    """Return a formula as a sum and a constant."""
    constant: int = formula(scene._replace(subject=_Piece()))

    def weight(piece_of: Callable[[T], _Piece]) -> Callable[[T], int]:
        def added(item: T) -> int:
            try:
                return int(formula(scene._replace(subject=piece_of(item))) - constant)
            except RulekitError:  # the rule never gets this far with such an item, or the referee reports it
                return 0

        return memo(added, _CACHE_SIZE)

    of_copies: Callable[[tuple[Meld, ...]], int] = weight(lambda melds: _Piece(gone=melds))

    def changed(meld: Meld, earlier: int) -> int:
        return of_copies((meld,) * (earlier + 1)) - of_copies((meld,) * earlier)

    of_pairs: Callable[[tuple[Meld, Meld]], int] = weight(lambda pair: _Piece(gone=pair[:1], new=pair[1:]))
    made: Callable[[Meld], int] = weight(lambda meld: _Piece(new=(meld,)))

    def grown(old: Meld, new: Meld) -> int:
        return of_pairs((old, new)) - changed(old, 0) - made(new)

    # What is added to a meld, and the owner and age of a new one, depend on the old meld that it grew from.
    needs_origins = LYING in formula.uses and ("melds" in formula.uses or scene.game.rules.reads("added"))
    total = Sum(
        laid=weight(lambda tile: _Piece(placed=(tile,))) if formula.uses & OF_TILES else None,
        made=made if "melds" in formula.uses or needs_origins else None,
        changed=changed if "touched" in formula.uses else None,
        grown=grown if needs_origins else None,
    )
    return total, constant


@cache
def _copies_of(joker: Tile) -> Sum:
    """Return the sum that counts the laid jokers that stand for the same tile as this one."""
    return Sum(laid=lambda tile: 1 if tile == joker else 0)
