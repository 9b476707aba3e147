"""The tests of the rule sheet that `explain` prints."""

import pytest
from project import SHIPPED


def sheet(run, name):
    return run(f"explain {name} --json").json()["sheet"]


def test_a_familys_rules_come_first_and_the_turn_limit_last(run, variant):
    sections = sheet(run, variant('opening.points: 20 [ours]\nnote "The loser washes up"'))
    first, *_, last = sections.values()
    assert "20 points or more. [ours]" in first[0]
    assert first[1] == "The loser washes up."
    assert "1,000 turns is stopped and scored as it stands. [Rulekit's choice]" in last[0]


def test_a_message_does_not_hide_the_numbers(run, variant):
    (rule,) = sheet(run, variant('forbid draw when count(rack) >= 16 "Rack is full"'))["Our own rules"]
    assert rule.startswith("Rack is full.")
    assert "16" in rule


def test_bands_are_a_table(run, variant):
    file = variant("tiles.value: if number = 1 then 15 else if number <= 9 then 5 else 10")
    assert "<tr><td>2 to 9</td><td>5</td></tr>" in run(f"explain {file} --html").output
    assert "otherwise 10" not in run(f"explain {file}").output


def test_examples_are_marked_by_the_referee(run, variant):
    file = variant('example "<two>" { rack: r1 r2; after: r1 r2; expect: legal }')
    assert "Not allowed.</b> &lt;two&gt;" in run(f"explain {file} --html").output


@pytest.mark.parametrize("name", SHIPPED)
def test_every_sheet_says_the_aim_and_who_goes_first(run, name):
    sections = sheet(run, name)
    assert next(iter(sections)) == "The aim"
    assert any("goes first" in each for each in sections["Players"])


def test_an_example_of_a_best_play_is_drawn_whatever_else_it_expects(run):
    assert "No play.</b> A false joker is only a red 5" in run("explain okey --html").output


def test_a_setting_of_the_authors_is_not_called_rulekits_choice(variant, run):
    assert "A match is 5 deals.\n" in run(f"explain {variant('match.deals: 5')} --changes").stdout
    assert "A match is 4 deals. [Rulekit's choice]" in run(f"explain {variant('deal: 5')}").stdout
