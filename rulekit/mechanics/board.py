"""A board with a space for each tile, on which neighbouring spaces make sets.

The table holds a single tuple, with all the tiles on the board. A space is known by the tile that belongs on it, and a
joker is pinned to the space that it covers.
"""

from collections.abc import Collection, Iterator
from itertools import pairwise, product
from typing import NamedTuple

from attrs import evolve, frozen

from rulekit.base.english import listed
from rulekit.base.errors import Problem, error
from rulekit.engine import (
    Action,
    Candidate,
    Game,
    Invariants,
    Line,
    Offer,
    Prose,
    Refusal,
    Sentence,
    Spaces,
    State,
    Supplies,
    TableRole,
    Wish,
    per_game,
)
from rulekit.language.component import setting
from rulekit.language.values import Choice, Names, Number
from rulekit.rummy.actions import Play, refusal_if_lacking
from rulekit.tiles.tile import (
    JOKER,
    LETTERS,
    Meld,
    Table,
    Tile,
    bare,
    face,
    is_wild,
    jokers_in,
    number,
    numbered,
    suit,
    without,
)
from rulekit.tiles.tileset import TileSet

FULL = "board full"


class Grid(NamedTuple):
    """The layout of the board's spaces."""

    rows: list[Meld]
    strips: list[frozenset[Tile]]  # every stretch of a row or column that is long enough for a set
    neighbours: dict[Tile, list[Tile]]

    def sets(self, spaces: Collection[Tile]) -> list[frozenset[Tile]]:
        """Return the strips that lie wholly within these spaces."""
        covered = frozenset(spaces)
        return [strip for strip in self.strips if strip <= covered]


@per_game
def grid_of(game: Game) -> Grid:
    tiles = game.tileset
    set_min = game.mechanic(Board).set_min
    rows = [tuple(numbered(n, row) for n in range(1, tiles.numbers + 1)) for row in tiles.suit_by_name.values()]
    lines = [*rows, *zip(*rows, strict=True)]
    strips = [
        frozenset(line[start:end])
        for line in lines
        for start in range(len(line))
        for end in range(start + set_min, len(line) + 1)
    ]
    neighbours: dict[Tile, list[Tile]] = {space: [] for space in tiles.faces}
    for line in lines:
        for first, second in pairwise(line):
            neighbours.setdefault(first, []).append(second)
            neighbours.setdefault(second, []).append(first)
    return Grid(rows, strips, neighbours)


def tiles_by_space(table: Table) -> dict[Tile, Tile]:
    """Return the tile on each covered space."""
    return {face(tile): tile for part in table for tile in part}


def _table(tiles: Collection[Tile]) -> Table:
    return (tuple(sorted(tiles, key=lambda tile: (suit(tile), number(tile)))),) if tiles else ()


def _changes(play: Play) -> tuple[list[Tile], list[Tile]]:
    """Return the spaces that a play newly covers, and those whose joker it replaces."""
    before, after = tiles_by_space(play.before), tiles_by_space(play.after)
    fresh = [space for space in after if space not in before]
    replaced = [space for space in before if before[space] != space and after.get(space, 0) == space]
    return fresh, replaced


def stars_for(game: Game, play: Play) -> int:
    """Return the number of stars that a play wins."""
    grid = grid_of(game)
    fresh, replaced = _changes(play)
    in_sets = frozenset[Tile]().union(*grid.sets(tiles_by_space(play.before)))
    connected = [max(1, len(in_sets.intersection(grid.neighbours[space]))) for space in fresh]
    return len(replaced) + max(connected, default=0)


@frozen(kw_only=True)
class Board(TableRole, Invariants, Prose, Spaces, Supplies):
    name = "board"
    heading = "The board"
    actions = (Play,)

    pictures: tuple[str, ...] = setting(
        "board.rows", Names(8), "The rows of the board show these pictures, one for each suit, from top to bottom."
    )
    set_min: int = setting(
        "board.set-min", Number(2, 10), "A set needs at least this many covered spaces next to each other."
    )
    replaced: str = setting(
        "board.replaced-joker",
        Choice("new-set", "rack"),
        "A joker that is replaced by its own tile goes into a new set, or to your rack.",
    )

    def problems(self, game: Game) -> Iterator[Problem]:
        suits = len(game.tileset.suits)
        settings = game.rules.settings
        if len(self.pictures) != suits:
            place, other = game.rules.latest_first(self.places["board.rows"], settings["tiles.suits"].place)
            yield Problem(f"{len(self.pictures)} rows do not fit {suits} suits", place, "name one for each", (other,))
        if self.set_min > max(suits, game.tileset.numbers):
            yield Problem(f"no row or column has {self.set_min} spaces", self.places["board.set-min"], "lower it")

    def supply(self, tileset: TileSet) -> TileSet:
        return evolve(tileset, nicknames=self.pictures)

    def check(self, game: Game, state: State, action: Action) -> Refusal | None:
        if not isinstance(action, Play):
            return None
        if why := _misplaced(game, action.after):
            return self.refuse(self.name, why, tiles=action.placed)
        if refusal := refusal_if_lacking(self, game, state.rack, action.laid):
            return refusal
        before = tiles_by_space(action.before)
        after = tiles_by_space(action.after)
        fresh, replaced = _changes(action)
        if moved := [tile for space, tile in before.items() if after.get(space) not in (tile, space)]:
            why = f"{game.tileset.name(moved[0])} was on the board, and must stay where it is"
            return self.refuse(self.name, why, tiles=moved)
        if len(replaced) > 1:
            return self.refuse(self.name, "a turn replaces one joker at most", tiles=replaced)
        if replaced and self.replaced == "rack":
            why = "replacing a joker is the whole turn: the joker goes to the rack"
            return self.refuse("board.replaced-joker", why) if fresh else None
        if replaced and all(not is_wild(after[space]) for space in fresh):
            return self.refuse("board.replaced-joker", "a replaced joker must be used at once in a new set")
        if not fresh:
            return self.refuse(self.name, "a move lays at least one tile from the rack")
        grid = grid_of(game)
        sets = [strip for strip in grid.sets(after) if strip.issuperset(fresh)]
        if not sets:
            what = f"{self.set_min} or more covered spaces side by side in a row or a column"
            why = f"the tiles laid, {game.tileset.text(fresh)}, are not in one set: {what}"
            return self.refuse("board.set-min", why, tiles=fresh)
        if replaced and not _makes_new_set(grid, sets, before):
            return self.refuse("board.replaced-joker", "a replaced joker must make a new set, not add to an old one")
        return None

    def observe(self, game: Game, state: State, action: Action) -> None:
        if isinstance(action, Play) and len(tiles_by_space(state.table)) == len(game.tileset.faces):
            state.finish(FULL)

    def plays(self, game: Game, state: State, wish: Wish) -> Offer:
        rack = without(state.rack, wish.keep)
        board = tiles_by_space(state.table)
        tables = [*self._moves(game, board, rack), *self._moves_that_replace_a_joker(game, board, rack)]
        plays = [Play.between(state.table, table) for table in dict.fromkeys(tables)]
        found = []
        for play in plays:
            if not game.judge(state, play):
                stars = stars_for(game, play)
                tie_break = (play.tiles - 2 * play.jokers) / 100  # lay more tiles, but save the jokers
                found.append(Candidate((play,), worth=stars + tie_break, gain=stars))
        return Offer(tuple(sorted(found, key=lambda each: -each.worth)))

    def _moves(self, game: Game, board: dict[Tile, Tile], rack: list[Tile]) -> Iterator[Table]:
        """Yield the table after each way to fill the gaps of a strip from the rack."""
        jokers = rack.count(JOKER)
        fillable = {*board, *rack}
        for strip in grid_of(game).strips:
            if len(strip - fillable) > jokers:
                continue
            gaps = sorted(strip.difference(board))
            if not gaps:
                continue
            choices = [[tile for tile in (space, JOKER | space) if bare(tile) in rack] for space in gaps]
            for tiles in product(*choices):
                if jokers_in(tiles) <= jokers:
                    yield _table([*board.values(), *tiles])

    def _moves_that_replace_a_joker(self, game: Game, board: dict[Tile, Tile], rack: list[Tile]) -> Iterator[Table]:
        for space, tile in board.items():
            if is_wild(tile) and space in rack:
                new_board = {**board, space: space}
                if self.replaced == "rack":
                    yield _table(new_board.values())
                else:
                    yield from self._moves(game, new_board, [*without(rack, [space]), JOKER])

    def read_table(self, game: Game, written: Table) -> Table:
        tiles = [tile for part in written for tile in part]
        if JOKER in tiles:
            raise error("a joker on the board needs its space", fix="write it as in J=r3")
        return _table(tiles)

    def rows_of_spaces(self, game: Game) -> Iterator[tuple[str, Meld]]:
        return zip(self.pictures, grid_of(game).rows, strict=True)

    def show(self, game: Game, state: State) -> Iterator[str | Line]:
        board = tiles_by_space(state.table)
        width = max(map(len, self.pictures))
        yield " " * (width + 4) + "".join(f"{n:>4}  " for n in range(1, game.tileset.numbers + 1)).rstrip()
        for picture, row in self.rows_of_spaces(game):
            cells = [part for space in row for part in _cell(game, board.get(space))]
            yield f"{picture:>{width}} ({LETTERS[suit(row[0])]})", *cells

    def faults(self, game: Game, state: State) -> list[str]:
        why = _misplaced(game, state.table)
        return [why] if why else []

    def deal_faults(self, game: Game, state: State) -> Iterator[str]:
        board = tiles_by_space(state.table)
        if stray := set(board).difference(*grid_of(game).sets(board)):
            yield f"{game.tileset.text(sorted(stray))} lies on the board in no set"

    def sentences(self, game: Game) -> Iterator[Sentence]:
        rows = (f"{picture} ({name})" for picture, name in zip(self.pictures, game.tileset.suit_names, strict=True))
        yield self.say(f"The board has a picture for each tile. Its rows are {listed(rows, 'and')}.", "board.rows")
        yield self.say("A tile goes on its own picture, and a joker may go on any picture.")
        yield self.say(
            f"A set is {self.set_min} or more covered spaces side by side in a row or column.", "board.set-min"
        )
        yield self.say("Each move must make a new set or add to a set.")
        yield self.say(
            "All the tiles that you lay in one move must be in one set, which may include tiles already on the board.",
            ours=True,
        )
        then = (
            "and must then use the joker at once in a new set"
            if self.replaced == "new-set"
            else "and take the joker to your rack"
        )
        yield self.say(
            f"You may replace a joker with the tile whose picture it covers, {then}.", "board.replaced-joker"
        )
        yield self.say("The game ends when the board is full, even if players still have tiles.")
        yield self.say("A space with a joker on it counts as covered.", ours=True)


def _makes_new_set(grid: Grid, sets: list[frozenset[Tile]], before: Collection[Tile]) -> bool:
    """Return whether one of the sets, at its full length, holds no set that was there before."""
    whole = [strip for strip in sets if not any(strip < other for other in sets)]
    old = grid.sets(before)
    return any(not any(map(strip.issuperset, old)) for strip in whole)


def _misplaced(game: Game, table: Table) -> str:
    """Return why the tiles do not fit on the board, or an empty string if they do."""
    tiles = [tile for part in table for tile in part]
    if without_space := [tile for tile in tiles if tile < 0]:
        return f"{game.tileset.name(without_space[0])} has no space on the board"
    twice = without(map(face, tiles), tiles_by_space(table))
    return f"the space {game.tileset.name(twice[0])} is covered twice" if twice else ""


def _cell(game: Game, tile: Tile | None) -> Line:
    """Return the picture of one space, which is as wide with a tile as without one."""
    if tile is None:
        return ("   .  ",)
    name = game.tileset.name(bare(tile))
    left, _, right = f"{name:^3}".partition(name)
    return f" [{left}", (bare(tile),), f"{right}]"
