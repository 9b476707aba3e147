"""Double, colour-change and mirror jokers, beside the plain ones."""

from collections.abc import Iterator

from attrs import evolve, frozen

from rulekit.base.errors import Problem, RulekitError
from rulekit.engine import Action, BaseMechanic, Game, Offer, Prose, Sentence, State, Supplies
from rulekit.language.component import setting
from rulekit.language.values import Number
from rulekit.language.variables import Type, Variable
from rulekit.rummy.actions import Play
from rulekit.rummy.melds import kind_variable, shapes_of, shapes_without
from rulekit.rummy.search import Search, Solve, SolverHints, SolverPlans
from rulekit.rummy.tiles import other_readers
from rulekit.tiles.special import CHANGE, DOUBLE, MIRROR, read_with_special_jokers
from rulekit.tiles.special.kinds import Mirror
from rulekit.tiles.tile import tile_text, tiles_of, with_jokers, without
from rulekit.tiles.tileset import TileSet

_METRICS = {DOUBLE: "doubles_laid", CHANGE: "colour_changes_laid", MIRROR: "mirrors_laid"}


@frozen(kw_only=True)
class SpecialJokers(BaseMechanic, Prose, SolverHints, SolverPlans, Supplies):
    name = "special-jokers"
    precedence = 33
    needs = ("melds",)
    heading = "Jokers"
    metrics = {
        _METRICS[DOUBLE]: "double jokers laid in a deal",
        _METRICS[CHANGE]: "colour-change jokers laid in a deal",
        _METRICS[MIRROR]: "mirror jokers laid in a deal",
    }
    variables = (
        kind_variable(Mirror.name),
        Variable("meld", "points", Type.NUMBER, "its value", lambda s: shapes_of(s.game).worth(s.subject)),
    )

    doubles: int = setting("jokers.double", Number(0, 2), "The game has this many double jokers, which are written JD.")
    changes: int = setting(
        "jokers.colour-change", Number(0, 2), "The game has this many colour-change jokers, which are written JC."
    )
    mirrors: int = setting("jokers.mirror", Number(0, 2), "The game has this many mirror jokers, which are written JM.")

    def supply(self, tileset: TileSet) -> TileSet:
        counts = {DOUBLE: self.doubles, CHANGE: self.changes, MIRROR: self.mirrors}
        extras = tuple((tile_text(tile), count) for tile, count in counts.items())
        return evolve(
            tileset, extras=tileset.extras + extras, special_jokers=tuple(counts), reader=read_with_special_jokers
        )

    def problems(self, game: Game) -> Iterator[Problem]:
        for other in other_readers(self, game):
            message = f"`{other.name}` has no names for the jokers of `{self.name}`"
            yield Problem(message, self.places[self.name], "drop one of them", (other.places[other.name],))

    def observe(self, game: Game, state: State, action: Action) -> None:
        if isinstance(action, Play):
            for tile in action.laid:
                if tile in _METRICS:
                    state.count(_METRICS[tile])

    def narrow(self, game: Game, state: State, search: Search) -> None:
        table = () if search.rearrange == "closed" else search.table
        if _METRICS.keys().isdisjoint(tiles_of([*table, search.rack])):
            search.shapes = shapes_without(search.shapes, search.shapes.special)  # The fast kernel knows the rest.

    def solve(self, game: Game, state: State, search: Search, solve: Solve) -> Offer:
        """Return the best play that is found, which may not be proved the best.

        The solver knows neither the joker rules among melds with special jokers, nor the points of a special joker.
        """
        if not search.shapes.special or search.reach is not None:
            return solve(search)
        if search.duty:
            sealed = (*search.sealed, *without(with_jokers(search.table), search.sealed))
            offer = solve(evolve(search, sealed=sealed, duty=None))
        else:
            offer = solve(search)
        if not search.duty and search.goal != "points":
            return offer
        lays_all = search.goal == "tiles" and any(each.gain == len(search.rack) for each in offer.candidates)
        return offer._replace(proved=lays_all)

    def sentences(self, game: Game) -> Iterator[Sentence]:
        def sample(text: str) -> str:
            """Return the sample melds if they are valid in this game, or else an empty string."""
            try:
                return text if not game.table_faults(game.read_table(text)) else ""
            except RulekitError:  # this game lacks those tiles
                return ""

        if self.doubles:
            text = (
                "A double joker (JD) stands for two consecutive numbers of a run, or for two missing suits of a group."
            )
            rest = "It counts as one tile, so its meld needs at least two more tiles."
            yield self.say(f"{text} {rest}", "jokers.double", tiles=sample("b2 JD b5 | b3 r3 JD"))
        if self.changes:
            text = (
                "A colour-change joker (JC) stands for one number of a run. After it, the run must continue in "
                "another suit."
            )
            yield self.say(text, "jokers.colour-change", tiles=sample("r6 r7 JC b9 b10"))
        if self.mirrors:
            text = (
                "A mirror joker (JM) lies at the centre of a meld. The tiles on its left must make a run or a group, "
                "with the mirror counted as a joker at the end. The tiles on its right repeat them in reverse order. "
                "A plain or double joker may be opposite any tile, but a colour-change joker must be opposite "
                "another colour-change joker. The mirror is worth 0."
            )
            yield self.say(text, "jokers.mirror", tiles=sample("k7 k8 JM k8 k7"))
        yield self.say(
            "You may move these special jokers like any other tile. The rules for freeing plain jokers do not apply "
            "to them.",
            ours=True,
        )
        yield self.say(
            "The tiles of a meld with JC or JM count only in the order in which they are laid out.",
            ours=True,
            small=True,
        )
