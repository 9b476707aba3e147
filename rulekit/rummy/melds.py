"""A table of melds."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Protocol

from attrs import frozen

from rulekit.base.english import counted, with_article
from rulekit.base.errors import Problem, warning
from rulekit.engine import (
    Action,
    BaseMechanic,
    Game,
    Invariants,
    Line,
    Offer,
    Prose,
    Refusal,
    Sentence,
    State,
    TableRole,
    Wish,
    per_game,
    spaced,
)
from rulekit.engine.game import overrides
from rulekit.language.component import Component, setting
from rulekit.language.expressions import Vocabulary
from rulekit.language.syntax import Statement
from rulekit.language.values import Choice, Number
from rulekit.language.variables import Scene, Type, Variable
from rulekit.rummy.actions import Play, TableChange, refusal_if_lacking
from rulekit.rummy.meld_kinds import USAGE, MeldMechanic, MeldStatement, problems_of, read_statement
from rulekit.rummy.search import SMALL_MOVE, Search, SolverHints, grows, run_search
from rulekit.tiles.kinds import MeldKind
from rulekit.tiles.kinds.groups import Group
from rulekit.tiles.kinds.runs import Run
from rulekit.tiles.looks import looks_of, with_looks
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.special.kinds import special_kinds
from rulekit.tiles.tile import JOKER, Meld, Table, Tile, without
from rulekit.tiles.tileset import TileSet

_shapes = lru_cache(64)(Shapes)  # games with the same kinds of meld share one `Shapes`, and so its caches


class Keeping(Protocol):
    """The protocol of a mechanic that lets a play take tiles from the table to the rack."""

    def lets_keep(self, tiles: list[Tile]) -> bool:
        """Return whether a play may take such tiles from the table to the rack. The mechanic's `check` says when."""
        return False


class JokersAlone(Protocol):
    """The protocol of a mechanic that lets jokers make a meld with no other tile."""

    def kind_of_jokers(self) -> str:
        """Return the name of a kind of meld that jokers can make with no other tile, or an empty string."""
        return ""


class Ownership(Protocol):
    """The protocol of a mechanic that says whose each meld on the table is."""

    def melds_of(self, game: Game, state: State, seat: int) -> list[Meld]:
        """Return the melds on the table that belong to a seat."""


def has_melds(game: Game) -> bool:
    """Return whether a variant's table is made of melds, and is not a board or some other layout."""
    return isinstance(game.table_role, Melds)


@per_game
def shapes_of(game: Game) -> Shapes:
    """Return all the kinds of meld that a variant has."""
    melds = game.mechanic(Melds)
    tileset = game.tileset
    run, group = melds.run(tileset), melds.group(tileset)
    added = tuple(each.kind(tileset) for each in _added_kinds(game))
    special = special_kinds(tileset, run, group) if tileset.special_jokers else ()
    names = [kind_of_jokers() for kind_of_jokers in game.each(JokersAlone.kind_of_jokers)]
    of_jokers = next((kind for kind in added if kind.name in names), None)
    return _shapes(tileset, run, group, added + special, of_jokers)


def shapes_without(shapes: Shapes, kinds: Iterable[MeldKind]) -> Shapes:
    """Return the shapes without some of their added kinds, for a search that has no use for those."""
    added = tuple(without(shapes.added, kinds))
    of_jokers = shapes.of_jokers if shapes.of_jokers in added else None
    return _shapes(shapes.tileset, shapes.run, shapes.group, added, of_jokers)


def _added_kinds(game: Game) -> list[MeldStatement | MeldMechanic]:
    """Return the statements and the mechanics that each add a kind of meld."""
    return [*game.mechanic(Melds).clauses, *(each for each in game.mechanics if isinstance(each, MeldMechanic))]


def kind_variable(name: str) -> Variable:
    """Return the variable that says whether a meld is of the kind with this name."""

    def is_of_kind(scene: Scene) -> bool:
        return shapes_of(scene.game).kind_of(scene.subject).name == name

    return Variable("meld", name, Type.TRUTH, f"it is {with_article(name)}", is_of_kind)


@per_game
def _all_give_hints(game: Game) -> bool:
    """Return whether every other mechanic that may refuse a play also tells the solver what it refuses."""
    refusing = [each for each in game.mechanics if overrides(each, BaseMechanic.check) and not isinstance(each, Melds)]
    return all(overrides(each, SolverHints.narrow) for each in refusing)


def search_for(game: Game, state: State, wish: Wish, kind: type[TableChange] = Play) -> Search:
    """Return the search for a seat's best change to the table, narrowed by every mechanic."""
    rearrange = game.mechanic(Melds).rearrange if kind is Play else "free"
    if rearrange == "free" and not wish.rearrange:
        rearrange = "extend"
    shapes = shapes_of(game)
    rack = without(state.rack, wish.keep)
    if not shapes.meldable.issuperset(rack):  # this is rare, and the test is much quicker than the list
        rack = [tile for tile in rack if tile in shapes.meldable]
    has_all_hints = _all_give_hints(game)
    search = Search(
        shapes,
        state.table,
        rack,
        wish.goal,
        wish.tidy,
        rearrange,
        kind,
        lambda change: not game.judge(state, change),
        plain=has_all_hints,
        minds_old_melds=not has_all_hints,
        effort=wish.effort,
    )
    if wish.changes is not None:
        search.change_at_most(wish.changes)
    if kind is Play:
        search.reach = wish.reach
    elif wish.reach is not None:
        search.change_at_most(SMALL_MOVE)
    for narrow in game.each(SolverHints.narrow):
        narrow(game, state, search)
    return search


@frozen(kw_only=True)
class Melds(TableRole, Invariants, Prose):
    name = "melds"
    heading = "Melds"
    grammar = """
        meld: "meld" NAME fields
        %extend statement: meld
    """
    statements = {"meld": USAGE}
    droppable = (Run.name, Group.name)
    actions = (Play,)
    variables = (
        kind_variable(Run.name),
        kind_variable(Group.name),
        Variable("meld", "meld", Type.MELD, "the meld", lambda s: s.subject),
        Variable("play", "melds", Type.MELDS, "the melds made or changed", lambda s: s.subject.new),
        Variable("play", "touched", Type.MELDS, "the old melds changed", lambda s: s.subject.gone),
        Variable("seat", "table", Type.MELDS, "the table", lambda s: s.state.table),
    )

    run_min: int = setting("run.min", Number(2, 10), "A run needs at least this many tiles.")
    wrap: str = setting(
        "run.wrap",
        Choice("no", "high", "around"),
        "This says whether a run may go past the highest number: not at all (no), only to end on a 1, as in 12 13 1 "
        "(high), or further, as in 13 1 2 (around).",
    )
    group_min: int = setting(
        "group.min", Number(2, 10), "A group needs at least this many tiles. It can hold at most one tile of each suit."
    )
    rearrange: str = setting(
        "table.rearrange",
        Choice("free", "extend", "none"),
        "You may rearrange the melds on the table (free), only add tiles to them (extend), or not change them at all "
        "(none).",
    )

    @classmethod
    def variables_with(cls, statements: Iterable[Statement], others: Iterable[type[Component]]) -> list[Variable]:
        names = [each.name for each in statements] + [each.name for each in others if issubclass(each, MeldMechanic)]
        return [*cls.variables, *map(kind_variable, names)]

    @classmethod
    def clause(cls, statement: Statement, vocabulary: Vocabulary, others: Iterable[type[Component]]) -> MeldStatement:
        return read_statement(statement, vocabulary)

    def run(self, tileset: TileSet) -> Run | None:
        return None if Run.name in self.dropped else Run(tileset.suits, tileset.numbers, self.run_min, self.wrap)

    def group(self, tileset: TileSet) -> Group | None:
        return None if Group.name in self.dropped else Group(tileset.suits, tileset.numbers, self.group_min)

    def problems(self, game: Game) -> Iterator[Problem]:
        yield from self._too_few_tiles(game)
        usual = [kind for kind in (self.run(game.tileset), self.group(game.tileset)) if kind]
        yield from problems_of(_added_kinds(game), usual, game.tileset)
        is_any_stated = any(each.kind in self.statements for each in game.rules.statements)
        if not usual and not _added_kinds(game) and not is_any_stated:
            *others, place = (self.places[name] for name in self.dropped)
            yield Problem("no kind of meld is left", place, f"keep one, or add one, as in `{USAGE}`", tuple(others))

    def _too_few_tiles(self, game: Game) -> Iterator[Problem]:
        tiles = game.tileset
        for name, size, other, most, what in (
            ("group.min", self.group_min, "tiles.suits", len(tiles.suits), "suit"),
            ("run.min", self.run_min, "tiles.numbers", tiles.numbers, "number"),
        ):
            kind = name.partition(".")[0]
            if size > most and kind not in self.dropped:
                place, related = game.rules.latest_first(self.places[name], game.rules.settings[other].place)
                message = f"a {kind} needs {size} tiles, but the game has only {counted(most, what)}"
                yield Problem(message, place, f"make `{name}` {most} or less, or add {what}s", (related,))

    def find_warnings(self, game: Game) -> Iterator[Problem]:
        for setting_name, kind in (("run.min", Run.name), ("run.wrap", Run.name), ("group.min", Group.name)):
            if kind in self.dropped and game.rules.is_changed(setting_name):
                message = f"`{setting_name}` has no effect, because `{kind}` is dropped"
                yield warning(message, self.places[setting_name], "remove it", (self.places[kind],))
        if self.wrap != "no" and game.tileset.numbers == self.run_min:
            yield warning(
                "`run.wrap` has no effect, because every run holds all the numbers",
                self.places["run.wrap"],
                "remove it",
            )

    def check(self, game: Game, state: State, action: Action) -> Refusal | None:
        if not isinstance(action, TableChange):
            return None
        shapes = shapes_of(game)
        if refusal := refusal_if_lacking(self, game, state.rack, action.laid):
            return refusal
        for meld in action.new:
            if shapes.read(meld) != meld:
                rule, why = shapes.why_not(meld)
                places = {**self.places, **{each.name: each.place for each in _added_kinds(game)}}
                places |= {name: each.place for name, each in game.rules.settings.items()}
                return Refusal(rule or self.name, places[rule or self.name], why, melds=(meld,))
        if not isinstance(action, Play):
            return None
        if action.taken and not any(lets_keep(action.taken) for lets_keep in game.each(Keeping.lets_keep)):
            why = f"{game.tileset.text(action.taken)} was on the table, and must end on it"
            return self.refuse("table.rearrange", why, tiles=action.taken)
        if not action.laid:
            return self.refuse(self.name, "a play lays at least one tile from the rack")
        if self.rearrange != "free" and (old := broken(shapes, action, self.rearrange)):
            allowed = (
                "added to, but not split, shortened or joined" if self.rearrange == "extend" else "left as they are"
            )
            why = f"{shapes.text(old)} was changed: melds on the table are {allowed}"
            return self.refuse("table.rearrange", why, melds=[old])
        return None

    def plays(self, game: Game, state: State, wish: Wish) -> Offer:
        return run_search(game, state, search_for(game, state, wish))

    def read_table(self, game: Game, written: Table) -> Table:
        read = shapes_of(game).read
        if game.tileset.wilds:
            return tuple(with_looks(read(tiles) or tiles, looks_of(tiles)) for tiles in written)
        return tuple([read(tiles) or tiles for tiles in written])

    def meld_texts(self, game: Game, table: Table) -> Iterator[str]:
        return map(shapes_of(game).text, table)

    def show(self, game: Game, state: State) -> Iterator[str | Line]:
        entries = [(f"({at}) ", shapes_of(game).as_written(meld)) for at, meld in enumerate(state.table, 1) if meld]
        yield spaced("Table: ", entries) if entries else "Table: empty"

    def faults(self, game: Game, state: State) -> list[str]:
        shapes = shapes_of(game)
        return [shapes.why_not(meld).why for meld in state.table if shapes.read(meld) != meld]

    def sentences(self, game: Game) -> Iterator[Sentence]:
        shapes = shapes_without(shapes_of(game), shapes_of(game).special)  # those have their own sentences
        if shapes.run:
            yield from self._run_sentences(game, shapes.run)
        if shapes.group:
            yield self.say(f"A group is {shapes.group.description}.", "group.min", tiles=_example(game, Group.name))
        for name in without(self.dropped, (kind.name for kind in shapes.added)):
            yield self.say(f"There are no {name}s.", name)
        for kind, source in zip(shapes.added, _added_kinds(game), strict=True):
            text = f'The meld called "{kind.name}" is {kind.description}.'
            yield Sentence(text, (source.place,), tiles=_example(game, kind.name))
        if shapes.added and len(shapes.kinds) > 1:
            text = (
                "If the same tiles could make several kinds of meld, they count as the kind that is listed first, "
                "unless you say what a joker stands for."
            )
            yield Sentence(text, tuple(each.place for each in _added_kinds(game)), ours=True, small=True)
        is_usual = shapes.run and shapes.group and not shapes.added
        if not game.tileset.special_jokers:
            yield self.say("A meld is a run or a group." if is_usual else "Nothing else is a meld.")
        when = "Once you have opened, a" if "opening.points" in game.rules.settings else "A"
        changes = {
            "free": f"{when} play may lay new melds, add to those on the table, and rearrange them.",
            "extend": f"{when} play may lay new melds and add to old ones, but may not split, shorten or join them.",
            "none": "You may lay only new melds. You may not add to those on the table or rearrange them.",
        }
        ends = "After a play, every tile on the table must be in a meld. You may not take any to your rack."
        if any(lets_keep([JOKER]) for lets_keep in game.each(Keeping.lets_keep)):
            ends = "After a play, every tile on the table must be in a meld."
        yield self.say(f"{changes[self.rearrange]} {ends}", "table.rearrange")

    def _run_sentences(self, game: Game, run: Run) -> Iterator[Sentence]:
        yield self.say(f"A run is {run.description}.", "run.min", tiles=_example(game, Run.name))
        wraps = {
            "no": f"In a run, a 1 may not follow a {run.numbers}.",
            "high": f"A run may end with a 1 after the {run.numbers}.",
            "around": f"A run may continue past {run.numbers} with 1, 2 and so on.",
        }
        yield self.say(wraps[self.wrap], "run.wrap")
        if self.wrap != "no":
            yield self.say("A run may not hold the same number twice.", "run.wrap", ours=True)
        if self.wrap != "no" and counts_tile_values(game):
            yield self.say("A 1 has the same value at any place in a run.", "run.wrap", ours=True)


def counts_tile_values(game: Game) -> bool:
    """Return whether the variant has an opening in which a meld is worth the sum of its tiles."""
    return game.rules.values.get("opening.worth") == "points"


def _example(game: Game, kind: str) -> str:
    """Return the text of a short meld of a kind that every rule allows, or an empty string if there is none."""
    shapes = shapes_of(game)
    faces = game.tileset.faces
    for tile in (faces[len(faces) // 2], *faces):
        for meld in sorted(shapes.holding(tile, shapes.faces, 0), key=len):
            if shapes.kind_of(meld).name == kind and not game.faults(State([], [], (meld,))):
                return shapes.text(meld)
    return ""


def broken(shapes: Shapes, change: TableChange, rearrange: str) -> Meld | None:
    """Return an old meld that cannot end whole in a new meld of its own, if there is one."""
    # This is bipartite matching by augmenting paths.
    grown_from: dict[int, Meld] = {}  # for the index of a new meld, the old meld that it holds

    def assign(old: Meld, tried: set[int]) -> bool:
        for at, new in enumerate(change.new):
            if at not in tried and grows(shapes, old, new, rearrange):
                tried.add(at)
                if at not in grown_from or assign(grown_from[at], tried):
                    grown_from[at] = old
                    return True
        return False

    return next((old for old in change.gone if not assign(old, set())), None)
