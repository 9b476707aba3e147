from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from project import LADDER, in_ci

import rulekit
from rulekit import strategies
from rulekit.authoring.brute_force import legal_plays
from rulekit.plugin import game_of
from rulekit.positions.states import state_for
from rulekit.solver import linear_program
from rulekit.solver.kernel import walk
from rulekit.solver.kernel.workspace import GAVE_UP

CHOICES = {
    "joker.release": ["rack-or-table", "any", "rack", "never"],
    "joker.reuse": ["anywhere", "new-meld", "two-from-rack"],
    "joker.group-of-three": ["either", "both"],
    "joker.locked": ["no", "yes"],
    "joker.slide": ["no", "yes"],
    "run.wrap": ["no", "high", "around"],
    "table.rearrange": ["free", "free", "extend", "none"],
    "opening.then": ["none", "extend", "free"],
    "opening.points": [30, 10, 0],
    "tiles.numbers": [13, 7, 5, 4],
    "tiles.jokers": [2, 3],
    "run.min": [3, 3, 2, 4],
    "group.min": [3, 3, 2, 4],
}


@pytest.mark.parametrize(
    "rule",
    in_ci(
        4,
        [
            "",
            "joker.keep: yes",
            "forbid play when any(m.group or m.jokers > 0 for m in touched)",
            "forbid meld when run and tiles > 4 or group and tiles = 4",
            "forbid meld when jokers > 1",
            "forbid play when tiles > 3 or jokers > 0 and tiles < 3",
            "forbid play when points > 12",
            "forbid play when count(touched) = 1 or count(melds) > 2",
            "forbid play when tiles % 2 = 0 or max(t.number for t in laid) > 5",
            "forbid play when any(any(a.suit != b.suit for b in laid) for a in laid)",
        ],
    ),
)
def test_the_solver_agrees_with_brute_force_under_any_settings(rule, variant):
    path = variant(f"deal: 2\n{rule}")
    may_be_unproved = any("may not prove" in problem.message for problem in rulekit.check(path))

    @settings(max_examples=15)
    @given(st.fixed_dictionaries({name: st.sampled_from(values) for name, values in CHOICES.items()}), st.data())
    def agrees(chosen, data):
        game = game_of(rulekit.load(path, chosen))
        for position in data.draw(st.lists(strategies.positions(game, 9), min_size=4, max_size=4)):
            plays = list(legal_plays(game, state_for(game.parse(position))))
            for goal in ("tiles", "points"):
                best, changed = max(((getattr(each, goal), -len(each.gone)) for each in plays), default=(0, 0))
                play = rulekit.solve(game.rules, position, goal=goal)
                assert getattr(play, goal) == best
                assert play.changed == -changed
                assert play.proved or may_be_unproved
                assert not play.tiles or rulekit.judge(game.rules, position, after=play.after).legal

    agrees()


@settings(max_examples=400)
@given(strategies.turns(game_of(rulekit.load("joker-free"))))
def test_a_stricter_reading_allows_nothing_that_a_looser_one_refuses(turn):
    for ladder in (LADDER, ["joker-free", "official", "joker-new-meld"]):
        verdicts = [rulekit.judge(name, turn).legal for name in ladder]
        assert verdicts == sorted(verdicts, reverse=True)


@pytest.mark.parametrize(
    ("kind", "table", "rack", "tiles"),
    [
        ("a second copy stays out of a group", "", "r2 b2 b2 o2", [3] * 6),
        ("a shorter run and a group beat the longest run", "", "k6-10 r9 o9", [6] * 6),
        ("two groups of three, not one of four", "", "b8 b8 r8 k8 k8 o8", [6] * 6),
        ("the joker goes where it lays most tiles", "", "o2 o3 o5 o6 r12 k12 J", [5] * 6),
        ("a spare joker has no replacement", "r9 b9 k9 J", "o4 o5", [2, 0, 0, 0, 0, 0]),
        ("one suit frees the joker of a group of three", "r11 o11 J", "b11 k5 k6", [3, 3, 3, 3, 3, 1]),
        ("twin runs share one replacement", "J b7-9 | J b7-9", "b6 r9 r9 k9 k9", [5] * 6),
        ("one tile and two jokers as a group", "J o1 J", "o2 b6 b7", [3, 0, 0, 0, 0, 0]),
        ("a rack joker bridges a gap", "k9 k10 k11", "k7 J", [2] * 6),
        ("two jokers go below 12 and 13", "", "o12 o13 J J", [4] * 6),
        ("a run of 13 splits to take a joker", "k1-13", "J", [1] * 6),
        ("two freed jokers share two rack tiles", "r3 J r5 | b8 J b10", "r4 b9 k12 o12", [4] * 6),
    ],
)
def test_positions_that_catch_solvers_out(kind, table, rack, tiles):
    plays = [rulekit.solve(name, table=table, rack=rack) for name in LADDER]
    assert [(play.tiles, play.proved) for play in plays] == [(count, True) for count in tiles]


def test_a_rule_on_which_old_melds_may_be_touched_is_proved_on_a_large_table(variant):
    rules = rulekit.load(variant("forbid play when any(m.group for m in touched)"))
    play = rulekit.solve(rules, table="r1-13 | b1-13 | k1-9 | r5 b5 k5 o5 | r9 b9 k9 o9", rack="o3 o4 o10 o11 k10")
    assert play.laid == "k10 o3 o4 o10"
    assert play.proved


def test_a_freed_joker_keeps_a_long_run_that_may_not_be_cut(variant):
    rules = rulekit.load(variant("extends official\nforbid meld when run and tiles < 6"))
    play = rulekit.solve(rules, table="r1 b1 k1 J | r5 b5 k5", rack="o2 o3 o4 o6 o7 o8 o9")
    assert play.tiles == 7
    assert play.proved


@pytest.mark.parametrize(
    ("rack", "tiles"),
    [("b9 J b11 k1", 3), ("b8 J b10 k1", 0), ("r7 r8 J J", 4), ("k1 k2 k3 k13 b13 J", 6), ("o1 o2 o4 r10 b10 J", 3)],
)
def test_the_opening_lays_most_tiles_among_those_that_reach_its_points(rack, tiles):
    play = rulekit.solve("classic", rack=rack, opened=False)
    assert play.tiles == tiles
    if tiles:
        assert play.points >= 30
    else:
        assert play.points < 30


def test_most_points_is_not_most_tiles():
    position = {"rack": "o2 o3 o5 o6 r12 k12 J"}
    assert rulekit.solve("classic", position).points == 20
    assert rulekit.solve("classic", position, goal="points").after == "r12 k12 J"


def test_melds_that_need_not_move_are_left_alone_and_in_place():
    table = "r4 r5 r6 | b4 b5 b6 | k4 k5 k6 | r10 b10 k10 | o7 J o9 | r7 r8 r9"
    assert rulekit.solve("joker-free", table=table, rack="o10 k1").after in (
        table.replace("k10", "k10 o10"),
        table.replace("o9", "o9 o10"),
    )


@pytest.mark.parametrize("name", ["xp", "wrap-around", "joker-strict", "xp+wrap-around+opening-50"])
def test_positions_from_whole_deals_are_proved(name):
    deal = rulekit.Deal(name, seed=3)
    while not deal.is_over:
        assert rulekit.solve(name, deal.position).proved
        deal.step()


def test_a_search_that_meets_its_budget_gives_a_legal_play_and_says_so(variant):
    rules = rulekit.load(variant("forbid play when any(any(a.tiles + b.tiles > 7 for a in melds) for b in melds)"))
    position = {"table": "r1-13 | b1-13 | k1-13", "rack": "o1-13 r7 b7 J"}
    play = rulekit.solve(rules, position)
    assert play.tiles >= 3
    assert not play.proved
    assert rulekit.judge(rules, position, after=play.after).legal


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"run.min": 4, "tiles.numbers": 9},
        {"run.wrap": "high", "tiles.jokers": 1},
        {"run.wrap": "around", "tiles.jokers": 1},
    ],
    ids=str,
)
def test_the_two_searches_agree_on_positions_too_large_for_brute_force(settings, monkeypatch):
    rules = rulekit.load("classic", settings)
    positions = []
    for seed in range(3):
        deal = rulekit.Deal(rules, seed=seed)
        while not deal.is_over:
            positions.append(deal.position)
            deal.step()
    by_kernel = [rulekit.solve(rules, position, tidy=False).tiles for position in positions]
    monkeypatch.setattr(walk, "walk", lambda *ask: np.full(1, GAVE_UP))
    with mock.patch.object(linear_program, "LinearProgram", wraps=linear_program.LinearProgram) as search:
        assert [rulekit.solve(rules, position, tidy=False).tiles for position in positions] == by_kernel
    assert search.call_count >= len(positions)


@pytest.mark.parametrize(
    ("table", "rack", "tiles"),
    [
        ("r4 J r6 | b1-3", "k9 o9 b4", 1),
        ("r4 b4 J | b1-3", "k9 o9", 0),
        ("k8 k9 J | k8 k9 J | b1-3", "r12 o12 b4", 1),
    ],
)
def test_jokers_that_nothing_could_replace_take_one_call_of_the_kernel(table, rack, tiles):
    with mock.patch.object(walk, "walk", wraps=walk.walk) as kernel:
        play = rulekit.solve("classic", table=table, rack=rack, tidy=False)
    assert play.tiles == tiles
    assert play.proved
    assert kernel.call_count == 1


@pytest.mark.parametrize("low", range(2, 12))
def test_a_spare_joker_finds_a_place_on_a_run_that_reaches_the_top(low):
    assert rulekit.solve("joker-free", table=f"k{low}-13", rack="J").laid == "J"


def test_a_kernel_that_runs_out_of_room_gives_way_to_the_general_search(monkeypatch):
    options, memos = walk.buffers()
    monkeypatch.setattr(walk, "buffers", lambda: (options[:1300], memos))
    with mock.patch.object(linear_program, "LinearProgram", wraps=linear_program.LinearProgram) as search:
        play = rulekit.solve("joker-free", table="r1-13 | b1-13 | k1-13 | o1-6 J", rack="o12 b5", tidy=False)
    assert play.tiles == 2
    assert play.proved
    assert search.call_count == 1


@pytest.mark.parametrize(
    ("name", "table", "rack", "tiles"),
    [
        (
            "joker-strict",
            "o5-12 J | r3-10 J | b4-6 | k2-8 | r1 b1 k1 o1 | r1 b1 k1 o1 | r2 b2 k2 o2 | r3 b3 k3 o3 | b4 k4 o4"
            " | b5 k5 o5 | b6 k6 o6 | b7 k7 o7 | r8 b8 k8 o8 | r9 k9 o9 | r10 b10 k10",
            "r2 r4 r5 r7 r11 r11 r12 b2 b7 b8 b10 b13 b13 k9 k11 k12 o3 o10 o13",
            17,
        ),
        (
            "joker-new-meld",
            "r4-9 | o1-4 | r1 b1 k1 o1 | b2 J=r2 J=k2 | r3 b3 k3 | r4 b4 o4 | r5 k5 o5 | r6 b6 o6 | r7 k7 o7"
            " | r8 k8 o8 | r9 b9 k9 o9 | r10 b10 o10 | r10 k10 o10 | r12 b12 k12 | r12 k12 o12 | r13 b13 o13",
            "b3",
            0,
        ),
        (
            "joker-two-from-rack",
            "b4 J b6-11 | r1-7 | r7-12 | b3 b4 J b6 b7 | k8-11 | k11-13 | o9-13 | r1 b1 k1 | b3 k3 o3 | r5 b5 k5"
            " | r8 b8 k8 o8 | b13 k13 o13",
            "r13 b1 b5 b13 k4 k4 k7 k12 o3 o4 o7 o7 o11",
            11,
        ),
    ],
    ids=["a replacement that a new meld also wants", "one replacement for two jokers", "one long run for two jokers"],
)
def test_two_jokers_that_may_be_freed_on_a_crowded_table_are_proved(name, table, rack, tiles):
    with mock.patch.object(walk, "walk", wraps=walk.walk) as kernel:
        play = rulekit.solve(name, table=table, rack=rack, tidy=False)
    assert play.tiles == tiles
    assert play.proved
    assert kernel.call_count < 2500
    assert not tiles or rulekit.judge(name, table=table, rack=rack, after=play.after).legal


def test_a_whole_run_may_be_turned_if_a_rule_wants_it_changed(variant):
    rules = "deal: 2\ntiles.numbers: 4\nrun.wrap: high\ntable.rearrange: extend\nforbid play when count(touched) = 1"
    assert rulekit.solve(variant(rules), table="r1-4 | r1-3", rack="r4").after == "r2 r3 r4 r1 | r2 r3 r4 r1"
