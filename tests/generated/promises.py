"""The promises that must hold for every variant that `check` accepts. Each takes the path of the variant's file."""

import json
from contextlib import ExitStack, redirect_stdout, suppress
from importlib.metadata import entry_points
from io import StringIO
from pathlib import Path
from random import Random
from unittest import mock

from click.testing import CliRunner

import rulekit
from rulekit.commands import main
from rulekit.loading import game_of
from rulekit.play.replaying import Record
from rulekit.positions.describing import turn_position
from rulekit.rummy.actions import Play
from rulekit.rummy.matches import depends_on_match
from rulekit.rummy.teams import fewest_players
from rulekit.terminal.keyboard import Keyboard, Quit
from rulekit.terminal.screen import Display
from rulekit.tiles.tile import JOKER

SHIPPED_BOTS = [entry.name for entry in entry_points(group="rulekit.bots")]
SOLVED_IN_A_DEAL = 3
TURN_KEYS = ("after", "via", "action", "discard")
# The searches of `diff` and `review` go through every stage, with far fewer tries in each.
SMALL_SEARCHES = {
    "rulekit.analysis.witnesses._SMALL_TURNS": 60,
    "rulekit.analysis.witnesses._OPENINGS": 20,
    "rulekit.analysis.witnesses._ENDINGS": 20,
    "rulekit.analysis.witnesses._DEALT_TURNS": 16,
    "rulekit.analysis.witnesses._ALWAYS_SHRUNK": 1,
    "rulekit.analysis.learning.search._ROUNDS": (1,),
    "rulekit.analysis.learning.search._FEWEST_DEALS": 1,
    "rulekit.analysis.learning.challenge._ENOUGH_TO_TELL": 1,
    "rulekit.analysis.review.probe._ENOUGH_TO_TELL": 1,
    "rulekit.analysis.review.reviewing._FEWEST_MATCH_DEALS": 1,
}


def at_random(view):
    kept = [tile for tile in view.rack if view.random.random() < 0.15]
    return view.random.choice(view.candidates(keep=kept, lapses=0.1) or view.candidates() or [None])


def is_a_warned_dead_end(path, message):
    if "no action" not in message:
        return False
    warnings = [problem.message for problem in rulekit.check(path)]
    return any("no legal action" in each or "forbids every" in each for each in warnings)


def bots_finish_deals_that_can_be_replayed_judged_and_solved(path):
    rules = rulekit.load(path)
    for number, bot in enumerate([*SHIPPED_BOTS, at_random], 1):
        players = None if number % 2 else fewest_players(rules)
        try:
            rulekit.simulate(rules, deals=1, first=number, players=players, bots=bot, record="deal.jsonl")
        except rulekit.RulekitError as failure:
            if is_a_warned_dead_end(path, str(failure)):
                continue
            raise
        record = Record(Path("deal.jsonl").read_text().splitlines(), "deal.jsonl")
        turns = list(record.turns())
        assert not record.cut_short
        if "draw joker" in Path(path).read_text():  # a position cannot say that the pool holds no joker
            turns = [turn for turn in turns if JOKER in turn.before.pool]

        for turn in turns:
            position = turn_position(record.game, turn.before, turn.moves)
            verdict = rulekit.judge(rules, position)
            assert verdict.legal, f"judge refuses what {bot} did in {position}: {verdict}"

        plays = [turn for turn in turns if any(isinstance(move, Play) for move in turn.moves)]
        for turn in Random(number).sample(plays, min(SOLVED_IN_A_DEAL, len(plays))):
            check_the_best_play(rules, record.game, turn)


def check_the_best_play(rules, game, turn):
    position = turn_position(game, turn.before, turn.moves)
    position = {key: value for key, value in position.items() if key not in TURN_KEYS}
    (made,) = [move for move in turn.moves if isinstance(move, Play)]
    best = rulekit.solve(rules, position)
    # On a board the best play is the one with most stars, and not with most tiles.
    least = 1 if game.table_role.name == "board" else made.tiles
    assert best.tiles >= least or not best.proved, f"solve lays {best.tiles}, but a bot laid {made.tiles} in {position}"
    if best.tiles:
        table = table_after_typing(rules, position, best)
        assert sorted(table.split(" | ")) == sorted(best.after.split(" | ")), f"{best.moves} go wrong in {position}"


def table_after_typing(rules, position, best):
    """Type the moves of a play into the terminal game, and return the table that they leave."""
    moves = list(best.moves)
    if best.results.get("take"):
        position = {**position, "take": best.results["take"]}
        del moves[0]
    deal = rulekit.Deal(rules, players=position.get("players", fewest_players(rules)), position=position)
    loop = deal._loop

    def stop_after_the_play():
        if loop.state.table != start:
            raise Quit

    start = loop.state.table
    shown = StringIO()
    # A play that a discard must follow reaches the referee only with that discard.
    typed = mock.patch("builtins.input", side_effect=[*moves, "done", "hint play", Quit])
    with typed, redirect_stdout(shown), suppress(Quit):
        Keyboard(loop, stop_after_the_play, None, Display()).run("seat")
    assert "No: " not in shown.getvalue(), f"{moves} are refused in {position}:\n{shown.getvalue()}"
    return deal.view.table


def command(path, *words):
    """Run a command and return its output. It may exit with 0 or 1, but must not report an error."""
    with ExitStack() as stack:
        for name, value in SMALL_SEARCHES.items():
            stack.enter_context(mock.patch(name, value))
        result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert result.exit_code in (0, 1) or is_a_warned_dead_end(path, result.stderr), result.stderr
    return result.stdout


def its_tests_pass(path):
    found = json.loads(command(path, "test", path, "--runs=1", "--json"))["variants"][path]
    for each in (*found["examples"], *found["properties"]):
        failure = each["failure"] or ""
        is_the_files_own = "never end" in failure or "could be made up" in failure
        assert each["passed"] or is_the_files_own or is_a_warned_dead_end(path, failure), failure


def it_is_explained(path):
    for flags in ([], ["--html"], ["--changes", "--markdown"]):
        assert command(path, "explain", path, *flags)


def it_is_told_from_its_parent(path):
    assert command(path, "diff", first_parent(path), path)


def it_is_compared_reviewed_and_tuned(path):
    rules = rulekit.load(path)
    short_match = "match.until: deals-played >= 2" if depends_on_match(game_of(rules)) else ""
    Path("short.rules").write_text(f'extends "{path}"\nend when turns >= 5\n{short_match}\n')
    players = fewest_players(rules)
    options = [f"--players={players}", "--jobs=1"]
    has_a_parent_for_them = players in rulekit.load(first_parent(path))["players"]
    baseline = [first_parent(path)] if has_a_parent_for_them else [path]
    command(path, "compare", *baseline, "short.rules", "--deals=2", "--set=turn-limit=8", *options)
    command(path, "review", "short.rules", "--bots=greedy", "--effort=0.001", *options)
    command(path, "tune", "short.rules", "--vary=deal=2,3", "--want=turns<=4", "--effort=0.001", *options)


def first_parent(path):
    return Path(path).read_text().split()[1].rstrip(",")


PROMISES = [
    bots_finish_deals_that_can_be_replayed_judged_and_solved,
    its_tests_pass,
    it_is_explained,
    it_is_told_from_its_parent,
    it_is_compared_reviewed_and_tuned,
]
