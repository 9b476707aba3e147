"""The `judge` and `solve` that users call. They fill in what a position leaves out, and say so in the answer."""

from attrs import evolve

from rulekit.base.errors import error
from rulekit.engine import Game, ParsedPosition, Position
from rulekit.positions import answers
from rulekit.positions.acting import act_out
from rulekit.positions.answers import BestPlay, Verdict, steps_to
from rulekit.positions.loose_table import PUT_BARS, arranged, is_loose
from rulekit.positions.reordered import reorderings
from rulekit.positions.states import state_for
from rulekit.positions.unknown_rack import judge_any_rack, lacks_rack
from rulekit.rummy.jokers.rules import is_about_jokers, is_judged_in_steps
from rulekit.solver.layouts import OutOfBudget
from rulekit.tiles.tile import Table


def judge(game: Game, keys: Position) -> Verdict:
    position = game.parse(keys)
    game = position.game
    if is_loose(position, "table") and is_loose(position, "after"):
        raise error("`after` is the table to judge, so it must show its melds", fix=PUT_BARS, key="after")
    position, notes = _with_a_proper_table(position)
    verdict = judge_any_rack(position) if lacks_rack(position) else answers.judge(position)
    notes += reorderings(position, "after")
    if "via" in position and not is_judged_in_steps(game):
        notes.append("only the last table is judged")
    if steps := _legal_steps_instead(position, verdict):
        verdict = evolve(verdict, steps=tuple(map(game.table_text, steps)))
        notes.append("the same table can be reached in steps, under `joker.judged: steps`")
    if "totals" in verdict.results and _ends_unscored(position):
        notes.append("this turn ends the deal, which `totals` leaves out: give `others` to have it scored")
    if not notes:
        return verdict
    return evolve(verdict, notes=tuple(dict.fromkeys([*verdict.notes, *notes])))


def solve(game: Game, keys: Position, goal: str = "tiles", tidy: bool = True) -> BestPlay:
    position, notes = _with_a_proper_table(game.parse(keys).without(["after", "via"]))
    play = answers.solve(position, goal, tidy)
    return evolve(play, notes=tuple(notes)) if notes else play


def _legal_steps_instead(position: ParsedPosition, verdict: Verdict) -> tuple[Table, ...]:
    """Return legal steps for a turn that the joker rules refuse only because they judge it as a whole."""
    game = position.game
    if is_judged_in_steps(game) or not is_about_jokers(game, verdict.rule) or "after" not in position:
        return ()
    try:
        return steps_to(position, "aside")
    except OutOfBudget:
        return ()


def _with_a_proper_table(position: ParsedPosition) -> tuple[ParsedPosition, list[str]]:
    """Return the position with loose tiles arranged in melds, and notes on how its table was read."""
    if is_loose(position, "table"):
        position = arranged(position)
        return position, [f"the table is read as {position['table']}"]
    return position, reorderings(position, "table")


def _ends_unscored(position: ParsedPosition) -> bool:
    """Return whether the turn ends the deal, while the position lacks the other racks that the scores need."""
    if "others" in position or lacks_rack(position):
        return False
    state = state_for(position)
    act_out(state, position)
    return bool(state.ending)
