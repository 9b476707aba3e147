"""A table that a person is rearranging, move by move. Nothing is judged here: the referee sees only the result."""

from attrs import evolve, frozen

from rulekit.base.errors import RulekitError, error
from rulekit.engine import Game, State
from rulekit.play.moves import NEW, RACK, Location, Move
from rulekit.rummy.actions import why_lacking
from rulekit.tiles.looks import could_be, lacking, take_out
from rulekit.tiles.tile import HIDDEN, JOKER, Meld, Table, Tile, bare, face, is_wild, number, without


@frozen
class Draft:
    """A table and a hand during a play.

    An emptied meld keeps its place, so that the numbers on the screen stay true.
    """

    game: Game
    melds: Table
    hand: tuple[Tile, ...]

    @classmethod
    def of(cls, game: Game, state: State) -> "Draft":
        return cls(game, state.table, tuple(state.rack))

    @property
    def table(self) -> Table:
        """Return the melds that are not empty."""
        return tuple(filter(None, self.melds))

    def after(self, move: Move) -> "Draft":
        match move.verb:
            case "lay":
                return self._lay(move.melds)
            case "add":
                return self._from_hand(move.tiles)._onto(move.target, move.tiles)
            case "split":
                return self._split(move.tiles, move.source)
            case "join":
                at = self._index(move.source)
                return self._with_meld(at, ())._onto(move.target, self.melds[at])
            case "replace":
                return self._replace(move.tiles, move.source)
        return self._move(move.tiles, move.source, move.target)

    def _lay(self, melds: Table) -> "Draft":
        draft = self
        for meld in melds:
            draft = draft._from_hand(meld)._onto(NEW, meld)
        return draft

    def _split(self, tiles: Meld, source: Location | None) -> "Draft":
        at = self._index(source)
        meld = self.melds[at]
        tile = self.find_in_meld(at, tiles[:1])[0]
        cut = len(meld) - 1 - meld[::-1].index(tile)  # of two equal tiles, cut before the second
        return self._with_meld(at, meld[:cut])._onto(NEW, meld[cut:])

    def _move(self, tiles: Meld, source: Location | None, target: Location | None) -> "Draft":
        if source is None:
            holders = [at for at, meld in enumerate(self.melds) if not lacking(map(bare, tiles), map(bare, meld))]
            at = self._only_meld(holders, f"holds {self.game.tileset.text(tiles)}", "from N")
        else:
            at = self._index(source)
        left = list(self.melds[at])
        for tile in self.find_in_meld(at, tiles):
            take_out(left, tile)
        return self._with_meld(at, tuple(left))._onto(target, tiles)

    def _replace(self, tiles: Meld, source: Location | None) -> "Draft":
        """Replace a joker that stands for a given tile or, failing that, one that stands for the tile's number."""
        jokers = self._jokers_for(tiles[0], source) if tiles else {}
        if not jokers and self.game.tileset.special_jokers:
            raise error(
                "`replace` works only on a plain joker", fix="Add the tile to the meld, and then move the joker."
            )
        at = self._only_meld(list(jokers), f"has a joker for {self.game.tileset.text(tiles)}", "in N")
        draft = self._from_hand(tiles)._with_meld(at, tuple(without(self.melds[at], [jokers[at]])))
        return draft._onto(at + 1, tiles)._onto(RACK, (jokers[at],))

    def _jokers_for(self, tile: Tile, source: Location | None) -> dict[int, Tile]:
        """Return the jokers that a tile could replace, each under the index of its meld."""
        jokers = [(at, each) for at, meld in enumerate(self.melds) for each in meld if is_wild(each)]
        if source is not None:
            jokers = [(at, joker) for at, joker in jokers if at == self._index(source)]
        exact = {at: joker for at, joker in jokers if face(joker) == tile}
        return exact or {at: joker for at, joker in jokers if number(joker) == number(tile)}

    def _only_meld(self, found: list[int], what: str, how: str) -> int:
        """Return the one index that was found. Raise an error if there is none, or more than one."""
        if not found:
            raise error(f"no meld {what}")
        if len(found) > 1:
            raise error(f"more than one meld {what}: say which, with `{how}`")
        return found[0]

    def _index(self, location: Location | None) -> int:
        if not isinstance(location, int) or not 1 <= location <= len(self.melds):
            raise error(f"there is no meld {location}")
        return location - 1

    def find_in_meld(self, at: int, tiles: Meld) -> list[Tile]:
        """Return some tiles as they lie in a meld, where a joker may be pinned. Raise an error if one is missing."""
        left = list(self.melds[at])
        found = []
        for tile in tiles or (HIDDEN,):  # no meld holds a hidden tile, so naming no tile is an error
            exact = [each for each in left if could_be(each, tile)]
            there = exact or [each for each in left if could_be(bare(each), bare(tile))]
            if not there:
                raise error(f"meld {at + 1} does not hold {self.game.tileset.name(tile)}")
            found.append(take_out(left, there[0]))
        return found

    def _from_hand(self, tiles: Meld) -> "Draft":
        if missing := lacking(map(bare, tiles), self.hand):
            raise error(why_lacking(self.game, self.hand, missing))
        hand = list(self.hand)
        for tile in tiles:
            take_out(hand, bare(tile))
        return evolve(self, hand=tuple(hand))

    def _onto(self, target: Location | None, tiles: Meld) -> "Draft":
        if target == RACK:
            return evolve(self, hand=self.hand + tuple(map(bare, tiles)))
        if target == NEW:
            return self._with_meld(len(self.melds), tiles)
        at = self._index(target)
        return self._with_meld(at, self.melds[at] + tiles)

    def with_row(self, at: int, tiles: Meld) -> "Draft":
        """Return this draft with some tiles in place of a meld. They keep their order, unless another makes a meld."""
        return self._with(at, self._as_meld(tiles) or tuple(map(bare, tiles)))

    def _with_meld(self, at: int, tiles: Meld) -> "Draft":
        """Return this draft with some tiles in place of a meld. If they make no meld, they are sorted by number."""
        unfinished = tiles
        if not self._is_read_as_written(tiles):
            unfinished = tuple(sorted(tiles, key=lambda tile: number(tile) or JOKER))
        return self._with(at, self._as_meld(tiles) or unfinished)

    def _with(self, at: int, meld: Meld) -> "Draft":
        return evolve(self, melds=(*self.melds[:at], meld, *self.melds[at + 1 :]))

    def _is_read_as_written(self, tiles: Meld) -> bool:
        """Return whether some tiles include a special joker, whose meaning depends on their order."""
        return not set(tiles).isdisjoint(self.game.tileset.special_jokers)

    def _as_meld(self, tiles: Meld) -> Meld | None:
        """Return some tiles as a valid meld if they make one. Pinned jokers are read afresh only if they must be."""
        if not tiles:
            return None
        game = self.game
        readings = [tiles, tuple(map(bare, tiles))]
        if self._is_read_as_written(tiles):  # what was added last may belong at the front
            rotations = [each[-cut:] + each[:-cut] for each in readings for cut in range(1, len(each))]
            readings += rotations
        for reading in readings:
            try:
                table = game.table_role.read_table(game, (reading,))
            except RulekitError:
                continue
            if not game.table_faults(table):
                return table[0]
        return None
