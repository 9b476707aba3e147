"""The answers to one whole position: the referee's verdict, and the solver's best play."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from attrs import evolve, field, frozen

from rulekit.base.errors import error
from rulekit.documents.html import position_html
from rulekit.engine import (
    Action,
    Candidate,
    Game,
    ParsedPosition,
    Position,
    Positions,
    Purpose,
    Reactions,
    Refusal,
    State,
    Wish,
    keys_for,
)
from rulekit.engine.keys import turn_keys
from rulekit.engine.position import THEN
from rulekit.language.values import as_text
from rulekit.play.moves import Move
from rulekit.play.telling import moves_of, table_as_told
from rulekit.positions.acting import act_out
from rulekit.positions.states import state_for
from rulekit.rummy.actions import Draw, Play
from rulekit.rummy.discard_actions import Drawn
from rulekit.rummy.jokers.rules import is_about_jokers, is_judged_in_steps
from rulekit.rummy.melds import has_melds, shapes_of
from rulekit.rummy.search import check_goal
from rulekit.solver.layouts import OutOfBudget
from rulekit.solver.steps.ordering import tables_on_the_way
from rulekit.solver.steps.walk import Walk
from rulekit.tiles.tile import Table, in_rack_order


@frozen
class Verdict:
    """The referee's answer. If the turn is refused, `rule` is the setting or `forbid`, and `at` its `file:line`."""

    legal: bool
    rule: str | None
    at: str | None
    why: str
    results: Mapping[str, Any]  # what the variant's mechanics add, such as `stars`
    notes: tuple[str, ...] = ()  # how the position was read, where that is not as it was written
    steps: tuple[str, ...] = ()  # the table after each step, if some were found that the joker rules allow
    refusal: Refusal | None = field(default=None, eq=False, repr=False)  # with the melds and tiles that it is about

    def row(self) -> dict[str, Any]:
        plain = {"legal": self.legal, "rule": self.rule, "at": self.at, "why": self.why}
        return {**plain, **self.results, **_non_empty(notes=self.notes, steps=self.steps)}

    def __bool__(self) -> bool:
        return self.legal

    def __str__(self) -> str:
        if self.legal:
            said = ", ".join(["legal", *described(self.results)])
        elif self.at:
            said = f"illegal: {self.why} ({self.rule}, {self.at})"
        else:
            said = f"illegal: {self.why}"
        steps = [f"in steps: {THEN.join(self.steps)}"] if self.steps else []
        return "; ".join([said, *self.notes, *steps])


@frozen
class BestPlay:
    """The solver's answer. `proved` says that no legal play is better.

    If there is no play, `tiles` is 0 and `after` is the table as it was.
    """

    tiles: int
    points: int
    laid: str
    after: str
    proved: bool
    results: Mapping[str, Any]
    notes: tuple[str, ...] = ()
    changed: int = 0  # how many melds of the old table the play changes
    moves: tuple[str, ...] = ()  # as the terminal game takes them
    steps: tuple[str, ...] = ()  # the table after each step, if it takes several
    before: str = ""  # the table, whose melds the moves number from 1
    tables: tuple[Table, Table] = field(default=((), ()), eq=False, repr=False)  # `before` and `after`, as tiles
    typed_moves: tuple[Move, ...] = field(default=(), eq=False, repr=False)  # those of `moves` that move tiles

    def row(self) -> dict[str, Any]:
        plain = {name: getattr(self, name) for name in ("tiles", "points", "laid", "after", "proved", "changed")}
        return {**plain, "moves": list(self.moves), **self.results, **_non_empty(notes=self.notes, steps=self.steps)}

    def _repr_html_(self) -> str:
        return position_html({"lays": self.laid or "nothing", "after": self.after})


class _FoundPlay(NamedTuple):
    """A candidate that the solver found, the state in which it is played, and the position that leads there."""

    candidate: Candidate
    state: State
    way: ParsedPosition


def _non_empty(**lists: tuple[str, ...]) -> dict[str, list[str]]:
    return {name: list(items) for name, items in lists.items() if items}


def described(results: Mapping[str, Any], game: Game | None = None) -> list[str]:
    """Return what the mechanics add to a verdict or a play. With a game, each result has its label for people."""
    labels: dict[str, str] = {}
    for mechanic in game.mechanics if game else ():
        labels.update(mechanic.result_labels)
    shown = {name: value for name, value in results.items() if value and name != "triggers"}
    return [f"{labels.get(name, name)}: {as_text(value)}" for name, value in shown.items()]


def _has_results(game: Game, position: Position) -> bool:
    """Return whether any mechanic may add results to a play.

    A mechanic that has position keys adds results only if the position gives one of those keys.
    """
    if "others" in position or game.each(Reactions.after_action):
        return True
    keys_of_each = [mechanic.position_keys() for mechanic in game.mechanics if mechanic.results]
    return any(not keys or keys.keys() & position for keys in keys_of_each)


def judge(position: ParsedPosition, effort: str = "great") -> Verdict:
    """Return the verdict on a turn. If it needs steps and gives none, they are searched for with this effort."""
    game = position.game
    verdict = _judge_as_given(position)
    if not is_judged_in_steps(game) or not is_about_jokers(game, verdict.rule):
        return verdict
    if "via" in position or "after" not in position:
        return verdict
    try:
        steps = steps_to(position, effort)
    except OutOfBudget:
        message = f"the search for an order of moves used up its budget. In one step, {verdict.why}"
        raise error(message, fix="give the table after each step, with --after for each", key="after") from None
    if not steps:
        no_series = "Playing in several moves does not help, because no series of legal moves leads to that table"
        return evolve(verdict, why=f"{verdict.why}. {no_series}")
    return evolve(_judge_as_given(position.with_steps(steps)), steps=tuple(map(game.table_text, steps)))


def steps_to(position: ParsedPosition, effort: str) -> tuple[Table, ...]:
    """Find steps that the joker rules allow and that lead to the turn's last table. Return the table after each.

    The result is empty if there are no such steps. `OutOfBudget` is raised if the search gives up.
    """
    play = Play.between(position.table, position.steps[-1])
    via = tables_on_the_way(Walk.of(position.game), play, effort)
    return (*via, play.after) if via else ()


def _judge_as_given(position: ParsedPosition) -> Verdict:
    game = position.game
    before = state_for(position)
    state = before.copy()
    if refusal := act_out(state, position):
        unchanged = {name: value for name, value in game.results(before, before, position).items() if value == 0}
        return Verdict(False, refusal.rule, str(refusal.place), refusal.why, unchanged, refusal=refusal)
    if not position.has_any(turn_keys()) and not _has_acted(before, state):
        raise error("the position names no turn to judge", fix='give the table as it ends: --after "r1 r2 r3"')
    return Verdict(True, None, None, "", game.results(before, state, position))


def _has_acted(before: State, after: State) -> bool:
    """Return whether a position named an action, besides the draw that it implies."""
    named = [move for move in after.actions[len(before.actions) :] if not isinstance(move, Drawn)]
    return bool(named) or after.turn > before.turn


def _points(game: Game, play: Play) -> int:
    """Return what a play is worth. A special joker has no value, so a play with one counts what the table gains."""
    if set(play.laid).isdisjoint(game.tileset.special_jokers):
        return play.worth(game.tileset)
    worth = shapes_of(game).worth
    return max(0, sum(map(worth, play.new)) - sum(map(worth, play.gone)))


def solve(position: ParsedPosition, goal: str = "tiles", tidy: bool = True) -> BestPlay:
    """Return the best play, over every way in which the turn could lead up to it."""
    check_goal(goal)
    game = position.game
    given = position.without(["via", *keys_for(Purpose.ACTION)])
    before = state_for(given)
    ways = _ways_to_lead_up(given, before)
    may_act_first = game.phases[0] != Play.phase or len(ways) > 1
    best = None
    proved = True
    refusals = []
    for way in ways:
        state = before.copy() if may_act_first else before
        if refusal := act_out(state, way):
            refusals.append(refusal)
            continue
        offer = game.plays(state, Wish(goal, tidy=tidy, effort="great"))
        proved &= offer.proved
        if not offer.candidates:
            continue
        candidate = offer.candidates[0]
        if best is None or candidate.gain > best.candidate.gain:
            best = _FoundPlay(candidate, state, way)
    if len(refusals) == len(ways):
        raise error(refusals[0].why)
    if best is None:
        table = game.table_text(before.table)
        return BestPlay(0, 0, "", table, proved, game.results(before, before, given), before=table)
    return _as_best_play(best, before, proved, tidy)


def _ways_to_lead_up(position: ParsedPosition, state: State) -> list[ParsedPosition]:
    """Return the position itself, and a copy for each other way to begin its turn, such as by taking a discard."""
    game = position.game
    ways = [position]
    for approaches in game.each(Positions.approaches):
        further = list(approaches(game, state, position))
        ways += [way.with_keys(keys) for way in ways for keys in further]
    return ways


def _as_best_play(found: _FoundPlay, before: State, proved: bool, tidy: bool) -> BestPlay:
    """Return the answer that describes a play. `before` is the state in which its turn began."""
    candidate, state, way = found
    game = way.game
    (play,) = candidate.actions
    assert isinstance(play, Play)
    lead_up = [action for action in state.moves[len(before.moves) :] if action.verb != Draw.verb]
    moves = (*lead_up, *moves_of(game, play, state.rack)) if tidy else ()
    typed_moves = tuple(move for move in moves if not isinstance(move, Action))
    after = table_as_told(game, play, typed_moves, state.rack) if game.tileset.wilds and tidy else play.after
    return BestPlay(
        tiles=play.tiles,
        points=_points(game, play),
        laid=game.tileset.text(in_rack_order(play.as_seen[0])),
        after=game.table_text(after),
        proved=proved,
        results=game.results(before, game.after(state, [play]), way) if _has_results(game, way) else {},
        changed=len(play.gone) if has_melds(game) else 0,
        moves=tuple(move.text(game) for move in moves),
        steps=tuple(map(game.table_text, (*play.via, after))) if play.via else (),
        before=game.table_text(before.table),
        tables=(play.before, after),
        typed_moves=typed_moves,
    )
