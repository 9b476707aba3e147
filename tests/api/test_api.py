import pytest
from pettingzoo.test import api_test, seed_test
from project import SHIPPED, in_ci

import rulekit


def test_every_public_name_exists():
    assert [name for name in rulekit.__all__ if not hasattr(rulekit, name)] == []
    assert [name for name in rulekit.plugin.__all__ if not hasattr(rulekit.plugin, name)] == []


def test_a_deal_is_the_one_that_simulate_plays():
    deal = rulekit.Deal("river-draw", seed=3, number=2)
    while not deal.is_over:
        deal.step()
    metrics = rulekit.simulate("river-draw", seed=3, first=2, deals=1).metrics
    assert deal.turns == metrics["turns"].mean
    assert deal.scores[0] == metrics["score_seat_1"].mean


def test_a_refused_action_changes_nothing():
    deal = rulekit.Deal("classic")
    before = deal.position
    with pytest.raises(rulekit.RulekitError, match="must draw"):
        deal.act("pass")
    assert deal.position == before


def test_a_misspelt_keyword_is_no_silent_default():
    with pytest.raises(rulekit.RulekitError, match="did you mean `table`"):
        rulekit.solve("classic", tabel="r1-3", rack="r4")


def test_results_are_flat_rows_and_positions_draw_themselves():
    rows = rulekit.simulate("kids", deals=3).rows() + rulekit.compare("classic", "official", deals=3).rows()
    assert all(isinstance(value, str | int | float) for row in rows for value in row.values())
    assert ">r4</span>" in rulekit.solve("classic", table="r1-3", rack="r4")._repr_html_()
    assert rulekit.Deal("classic")._repr_html_().count("</span>") == 15


# PettingZoo warns against an observation that is a dict, but the dict holds the action mask.
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", in_ci(12, SHIPPED))
def test_pettingzoos_own_tests_pass(name):
    api_test(rulekit.pettingzoo_env(name), num_cycles=10)
    seed_test(lambda: rulekit.pettingzoo_env(name), num_cycles=5)


def test_an_illegal_verdict_is_false():
    assert rulekit.judge("classic", rack="r1-3", after="r1-3")
    assert not rulekit.judge("classic", rack="r1-3", after="r1-3", opened=False)


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda: rulekit.simulate("classic", deals="5"), "deals"),
        (lambda: rulekit.simulate("classic", matches=1.5), "matches"),
        (lambda: rulekit.simulate("classic", players="4"), "players"),
        (lambda: rulekit.simulate("classic", jobs=None), "jobs"),
        (lambda: rulekit.simulate("classic", record=5), "record"),
        (lambda: rulekit.simulate("classic", progress=True), "progress"),
        (lambda: rulekit.simulate("classic", bots=3), "3"),
        (lambda: rulekit.simulate(None), "variant"),
        (lambda: rulekit.compare(["classic", "kids"]), "variant"),
        (lambda: rulekit.compare("classic", vary={"deal": 5}), "vary"),
        (lambda: rulekit.compare("classic", "official", until="1"), "until"),
        (lambda: rulekit.load("classic", 5), "settings"),
        (lambda: rulekit.check(5), "variant"),
        (lambda: rulekit.solve("classic", "r1 r2 r3"), "position"),
        (lambda: rulekit.Deal("classic").act(None), "action"),
        (lambda: rulekit.Deal("classic").step(5), "bot"),
    ],
)
def test_an_argument_of_the_wrong_type_is_named(call, name):
    with pytest.raises(rulekit.RulekitError, match=f"`{name}`"):
        call()


@pytest.mark.parametrize(
    ("name", "settings"),
    [("river-draw", {}), ("american", {"deal": 25}), ("classic", {"draw.play-at-once": True}), ("kids", {})],
)
def test_solve_takes_a_deals_position_at_every_step(name, settings):
    rules = rulekit.load(name, settings)
    for seed in range(3):
        deal = rulekit.Deal(rules, seed=seed)
        while not deal.is_over:
            deal.step()
            position, state = deal.position, deal.view.state
            shown = [
                tile for key in ("table", "rack", "river") for tile in position.get(key, "").split() if tile != "|"
            ]
            assert len(shown) == sum(map(len, (*state.table, state.rack, state.zones.get("river", ()))))
            assert rulekit.solve(rules, position).tiles <= len(shown)
