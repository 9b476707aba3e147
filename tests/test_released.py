"""The files that users made with each release must still work. Nothing in `released/` is ever rewritten."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from project import ROOT, SHIPPED

import rulekit
from rulekit.bots.lookup import find_bot
from rulekit.language import releases
from rulekit.language.registry import installed, known_settings
from rulekit.language.variables import Type, Variable
from rulekit.play.replaying import Record
from rulekit.rummy.seats import Seats

RELEASED = ROOT / "tests/released"
SECOND = RELEASED / "second"


def stored_rules(name):
    return json.loads((RELEASED / f"records/{name}.jsonl").read_text().splitlines()[0])["rules"]["statements"]


@pytest.mark.parametrize("folder", [RELEASED, SECOND], ids=["first", "second"])
def test_the_program_prints_what_it_printed(folder):
    printed = subprocess.check_output([sys.executable, folder / "program.py"], text=True)
    assert printed == (folder / "program.txt").read_text()


def test_a_whole_game_gets_new_settings_as_before_and_keeps_its_fingerprint(run):
    path = RELEASED / "whole-game.rules"
    rules = rulekit.load(path)
    assert rules["match.winner"] == "points"
    assert rules.fingerprint == "d22b96ab6a4b127c"
    assert rulekit.load(path, {"match.winner": "deals"}).fingerprint != rules.fingerprint
    assert rulekit.check(path) == []
    assert run(f"test {path} --runs 0").exit_code == 0


def test_every_new_setting_of_a_released_mechanic_says_what_was_before():
    lines = [
        text for name in SHIPPED if (RELEASED / f"records/{name}.jsonl").exists() for text, *_ in stored_rules(name)
    ]
    mechanics = {text.split()[1] for text in lines if text.startswith("use ")}
    settings = {text.partition(":")[0] for text in lines}
    for name, (setting, owners) in known_settings().items():
        if mechanics.intersection(owners):
            assert (name in settings) == (setting.as_before is None), name


@pytest.mark.parametrize("path", sorted(RELEASED.glob("**/records/*")), ids=lambda path: path.stem)
def test_every_change_to_a_shipped_file_is_a_known_amendment(path):
    then = Record(path.read_text().splitlines(), path.name).game.rules
    release = 2 if path.is_relative_to(SECOND) else 1
    assert rulekit.load(path.stem).before_amendments(release).fingerprint == then.fingerprint


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("utf-16", "Süßöl und 规则"),
        ("utf-16-be", "Chez Mémé"),
        ("cp1252", "Règles de Mémé \u2013 l\u2019été"),
        ("gbk", "我们家的规则"),
        ("big5", "我們家的規則"),
    ],
)
def test_files_in_other_encodings(name, title):
    rules = rulekit.load(RELEASED / f"encodings/{name}.rules")
    assert rules.title == title
    assert rules["opening.points"] == 40


def test_the_record_of_a_match_replays(run):
    result = run(f"replay {RELEASED}/match.jsonl")
    assert result.exit_code == 0
    assert result.stderr == ""
    assert re.findall(r"(?m)^Deal (\d)", result.stdout) == ["1", "2", "3"]


def test_the_saved_game_goes_on_and_forgets_where_rulekit_was_installed(run):
    saved = (RELEASED / "saved-game.jsonl").read_text()
    Path("game.jsonl").write_text(saved.replace('"variants/', '"/somewhere/site-packages/rulekit/variants/'))
    assert "The match goes to seat" in run("play --resume game.jsonl", "hint play\n" * 400).stdout
    assert Path("game.jsonl").read_text().splitlines()[:4] == saved.splitlines()[:4]
    assert run("replay game.jsonl").exit_code == 0


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("classic", "simulate classic --deals"),
        ("classic", f"simulate {RELEASED}/whole-game.rules --deals"),
        ("kids", "simulate kids --deals"),
        ("pressman-2009", "simulate pressman-2009 --deals"),
        ("official-matches", "simulate official --set deal=7 --matches"),
        ("comparison", "compare classic official --deals"),
    ],
)
def test_a_checkpoint_goes_on(name, command, run):
    shutil.copy(RELEASED / f"checkpoints/{name}.json", "run.json")
    stored = json.loads(Path("run.json").read_text())
    for count in (25, 26):
        result = run(f"{command} {count} --checkpoint run.json --json")
        assert (result.json().get("matches") or result.json()["deals"]) == count
    kept = json.loads(Path("run.json").read_text())
    assert kept["run"] == stored["run"]
    assert kept["check"] == stored["check"]


@pytest.mark.parametrize(
    ("other", "seconds"), [("extends tournament", 40), ("clock.seconds: 90", 90), ("drop clock\ndrop match", None)]
)
def test_an_amended_file_still_combines_with_what_it_did(other, seconds, variant):
    path = variant(other)
    for names in (f"pressman-2009+{path}", f"{path}+pressman-2009"):
        assert rulekit.load(names).values.get("clock.seconds") == seconds
    assert rulekit.load(f"official+{path}").values.get("match.winner") == ("deals" if seconds else None)


def test_a_definition_wins_over_a_later_name_but_not_in_a_shipped_file(variant, monkeypatch):
    later = Variable("seat", "seat", Type.NUMBER, "the seat", lambda scene: scene.seat + 1)
    monkeypatch.setattr(Seats, "variables", (*Seats.variables, later))
    monkeypatch.setitem(releases._RESERVED, "scoring", "")  # Pretend that a later release added `owed`.
    path = variant("define seat: 3\ndefine owed: 7\nforbid play when tiles > seat\nscore.bonus: owed")
    assert rulekit.check(path) == []
    assert rulekit.judge(path, rack="r1-4", after="r1-4").why.endswith("is more than 3")
    assert rulekit.judge(path, rack="r1-3", after="r1-3", others="k5").results["scores"] == [12, -5]


def test_a_definition_may_have_a_later_keyword_but_no_first_name(variant):
    assert rulekit.check(variant("define note: 3\nforbid play when tiles >\n  note")) == []
    assert "has a meaning already" in rulekit.check(variant("define tiles: 3"))[0].message
    assert set(releases._RESERVED) <= set(installed())


@pytest.mark.parametrize(
    "path",
    [*sorted(SECOND.glob("records/*")), SECOND / "house.jsonl", SECOND / "junior-after-a-pass.jsonl"],
    ids=lambda path: path.stem,
)
def test_a_record_of_the_second_release_replays(path, run):
    result = run(f"replay {path}")
    assert result.stderr == ""
    assert result.stdout.endswith(f"all legal in {json.loads(path.read_text().splitlines()[0])['rules']['name']}.\n")


def test_a_saved_game_of_the_second_release_goes_on(run):
    shutil.copy(SECOND / "saved-junior.jsonl", "game.jsonl")
    assert "The game is over" in run("play --resume game.jsonl", "hint play\n" * 100).stdout
    assert Path("game.jsonl").read_text().startswith((SECOND / "saved-junior.jsonl").read_text())


def test_a_variant_file_of_the_second_release_keeps_its_meaning(run):
    stored = Record((SECOND / "house.jsonl").read_text().splitlines(), "house.jsonl").game.rules
    assert rulekit.load(SECOND / "house.rules").fingerprint == stored.fingerprint
    assert rulekit.check(SECOND / "house.rules") == []


def test_a_style_file_keeps_its_meaning():
    style = rulekit.Style(reach=3, open_round=2, open_with="fewest", hold="jokers", danger=2, pool_end=4)
    assert find_bot(str(SECOND / "patient.style")) == style


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("international", "international"),
        ("junior", "junior"),
        ("remi", "remi"),
        ("okey", "okey --set turn-limit=4"),
        ("okey-101", "okey-101 --set turn-limit=4"),
        ("house", "house.rules --bots patient.style,greedy --set turn-limit=8"),
    ],
)
def test_a_checkpoint_of_the_second_release_goes_on(name, options, run):
    shutil.copy(SECOND / "house.rules", ".")
    shutil.copy(SECOND / "patient.style", ".")
    shutil.copy(SECOND / f"checkpoints/{name}.json", "run.json")
    stored = json.loads(Path("run.json").read_text())
    assert run(f"simulate {options} --deals 26 --checkpoint run.json --json").json()["deals"] == 26
    assert json.loads(Path("run.json").read_text())["run"] == stored["run"]
