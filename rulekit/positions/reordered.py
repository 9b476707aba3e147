"""Says how melds were read that had to be put in order."""

from rulekit.base.errors import RulekitError
from rulekit.engine import ParsedPosition
from rulekit.rummy.melds import has_melds, shapes_of
from rulekit.tiles.tile import bare, lacks_jokers


def reorderings(position: ParsedPosition, key: str) -> list[str]:
    """Only a sequence has an order, and one of plain tiles means the same backwards."""
    game = position.game
    if not has_melds(game):
        return []
    try:
        written = position.written(key)
    except RulekitError:  # the referee reports it
        return []
    shapes, notes = shapes_of(game), []
    for tiles in written:
        meld = shapes.read(tiles)
        if not meld or meld == tiles or not shapes.kind_of(meld).is_sequence:
            continue
        is_as_written = list(map(bare, meld)) == list(map(bare, tiles))
        if not is_as_written and not (lacks_jokers(meld) and meld == tiles[::-1]):
            notes.append(f"{game.tileset.text(tiles)} is read as {shapes.text(meld)}")
    return notes
