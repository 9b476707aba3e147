"""Turns tiles, tables and documents into the data that the page draws."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from attrs import fields, has

from rulekit.base.english import as_sentence
from rulekit.base.errors import Problem, RulekitError
from rulekit.documents.tile_colours import TILE, colour_of, faces_in
from rulekit.documents.tree import Bullet, OnPage, TileText
from rulekit.engine import Game, Refusal, Spaces
from rulekit.play.draft import Draft
from rulekit.tiles.cards import SIGNS
from rulekit.tiles.tile import HIDDEN, Tile, bare, face, is_numbered, is_pinned, number, suit
from rulekit.tiles.tileset import COLOURS

# Each suit has a shape, so that colour is never the only difference between two tiles.
_SHAPES = {"r": "●", "b": "■", "k": "▲", "o": "◆", "g": "✚", "y": "★", "p": "▼", "w": "○"}
_SUIT_WORDS = {letter: word for word, letter in COLOURS.items()} | {sign: word for word, sign in SIGNS.items()}
_JOKER_NAMES = ("J", "*")
_NUMBERED = re.compile(r"(?P<suit>[a-z])(?P<label>\d+)")
_CARD = re.compile(r"(?P<label>\w+)(?P<suit>[♠♥♦♣])")


def face_named(name: str, colour: str) -> dict[str, Any]:
    """Return how to draw the tile that has some name on the screen, such as `r5`, `J=r5` or `Q♥`."""
    printed, _, stands_for = name.partition("=")
    found = {"name": name, "label": printed, "mark": "", "colour": colour, "spoken": printed, "kind": "word"}
    if printed in _JOKER_NAMES:
        found |= {"label": "", "spoken": "joker", "kind": "joker"}
    elif match := _NUMBERED.fullmatch(printed.rstrip("*")) or _CARD.fullmatch(printed):
        mark = match["suit"]
        found |= {
            "label": match["label"],
            "mark": _SHAPES.get(mark, mark),
            "colour": colour or mark,
            "spoken": f"{_SUIT_WORDS.get(mark, mark)} {match['label']}",
            "kind": "wild" if stands_for or printed.endswith("*") else "plain",
        }
    if stands_for:
        pin = face_named(stands_for, "")
        found |= {"pin": pin["mark"] + pin["label"], "spoken": f"{found['spoken']} for {pin['spoken']}"}
    return found


def face_of(game: Game, tile: Tile) -> dict[str, Any]:
    """Return how to draw a tile of a game."""
    tileset = game.tileset.pictured
    if tile == HIDDEN:
        return face_named("?", "") | {"spoken": "hidden tile"}
    knows_its_tile = is_pinned(tile) and face(tile) in tileset.faces
    found = face_named(tileset.name(tile if knows_its_tile else bare(tile)), tileset.colour(tile))
    if tileset.is_wild(tile) and found["kind"] != "joker":
        found |= {"kind": "wild", "spoken": f"wild {found['spoken']}"}
    found["name"] = game.tileset.name(bare(tile))
    found["order"] = [suit(tile), number(tile)] if is_numbered(tile) else [99, 99]
    return found


def faces_of(game: Game, tiles: Iterable[Tile]) -> list[dict[str, Any]]:
    """Return how to draw a row of tiles. A joker among tiles of its own number shows no suit, as any may do."""
    faces = [face_of(game, tile) for tile in tiles]
    numbers = {each["label"] for each in faces if each["kind"] == "plain"}
    for each in faces:
        if len(numbers) == 1 and each.get("pin", "")[1:] in numbers:
            each["pin"] = each["pin"][1:]
            each["spoken"] = f"{each['spoken'].rpartition(' for ')[0]} for {each['pin']}"
    return faces


def prose(text: str) -> list[Any]:
    """Return a text in parts, with each tile that it names as a tile to draw."""
    parts: list[Any] = []
    end = 0
    for match in TILE.finditer(text):
        parts += [text[end : match.start()], face_named(match[0], colour_of(match))]
        end = match.end()
    return [part for part in (*parts, text[end:]) if part]


def draft_data(draft: Draft, earlier: Sequence[Sequence[Tile]] | None = None) -> dict[str, Any]:
    """Return a table and a rack. Each meld says why it is not valid, and whether it differs from an `earlier` table."""
    game = draft.game
    unmatched = [tuple(meld) for meld in earlier or ()]
    melds = []
    for meld in draft.melds:
        is_changed = earlier is not None and meld not in unmatched
        if meld in unmatched:
            unmatched.remove(meld)
        faults = game.table_faults((meld,)) if meld else []
        fault = as_sentence(faults[0]) if faults else ""
        melds.append({"tiles": faces_of(game, meld), "fault": fault, "changed": is_changed})
    return {"melds": melds, "rack": faces_of(game, draft.hand), "spaces": _spaces(draft, earlier)}


def _spaces(draft: Draft, earlier: Sequence[Sequence[Tile]] | None) -> list[dict[str, Any]] | None:
    """Return the rows of a board. Each space has its picture, and the place in the draft of the tile that covers it."""
    game = draft.game
    board = game.provider(Spaces)
    if not board:
        return None
    places = {face(tile): (row, at) for row, meld in enumerate(draft.melds) for at, tile in enumerate(meld)}
    old = {tile for meld in (draft.melds if earlier is None else earlier) for tile in meld}
    new = {face(tile) for meld in draft.melds for tile in meld if tile not in old}

    def space(tile: Tile) -> dict[str, Any]:
        return {"picture": face_of(game, tile), "covered": places.get(tile), "changed": tile in new}

    return [{"label": label, "spaces": list(map(space, row))} for label, row in board.rows_of_spaces(game)]


def marked_rows(draft: Draft, refusal: Refusal) -> list[int]:
    """Return the rows to mark for a refusal: the melds that it names, or else those that now hold their tiles."""
    named = [row for row, meld in enumerate(draft.melds) if meld in refusal.melds]
    at_fault = set(map(bare, refusal.tiles or [tile for meld in refusal.melds for tile in meld]))
    return named or [row for row, meld in enumerate(draft.melds) if not at_fault.isdisjoint(map(bare, meld))]


def rule_of(refusal: Refusal) -> dict[str, str]:
    return {"name": refusal.rule, "at": str(refusal.place), "line": refusal.place.text.strip()}


def document_data(value: object) -> Any:
    """Return a document, or a part of one, as data. Each block has its class's name as its `type`."""
    if isinstance(value, OnPage):
        return {"type": "OnPage", "blocks": document_data(value.blocks)}
    if isinstance(value, TileText):
        return {"type": "TileText", "melds": _melds_in(value.text)}
    kind = type(value)
    if has(kind):
        data = {each.name: document_data(getattr(value, each.name)) for each in fields(kind)}
        if isinstance(value, Bullet):
            data["sample"] = _melds_in(value.sample)
        return {"type": kind.__name__, **data}
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(map(document_data, value))
    return value


def _melds_in(text: str) -> list[list[dict[str, Any]]]:
    return [[face_named(name, colour) for name, colour in meld] for meld in faces_in(text)]


def message_of(failure: RulekitError) -> str:
    """Return an error's first problem in sentences, with its place."""
    problem = failure.problems[0]
    where = f"({problem.place})" if problem.place else ""
    return " ".join(filter(None, [as_sentence(problem.message), fix_of(problem), where]))


def fix_of(problem: Problem) -> str:
    """Return a problem's fix as a sentence, unless it tells the user what to type in a terminal."""
    is_for_terminal = "--" in problem.fix or problem.fix.startswith("Type ")
    return "" if is_for_terminal else as_sentence(problem.fix)
