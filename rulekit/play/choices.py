"""The actions that a person may choose besides moving tiles. They are read from each action's `usage`.

A usage such as `steal SEAT: take a tile` names its argument in capitals, so any mechanic's action can be offered.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from attrs import frozen

from rulekit.base.errors import RulekitError
from rulekit.bots.options import timeout_verbs
from rulekit.engine import Action, Game, State
from rulekit.play.open_turn import OpenTurn
from rulekit.play.picture import mechanics_lines
from rulekit.rummy.actions import Pass, TableChange
from rulekit.rummy.house_rules import conditions_of
from rulekit.tiles.tile import HIDDEN, Tile, bare

_USAGE = re.compile(r"\S+?(?: (?P<optional>\[)?(?P<argument>[^:\]]+)\]?)?(?:: (?P<meaning>.*))?", re.S)
_SEAT = "SEAT"
_KNOWN_ARGUMENTS = ("", "TILE", "TILES", "N", _SEAT)


@frozen
class VerbChoice:
    """One verb, with the forms in which it can be taken now.

    `needs` is `rack-tile` if the person must name a tile of the rack, and `text` if the argument must be typed.
    """

    verb: str
    meaning: str
    forms: tuple[Action, ...] = ()
    needs: str = ""
    argument: str = ""  # as the usage names it

    @property
    def names_a_seat(self) -> bool:
        return self.argument == _SEAT


def named_actions(game: Game) -> list[type[Action]]:
    """Return the kinds of action that a person chooses by name, which are all but the plays and the timeouts."""
    timeouts = timeout_verbs(game)
    return [kind for kind in game.verbs.values() if not issubclass(kind, TableChange) and kind.verb not in timeouts]


def verb_choices(turn: OpenTurn) -> list[VerbChoice]:
    """Return what the person may do now. An action that a `forbid` refuses is offered too, so that they learn why."""
    game = turn.game
    choices = [_choice(turn, kind) for kind in named_actions(game)]
    found = [each for each in choices if each]
    # An action such as a discard passes by itself, so the pass then needs no choice of its own.
    if any(_ends_the_play(turn, game.verbs[each.verb]) for each in found) and _can_go_on_after_passing(turn):
        return [each for each in found if each.verb != Pass.verb]
    return found


def _read_usage(kind: type[Action]) -> tuple[str, bool, str]:
    """Return the name of an action's argument, whether that argument may be left out, and what the action means."""
    usage = _USAGE.fullmatch(kind.usage)
    if not usage:
        return "", False, ""
    return usage["argument"] or "", bool(usage["optional"]), usage["meaning"] or ""


def _choice(turn: OpenTurn, kind: type[Action]) -> VerbChoice | None:
    """Return how to offer one kind of action, or None if it cannot be taken now."""
    argument, is_optional, meaning = _read_usage(kind)
    if _ends_the_play(turn, kind) and argument == "TILE":
        return VerbChoice(kind.verb, meaning, needs="rack-tile")
    if turn.has_moved_tiles:
        return None
    if argument not in _KNOWN_ARGUMENTS:
        is_due = kind.phase in ("", turn.state.phase)
        return VerbChoice(kind.verb, meaning, needs="text", argument=argument) if is_due else None

    game, state = turn.game, turn.state
    values = _arguments(game, state, argument)
    if is_optional or not argument:
        values.insert(0, "")
    forms = tuple(_offered(game, state, kind, values))
    if not forms:
        return None
    if argument == "TILE" and not is_optional and not any(_takes_a_tile(form, state) for form in forms):
        return VerbChoice(kind.verb, meaning, needs="rack-tile")
    return VerbChoice(kind.verb, meaning, forms, argument=argument)


def _takes_a_tile(action: Action, state: State) -> bool:
    _, taken = action.shows(state)
    return bool(taken)


def _ends_the_play(turn: OpenTurn, kind: type[Action]) -> bool:
    """Return whether an action belongs to a phase after the play, so that choosing it also finishes the play."""
    phases = turn.game.phases
    is_playing = turn.state.phase == TableChange.phase
    return is_playing and kind.phase in phases[phases.index(TableChange.phase) + 1 :]


def _can_go_on_after_passing(turn: OpenTurn) -> bool:
    """Return whether some tile of the rack could be named after a pass. If none could, the pass must be offered."""
    game = turn.game
    if game.judge(turn.state, Pass()):
        return False
    later = game.after(turn.state, [Pass()])
    names = list(map(game.tileset.name, later.rack))
    kinds = [kind for kind in game.verbs.values() if _ends_the_play(turn, kind)]
    return any(not game.judge(later, form) for kind in kinds for form in _offered(game, later, kind, names))


def _arguments(game: Game, state: State, argument: str) -> list[str]:
    """Return the values that an argument could have, going by what the player can see."""
    lines = mechanics_lines(game, state.seen_by(state.seat))
    shown: list[Tile] = []
    for part in chain(*lines):
        if not isinstance(part, str):
            shown += part
    if argument == _SEAT:
        return [str(seat + 1) for seat in state.seats]
    if argument == "N":
        return [str(count) for count in range(1, max(1, len(shown)) + 1)]
    if argument:
        return [game.tileset.name(bare(tile)) for tile in (*shown, *state.rack) if tile != HIDDEN]
    return []


def _offered(game: Game, state: State, kind: type[Action], arguments: list[str]) -> Iterator[Action]:
    """Yield the action for each argument with which it is legal, or is refused only by a `forbid`."""
    forbids = {rule.place for rule in conditions_of(game, "forbid")}
    for argument in dict.fromkeys(arguments):
        with suppress(RulekitError):
            action = kind.read(game, state, argument)
            if action.is_due(state):
                refusal = game.judge(state, action)
                if not refusal or refusal.place in forbids:
                    yield action
