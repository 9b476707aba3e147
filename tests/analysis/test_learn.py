"""The tests of `learn`, and of what `simulate` says about rules that its bots ignore."""

from pathlib import Path

import pytest

import rulekit
from rulekit import Style
from rulekit.bots.lookup import find_bot

SMALL = "players: 2\ntiles.numbers: 6\ndeal: 6\nopening.points: 9\nend when turns >= 6\nscore.winner: highest\n"


def record_of(style, deals):
    """Write a record in which every seat has one style, because bots change seats from deal to deal."""
    rulekit.simulate("classic", players=2, bots=style, deals=deals, record="games.jsonl")
    return "games.jsonl"


def test_the_search_finds_an_action_whose_pay_the_bots_ignore(run, variant):
    actions = "action dig then add 1 to gold, draw 1\naction gorge then draw 3\n"
    path = variant(SMALL + actions + "counter gold\non deal-end then score 100 * gold")
    said = " ".join(run(f"simulate {path} --deals 4 --jobs 1").stdout.split())
    assert "never used `gorge`" in said
    assert "The greedy bots ignore `on deal-end then score 100 * gold`" in said
    found = run(f"learn {path} --effort 0.05 --jobs 1 --out best.style --json").json()
    assert found["wins"]["mean"] > 0.9
    assert found["score"]["mean"] > found["others_score"]["mean"]
    assert Path("best.style").read_text() == found["style"]
    assert rulekit.simulate(path, bots="best.style", deals=4).metrics["action_dig"].mean > 4


def test_a_report_names_a_weight_that_the_game_lacks(run):
    Path("typo.style").write_text("weight.counter.hihg: 30\nweight.late.jokers: -30")
    said = " ".join(run("simulate classic --bots typo.style --deals 2 --jobs 1").stdout.split())
    assert "In typo.style, `weight.counter.hihg` had no effect" in said


@pytest.mark.parametrize(
    "style", [Style(hold="everything"), pytest.param(Style(reach=1, hold="jokers"), marks=pytest.mark.slow)]
)
def test_a_known_style_is_recovered_from_its_records(style, run):
    found = run(f"learn classic --like {record_of(style, 2 if style.reach is None else 10)} --seat 1 --out me.style")
    assert found.exit_code == 0
    learned = find_bot("me.style")
    assert (learned.hold, learned.reach) == (style.hold, style.reach)


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--like games.jsonl", "which player to imitate"),
        ("--like games.jsonl --seat 3", "has no seat 3"),
        ("--like none.jsonl --seat 1", "none.jsonl"),
        ("--seat 1", "but no record"),
        ("--against panel", "one kind of bot"),
        ("--out best.txt", "write best.style"),
        ("games.jsonl", "put --like before"),
    ],
)
def test_bad_input_is_refused(flags, said, run):
    record_of("greedy", 1)
    result = run(f"learn classic {flags}")
    assert result.exit_code == 2
    assert said in result.stderr
