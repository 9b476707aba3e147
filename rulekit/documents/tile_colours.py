"""Finds the tiles in prose and in the text of a position, so that they can be drawn in colour."""

import re
from collections.abc import Mapping

from rulekit.documents.tree import Facts, TileText
from rulekit.language.values import as_text
from rulekit.tiles.cards import SIGNS

_CARD = r"(?:10|[2-9AJQK])"
TILE = re.compile(
    rf"""(?<![\w./-])(?:
        J(?:=[a-z]\d{{1,2}}|[DCM])?(?![♥♦♠♣]) | [a-z]\d{{1,2}}\*(?:=\w+)?  # the wild ones
        | (?P<suit>[a-z])\d{{1,2}}
        | (?P<red_card>{_CARD}[hd♥♦]) | (?P<black_card>{_CARD}[c♠♣])
    )(?![\w-]|\.\ [A-Z]\.)  # not an initial""",
    re.VERBOSE,
)
_TYPED_CARD = re.compile(rf"\b({_CARD})([shdc])\b")  # not part of `TILE`, because `As` and `9s` are also words
_SIGN_OF = {name[0]: sign for name, sign in SIGNS.items()}


def colour_of(tile: re.Match[str]) -> str:
    """Return the letter of the colour in which a match of `TILE` is drawn. It is empty for a wild tile."""
    if tile["red_card"]:
        return "r"
    if tile["black_card"]:
        return "k"
    return tile["suit"] or ""


def faces_in(text: str) -> list[list[tuple[str, str]]]:
    """Return each meld of a text as its tiles, and each tile as its name and the letter of its colour."""

    def face(word: str) -> tuple[str, str]:
        name = _TYPED_CARD.sub(lambda card: card[1] + _SIGN_OF[card[2]], word)
        tile = TILE.fullmatch(name)
        return name, colour_of(tile) if tile else ""

    return [list(map(face, meld.split())) for meld in text.split("|") if meld.strip()]


def position_facts(position: Mapping[str, object]) -> Facts:
    """Return the keys of a position as a block of a document."""

    def value_of(value: object) -> str | TileText:
        if isinstance(value, str) and (TILE.search(value) or _TYPED_CARD.search(value)):
            return TileText(value)
        return as_text(value) or "empty"

    return Facts([(key, [value_of(value)]) for key, value in position.items()])
