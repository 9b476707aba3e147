"""No player is left without a legal action, unless `check` warns of it."""

from textwrap import dedent

import pytest

import rulekit

MUST_NOT_DRAW = "forbid draw when can-play"


def warnings(text):
    return [problem.message for problem in rulekit.check(text)]


@pytest.mark.parametrize(
    "text",
    [
        "extends classic\nforbid draw when count(rack) > 14",
        "extends classic\nforbid pass when opened or can-play",
        "extends classic\nforbid draw when not can-play",
        "extends river-draw\nforbid stop when opened",
        "extends kids\nforbid draw when stars > 3",
    ],
)
def test_a_rule_that_may_leave_no_action_gets_a_warning(text):
    (warning,) = warnings(text)
    assert "no legal action" in warning


@pytest.mark.parametrize(
    "line",
    [
        "forbid draw when count(rack) > 14 and can-play",
        "define stuck: not can-play\nforbid pass when not (stuck or round = 1)",
        "forbid draw when if opened then can-play else no",
        "use market\nmarket.tiles: 3\nforbid draw when face-up and not opened",
        "forbid timeout when opened",
    ],
)
def test_a_rule_that_leaves_another_action_gets_no_warning(line):
    assert warnings(f"extends classic\n{line}") == []


def test_a_player_may_draw_if_no_discard_could_be_taken_and_played_instead():
    assert rulekit.simulate(f"extends okey-101\n{MUST_NOT_DRAW}", deals=1).cut_off == 0


def test_the_draw_that_a_position_implies_is_judged_without_its_tile():
    rules = rulekit.load(f"extends american\n{MUST_NOT_DRAW}")
    position = {"table": "k3-5", "rack": "k6 r1 r9", "river": "o1"}
    assert rulekit.judge(rules, position, after="k3-6").legal
    assert rulekit.solve(rules, position).tiles == 1
    # Whichever tile was drawn, the player could have played the other one.
    assert rulekit.judge(rules, position, rack="k2 k6 r9", after="k2-6").rule == "forbid"


def test_a_player_who_may_discard_nothing_and_cannot_play_keeps_the_rack():
    deal = rulekit.Deal("extends river-draw\nforbid discard when number > 5", position={"rack": "r9 k12"})
    assert deal.step() == ["pass"]
    assert deal.step("expert") == ["discard nothing"]
    assert deal.view.rack_sizes[0] == 2


def test_a_player_who_may_discard_a_tile_must():
    assert not rulekit.judge("river-draw", rack="r9 k12", discard="nothing").legal


def test_a_player_who_could_play_may_not_pass_to_avoid_a_discard():
    deal = rulekit.Deal("extends river-draw\nforbid discard when can-play", position={"rack": "r1-3 k12"})
    with pytest.raises(rulekit.RulekitError, match="no tile to discard"):
        deal.act("pass")


def test_a_bot_that_must_play_is_offered_a_play_beyond_its_reach():
    rules = "extends joker-free\nuse bank\nbank.refill: 0"
    deal = rulekit.Deal(rules, position={"table": "r1-3 | b1-3 | k1-3", "rack": "o1 o9"})
    (candidate,) = deal.view.candidates(reach=1)
    assert deal.view.lays(candidate) == ["o1"]


@pytest.mark.parametrize(
    "rule", ["forbid draw when count(rack) = 2 and can-play", "on draw when any(m.run for m in table) then end"]
)
def test_a_draw_that_is_forbidden_or_ends_the_deal_is_no_fault_of_the_solver(rule, run, variant):
    path = variant(f"extends american\ntiles.numbers: 6\ndeal: 5\n{rule}")
    properties = run(f"test {path} --runs 3 --json").json()["variants"][path]["properties"]
    assert properties[-1]["failure"] is None


def test_a_player_who_drops_out_does_not_get_the_extra_turn():
    rules = "extends junior\non turn-start then again"
    deal = rulekit.Deal(rules, players=2)
    while deal.view.pool_size:
        deal.act("draw")
    deal.act("pass")
    assert deal.seat == 1


def test_special_jokers_that_fit_no_kind_of_meld_stay_on_the_rack():
    rules = "extends twist\nmeld pair { tiles: 2; numbers: same; suits: any }\ndrop run\ndrop group"
    assert rulekit.solve(rules, rack="JD JM r5 b5").laid == "r5 b5"


def test_a_chance_of_running_out_of_time_is_no_way_out_of_a_dead_end():
    deal = rulekit.Deal("extends classic\nclock.bot-lapses: 1\nforbid draw when yes", position={"rack": "r1 k5"})
    with pytest.raises(rulekit.RulekitError, match="the rules leave no action"):
        deal.step()


def test_a_file_gets_its_warning_however_often_it_is_checked():
    text = "extends twist\nforbid draw when count(rack) > 14"
    assert [len(warnings(text)) for _ in range(2)] == [1, 1]


def test_discarding_nothing_too_early_is_refused_in_the_words_that_were_typed():
    verdict = rulekit.judge("american", rack="r1-3", action="discard nothing")
    assert "discard nothing" in verdict.why
    assert "keep" not in verdict.why


def test_a_rule_about_an_own_action_named_keep_does_not_apply_to_discarding_nothing():
    rules = """
        extends river-draw
        action keep when round > 50 then draw 1
        forbid keep when count(rack) > 0
        forbid discard when number > 5
    """
    deal = rulekit.Deal(dedent(rules), position={"rack": "r9 k12"})
    assert deal.step() == ["pass"]
    deal.act("discard nothing")
    assert deal.view.rack_sizes[0] == 2
