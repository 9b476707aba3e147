"""The tests of counters and triggers."""

import pytest

import rulekit
from rulekit.loading import game_of, load
from rulekit.positions.states import state_for

WAITS = """counter waits
on draw then add 1 to waits
on play then set waits to 0
on third: turn-end when waits = 3 then score -10, set waits to 0 "A third draw costs 10"
"""


def after_turn(file, action, **position):
    game = game_of(load(file))
    state = state_for(game.parse({"rack": "r1 r2 r3 k9", "players": "4", **position}))
    return state, game.after(state, [game.read_action(state, action)])


@pytest.mark.parametrize(
    ("effects", "seat"),
    [("skip", 2), ("skip, skip", 3), ("again", 0), ("reverse", 3), ("reverse, skip", 2), ("reverse, reverse", 1)],
)
def test_who_comes_next(variant, effects, seat):
    assert after_turn(variant(f"on play then {effects}"), "play r1-3")[1].seat == seat


@pytest.mark.parametrize(
    ("effects", "drawn"),
    [
        ("draw 2", [2, 0, 0, 0]),
        ("draw 2 for next", [0, 2, 0, 0]),
        ("reverse, draw 1 for next", [0, 0, 0, 1]),
        ("draw tiles for others", [0, 3, 3, 3]),
    ],
)
def test_who_draws(variant, effects, drawn):
    before, after = after_turn(variant(f"on play then {effects}"), "play r1-3")
    grown = [len(new) - len(old) for old, new in zip(before.racks, after.racks, strict=True)]
    assert grown == [drawn[0] - 3, *drawn[1:]]


def test_an_effect_causes_no_event(variant):
    file = variant("on draw then draw 1")
    assert rulekit.judge(file, rack="r1", action="draw").results["effects"] == ("draw 1",)


def test_parents_run_first_and_each_sees_the_last(variant):
    parent = variant("counter n\non draw then add 2 to n", "parent")
    child = variant(f'extends "{parent}"\non draw when n = 2 then score n')
    assert rulekit.judge(child, rack="r1", action="draw").results["effects"] == ("add 2 to n", "score 2")


def test_points_join_the_score_and_going_out_cancels_a_draw(variant):
    file = variant("on play then draw 2, score 5\non deal-end when not won then score -1")
    assert rulekit.judge(file, rack="r1-3", after="r1-3", others="k7").results["scores"] == [12, -8]


def test_end_blocks_the_deal(variant):
    file = variant("on play when tiles >= 3 then end")
    assert rulekit.judge(file, rack="r1-3 k9", after="r1-3", others="k7").results["scores"] == [-2, 2]


def test_a_shared_counter_is_one_for_the_table(variant):
    deal = rulekit.Deal(variant("shared counter all\ncounter own\non draw then add 1 to all, add 1 to own"), players=2)
    for _ in range(3):
        deal.act("draw")
    assert deal.view.counters == {"all": 3, "own": 1}


def test_named_triggers_are_counted_and_records_replay(variant, run):
    file = variant(WAITS)
    metrics = run(f"simulate {file} --deals 3 --jobs 1 --record r.jsonl --json").json()["metrics"]
    replayed = run("replay r.jsonl")
    assert replayed.exit_code == 0
    times_fired = round(3 * metrics["trigger_third"]["mean"])
    assert times_fired > 0
    assert replayed.output.count("A third draw costs 10") == times_fired


@pytest.mark.parametrize("bot", ["greedy", "casual", "planner", "expert"])
def test_bots_avoid_a_heavy_cost(variant, bot):
    deal = rulekit.Deal(variant("on play when jokers > 0 then draw 5"), position={"rack": "r1-3 J k9 o5 b12"})
    deal.step(bot)
    assert "J" not in deal.view.table


def test_greedy_lays_fewer_tiles_to_win_a_reward(variant):
    file = variant("on play when any(m.group for m in melds) then score 100")
    deal = rulekit.Deal(file, position={"rack": "r1-4 b2 k2 o9"})
    deal.step("greedy")
    assert deal.view.table == "r2 b2 k2"


@pytest.mark.slow
def test_diff_finds_an_effect(variant):
    found = rulekit.diff("classic", variant("on play when tiles > 3 then skip"))
    assert "effects: skip" in found.scoring.example


@pytest.mark.parametrize(
    ("text", "said", "fix"),
    [
        ("on drwa then skip", "there is no event `drwa`", "`draw`"),
        ("on discard then skip", "there is no event `discard`", "not in use"),
        ("on play then skipp", "there is no effect `skipp`", "`skip`"),
        ("on play then skip 2", "`skip` cannot be followed by `2`", "`skip`"),
        ("on play then draw 2 for nxt", "cannot be aimed at `nxt`", "`next`"),
        ("on play then add 1 to waits", "there is no counter `waits`", "`counter waits`"),
        ("on play then set pool to 1", "`pool` is not a counter", "counter"),
        ("on deal-end then skip", "cannot be used on `deal-end`", "`on going-out`"),
        ("counter pool", "`pool` has a meaning already", "another name"),
        ("counter n", "nothing changes the counter `n`", "add a trigger"),
        ("counter n\non draw then add 1 to n", "nothing reads the counter `n`", "use it"),
        ("on play when seat = 5 then skip", "never fires", "remove it"),
        ("on play when any(m.group and m.tiles = 5 for m in melds) then skip", "never fires", "remove it"),
        ("counter n\non draw then add 1 to n\non play when n < 0 then skip", "never fires", "remove it"),
    ],
)
def test_a_problem_has_its_line_and_its_fix(variant, text, said, fix):
    problem = next(each for each in rulekit.check(variant(text)) if said in each.message)
    assert problem.place.line > 1
    assert fix in problem.fix


def test_test_lists_the_triggers_that_no_example_fires(variant, run):
    file = variant(WAITS + 'example "a draw" { rack: r1; action: draw; counters-after: waits 1 }')
    unfired = run(f"test {file} --runs 0 --json").json()["variants"][file]["unfired"]
    assert len(unfired) == 2
    assert "on draw" not in str(unfired)


def test_an_example_fails_on_other_effects(variant, run):
    file = variant(WAITS + 'example "a draw" { rack: r1; action: draw; effects: score -10 }')
    assert "but it is add 1 to waits" in run(f"test {file} --runs 0").output


def test_on_is_still_a_value(variant):
    assert load(variant("joker.locked:\n  on"))["joker.locked"] is True
