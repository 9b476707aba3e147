"""`judge` and `solve` as people ask them: what a position leaves out is filled in, and the answer says how."""

from attrs import evolve

from rulekit.base.errors import error
from rulekit.engine import Game, Position
from rulekit.mechanics.jokers.steps.layouts import OutOfWork
from rulekit.questions import answers
from rulekit.questions.answers import BestPlay, Verdict
from rulekit.questions.loose_table import PUT_BARS, arranged, is_loose
from rulekit.questions.positions import state_for
from rulekit.questions.reordered import reorderings
from rulekit.questions.steps import is_about_jokers, is_judged_in_steps, steps_to
from rulekit.questions.unknown_rack import judge_any_rack, lacks_rack


def judge(game: Game, position: Position) -> Verdict:
    game = game.named_by(position)
    if is_loose(game, position.get("table", "")) and is_loose(game, position.get("after", "")):
        raise error("`after` is what is judged, so its melds must be given", fix=PUT_BARS, key="after")
    position, notes = _read(game, position)
    verdict = judge_any_rack(game, position) if lacks_rack(position) else answers.judge(game, position)
    notes += reorderings(game, position.get("after", ""))
    if "via" in position and not is_judged_in_steps(game):
        notes.append("only the last table is judged")
    if steps := _steps_that_would_do(game, position, verdict):
        verdict = evolve(verdict, steps=steps)
        notes.append("the same table can be reached in steps, under `joker.judged: steps`")
    if "totals" in verdict.results and _ends_unscored(game, position):
        notes.append("this turn ends the deal, which `totals` leaves out: give `others` to have it scored")
    return evolve(verdict, notes=tuple(dict.fromkeys([*verdict.notes, *notes]))) if notes else verdict


def solve(game: Game, position: Position, goal: str = "tiles", tidy: bool = True) -> BestPlay:
    game = game.named_by(position)
    position, notes = _read(game, {key: value for key, value in position.items() if key not in ("after", "via")})
    play = answers.solve(game, position, goal, tidy)
    return evolve(play, notes=tuple(notes)) if notes else play


def _steps_that_would_do(game: Game, position: Position, verdict: Verdict) -> tuple[str, ...]:
    """For a turn that the joker rules refuse because they judge only its two ends."""
    if is_judged_in_steps(game) or not is_about_jokers(game, verdict.rule) or "after" not in position:
        return ()
    try:
        return tuple(steps_to(game, position, "aside"))
    except OutOfWork:
        return ()


def _read(game: Game, position: Position) -> tuple[Position, list[str]]:
    if is_loose(game, position.get("table", "")):
        table = arranged(game, position)
        return {**position, "table": table}, [f"the table is read as {table}"]
    return position, reorderings(game, position.get("table", ""))


def _ends_unscored(game: Game, position: Position) -> bool:
    if "others" in position or lacks_rack(position):
        return False
    state = state_for(game, position)
    answers.act_out(game, state, position)
    return bool(state.ending)
