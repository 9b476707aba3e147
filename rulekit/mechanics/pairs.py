"""Playing for pairs: a second way to open, which does not mix with the other melds."""

from collections.abc import Callable, Iterable, Iterator

from attrs import evolve, frozen

from rulekit.base.english import counted
from rulekit.base.errors import Problem, RulekitError
from rulekit.engine import (
    Action,
    BaseMechanic,
    Game,
    Measures,
    Offer,
    ParsedPosition,
    Position,
    Positions,
    Prose,
    Refusal,
    SeatSlot,
    Sentence,
    Share,
    State,
    per_game,
)
from rulekit.language.component import setting
from rulekit.language.values import Number, YesNo
from rulekit.language.variables import Scene, Type, Variable
from rulekit.rummy.actions import Play, TableChange
from rulekit.rummy.melds import JokersAlone, shapes_of, shapes_without
from rulekit.rummy.opening import OtherOpenings, has_an_opening, has_opened, opens_in_this_turn
from rulekit.rummy.search import Search, Solve, SolverHints, SolverPlans, best_of
from rulekit.rummy.seats import OUT, given_seats
from rulekit.rummy.sums import Limit, Sum
from rulekit.rummy.turn_order import winning_turn
from rulekit.tiles.kinds import Holding
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import (
    JOKER,
    Meld,
    Tile,
    face,
    is_numbered,
    is_wild,
    jokers_in,
    lacks_jokers,
    tiles_of,
    with_jokers,
    without,
)

PAIR = "pair"
_WILD_PAIR = (JOKER, JOKER)
_WITH_PAIRS = SeatSlot("with-pairs", False, variable="the player opened with pairs")


def _is_pair(meld: Meld) -> bool:
    return len(meld) == 2 and face(meld[0]) == face(meld[1])


def _pairs_in(melds: Iterable[Meld]) -> list[Meld]:
    return [meld for meld in melds if _is_pair(meld)]


def _more_of(test: Callable[[Meld], bool]) -> Sum:
    """Return a sum that counts how many more melds pass the test after a play than before it."""
    return Sum(made=test, changed=lambda meld, earlier: -1 if test(meld) else 0)


_NEW_PAIRS = _more_of(_is_pair)
_PLAIN_PAIRS = Sum(made=lambda meld: _is_pair(meld) and lacks_jokers(meld))
_NEW_OTHERS = _more_of(lambda meld: not _is_pair(meld))


def _stays_a_pair(old: Meld) -> Limit:
    """Return the limit that a play leaves no fewer pairs of this pair's tile than it found."""
    return Limit(_more_of(lambda meld: _is_pair(meld) and face(meld[0]) == face(old[0])), low=0)


def without_pairs(shapes: Shapes) -> Shapes:
    return shapes_without(shapes, [kind for kind in shapes.added if kind.name == PAIR])


def _won_with_pairs(scene: Scene) -> bool:
    return bool(scene.state.ending == OUT and _WITH_PAIRS.get(scene.state, winning_turn(scene.state).seat))


@per_game
def _has_the_kind(game: Game) -> bool:
    """Return whether the variant has a kind of meld that is named `pair` and is made of two equal tiles."""
    kinds = [kind for kind in shapes_of(game).added if kind.name == PAIR]
    return any(all(map(_is_pair, kind.melds(shapes_of(game).faces, 0, 2, Holding()))) for kind in kinds)


@frozen(kw_only=True)
class Pairs(BaseMechanic, JokersAlone, Measures, OtherOpenings, Positions, Prose, SolverHints, SolverPlans):
    name = "pairs"
    precedence = 32
    needs = ("melds",)
    heading = "Pairs"
    declared_state = (_WITH_PAIRS,)
    keys = {"pair-openers": "The seats that have opened with pairs, as in `1 3`."}
    metrics = {"with_pairs": Share("share of players who play for pairs")}
    variables = (Variable("loss", "won-with-pairs", Type.TRUTH, "the winner played for pairs", _won_with_pairs),)

    fewest: int = setting("pairs.opening", Number(1, 40), "To open with pairs, you need at least this many pairs.")
    of_wilds: bool = setting("pairs.two-wilds", YesNo(), "If yes, two wild tiles count as a pair.", as_before="no")

    def problems(self, game: Game) -> Iterator[Problem]:
        try:
            has_the_kind = _has_the_kind(game)
        except RulekitError:  # The `melds` mechanic reports this error.
            return
        if not has_the_kind:
            fix = "add `meld pair { tiles: 2; numbers: same; suits: same }`"
            yield Problem(f"`{self.name}` needs a kind of meld for two equal tiles", self.places[self.name], fix)

    def _most_pairs(self, tiles: list[Tile]) -> int:
        """Return the largest number of pairs that these tiles can make."""
        faces = [tile for tile in tiles if is_numbered(tile)]
        twins = sum(faces.count(tile) // 2 for tile in set(faces))
        singles = len(faces) - 2 * twins
        jokers = tiles.count(JOKER)
        if jokers <= singles:
            return twins + jokers
        most = (len(faces) + jokers) // 2  # two equal tiles and two jokers make two pairs
        return most if self.of_wilds else min(len(faces), most)

    def opens(self, game: Game, state: State, play: Play, holding: Tile | None) -> bool:
        pairs = [meld for meld in _pairs_in(play.new) if not without(tiles_of([meld]), play.laid)]
        is_enough = min(len(pairs), self._most_pairs(play.laid), _NEW_PAIRS.of(play)) >= self.fewest
        return is_enough and (holding is None or holding in tiles_of(pairs))

    def refusal_of_opening(self, game: Game, state: State, play: Play) -> Refusal | None:
        return self.check(game, state, play)

    def kind_of_jokers(self) -> str:
        return PAIR if self.of_wilds else ""

    def check(self, game: Game, state: State, action: Action) -> Refusal | None:
        if isinstance(action, TableChange) and _WILD_PAIR in action.gone:
            why = f"{shapes_of(game).text(_WILD_PAIR)} was changed, but these two stand for no tile, and stay together"
            return self.refuse("pairs.two-wilds", why, melds=[_WILD_PAIR])
        if not isinstance(action, Play):
            return None
        for old in _pairs_in(action.gone):
            if not _stays_a_pair(old).holds(action):
                why = f"{shapes_of(game).text(old)} was changed, but nothing is added to a pair"
                return self.refuse(self.name, why, melds=[old])
        pairs = _NEW_PAIRS.of(action)
        others = _NEW_OTHERS.of(action)
        if not has_opened(state, state.seat):
            if pairs > 0 and others > 0:
                return self.refuse(self.name, "a first play may lay pairs or other melds, but not both")
            if pairs > 0 and not self.opens(game, state, action, None):
                why = f"an opening with pairs needs {counted(self.fewest, 'pair')} from the rack"
                return self.refuse("pairs.opening", why, melds=_pairs_in(action.new))
        elif others > 0 and _WITH_PAIRS.get(state, state.seat):
            return self.refuse(self.name, "a player who opened with pairs lays no other new melds")
        elif pairs > 0 and not _WITH_PAIRS.given(state):
            return self.refuse(self.name, "pairs may be laid only once someone has opened with pairs")
        return None

    def observe(self, game: Game, state: State, action: Action) -> None:
        is_first_play = opens_in_this_turn(state) or not has_an_opening(game)
        if isinstance(action, Play) and is_first_play and _NEW_PAIRS.of(action) > 0:
            _WITH_PAIRS.set(state, state.seat, True)

    def _may_lay_pairs(self, state: State, search: Search) -> bool:
        if not has_opened(state, state.seat):
            return self._most_pairs(search.rack) >= self.fewest
        may_free_a_joker = any(
            not search.shapes.stands_for(meld, joker).isdisjoint(search.rack)
            for meld in with_jokers(search.table)
            for joker in filter(is_wild, meld)
        )
        could_pair = search.rearrange == "free" or may_free_a_joker or self._most_pairs(search.rack) > 0
        return could_pair and bool(_WITH_PAIRS.given(state))

    def narrow(self, game: Game, state: State, search: Search) -> None:
        on_table = _pairs_in(search.table)
        with_one_joker = [old for old in with_jokers(on_table) if old != _WILD_PAIR]
        open_pairs = [old for old in with_one_joker if min(old) in search.rack or search.rearrange == "free"]
        search.sealed += tuple(without(on_table, open_pairs))
        search.limits += tuple(map(_stays_a_pair, open_pairs))
        may_lay_pairs = self._may_lay_pairs(state, search)
        if not may_lay_pairs and all(map(lacks_jokers, on_table)):
            search.shapes = without_pairs(search.shapes)  # The fast kernel knows the other kinds.
        elif not may_lay_pairs:
            search.limits += (Limit(_NEW_PAIRS, high=0),)
        if _WITH_PAIRS.get(state, state.seat):
            search.limits += (Limit(_NEW_OTHERS, high=0),)

    def solve(self, game: Game, state: State, search: Search, solve: Solve) -> Offer:
        if not self._may_lay_pairs(state, search):
            return solve(search)
        if has_opened(state, state.seat):
            return best_of(*map(solve, self._with_wild_pairs(search)))
        of_melds = evolve(search, limits=(*search.limits, Limit(_NEW_PAIRS, high=0)))
        if not with_jokers(search.table):  # The joker rules have looked at no meld, so the kinds may change.
            of_melds = evolve(search, shapes=without_pairs(search.shapes))
        of_pairs = evolve(search, opening=0, opening_holds=None, limits=(*search.limits, Limit(_NEW_OTHERS, high=0)))
        offers = [solve(of_melds)]
        for each in self._with_wild_pairs(of_pairs):
            offers.append(solve(self._with_enough_pairs(each)))
        return best_of(*offers)

    def _with_enough_pairs(self, search: Search) -> Search:
        """Narrow a search to the openings of pairs. A pair with a wild tile from the table does not count."""
        jokers = search.rack.count(JOKER)
        uncounted = len(search.made) if jokers < 2 else 0
        limits = [Limit(_NEW_PAIRS, low=self.fewest + uncounted)]
        if not jokers:
            limits.append(Limit(_PLAIN_PAIRS, low=self.fewest))
        return evolve(search, limits=(*search.limits, *limits))

    def _with_wild_pairs(self, search: Search) -> Iterator[Search]:
        """Yield a search for each number of pairs of two wilds, which the solver does not make by itself."""
        yield search
        if not self.of_wilds or (search.meld_rule and not search.meld_rule(_WILD_PAIR)):
            return
        may_be_freed = []
        if search.rearrange != "closed":
            may_be_freed = [meld for meld in search.table if meld != _WILD_PAIR]
        jokers = jokers_in(tiles_of([search.rack, *may_be_freed]))
        for count in range(1, jokers // 2 + 1):
            yield evolve(search, made=(_WILD_PAIR,) * count)

    def arrange(self, game: Game, state: State, position: ParsedPosition) -> None:
        for seat in given_seats(state, position, "pair-openers"):
            _WITH_PAIRS.set(state, seat, True)
        if "pair-openers" not in position and _pairs_in(state.table):  # someone else laid them
            _WITH_PAIRS.set(state, (state.seat + 1) % len(state.racks), True)

    def note(self, game: Game, state: State, moves: tuple[Action, ...]) -> Position:
        seats = sorted(_WITH_PAIRS.given(state))
        if not seats:
            return {}
        openers = " ".join(str(seat + 1) for seat in seats)
        return {"pair-openers": openers, "seat": state.seat + 1, "players": len(state.racks)}

    def measure(self, game: Game, state: State) -> dict[str, float]:
        return {"with_pairs": len(_WITH_PAIRS.given(state)) / len(state.seats)}

    def show(self, game: Game, state: State) -> Iterator[str]:
        if seats := sorted(_WITH_PAIRS.given(state)):
            yield "Opened with pairs: " + "   ".join(f"seat {seat + 1}" for seat in seats)

    def sentences(self, game: Game) -> Iterator[Sentence]:
        pairs = counted(self.fewest, "pair")
        if not has_an_opening(game):
            yield self.say(
                f"You may lay {pairs} instead of other melds. You may not mix pairs with other melds.", "pairs.opening"
            )
        else:
            yield self.say(
                f"You may open with {pairs} or more instead of other melds. An opening may not mix pairs with other "
                "melds.",
                "pairs.opening",
            )
            yield self.say(
                "An opening with pairs needs no points. After it, the only new melds that you may lay are pairs."
            )
            yield self.say("Once someone has opened with pairs, anyone who has opened may lay pairs.")
            yield self.say("You may not add a tile to a pair.")
        if self.of_wilds:
            yield self.say("Two wild tiles are a pair too. Neither of them can be freed.", "pairs.two-wilds")
