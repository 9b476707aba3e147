"""The simple moves in which a person makes a play, and how they are typed."""

import re

from attrs import frozen

from rulekit.base.errors import error
from rulekit.engine import Game
from rulekit.tiles.tile import Table, Tile

Location = int | str  # the number of a meld, from 1, or else NEW or RACK
NEW, RACK = "new", "rack"

MOVES = {
    "lay": "lay TILES: lay a new meld from your rack, as in `lay r4 r5 r6` or `lay r4-6`",
    "add": "add TILES to N: add rack tiles to meld N, as in `add r7 to 3`",
    "split": "split N at TILE: cut meld N before that tile",
    "move": "move TILES from N to M: move tiles between melds; M may also be `new`, or `rack` to take them back",
    "join": "join N M: join two melds into one",
    "replace": "replace TILE [in N]: put a rack tile in a joker's place, and hold the joker",
}
BOARD_MOVES = {
    "lay": "lay TILES: put tiles on their pictures, as in `lay r1 r2 J=r3`, where a joker covers r3",
    "replace": "replace TILE: put a tile in the place of the joker that covers it, and hold the joker",
}
_LOCATION = r"\s*(?:meld\s*)?#?(?P<{}>\d{{1,4}}|new|rack)\b"
_SOURCE, _TARGET = _LOCATION.format("source"), _LOCATION.format("target")
_FORMS = {
    "add": [
        rf"(?P<tiles>.+?)\s+(?:to|on){_TARGET}",
        rf"(?:to)?{_TARGET}:?\s+(?P<tiles>.+)",
        rf"(?P<tiles>.*[a-z*].*?)\s{_TARGET}",
    ],
    "split": [rf"{_SOURCE}\s+(?:at|before)?\s*(?P<tiles>.+)"],
    "move": [rf"(?P<tiles>.+?)(?:\s+from{_SOURCE})?\s+to{_TARGET}", rf"(?P<tiles>.+?)\s{_SOURCE}\s{_TARGET}"],
    "join": [rf"{_TARGET}\s*(?:and|to|with|,)?{_SOURCE}"],
    "replace": [rf"(?P<tiles>.+?)(?:\s+in{_SOURCE})?"],
    "lay": [r"(?P<tiles>.+)"],
}


@frozen
class Move:
    """One move. `verb` is a key of `MOVES`, and says which of the other fields it has."""

    verb: str
    melds: Table = ()  # those of `lay`
    tiles: tuple[Tile, ...] = ()
    source: Location | None = None
    target: Location | None = None

    @classmethod
    def read(cls, game: Game, verb: str, words: str) -> "Move":
        """Return the move that a person has typed."""
        matches = (re.fullmatch(form, words.strip(), re.I) for form in _FORMS[verb])
        match = next(filter(None, matches), None)
        if not match:
            form, _, _ = MOVES[verb].partition(":")
            raise error(f"write this move as `{form}`", fix="Type help to see what each move does.")
        parts = match.groupdict()
        if verb == "lay":
            return cls(verb, melds=game.notation.table(parts["tiles"]))
        tiles = tuple(game.notation.tiles(parts.get("tiles", "")))
        return cls(verb, tiles=tiles, source=_location(parts.get("source")), target=_location(parts.get("target")))

    def text(self, game: Game) -> str:
        """Return the move as a person would type it."""
        tiles = game.tileset.text(self.tiles)
        match self.verb:
            case "lay":
                return f"lay {' | '.join(map(game.tileset.text, self.melds))}"
            case "add":
                return f"add {tiles} to {self.target}"
            case "split":
                return f"split {self.source} at {tiles}"
            case "join":
                return f"join {self.target} {self.source}"
            case "replace":
                return f"replace {tiles} in {self.source}" if self.source else f"replace {tiles}"
        origin = f" from {self.source}" if self.source else ""
        return f"move {tiles}{origin} to {self.target}"

    def in_words(self, game: Game) -> str:
        """Return the move as a sentence without meld numbers, for someone who watches it being made."""
        tiles = game.tileset.pictured.text(self.tiles)
        match self.verb:
            case "lay":
                return f"Lay {' and '.join(map(game.tileset.pictured.text, self.melds))} from the rack."
            case "add":
                return f"Add {tiles} from the rack."
            case "split":
                return f"Split a meld before {tiles}."
            case "join":
                return "Join two melds."
            case "replace":
                return f"Put {tiles} in the joker's place, and hold the joker."
        destination = {NEW: "a new meld", RACK: "the rack"}.get(str(self.target), "another meld")
        return f"Move {tiles} to {destination}."


def _location(word: str | None) -> Location | None:
    if word is None:
        return None
    return int(word) if word.isdecimal() else word.lower()
