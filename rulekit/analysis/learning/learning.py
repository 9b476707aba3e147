"""Runs `learn`."""

from collections.abc import Callable, Sequence
from pathlib import Path

from attrs import evolve

from rulekit.analysis.learning.challenge import challenge
from rulekit.analysis.learning.habits import habits_in
from rulekit.analysis.learning.imitation import Decision, decisions_in, fitted
from rulekit.analysis.learning.results import Learning, Searched
from rulekit.analysis.learning.search import StyleSearch
from rulekit.analysis.runs.bench import Bench
from rulekit.analysis.runs.running import lineup
from rulekit.analysis.runs.trials import Trials
from rulekit.base.english import counted
from rulekit.base.errors import error
from rulekit.base.files import lines_of
from rulekit.base.writing import STANDARD_OUTPUT
from rulekit.bots.styles.file import SUFFIX
from rulekit.bots.styles.style import Style
from rulekit.bots.view import Bot
from rulekit.language.rules import Rules
from rulekit.loading import game_of
from rulekit.play.replaying import Record

_USUAL_DEALS = 4000  # about as many as a search takes, for the progress bar
_MOST_FURTHER_HABITS = 2
_MORE_THAN_A_REVIEW = 1.5  # the effort, as a multiple of that of a review's search
_FEW_DECISIONS = 100


def check_style_name(path: Path) -> None:
    """Refuse a name under which `--bots` would not find the style again."""
    if path != STANDARD_OUTPUT and path.suffix.lower() != SUFFIX:
        raise error(f"the name of a style's file must end in {SUFFIX}", fix=f"write {path.stem}{SUFFIX}")


def best_style(
    rules: Rules,
    players: int,
    effort: float,
    trials: Trials,
    against: str | Bot,
    reach: int | None,
    progress: Callable[[float], None],
) -> Learning:
    """Search for the best way to play at a table of one kind of bot, and measure it on fresh deals."""
    against, *others = lineup(against)
    if others:
        raise error("`learn` plays against one kind of bot", fix="name one, such as greedy")
    played = 0

    def count(deals: int) -> None:
        nonlocal played
        played += deals
        progress(min(0.99, played / (_USUAL_DEALS * effort)))

    bench = Bench(rules, players, _MORE_THAN_A_REVIEW * effort, evolve(trials, count=count))
    plain = Style(reach=reach)
    habits = habits_in(bench.game)
    search = StyleSearch(bench, against)
    winners = search.best_habits(plain, habits)
    style = winners[0] if winners else plain
    for _ in range(_MOST_FURTHER_HABITS):
        better = search.improved(style, plain, habits)
        if better == style:
            break
        style = better
    style = evolve(search.best_of(plain, [style]), name="learned style")
    figures, _ = challenge(bench, style, against)
    searched = Searched(len(habits), search.styles, search.played)
    progress(1)
    return Learning(bench.rules.name, style, bench.players, bench.trials.seed, figures, searched)


def style_like(
    rules: Rules, files: Sequence[Path], seat: int | None, effort: float, progress: Callable[[float], None]
) -> Learning:
    """Return the style that best explains the turns of a seat, which is counted from 1."""
    if seat is None or seat < 1:
        raise error("it is not clear which player to imitate", fix="give --seat, counted from 1")
    decisions: list[Decision] = []
    cautions = []
    for path in files:
        record = Record(lines_of(str(path)), str(path))
        turns = list(record.turns())
        if turns and seat > len(turns[0].players):
            raise error(f"{path} has no seat {seat}", fix=f"its seats are 1 to {len(turns[0].players)}")
        if record.game.rules.fingerprint != rules.fingerprint:
            cautions.append(f"{path} was not played under {rules.name}, so its turns are judged by its own rules.")
        players = dict.fromkeys(turn.players[seat - 1] for turn in turns)
        if len(players) > 1:
            cautions.append(f"In {path}, seat {seat} had different players in different deals: {', '.join(players)}.")
        decisions += decisions_in(record.game, turns, seat - 1)
    if not decisions:
        raise error(f"seat {seat} has played no turn in these records", fix="play on, or name another record")
    if len(decisions) < _FEW_DECISIONS:
        made = counted(len(decisions), "decision")
        cautions.append(f"The records hold only {made}, so a habit may have been missed. Give more records.")
    style, likeness = fitted(game_of(rules), decisions, effort, progress)
    return Learning(rules.name, evolve(style, name="learned style"), likeness=likeness, cautions=tuple(cautions))
