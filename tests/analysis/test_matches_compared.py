"""The tests of `compare --matches`, and of how often chance alone changes the winner."""

import pytest

import rulekit

SHORT = "extends classic\nplayers: 2\nend when turns >= 2"


def test_whole_matches_are_paired(run, variant):
    path = variant(SHORT)
    found = run(f"compare {path} --vary match.deals=2,3 --matches 10 --jobs 1 --json").json()
    assert found["matches"] == 10
    assert found["deals"] == 20
    longer = found["differences"][f"{path} match.deals=3"]["match_deals"]
    assert longer["mean"] == 1
    assert longer["paired"]


def test_the_report_counts_matches(run, variant):
    said = " ".join(run(f"compare {variant(SHORT)} --vary deal=14,15 --matches 6 --jobs 1").stdout.split())
    assert said.startswith("24 deals in 6 matches")
    assert "Matches won by seat" in said
    assert "of matches. For comparison" in said


@pytest.mark.parametrize(
    ("options", "said"),
    [("classic --matches 2 --deals 2", "deals or of matches"), ("mine.rules --matches 2", "no matches")],
)
def test_a_run_of_matches_that_cannot_be_is_refused(options, said, run, variant):
    variant("drop match")
    assert said in run(f"compare classic {options}").stderr


def test_a_change_of_winner_comes_with_what_chance_would_give():
    result = rulekit.compare("classic", vary={"direction": ["clockwise", "anticlockwise"]}, deals=100)
    (bites,) = result.bites.values()
    chance = bites["winner_changes_by_chance"]
    assert chance.low < 0.75 < chance.high
    assert f"gives a different winner in {chance.mean:.1%}" in result.findings[0]


def test_chance_changes_no_winner_where_one_seat_always_wins():
    rigged = f"{SHORT}\nscore.rack: seat"
    (bites,) = rulekit.compare(rigged, vary={"deal": [4, 5]}, deals=10).bites.values()
    assert bites["winner_changes_by_chance"].mean == 0
