"""A position as tiles that a person can move. Nothing here is judged, so the melds need not be valid."""

from random import Random
from typing import cast

from rulekit.engine import Game, Naming, Position, Positions
from rulekit.engine.game import overrides
from rulekit.engine.position import split_steps
from rulekit.play.draft import Draft
from rulekit.tiles.looks import lacking
from rulekit.tiles.tile import bare


def naming_keys(game: Game, position: Position | None = None) -> dict[str, str]:
    """Return sample values for the keys without which no tile of a game can be read, such as its wild tile."""
    keys: dict[str, str] = {}
    for mechanic in game.mechanics:
        if overrides(mechanic, Naming.names_by):
            made_up = cast(Positions, mechanic).make_up(game, Random(0), position or {})
            keys |= {key: str(value) for key, value in made_up.items()}
    return keys


def draft_before(game: Game, position: Position) -> Draft:
    """Return the table and the rack as the turn begins."""
    hand = tuple(map(bare, game.notation.tiles(position.get("rack", ""))))
    return Draft(game, game.read_table(position.get("table", "")), hand)


def draft_after(game: Game, position: Position) -> Draft:
    """Return the table and the rack as the turn leaves them."""
    before = draft_before(game, position)
    if "after" not in position:
        return before
    table = game.read_table(split_steps(position["after"])[-1])
    all_tiles = [bare(tile) for row in (*before.melds, before.hand) for tile in row]
    return Draft(game, table, tuple(lacking(all_tiles, (bare(tile) for meld in table for tile in meld))))
