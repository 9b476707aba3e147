"""The tests of the API with which people write their own bots and agents."""

import copy
import csv
import pickle
from pathlib import Path

import pytest
from pettingzoo.test import api_test

import rulekit


def finish(deal, bot="greedy"):
    while not deal.is_over:
        deal.step(bot)
    return deal.turns, deal.scores


def test_a_view_has_what_everyone_has_seen():
    position = {"table": "b1-3", "rack": "r4 r5 k9 o1", "river": "k2 r6 o13", "take": 2, "others-opened": 0}
    deal = rulekit.Deal("river-draw", players=2, position=position)
    for action in ("play b1-3 | r4-6", "discard k9", "draw"):
        deal.act(action)
    view = deal.view
    assert view.opened == [True, False]
    assert view.river == ["k2", "k9"]
    assert view.history == [
        (0, "take", [], ["r6", "o13"]),
        (0, "play", ["r4", "r5", "r6"], []),
        (0, "discard", ["k9"], []),
        (1, "draw", [], []),
    ]


def test_a_memory_is_one_seats_for_one_deal():
    def counter(view):
        assert view.memory.setdefault("seat", view.seat) == view.seat
        view.memory["turns"] = view.memory.get("turns", 0) + 1
        assert view.memory["turns"] == 1 + sum(seen.seat == view.seat for seen in view.history)
        return view.best(view.candidates())

    assert rulekit.simulate("classic", deals=2, bots=counter).deals == 2
    deal = rulekit.Deal("classic")
    finish(deal, counter)
    assert deal.view.memory["turns"] > 1


@pytest.mark.parametrize("twin", [copy.copy, copy.deepcopy, lambda deal: pickle.loads(pickle.dumps(deal))])
@pytest.mark.parametrize(
    ("name", "position"), [("tournament", None), ("kids", None), ("river-draw", {"rack": "r1 k5"})]
)
def test_a_copy_of_a_deal_goes_on_alike_and_apart(twin, name, position):
    deal = rulekit.Deal(name, seed=4, position=position)
    for _ in range(4):
        deal.step("novice")
    deal.view.memory["plan"] = ["wait"]
    other, before = twin(deal), str(deal)
    other.view.memory["plan"].append("more")
    assert deal.view.memory["plan"] == ["wait"]
    ending = finish(other, "novice")
    assert str(deal) == before
    assert finish(deal, "novice") == ending


def test_a_deal_starts_from_a_position():
    position = {"table": "r1-3", "rack": "r4 k9", "opened": True}
    deal = rulekit.Deal("classic", players=3, position=position)
    assert deal.position == {**position, "table": "r1 r2 r3"}
    assert deal.view.rack_sizes == [2, 14, 14]
    assert deal.view.pool_size == 106 - 33
    deal.step()
    other = rulekit.Deal("classic", players=3, position=position, seed=1)
    other.step()
    assert deal.view.rack != other.view.rack
    assert "?" not in deal.view.rack
    known = rulekit.Deal("classic", position={**position, "others": "r5", "pool": 0})
    assert finish(known)[1] == (-9, 9)
    with pytest.raises(rulekit.RulekitError, match="2 racks, for 3 players"):
        rulekit.Deal("classic", players=3, position={**position, "others": "r5"})


def test_rules_load_from_text():
    rules = rulekit.load("variant mine extends classic\nopening.points: 40", {"deal": 12})
    assert rules.name == "mine"
    assert rules["opening.points"] == 40
    assert rules["deal"] == 12
    assert pickle.loads(pickle.dumps(rules)) == rules
    assert list(rulekit.compare("kids", "variant few extends kids\ndeal: 4", deals=2).differences) == ["few"]
    with pytest.raises(rulekit.RulekitError, match="<text>:2: there is no setting `dael`"):
        rulekit.load("extends classic\ndael: 3")


def test_a_simulation_has_rows_for_each_deal_and_each_bot(run):
    result = rulekit.simulate("kids", deals=4, players=2, bots="greedy,novice", keep_deals=True)
    rows = result.deal_rows()
    assert [row["bot_seat_1"] for row in rows] == ["novice", "greedy"] * 2
    won = sum(row[f"wins_seat_{seat}"] for row in rows for seat in (1, 2) if row[f"bot_seat_{seat}"] == "greedy")
    first_row = result.bot_rows()[0]
    assert first_row["bot"] == "greedy"
    assert first_row["mean"] == won / 4
    run("simulate kids --deals 4 --players 2 --bots greedy,novice --csv deals.csv")
    written = list(csv.DictReader(Path("deals.csv").read_text().splitlines()))
    assert [(float(row["turns"]), row["bot_seat_2"]) for row in written] == [
        (r["turns"], r["bot_seat_2"]) for r in rows
    ]
    run("simulate kids --set match.deals=2 --matches 2 --csv matches.csv")
    assert [line[:3] for line in Path("matches.csv").read_text().splitlines()[1:]] == ["1,1", "1,2", "2,1", "2,2"]
    assert rulekit.simulate("classic", deals=3).by_bot["greedy"]["score"].high == 0
    compared = rulekit.compare("classic", "opening-50", deals=2, bots="greedy,novice")
    assert {row["bot"] for row in compared.bot_rows()} == {"greedy", "novice"}
    with pytest.raises(rulekit.RulekitError, match="keep_deals"):
        rulekit.simulate("kids", deals=1).deal_rows()


def choices_offered(env, seed):
    env.reset(seed=seed)
    counts = []
    for _ in env.agent_iter():
        observation, reward, terminated, truncated, info = env.last()
        if not terminated:
            counts.append(int(observation["action_mask"].sum()))
            assert len(set(info["candidates"])) == counts[-1]
        env.step(None if terminated or truncated else 0)
    return counts, reward


def test_an_agent_can_choose_what_to_keep_in_the_released_spaces():
    env = rulekit.pettingzoo_env("classic", players=2)
    assert env.action_space("seat_0").n == 32
    assert env.observation_space("seat_0")["observation"].shape == (1989,)
    counts, _ = choices_offered(env, 1)
    assert max(counts) >= 8
    assert len(counts) == finish(rulekit.Deal("classic", players=2, seed=1))[0]


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_an_agent_among_built_in_opponents_is_asked_only_where_it_has_a_choice():
    env = rulekit.pettingzoo_env("classic", players=3, opponents="casual,greedy")
    counts, reward = choices_offered(env, 1)
    assert env.possible_agents == ["seat_0"]
    assert min(counts) > 1
    deal = rulekit.Deal("classic", players=3, seed=1)
    while not deal.is_over:
        deal.step("casual" if deal.seat == 1 else "greedy")
    assert reward == deal.scores[0]
    api_test(env, num_cycles=10)
