"""The tests of the mechanics of games related to Rummikub, such as Okey and Remi, and of the solver in those games."""

from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings

import rulekit
from rulekit import strategies
from rulekit.authoring.brute_force import legal_plays
from rulekit.plugin import game_of
from rulekit.positions.states import state_for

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
        best = next(legal_plays(game, game.suppose(state_for(game.parse(position)), "play")), None)
        play = rulekit.solve(rules, position, tidy=False)
        most = best.tiles if best else 0
        assert play.tiles == most
        assert play.proved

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
        # A wild tile can stand for any missing tile, so the hand wins once `away` of its tiles are wild.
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


def test_a_deal_with_no_winner_has_no_winners_score(variant):
    # About half of the deals end at once, with no winner, and the others are played to the end.
    path = variant("extends okey\ndeal: 3\nend when turns = 1 and sum(t.number for t in rack) % 2 = 0")
    result = rulekit.simulate(path, players=2, deals=20, keep_deals=True)
    blocked = [row for row in result.deal_rows() if row["blocked"]]
    assert 0 < len(blocked) < 20
    assert not any("winner_score" in row for row in blocked)
    assert result.metrics["winner_score"].n == 20 - len(blocked)


@pytest.mark.parametrize(
    ("name", "more", "scores"), [("okey-101", {"indicator": "r4"}, [-202] * 4), ("remi", {}, [-100] * 4)]
)
def test_the_turn_that_draws_the_last_tile_ends_the_deal(name, more, scores):
    turn = {"opened": False, "rack": "k2 b6 o8", "discard": "k2", "others": "b9 | b8 | b7", **more}
    assert rulekit.judge(name, turn, pool=1).results["scores"] == scores
    assert "scores" not in rulekit.judge(name, turn, pool=2).results


def test_the_melds_are_the_players_own_unless_the_position_says_otherwise():
    turn = {"table": "b6-8", "rack": "k3", "discard": "k3", "others": "o2"}
    assert rulekit.judge("remi", turn).results["scores"] == [65, -5]
    assert rulekit.judge("remi", turn, owners="2").results["scores"] == [50, 10]


@pytest.mark.parametrize(
    ("after", "rule"),
    [("r1 r1 | r2 r2 | k1 k1 | b3 b3", "pairs.opening"), ("r1 r1 | k1-3", "pairs"), ("k1-3", "opening.points")],
)
def test_a_first_play_is_refused_by_the_way_of_opening_that_it_tries(after, rule):
    assert rulekit.judge("okey-101", indicator="o6", opened=False, after=after).rule == rule


def test_the_solver_lays_two_wilds_as_a_pair_if_nothing_else_lays_them():
    rules = rulekit.load("extends okey-101\nforbid discard when joker")
    position = {"indicator": "b6", "table": "r1 r1", "rack": "b7 b7 k4"}
    assert rulekit.solve(rules, position).after == "r1 r1 | b7 b7"
    worthless = rulekit.load("extends okey-101\nforbid play when points > 0")
    assert rulekit.solve(worthless, position, rack="b7 b7 k4 k4 o9").after == "r1 r1 | b7 b7"


def test_a_pair_of_wilds_stays_as_it_is():
    position = {"indicator": "b6", "table": "b7 b7 | r1-3", "rack": "r4 r13 k9"}
    assert rulekit.solve("okey-101", position).after == "b7 b7 | r1 r2 r3 r4"
    assert not rulekit.judge("okey-101", position, after="r13 b7 | r1-3").legal


def test_two_wilds_are_no_pair_without_the_setting():
    rules = rulekit.load("okey-101", {"pairs.two-wilds": False})
    assert not rulekit.judge(rules, indicator="b6", table="r1 r1", after="r1 r1 | b7 b7").legal


def test_a_player_who_cannot_draw_in_junior_takes_no_more_turns_and_pays_nothing():
    position = {"table": "r2-4", "rack": "k9 o1", "others": "r5 r6 | b1 b9", "pool": 0, "counters": "tokens 6 6 6"}
    deal = rulekit.Deal("junior", players=3, position=position)
    seats = []
    for action in ("pass", "play r2-5", "pass", "play r2-6"):
        seats.append(deal.seat)
        deal.act(action)
    assert seats == [0, 1, 2, 1]
    assert deal.scores == (6, 9, 6)


def test_a_trigger_skips_the_next_player_who_has_not_dropped_out():
    position = {"table": "r2-4", "rack": "r5 k1", "others": "o1 | o5 | o9", "pool": 0, "dropouts": "2"}
    deal = rulekit.Deal("extends junior\non play then skip", position=position)
    deal.act("play r2-5")
    assert deal.seat == 3


def test_a_users_counter_may_have_the_name_of_a_later_variable():
    rules = rulekit.load("extends junior\ncounter dropped-out\non play then add 2 to dropped-out, score dropped-out")
    verdict = rulekit.judge(rules, table="r2-4", rack="r5", after="r2-5", others="b1 k9")
    assert verdict.results["scores"] == [4, -2]


def test_a_file_that_drops_the_wins_of_international_still_loads():
    assert rulekit.check("extends international\ndrop wins\nscore.loss: owed") == []
