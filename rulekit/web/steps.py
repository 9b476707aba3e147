"""A play as a series of pictures, one for each move."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve

from rulekit.play.draft import Draft
from rulekit.play.moves import Move
from rulekit.play.telling import moves_of
from rulekit.rummy.actions import Play, TableChange
from rulekit.tiles.tile import Table, without
from rulekit.web.drawing import draft_data, prose


def steps_of(draft: Draft, moves: Sequence[Move], after: Table, lead_up: Sequence[str] = ()) -> list[dict[str, Any]]:
    """Return the picture before a play, and then the picture after each move, each with its words."""
    first = f"Begin with this: {', '.join(lead_up)}." if lead_up else "This is how the turn begins."
    steps = [{"words": prose(first), "picture": draft_data(draft)}]
    for move in moves:
        moved = draft.after(move)
        steps.append({"words": prose(move.in_words(draft.game)), "picture": draft_data(moved, draft.melds)})
        draft = moved
    if not moves:  # some plays cannot be told as simple moves
        play = Play.between(draft.table, after)
        moved = evolve(draft, melds=after, hand=(*without(draft.hand, play.laid), *play.taken))
        steps.append({"words": prose("Lay the table out like this."), "picture": draft_data(moved, draft.melds)})
    return steps


def steps_of_change(draft: Draft, change: TableChange) -> list[dict[str, Any]]:
    moves = moves_of(draft.game, change, list(draft.hand))
    return steps_of(draft, [move for move in moves if isinstance(move, Move)], change.after)
