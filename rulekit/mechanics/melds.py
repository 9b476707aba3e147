"""A table of runs and groups."""

from collections.abc import Iterator, Sequence
from functools import cache

from attrs import evolve, frozen

from rulekit.base.errors import Problem, warning
from rulekit.engine import (
    Action,
    BaseMechanic,
    Game,
    Invariants,
    Offer,
    Position,
    Positions,
    Prose,
    Refusal,
    Sentence,
    State,
    TableRole,
    Wish,
    per_game,
)
from rulekit.engine.game import overrides
from rulekit.language.component import setting
from rulekit.language.values import Choice, Number
from rulekit.language.variables import Type, Variable
from rulekit.mechanics.shared.actions import Play, TableChange, lacking
from rulekit.mechanics.shared.search import SMALL_MOVE, Search, SolverHints, grows
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import JOKER, Meld, Table, face, is_run, number, suit, tiles_text, without

_shapes = cache(Shapes)


@per_game
def shapes_of(game: Game) -> Shapes:
    melds, tileset = game.mechanic(Melds), game.tileset
    return _shapes(tileset.suits, tileset.numbers, melds.run_min, melds.wrap, melds.group_min)


@per_game
def _all_narrow(game: Game) -> bool:
    """Whether every other mechanic that may refuse a play also tells the solver of it."""
    refusing = [each for each in game.mechanics if overrides(each, BaseMechanic.check) and not isinstance(each, Melds)]
    return all(overrides(each, SolverHints.narrow) for each in refusing)


def search_for(game: Game, state: State, wish: Wish, kind: type[TableChange] = Play) -> Search:
    """The search for a seat's best change to the table, narrowed by every mechanic."""
    rearrange = game.mechanic(Melds).rearrange if kind is Play else "free"
    search = Search(
        shapes_of(game),
        game.tileset.copies,
        state.table,
        without(state.rack, wish.keep),
        wish.goal,
        wish.tidy,
        "extend" if rearrange == "free" and not wish.rearrange else rearrange,
        kind,
        lambda change: not game.judge(state, change),
        plain=_all_narrow(game),
        minds_old_melds=not _all_narrow(game),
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
class Melds(TableRole, Invariants, Positions, Prose):
    name = "melds"
    heading = "Melds"
    actions = (Play,)
    variables = (
        Variable("meld", "run", Type.TRUTH, "it is a run", lambda s: is_run(s.subject)),
        Variable("meld", "group", Type.TRUTH, "it is a group", lambda s: not is_run(s.subject)),
        Variable("meld", "meld", Type.MELD, "the meld", lambda s: s.subject),
        Variable("play", "melds", Type.MELDS, "the melds made or changed", lambda s: s.subject.new),
        Variable("play", "touched", Type.MELDS, "the old melds changed", lambda s: s.subject.gone),
        Variable("seat", "table", Type.MELDS, "the table", lambda s: s.state.table),
    )

    run_min: int = setting("run.min", Number(2, 10), "The fewest tiles in a run.")
    wrap: str = setting(
        "run.wrap",
        Choice("no", "high", "around"),
        "Whether a run may go past the top number: not at all, to end on a 1, or on through 1.",
    )
    group_min: int = setting("group.min", Number(2, 10), "The fewest tiles in a group. The most is one of each suit.")
    rearrange: str = setting(
        "table.rearrange",
        Choice("free", "extend", "none"),
        "What a play may do to melds on the table: anything, add to them, or neither.",
    )

    def problems(self, game: Game) -> Iterator[Problem]:
        tiles, settings = game.tileset, game.rules.settings
        for name, size, other, most, what in (
            ("group.min", self.group_min, "tiles.suits", len(tiles.suits), "suits"),
            ("run.min", self.run_min, "tiles.numbers", tiles.numbers, "numbers"),
        ):
            if size > most:
                place, related = game.rules.latest_first(self.places[name], settings[other].place)
                message = f"a {name.partition('.')[0]} needs {size} tiles, but there are only {most} {what}"
                yield Problem(message, place, f"make `{name}` {most} or less, or add {what}", (related,))

    def doubts(self, game: Game) -> Iterator[Problem]:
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
        if why := lacking(state.rack, action.laid):
            return self.refuse(self.name, why)
        if faults := _faults(shapes, action.new):
            return self.refuse(*faults[0])
        if not isinstance(action, Play):
            return None
        if action.taken:
            return self.refuse("table.rearrange", f"{tiles_text(action.taken)} was on the table, and must end on it")
        if not action.laid:
            return self.refuse(self.name, "a play lays at least one tile from the rack")
        if self.rearrange != "free" and (old := broken(shapes, action, self.rearrange)):
            allowed = "added to, but not split, robbed or joined" if self.rearrange == "extend" else "left as they are"
            return self.refuse("table.rearrange", f"{shapes.text(old)} was changed: melds on the table are {allowed}")
        return None

    def plays(self, game: Game, state: State, wish: Wish) -> Offer:
        return game.solver(search_for(game, state, wish))

    def act(self, game: Game, state: State, position: Position) -> Action | None:
        if state.phase == Play.phase and "after" in position and not state.did(Play):
            return Play.read(game, state, position["after"])
        return None

    def read_table(self, game: Game, written: Table) -> Table:
        read = shapes_of(game).read
        return tuple([read(tiles) or tiles for tiles in written])

    def meld_texts(self, game: Game, table: Table) -> Iterator[str]:
        return map(shapes_of(game).text, table)

    def show(self, game: Game, state: State) -> Iterator[str]:
        texts = [f"({at}) {shapes_of(game).text(meld)}" for at, meld in enumerate(state.table, 1) if meld]
        yield "Table: " + ("   ".join(texts) or "empty")

    def faults(self, game: Game, state: State) -> list[str]:
        return [why for _, why in _faults(shapes_of(game), state.table)]

    def sentences(self, game: Game) -> Iterator[Sentence]:
        top, suits = game.tileset.numbers, len(game.tileset.suits)
        yield self.say(f"A run is {self.run_min} or more consecutive numbers of one suit.", "run.min")
        wraps = {
            "no": f"A 1 is low only: it never follows a {top}.",
            "high": f"A run may end with a 1 after the {top}.",
            "around": f"A run may pass from {top} through 1 and on.",
        }
        yield self.say(wraps[self.wrap], "run.wrap")
        if self.wrap != "no":
            yield self.say("A run holds no number twice, and a 1 counts 1 wherever it lies.", "run.wrap", ours=True)
        sizes = f"{self.group_min} to {suits}" if self.group_min < suits else suits
        yield self.say(f"A group is {sizes} tiles of one number, all in different suits.", "group.min")
        yield self.say("Runs and groups are melds. To play, lay one or more tiles from your rack on the table.")
        changes = {
            "free": "While you play you may rearrange the table at will.",
            "extend": "You may lay new melds and add to old ones, but not split, rob or join them.",
            "none": "You may lay only new melds: those on the table are not added to or rearranged.",
        }
        ends = "Afterwards every tile lies in a meld, and none has gone from the table to a rack."
        yield self.say(f"{changes[self.rearrange]} {ends}", "table.rearrange")


def broken(shapes: Shapes, change: TableChange, rearrange: str) -> Meld | None:
    """An old meld that cannot end whole in a meld of its own, if there is one."""
    homes: dict[int, Meld] = {}

    def house(old: Meld, tried: set[int]) -> bool:
        for at, new in enumerate(change.new):
            if at not in tried and grows(shapes, old, new, rearrange):
                tried.add(at)
                if at not in homes or house(homes[at], tried):
                    homes[at] = old
                    return True
        return False

    return next((old for old in change.gone if not house(old, set())), None)


def _faults(shapes: Shapes, melds: Sequence[Meld]) -> list[tuple[str, str]]:
    read = shapes.read
    return [_fault(shapes, meld) for meld in melds if read(meld) != meld]


def _fault(shapes: Shapes, tiles: Meld) -> tuple[str, str]:
    """The setting by which some tiles are no meld, and why."""
    text, faces = tiles_text(tiles), [face(tile) for tile in tiles if tile != JOKER]
    if all(tile >= JOKER for tile in tiles):
        return "melds", f"{text} is no meld: a meld needs one tile that is no joker"
    if min(tiles) > 0 and len(set(map(number, faces))) == 1 and (len(faces) > 1 or len(tiles) > shapes.numbers):
        if len(tiles) < shapes.group_min:
            return "group.min", f"{text} is too short: a group has at least {shapes.group_min} tiles"
        return "group.min", f"{text} is no group: a group holds each of the {len(shapes.suits)} suits at most once"
    if min(tiles) <= 0 or len(set(map(suit, faces))) > 1:
        return "melds", f"{text} is neither a run, which is of one suit, nor a group, which is of one number"
    if len(tiles) < shapes.run_min:
        return "run.min", f"{text} is too short: a run has at least {shapes.run_min} tiles"
    if evolve(shapes, wrap="around").read(tiles):
        limit = "stops at" if shapes.wrap == "no" else "goes no further than the 1 after"
        return "run.wrap", f"{text} is no run: a run {limit} {shapes.numbers}"
    return "run.min", f"{text} is no run: its numbers must follow one another, each once"
