"""What it takes to free a joker from the table, and where it may then go."""

from collections.abc import Iterator
from functools import cached_property, partial
from itertools import chain

from attrs import evolve, frozen

from rulekit.base.errors import Problem, listed, warning
from rulekit.engine import Action, BaseMechanic, Game, Offer, Prose, Refusal, Sentence, State
from rulekit.language.component import setting
from rulekit.language.values import Choice, YesNo
from rulekit.language.variables import Scene, Type, Variable
from rulekit.mechanics.jokers.duty import JokerDuty
from rulekit.mechanics.jokers.fates import accounts_for, most_that_stay, steps_when_keeping, undecided, ways
from rulekit.mechanics.jokers.matching import UNMATCHED, After, Before, Reading
from rulekit.mechanics.melds import Keeping, shapes_of
from rulekit.mechanics.shared.actions import Play, TableChange
from rulekit.mechanics.shared.search import Search, Solve, SolverHints, SolverPlans, best_of
from rulekit.mechanics.swap import Swapping
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import JOKER, Meld, Tile, is_wild, jokers_in, with_jokers, without

_ANYTHING = Reading("any", "either", "anywhere", False)
_NOTHING = _ANYTHING._replace(release="never")


def _moved(shapes: Shapes, change: TableChange) -> int | None:
    """How many jokers do not stay, where that is seen without a search: one in a run stays if it keeps its value."""
    if shapes not in change.known:
        touched = with_jokers(change.gone)
        change.known[shapes] = _moved_from(shapes, touched, change.new) if touched else 0
    moved: int | None = change.known[shapes]
    return moved


def _moved_from(shapes: Shapes, touched: list[Meld], new: list[Meld]) -> int | None:
    if any(shapes.kind_of(meld) is not shapes.run for meld in touched):
        return None
    jokers = [tile for meld in touched for tile in meld if is_wild(tile)]
    runs = [meld for meld in with_jokers(new) if shapes.kind_of(meld) is shapes.run]
    moved = without(jokers, chain(*runs))
    may_stay_elsewhere = len(jokers) > len(touched) or shapes.added  # two of a run may stay together, in a group
    return None if moved and may_stay_elsewhere else len(moved)


def _allowed(shapes: Shapes, reading: Reading, change: TableChange) -> bool:
    if reading == _ANYTHING or (not with_jokers(change.gone) if reading.locked else _moved(shapes, change) == 0):
        return True
    if (shapes, reading) not in change.known:
        before = Before(shapes, reading, change.before, change.laid)
        change.known[shapes, reading] = accounts_for(before, After(change.after), before.jokers)
    return bool(change.known[shapes, reading])


def _kept(change: TableChange) -> int:
    return jokers_in(change.taken) if isinstance(change, Play) else 0


def _may_be_kept(shapes: Shapes, reading: Reading, change: TableChange) -> bool:
    before, after = Before(shapes, reading, change.before, change.laid), After(change.after)
    return any(any(ways(before, after, UNMATCHED, steps)) for steps in steps_when_keeping(before, _kept(change)))


def _freed(game: Game, change: TableChange) -> int:
    if (moved := _moved(shapes_of(game), change)) is not None:
        return moved
    before = Before(shapes_of(game), _NOTHING, change.before, change.laid)
    return len(before.jokers) - most_that_stay(before, After(change.after))


def _freed_in(scene: Scene) -> int:
    return _freed(scene.game, scene.subject)


@frozen(kw_only=True)
class Jokers(BaseMechanic, Keeping, Prose, SolverHints, SolverPlans):
    name = "jokers"
    precedence = 35
    needs = ("melds",)
    heading = "Jokers"
    metrics = {"jokers_freed": "jokers freed from the table in a deal"}
    variables = (
        Variable("play", "freed", Type.NUMBER, "the number of jokers freed", _freed_in),
        Variable("play", "kept", Type.NUMBER, "the number of jokers taken to the rack", lambda s: _kept(s.subject)),
    )

    release: str = setting(
        "joker.release",
        Choice("any", "rack-or-table", "rack", "never"),
        "What freeing a table joker takes: nothing, its tile from rack or table, its tile from the rack, or it stays.",
    )
    group_of_three: str = setting(
        "joker.group-of-three",
        Choice("either", "both"),
        "Whether either missing suit replaces the only joker in a group of three, or both are needed.",
    )
    reuse: str = setting(
        "joker.reuse",
        Choice("anywhere", "new-meld", "two-from-rack"),
        "Where a freed joker may go: any meld, a new meld, or a new meld with two or more rack tiles.",
    )
    locked: bool = setting("joker.locked", YesNo(), "Whether a meld whose joker stays may only grow.")
    keep: bool = setting(
        "joker.keep", YesNo(), "Whether a joker that is replaced from the rack may go to the rack.", as_before="no"
    )

    @cached_property
    def reading(self) -> Reading:
        return Reading(self.release, self.group_of_three, self.reuse, self.locked)

    def doubts(self, game: Game) -> Iterator[Problem]:
        cause = game.rules.settings["joker.release" if game.tileset.jokers else "tiles.jokers"]
        idle = {
            0: ["joker.release", "joker.group-of-three", "joker.reuse", "joker.locked", "joker.keep"],
            "never": ["joker.group-of-three", "joker.reuse", "joker.keep"],
            "any": ["joker.group-of-three"],
        }
        for name in idle.get(cause.value, ()):
            if game.rules[name] not in _ANYTHING and game.rules.is_changed(name):
                message = f"`{name}` has no effect, because `{cause.name}` is {cause.value}"
                yield warning(message, self.places[name], "remove it", (cause.place,))

    def lets_keep(self, tiles: list[Tile]) -> bool:
        return self.keep and self.release != "never" and all(map(is_wild, tiles))

    def check(self, game: Game, state: State, action: Action) -> Refusal | None:
        if not isinstance(action, TableChange):
            return None
        shapes = shapes_of(game)
        if self.keep and _kept(action):
            return self._keeping_refusal(shapes, action)
        return None if _allowed(shapes, self.reading, action) else self._refusal(shapes, action)

    def _keeping_refusal(self, shapes: Shapes, change: TableChange) -> Refusal | None:
        if _may_be_kept(shapes, self.reading, change):
            return None
        if _may_be_kept(shapes, _ANYTHING._replace(group_of_three=self.group_of_three), change):
            return self.refuse(
                "joker.release", "one joker may be kept, but another was moved as the rules do not allow"
            )
        return self.refuse("joker.keep", "a joker goes to the rack only if its replacement is laid from the rack")

    def _refusal(self, shapes: Shapes, change: TableChange) -> Refusal:
        """Bring in the settings one by one, and blame the first that no matching can meet."""
        reading = _ANYTHING
        for field, value in self.reading._asdict().items():
            reading = reading._replace(**{field: value})
            if not _allowed(shapes, reading, change):
                break
        before, after = Before(shapes, reading, change.before, change.laid), After(change.after)
        moved = [joker for joker in before.jokers if joker.meld in change.gone]
        alone = [joker for joker in before.jokers if not accounts_for(before, after, [joker])]
        joker = (alone or moved)[0]
        meld, faces = shapes.text(joker.meld), list(map(shapes.tileset.name, sorted(joker.faces)))
        own = "" if alone else " of its own"
        if field == "reuse" and not _allowed(shapes, reading._replace(reuse="new-meld"), change):
            value = "new-meld"
        why = {
            "never": "was moved, but a joker stays where it was laid",
            "rack": f"was freed without its replacement{own}: {listed(faces)} must be laid from the rack",
            "rack-or-table": f"was freed without its replacement{own}: {listed(faces)} must take its place",
            "both": f"was freed, but in a group of three that takes both {listed(faces[:2], 'and')}",
            "new-meld": "went into a meld that was already on the table",
            "two-from-rack": "went into a meld with fewer than two tiles from the rack, replacement tiles aside",
            True: "stayed, but its meld was split or robbed: a meld with a joker may only grow",
        }[value]
        return self.refuse(f"joker.{field.replace('_', '-')}", f"the joker from {meld} {why}")

    def observe(self, game: Game, state: State, action: Action) -> None:
        if isinstance(action, TableChange) and action.gone:
            state.count("jokers_freed", _freed(game, action))

    def narrow(self, game: Game, state: State, search: Search) -> None:
        if search.rearrange == "closed" or self.reading == _ANYTHING:
            return
        before = Before(search.shapes, self.reading, search.table, search.rack)
        if before.jokers:
            steps = tuple([undecided(joker).narrowed(before) for joker in before.jokers])
            search.duty = JokerDuty(before, partial(_allowed, search.shapes, self.reading), {}, steps)
            search.minds_old_melds |= self.reuse != "anywhere"

    def solve(self, game: Game, state: State, search: Search, solve: Solve) -> Offer:
        """A play keeps a joker only if it then gains more."""
        offers = [solve(search)]
        may_take = search.kind is Play and search.rearrange != "closed" and search.reach is None
        if may_take and self.lets_keep([JOKER]):
            offers += map(solve, self._keeping(search))
        return best_of(*offers) if offers[1:] else offers[0]

    def _keeping(self, search: Search) -> Iterator[Search]:
        before = Before(search.shapes, self.reading, search.table, search.rack)
        is_met = partial(_may_be_kept, search.shapes, self.reading)
        for count in range(1, len(before.jokers) + 1):
            for steps in steps_when_keeping(before, count):
                yield evolve(search, taken=(JOKER,) * count, duty=JokerDuty(before, is_met, {}, steps))

    def sentences(self, game: Game) -> Iterator[Sentence]:
        if not game.tileset.jokers:
            return
        if without(shapes_of(game).added, shapes_of(game).special):
            yield self.say("A joker stands for any tile that could take its place in its meld.")
        else:
            yield self.say("A joker stands for one tile in a run, and for any missing suit in a group.")
        yield self.say("A meld needs one tile that is no joker.", ours=True)
        yield self.say(
            "A play is judged on the table before it and after it, not on the moves between.", ours=True, small=True
        )
        release = {
            "any": "You may move a joker on the table like any other tile, without replacing it.",
            "rack-or-table": "To free a joker, replace it with a tile that it stands for, from your rack or the table.",
            "rack": "To free a joker, lay a tile that it stands for from your rack.",
            "never": "A joker stays as the tile that it was laid for: it is never freed.",
        }
        # Where no meld may be robbed, a joker leaves one only for a rack tile.
        may_rob = game.rules["table.rearrange"] == "free" or game.has(Swapping)
        needed = self.release if may_rob or self.release == "never" else "rack"
        yield self.say(release[needed], "joker.release")
        if self.release.startswith("rack") and shapes_of(game).group:
            suits = (
                "either missing suit will do" if self.group_of_three == "either" else "both missing suits are needed"
            )
            yield self.say(f"For the only joker in a group of three, {suits}.", "joker.group-of-three")
        if self.release != "never":
            new = "a new meld: one in which no three tiles lay together before"
            reuse = {
                "anywhere": "any meld",
                "new-meld": f"{new}. Its other tiles may come from the table",
                "two-from-rack": f"{new}. Two of its tiles, besides any replacement, must come from your rack",
            }
            yield self.say(f"A freed joker is laid again in the same turn, in {reuse[self.reuse]}.", "joker.reuse")
            if self.keep:
                yield self.say("Or, if you replaced it from your rack, you may take it to your rack.", "joker.keep")
        if may_rob and self.locked:
            yield self.say(
                "As an exception, a meld that keeps its joker may be added to, but not split or robbed.", "joker.locked"
            )
        elif may_rob:
            yield self.say("A joker does not lock its meld: the other tiles may still be moved.", "joker.locked")
