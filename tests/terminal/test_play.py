import time
from pathlib import Path
from random import Random

import pytest

import rulekit
from rulekit.bots.simple import greedy
from rulekit.plugin import game_of
from rulekit.questions.positions import state_for
from rulekit.studies.deals import choose
from rulekit.terminal.keyboard import Keyboard, Quit


@pytest.fixture
def typed(monkeypatch):
    """The actions that some typed lines commit, in a position."""

    def typed(name, position, *lines, seconds=None):
        game = game_of(rulekit.load(name))
        state, waiting, committed = state_for(game, position), [*lines, "quit"], []

        def commit(action):
            committed.append(action.text(game))
            game.apply(state, action)
            return state.copy()

        monkeypatch.setattr("builtins.input", lambda prompt: waiting.pop(0) or time.sleep(60))
        try:
            Keyboard(game, state.copy(), commit, seconds).run("you")
        except Quit:
            committed.append("quit")
        return committed

    return typed


@pytest.mark.parametrize(
    ("table", "rack", "lines", "after"),
    [
        ("r4-8", "r6 k1", ["split 1 at r6", "add r6 to 1"], "r4 r5 r6 | r6 r7 r8"),
        ("r4-8", "r6 k1", ["add r6 to 1", "split 1 at r6"], "r4 r5 r6 | r6 r7 r8"),
        ("r4-7", "b7 k7 k1", ["lay b7 k7", "move r7 from 1 to 2"], "r4 r5 r6 | r7 b7 k7"),
        ("r4 J r6", "r5 b9 k9 k1", ["replace r5", "lay b9 k9 J"], "r4 r5 r6 | b9 k9 J"),
        ("r1-3 | r5-7", "r4 k1", ["add 1 r4", "join 1 2"], "r1 r2 r3 r4 r5 r6 r7"),
        ("J r5 r6", "r7 k1", ["lay k1", "undo", "add r7 to 1"], "J r5 r6 r7"),
        ("r1-3", "r4 k1", ["add k1 to 1", "done", "move k1 to rack", "add r9 to 7", "add r4 to 1"], "r1 r2 r3 r4"),
    ],
)
def test_a_turn_is_typed_in_short_steps(table, rack, lines, after, typed):
    assert typed("classic", {"table": table, "rack": rack}, *lines, "done") == [f"play {after}"]


def test_an_illegal_turn_is_explained_and_costs_nothing(typed, capsys):
    assert typed("classic", {"rack": "r1-3 k1", "opened": False}, "lay r1-3", "done", "draw") == ["quit"]
    assert "the opening is worth 6 points, but needs 30" in capsys.readouterr().out


def test_a_take_can_be_undone_until_the_discard(typed):
    lines = "take 3", "discard o1", "undo", "take 2", "lay r7-9", "discard k11"
    assert typed("river-draw", {"river": "b2 r7 k11", "rack": "r8 r9 o1"}, *lines) == [
        "take 2",
        "play r7 r8 r9",
        "discard k11",
    ]


def test_a_swap_and_the_kids_board(typed):
    assert typed("extended-swap", {"table": "r1-6", "rack": "k1"}, "split 1 r4", "done") == ["swap r1 r2 r3 | r4 r5 r6"]
    lines = "replace r3", "lay J=g3 g4", "lay g5", "done"
    assert typed("kids", {"table": "r1 r2 J=r3", "rack": "r3 g4 g5"}, *lines) == ["play r1 r2 r3 J=g3 g4 g5"]


def test_the_clock_interrupts_a_turn(typed):
    assert typed("classic", {"rack": "r1-3"}, "lay r1 r2", "", seconds=1) == ["timeout unfinished"]


@pytest.mark.parametrize("options", ["classic", "river-draw --humans 2", "kids --match --set match.deals=2"])
def test_a_game_that_is_left_and_resumed_ends_as_an_unbroken_one(options, run):
    run(f"play {options} --seed 5 --record whole.jsonl", "hint play\n" * 400)
    assert "Saved" in run(f"play {options} --seed 5", "hint play\n" * 4).stdout
    assert "The game is over" in run("play --resume", "hint play\n" * 400).stdout
    assert run("replay game-1.jsonl").stdout == run("replay whole.jsonl").stdout


def test_a_saved_game_is_never_overwritten(run):
    run("play classic --record game.jsonl", "quit\n")
    assert "exists already" in run("play classic --record game.jsonl", "quit\n").stderr


def test_a_simulation_does_not_replace_a_saved_game(run):
    run("play kids --record game.jsonl", "quit\n")
    assert "exists already" in run("simulate kids --deals 1 --record game.jsonl").stderr
    assert [run("simulate kids --deals 1 --record deals.jsonl").exit_code for _ in range(2)] == [0, 0]


def test_a_resumed_game_keeps_its_clock_and_runs_no_code_that_it_names(run):
    run("play classic --clock --record mine.jsonl", "quit\n")
    assert "60s> " in run("play --resume", "quit\n").stdout
    Path("mine.jsonl").write_text(Path("mine.jsonl").read_text().replace("greedy", "stranger:bot"))
    assert "may not run code" in run("play --resume", "quit\n").stderr


def test_a_discard_without_the_key_names_the_key(typed, capsys):
    assert typed("river-draw", {"river": "r7", "rack": "r8 r9 o1"}, "take 1", "discard o1") == ["quit"]
    assert "the key, r7, was taken" in capsys.readouterr().out


def test_bots_leave_alone_the_melds_that_need_not_move():
    game = game_of(rulekit.load("classic"))
    state = state_for(game, {"table": "r9 b9 k9 | r4-6 | b4-6 | k4-6", "rack": "o9 k1"})
    (play,) = choose(game, state, greedy, Random(0), {}, tidy=True).actions
    assert play.argument(game) == "r9 b9 k9 o9 | r4 r5 r6 | b4 b5 b6 | k4 k5 k6"
