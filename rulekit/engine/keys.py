"""The keys of a position: what each one means, and what it is for."""

from enum import Flag, auto
from functools import cache
from typing import Self

from rulekit.engine.mechanic import BaseMechanic
from rulekit.language.registry import installed


class Purpose(Flag):
    """What a key is for. Code that treats some keys alike asks for a purpose, and so needs no list of their names."""

    NONE = 0
    ACTION = auto()  # it says what the player does, so `solve` leaves it out
    LEAD_UP = auto()  # it says what the player does before the play
    QUESTION = auto()  # it gives `judge` something to answer, even if no action is named
    SCORES = auto()  # it is about a match, and can be answered without any tile
    RACK_TILE = auto()  # it names a tile that the rack holds
    SUPPLY = auto()  # it holds tiles that the player could take, of which `diff` may leave some out
    CIRCUMSTANCE = auto()  # it is about the player or the deal, and not about the table or the rack
    NAMES_TILES = auto()  # no tile of the position can be read without it
    EMPTY_SEATS = auto()  # it lists seats that hold no tiles, and which `others` therefore leaves out


class Key(str):
    """The sentence that explains a key, together with its purpose. A key with no purpose may use a plain `str`.

    A key that holds tiles is drawn in the examples of a rule sheet if it has a `label`. Any other key is written there
    under its label, or else under its name.
    """

    purpose: Purpose
    label: str

    def __new__(cls, meaning: str, purpose: Purpose = Purpose.NONE, label: str = "") -> Self:
        key = super().__new__(cls, meaning)
        key.purpose = purpose
        key.label = label
        return key


CORE_KEYS: dict[str, str] = {
    "table": "The melds on the table, with | between them.",
    "rack": "The player's tiles.",
    "after": Key(
        "The table at the end of the turn. For a turn in steps, each step's table, with `then` between them.",
        Purpose.ACTION,
    ),
    "via": "For a turn in steps, the table after each step except the last, if `after` gives only the last.",
    "opened": Key("`no` if the player has not opened yet.", Purpose.CIRCUMSTANCE),
    "unopened": "The opposite of `opened`.",
    "seat": Key("The player's seat, from 1. By default it is the first.", Purpose.CIRCUMSTANCE),
    "players": Key(
        "The number of players. By default, the fewest that the rules and the position allow.", Purpose.CIRCUMSTANCE
    ),
    "action": Key("An action other than a play, such as `draw` or `pass`.", Purpose.ACTION, "The player's action"),
    "pool": "How many tiles are left to draw as the turn begins. By default, all that the position does not show.",
    "others": "The other players' racks in seat order, with | between them. They are needed to score the deal.",
}


def installed_mechanics() -> list[type[BaseMechanic]]:
    return [each for each in installed().values() if issubclass(each, BaseMechanic)]


@cache
def mechanics_keys() -> dict[str, str]:
    """Return the keys that the installed mechanics add to a position."""
    return {name: key for mechanic in installed_mechanics() for name, key in mechanic.position_keys().items()}


@cache
def keys_for(purpose: Purpose) -> tuple[str, ...]:
    """Return the core keys and the installed mechanics' keys that have any of the given purposes."""
    keys = CORE_KEYS | mechanics_keys()
    return tuple(name for name, key in keys.items() if isinstance(key, Key) and key.purpose & purpose)


def turn_keys() -> tuple[str, ...]:
    """Return the keys that give `judge` a turn to judge. A mechanic's `act` may also make a turn from another key."""
    return keys_for(Purpose.ACTION | Purpose.QUESTION)
