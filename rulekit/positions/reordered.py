"""Notes on the melds whose tiles were written out of order."""

from rulekit.base.errors import RulekitError
from rulekit.engine import ParsedPosition
from rulekit.rummy.melds import has_melds, shapes_of
from rulekit.tiles.tile import bare, lacks_jokers


def reorderings(position: ParsedPosition, key: str) -> list[str]:
    """Return a note for each sequence that was read in another order. One without jokers may be written backwards."""
    game = position.game
    if not has_melds(game):
        return []
    try:
        written = position.written(key)
    except RulekitError:  # the referee reports it
        return []
    shapes = shapes_of(game)
    notes = []
    for tiles in written:
        meld = shapes.read(tiles)
        if not meld or meld == tiles or not shapes.kind_of(meld).is_sequence:
            continue
        is_as_written = list(map(bare, meld)) == list(map(bare, tiles))
        is_only_reversed = lacks_jokers(meld) and meld == tiles[::-1]
        if not is_as_written and not is_only_reversed:
            notes.append(f"{game.tileset.text(tiles)} is read as {shapes.text(meld)}")
    return notes
