import time
from pathlib import Path

import pytest
from hypothesis import given, settings

import rulekit
from rulekit import strategies
from rulekit.bots.simple import greedy
from rulekit.play.loop import GameLoop
from rulekit.plugin import game_of
from rulekit.positions.states import state_for
from rulekit.terminal.keyboard import Keyboard, Quit
from rulekit.terminal.screen import Display


@pytest.fixture
def typed(monkeypatch):
    """Return a function that types lines in a position and returns the actions that they commit."""

    def typed(name, position, *lines, seconds=None):
        game = game_of(rulekit.load(name))
        loop = GameLoop(game, ["human"], state_for(game.parse(position)))
        waiting = [*lines, "quit"]
        committed = []

        def act(*actions):
            GameLoop.act(loop, *actions)
            committed.extend(action.text(game) for action in actions)

        monkeypatch.setattr(loop, "act", act)
        monkeypatch.setattr("builtins.input", lambda prompt: waiting.pop(0) or time.sleep(60))
        try:
            Keyboard(loop, lambda: None, seconds, Display()).run("you")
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
    state = state_for(game.parse({"table": "r9 b9 k9 | r4-6 | b4-6 | k4-6", "rack": "o9 k1"}))
    (play,) = GameLoop(game, ["greedy"], state, events=[]).choice_of(greedy).actions
    assert play.argument(game) == "r9 b9 k9 o9 | r4 r5 r6 | b4 b5 b6 | k4 k5 k6"


def test_the_rack_can_be_sorted_by_number(typed, capsys):
    typed("classic", {"rack": "r9 J b2 r1 k2"}, "sort", "sort by suit", "sort size")
    racks = [line for line in capsys.readouterr().out.splitlines() if "ack" in line]
    assert racks[:3] == ["Rack: r1 r9 b2 k2 J", "Rack: r1 b2 k2 r9 J", "Rack: r1 r9 b2 k2 J"]
    assert "cannot be sorted by `size`" in racks[3]


def test_the_order_of_the_rack_lasts_from_turn_to_turn(run):
    output = run("play classic --seed 1 --set tiles.jokers=0", "sort\ndraw\nquit\n").output
    numbers = [int(tile[1:]) for tile in output.rpartition("Rack: ")[2].splitlines()[0].split()]
    assert len(numbers) == 15
    assert numbers == sorted(numbers)


def test_each_valid_table_along_the_way_is_a_step(typed):
    position = {"table": "r7 b7 k7 J | o7-10", "rack": "b1 k1 o5 o6"}
    lines = "move o7 from 2 to 1", "lay b1 k1", "move J from 1 to 3", "move o7 from 1 to 2", "add o5 o6 to 2", "done"
    assert typed("classic", position, *lines) == ["quit"]
    (play,) = typed("joker-in-steps", position, *lines)
    assert play == "play r7 b7 k7 o7 | o8 o9 o10 | b1 k1 J then r7 b7 k7 | o5 o6 o7 o8 o9 o10 | b1 k1 J"
    assert typed("joker-in-steps", position, "lay b1 k1", "move J from 1 to 3", "done") == ["quit"]


def assert_moves_arrive(typed, name, position):
    play = rulekit.solve(name, position)
    if play.tiles:
        game = game_of(rulekit.load(name)).named_by(position)
        committed = typed(name, position, *play.moves, "done")
        plays = [text.removeprefix("play ").split(" then ")[-1] for text in committed if text.startswith("play")]
        assert [sorted(game.read_table(each)) for each in plays] == [sorted(game.read_table(play.after))], play


@pytest.mark.parametrize(
    "name", ["classic", "pressman-2009+joker-in-steps", "junior", "twist", "vatikan", "wrap-around"]
)
def test_the_moves_of_solve_can_be_typed_and_arrive_at_its_table(name, typed):
    @settings(max_examples=40)
    @given(strategies.positions(game_of(rulekit.load(name)), 14))
    def arrive(position):
        assert_moves_arrive(typed, name, position)

    arrive()


@pytest.mark.parametrize("name", ["joker-free", "joker-in-steps", "kids"])
def test_the_moves_of_solve_can_be_typed_in_whole_deals(name, typed):
    for number in (1, 2):
        deal = rulekit.Deal(name, number=number)
        while not deal.is_over:
            assert_moves_arrive(typed, name, deal.position)
            deal.step()


def test_a_hint_is_told_as_moves(typed, capsys):
    typed("classic", {"table": "r4 J r6", "rack": "r5 b9 k9 o1"}, "hint")
    assert "  1. replace r5 in 1\n  2. lay b9 k9 J\n  3. done\n" in capsys.readouterr().out


def test_only_hint_play_makes_the_hinted_play(typed, capsys):
    position = {"table": "r4-6", "rack": "r7 k1"}
    assert typed("classic", position, "hint please") == ["quit"]
    assert "there is no `hint please`" in capsys.readouterr().out
    assert typed("classic", position, "Hint  Play") == ["play r4 r5 r6 r7"]


def test_a_hint_to_lay_nothing_goes_on_to_the_discard(run):
    assert "Hint: pass, discard " in run("play okey --seed 1", "hint\nquit\n").output


def test_a_hint_says_what_its_play_would_cost(typed, capsys):
    toll = 'extends classic\ncounter coins\non play then add -1 to coins, score -2 "A play costs a coin"'
    typed(toll, {"rack": "r1-9 k1"}, "hint")
    assert "Effects: add -1 to coins, score -2. A play costs a coin." in capsys.readouterr().out


def test_a_damaged_record_in_the_folder_does_not_hide_the_saved_game(run):
    run("play classic", "quit\n")
    Path("other.jsonl").write_text('{"format": "rulekit-record"}\n{"players": 5}\n')
    assert "Saved" in run("play --resume", "quit\n").stdout
