"""The answers to one whole position: the referee's verdict, and the solver's best play."""

from collections.abc import Mapping
from typing import Any

from attrs import evolve, frozen

from rulekit.base.errors import RulekitError, error
from rulekit.engine import Action, Game, IllegalAction, Position, Positions, Reactions, Refusal, State, Wish
from rulekit.games.moves import moves_of
from rulekit.language.values import as_text
from rulekit.mechanics.jokers.steps.layouts import OutOfWork
from rulekit.mechanics.melds import Melds, shapes_of
from rulekit.mechanics.shared.actions import THEN, Draw, Pass, Play
from rulekit.mechanics.shared.discarding import Drawn, put_back_drawn_tile
from rulekit.mechanics.shared.search import check_goal
from rulekit.questions.positions import TURN_KEYS, state_for
from rulekit.questions.steps import is_about_jokers, is_judged_in_steps, steps_to
from rulekit.tiles.drawing import position_html
from rulekit.tiles.tile import in_rack_order


@frozen
class Verdict:
    """If the turn is refused, `rule` is the setting or `forbid`, and `at` its `file:line`."""

    legal: bool
    rule: str | None
    at: str | None
    why: str
    results: Mapping[str, Any]  # what the variant's mechanics add, such as `stars`
    notes: tuple[str, ...] = ()  # how the position was read, where that is not as it was written
    steps: tuple[str, ...] = ()  # the table after each step, if some were found that the joker rules allow

    def row(self) -> dict[str, Any]:
        plain = {"legal": self.legal, "rule": self.rule, "at": self.at, "why": self.why}
        return {**plain, **self.results, **_if_any(notes=self.notes, steps=self.steps)}

    def __bool__(self) -> bool:
        return self.legal

    def __str__(self) -> str:
        if not self.legal:
            said = f"illegal: {self.why}" + (f" ({self.rule}, {self.at})" if self.at else "")
        else:
            said = ", ".join(["legal", *described(self.results)])
        steps = [f"in steps: {THEN.join(self.steps)}"] if self.steps else []
        return "; ".join([said, *self.notes, *steps])


@frozen
class BestPlay:
    """With no play, `tiles` is 0 and `after` is the table as it was. `proved` says that no legal play is better."""

    tiles: int
    points: int
    laid: str
    after: str
    proved: bool
    results: Mapping[str, Any]
    notes: tuple[str, ...] = ()
    changed: int = 0  # old melds
    moves: tuple[str, ...] = ()  # as the terminal game takes them
    steps: tuple[str, ...] = ()  # the table after each step, if it takes several
    before: str = ""  # the table, whose melds the moves number from 1

    def row(self) -> dict[str, Any]:
        plain = {name: getattr(self, name) for name in ("tiles", "points", "laid", "after", "proved", "changed")}
        return {**plain, "moves": list(self.moves), **self.results, **_if_any(notes=self.notes, steps=self.steps)}

    def _repr_html_(self) -> str:
        return position_html({"lays": self.laid or "nothing", "after": self.after})


def _if_any(**lists: tuple[str, ...]) -> dict[str, list[str]]:
    return {name: list(items) for name, items in lists.items() if items}


def described(results: Mapping[str, Any]) -> list[str]:
    """What the mechanics add to a verdict or a play, as an example would say it."""
    return [f"{name}: {as_text(value)}" for name, value in results.items() if value and name != "triggers"]


def _next_action(game: Game, state: State, position: Position, begun: int) -> Action | None:
    """Later mechanics build on earlier ones, so they are asked first."""
    if "action" in position and len(state.moves) == begun:
        return game.read_action(state, position["action"])
    if "via" in position and "after" in position:
        position = {**position, "after": position["via"] + THEN + position["after"]}
    for act in reversed(game.each(Positions.act)):
        if action := act(game, state, position):
            return action
    if "after" in position and state.phase == Play.phase and not state.did(Play):
        return Play.read(game, state, position["after"])
    return None


def act_out(game: Game, state: State, position: Position) -> Refusal | None:
    """Take the actions that a position names, as far as they go or are legal."""
    game = game.named_in(state)
    turn, begun = state.turn, len(state.moves)
    if "take" in position and position.get("action") == Pass.verb and state.phase != Pass.phase:
        begun += 1  # the pass comes after the take or the draw
    while state.turn == turn:
        try:
            action = _next_action(game, state, position, begun)
        except IllegalAction as failure:
            return failure.refusal
        except RulekitError as failure:
            raise failure.within("in the turn") from None
        if not action:
            break
        if isinstance(action, Drawn):
            put_back_drawn_tile(game, state, is_in_pool="pool" in position)
        if refusal := game.judge(state, action):
            return refusal
        game.apply(state, action)
        if isinstance(action, Drawn) and state.ending and "after" in position:
            return game.turn_role.refuse(game.turn_role.name, "the draw ends the deal, so no play can follow it")
    return None


def _has_results(game: Game, position: Position) -> bool:
    """Whether a play is worth acting out. A mechanic with keys of its own has nothing to say without them."""
    keys_of_each = [mechanic.position_keys() for mechanic in game.mechanics if mechanic.results]
    if "others" in position or game.each(Reactions.after_action):
        return True
    return any(not keys or keys.keys() & position for keys in keys_of_each)


def results_of(game: Game, before: State, after: State, position: Position) -> dict[str, Any]:
    found = {
        name: value
        for report in game.each(Positions.report)
        for name, value in report(game, before, after, position).items()
    }
    if after.ending and "others" in position:
        found["scores"] = list(game.outcome(after).scores)
    return found


def judge(game: Game, position: Position, effort: str = "great") -> Verdict:
    """Where turns are judged in steps and none are given, it searches for some with this effort."""
    game = game.named_by(position)
    verdict = _as_given(game, position)
    if not is_judged_in_steps(game) or not is_about_jokers(game, verdict.rule):
        return verdict
    if "via" in position or "after" not in position:
        return verdict
    try:
        steps = steps_to(game, position, effort)
    except OutOfWork:
        message = f"the search for an order of moves met its budget. In one step, {verdict.why}"
        raise error(message, fix="give the table after each step, with --after for each", key="after") from None
    if not steps:
        return evolve(verdict, why=f"{verdict.why}, and no order of moves gets there either")
    return evolve(_as_given(game, {**position, "via": THEN.join(steps[:-1])}), steps=tuple(steps))


def _as_given(game: Game, position: Position) -> Verdict:
    before = state_for(game, position)
    state = before.copy()
    if refusal := act_out(game, state, position):
        unchanged = {name: value for name, value in results_of(game, before, before, position).items() if value == 0}
        return Verdict(False, refusal.rule, str(refusal.place), refusal.why, unchanged)
    if position.keys().isdisjoint(TURN_KEYS) and not _has_acted(before, state):
        raise error("the position names no turn to judge", fix='give the table as it ends: --after "r1 r2 r3"')
    return Verdict(True, None, None, "", results_of(game, before, state, position))


def _has_acted(before: State, after: State) -> bool:
    """Return whether a position named an action, besides the draw that it implies."""
    named = [move for move in after.moves[len(before.moves) :] if not isinstance(move, Drawn)]
    return bool(named) or after.turn > before.turn


def _points(game: Game, play: Play) -> int:
    """A special joker has no value of its own, so a play with one counts what the table gains."""
    if set(play.laid).isdisjoint(game.tileset.special_jokers):
        return play.worth(game.tileset)
    worth = shapes_of(game).worth
    return max(0, sum(map(worth, play.new)) - sum(map(worth, play.gone)))


def solve(game: Game, position: Position, goal: str = "tiles", tidy: bool = True) -> BestPlay:
    check_goal(goal)
    game = game.named_by(position)
    given = {key: value for key, value in position.items() if key not in ("after", "via", "action", "discard")}
    before = state_for(game, given)
    ways = [
        given,
        *({**given, **more} for each in game.each(Positions.approaches) for more in each(game, before, given)),
    ]
    best = None
    proved = True
    refusals = []
    for way in ways:
        state = before.copy() if game.phases[0] != Play.phase else before
        if refusal := act_out(game, state, way):
            refusals.append(refusal)
            continue
        offer = game.plays(state, Wish(goal, tidy=tidy, effort="great"))
        proved &= offer.proved
        if offer.candidates and (not best or offer.candidates[0].gain > best[0].gain):
            best = offer.candidates[0], state, way
    if len(refusals) == len(ways):
        raise error(refusals[0].why)
    table = game.table_text(before.table)
    if not best:
        return BestPlay(0, 0, "", table, proved, results_of(game, before, before, given), before=table)
    candidate, state, way = best
    (play,) = candidate.actions
    assert isinstance(play, Play)
    lead_up = [action.text(game) for action in state.moves[len(before.moves) :] if action.verb != Draw.verb]
    return BestPlay(
        tiles=play.tiles,
        points=_points(game, play),
        laid=game.tileset.text(in_rack_order(play.laid)),
        after=game.table_text(play.after),
        proved=proved,
        results=results_of(game, before, game.after(state, [play]), way) if _has_results(game, way) else {},
        changed=len(play.gone) if game.has(Melds) else 0,
        moves=(*lead_up, *moves_of(game, play, state.rack)) if tidy else (),
        steps=tuple(map(game.table_text, (*play.via, play.after))) if play.via else (),
        before=table,
    )
