import json
import os
import pty
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from project import ROOT, RULEKIT, SHIPPED

import rulekit
from rulekit.plugin import game_of

TURN = '--table "r4 J r6 | b9 b10 b11" --rack r5 --after "r4 r5 r6 | b9 b10 b11 J"'


def test_a_refusal_names_its_rule_its_line_and_why(run):
    result = run(f"judge classic joker-new-meld {TURN} --json")
    verdicts = result.json()["verdicts"]
    file, line = verdicts["joker-new-meld"].pop("at").split(":")
    assert result.exit_code == 1
    assert verdicts["classic"]["legal"] is True
    assert (ROOT / file).read_text().splitlines()[int(line) - 1] == "joker.reuse: new-meld"
    assert verdicts["joker-new-meld"] == {
        "legal": False,
        "rule": "joker.reuse",
        "why": "the joker from r4 J r6 went into a meld that was already on the table",
    }


def test_the_readings_come_with_their_editions(run):
    assert len(run(f"judge --readings {TURN} --json").json()["verdicts"]) == 7
    assert "Pressman, 2009" in run('solve --readings --table "r4 J r6" --rack r5').stdout


def test_list_gives_every_variant(run):
    assert [each["name"] for each in run("list --json").json()["variants"] if each["title"]] == SHIPPED


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("explain clasic", "did you mean `classic`"),
        ("explain classic --set dael=3", "did you mean `deal`"),
        ("explain classic --set deal", "sets nothing"),
        ("solve classic --rack 'r1 x9'", "in `rack`"),
        ("solve classic --rack 'r1 r1' --table r1-3", "3 copies of r1"),
        ("solve classic --rack r1 --table 'r5 r6'", "not valid to begin with"),
        ("solve classic --rack r1 --river r2", "--river means nothing"),
        ("solve classic", "no rack"),
        ("judge classic --rack r1", "no turn"),
        ("judge classic --positions absent.jsonl", "cannot read"),
        ("simulate classic --players 7", "classic is for 2..4"),
        ("simulate classic --bots greddy", "did you mean `greedy`"),
        ("simulate classic --record no/such/folder", "cannot write"),
        ("simulate river-draw+international", "both fill the role"),
        ("compare classic", "two variants"),
        ("compare classic xp", "no number of players is allowed"),
        ("compare classic joker-free --until truns=1", "did you mean `turns`"),
        (f"replay {ROOT}/README.md", "not a game record"),
    ],
)
def test_bad_input_gets_one_clear_message(line, says, run):
    result = run(line)
    assert result.exit_code == 2
    assert result.stdout == ""
    assert result.stderr.count("error") == 1
    assert says in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_bad_row_names_its_line_and_the_others_are_answered(encoding, run):
    rows = ['{"rack": "r1-3", "note": 1}', "", "{oops", '{"rack": "z1"}', '{"rack": "r1-4", "opened": false}']
    Path("rows.jsonl").write_bytes("\r\n".join(rows).encode(encoding))
    result = run("solve classic --positions rows.jsonl --json")
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    assert [each.get("line") or each["plays"]["classic"]["tiles"] for each in answers] == [3, 3, 4, 0]
    assert result.exit_code == 2
    assert "rows.jsonl:4" in result.stderr


@pytest.mark.parametrize(
    "words", [["list"], ["check", "international"], ["explain", "kids"], ["judge", "classic", "--rack=J", "--after=J"]]
)
def test_light_commands_import_nothing_heavy(words):
    imported = subprocess.run(
        [sys.executable, "-X", "importtime", *RULEKIT[1:], *words], capture_output=True, text=True
    ).stderr
    assert " lark\n" in imported
    assert not [name for name in ("numba", "numpy", "scipy", "matplotlib", "hypothesis") if f" {name}\n" in imported]


def test_completion_in_a_real_bash():
    Path("rulekit").write_text(f'#!/bin/sh\nexec {shlex.join(RULEKIT)} "$@"\n')
    Path("rulekit").chmod(0o755)
    env = {**os.environ, "PATH": f"{Path.cwd()}:{os.environ['PATH']}", "TERM": "dumb", "INPUTRC": os.devnull}
    typed = [
        "solve xp+wr\t",
        "solve xp --set run.w\th\t",
        "solve --set joker.release=rack-\t",
        "solve --set=run.wrap=a\t",
    ]
    # Ctrl-A goes to the start of the completed line, to have it written down instead of run.
    keys = "".join(f"rulekit {line}\x01echo >> lines \n" for line in typed)
    ours, theirs = pty.openpty()
    bash = ["bash", "--rcfile", "setup", "-i"]
    Path("setup").write_text('eval "$(_RULEKIT_COMPLETE=bash_source rulekit)"; unset HISTFILE; PS1="ready>"')
    with subprocess.Popen(bash, stdin=theirs, stdout=theirs, stderr=theirs, env=env, start_new_session=True) as shell:
        shown = b""
        while b"ready>" not in shown:
            shown += os.read(ours, 1000)
        os.write(ours, f"{keys}exit\n".encode())
        shell.wait(60)
    assert Path("lines").read_text().splitlines() == [
        "rulekit solve xp+wrap-around",
        "rulekit solve xp --set run.wrap=high",
        "rulekit solve --set joker.release=rack-or-table",
        "rulekit solve --set=run.wrap=around",
    ]


@pytest.mark.parametrize("name", ["classic", "river-draw", "american", "kids", "rack-swap"])
def test_any_argument_of_any_action_gets_a_refusal(name):
    position = {"rack": "r1 b2 steal" if name == "kids" else "r1 b2", "river": "k5"}
    for verb in game_of(rulekit.load(name)).verbs:
        for argument in ("0", "-1", "999", "9" * 5000, "1.5", "nonsense", "r99", "\xb2"):
            verdict = rulekit.judge(name, position, action=f"{verb} {argument}")
            assert not verdict.legal, (verb, argument)
            assert verdict.rule, (verb, argument)
            assert verdict.why, (verb, argument)


def test_taking_no_tile_is_refused(run):
    result = run('judge river-draw --river b2 --rack r8 --action "take 0"')
    assert result.exit_code == 1
    assert "0 cannot be taken from 1 discard" in result.stdout


@pytest.mark.parametrize(
    "line", ["classic --html sheet.html", "--html sheet.html classic", "classic --html=sheet.html"]
)
def test_the_sheet_is_written_to_a_file_or_printed(line, run):
    assert run(f"explain {line}").exit_code == 0
    written = Path("sheet.html").read_text()
    assert run("explain classic --html").stdout == written
    assert run("explain --html classic").stdout == written
    assert written.startswith("<!doctype html>")
    assert run("explain classic").stdout.splitlines()[1].startswith("====")


def test_a_resumed_game_takes_the_list_of_bots_with_which_it_began(run):
    Path("spaced.py").write_text("def bot(view):\n    return view.best(view.candidates())\n")
    bots = "--bots 'greedy, spaced:bot'"
    assert run(f"play kids {bots}", "quit\n").exit_code == 0
    assert run(f"play --resume {bots}", "quit\n").exit_code == 0
