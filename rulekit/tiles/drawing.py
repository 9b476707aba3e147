"""Tiles as HTML, for notebooks and reports. Each tile keeps its letter, so colour is never the only signal."""

import re
from collections.abc import Mapping
from html import escape

TILE = re.compile(r"(?<![\w./-])(?:J(?:=[a-z]\d{1,2})?|(?P<suit>[a-z])\d{1,2})(?![\w-]|\. [A-Z]\.)")  # not an initial
_INK = {"r": "#c1121f", "b": "#1d4ed8", "o": "#b45309", "g": "#15803d", "y": "#8a6d00", "p": "#7e22ce"}
_FACE = (
    "display:inline-block;min-width:1.7em;margin:1px;padding:.3em .15em;text-align:center;font:bold .9em sans-serif;"
    "background:#fdf6e3;border:1px solid #b8ad8f;border-radius:4px"
)


def tiles_html(text: str) -> str:
    """Melds that have `|` between them."""

    def tile(word: str) -> str:
        ink = _INK.get(word[0], "#111") if TILE.fullmatch(word) else "#111"
        return f'<span style="{_FACE};color:{ink}">{escape(word)}</span>'

    melds = ("".join(map(tile, meld.split())) for meld in text.split("|"))
    return "".join(f'<span style="display:inline-block;margin:1px .7em 1px 0">{meld}</span>' for meld in melds if meld)


def position_html(position: Mapping[str, object]) -> str:
    def cell(value: object) -> str:
        if isinstance(value, str) and TILE.search(value):
            return tiles_html(value)
        return escape({True: "yes", False: "no"}[value] if isinstance(value, bool) else str(value) or "empty")

    rows = (
        f'<tr><th style="text-align:left;padding-right:1em">{escape(key)}</th>'
        f'<td style="text-align:left">{cell(value)}</td></tr>'
        for key, value in position.items()
    )
    return f'<table class="position">{"".join(rows)}</table>'
