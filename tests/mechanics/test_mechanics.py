"""The tests of mechanics that need more than one position. Examples in variants/ and the cookbook cover the rest."""

import pytest

import rulekit
from rulekit.engine import IllegalAction
from rulekit.plugin import game_of
from rulekit.positions.states import state_for


def acted(name, position, *texts, settings=()):
    game = game_of(rulekit.load(name, settings))
    state = state_for(game.parse(position))
    for text in texts:
        game.apply(state, game.read_action(state, text))
    return state


@pytest.mark.parametrize(
    ("others", "scores"),
    [("k9 | J", [29, -4, -25]), ("k2 k3 | k8", [3, 0, -3]), ("k5 | k8", [1.5, 1.5, -3]), ("k1 | k8", [-4, 11, -7])],
)
def test_a_blocked_deal_goes_to_the_lowest_rack_then_to_fewer_tiles_then_is_shared(others, scores):
    verdict = rulekit.judge("classic", rack="r5", others=others, pool=0, passes=2, action="pass")
    assert verdict.results["scores"] == scores


def test_a_deal_is_cut_off_at_the_turn_limit_and_counted_apart():
    result = rulekit.simulate(rulekit.load("classic", {"turn-limit": 30}), deals=40)
    assert 0 < result.cut_off < 40
    assert result.metrics["turns"].n == 40 - result.cut_off


def test_the_clock_costs_three_tiles_for_an_unfinished_table_and_else_one():
    assert len(acted("classic", {"rack": "r1"}, "timeout unfinished").racks[0]) == 4
    assert len(acted("classic", {"rack": "r1"}, "timeout").racks[0]) == 2


def test_a_match_runs_to_its_target_or_for_its_deals():
    assert rulekit.simulate("classic", matches=3).deals == 12
    metrics = rulekit.simulate(rulekit.load("classic", {"match.target": 300}), matches=1).metrics
    assert metrics["match_winner_total"].mean >= 300


def test_the_river_gives_the_covering_tiles_and_takes_the_discard():
    state = acted("river-draw", {"river": "b2 r7 k11", "rack": "r8 r9 o1"}, "take 2", "play r7-9", "discard o1")
    assert rulekit.plugin.tile_text(*state.racks[0]) == "k11"
    assert list(map(rulekit.plugin.tile_text, state.zones["river"])) == ["b2", "o1"]


def test_an_empty_pool_blocks_the_games_with_discards():
    assert acted("river-draw", {"rack": "r1 k5", "pool": 0}, "stop").ending == "blocked"
    assert not acted(
        "river-draw", {"rack": "r1 r2 k5 k9", "river": "r3", "pool": 0}, "take 1", "play r1-3", "discard k5"
    ).ending
    assert (
        acted("american", {"rack": "r1 k5", "river": "b9", "pool": 0}, "take 1", "pass", "discard k5").ending
        == "blocked"
    )


def test_a_swap_with_the_pool_empty_counts_as_a_pass():
    assert (
        acted("extended-swap", {"table": "r1-6", "rack": "k1", "pool": 0}, "swap r1-3 | r4-6", "pass").ending
        == "blocked"
    )


def test_surprises():
    assert acted("kids", {"rack": "again r1"}, "again").seat == 0
    assert len(acted("kids", {"rack": "two r1 r3 r5 b2"}, "two").racks[0]) == 6
    assert list(map(len, acted("kids", {"rack": "steal r1"}, "steal 2").racks)) == [5, 4]
    with pytest.raises(IllegalAction):
        acted("kids", {"rack": "steal r1"}, "steal 1")


def test_a_full_board_ends_the_game_with_tiles_on_racks():
    board = "r1-5 b1-5 k1-5 g1-4"
    assert acted("kids", {"table": board, "rack": "J two"}, f"play {board} J=g5").ending == "board full"


def test_a_setting_sends_a_replaced_joker_to_the_rack():
    rules = rulekit.load("kids", {"board.replaced-joker": "rack"})
    assert rulekit.judge(rules, table="r1 r2 J=r3", rack="r3", after="r1 r2 r3").results == {"stars": 1}


@pytest.mark.parametrize(
    ("after", "legal"),
    [
        ("r1-4 | b10 k10 o10", [False, True, True]),
        ("r1-3 | b10 k10 o10", [True, True, True]),
        ("r2-4 | r1 b1 k1 | b10 k10 o10", [False, False, True]),
        ("r1-4", [False, False, False]),
    ],
)
def test_the_rest_of_the_opening_turn(after, legal):
    turn = {"table": "r1-3", "rack": "r4 b1 k1 b10 k10 o10", "opened": False, "after": after}
    assert [
        rulekit.judge(rulekit.load("classic", {"opening.then": then}), turn).legal
        for then in ("none", "extend", "free")
    ] == legal


def test_anticlockwise_play():
    deal = rulekit.Deal(rulekit.load("classic", {"direction": "anticlockwise"}), players=4)
    deal.act("draw")
    assert deal.seat == 3


def test_a_redeal_leaves_no_rack_with_three_pairs(variant):
    def most_pairs(rules):
        racks = [rack for seed in range(30) for rack in game_of(rules).deal(4, str(seed)).racks]
        return max(len(rack) - len(set(rack)) for rack in racks)

    assert most_pairs(rulekit.load("classic")) >= 3
    assert most_pairs(rulekit.load(variant("redeal when pairs >= 3"))) == 2


def test_one_last_turn_each(variant):
    last_turns = variant("end when dry-turns >= players")
    turns = "draw", "play r1-4", "pass"
    position = {"table": "r1-3", "rack": "k1", "others": "r4 k9", "pool": 1}
    assert not acted("classic", position, *turns).ending
    assert not acted(last_turns, position, *turns[:2]).ending
    assert acted(last_turns, position, *turns).ending == "blocked"


@pytest.mark.parametrize(
    "rule",
    [
        "forbid meld when jokers > 1 or run and tiles > 5",
        "forbid play when tiles > 6\nforbid opening when jokers > 0",
        "forbid opening when count(melds) > 1",
        "forbid draw when can-play\nforbid pass when can-play",
        "forbid play when any(m.group and m.tiles = 4 for m in touched)",
        "draw.play-at-once: yes",
        "tiles.suits: red, blue, black, orange, green\ntiles.numbers: 15",
    ],
)
def test_every_bot_obeys_house_rules(rule, variant):
    # The referee stops a run at the first illegal action, so a run that ends has had none.
    assert rulekit.simulate(variant(rule), deals=4, bots="greedy,novice,holder,planner").cut_off == 0


def test_the_key_is_part_of_the_opening_even_where_the_table_may_be_added_to():
    rules = rulekit.load("river-draw", {"opening.then": "extend"})
    turn = {"river": "r7", "table": "r4-6", "rack": "k10-12 b7 k7 o1", "take": 1, "opened": False}
    assert rulekit.judge(rules, turn, after="r4-7 | k10-12").rule == "river.play-key"
    assert rulekit.judge(rules, turn, after="r4-6 | k10-12 | r7 b7 k7").legal


def test_with_the_pool_empty_a_play_needs_a_take():
    assert not rulekit.judge("river-draw", river="k7", rack="r1-3 o1", pool=0, after="r1-3").legal
    assert rulekit.solve("river-draw", river="k7", rack="r1-3 o1", pool=0).tiles == 0


def test_a_play_must_leave_a_tile_that_may_be_discarded(variant):
    rules = rulekit.load(variant("extends river-draw\nforbid discard when joker"))
    assert "no tile to discard" in rulekit.judge(rules, rack="r1-3 J", after="r1-3").why
    assert rulekit.simulate(rules, deals=10, bots="greedy,holder").cut_off == 0


def test_a_position_gives_its_round(variant):
    rules = rulekit.load(variant("forbid play when round = 1"))
    assert [rulekit.solve(rules, rack="r1-3", round=n).tiles for n in (1, 2)] == [0, 3]


def test_drawing_two_and_a_bonus_for_the_winner():
    assert len(acted("classic", {"rack": "r1"}, "draw", settings={"draw.tiles": 2}).racks[0]) == 3
    rules = rulekit.load("classic", {"score.bonus": "if blocked then 0 else 25"})
    assert rulekit.judge(rules, rack="r1-3", after="r1-3", others="k5").results["scores"] == [30, -5]


def test_a_score_sees_the_round_of_the_last_turn(variant):
    rules = rulekit.load(variant("end when round > 2\nscore.bonus: 1000 * round"))
    deal = rulekit.Deal(rules, players=2)
    while not deal.is_over:
        deal.act("draw")
    assert deal.turns == 4
    assert sum(deal.scores) == 2000


@pytest.mark.parametrize("settings", [{}, {"opening.then": "extend"}, {"run.wrap": "around", "group.min": 4}], ids=str)
def test_the_takes_that_a_bot_is_offered_are_those_that_lead_to_a_play(settings):
    rules, offered = rulekit.load("river-draw", {"opening.points": 20, **settings}), []
    for seed in range(8):
        deal = rulekit.Deal(rules, seed=seed)
        while not deal.is_over:
            view, position = deal.view, deal.position
            if view.state.phase == "draw" and not position["opened"]:
                depths = range(1, min(5, len(position["river"].split())) + 1)
                playable = [f"take {n}" for n in depths if rulekit.solve(rules, position, take=n).tiles]
                assert [view.describe(each)[0] for each in view.candidates() if each.gain] == playable
                offered += playable
            deal.step()
    assert len(offered) > 5
