"""The positions with known answers in `cases/`, and some that solvers and referees are known to get wrong."""

import json
from functools import cache

import pytest
from project import ROOT

import rulekit

CASES = ROOT / "tests/cases"


def rows_of(name):
    rows = [json.loads(line) for line in (CASES / f"{name}.jsonl").read_text().splitlines()]
    assert rows
    return rows


def answers(run, command, variants, name):
    """Return each row of a file, with the command's answer under each variant."""
    output = run(f"{command} {' '.join(variants)} --positions {CASES / name}.jsonl --json").stdout
    found = [next(iter(json.loads(line).values())) for line in output.splitlines()]
    return zip(rows_of(name), found, strict=True)


def test_every_verdict_is_the_known_one(run):
    readings = rows_of("verdicts")[0]["legal"]
    for row, verdicts in answers(run, "judge", readings, "verdicts"):
        assert {name: verdict["legal"] for name, verdict in verdicts.items()} == row["legal"], row


@pytest.mark.parametrize("name", ["best-play-small", "best-play-large"])
def test_every_best_play_is_the_known_one_and_is_proved(name, run):
    readings = rows_of(name)[0]["most_tiles"]
    for row, plays in answers(run, "solve", readings, name):
        assert {name: play["tiles"] for name, play in plays.items()} == row["most_tiles"], row
        assert all(play["proved"] for play in plays.values()), row


def test_every_rack_that_can_open_does(run):
    for row, plays in answers(run, "solve", ["classic"], "openings"):
        assert bool(plays["classic"]["tiles"]) == row["can_open"], row
        assert plays["classic"]["proved"], row


@pytest.mark.parametrize("name", ["limits", "melds", "slow", "steps"])
def test_every_row_under_a_house_rule_is_proved(name, variant):
    @cache
    def rules_of(parent, text, setting):
        return rulekit.load(variant(f"extends {parent}\n{text}"), setting)

    for row in rows_of(name):
        rules = rules_of(row.get("variant", "joker-free"), row.get("rules", ""), row.get("set", ()))
        play = rulekit.solve(rules, table=row["table"], rack=row["rack"], opened=row.get("opened", True))
        assert play.proved, row
        if "most_tiles" in row:
            assert play.tiles == row["most_tiles"], row
        if "changed" in row:
            assert play.changed == row["changed"], row


def test_every_row_of_the_wider_family_gets_its_known_answer():
    for row in rows_of("family"):
        position = {key: row[key] for key in ("table", "rack", "after", "opened", "indicator") if key in row}
        if "legal" in row:
            assert rulekit.judge(row["variant"], position).legal == row["legal"], row
            continue
        play = rulekit.solve(row["variant"], position)
        assert play.proved, row
        if "can_open" in row:
            assert bool(play.tiles) == row["can_open"], row
        else:
            assert play.tiles == row["most_tiles"], row


HARD_PLAYS = {
    "a group takes one of two copies": ("classic", "", "b9 b9 k9 r9", 3),
    "a short run and a group beat a long run": ("classic", "", "o7 o8 o9 o10 r10 b10", 6),
    "six tiles of a number make two groups": ("classic", "", "b4 b4 k4 k4 r4 o4", 6),
    "two runs overlap": ("classic", "", "k8 k9 k10 k9 k10 k11", 6),
    "a joker goes where it lays most tiles": ("classic", "", "b2 b3 b5 b6 r12 o12 J", 5),
    "jokers go below a run that has reached the top": ("classic", "", "o12 o13 J J", 4),
    "a rack joker bridges a gap": ("classic", "k6 k7 k8", "k10 J", 2),
    "a spare joker is not free": ("classic", "b5 b6 b7 J", "o1 o2", 0),
    "a spare joker is free where jokers move freely": ("joker-free", "b5 b6 b7 J", "o1 o2", 2),
    "one suit frees the joker of a group of three": ("classic", "r9 o9 J", "b9 k2 k3", 3),
    "the strict reading needs both suits": ("joker-strict", "r9 o9 J", "b9 k2 k3", 1),
    "one tile frees only one of two jokers": ("classic", "r7 r8 J | r7 r8 J", "r9 b1 b2 o4 o5", 3),
    "a double joker fills two places": ("twist", "", "k3 JD k6 o1", 3),
    "an ace follows a king": ("machiavelli", "Jh Qh Kh", "Ah 2h", 1),
}


@pytest.mark.parametrize(("name", "table", "rack", "tiles"), HARD_PLAYS.values(), ids=HARD_PLAYS)
def test_a_play_that_is_easy_to_miss(name, table, rack, tiles):
    assert rulekit.solve(name, table=table, rack=rack).tiles == tiles


HARD_TURNS = {
    "a group has no fifth tile": ("classic", {"table": "r6 b6 k6 o6", "after": "r6 b6 k6 o6 J"}, False),
    "a run has no fourteenth tile": ("classic", {"table": "k1-13", "after": "k1-13 J"}, False),
    "a freed joker is laid again": ("classic", {"table": "b8 J b10", "after": "b8-10"}, False),
    "a tile goes beyond a joker at the end": ("classic", {"table": "r8 r9 J", "after": "r8 r9 J r11"}, True),
    "a joker counts 10 between 9 and 11": ("classic", {"after": "b9 J b11", "opened": False}, True),
    "a joker counts 9 between 8 and 10": ("classic", {"after": "b8 J b10", "opened": False}, False),
    "a double joker changes no colour": ("twist", {"after": "k3 JD o6"}, False),
    "the sides of a mirror are equally long": ("twist", {"after": "b2 b3 b4 JM b4 b3"}, False),
    "the wild tile fills a gap in another suit": ("okey-101", {"indicator": "k8", "after": "b3 k9 b5"}, True),
    "a false joker is not wild": ("okey-101", {"indicator": "k8", "after": "b3 F b5"}, False),
    "a 1 is low only in 101 Okey": ("okey-101", {"indicator": "k8", "after": "o12 o13 o1"}, False),
    "a group of Remi holds no suit twice": ("remi", {"after": "k8 k8 o8"}, False),
}


@pytest.mark.parametrize(("name", "position", "is_legal"), HARD_TURNS.values(), ids=HARD_TURNS)
def test_a_turn_that_is_easy_to_misjudge(name, position, is_legal):
    assert rulekit.judge(name, position).legal == is_legal
