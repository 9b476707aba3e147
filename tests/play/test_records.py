import json
from pathlib import Path

import pytest

import rulekit


@pytest.fixture
def lines(variant):
    rulekit.simulate(variant("extends joker-free\ndeal: 12"), deals=2, record="deals.jsonl")
    Path("mine.rules").unlink()
    return Path("deals.jsonl").read_text().splitlines(keepends=True)


def test_a_record_opens_without_its_variant_file(lines, run):
    result = run("replay deals.jsonl")
    assert result.exit_code == 0
    assert result.stdout.count(" won") == 2


@pytest.mark.parametrize("name", ["classic", "river-draw", "rack-swap", "kids", "international"])
def test_its_positions_are_legal_when_judged_again(name, run):
    simulated = run(f"simulate {name} --deals 3 --record deals.jsonl")
    assert simulated.exit_code == 0, simulated.stderr
    judged = run(f"judge {name} --positions - --json", run("replay deals.jsonl --json").stdout)
    assert judged.exit_code == 0
    assert judged.stdout.count("\n") > 10


def test_under_lists_what_another_variant_would_refuse(lines, run):
    result = run("replay deals.jsonl --under joker-strict --json")
    rules = {json.loads(line)["verdict"]["rule"] for line in result.stdout.splitlines()}
    assert result.exit_code == 1
    assert "joker.release" in rules


def test_a_record_cut_short_gives_its_whole_turns(lines, run):
    Path("deals.jsonl").write_text("".join(lines[:9]) + lines[9][:20])
    result = run("replay deals.jsonl")
    assert result.exit_code == 0
    assert "cut short: it has 7 whole turns" in result.stderr


def test_a_record_cut_between_deals_says_so(lines, run):
    assert "cut short" not in run("replay deals.jsonl").stderr
    Path("deals.jsonl").write_text("".join(lines).partition('{"deal": 2')[0])
    assert "cut short" in run("replay deals.jsonl").stderr


@pytest.mark.parametrize("actions", [["draw"], ["play r1 r2"], ["pass"], []])
def test_an_altered_turn_is_refused_even_if_it_is_legal(actions, lines, run):
    at, turn = next((at, json.loads(line)) for at, line in enumerate(lines) if '["play' in line and at > 5)
    lines[at] = json.dumps({**turn, "actions": actions}) + "\n"
    Path("deals.jsonl").write_text("".join(lines))
    result = run("replay deals.jsonl")
    assert result.exit_code == 1
    assert f"turn {turn['turn']} is wrong" in result.stderr


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("penalty: 30", "penalty: 31", "turn 1 is wrong"),
        ('"scores": [', '"scores": [0, ', "scores"),
        ('"version": 1', '"version": 2', "upgrade"),
    ],
)
def test_other_alterations_are_refused(old, new, says, lines, run):
    Path("deals.jsonl").write_text("".join(lines).replace(old, new))
    assert says in run("replay deals.jsonl").stderr


def test_under_another_kind_of_turn_only_the_plays_are_compared(run):
    run("simulate river-draw --deals 2 --record deals.jsonl")
    result = run("replay deals.jsonl --under classic")
    assert result.exit_code == 0
    assert "only what was laid" in result.stderr
