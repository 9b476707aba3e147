"""The tests of kinds of meld other than runs and groups."""

import pickle
from itertools import product
from pathlib import Path
from random import Random

import pytest
from project import in_ci

import rulekit
from rulekit.authoring.brute_force import legal_plays
from rulekit.plugin import game_of, number, suit
from rulekit.positions.samples import small_turn
from rulekit.positions.states import state_for
from rulekit.rummy.melds import shapes_of
from rulekit.solver import listed, program

PAIR = "meld pair { tiles: 2; numbers: same; suits: same }"
STAIRS = "meld stairs { tiles: 3..7; numbers: rising by 2; suits: same }"
RAINBOW = "meld rainbow { tiles: 3..4; numbers: rising; suits: different }\ndrop group"
ZEBRA = "meld zebra { tiles: 3..5; numbers: rising; suits: alternating }"
FLUSH = "meld flush { tiles: 4; numbers: any; suits: same }\ntiles.numbers: 6\ndeal: 7"
SET = "meld set { tiles: 3..4; numbers: same; suits: any }"


def rules(lines, parent="classic"):
    return rulekit.load(f"extends {parent}\n{lines}")


@pytest.mark.parametrize(
    ("lines", "written", "read", "kind", "stands_for"),
    [
        (PAIR, "J r5", "r5 J", "pair", "r5"),
        (STAIRS, "r3 r5 J", "r3 r5 J", "stairs", "r7"),
        (STAIRS, "r9 r5 r7", "r5 r7 r9", "stairs", ""),
        (STAIRS, "r5 J J", "r5 J J", "run", "r6"),
        (STAIRS, "r5 J=r7 J", "r5 J=r7 J=r9", "stairs", "r7"),
        (STAIRS, "r9 r11 r13 J", "J r9 r11 r13", "stairs", "r7"),
        (RAINBOW, "r5 J=o6 k7", "r5 J k7", "rainbow", "b6 o6"),
        (ZEBRA, "r5 b6 J", "r5 b6 J", "zebra", "r7"),
        (ZEBRA, "r5 J r7", "r5 J r7", "run", "r6 b6 k6 o6"),
        (FLUSH, "r5 r1 J r1", "r1 r1 r5 J", "flush", "r1 r2 r3 r4 r5 r6"),
        (SET, "r5 b5 J", "r5 b5 J", "group", "r5 b5 k5 o5"),
        (SET, "r5 b5 r5", "r5 r5 b5", "set", ""),
    ],
)
def test_how_tiles_are_read(lines, written, read, kind, stands_for):
    game = game_of(rules(lines))
    shapes, (meld,) = shapes_of(game), game.read_table(written)
    assert shapes.text(meld) == read
    assert shapes.kind_of(meld).name == kind
    jokers = [tile for tile in meld if game.tileset.is_wild(tile)]
    assert game.tileset.text(sorted(shapes.stands_for(meld, jokers[0])) if jokers else []) == stands_for


NUMBERS = {
    "same": lambda numbers: len(set(numbers)) == 1,
    "rising": lambda numbers: numbers == [*range(numbers[0], numbers[0] + len(numbers))],
    "rising by 2": lambda numbers: numbers == [*range(numbers[0], numbers[0] + 2 * len(numbers), 2)],
    "any": lambda numbers: True,
}
SUITS = {
    "same": lambda suits: len(set(suits)) == 1,
    "different": lambda suits: len(set(suits)) == len(suits),
    "alternating": lambda suits: suits[0] != suits[1] and suits == (suits[:2] * 2)[: len(suits)],
    "any": lambda suits: True,
}


@pytest.mark.parametrize(("numbers", "suits"), [*product(NUMBERS, SUITS)])
def test_a_kind_has_exactly_the_melds_that_it_says(numbers, suits):
    small = "tiles.numbers: 5\ntiles.suits: red, blue, black\ndeal: 5\ndrop run, group"
    game = game_of(rules(f"{small}\nmeld own {{ tiles: 2..3; numbers: {numbers}; suits: {suits} }}"))
    rows = [row for size in (2, 3) for row in product(game.tileset.faces, repeat=size)]
    fitting = {
        tuple(sorted(row)) for row in rows if NUMBERS[numbers]([*map(number, row)]) and SUITS[suits]([*map(suit, row)])
    }
    shapes = shapes_of(game)
    assert {tuple(sorted(row)) for row in rows if shapes.read(row)} == fitting
    listed = list(shapes.melds(shapes.faces, 2))
    assert len(set(listed)) == len(listed)
    assert all(game.read_table(shapes.text(meld)) == (meld,) for meld in listed)


@pytest.mark.parametrize(
    ("lines", "after", "rule", "why"),
    [
        (PAIR, "r5 r5 b5", "group.min", "at most once; nor is it `pair` (2 tiles of one number, all of one suit)"),
        (PAIR, "r5 r6", "run.min", "a run has at least 3 tiles; nor is it `pair` (2 tiles"),
        (RAINBOW, "r1 b2", "rainbow", "too short for `rainbow`"),
        (ZEBRA, "r1 b2 r3 b4 r5 b6", "zebra", "too long for `zebra`"),
        ("drop run\nmeld run { tiles: 3; numbers: rising; suits: different }", "r1 b2", "run", "too short for `run`"),
        (RAINBOW, "r7 b7 k7", "melds", "it is not `run` (3 or more consecutive numbers of one suit) or `rainbow`"),
        ("drop run", "r1 r2 r3", "melds", "it is not `group`"),
        (f'{PAIR}\nforbid meld when pair and jokers > 0 "No joker"', "r5 J", "forbid", "No joker (r5 J)"),
        (f"{PAIR}\nforbid play when any(m.pair for m in melds)", "r5 r5", "forbid", "there is a pair among"),
    ],
)
def test_a_refusal_names_the_kind(lines, after, rule, why):
    verdict = rulekit.judge(rules(f"{lines}\ntiles.jokers: 3"), after=after)
    assert verdict.rule == rule
    assert why in verdict.why


@pytest.mark.parametrize(
    ("lines", "parent", "table", "rack", "after", "rule"),
    [
        (PAIR, "classic", "r5 J", "r5 k1 k2", "r5 r5 | k1 k2 J", None),
        (PAIR, "classic", "r5 J", "r6 r7 k1", "r5 r6 r7 | k1 J", "joker.release"),
        (PAIR, "classic", "r5 J | r5-8", "k1", "r5 r5 | r6-8 | k1 J", None),
        (STAIRS, "classic", "r3 J r7", "r4 r6", "r3 r4 J r6 r7", None),
        (STAIRS, "joker-strict", "r1 r3 r5 r7 r9 J", "r13", "r1 r3 r5 r7 | r9 J r13", "joker.locked"),
        (RAINBOW, "joker-strict", "r5 J k7", "o6 k1 k2", "r5 o6 k7 | k1 k2 J", None),
        (RAINBOW, "classic", "r5 J k7", "b8", "r5 J k7 b8", None),
        (STAIRS, "add-only", "r1 r3 r5", "r2 r4", "r1-5", None),
        (PAIR, "add-only", "r5 r5", "r6 r7 J", "r5 r6 r7 | r5 J", "table.rearrange"),
    ],
)
def test_the_other_rules_go_through_the_kind(lines, parent, table, rack, after, rule):
    game = rules(lines, parent)
    assert rulekit.judge(game, table=table, rack=rack, after=after).rule == rule
    if not rule:
        assert rulekit.solve(game, table=table, rack=rack).tiles == len(rack.split())


def test_an_opening_counts_every_kind():
    play = rulekit.solve(rules(PAIR), rack="r13 r13 b2 b2 k7", opened=False)
    assert play.after == "b2 b2 | r13 r13"
    assert play.points == 30
    assert play.proved
    assert not rulekit.solve(rules(PAIR), rack="r13 r13 b1 b1 k7", opened=False).tiles


OTHER_RULES = [
    "joker.release: any",
    "",
    "joker.release: rack\njoker.reuse: two-from-rack\njoker.locked: yes\njoker.group-of-three: both",
    "joker.reuse: new-meld\nopening.then: free\nopening.points: 10",
    "table.rearrange: extend\nopening.then: extend\nopening.points: 10",
]


@pytest.mark.parametrize("lines", [PAIR, STAIRS, RAINBOW, ZEBRA, FLUSH, SET, "drop group", "drop run"])
def test_the_solver_agrees_with_brute_force(lines, tries=12):
    random, tried = Random(0), 0
    for others in OTHER_RULES:
        game = game_of(rules(f"{lines}\n{others}"))
        for turn in filter(None, (small_turn(game, random, 9) for _ in range(tries))):
            position = {key: turn[key] for key in ("table", "rack", "opened")}
            try:
                state = state_for(game.parse(position))
            except rulekit.RulekitError:  # The random turn has a third copy of a tile.
                continue
            play = rulekit.solve(game.rules, position)
            most = next((each.tiles for each in legal_plays(game, state)), 0)
            assert play.tiles == most, (others, position)
            assert play.proved, (others, position)
            tried += 1
    assert tried > tries


@pytest.mark.parametrize("lines", [PAIR, RAINBOW])
@pytest.mark.slow
def test_the_three_ways_to_settle_a_program_agree_on_whole_deals(lines, monkeypatch):
    game, positions = rules(lines), []
    for deal in (rulekit.Deal(game, number=each) for each in (1, 2)):
        while not deal.is_over:
            positions.append(deal.position)
            deal.step()

    def answers():
        return [(play.tiles, play.proved) for play in (rulekit.solve(game, each, tidy=False) for each in positions)]

    by_trying_melds = answers()
    monkeypatch.setattr(listed, "_FEW_STEPS", 0)
    monkeypatch.setattr(listed, "_MANY_STEPS", 0)
    assert answers() == by_trying_melds
    monkeypatch.setattr(program, "_MOST_LOOSE_BRANCHES", 0)
    assert answers() == by_trying_melds


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("meld five { tiles: 5; numbers: same; suits: different }", "it needs 5 different suits, but there are 4"),
        ("meld far { tiles: 4; numbers: rising by 5; suits: same }", "from 1 it would reach 16"),
        ("meld heap { tiles: 5; numbers: same; suits: same }", "more than the 2 copies that each tile has"),
        ("meld line { tiles: 3..5; numbers: rising; suits: same }", "`line` only repeats `run`"),
        (f"{PAIR}\n{PAIR.replace('pair', 'twin')}", "`twin` only repeats `pair`"),
        ("meld mixed { tiles: 3..13; numbers: rising; suits: any }", "too many melds to list"),
        ("meld heap { tiles: 30..40; numbers: any; suits: any }", "too many melds to list"),
        ("drop run, group", "no kind of meld is left"),
        ("meld { tiles: 2 }", "write it as in `meld pair {"),
        ("drop groups", "did you mean `group`"),
        (PAIR.replace("pair", "run"), "`run` has a meaning already"),
        (PAIR.replace("pair", "red"), "`red` has a meaning already"),
        (PAIR.replace("tiles: 2", "tiles: 1"), "`tiles` cannot be `1`"),
        (PAIR.replace("numbers: same", "numbers: rissing"), "did you mean `rising`"),
        (PAIR.replace("numbers: same", "numbers: rising by 0"), "`rising by` cannot be `0`"),
        (PAIR.replace("suits", "suit"), "did you mean `suits`"),
        (PAIR.replace("; suits: same", ""), "does not give its `suits`"),
        (f"{PAIR}\nforbid pair when jokers > 0", "write `forbid meld when pair and jokers > 0`"),
        ("drop run\nrun.wrap: high", "has no effect, because `run` is dropped"),
    ],
)
def test_a_kind_that_cannot_work_gets_one_clear_message(lines, said, variant):
    (problem,) = rulekit.check(variant(lines))
    assert said in str(problem)
    assert problem.place.file == "mine.rules"


def test_a_child_replaces_or_drops_a_kind_and_a_record_keeps_it_all(variant, run):
    variant(f"{RAINBOW}\n{PAIR}", "parent")
    child = variant("extends parent\ndrop pair\nmeld rainbow { tiles: 3; numbers: rising; suits: different }")
    for each in (rulekit.load(child), pickle.loads(pickle.dumps(rulekit.load(child)))):
        assert [(kind.name, kind.sizes[-1]) for kind in shapes_of(game_of(each)).kinds] == [("run", 13), ("rainbow", 3)]
    run(f"simulate {child} --deals 1 --jobs 1 --record deal.jsonl")
    Path("parent.rules").unlink()
    assert run("replay deal.jsonl").exit_code == 0


@pytest.mark.parametrize(("lines", "name"), in_ci(1, [(PAIR, "pair"), (STAIRS, "stairs"), (RAINBOW, "rainbow")]))
def test_every_command_knows_a_kind(lines, name, variant, run):
    path = variant(lines)
    assert f'The meld called "{name}" is' in run(f"explain {path} --changes").stdout
    assert run(f"test {path} --runs 2").exit_code == 0
    simulated = run(f"simulate {path} --deals 2 --jobs 1 --bots casual,greedy --json").json()
    assert simulated["metrics"]["unproved"]["mean"] == 0
    assert " won" in run(f"play {path} --seed 1", "hint play\n" * 100).stdout


@pytest.mark.slow
def test_diff_finds_the_smallest_turn_in_each_direction(variant):
    found = rulekit.diff("classic", variant(RAINBOW))
    assert [len(each.position["rack"].split()) for each in found.witnesses] == [3, 3]
