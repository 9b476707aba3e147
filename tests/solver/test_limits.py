"""The tests of the solver under house rules on whole plays, both those that it can reason about and the others."""

from random import Random

import pytest

import rulekit
from rulekit.authoring.brute_force import legal_plays
from rulekit.plugin import game_of
from rulekit.positions import answers
from rulekit.positions.samples import small_turn
from rulekit.positions.states import state_for
from rulekit.solver import budget

CROWDED = {"table": "r1-13 | b1-13 | k1-13 | o5 o6 J", "rack": "o1-3 o8-13 r7 b7 k7 J"}
OPAQUE = "forbid play when any(any(a.tiles + b.tiles > {} for a in melds) for b in melds)"


@pytest.mark.parametrize(
    "rule",
    [
        "forbid play when count(laid) > 6",
        "define mine: laid\ndefine untouched: count(t.joker or yes for t in mine)\nforbid play when not untouched <= 6",
        "forbid play when 2 * play.tiles - players >= 14 - players",
    ],
)
def test_spellings_of_one_rule_differ_in_nothing(rule, variant):
    result = rulekit.compare(variant("forbid play when tiles > 6", "plain"), variant(rule), deals=6)
    assert not any(each.was_seen for each in result.differences["mine.rules"].values())
    bites = result.bites["mine.rules"]
    assert bites["deals"].mean == 0
    assert bites["unproved_turns"].mean == 0


@pytest.mark.parametrize(
    ("condition", "tiles"),
    [
        ("tiles > 4", 4),
        ("count(t.suit = orange for t in laid) > 2", 6),
        ("points > 21", 6),
        ("count(touched) > 0", 13),
        ("count(melds) > 1", 10),
        ("count(rack) - tiles < 5", 8),
        ("pool = 0 or tiles > 120 / pool", 3),
        ("min(t.number for t in laid) < 8", 7),
        ("tiles % 5 != 0", 10),
    ],
)
def test_a_rule_on_sums_is_proved_on_a_crowded_table(condition, tiles, variant):
    path = variant(f"forbid play when {condition}")
    play = rulekit.solve(path, CROWDED, pool=40)
    assert play.tiles == tiles
    assert play.proved
    assert rulekit.check(path) == []
    assert rulekit.judge(path, CROWDED, pool=40, after=play.after).legal


@pytest.mark.parametrize(
    ("rule", "name"),
    [
        (OPAQUE.format(7), "melds"),
        ("forbid opening when any(t.place = 1 and t.joker for t in laid)", "laid"),
        ("define moved: freed\nforbid play when tiles > 9 or moved > 1", "freed"),
    ],
)
def test_check_names_a_rule_that_the_solver_may_not_prove(rule, name, variant):
    (problem,) = rulekit.check(variant(rule))
    assert problem.severity == "warning"
    assert problem.place.text == rule.splitlines()[-1]
    assert (
        f"may not prove its play under this rule, because it does more than count or add up `{name}`" in problem.message
    )


@pytest.mark.parametrize(
    ("only", "laid"),
    [
        ("count(melds) = 1 and count(touched) = 0 and all(m.group for m in melds) and jokers = 0", "r7 b7 k7"),
        ("points = 8 and tiles = 1 and jokers = 0", "o8"),
        ("tiles = 1 and count(touched) = 1 and count(melds) = 2 and any(t.suit = red for t in laid)", "r7"),
    ],
)
def test_under_any_rule_a_play_of_one_tile_or_one_meld_is_found(only, laid, variant):
    game = game_of(rulekit.load(variant(f"forbid play when freed > 0 or freed = 0 and not ({only})")))
    view = rulekit.View(game, state_for(game.parse(CROWDED)), Random(0))
    assert sorted(view.lays(view.best(view.candidates()))) == sorted(laid.split())


def test_a_general_search_that_meets_its_budget_says_so_and_still_plays(variant, monkeypatch):
    monkeypatch.setitem(budget._EFFORTS, "great", (100, 1, 1))
    play = rulekit.solve(variant("forbid play when count(melds) > 1"), CROWDED)
    assert play.tiles > 5
    assert not play.proved


def test_an_unproved_search_is_no_bite_and_the_comparison_says_so_first(variant, run):
    never = variant("forbid play when freed >= 0 and count(touched) > 1", "opaque")
    known = variant("forbid play when count(touched) > 1")
    result = rulekit.compare(known, never, settings={"tiles.numbers": 8, "deal": 8}, deals=2)
    assert result.bites[never]["unproved_turns"].mean > 0.1
    assert result.bites[never]["turns"].mean == 0
    assert result.findings[0].startswith("Under opaque.rules, the bots' search for a play was cut short in about")
    output = run(f"compare {known} {never} --deals 1 --set tiles.numbers=8 --set deal=8").stdout
    assert output.splitlines()[3].startswith("  - Under opaque.rules, the bots' search")


@pytest.mark.parametrize("then", ["extend", "free"])
def test_an_opening_with_additions_lays_no_less_than_one_without(then):
    rules, openings = rulekit.load("classic", {"opening.then": then}), 0
    for number in range(1, 9):
        deal = rulekit.Deal("opening-50", number=number)
        while not deal.is_over:
            if not deal.position["opened"]:
                play, strict = rulekit.solve(rules, deal.position), rulekit.solve("classic", deal.position)
                assert play.proved
                assert play.tiles >= strict.tiles
                assert (play.tiles > 0) == (strict.tiles > 0)
                openings += play.tiles > strict.tiles
            deal.step()
    assert openings > 20


def test_one_new_meld_counts_once_towards_an_opening():
    rules = rulekit.load("classic", {"opening.then": "extend"})
    table, after = "b4 k4 o4 | b5 k5 o5 | b6 k6 o6", "r4 b4 k4 o4 | r5 b5 k5 o5 | r6 b6 k6 o6 | r4-6"
    assert "worth 15 points" in rulekit.judge(rules, table=table, after=after, opened=False).why


def test_most_points_is_proved_with_jokers_on_table_and_rack():
    play = rulekit.solve("joker-free", table="r1-6 | b1-7 | k2 k3 k4 J | r9 b9 k9", rack="J o13", goal="points")
    assert play.proved
    assert play.points == 26


def test_a_play_joins_no_melds_that_it_need_not(run):
    play = run('solve classic --table "r1-3 | r4-6 | b1-3" --rack b4 --json').json()["plays"]["classic"]
    assert play["after"] == "r1 r2 r3 | r4 r5 r6 | b1 b2 b3 b4"
    assert play["changed"] == 1


@pytest.mark.parametrize("name", ["classic", "joker-strict", "river-draw", "wrap-around"])
def test_a_bot_can_ask_for_few_changes(name):
    game = game_of(rulekit.load(name))
    state = state_for(game.parse({"table": "r4-7 | b4-7 | k9-11", "rack": "o7 k12 o1-3 b13"}))
    state.phase = "play"
    view = rulekit.View(game, state, Random(0))
    assert [len(view.lays(view.best(view.candidates(changes=most)))) for most in range(4)] == [3, 4, 4, 5]


@pytest.mark.parametrize("condition", ["tiles < 2", "if count(rack) > 4 then count(melds) > 1 else tiles < 2"])
def test_a_least_number_of_tiles_that_the_joker_rule_puts_out_of_reach_is_proved(condition, variant):
    table = (
        "r8-10 | b11-13 | k4-6 | o10 o11 J o13 | rbk1 | rko1 | rko2 | rbko3 | rbk3 | rbko4 | rbo5 | rbo6 | bko6 | rbko7"
        " | rbko7 | bko8 | rbko9 | rbko10 | r11 k11 J | rbko2"
    )
    play = rulekit.solve(variant(f"forbid play when {condition}"), table=table, rack="r12 b12 o1")
    assert play.tiles == 0
    assert play.proved


def test_a_rule_at_the_limit_of_nesting_still_loads(variant):
    path = variant(f"forbid play when all({'not ' * 98}t.joker for t in laid)")
    assert [rulekit.solve(path, table="r1-3", rack=rack).tiles for rack in ("J", "r4")] == [0, 1]


GROWTH_RULES = [
    "any(m.added > 1 for m in touched)",
    "any(m.added = 0 for m in touched)",
    "sum(m.added for m in touched) > 1",
    "max(m.added for m in melds) = 1",
    "any(m.added > 0 and m.owner != seat for m in touched)",
    "count(m.owner = seat for m in melds) > 1",
]


@pytest.mark.parametrize("rearrange", ["free", "extend"])
@pytest.mark.parametrize("condition", GROWTH_RULES)
def test_a_rule_on_what_a_meld_grew_from_is_solved_exactly(condition, rearrange):
    text = f"extends classic\ntable.rearrange: {rearrange}\nforbid play when {condition}"
    game = game_of(rulekit.load(text))
    random = Random(0)
    turns = filter(None, (small_turn(game, random, 11, melds=random.choice([1, 2])) for _ in range(40)))
    for turn in turns:
        position = game.parse({**turn, "opened": True}).without(["after"])
        try:
            state = state_for(position)
        except rulekit.RulekitError:  # it has more copies of a tile than the box
            continue
        play = answers.solve(position, tidy=False)
        assert play.proved, position
        assert play.tiles == next((each.tiles for each in legal_plays(game, state)), 0), position


def test_a_count_of_a_selection_is_a_sum(variant):
    path = variant("define long: (m for m in touched where m.tiles > 3)\nforbid play when count(long) > 1")
    play = rulekit.solve(path, CROWDED)
    assert rulekit.check(path) == []
    assert (play.tiles, play.proved) == (13, True)
