"""The actions that a variant declares: `action NAME(tile) when CONDITION then EFFECT, ... "words"`."""

from collections.abc import Sequence
from functools import cache
from typing import ClassVar, Self

from attrs import frozen

from rulekit.base.errors import error
from rulekit.engine import END, Action, Game, State
from rulekit.language.component import Component
from rulekit.language.expressions import Vocabulary
from rulekit.language.syntax import Statement
from rulekit.language.variables import Scene, Type, Variable
from rulekit.mechanics.triggers.order import AgainEffect, KeepTurn
from rulekit.mechanics.triggers.trigger import Trigger, read_body
from rulekit.rummy.effects import fire, known_events
from rulekit.rummy.subjects import own_scope
from rulekit.tiles.looks import holds
from rulekit.tiles.tile import HIDDEN, Tile, bare, in_rack_order

MOST_FREE_ACTIONS = 20  # in one turn, so that every turn ends


@frozen
class OwnAction(Action):
    """An action that a variant declares. It comes first in a turn, and its effects are those of a trigger."""

    phase = ""
    names_a_tile: ClassVar[bool]

    tile: Tile | None = None

    @classmethod
    def read(cls, game: Game, state: State, argument: str) -> Self:
        if not cls.names_a_tile:
            return super().read(game, state, argument)
        return cls(bare(game.notation.tile(argument)))

    @classmethod
    def choices(cls, state: State) -> list[Self]:
        """Return each form of the action that the seat to move could try."""
        if not cls.names_a_tile:
            return [cls()]
        return [cls(tile) for tile in dict.fromkeys(in_rack_order(state.rack)) if tile != HIDDEN]

    def argument(self, game: Game) -> str:
        return game.tileset.name(self.tile) if self.tile else ""

    def summary(self, game: Game) -> str:
        """Return the verb alone, because the other players do not see the tile."""
        return self.verb

    def is_due(self, state: State) -> bool:
        return True  # `why_refused` gives a clearer reason if the action comes too late

    def apply(self, game: Game, state: State) -> str:
        fire(game, state, own_scope(self.verb), self)
        return state.phase if self.is_free else END


def tile_name(statement: Statement) -> str:
    """Return the name by which an action's rule calls its tile. It is empty if the action names none."""
    return statement.parts[0].word if statement.parts[0].kind == "action_tile" else ""


def action_kind(statement: Statement) -> type[OwnAction]:
    """Return the class of the action that a statement declares."""
    is_free = any((part.kind, part.word) == ("effect", AgainEffect.verb) for part in statement.parts)
    last = statement.parts[-1]
    words = statement.words or next((part.word for part in last.parts if part.kind == "text"), "")
    return _action_kind(statement.name, bool(tile_name(statement)), is_free, words)


@cache
def _action_kind(verb: str, names_a_tile: bool, is_free: bool, words: str) -> type[OwnAction]:
    meaning = words or f"an action of this game, which {'does not end' if is_free else 'takes'} your turn"
    usage = f"{verb} TILE: {meaning}" if names_a_tile else f"{verb}: {meaning}"
    return type(verb, (OwnAction,), {"verb": verb, "usage": usage, "is_free": is_free, "names_a_tile": names_a_tile})


def tile_variable(statement: Statement) -> Variable:
    name = tile_name(statement)
    return Variable(
        own_scope(statement.name), name, Type.TILE, "the tile", lambda s: s.subject.tile, declared_as="action"
    )


def read_action(statement: Statement, vocabulary: Vocabulary, mechanics: Sequence[type[Component]]) -> Trigger:
    """Return the trigger that holds an action's condition and effects."""
    verb = statement.name
    if verb in (*known_events(mechanics), "meld", "going-out"):
        raise error(f"`{verb}` has a meaning already", statement.place, f"choose another name, such as `{verb}-tile`")
    if "." in verb:
        raise error("the name of an action cannot contain a dot", statement.place, f"write `{verb.replace('.', '-')}`")
    tile = tile_name(statement)
    if tile and vocabulary.knows(statement.parts[0], "seat"):
        raise error(f"`{tile}` has a meaning already", statement.parts[0].place, f"write `{verb}(tile)`")

    parts = list(statement.parts[1:] if tile else statement.parts)
    condition, effects, words = read_body(statement, parts, vocabulary, (own_scope(verb), "seat"), mechanics)
    effects = tuple(KeepTurn() if isinstance(effect, AgainEffect) else effect for effect in effects)
    when = "at the start of a turn" if KeepTurn() in effects else "in place of a turn"
    with_tile = " with a tile of their rack" if tile else ""
    occasion = f'{when} a player may take the action "{verb}"{with_tile}'
    return Trigger("action", verb, own_scope(verb), condition, effects, words, statement.place, occasion)


def why_refused(game: Game, state: State, action: OwnAction, rule: Trigger) -> str:
    """Return why an action is illegal, or an empty string if it is legal."""
    if state.moves:
        return f"`{action.verb}` is allowed only at the start of a turn"
    if action.is_free and len(state.free_moves) >= MOST_FREE_ACTIONS:
        return f"a turn may have at most {MOST_FREE_ACTIONS} actions with `again`"
    if action.tile and not holds(state.rack, action.tile):
        return f"the rack does not hold {game.tileset.name(action.tile)}"
    if not rule.condition(Scene(game, state, state.seat, action)):
        return f"`{action.verb}` is allowed only if {rule.condition.in_words}"
    return ""
