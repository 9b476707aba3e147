"""A position: a moment of a deal, and perhaps a turn, as a person or a program gives it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import TYPE_CHECKING, Any

from rulekit.base.errors import error
from rulekit.language.values import TRUTHS
from rulekit.tiles.tile import Table, Tile

if TYPE_CHECKING:
    from rulekit.engine.game import Game

Position = Mapping[str, Any]  # each key's value as it is written

_ANSWERS = {**TRUTHS, "1": True, "1.0": True, "0": False, "0.0": False}
THEN = " then "  # between the tables of a turn in steps


def split_steps(text: str) -> list[str]:
    """Return the text of each table, from a text that has `then` between its tables."""
    return re.split(r"\bthen\b", text, flags=re.I) if "then" in text.lower() else [text]


def whole_number(text: object, what: str) -> int:
    """Return a typed value as a whole number, or raise an error that calls it `what`."""
    if type(text) is int and 0 <= text < 10**9:
        return text
    digits = re.sub(r"\.0+$", "", str(text).strip())  # in a column with an empty cell, 20 is saved as 20.0
    if not digits:
        raise error(f"give {what}", key=what)
    if not digits.isdecimal() or len(digits) > 9:
        raise error(f"{what} must be a whole number of 0 or more, not `{digits[:40]}`", key=what)
    return int(digits)


def yes_or_no(text: object, what: str) -> bool:
    """Return a typed value as a bool, or raise an error that calls it `what`."""
    word = str(text).strip().lower()
    if word not in _ANSWERS:
        raise error(f"`{what}` cannot be `{word[:40]}`", fix="write true or false", key=what)
    return _ANSWERS[word]


class ParsedPosition(dict[str, Any]):
    """A position whose tiles are parsed once, by the names that they have in one game.

    As a mapping it still holds the text of each key, so that a mechanic can read a key of its own in any way.
    """

    def __init__(self, game: Game, keys: Position) -> None:
        super().__init__(keys)
        self.game = game
        self._written: dict[str, Table] = {}
        self._tables: dict[str, tuple[Table, ...]] = {}

    def written(self, key: str) -> Table:
        """Return the tiles of a key in the rows in which they are written. A key that is not given has none."""
        if key not in self._written:
            self._written[key] = self.game.notation.table(self[key]) if key in self else ()
        return self._written[key]

    def tiles(self, key: str) -> tuple[Tile, ...]:
        """Return all the tiles of a key, however they are divided."""
        return tuple(chain(*self.written(key)))

    def tile(self, key: str) -> Tile:
        """Return the one tile of a key. It is an error if the key holds more or fewer."""
        return self.game.notation.only_tile(self.tiles(key))

    def number(self, key: str, default: int = 0) -> int:
        return whole_number(self.get(key, default), key)

    def tables(self, key: str) -> tuple[Table, ...]:
        """Return the tables of a key that may hold several, with `then` between them."""
        if key not in self._tables:
            texts = split_steps(self[key]) if key in self else []
            self._tables[key] = tuple(map(self.game.read_table, texts))
        return self._tables[key]

    @property
    def table(self) -> Table:
        """Return the table as the turn begins."""
        if "table" not in self._tables:
            self._tables["table"] = (self.game.table_role.read_table(self.game, self.written("table")),)
        return self._tables["table"][0]

    @property
    def steps(self) -> tuple[Table, ...]:
        """Return the table after each step of the turn. There are none if the position gives no `after`."""
        if "after" not in self:
            return ()
        return self.tables("via") + self.tables("after")

    def has_any(self, keys: Iterable[str]) -> bool:
        return not self.keys().isdisjoint(keys)

    def without(self, keys: Iterable[str]) -> ParsedPosition:
        kept = self.keys() - keys
        other = ParsedPosition(self.game, {key: text for key, text in self.items() if key in kept})
        other._written = {key: rows for key, rows in self._written.items() if key in kept}
        other._tables = {key: tables for key, tables in self._tables.items() if key in kept}
        return other

    def only(self, keys: Iterable[str]) -> ParsedPosition:
        return self.without(self.keys() - keys)

    def with_keys(self, keys: Position) -> ParsedPosition:
        other = self.without(keys)
        other.update(keys)
        return other

    def with_rack(self, tiles: Iterable[Tile]) -> ParsedPosition:
        rack = tuple(tiles)
        other = self.with_keys({"rack": self.game.tileset.text(rack)})
        other._written["rack"] = (rack,)
        return other

    def with_table(self, table: Table) -> ParsedPosition:
        other = self.with_keys({"table": self.game.table_text(table)})
        other._tables["table"] = (table,)
        return other

    def with_steps(self, tables: tuple[Table, ...]) -> ParsedPosition:
        """Return the position with a turn through these tables, all of which are then under the key `after`."""
        other = self.without(["via"]).with_keys({"after": THEN.join(map(self.game.table_text, tables))})
        other._tables["after"] = tables
        return other
