"""Says how melds were read that had to be put in order."""

from rulekit.base.errors import RulekitError
from rulekit.engine import Game
from rulekit.mechanics.melds import Melds, shapes_of
from rulekit.tiles.tile import bare, is_run, lacks_jokers, tiles_text


def reorderings(game: Game, table: str) -> list[str]:
    """A group has no order, and a run of real tiles means the same backwards."""
    if not game.has(Melds):
        return []
    try:
        written = game.notation.table(table)
    except RulekitError:  # the referee reports it
        return []
    shapes, notes = shapes_of(game), []
    for tiles in written:
        meld = shapes.read(tiles)
        if not meld or meld == tiles or not is_run(meld):
            continue
        is_as_written = list(map(bare, meld)) == list(map(bare, tiles))
        if not is_as_written and not (lacks_jokers(meld) and meld == tiles[::-1]):
            notes.append(f"{tiles_text(tiles)} is read as {shapes.text(meld)}")
    return notes
