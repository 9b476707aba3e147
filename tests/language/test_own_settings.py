"""The author's own settings, and words for definitions."""

import pickle

import pytest

import rulekit

CAP = """
setting cap: 3 "the most tiles in a play"
forbid play when tiles > cap "Lay {cap} tiles at most"
"""
FOUR = {"rack": "r1-4 k1", "after": "r1-4"}


def test_a_setting_is_a_constant_and_a_message_prints_it(variant):
    assert rulekit.judge(variant(CAP), FOUR).why == "Lay 3 tiles at most"


def test_a_child_and_the_command_line_change_it(variant):
    path = variant(CAP)
    child = variant(f'extends "{path}"\ncap: 2', "child")
    assert rulekit.judge(child, FOUR).why == "Lay 2 tiles at most"
    assert rulekit.judge(rulekit.load(child, {"cap": 4}), FOUR).legal


def test_a_child_may_declare_it_again(variant):
    middle = variant(f'extends "{variant(CAP)}"\ncap: 2', "middle")
    assert rulekit.load(variant(f'extends "{middle}"\nsetting cap: 9', "child"))["cap"] == 9


def test_a_changed_value_is_stored_with_the_rules(variant):
    rules = rulekit.load(variant(CAP), {"cap": -1})
    assert pickle.loads(pickle.dumps(rules)).values == rules.values
    assert rules.fingerprint != rulekit.load(variant(CAP)).fingerprint


def test_a_yes_or_no_setting_turns_a_rule_off_without_a_warning(variant):
    path = variant("setting strict: no\nforbid play when strict and tiles > 3")
    assert rulekit.check(path) == []
    assert rulekit.judge(path, FOUR).legal
    assert not rulekit.judge(rulekit.load(path, {"strict": True}), FOUR).legal


def test_it_is_swept_and_tuned(run, variant):
    path = variant("setting size: 14\ndeal: size")
    compared = run(f"compare {path} --vary size=5..6 --deals 2 --jobs 1 --json").json()
    assert list(compared["metrics"]) == [f"{path} size=5", f"{path} size=6"]
    run(f"tune {path} --vary size=14,26 --want 'turns<=15' --effort 0.02 --jobs 1 --out tuned.rules")
    assert rulekit.load("tuned.rules")["deal"] == 26


@pytest.mark.parametrize(
    ("lines", "message", "fix"),
    [
        ("setting deal: 3", "`deal` is a setting already", "write `deal: 3`"),
        ("setting pool: 3", "`pool` has a meaning already", "another name"),
        ("setting cap: 1 + 2", "a whole number, or yes or no", "define cap"),
        ("setting cap: 3\ncap: 4", "contradicts line 2", "keep one"),
        ("setting cap: yes\ndeal: 3 + cap", "a number is needed", "if cap then 1 else 0"),
        ("setting cap: 3\ndeal: cap\ncapp: 4", "no setting `capp`", "did you mean `cap`?"),
        ("setting cap: 3", "nothing uses `cap`", "use it"),
        ('setting cap: 3\ndeal: cap\nnote "{kap} tiles"', "no setting has that name", "did you mean `{cap}`?"),
        ("match target: 100", "a setting's name cannot contain spaces", "match.target"),
    ],
)
def test_a_wrong_use_has_its_fix(lines, message, fix, variant):
    problem = next(each for each in rulekit.check(variant(lines)) if message in each.message)
    assert fix in problem.fix


def test_a_value_of_another_kind_is_refused(variant):
    with pytest.raises(rulekit.RulekitError, match="it takes a whole number"):
        rulekit.load(variant(CAP), {"cap": "yes"})


def test_the_words_of_a_definition_leave_the_fingerprint_as_it_is(variant):
    rule = "\nforbid play when big"
    plain = rulekit.load(variant("define big: tiles > 3" + rule))
    worded = rulekit.load(variant('define big "the play is big": tiles > 3' + rule, "worded"))
    assert worded.fingerprint == plain.fingerprint
    assert rulekit.judge(worded, FOUR).why == "no play is allowed when the play is big"


@pytest.mark.parametrize("name", ["deal-number", "rank", "drawn", "added", "tile", "absent", "action", "setting"])
def test_an_older_counter_wins_over_a_new_name(name, variant, run):
    lines = f"""
        counter {name}
        on draw then add 1 to {name}
        score.loss: owed +
          {name}
        example "it is the counter" {{ rack: r1-3; after: r1-3; others: k5; counters: {name} 0 7; scores: 12 -12 }}
    """
    assert run(f"test {variant(lines)} --runs 0").exit_code == 0


def test_an_example_still_gives_an_older_counter_by_its_name(variant, run):
    lines = """
        counter deal-number
        on draw then add 1 to deal-number
        forbid play when deal-number = 5
        example "five" { deal-number: 5; rack: r1-3 k1; after: r1-3; expect: illegal forbid }
    """
    assert run(f"test {variant(lines)} --runs 0").exit_code == 0


def test_a_setting_that_changes_the_counters_gets_no_figure_for_single_turns(variant):
    path = variant("setting purse: 1\ncounter coins starts at purse\nforbid play when count(touched) > coins")
    result = rulekit.compare(path, vary={"purse": [1, 2]}, deals=2)
    assert "turns" not in result.bites["mine.rules purse=2"]


def test_a_note_gives_a_counter_its_words_on_the_sheet(run, variant):
    path = variant('setting purse: 3\nmatch counter coins starts at purse\nnote for coins "Take {purse} coins"')
    sheet = run(f"explain {path} --json").json()["sheet"]
    assert sheet["Setting up"][-1] == "Take 3 coins."
    assert sheet["What is different"][0].startswith('This game adds a count of "coins".')
