import re

import pytest
from project import ROOT, SHIPPED

import rulekit

RECORDED = sorted(path.stem for path in (ROOT / "tests/released/records").glob("*.jsonl"))


@pytest.mark.parametrize("name", SHIPPED)
def test_examples_and_properties_pass(name, run):
    result = run(f"test {name} --runs 1")
    assert result.exit_code == 0, result.output
    assert rulekit.check(name) == []
    assert rulekit.load(name).examples
    assert rulekit.load(name).sources


@pytest.mark.parametrize("name", SHIPPED)
def test_deals_end_at_every_number_of_players(name):
    for players in rulekit.load(name)["players"]:
        assert rulekit.simulate(name, deals=3, players=players).cut_off == 0


@pytest.mark.parametrize("first", SHIPPED[:-1])
def test_every_pair_runs_or_shows_both_clashing_lines(first):
    for second in SHIPPED[SHIPPED.index(first) + 1 :]:
        try:
            rules = rulekit.load(f"{first}+{second}", {"turn-limit": 6})
        except rulekit.RulekitError as failure:
            for problem in failure.problems:
                assert problem.related
                assert problem.related[0].file != problem.place.file
        else:
            deal = rulekit.Deal(rules)
            while not deal.is_over:
                deal.step()
            assert len(deal.scores) in rules["players"]


@pytest.mark.parametrize("name", RECORDED)
def test_the_stored_record_still_replays(name, run):
    result = run(f"replay {ROOT}/tests/released/records/{name}.jsonl")
    assert result.exit_code == 0
    assert result.stderr == ""
    assert re.search(r"^Seat \d (won by |and seat \d share the win)", result.stdout, re.M)


@pytest.mark.parametrize("name", RECORDED)
def test_the_stored_record_is_legal_under_todays_file(name, run):
    assert run(f"replay {ROOT}/tests/released/records/{name}.jsonl --under {name}").exit_code == 0


@pytest.mark.parametrize(
    ("name", "metrics"),
    [
        ("river-draw", ["river_takes", "river_tiles"]),
        ("rack-swap", ["swaps", "trades"]),
        ("add-only+extended-swap", ["swaps"]),
        ("kids", ["stars", "big_moves", "surprises"]),
        ("international", ["takes", "open_wins", "foot_wins", "hand_wins"]),
        ("tournament", ["timeouts", "jokers_freed"]),
    ],
)
def test_the_bots_use_each_mechanic(name, metrics):
    found = rulekit.simulate(name, deals=40).metrics
    assert all(found[metric].mean > 0 for metric in metrics)


def test_the_engine_names_no_mechanic():
    source = "".join(path.read_text() for path in (ROOT / "rulekit/engine").glob("*.py"))
    assert re.findall("river|swap|joker|kids|star(?!t)", source, re.I) == []


@pytest.mark.parametrize("name", SHIPPED)
def test_a_new_file_may_extend_it(name, run):
    assert run(f"new mine --extends {name}").exit_code == 0
    assert run("test mine.rules --runs 0").exit_code == 0
