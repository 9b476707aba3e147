"""Tiles as HTML, for notebooks and reports. Each tile keeps its letter, so colour is never the only signal."""

import re
from collections.abc import Mapping
from html import escape

from rulekit.tiles.cards import SIGNS

_CARD = r"(?:10|[2-9AJQK])"
TILE = re.compile(
    rf"""(?<![\w./-])(?:
        J(?:=[a-z]\d{{1,2}}|[DCM])? | [a-z]\d{{1,2}}\*(?:=\w+)?  # the wild ones
        | (?P<suit>[a-z])\d{{1,2}}
        | (?P<red_card>{_CARD}[hd♥♦]) | (?P<black_card>{_CARD}[c♠♣])
    )(?![\w-]|\.\ [A-Z]\.)  # not an initial""",
    re.VERBOSE,
)
_TYPED_CARD = re.compile(rf"\b({_CARD})([shdc])\b")  # in a sentence, `As` and `9s` are no cards
_SIGN_OF = {name[0]: sign for name, sign in SIGNS.items()}
_INK = {"r": "#c1121f", "b": "#1d4ed8", "o": "#b45309", "g": "#15803d", "y": "#8a6d00", "p": "#7e22ce"}
_FACE = (
    "display:inline-block;min-width:1.7em;margin:1px;padding:.3em .15em;text-align:center;font:bold .9em sans-serif;"
    "background:#fdf6e3;border:1px solid #b8ad8f;border-radius:4px"
)


def colour_of(tile: re.Match[str]) -> str:
    """The letter of the colour in which a match of `TILE` is drawn; empty for a wild tile."""
    if tile["red_card"]:
        return "r"
    return "k" if tile["black_card"] else tile["suit"] or ""


def _ink(word: str) -> str:
    tile = TILE.fullmatch(word)
    return _INK.get(colour_of(tile) if tile else "", "#111")


def tiles_html(text: str) -> str:
    """Melds that have `|` between them."""

    def tile(word: str) -> str:
        word = _TYPED_CARD.sub(lambda card: card[1] + _SIGN_OF[card[2]], word)
        return f'<span style="{_FACE};color:{_ink(word)}">{escape(word)}</span>'

    melds = ("".join(map(tile, meld.split())) for meld in text.split("|"))
    return "".join(f'<span style="display:inline-block;margin:1px .7em 1px 0">{meld}</span>' for meld in melds if meld)


def position_html(position: Mapping[str, object]) -> str:
    def cell(value: object) -> str:
        if isinstance(value, str) and (TILE.search(value) or _TYPED_CARD.search(value)):
            return tiles_html(value)
        return escape({True: "yes", False: "no"}[value] if isinstance(value, bool) else str(value) or "empty")

    rows = (
        f'<tr><th style="text-align:left;padding-right:1em">{escape(key)}</th>'
        f'<td style="text-align:left">{cell(value)}</td></tr>'
        for key, value in position.items()
    )
    return f'<table class="position">{"".join(rows)}</table>'
