from pathlib import Path
from random import Random

import pytest

import rulekit
from rulekit.bots.lookup import find_bot
from rulekit.plugin import game_of
from rulekit.positions.states import state_for


@pytest.mark.parametrize("name", ["classic", "river-draw", "kids", "international"])
@pytest.mark.parametrize("bot", ["greedy", "novice", "holder", "planner", "casual", "expert"])
def test_no_bot_can_see_a_hidden_tile(bot, name):
    game = game_of(rulekit.load(name))
    state = game.deal(3, "secret")
    while not state.ending:
        other = state.copy()
        places = [other.pool, *(rack for rack in other.racks if rack is not other.rack)]
        hidden = [tile for place in places for tile in place]
        Random(state.turn).shuffle(hidden)
        for place in places:
            place[:] = [hidden.pop() for _ in place]
        other.seed = "another"
        views = [rulekit.View(game, each, Random(state.turn)) for each in (state, other)]
        assert views[0].state == views[1].state
        choices = list(map(find_bot(bot), views))
        assert choices[0] == choices[1]
        state = game.after(state, choices[0].actions)


def test_the_planner_beats_greedy_at_two_players():
    planner = rulekit.simulate("classic", deals=30, players=2, bots="planner,greedy").by_bot["planner"]
    assert planner["wins"].low > 0.5


def test_the_novice_never_rearranges_and_sometimes_runs_out_of_time(run):
    assert rulekit.simulate("classic", deals=5, bots="novice", record="deals.jsonl").metrics["timeouts"].mean > 0
    assert run("replay deals.jsonl --under add-only").exit_code == 0


def test_the_holder_keeps_a_joker_that_greedy_lays():
    game = game_of(rulekit.load("classic"))
    view = rulekit.View(game, state_for(game.parse({"table": "b1-3", "rack": "r4-6 J k1 k9 o12"})), Random(0))
    assert "J" in view.lays(find_bot("greedy")(view))
    assert sorted(view.lays(find_bot("holder")(view))) == ["r4", "r5", "r6"]


def test_a_users_bot_is_found_by_module_and_name_and_bots_rotate(run, monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    Path("idle_bots.py").write_text(
        "def idle(view):\n    return view.candidates()[-1]\n\ndef mute(view):\n    pass\n\ndef boom(view):\n    1 / 0\n"
    )
    found = run("simulate classic --deals 10 --players 2 --bots greedy,idle_bots:idle --json").json()
    assert [each["wins"]["mean"] for each in found["by_bot"].values()] == [1, 0]
    assert found["metrics"]["wins_seat_1"]["mean"] == 0.5
    assert "return one of" in run("simulate classic --deals 1 --bots idle_bots:mute").stderr
    assert "idle_bots.py:8" in run("simulate classic --deals 1 --bots idle_bots:boom").stderr
