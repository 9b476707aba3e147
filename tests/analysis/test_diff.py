from itertools import pairwise

import pytest
from project import in_ci

import rulekit
from rulekit.commands.positions import READINGS


def size(witness):
    return len(f"{witness.position['table']} {witness.position['rack']}".replace("|", "").split())


@pytest.mark.parametrize(("first", "second"), in_ci(1, pairwise(READINGS)))
def test_two_readings_get_a_small_witness_that_pastes_as_an_example(first, second, variant, run):
    found = rulekit.diff(first, second)
    assert len(found.witnesses) == (2 if (first, second) == ("official", "classic") else 1)
    for witness in found.witnesses:
        legal = {name: rulekit.judge(name, witness.position).legal for name in (first, second)}
        assert sorted(legal.values()) == [False, True]
        assert size(witness) <= 12
        path = variant(f"extends {min(legal, key=legal.get)}\n{witness.example}")
        assert run(f"test {path} --runs 0").exit_code == 0


@pytest.mark.parametrize(
    ("rule", "tiles"),
    in_ci(
        1,
        [
            ("forbid meld when points = 36 and group", 3),
            ("opening.points: 29", 7),
            ("run.wrap: high", 3),
            ("forbid play when tiles > 6", 7),
        ],
    ),
)
def test_a_users_own_rule_gets_its_smallest_witness(rule, tiles, variant):
    assert size(rulekit.diff("classic", variant(rule)).witnesses[0]) == tiles


@pytest.mark.slow
def test_a_difference_in_scoring_is_shown_by_an_ending_and_the_same_one_each_time(variant, run):
    found = run(f"diff classic {variant('joker.penalty: 50')} --json").json()
    assert found["witness"] is None
    assert [max(each["scores"]) for each in found["scoring"]["verdicts"].values()] == [30, 50]
    assert run("diff classic mine.rules --json").json() == found


def test_finding_nothing_says_how_far_it_looked(variant, run):
    output = run(f"diff kids {variant('extends kids')}").stdout
    assert "turns tried" in output
    assert "same" not in output


@pytest.mark.slow
def test_a_tiny_witness_does_not_hide_a_larger_one_in_the_other_direction(variant):
    found = rulekit.diff(variant("forbid meld when points = 3", "one"), variant("forbid play when tiles > 8", "other"))
    assert list(map(size, found.witnesses)) == [3, 9]


@pytest.mark.slow
def test_a_witness_is_one_turn_and_pastes_where_its_keys_are_known(variant, run):
    assert [each.home for each in rulekit.diff("classic", "wrap-around").witnesses] == ["classic"]
    for witness in rulekit.diff("river-draw", "classic").witnesses:
        path = variant(f"extends {witness.home}\n{witness.example}")
        assert run(f"test {path} --runs 0").exit_code == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "tiles"), [("joker.judged: steps", 6), ("joker.slide: yes", 4), ("joker.keep: yes", 4)]
)
def test_each_dispute_gets_its_smallest_witness(line, tiles, variant):
    (witness,) = rulekit.diff("classic", variant(line)).witnesses
    assert size(witness) == tiles
    assert witness.verdicts["mine.rules"].legal
