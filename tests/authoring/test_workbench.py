"""The tests of the commands `new`, `test` and `explain`."""

import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import Phase, find
from project import SHIPPED

from rulekit.authoring import properties, strategies
from rulekit.authoring.brute_force import legal_plays
from rulekit.authoring.properties import repeatable_hypothesis
from rulekit.engine import Game, Outcome
from rulekit.loading import game_of, load
from rulekit.mechanics import bank, board, clock, surprises, swap
from rulekit.positions.states import state_for
from rulekit.rummy import actions, discard_actions, melds, opening, scoring
from rulekit.solver.jokers.duty import JokerDuty
from rulekit.tiles.kinds.groups import Group


@pytest.mark.parametrize("parent", ["classic", "kids", "river-draw+joker-strict", "international"])
def test_a_new_file_runs_as_it_is_and_is_never_overwritten(parent, run):
    assert run(f"new ours --extends {parent}").exit_code == 0
    assert run("check ours.rules --json").json() == {"problems": []}
    assert run("test ours.rules --runs 0").exit_code == 0
    Path("ours.rules").write_text("mine")
    assert run("new ours").exit_code == 2
    assert Path("ours.rules").read_text() == "mine"


def test_a_wrong_example_fails_and_an_untested_rule_is_listed(variant, run):
    example = 'example "short" { rack: r1 r2; after: r1 r2; expect: illegal group.min }'
    result = run(f"test {variant(f'joker.locked: yes{chr(10)}{example}')} --runs 0")
    assert result.exit_code == 1
    assert "expected group.min to refuse it, but run.min" in result.stdout
    assert "No passing example exercises:\n  mine.rules:2  joker.locked: yes" in result.stdout


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ('always count(rack) < 16 "racks stay small"', "racks stay small"),
        ("forbid draw when count(rack) > 14", "no action"),
        ("turn-limit: 10", "never end"),
    ],
)
def test_a_failure_is_drawn_with_the_command_that_repeats_it(text, says, variant, run):
    result = run(f"test {variant(text)} --runs 3")
    assert result.exit_code == 1
    assert says in result.stdout
    assert "Rack: " in result.stdout
    assert "rulekit test mine.rules --seed 0 --runs 3" in result.stdout


def also(method, extra):
    def planted(self, game, state, *more):
        result = method(self, game, state, *more)
        extra(self, state)
        return result

    return planted


def lopsided(self, game, state):
    return Outcome((1,) * len(state.racks), (0,), True)


FAULTS = {
    "a play copies a tile": ("classic", actions.TableChange, "apply", lambda _, s: s.pool.append(s.pool[0])),
    "a discard is lost": ("river-draw", discard_actions.Discard, "apply", lambda _, s: s.zones.update(river=())),
    "a take leaves its tiles": ("river-draw", discard_actions.Take, "apply", lambda _, s: s.rack.append(s.rack[-1])),
    "a penalty comes from nowhere": ("classic", clock.Timeout, "apply", lambda _, s: s.rack.append(s.rack[0])),
    "a swap breaks a meld": (
        "extended-swap",
        swap.Swap,
        "apply",
        lambda _, s: setattr(s, "table", (sum(s.table, ()),)),
    ),
    "a refill shuffles by global chance": ("kids", bank.Bank, "end_turn", lambda _, s: random.shuffle(s.pool)),
    "a surprise stays in play": ("kids", surprises.Surprise, "apply", lambda _, s: s.rack.append(s.zones["spent"][-1])),
    "judging moves a tile": ("classic", opening.Opening, "check", lambda _, s: s.pool.reverse()),
}
REPLACEMENTS = {
    "any tiles make a meld": ("classic", melds.Melds, "check", lambda *_: None),
    "the board takes tiles anywhere": ("kids", board.Board, "check", lambda *_: None),
    "scores do not sum to zero": ("classic", scoring.Scoring, "outcome", lopsided),
    "nobody is marked as opened": ("classic", opening.Opening, "observe", lambda *_: None),
    "the bank offers nothing": ("kids", bank.Bank, "candidates", lambda *_: ()),
    "the solver drops a refused case": ("joker-strict", JokerDuty, "cases", lambda *_: ()),
}


@pytest.mark.parametrize("fault", [*FAULTS, *REPLACEMENTS])
def test_a_planted_fault_is_caught(fault, monkeypatch):
    name, owner, method, change = (FAULTS | REPLACEMENTS)[fault]
    monkeypatch.setattr(owner, method, also(getattr(owner, method), change) if fault in FAULTS else change)
    monkeypatch.setattr(properties, "_PHASES", [Phase.generate])  # Another test covers shrinking.
    game = Game(load(name), game_of(load(name)).solver)
    runs = 40 if "solver" in fault else 15
    assert any(failure for _, failure in properties.run_properties(game, seed=0, runs=runs))


@pytest.mark.parametrize("name", SHIPPED)
def test_every_sheet_marks_our_choices_and_names_its_sources(name, run):
    sheet = run(f"explain {name}").stdout
    assert "[ours] marks an unofficial rule that Rulekit chose" in sheet
    assert "Sources: " in sheet


def test_the_sheet_follows_the_rules(run):
    assert "42 points" in run("explain classic --set opening.points=42").stdout
    assert run("explain joker-new-meld --changes --json").json()["settings"] == {"joker.reuse": "new-meld"}
    assert list(run("explain joker-new-meld --changes --json").json()["sheet"]) == ["Jokers"]


def test_a_title_stays_text(variant, run):
    path = variant('title "<script>*x*\x1b[2J"\nforbid play when tiles > 9 "<b>\x1b]0;x"')
    assert "<script>" not in run(f"explain {path} --html").stdout
    assert "\\<script\\>\\*x\\*" in run(f"explain {path} --markdown").stdout
    assert "\ufffd[2J" in run(f"explain {path}").stdout


def test_only_kids_says_that_the_youngest_starts(variant, run):
    assert "The youngest player goes first." in run("explain kids").stdout
    variant("use bank\nbank.refill: 14")
    sheet = run("explain mine.rules").stdout
    assert "the bank" in sheet
    assert "youngest" not in sheet


def test_a_note_is_printed_inherited_and_dropped_and_changes_no_rule(variant, run):
    variant('note dishes: "the loser washes up" [ours]', "home")
    assert "The loser washes up. [ours]" in run(f"explain {variant('extends home')}").stdout
    assert load("mine.rules").fingerprint == load("classic").fingerprint
    variant("extends home\ndrop dishes")
    assert "washes" not in run("explain mine.rules").stdout


def test_pressman_gives_two_minutes(run):
    assert "a turn lasts 120 seconds" in run("explain pressman-2009").stdout


@pytest.mark.slow
def test_a_seed_tries_the_same_deals_whatever_is_imported_and_leaves_no_folder():
    Path("local.py").write_text(f"NUMBERS = {list(range(101, 9999, 7))}")
    Path("spy.py").write_text(
        "import sys\n"
        "from rulekit.commands import main\n"
        "from rulekit.engine import Game\n"
        "deal = Game.deal\n"
        "Game.deal = lambda game, n, seed, *a, **k: print('deal', seed) or deal(game, n, seed, *a, **k)\n"
        "if sys.argv[1:]: import local\n"
        "main(['test', 'kids', '--seed=1', '--runs=20'])\n"
    )
    plain, other = (subprocess.check_output([sys.executable, "-B", "spy.py", *more]) for more in ([], ["local"]))
    assert plain.count(b"deal ") > 40
    assert plain == other
    assert sorted(os.listdir()) == ["local.py", "spy.py"]


def test_a_turn_shrinks_to_a_few_tiles():
    turn = find(strategies.turns(game_of(load("classic"))), lambda turn: "J" in turn["table"])
    assert len(turn["table"].split()) == 3
    assert len(turn["rack"].split()) <= 3


def test_brute_force_notices_a_meld_that_the_solvers_list_lacks(monkeypatch):
    monkeypatch.setattr(Group, "through", lambda *_: iter(()))
    game = game_of(load("classic"))
    assert [play.tiles for play in legal_plays(game, state_for(game.parse({"rack": "r5 b5 k5"})))] == [3]


def test_a_rule_that_the_file_cannot_do_without_counts_as_exercised(variant, run):
    path = variant('teams: 2\nplayers: 4\nexample "x" { rack: r1-3; after: r1-3; expect: legal }')
    assert run(f"test {path} --runs 0").stdout.endswith("All passed.\n")


@pytest.mark.parametrize(("after", "idle"), [("r4-6", []), ("r10-12", ["opening.worth: 2 * points"])])
def test_a_setting_that_the_parent_leaves_out_is_tried_at_its_default(after, idle, variant, run):
    path = variant(f'opening.worth: 2 * points\nexample "x" {{ opened: no; after: {after}; expect: legal }}')
    found = run(f"test {path} --runs 0 --json").json()["variants"][path]
    assert [each["rule"] for each in found["unexercised"]] == idle


def test_hypothesis_still_has_the_method_that_is_patched_to_make_a_seed_repeat(caplog):
    with repeatable_hypothesis():
        assert caplog.text == ""
