"""Moves tiles as a person does with a finger: some tiles are picked up, and are put down in one place."""

from attrs import evolve, frozen

from rulekit.base.errors import error
from rulekit.engine import Spaces
from rulekit.play.draft import Draft
from rulekit.tiles.tile import JOKER, Tile, WildTile, bare, face, is_numbered, is_wild

HAND, NEW_MELD = -1, -2  # rows besides the melds, which count from 0


@frozen
class Gesture:
    """One move of some tiles.

    Each tile is given by its row and its place in that row. The tiles are put down in that order, in the `target` row:
    before the tile at `place`, or else at its end. On a board they go to the `space` with that name.
    """

    tiles: tuple[tuple[int, int], ...] = ()
    target: int = NEW_MELD
    place: int | None = None
    space: str = ""


def after_gesture(draft: Draft, gesture: Gesture) -> Draft:
    """Return a draft with some tiles moved."""
    picked = list(dict.fromkeys(gesture.tiles))
    rest, tiles = picked_up(draft, picked)
    place = gesture.place
    if place is not None:  # the tiles that have left the row no longer count
        place -= len([at for row, at in picked if row == gesture.target and at < place])
    return put_down(rest, tiles, evolve(gesture, place=place))


def picked_up(draft: Draft, places: list[tuple[int, int]]) -> tuple[Draft, list[Tile]]:
    """Return a draft without the tiles at some places, and those tiles. A joker no longer stands for anything."""
    rows = {HAND: draft.hand, **dict(enumerate(draft.melds))}
    if not places or any(at not in range(len(rows.get(row, ()))) for row, at in places):
        raise error("those tiles are no longer there")
    for row in {row for row, _ in places}:
        left = tuple(tile for at, tile in enumerate(rows[row]) if (row, at) not in places)
        draft = evolve(draft, hand=left) if row == HAND else draft.with_row(row, left)
    return draft, [bare(rows[row][at]) for row, at in places]


def put_down(draft: Draft, tiles: list[Tile], gesture: Gesture) -> Draft:
    """Return a draft with further tiles at the place where a gesture ends."""
    if gesture.target == HAND:
        return evolve(draft, hand=_inserted(draft.hand, tiles, gesture.place))
    if draft.game.provider(Spaces):
        return _onto_spaces(draft, tiles, gesture.space)
    if gesture.target == NEW_MELD:
        return draft.with_row(len(draft.melds), tuple(tiles))
    if gesture.target not in range(len(draft.melds)):
        raise error("that meld is no longer there")
    return draft.with_row(gesture.target, _inserted(draft.melds[gesture.target], tiles, gesture.place))


def _inserted(row: tuple[Tile, ...], tiles: list[Tile], place: int | None) -> tuple[Tile, ...]:
    at = len(row) if place is None else max(0, place)
    return (*row[:at], *tiles, *row[at:])


def _onto_spaces(draft: Draft, tiles: list[Tile], space: str) -> Draft:
    """Put each numbered tile on its own space, and a joker on the named one. A joker that lay there is taken up."""
    game = draft.game
    covered = {face(tile): tile for row in draft.melds for tile in row}
    hand = list(draft.hand)
    for tile in tiles:
        if is_wild(tile):
            if not space:
                raise error("choose the space on which the joker goes")
            stands_for = JOKER | game.notation.tile(space)
            tile = WildTile(stands_for, tile.look) if isinstance(tile, WildTile) else stands_for
        elif not is_numbered(tile):
            raise error(f"{game.tileset.name(tile)} has no space on the board")
        if face(tile) in covered:
            if is_wild(tile) or not is_wild(covered[face(tile)]):
                raise error(f"the space {game.tileset.name(face(tile))} already has a tile on it")
            hand.append(bare(covered[face(tile)]))
        covered[face(tile)] = tile
    return evolve(draft, melds=game.table_role.read_table(game, (tuple(covered.values()),)), hand=tuple(hand))
