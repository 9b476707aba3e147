"""A table that is being rearranged, in short typed moves. Nothing here is judged: the referee sees the end."""

import re

from attrs import evolve, frozen

from rulekit.base.errors import RulekitError, error
from rulekit.engine import Game, State
from rulekit.mechanics.shared.actions import lacking
from rulekit.tiles.tile import JOKER, Meld, Table, Tile, bare, face, is_wild, number, without

MOVES = {
    "lay": "lay TILES: a new meld from your rack, as in `lay r4 r5 r6` or `lay r4-6`",
    "add": "add TILES to N: add rack tiles to meld N, as in `add r7 to 3`",
    "split": "split N at TILE: cut meld N before that tile",
    "move": "move TILES from N to M: M may be `new`, or `rack` for a tile that you take back",
    "join": "join N M: make two melds one",
    "replace": "replace TILE [in N]: put a rack tile in a joker's place, and hold the joker",
}
BOARD_MOVES = {
    "lay": "lay TILES: put tiles on their pictures, as in `lay r1 r2 J=r3`, where a joker covers r3",
    "replace": "replace TILE: put a tile in the place of the joker that covers it, and hold the joker",
}
_N = r"\s*(?:meld\s*)?#?(\d{1,4}|new|rack)\b"
_FORMS = {
    "add": [rf"(?P<tiles>.+?)\s+(?:to|on){_N}", rf"(?:to)?{_N}:?\s+(?P<tiles>.+)", rf"(?P<tiles>.*[a-z*].*?)\s{_N}"],
    "split": [rf"{_N}\s+(?:at|before)?\s*(?P<tiles>.+)"],
    "move": [rf"(?P<tiles>.+?)(?:\s+from{_N})?\s+to{_N}", rf"(?P<tiles>.+?)\s{_N}\s{_N}"],
    "join": [rf"{_N}\s*(?:and|to|with|,)?{_N}"],
    "replace": [rf"(?P<tiles>.+?)(?:\s+in{_N})?"],
    "lay": [r"(?P<tiles>.+)"],
}


@frozen
class Draft:
    """A meld that is emptied keeps its place, so that the numbers on the screen stay true."""

    game: Game
    melds: Table
    hand: tuple[Tile, ...]

    @classmethod
    def of(cls, game: Game, state: State) -> "Draft":
        return cls(game, state.table, tuple(state.rack))

    @property
    def text(self) -> str:
        return " | ".join(self.game.tileset.text(meld) for meld in self.melds if meld)

    def after(self, verb: str, words: str) -> "Draft":
        matches = (re.fullmatch(form, words.strip(), re.I) for form in _FORMS[verb])
        if not (match := next(filter(None, matches), None)):
            raise error(f"write it as {MOVES[verb]}")
        text = match.groupdict().get("tiles", "")
        places = [
            group and group.lower()
            for at, group in enumerate(match.groups(), 1)
            if at != match.re.groupindex.get("tiles")
        ]
        if verb == "lay":
            draft = self
            for meld in self.game.notation.table(text):
                draft = draft._from_hand(meld)._onto("new", meld)
            return draft
        changed: Draft = getattr(self, f"_{verb}")(tuple(self.game.notation.tiles(text)), *places)
        return changed

    def _add(self, tiles: Meld, target: str) -> "Draft":
        return self._from_hand(tiles)._onto(target, tiles)

    def _split(self, tiles: Meld, source: str) -> "Draft":
        at = self._index(source)
        meld, tile = self.melds[at], self._within(at, tiles[:1])[0]
        cut = len(meld) - 1 - meld[::-1].index(tile)  # between twins
        return self._with(at, meld[:cut])._onto("new", meld[cut:])

    def _move(self, tiles: Meld, source: str | None, target: str) -> "Draft":
        holders = [at for at, meld in enumerate(self.melds) if not without(map(bare, tiles), map(bare, meld))]
        at = self._index(source) if source else self._only(holders, f"holds {self.game.tileset.text(tiles)}", "from N")
        return self._with(at, tuple(without(self.melds[at], self._within(at, tiles))))._onto(target, tiles)

    def _join(self, tiles: Meld, target: str, source: str) -> "Draft":
        at = self._index(source)
        return self._with(at, ())._onto(target, self.melds[at])

    def _replace(self, tiles: Meld, source: str | None) -> "Draft":
        """A joker that stands for that very tile or, failing that, for its number."""
        jokers = [(at, each) for at, meld in enumerate(self.melds) for each in meld if is_wild(each) and tiles]
        jokers = [(at, each) for at, each in jokers if not source or at == self._index(source)]
        fitting = [pair for pair in jokers if face(pair[1]) == tiles[0]]
        homes = dict(fitting or [pair for pair in jokers if number(pair[1]) == number(tiles[0])])
        if not homes and self.game.tileset.special_jokers:
            raise error("only a plain joker is replaced in this way", fix="Use add, and then move the joker.")
        at = self._only(list(homes), f"has a joker for {self.game.tileset.text(tiles)}", "in N")
        draft = self._from_hand(tiles)._with(at, tuple(without(self.melds[at], [homes[at]])))
        return draft._onto(str(at + 1), tiles)._onto("rack", (JOKER,))

    def _only(self, found: list[int], what: str, how: str) -> int:
        if len(found) != 1:
            raise error(f"more than one meld {what}: say which, with `{how}`" if found else f"no meld {what}")
        return found[0]

    def _index(self, place: str) -> int:
        if not place.isdigit() or not 1 <= int(place) <= len(self.melds):
            raise error(f"there is no meld {place}")
        return int(place) - 1

    def _within(self, at: int, tiles: Meld) -> list[Tile]:
        left, found = list(self.melds[at]), []
        for tile in tiles or (0,):
            if not (
                there := [each for each in left if each == tile] or [each for each in left if bare(each) == bare(tile)]
            ):
                raise error(f"meld {at + 1} does not hold {self.game.tileset.name(tile)}")
            left.remove(there[0])
            found.append(there[0])
        return found

    def _from_hand(self, tiles: Meld) -> "Draft":
        if why := lacking(self.game, list(self.hand), list(map(bare, tiles))):
            raise error(why)
        return evolve(self, hand=tuple(without(self.hand, map(bare, tiles))))

    def _onto(self, target: str, tiles: Meld) -> "Draft":
        if target == "rack":
            return evolve(self, hand=self.hand + tuple(map(bare, tiles)))
        if target == "new":
            return self._with(len(self.melds), tiles)
        at = self._index(target)
        return self._with(at, self.melds[at] + tiles)

    def _with(self, at: int, tiles: Meld) -> "Draft":
        """Jokers keep their values if that makes a meld, and else are read afresh."""
        game, table = self.game, self.game.table_role
        readings = [tiles, tuple(map(bare, tiles))] if tiles else []
        is_read_as_written = not set(tiles).isdisjoint(game.tileset.special_jokers)
        if is_read_as_written:  # what was added last may belong at the front
            readings += [each[-cut:] + each[:-cut] for each in readings for cut in range(1, len(each))]
        for reading in readings:
            try:
                read = table.read_table(game, (reading,))
            except RulekitError:
                continue
            if not game.table_faults(read):
                tiles = read[0]
                break
        else:
            if not is_read_as_written:
                tiles = tuple(sorted(tiles, key=lambda tile: number(tile) or JOKER))
        return evolve(self, melds=(*self.melds[:at], tiles, *self.melds[at + 1 :]))
