from pathlib import Path

import pytest

import rulekit

# A deal of this game lasts exactly as many turns as `joker.penalty` says.
TIMED = "variant timed extends classic\nforbid play when turns < 40\nend when turns >= joker.penalty"


def test_it_changes_only_what_it_must_and_no_further():
    vary = {"joker.penalty": range(2, 40), "deal": range(8, 19), "run.wrap": ["no", "high"]}
    result = rulekit.tune(TIMED, vary=vary, want="turns<=11", effort=0.01, out="short.rules")
    assert result.met
    assert result.changes == {"joker.penalty": 11}
    assert result.settings == {"joker.penalty": 11, "deal": 14, "run.wrap": "no"}
    assert result.tried < result.possible / 10
    assert rulekit.simulate("short.rules", deals=2).metrics["turns"].mean == 11


def test_larger_racks_make_classic_shorter_and_the_file_says_so(run):
    result = run('tune classic --set joker.penalty=25 --vary deal=10,18 --want "turns<=26" --effort 0.1 --out my.rules')
    assert result.exit_code == 0
    assert result.stdout.startswith("Change deal from 14 to 18.")
    assert Path("my.rules").read_text().splitlines()[1] == "variant my extends classic"
    rules = rulekit.load("my.rules")
    assert rules["deal"] == 18
    assert rules["joker.penalty"] == 25
    assert rulekit.check("my.rules") == []


def test_it_says_so_when_nothing_meets_the_target(run, variant):
    line = f'tune {variant(TIMED)} --vary joker.penalty=5..9 --want "turns<=3" --effort 0.01 --out none.rules'
    result = run(line)
    assert result.exit_code == 1
    assert "None of the settings that were tried gives turns<=3." in result.stdout
    found = run(f"{line} --json").json()
    assert found["met"] is False
    assert found["settings"] == {"joker.penalty": 5}
    assert found["metrics"]["turns"]["mean"] == 5
    assert not Path("none.rules").exists()


def test_a_game_that_is_as_wanted_is_left_alone():
    result = rulekit.tune(TIMED, vary={"deal": range(8, 19)}, want=["turns>=20", "turns<=30"], effort=0.01)
    assert result.met
    assert result.changes == {}
    assert result.tried == 1


@pytest.mark.slow
def test_seat_fairness_and_skill_can_be_wished_for_at_several_tables():
    game = "extends classic\nplayers: 2\ndeal: 10\nforbid play when joker.penalty = 30 and turns % 2 = 1"
    wishes = ["seat-gap<=20%", "skill>=70%"]
    result = rulekit.tune(game, vary={"joker.penalty": [30, 31]}, want=wishes, bots="greedy,holder", effort=0.02)
    assert result.met
    assert result.changes == {"joker.penalty": 31}
    assert [check.bots for check in result.checks] == ["greedy", "holder", "expert among casual"]
    assert result.checks[0].before.mean == 0.5


def test_settings_that_cannot_be_played_are_passed_over():
    result = rulekit.tune(TIMED, vary={"deal": [20, 90]}, want="turns<=30", effort=0.01)
    assert result.met
    assert result.changes == {"deal": 20}
    stuck = rulekit.tune(TIMED, vary={"deal": [14, 90]}, want="turns<=1", effort=0.01)
    assert not stuck.met
    assert "take 90 tiles each" in stuck.unplayable[0]


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--vary deal=8..18 --want turns", "is not a target"),
        ("--vary deal=8..18 --want 'turn<=25'", "did you mean `turns`"),
        ("--vary deal=8..18 --want 'blocked<=5'", "give a percentage"),
        ("--vary deal=8..18 --want 'turns<=5%'", "leave out the %"),
        ("--vary deal=8..18 --want 'turns<=20' --want 'turns>=30'", "no game can have both"),
        ("--vary deal=18..8 --want 'turns<=5'", "write 8..18"),
        ("--vary dael=8..18 --want 'turns<=5'", "no setting `dael`"),
        ("--vary deal=0..3 --want 'turns<=5'", "`deal` cannot be `0`"),
        ("--vary deal=90..91 --want 'turns<=5'", "none of the settings"),
        ("--vary river.play-key=yes,no --want 'turns<=5'", "does not use"),
        ("--vary players=2,3 --want 'turns<=5'", "--players"),
        ("--vary deal=8..18 --want 'turns<=5' --out mine.rules", "exists already"),
    ],
)
def test_bad_input_is_refused(flags, said, run, variant):
    variant("deal: 12")
    result = run(f"tune classic {flags}")
    assert result.exit_code == 2
    assert said in result.stderr


def test_a_setting_of_a_mechanic_that_is_not_in_use_can_be_varied(run, variant):
    result = run(f'tune {variant(TIMED)} --set joker.penalty=3 --vary teams=2,3 --want "turns<=25" --effort 0.01')
    said = " ".join(result.stdout.split())
    assert said.startswith("Change teams from none to 2.")


def test_teams_that_the_players_cannot_fill_are_passed_over():
    game = f"{TIMED}\nplayers: 2..6\njoker.penalty: 3"
    result = rulekit.tune(game, vary={"teams": [2, 3]}, want="turns<=1", players=4, effort=0.01)
    assert "4 players cannot play" in result.unplayable[0]


def test_every_combination_is_tried_if_the_budget_allows_it():
    result = rulekit.tune(TIMED, vary={"joker.penalty": range(2, 8), "deal": range(5, 9)}, want="turns<=1", effort=0.01)
    assert result.possible == 24
    assert result.tried == 24


def test_the_file_says_whether_each_target_is_clearly_met():
    result = rulekit.tune(TIMED, vary={"joker.penalty": [2]}, want=["turns<=3", "cut-off<=1%"], effort=0.01)
    assert result.text.splitlines()[:2] == [
        "# With 4 players and greedy bots, turns<=3 was met.",
        "# With 4 players and greedy bots, cut-off<=1% was met, but within the margin of error.",
    ]


def test_a_file_that_appears_during_the_search_is_kept_and_so_is_the_result():
    def appear(share):
        Path("short.rules").write_text("mine")

    wish = {"vary": {"joker.penalty": [2]}, "want": "turns<=3", "effort": 0.01}
    result = rulekit.tune(TIMED, **wish, out="short.rules", progress=appear)
    assert Path("short.rules").read_text() == "mine"
    assert result.file == "short-2.rules"
    assert Path(result.file).read_text() == result.text


@pytest.mark.parametrize("command", ["tune classic --want 'turns<=5'", "compare classic"])
@pytest.mark.parametrize("values", ["purse=1..5", "deal=0,1"])
def test_an_error_in_what_is_varied_is_placed_at_vary(command, values, run):
    assert "--> --vary:" in run(f"{command} --set joker.penalty=5 --vary {values}").stderr


def test_an_error_in_what_is_set_stays_at_set(run):
    assert "--> --set:" in run("compare classic --set purse=5 --vary deal=5,6").stderr


def test_a_value_that_a_setting_cannot_have_gets_one_error():
    with pytest.raises(rulekit.RulekitError) as failure:
        rulekit.tune("classic", vary={"joker.release": ["sometimes", "any"]}, want="turns<=25")
    assert len(failure.value.problems) == 1


def test_a_parent_with_a_control_character_in_its_name_is_spelt_out(variant):
    path = variant("extends classic\ndeal: 13", "red\x1b[31m")
    result = rulekit.tune(path, vary={"deal": [13, 14]}, want="turns<=999", effort=0.01)
    assert "\x1b" not in result.text
    assert rulekit.load(result.text)["deal"] == 13
