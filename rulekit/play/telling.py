"""Describes a play as the moves of the terminal game. The old melds are numbered in order, and new ones follow them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, product
from typing import NamedTuple

from attrs import evolve

from rulekit.base.errors import RulekitError
from rulekit.engine import Game
from rulekit.play.draft import Draft
from rulekit.play.moves import NEW, RACK, Move
from rulekit.rummy.actions import TableChange
from rulekit.rummy.melds import has_melds, shapes_of
from rulekit.tiles.looks import looking_as_before, looks_of, with_looks, without_looks
from rulekit.tiles.tile import JOKER, Meld, Table, Tile, bare, difference, face, is_wild, jokers_in, number, without


def moves_of(game: Game, change: TableChange, rack: list[Tile]) -> Sequence[Move | TableChange]:
    """Return the moves that make a play. If it cannot be made by moves, return only the play itself."""
    draft = Draft(game, change.before, tuple(rack))
    moves: list[Move] = []
    if not has_melds(game):
        return _moves_without_melds(draft, change)
    if looks_of([*rack, *chain(*change.before)]):
        # Find the moves as if every wild number were a plain joker, and then give those tiles their names back.
        tables = tuple(map(without_looks, (*change.via, change.after)))
        plain_change = change.through(without_looks(change.before), tables)
        plain_rack = [int(tile) for tile in rack]
        return list(_with_looks(moves_of(game, plain_change, plain_rack), draft, change))
    for step in change.steps:
        made = _StepMoves(draft, step, pins=False)
        if made.has_corrected:  # it may take fewer moves to say at once what each joker stands for
            pinned = _StepMoves(draft, step, pins=True)
            if len(pinned.moves) < len(made.moves):
                made = pinned
        draft = made.draft
        moves += made.moves
    return moves


def _with_looks(moves: Iterable[Move | TableChange], draft: Draft, change: TableChange) -> Iterator[Move]:
    """Yield some moves with each joker named as it looks, in a game where some numbers are wild."""
    staying = without(looks_of(draft.hand), looks_of(change.as_seen[0]))
    for move in moves:
        assert isinstance(move, Move)
        if isinstance(move.source, int) and move.verb in ("move", "split"):
            looks = looks_of(draft.find_in_meld(move.source - 1, move.tiles))
        else:
            looks = without(looks_of(draft.hand), staying)
        melds = tuple(with_looks(meld, looks) for meld in move.melds)
        move = evolve(move, melds=melds, tiles=with_looks(move.tiles, looks))
        draft = draft.after(move)
        yield move


def table_as_told(game: Game, change: TableChange, moves: Iterable[Move], rack: list[Tile]) -> Table:
    """Return the table after a play, with each wild tile where the moves put it."""
    draft = Draft(game, change.before, tuple(rack))
    for move in moves:
        draft = draft.after(move)
    return looking_as_before(without_looks(change.after), draft.table, ())


def _moves_without_melds(draft: Draft, change: TableChange) -> Sequence[Move | TableChange]:
    """Return the moves of a play on a table without melds, where tiles are only laid or put in a joker's place."""
    game = draft.game
    gone, new = difference(sum(change.gone, ()), sum(change.new, ()))
    replacing = [face(joker) for joker in gone if is_wild(joker)]
    moves = [Move("replace", tiles=(tile,)) for tile in replacing]
    if laid := without(new, replacing):
        moves.append(Move("lay", melds=(tuple(laid),)))
    with suppress(RulekitError):
        for move in moves:
            draft = draft.after(move)
        if game.table_role.read_table(game, draft.table) == change.after:
            return moves
    return [change]


class _Part(NamedTuple):
    """Tiles that go together from one old meld to a new one."""

    source: int
    tiles: list[Tile]


class _Plan(NamedTuple):
    """Where the tiles of a new meld come from."""

    meld: Meld
    parts: list[_Part]
    from_hand: list[Tile]


def _plans(old_melds: dict[int, Meld], new_melds: list[Meld]) -> list[_Plan]:
    """Return a plan for each new meld. The largest parts are chosen first, so that few moves are needed."""
    left = {at: list(map(bare, meld)) for at, meld in old_melds.items()}
    plans = [_Plan(meld, [], list(map(bare, meld))) for meld in new_melds]
    while True:
        choices = []
        for at, plan in product(left, plans):
            if tiles := _shared(left[at], plan.from_hand):
                choices.append((_Part(at, tiles), plan))
        if not choices:
            return plans
        part, plan = max(choices, key=lambda choice: _priority(choice[0]))
        left[part.source] = without(left[part.source], part.tiles)
        plan.from_hand[:] = without(plan.from_hand, part.tiles)
        plan.parts.append(part)


def _priority(part: _Part) -> tuple[int, bool]:
    """Return a key that is highest for the largest part. A single joker ranks below any other single tile."""
    return len(part.tiles), part.tiles != [JOKER]


def _shared(tiles: list[Tile], others: list[Tile]) -> list[Tile]:
    return without(tiles, without(tiles, others))


class _StepMoves:
    """The moves of one step, made on a draft as a player would. With `pins`, they say what each joker stands for."""

    def __init__(self, draft: Draft, step: TableChange, pins: bool) -> None:
        self.draft = draft
        self.moves: list[Move] = []
        self.has_corrected = False
        self._pins = pins
        self._shapes = shapes_of(draft.game)

        plans = _plans(self._by_number(step.gone), step.new)
        homes = self._homes(plans)
        for plan, home in zip(plans, homes, strict=True):
            if home:
                self._replace_joker(plan, home, plans)
        in_order = sorted(zip(plans, homes, strict=True), key=lambda each: self._build_order(each[1]))
        built = {}
        for plan, home in in_order:
            place = self._build(plan, home)
            built[place] = plan.meld
        self._take_leftovers(built, step)
        for place, meld in built.items():
            self._correct(meld, place)

    def _by_number(self, melds: list[Meld]) -> dict[int, Meld]:
        """Return some melds of the draft, each under its number on the table."""
        found = {}
        left = list(melds)
        for at, meld in enumerate(self.draft.melds, 1):
            if meld in left:
                left.remove(meld)
                found[at] = meld
        return found

    def _meld(self, at: int) -> Meld:
        return self.draft.melds[at - 1]

    def _do(self, move: Move) -> None:
        self.draft = self.draft.after(move)
        self.moves.append(move)

    def _going_to(self, meld: Meld, tiles: list[Tile]) -> Meld:
        """Return tiles that go to a meld. With pins, each joker says what it will stand for there."""
        jokers = [tile for tile in meld if is_wild(tile)] if self._pins else []
        return tuple(jokers.pop() if tile == JOKER and jokers else tile for tile in tiles)

    def _homes(self, plans: list[_Plan]) -> list[_Part | None]:
        """Return each new meld's home, which is the part of it that stays where it lies.

        An old meld can be the home of only one new meld. If a run is split, its front stays.
        """

        def claim(part: _Part) -> tuple[int, bool]:
            is_front = part.tiles[0] == bare(self._meld(part.source)[0])
            return min(len(part.tiles), 3), is_front

        homes: list[_Part | None] = [None] * len(plans)
        parts = [(at, part) for at, plan in enumerate(plans) for part in plan.parts if min(part.tiles) != JOKER]
        for at, part in sorted(parts, key=lambda each: claim(each[1]), reverse=True):
            if not homes[at] and part.source not in [home.source for home in homes if home]:
                homes[at] = part
        return homes

    def _build_order(self, home: _Part | None) -> int:
        """Return a sort key by which a joker is replaced before it is moved, and a run is cut before it is added to."""
        if not home:
            return 1
        loses_a_joker = jokers_in(self._meld(home.source)) > home.tiles.count(JOKER)
        return 0 if loses_a_joker else 2

    def _replace_joker(self, plan: _Plan, home: _Part, plans: list[_Plan]) -> None:
        """Replace the joker of a home meld, if a rack tile takes its place. The joker is then in the hand."""
        old = self._meld(home.source)
        if jokers_in(old) != 1 or JOKER in home.tiles:
            return
        joker = max(old)
        fitting = self._shapes.stands_for(old, joker).intersection(plan.from_hand)
        tile = next((tile for tile in sorted(fitting) if number(tile) == number(joker)), None)
        if not tile:
            return
        self._do(Move("replace", tiles=(tile,), source=home.source))
        plan.from_hand.remove(tile)
        for other in plans:
            for part in other.parts:
                if part.source == home.source and JOKER in part.tiles:
                    part.tiles.remove(JOKER)
                    other.from_hand.append(JOKER)

    def _build(self, plan: _Plan, home: _Part | None) -> int:
        """Make the moves that build a planned meld, and return its number."""
        place = home.source if home else None
        for part in plan.parts:
            if part is not home and part.tiles:
                place = self._bring(part, place, plan.meld)
        if not place:
            self._do(Move("lay", melds=(self._shapes.as_written(plan.meld),)))
            return len(self.draft.melds)
        if plan.from_hand:
            self._do(Move("add", tiles=self._going_to(plan.meld, plan.from_hand), target=place))
        return place

    def _bring(self, part: _Part, place: int | None, meld: Meld) -> int:
        """Move a part to the meld with the number `place`, or begin a meld with it. Return that meld's number."""
        source = list(map(bare, self._meld(part.source)))
        is_whole = len(source) == len(part.tiles)
        if is_whole and not place:
            return part.source
        first = part.tiles[0]
        is_end = source[-len(part.tiles) :] == part.tiles and source.count(first) == 1
        if is_whole:
            self._do(Move("join", source=part.source, target=place))
        elif not place and is_end and len(part.tiles) > 1:
            self._do(Move("split", tiles=(first,), source=part.source))
        else:
            self._do(Move("move", tiles=self._going_to(meld, part.tiles), source=part.source, target=place or NEW))
        return place or len(self.draft.melds)

    def _take_leftovers(self, wanted: dict[int, Meld], step: TableChange) -> None:
        """Move to the rack the tiles that belong to no new meld."""
        if not step.taken:
            return
        untouched = without(step.after, step.new)
        for at, meld in enumerate(self.draft.melds, 1):
            if at not in wanted and meld in untouched:
                continue
            if tiles := without(map(bare, meld), map(bare, wanted.get(at, ()))):
                self._do(Move("move", tiles=tuple(tiles), source=at, target=RACK))

    def _correct(self, meld: Meld, place: int) -> None:
        """Lay some tiles of a meld again, if it has the right tiles but is read in another way."""
        jokers = tuple(filter(is_wild, meld))
        for tiles in filter(None, (jokers, meld)):
            move = Move("move", tiles=tiles, source=place, target=place)
            if self._meld(place) != meld and self.draft.after(move).melds[place - 1] == meld:
                self.has_corrected = True
                self._do(move)
