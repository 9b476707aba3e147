"""The tests of the rule sheet that `explain` prints."""

import pytest
from project import SHIPPED


def sheet(run, name):
    return run(f"explain {name} --json").json()["sheet"]


def test_the_aim_comes_first_and_then_where_a_familys_rules_are(run, variant):
    sections = sheet(run, variant('opening.points: 20 [ours]\nnote "The loser washes up"'))
    aim, summary, *_, last = sections
    assert (aim, summary, last) == ("The aim", "What is different", "Small print")
    assert 'under "The opening" and "Notes"' in sections[summary][0]
    assert "20 points or more. [ours]" in sections["The opening"][0]
    assert "1,000 turns is stopped and scored as it stands. [Rulekit's choice]" in sections[last][0]


@pytest.mark.parametrize(
    ("rule", "heading"),
    [
        ("forbid draw when count(rack) >= 16 and can-play", "A turn"),
        ("forbid opening when tiles > 16", "The opening"),
        ("forbid meld when points = 16", "Melds"),
        ("on draw then score -16", "A turn"),
        ("on deal-start then draw 16", "Setting up"),
        ("on going-out then draw 16", "The end of a deal"),
        ("on deal-end then score 16", "Scoring"),
        ("action knock when count(rack) < 16 then end", "A turn"),
    ],
)
def test_the_authors_words_stand_alone_and_the_exact_rule_is_small_print(rule, heading, run, variant):
    sections = sheet(run, variant(f'{rule} "Our words"'))
    assert "Our words." in sections[heading]
    assert not any("16" in sentence for sentence in sections[heading])
    assert any("16" in sentence for sentence in sections["Small print"])


def test_a_note_gives_words_to_a_setting_until_a_child_changes_it(run, variant):
    assert any("This doubles" in each for each in sheet(run, "remi")["Scoring"])
    assert "The winner gains 7." in sheet(run, variant("extends remi\nscore.bonus: 7"))["Scoring"]
    assert not any("This doubles" in each for each in sheet(run, variant("extends remi\nscore.bonus: 7"))["Scoring"])


def test_multipliers_are_a_table_and_a_definition_is_explained_once(run):
    scoring = sheet(run, "okey-101")["Scoring"]
    (multiplier,) = [each for each in scoring if each.startswith("The multiplier is")]
    assert "if the last discard was a joker: times 2" in multiplier
    assert "The winner gains 101 times the multiplier." in scoring


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("(seat + 1) * 2", "(the player's seat plus 1) times 2"),
        ("seat + 1 * 2", "the player's seat plus (1 times 2)"),
        ("seat - (1 - 2)", "the player's seat minus (1 minus 2)"),
        ("min(seat, 2) + 1", "(the lesser of the player's seat and 2) plus 1"),
        ("min(seat, 2 + 1)", "the lesser of the player's seat and (2 plus 1)"),
        ("-(seat + 1)", "minus (the player's seat plus 1)"),
        ("(if opened then 1 else seat) + 2", "(1 if the player has opened, and otherwise the player's seat) plus 2"),
        ("sum(t.number + 1 for t in rack)", "the sum, over the tiles on the rack, of (its number plus 1)"),
        ("sum(t.number for t in rack) + 1", "(the sum, over the tiles on the rack, of its number) plus 1"),
    ],
)
def test_brackets_keep_the_meaning_of_a_sum(formula, words, run, variant):
    assert f"Every other player loses {words}." in sheet(run, variant(f"score.loss: {formula}"))["Scoring"]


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


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("jokers > 1", "it has more than 1 joker"),
        ("tiles < 4", "it has fewer than 4 tiles"),
        ("tiles >= 6", "it has at least 6 tiles"),
        ("jokers > tiles - 2", "its number of jokers is more than its number of tiles minus 2"),
    ],
)
def test_a_count_in_a_meld_is_said_as_people_say_it(condition, words, run, variant):
    assert words in " ".join(run(f"explain {variant(f'forbid meld when {condition}')} --changes").stdout.split())
