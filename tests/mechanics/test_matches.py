import json
import re
from pathlib import Path

import pytest

import rulekit
from rulekit.mechanics import match

SHORT = {"deal": 7, "players": 2, "match.deals": 3}


def test_totals_count_the_deal_just_ended():
    turn = {"scored": "10 -10", "table": "r1-3", "rack": "r4", "after": "r1-4"}
    assert rulekit.judge("official", turn, others="k5").results["totals"] == [15, -15]
    assert "which `totals` leaves out" in str(rulekit.judge("official", turn))
    with pytest.raises(rulekit.RulekitError, match="has scores for 2 players, but the position has 3"):
        rulekit.judge("official", turn, others="k5 | k6")


def test_scores_alone_need_no_rack_and_may_be_fractions(run):
    verdict = run('judge classic --scored "1.5 1.5 \u22123 | 1 -2 1" --json').json()["verdicts"]["classic"]
    assert verdict["totals"] == [2.5, -0.5, -2]
    assert verdict["match-over"] is False


@pytest.mark.parametrize(("name", "winner"), [("classic", 2), ("official", 1)])
def test_official_goes_to_most_deals_won(name, winner):
    assert rulekit.judge(name, scored="1 -1 | 1 -1 | 1 -1 | -50 50").results["match-winner"] == [winner]


@pytest.mark.parametrize("winner", ["points", "deals"])
def test_match_wins_by_seat_and_by_bot_are_those_of_the_record(winner):
    rules = rulekit.load("classic", {**SHORT, "match.winner": winner})
    result = rulekit.simulate(rules, matches=12, bots="greedy,holder", record="matches.jsonl")
    rows = [json.loads(line) for line in Path("matches.jsonl").read_text().splitlines()]
    players, scores = [row["players"] for row in rows if "players" in row], [r["scores"] for r in rows if "scores" in r]
    firsts = [[deal[0] for deal in scores[at : at + 3]] for at in range(0, 36, 3)]
    by_points, by_deals = [sum(each) > 0 for each in firsts], [sorted(each)[1] > 0 for each in firsts]
    won = by_points if winner == "points" else by_deals
    assert by_points != by_deals
    assert result.metrics["match_wins_seat_1"].mean == sum(won) / 12
    greedy = [seats[0 if first else 1] == "greedy" for seats, first in zip(players[::3], won, strict=True)]
    assert result.by_bot["greedy"]["match_wins"].mean == sum(greedy) / 12


def test_a_target_that_no_total_reaches_gets_a_warning_and_is_counted_as_cut_off(variant, run, monkeypatch):
    path = variant("score.zero-sum: no\nmatch.target: 100")
    (problem,) = rulekit.check(path)
    assert "no total rises to 100" in problem.message
    monkeypatch.setattr(match, "MOST_DEALS", 3)
    result = run(f"simulate {path} --matches 2 --json")
    assert "no total rises" in result.stderr
    found = result.json()
    assert found["cut_off"] == 2
    assert found["metrics"]["match_cut_off"]["mean"] == 1
    assert "match_wins_seat_1" not in found["metrics"]


def test_a_replay_numbers_the_deals_of_each_match(run):
    run("simulate kids --set match.deals=3 --matches 2 --record matches.jsonl")
    headings = re.findall(r"(?m)^(?:Match|Deal) \d", run("replay matches.jsonl").stdout)
    assert headings == ["Match 1", "Deal 1", "Deal 2", "Deal 3", "Match 2", "Deal 1", "Deal 2", "Deal 3"]
    last = json.loads(run("replay matches.jsonl --json").stdout.splitlines()[-1])
    assert (last["match"], last["deal"]) == (2, 3)


def test_scores_are_of_a_number_of_players_that_can_play():
    assert rulekit.judge("international", scored="1,200 -1,200").results.keys() == {"totals", "match-over", "take"}
    assert rulekit.judge("classic", scored="1,200 -1,200 | 100,-100").results["totals"] == [1300, -1300]
    assert rulekit.judge("classic", scored=[10, -10]).results["totals"] == [10, -10]
    with pytest.raises(rulekit.RulekitError, match="for 1 player, but the game is for 2"):
        rulekit.judge("classic", scored="10")


def test_a_target_gets_a_warning_where_it_would_not_decide_the_match(variant):
    assert "may still lose" in rulekit.check(variant("extends official\nmatch.target: 100"))[0].message
    assert rulekit.check(variant("match.winner: deals\nmatch.target: 100")) == []
