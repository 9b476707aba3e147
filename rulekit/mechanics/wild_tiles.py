"""Numbered tiles that play as jokers, as in `tiles.wild: number = 2`."""

import re
from collections.abc import Iterator
from itertools import chain
from random import Random

from attrs import frozen

from rulekit.base.english import counted, listed
from rulekit.base.errors import Problem, RulekitError, error, warning
from rulekit.engine import (
    Action,
    Advice,
    BaseMechanic,
    Candidate,
    Game,
    Line,
    MatchState,
    Naming,
    Offer,
    ParsedPosition,
    Position,
    Positions,
    Prose,
    Reactions,
    Refusal,
    Sentence,
    State,
    Supplies,
)
from rulekit.language.component import setting
from rulekit.language.expressions import Formula
from rulekit.language.syntax import Statement
from rulekit.language.values import Expression
from rulekit.language.variables import Scene, Type
from rulekit.rummy.actions import TableChange, why_lacking
from rulekit.rummy.discard_actions import Discard
from rulekit.rummy.matches import match_length
from rulekit.rummy.melds import has_melds
from rulekit.rummy.search import Search, Solve, SolverHints, SolverPlans
from rulekit.tiles.looks import holds, lacking, looking_as_before, looks_of, with_looks, without_looks
from rulekit.tiles.tile import JOKER, Table, Tile, WildTile, jokers_in, number, without
from rulekit.tiles.tileset import TileSet

_MOST_JOKERS = 16  # wild numbers and true jokers together
_DEALS_CHECKED = 50  # in a match of no fixed length


def _with_looks(change: TableChange, state: State) -> TableChange:
    """Return a change in which each joker has the look of a tile that the table or the rack holds."""
    tables = []
    table, rack = state.table, state.rack
    for written in (*change.via, change.after):
        following = looking_as_before(written, table, rack)
        rack = _rack_after(rack, table, following)
        table = following
        tables.append(table)
    return change.through(state.table, tuple(tables))


def _rack_after(rack: list[Tile], before: Table, after: Table) -> list[Tile]:
    """Return the wild tiles that a rack holds once a table has changed."""
    looks = without(looks_of([*rack, *chain(*before)]), looks_of(chain(*after)))
    return [WildTile(JOKER, look) for look in looks]


def _without_looks(change: TableChange) -> TableChange:
    if not looks_of(chain(*change.after)):
        return change
    return change.through(change.before, tuple(map(without_looks, (*change.via, change.after))))


@frozen(kw_only=True)
class WildTiles(BaseMechanic, Advice, Positions, Prose, Reactions, SolverHints, SolverPlans, Supplies):
    """The mechanic `wild-tiles`. To every other rule, a wild tile is a joker.

    This mechanic keeps track of each wild tile's look, which is the suit and number that are printed on it.
    """

    name = "wild-tiles"
    precedence = 9
    needs = ("tiles",)
    heading = "Jokers"

    is_wild: Formula = setting(
        "tiles.wild",
        Expression("tile", gives=Type.TRUTH, only=("number", "suit", "points")),
        "A numbered tile plays as a joker if this condition is true for it. It is still written with its own suit and "
        "number.",
        as_before="no",
    )

    @classmethod
    def is_implied_by(cls, statement: Statement) -> bool:
        return (statement.kind, statement.name) == ("setting", "tiles.wild")

    def _wilds(self, game: Game, deal_number: int) -> list[Tile]:
        state = State([], [], match=MatchState(deal_number=deal_number))
        return [tile for tile in game.tileset.faces if self.is_wild(Scene(game, state, subject=tile))]

    def supply_for_deal(self, game: Game) -> TileSet:
        if game.deal_number > 1 and (problem := self._too_many(game, game.deal_number)):
            raise RulekitError(problem)
        return game.tileset.with_wilds(self._wilds(game, game.deal_number))

    def _too_many(self, game: Game, deal_number: int) -> Problem | None:
        wilds = self._wilds(game, deal_number)
        jokers = game.tileset.with_wilds(wilds).jokers
        if jokers <= _MOST_JOKERS and len(wilds) < len(game.tileset.faces):
            return None
        when = f"in deal {deal_number}, " if deal_number > 1 else ""
        message = f"{when}{jokers} tiles would play as jokers, but the limit is {_MOST_JOKERS} and some must be plain"
        return Problem(message, self.places["tiles.wild"], "make fewer tiles wild, as in `number = 2`")

    def _deals(self, game: Game) -> range:
        """Return the numbers of the deals whose wild tiles are checked."""
        if not game.changes_with_deal:
            return range(1, 2)
        last = match_length(game) or _DEALS_CHECKED
        return range(1, last + 1)

    def problems(self, game: Game) -> Iterator[Problem]:
        here = self.places["tiles.wild"]
        if not has_melds(game):
            yield Problem("wild numbers need a table of melds", here, "remove it")
        for mechanic in game.providers(Naming):
            assert isinstance(mechanic, BaseMechanic)
            message = f"`{mechanic.name}` chooses the wild tile of each deal, and so cannot be used with `tiles.wild`"
            yield Problem(message, here, f"remove it, or `drop {mechanic.name}`")
        for deal_number in self._deals(game):
            if problem := self._too_many(game, deal_number):
                yield problem
                break

    def find_warnings(self, game: Game) -> Iterator[Problem]:
        if self.is_wild.text != "no" and not any(self._wilds(game, number) for number in self._deals(game)):
            yield warning("no tile is ever wild", self.places["tiles.wild"], "write it as in `tiles.wild: number = 2`")

    def check(self, game: Game, state: State, action: Action) -> Refusal | None:
        if isinstance(action, Discard) and not holds(state.rack, action.tile):
            return self._not_held(game, state, [action.tile])
        if not isinstance(action, TableChange) or not game.tileset.wilds:
            return None
        before = looks_of(chain(*state.table))
        new = [WildTile(JOKER, look) for look in without(looks_of(chain(*action.after)), before)]
        if missing := lacking(new, state.rack):
            return self._not_held(game, state, missing)
        left = without(before, looks_of(chain(*looking_as_before(action.after, state.table, state.rack))))
        if len(left) > jokers_in(action.taken):
            why = f"{game.tileset.text(map(game.tileset.as_played, left))} was on the table, and must end on it"
            return self.refuse("tiles.wild", why)
        return None

    def _not_held(self, game: Game, state: State, missing: list[Tile]) -> Refusal:
        return self.refuse("tiles.wild", why_lacking(game, state.rack, missing), tiles=missing)

    def after_action(self, game: Game, before: State, state: State, action: Action) -> None:
        if isinstance(action, TableChange) and game.tileset.wilds:
            state.table = _with_looks(action, before).after
            looks = looks_of(_rack_after(before.rack, before.table, state.table))
            state.racks[state.seat] = list(with_looks(map(int, state.rack), looks))

    def narrow(self, game: Game, state: State, search: Search) -> None:
        """Leave the looks out of the search, which may put any wild tile in any joker's place."""
        search.table = without_looks(search.table)
        search.rack = [int(tile) for tile in search.rack]
        is_legal = search.allows
        search.allows = lambda change: is_legal(_without_looks(change))

    def solve(self, game: Game, state: State, search: Search, solve: Solve) -> Offer:
        def with_their_looks(candidate: Candidate) -> Candidate:
            (change,) = candidate.actions
            assert isinstance(change, TableChange)
            return candidate._replace(actions=(_with_looks(_without_looks(change), state),))

        offer = solve(search)
        return offer._replace(candidates=tuple(map(with_their_looks, offer.candidates)))

    def weigh(self, game: Game, state: State, candidate: Candidate) -> Candidate:
        """Give the jokers their looks in a change of the table that was found without the solver."""
        first, *rest = candidate.actions
        if isinstance(first, TableChange) and game.tileset.wilds:
            return candidate._replace(actions=(_with_looks(first, state), *rest))
        return candidate

    def arrange(self, game: Game, state: State, position: ParsedPosition) -> None:
        tileset = game.tileset
        looks = looks_of(chain(*state.table, *state.racks, *state.zones.values(), state.pool))
        for look in dict.fromkeys(looks):
            most = tileset.true_jokers if look == JOKER else tileset.copies
            if looks.count(look) > most:
                copies = f"{looks.count(look)} copies of {tileset.name(look)}"
                what = counted(looks.count(look), "joker") if look == JOKER else copies
                raise error(f"the position holds {what}, but {game.rules.name} has only {most}")

    def make_up(self, game: Game, random: Random, position: Position) -> Position:
        """Usually replace the jokers of a made-up position with one wild number. Return the keys that change."""
        if not game.tileset.wilds or random.random() < 0.3:
            return {}
        joker = rf"(?<!\S){re.escape(game.tileset.name(JOKER))}(?![^\s=])"
        wild = game.tileset.name(random.choice(game.tileset.wilds))
        return {key: re.sub(joker, wild, position[key]) for key in ("table", "rack", "after") if key in position}

    def show(self, game: Game, state: State) -> Iterator[Line]:
        if game.tileset.wilds:
            yield "Wild: ", tuple(map(game.tileset.as_played, game.tileset.wilds))

    def sentences(self, game: Game) -> Iterator[Sentence]:
        if self.is_wild.text == "no":
            return
        same = "A wild tile is a joker in every way, wherever it lies."
        if self.is_wild.uses <= {"number", "points"} and game.tileset.wilds:
            numbers = listed((f"{each}s" for each in dict.fromkeys(map(number, game.tileset.wilds))), "and")
            yield self.say(f"All the {numbers} are wild. {same}", "tiles.wild")
        else:
            text = f"A tile is wild if {self.is_wild.in_words}. {same}"
            yield self.say(text, "tiles.wild")._replace(formulas=(self.is_wild,))
