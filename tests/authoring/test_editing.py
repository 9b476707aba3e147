import pytest
from project import ROOT

import rulekit
from rulekit.authoring.cookbook import recipes
from rulekit.authoring.editing import parsed, with_example, with_rules, with_setting, without_item, without_setting


@pytest.mark.parametrize(
    ("before", "changed", "removed"),
    [
        ("joker.penalty: 30  # why\n", "joker.penalty: 5  # why\n", "  # why\n"),
        ("Joker.Penalty = 30 [ours]\ndeal: 9\n", "Joker.Penalty = 5 [ours]\ndeal: 9\n", "deal: 9\n"),
        ("joker { penalty: 30; locked: yes }\n", "joker { penalty: 5; locked: yes }\n", "joker {  locked: yes }\n"),
        ("joker {\n  # why\n  penalty: max(1, 2)\n}\n", "joker {\n  # why\n  penalty: 5\n}\n", "joker {\n  # why\n}\n"),
        ("joker.penalty: 1 +  # why\n  2\n", "joker.penalty: 5  # why\n", "  # why\n"),
        ("# joker.penalty: 30\n", "# joker.penalty: 30\njoker.penalty: 5\n", "# joker.penalty: 30\n"),
    ],
)
def test_a_setting_is_changed_where_it_stands_and_comments_stay(before, changed, removed):
    head = "extends classic\n"
    assert with_setting(head + before, "joker.penalty", "5") == head + changed
    assert without_setting(head + before, "joker.penalty") == head + removed


def test_a_setting_of_the_authors_own_keeps_its_words():
    assert with_setting('setting purse: 3 "coins"\n', "purse", "-4") == 'setting purse: -4 "coins"\n'


@pytest.mark.parametrize("value", ["", "3\ndeal: 4", "3 }", "3 # why"])
def test_a_value_is_one_value_and_nothing_else(value):
    with pytest.raises(rulekit.RulekitError, match="cannot be read as a value"):
        with_setting("extends classic\n", "deal", value)


def test_new_rules_go_before_the_examples_and_their_comments():
    examples = '\n# why\nexample "a" { rack: r1; best: 0 }\n'
    assert with_rules(f"extends classic\n{examples}", "deal: 9") == f"extends classic\ndeal: 9\n{examples}"


def test_each_house_rule_of_the_cookbook_can_be_added_to_a_file():
    assert len(recipes()) == (ROOT / "docs/cookbook.md").read_text().count(".rules\nextends ")
    for recipe in recipes().values():
        plain = f"extends {recipe.parent}\n"
        text = recipe.added_to(plain)
        assert recipe.is_in(text)
        assert not recipe.is_in(plain)
        assert rulekit.load(text).fingerprint == rulekit.load(plain + recipe.rules).fingerprint


def test_each_house_rule_can_be_removed_again_and_leaves_the_rest_as_it_was():
    for recipe in recipes().values():
        plain = f'extends {recipe.parent}\nnote "Ours"  # kept\n\n# Mine\nexample "mine" {{\n  rack: r1-3\n}}\n'
        text = recipe.added_to(plain)
        for example in recipe.examples:
            text = with_example(text, example)
        assert recipe.removed_from(text) == plain


def test_removing_an_example_takes_all_its_lines_and_no_others():
    rest = "joker {\n  penalty: 3\n}\nnonsense\n"
    text = f'extends classic\nexample "one" {{\n  rack: r1-3\n  best: 3\n}}\n{rest}'
    assert without_item(text, parsed(text).examples[0]) == f"extends classic\n{rest}"


def test_a_recipe_replaces_a_setting_that_the_file_gives():
    text = recipes()["dear-jokers"].added_to("extends classic\njoker.penalty: 25  # Grandma\n")
    assert text == "extends classic\njoker.penalty: 100  # Grandma\n"
