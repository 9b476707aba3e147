"""What it takes to free a joker from the table, and where it may then go."""

from collections.abc import Iterator
from functools import cached_property

from attrs import evolve, frozen

from rulekit.base.english import with_article
from rulekit.base.errors import Problem, warning
from rulekit.engine import Action, BaseMechanic, Game, Offer, Prose, Refusal, Sentence, State
from rulekit.language.component import setting
from rulekit.language.values import Choice, YesNo
from rulekit.language.variables import Scene, Type, Variable
from rulekit.rummy.actions import Play, TableChange, refusal_if_lacking
from rulekit.rummy.jokers.fates import tasks_when_keeping
from rulekit.rummy.jokers.judging import LOOSEST_READING, allows, complaint, freed
from rulekit.rummy.jokers.matching import Before, Reading
from rulekit.rummy.jokers.rules import JokerRules
from rulekit.rummy.melds import Keeping, shapes_of
from rulekit.rummy.search import Search, Solve, SolverHints, SolverPlans, best_of
from rulekit.solver.jokers.duty import duty_for
from rulekit.solver.steps.solving import best_in_steps
from rulekit.solver.steps.walk import Walk
from rulekit.tiles.tile import JOKER, Tile, is_wild, jokers_in, plain_tiles, without


def _freed_in(scene: Scene) -> int:
    return freed(shapes_of(scene.game), scene.game.mechanic(Jokers).reading, scene.subject)


def _kept_in(scene: Scene) -> int:
    return jokers_in(scene.subject.taken)


@frozen(kw_only=True)
class Jokers(BaseMechanic, JokerRules, Keeping, Prose, SolverHints, SolverPlans):
    name = "jokers"
    precedence = 35
    needs = ("melds",)
    heading = "Jokers"
    metrics = {"jokers_freed": "jokers freed from the table in a deal"}
    variables = (
        Variable("play", "freed", Type.NUMBER, "the number of jokers freed", _freed_in),
        Variable("play", "kept", Type.NUMBER, "the number of jokers taken to the rack", _kept_in),
    )

    release: str = setting(
        "joker.release",
        Choice("any", "rack-or-table", "rack", "never"),
        "This says how you free a joker on the table: move it like any tile (any), replace it with its tile from your "
        "rack or the table (rack-or-table), replace it only from your rack (rack), or not at all (never).",
    )
    group_of_three: str = setting(
        "joker.group-of-three",
        Choice("either", "both"),
        "To free the only joker in a group of three, you need either one of the two missing colours, or both.",
    )
    reuse: str = setting(
        "joker.reuse",
        Choice("anywhere", "new-meld", "two-from-rack"),
        "A freed joker may go into any meld (anywhere), only into a new meld (new-meld), or only into a new meld with "
        "at least two tiles from your rack (two-from-rack).",
    )
    locked: bool = setting(
        "joker.locked",
        YesNo(),
        "If yes, while a joker stays in a meld, you may add to that meld, but not split it or take tiles from it.",
    )
    keep: bool = setting(
        "joker.keep",
        YesNo(),
        "If yes, you may take a joker to your rack after you replace it with a tile from your rack.",
        as_before="no",
    )
    slide: bool = setting(
        "joker.slide",
        YesNo(),
        "If yes, a joker that stays with all the other tiles of its meld may come to stand for another tile, without "
        "being replaced.",
        as_before="no",
    )
    judged: str = setting(
        "joker.judged",
        Choice("turn", "steps"),
        "The joker rules apply to the turn as a whole (turn), or to each move of the turn separately (steps).",
        as_before="turn",
    )

    @cached_property
    def reading(self) -> Reading:
        keep = self.keep and self.release != "never"
        return Reading(self.release, self.group_of_three, self.reuse, self.locked, self.slide, keep)

    @property
    def in_steps(self) -> bool:
        return self.judged == "steps"

    def find_warnings(self, game: Game) -> Iterator[Problem]:
        cause = game.rules.settings["joker.release" if game.tileset.jokers else "tiles.jokers"]
        # These are the settings that have no effect, for each value that the cause may have.
        without_effect = {
            0: ["joker.release", "joker.group-of-three", "joker.reuse", "joker.locked", "joker.keep", "joker.slide"],
            "never": ["joker.group-of-three", "joker.reuse", "joker.keep"],
            "any": [] if self.keep else ["joker.group-of-three"],
        }
        for name in without_effect.get(cause.value, ()):
            asks_for_something = game.rules[name] not in LOOSEST_READING
            if asks_for_something and game.rules.is_changed(name):
                message = f"`{name}` has no effect, because `{cause.name}` is {cause.value}"
                yield warning(message, self.places[name], "remove it", (cause.place,))

    def lets_keep(self, tiles: list[Tile]) -> bool:
        return self.reading.keep and all(map(is_wild, tiles))

    def check(self, game: Game, state: State, action: Action) -> Refusal | None:
        if not isinstance(action, TableChange):
            return None
        if not action.via:
            return self._refusal(game, action)
        if not self.in_steps:
            return self._refusal(game, evolve(action, via=()))
        rack = state.rack
        for number, step in enumerate(action.steps, 1):
            if refusal := self._fault_of_step(game, rack, step) or self._refusal(game, step):
                return evolve(refusal, why=f"in step {number}, {refusal.why}")
            rack = without(rack, step.laid) + step.taken
        return None

    def _refusal(self, game: Game, change: TableChange) -> Refusal | None:
        shapes = shapes_of(game)
        if allows(shapes, self.reading, change):
            return None
        rule, why, melds = complaint(shapes, self.reading, change)
        return self.refuse(rule, why, melds=melds)

    def _fault_of_step(self, game: Game, rack: list[Tile], step: TableChange) -> Refusal | None:
        """Return a refusal if a step breaks a basic rule. The other mechanics check only the turn as a whole."""
        for meld in step.new:
            if faults := game.table_faults((meld,)):
                return self.refuse("joker.judged", faults[0], melds=[meld])
        if refusal := refusal_if_lacking(self, game, rack, step.laid, "joker.judged"):
            return refusal
        if step.taken and not self.lets_keep(step.taken):
            why = f"{game.tileset.text(step.taken)} was on the table, and must stay on it"
            return self.refuse("joker.judged", why, tiles=step.taken)
        return None

    def observe(self, game: Game, state: State, action: Action) -> None:
        if isinstance(action, TableChange) and action.gone:
            state.count("jokers_freed", freed(shapes_of(game), self.reading, action))

    def narrow(self, game: Game, state: State, search: Search) -> None:
        if search.rearrange == "closed" or self.reading.is_free:
            return
        search.in_steps = self.in_steps
        search.duty = duty_for(Before(search.shapes, self.reading, search.table, search.rack))
        if search.duty and self.reuse != "anywhere":
            search.minds_old_melds = True

    def solve(self, game: Game, state: State, search: Search, solve: Solve) -> Offer:
        """Return the best play. It keeps a joker, or takes several steps, only if it then gains more."""
        offer = solve(search)
        if not self.reading.keep and not self.in_steps:
            return offer
        if search.kind is not Play or search.rearrange == "closed" or search.reach is not None:
            return offer
        if search.goal == "tiles" and any(each.gain == len(search.rack) for each in offer.candidates):
            return offer._replace(proved=True)  # no play lays more than the whole rack
        if self.reading.keep:
            offer = best_of(offer, *map(solve, self._searches_that_keep_jokers(search)))
        if self.in_steps:
            return best_in_steps(Walk(search.shapes, self.reading), search, solve, offer)
        return offer

    def _searches_that_keep_jokers(self, search: Search) -> Iterator[Search]:
        before = Before(search.shapes, self.reading, search.table, search.rack)
        rack = plain_tiles(search.rack)  # a play that lays one joker and takes another is seen as doing neither
        for count in range(1, len(before.jokers) + 1):
            for tasks in tasks_when_keeping(before, count):
                yield evolve(search, rack=rack, taken=(JOKER,) * count, duty=duty_for(before, tasks))

    def sentences(self, game: Game) -> Iterator[Sentence]:
        if not game.tileset.jokers:
            return
        if without(shapes_of(game).added, shapes_of(game).special):
            yield self.say("A joker stands for any tile that could take its place in its meld.")
        elif not shapes_of(game).group:
            yield self.say("A joker stands for any one tile in a run.")
        else:
            yield self.say("A joker stands for one tile in a run, and for any missing suit in a group.")
        of_jokers = shapes_of(game).of_jokers
        meld = f"A meld other than {with_article(of_jokers.name)}" if of_jokers else "A meld"
        yield self.say(f"{meld} may not consist only of jokers.", ours=True)
        if self.in_steps:
            yield self.say(
                "You may play in several moves. After each move, every tile on the table must be in a meld. The "
                "joker rules apply to each move, and a tile that you laid in an earlier move counts as a table tile.",
                "joker.judged",
            )
        else:
            whole = "A play is judged by the table before and after it, and not by the moves in between."
            yield self.say(whole, ours=True, small=True)
        release = {
            "any": "You may move a joker on the table like any other tile, without replacing it.",
            "rack-or-table": "To free a joker, replace it with a tile that it stands for, from your rack or the table.",
            "rack": "To free a joker, replace it with a tile that it stands for. That tile must come from your rack.",
            "never": "Once a joker is laid, it always stands for the same tile. It cannot be freed.",
        }
        # If no tile may be taken out of a meld, only a tile from the rack can free a joker.
        has_other_changes = any(issubclass(kind, TableChange) and kind is not Play for kind in game.verbs.values())
        may_take_tiles = game.rules["table.rearrange"] == "free" or has_other_changes
        needed = self.release if may_take_tiles or self.release == "never" else "rack"
        yield self.say(release[needed], "joker.release")
        if self.release.startswith("rack") and shapes_of(game).group:
            suits = "either missing suit" if self.group_of_three == "either" else "both missing suits"
            yield self.say(
                f"If a group has two tiles and a joker, you free the joker by adding {suits}.", "joker.group-of-three"
            )
        if self.release != "never":
            new = "a new meld. A meld is new if it has at most two tiles from any one old meld"
            reuse = {
                "anywhere": "any meld",
                "new-meld": f"{new}. Its other tiles may come from the table",
                "two-from-rack": (
                    f"{new}. Two of its tiles must come from your rack, not counting a tile that replaces a joker"
                ),
            }
            yield self.say(f"Lay a freed joker again in the same turn, in {reuse[self.reuse]}.", "joker.reuse")
            if self.keep:
                yield self.say(
                    "If you replace a joker with a tile from your rack, you may keep the joker on your rack instead.",
                    "joker.keep",
                )
        if self.slide:
            yield self.say(
                "A joker that stays with all the other tiles of its meld may change its value without being replaced.",
                "joker.slide",
            )
        if may_take_tiles and self.locked:
            yield self.say(
                "While a joker stays in a meld, you may add to that meld, but you may not split or shorten it.",
                "joker.locked",
            )
        elif may_take_tiles:
            yield self.say("The other tiles in a joker's meld may still be moved.", "joker.locked")
