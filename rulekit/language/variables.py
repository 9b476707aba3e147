"""The variables of expressions. Mechanics declare them, and the language knows only their types."""

from collections.abc import Callable
from enum import Enum
from typing import Any, NamedTuple

from attrs import field, frozen

LYING = "lying"  # the scope of the fields that a meld has only on the table, which do not follow from its tiles
EVERYWHERE = "deal"  # the scope of what is fixed for a whole deal, which every expression may use


class Type(Enum):
    """The type of an expression or of a variable."""

    NUMBER = "a number"
    TRUTH = "yes or no"
    SUIT = "a suit"
    TILE = "a tile"
    MELD = "a meld"
    TILES = "a list of tiles"
    MELDS = "a list of melds"


class Scene(NamedTuple):
    """What a formula is evaluated on: a seat in a game, and the tile, meld or action in question."""

    game: Any
    state: Any = None
    seat: int = 0
    subject: Any = None
    place: int = 1


@frozen
class Variable:
    """A name that an expression can read.

    `doc` is a phrase that can stand for the name in a sentence of the rule sheet. The variables of the scopes `tile`
    and `meld` are also the fields of each tile and meld in a loop.
    """

    scope: str
    name: str
    type: Type
    doc: str
    get: Callable[[Scene], Any]
    reads_rack: bool = field(default=False, kw_only=True)  # if so, its value is unknown without a rack
    declared_as: str = field(default="", kw_only=True)  # the words of the statement that declares it, if one does

    @property
    def is_built_in(self) -> bool:
        return not self.declared_as
