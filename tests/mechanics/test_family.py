"""The mechanics of the wider family, and the solver under them."""

from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings

import rulekit
from rulekit import strategies
from rulekit.plugin import game_of
from rulekit.questions.positions import state_for
from rulekit.testing.brute_force import legal_plays

HAND = "k1-4 b12 b13 b1 r9 b9 o9 o6 r5 o8 o9"


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("junior", {}),
        ("machiavelli", {}),
        ("vatikan", {}),
        ("remi", {"opening.points": 20}),
        ("okey", {"deal": 6, "pairs.opening": 3}),
        ("okey-101", {"opening.points": 20, "pairs.opening": 2}),
        ("twist", {}),
    ],
)
def test_the_solver_agrees_with_brute_force(name, changes):
    rules = rulekit.load(name, changes)

    @settings(max_examples=25)
    @given(strategies.positions(game_of(rules), 8))
    def agrees(position):
        game = game_of(rules).named_by(position)
        best = next(legal_plays(game, game.suppose(state_for(game, position), "play")), None)
        play = rulekit.solve(rules, position, tidy=False)
        assert (play.tiles, play.proved) == (best.tiles if best else 0, True)

    agrees()


def test_a_hand_is_as_far_away_as_the_fewest_tiles_that_complete_it():
    rules = rulekit.load("okey", {"deal": 6, "pairs.opening": 3, "tiles.numbers": 6, "tiles.copies": 2})
    tiles = [f"{suit}{number}" for suit in "rbko" for number in range(1, 7)]
    plain = [tile for tile in tiles if tile not in ("o5", "o6")]
    random, seen = Random(0), set()
    for _ in range(25):
        rack = random.sample(plain * 2, 7)
        answer = rulekit.solve(rules, indicator="o5", rack=" ".join(rack))
        away = answer.results.get("away", 0)
        seen.add(away)
        # A wild tile is whatever is wanted, and the referee says whether the hand then wins.
        for wilds in range(3):
            kept = {tuple(sorted(some)) for some in combinations(rack, 7 - wilds)}
            racks = (" ".join([*some, *["o6"] * wilds]) for some in kept)
            wins = any(rulekit.solve(rules, indicator="o5", rack=each, tidy=False).tiles for each in racks)
            assert wins == (wilds >= away), rack
    assert len(seen) > 1


def test_a_whole_hand_still_needs_a_tile_to_discard():
    assert rulekit.solve("okey", indicator="r4", rack=f"{HAND} k7").tiles == 14
    assert rulekit.solve("okey", indicator="r4", rack=HAND).results["lacks"] == "only a tile to discard"


@pytest.mark.parametrize(
    ("name", "players", "metric"),
    [("okey", 2, "tiles_away"), ("okey-101", 4, "with_pairs"), ("junior", 2, "trigger_earnings")],
)
def test_each_game_has_metrics_of_its_own(name, players, metric):
    assert rulekit.simulate(name, deals=6, players=players).metrics[metric].mean > 0


def test_okey_is_mostly_won_before_the_pool_runs_out():
    assert rulekit.simulate("okey", deals=12, players=2).metrics["blocked"].mean < 1 / 3


def test_partners_play_101(variant):
    result = rulekit.simulate(variant("extends okey-101\nteams: 2"), deals=2)
    assert result.cut_off == 0
    assert result.metrics["wins_team_1"].mean + result.metrics["wins_team_2"].mean == 1


def test_each_opening_may_have_to_beat_the_highest(variant):
    path = variant("extends okey-101\nopening.points: max(101, highest-opening + 1)")
    melds = "r11-13 | k11-13 | r10 k10 b10"
    turn = {"indicator": "b6", "opened": False, "rack": f"{melds} o1", "after": melds}
    assert rulekit.judge(path, {**turn, "highest-opening": 101})
    assert rulekit.judge(path, {**turn, "highest-opening": 102}).rule == "opening.points"


def test_a_parent_that_drops_a_mechanic_keeps_its_counters():
    assert rulekit.judge("classic+junior", rack="r2 r3 r4 b9", after="r2-4").results["counters-after"] == {"tokens": 4}


def test_a_deal_with_no_winner_has_no_winners_score():
    result = rulekit.simulate("okey", players=4, first=17, deals=2)
    assert (result.metrics["blocked"].mean, result.metrics["winner_score"].n) == (0.5, 1)
