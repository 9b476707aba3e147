"""The owner and the age of each meld on the table, and how many tiles a play adds to it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from attrs import frozen

from rulekit.base.english import counted
from rulekit.base.errors import error
from rulekit.engine import (
    Action,
    BaseMechanic,
    Game,
    Key,
    ParsedPosition,
    Position,
    Positions,
    Prose,
    Reactions,
    Sentence,
    Slot,
    State,
)
from rulekit.engine.position import whole_number
from rulekit.language.component import Component
from rulekit.language.syntax import Statement
from rulekit.language.variables import LYING, Scene, Type, Variable
from rulekit.rummy.actions import TableChange
from rulekit.rummy.growth import origins
from rulekit.rummy.melds import Ownership
from rulekit.rummy.teams import Teams, team_of
from rulekit.tiles.tile import Meld, Tile, without

_FIELDS = ("owner", "age", "team", "added")


class Claim(NamedTuple):
    """A meld, the seat that owns it, and the turn in which it was made."""

    meld: Meld
    owner: int
    turn: int


class _Claimed(tuple[Tile, ...]):
    """A meld that carries its claim, so that an expression can ask for its owner and age."""

    claim: Claim
    added: int  # the tiles that the play in question adds to it, if it only grows


_CLAIMS = Slot[tuple[Claim, ...]]("claims", ())


def _claims_to(game: Game, state: State, melds: Iterable[Meld]) -> list[Claim]:
    """Return the claim to each of the melds.

    Among equal melds, a player changes their own first, then a partner's, and otherwise the oldest.
    """

    def preference(claim: Claim) -> tuple[bool, bool, int]:
        return claim.owner != state.seat, team_of(game, claim.owner) != team_of(game, state.seat), claim.turn

    unclaimed = list(_CLAIMS.get(state))
    found = []
    for meld in melds:
        equal = [claim for claim in unclaimed if claim.meld == meld]
        if not equal:
            found.append(Claim(meld, state.seat, state.turn))
            continue
        if len(equal) > 1:
            equal.sort(key=preference)
        unclaimed.remove(equal[0])
        found.append(equal[0])
    return found


def _claimed(claim: Claim, added: int = 0) -> _Claimed:
    meld = _Claimed(claim.meld)
    meld.claim = claim
    meld.added = added
    return meld


def _new_melds(game: Game, state: State, gone: Sequence[Meld], new: Sequence[Meld]) -> list[_Claimed]:
    """Return the melds that a play makes or changes, with their claims."""
    old_claims = _claims_to(game, state, gone)
    found = []
    for meld, origin in origins(gone, new):
        if origin is None:
            found.append(_claimed(Claim(meld, state.seat, state.turn)))
        else:
            found.append(_claimed(old_claims[origin]._replace(meld=meld), len(meld) - len(gone[origin])))
    return found


def _table(scene: Scene) -> Sequence[Meld]:
    return [_claimed(claim) for claim in _claims_to(scene.game, scene.state, scene.state.table)]


def _touched(scene: Scene) -> Sequence[Meld]:
    gone: Sequence[Meld] = scene.subject.gone
    if not scene.state:
        return gone
    added = [0] * len(gone)
    if scene.game.rules.reads("added"):
        for meld, origin in origins(gone, scene.subject.new):
            if origin is not None:
                added[origin] = len(meld) - len(gone[origin])
    claims = _claims_to(scene.game, scene.state, gone)
    return [_claimed(claim, count) for claim, count in zip(claims, added, strict=True)]


def _made(scene: Scene) -> Sequence[Meld]:
    new: Sequence[Meld] = scene.subject.new
    return _new_melds(scene.game, scene.state, scene.subject.gone, new) if scene.state else new


def _number_per_meld(position: Position, key: str, melds: int, default: int) -> list[int]:
    """Return the number that a key gives for each meld. `all 2` gives 2 for every meld."""
    words = re.findall(r"[^\s,|]+", str(position.get(key, f"all {default}")))
    if len(words) == 2 and words[0].lower() == "all":
        words = words[1:] * melds
    numbers = [whole_number(word, key) for word in words]
    if len(numbers) != melds:
        message = f"`{key}` has {counted(len(numbers), 'number')}, but the table has {counted(melds, 'meld')}"
        raise error(message, fix="give one for each meld, in the table's order", key=key)
    return numbers


@frozen(kw_only=True)
class Owners(BaseMechanic, Ownership, Positions, Prose, Reactions):
    name = "owners"
    precedence = 75
    needs = ("melds",)
    heading = "Melds"
    declared_state = (_CLAIMS,)
    keys = {
        "owners": Key(
            "The seat that owns each meld, in the table's order, or `all 2`. By default, the player's own.",
            label="The seat that owns each meld",
        ),
        "ages": "How many turns ago each meld was made, or `all 2`. By default, a round or more.",
    }
    variables = (
        Variable(LYING, "owner", Type.NUMBER, "its owner", lambda s: s.subject.claim.owner + 1),
        Variable(LYING, "age", Type.NUMBER, "its age in turns", lambda s: s.state.turn - s.subject.claim.turn),
        Variable(LYING, "added", Type.NUMBER, "the number of tiles added to it", lambda s: s.subject.added),
    )

    @classmethod
    def is_implied_by(cls, statement: Statement) -> bool:
        return any(name.partition(".")[2] in _FIELDS or name == "owners" for name in statement.names())

    @classmethod
    def variables_with(cls, statements: Iterable[Statement], others: Iterable[type[Component]]) -> list[Variable]:
        found = list(cls.variables)
        if Teams in others:
            found.append(
                Variable(
                    LYING, "team", Type.NUMBER, "its owner's team", lambda s: team_of(s.game, s.subject.claim.owner) + 1
                )
            )
        if cls in others:  # These replace the variables of the `melds` mechanic, whose melds carry no claims.
            found += [
                Variable("play", "melds", Type.MELDS, "the melds made or changed", _made),
                Variable("play", "touched", Type.MELDS, "the old melds changed", _touched),
                Variable("seat", "table", Type.MELDS, "the table", _table),
            ]
        return found

    def melds_of(self, game: Game, state: State, seat: int) -> list[Meld]:
        return [claim.meld for claim in _claims_to(game, state, state.table) if claim.owner == seat]

    def after_action(self, game: Game, before: State, state: State, action: Action) -> None:
        if isinstance(action, TableChange):
            kept = without(_CLAIMS.get(before), _claims_to(game, before, action.gone))
            _CLAIMS.set(state, (*kept, *(meld.claim for meld in _new_melds(game, before, action.gone, action.new))))

    def arrange(self, game: Game, state: State, position: ParsedPosition) -> None:
        owners = _number_per_meld(position, "owners", len(state.table), state.seat + 1)
        ages = _number_per_meld(position, "ages", len(state.table), max(state.turn, len(state.racks)))
        gives_players = "players" in position or "others" in position
        seats = len(state.racks) if gives_players else game.rules["players"][-1]
        if unknown := [owner for owner in owners if not 1 <= owner <= seats]:
            raise error(f"no seat {unknown[0]} can own a meld", fix=f"the seats are 1 to {seats}", key="owners")
        claims = zip(state.table, owners, ages, strict=True)
        _CLAIMS.set(state, tuple(Claim(meld, owner - 1, state.turn - age) for meld, owner, age in claims))

    def note(self, game: Game, state: State, moves: tuple[Action, ...]) -> Position:
        claims = _claims_to(game, state, state.table)
        keys = {"owners": " ".join(str(claim.owner + 1) for claim in claims)}
        if game.rules.mentions("age"):
            keys["ages"] = " ".join(str(state.turn - claim.turn) for claim in claims)
        return keys if claims else {}

    def make_up(self, game: Game, random: Random, position: Position) -> Position:
        melds = len(game.notation.table(position["table"]))
        players = position["players"]

        def random_value(numbers: range) -> str:
            if random.random() < 0.5:
                return f"all {random.choice(numbers)}"
            return " ".join(str(random.choice(numbers)) for _ in range(melds))

        keys = {"owners": random_value(range(1, players + 1))}
        if game.rules.mentions("age"):
            keys["ages"] = random_value(range(1, 2 * players + 1))
        return keys if melds else {}

    def show(self, game: Game, state: State) -> Iterator[str]:
        claims = {at: claim for at, claim in enumerate(_claims_to(game, state, state.table), 1) if claim.meld}
        if claims and (game.rules.reads("owner") or game.rules.mentions("team")):
            yield "Owners: " + "   ".join(f"({at}) seat {claim.owner + 1}" for at, claim in claims.items())
        if claims and game.rules.mentions("age"):
            yield "Ages in turns: " + "   ".join(f"({at}) {state.turn - claim.turn}" for at, claim in claims.items())

    def sentences(self, game: Game) -> Iterator[Sentence]:
        rules = game.rules
        is_asked_for = any((each.kind, each.name) == ("use", self.name) for each in rules.statements)
        if is_asked_for or any(rules.reads(name, LYING) for name in ("owner", "age", "team")):
            yield self.say(
                "A meld belongs to whoever made it, even if others add tiles to it. If a player changes it in any "
                "other way, it counts as a new meld and belongs to that player."
            )
        if rules.reads("added", LYING):
            text = (
                "Tiles count as added to a meld only if that meld keeps all of its tiles, and is not joined to another."
            )
            yield self.say(text, small=True)
        if game.rules.mentions("age"):
            yield self.say("A meld's age is the number of turns since it was made.")
