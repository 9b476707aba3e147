"""The tests of the settings `joker.judged`, `joker.slide` and `joker.keep`."""

from itertools import combinations
from random import Random

import pytest

import rulekit
from rulekit.authoring.brute_force import layouts_for
from rulekit.mechanics.jokers import Jokers
from rulekit.plugin import Play, game_of
from rulekit.positions.samples import small_turn
from rulekit.positions.states import state_for
from rulekit.tiles.tile import tiles_of

TURN = {"table": "r7 b7 k7 J | o7 o8 o9 o10", "rack": "b1 k1 o5 o6"}
FIRST, LAST = "r7 b7 k7 o7 | o8 o9 o10 | b1 k1 J", "r7 b7 k7 | o5-10 | b1 k1 J"
CROWDED = "r1-4 J | r5 b5 k5 o5 | b1-4 | k1-4 | o1-4 | r6-9 | b6-9 | k6-9 | o6-9 | r10-13 | b10-13 | k10-13"


def flags(position):
    return " ".join(f'--{key} "{value}"' for key, value in position.items())


def test_the_steps_that_are_given_are_the_ones_judged(run):
    line = f"judge joker-in-steps {flags(TURN)} --json"
    assert run(f'{line} --after "{FIRST}" --after "{LAST}"').exit_code == 0
    result = run(f'{line} --after "r7 b7 k7 | o7-10 | b1 k1 J" --after "{LAST}"')
    verdict = result.json()["verdicts"]["joker-in-steps"]
    assert verdict["rule"] == "joker.release"
    assert verdict["why"].startswith("in step 1,")


@pytest.mark.parametrize(
    ("step", "why"),
    [
        ("r7 b7 k7 J | o7 o8 | o9 o10", "too short"),
        ("r7 b7 k7 J | o7-11", "does not hold o11"),
        ("r7 b7 k7 J | o8-10", "must stay"),
    ],
)
def test_a_step_is_a_valid_table_of_the_tiles_at_hand(step, why):
    verdict = rulekit.judge("joker-in-steps", TURN, after=f"{step} then {LAST}")
    assert verdict.rule == "joker.judged"
    assert why in verdict.why


@pytest.mark.parametrize(("name", "is_legal"), [("joker-in-steps", True), ("classic", False)])
def test_steps_are_found_and_shown(name, is_legal):
    verdict = rulekit.judge(name, TURN, after=LAST)
    assert verdict.legal == is_legal
    assert len(verdict.row()["steps"]) == 2
    assert not rulekit.judge("joker-in-steps", TURN, after=" then ".join(verdict.steps)).steps
    assert rulekit.judge("joker-in-steps", TURN, after=" then ".join(verdict.steps))


def test_other_rules_judge_the_whole_turn():
    rules = rulekit.load("extends joker-in-steps\nforbid play when tiles > 3")
    assert rulekit.judge(rules, TURN, after=f"{FIRST} then {LAST}").rule == "forbid"
    assert rulekit.solve(rules, TURN).tiles == 3


def test_a_search_that_meets_its_budget_asks_for_the_steps():
    after = CROWDED.replace("r1-4 J", "r1-4").replace("k10-13", "k10-12 | k13 o13 J")
    with pytest.raises(rulekit.RulekitError, match="give the table after each step"):
        rulekit.judge("joker-two-from-rack+joker-in-steps", table=CROWDED, rack="o13", after=after)


def test_a_play_is_not_proved_while_free_jokers_would_lay_more():
    table = (
        "J r4 r5 | r11-13 | b3-5 | k3-5 | k8-11 | r1 b1 k1 o1 | r1 b1 k1 | r2 k2 o2 | r4 k4 o4 | r5 k5 o5 | "
        "r6 b6 k6 o6 | r7 b7 o7 | b7 k7 o7 | b8 k8 o8 | r9 b9 o9 | r10 b10 o10 | b11 k11 o11 | r12 b12 J"
    )
    position = {"table": table, "rack": "r6 r8 r10 r11 b5 b13 k6 k12 o2 o4 o5"}
    in_steps, free = (rulekit.solve(name, position) for name in ("joker-in-steps", "joker-free"))
    assert in_steps.tiles == 10
    assert not in_steps.proved
    assert free.tiles == 11


def test_records_keep_the_steps(run):
    run("simulate joker-in-steps --deals 6 --record deals.jsonl")
    assert "step:  " in run("replay deals.jsonl").stdout
    assert run("replay deals.jsonl --under joker-in-steps").exit_code == 0
    assert run("replay deals.jsonl --under classic").exit_code == 1


def test_casual_takes_its_simple_moves_as_steps():
    position = {"table": "b8 J b10 | b9 J b11 b12 b13", "rack": "r8 r9 b7 b8 k9"}
    (in_steps,), (in_one,) = (
        rulekit.Deal(name, position=position).step("casual") for name in ("joker-in-steps", "classic")
    )
    assert " then " in in_steps
    assert "r8 r9" in in_steps
    assert "r8 r9" not in in_one


def test_a_joker_may_slide_within_its_meld():
    turn = {"table": "r4 r5 J", "rack": "r6"}
    assert [rulekit.solve(rulekit.load("official", {"joker.slide": s}), turn).tiles for s in (False, True)] == [0, 1]


def most_in_steps(game, position):
    """Return the most tiles that a series of legal steps can lay, by trying every valid table as the next step."""
    state = state_for(game.parse(position))
    on_table, jokers = tiles_of(state.table), game.mechanic(Jokers)
    layouts = layouts_for(game, on_table + state.rack)
    tables = set()
    for size in range(len(state.rack) + 1):
        for laid in combinations(state.rack, size):
            tables.update(layouts.of([*on_table, *laid]))
    reached = [state.table]
    for table in reached:
        steps = [Play.between(table, other) for other in tables]
        allowed = [step.after for step in steps if not step.taken and not jokers.check(game, state, step)]
        reached += allowed
        tables.difference_update(allowed)
    return max(len(tiles_of(table)) for table in reached) - len(on_table)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"joker.release": "never"},
        {"joker.release": "rack", "joker.reuse": "two-from-rack"},
        {"joker.release": "rack", "joker.group-of-three": "both", "joker.locked": True},
        {"joker.release": "any", "joker.reuse": "new-meld", "joker.slide": True},
    ],
)
def test_the_solver_agrees_with_trying_every_order_of_moves(changes):
    rules = rulekit.load("joker-in-steps", changes)
    one_step = rulekit.load("classic", changes)
    game, random, tried = game_of(rules), Random(0), 0
    while tried < 40:
        turn = small_turn(game, random, 10)
        if not turn or "J" not in turn["table"]:
            continue
        position = {"table": turn["table"], "rack": turn["rack"]}
        try:
            if rulekit.solve(one_step, position, tidy=False).tiles == len(turn["rack"].split()):
                continue
        except rulekit.RulekitError:  # The random turn has a third copy of a tile.
            continue
        play = rulekit.solve(rules, position, tidy=False)
        assert play.tiles == most_in_steps(game, position), position
        assert play.proved, position
        tried += 1


def test_a_step_with_no_table_is_bad_input(run):
    assert run(f'judge joker-in-steps {flags(TURN)} --after "{FIRST} then"').exit_code == 2
