"""The tests of what a position may say, and of how its turn is understood."""

import json
from pathlib import Path

import pytest
from attrs import frozen

import rulekit
from rulekit import plugin
from rulekit.engine.keys import mechanics_keys
from rulekit.language import registry
from rulekit.play.replaying import Record
from rulekit.positions.describing import turn_position

COUNTER = "extends classic\ncounter w\non draw then add 1 to w"
MARKET = "extends classic\nuse market\nmarket.tiles: 3"


@pytest.mark.parametrize(
    ("variant", "keys", "said"),
    [
        (COUNTER, {"counters": "w 1, W 2"}, "is given twice"),
        (MARKET, {"market": "k1 k2 k3 k4"}, "`market.tiles` is 3"),
        ("classic", {"pool": 500}, "`pool` is 500"),
        ("classic", {"round": 0}, "no round 0"),
        ("classic", {"others-opened": 4}, "3 opponents at most"),
        ("junior", {"dropouts": "1"}, "has not dropped out"),
        ("okey", {"indicator": "b4", "wild": "b6"}, "makes b5 wild"),
    ],
)
def test_a_position_that_cannot_be_is_refused_with_the_cause(variant, keys, said):
    with pytest.raises(rulekit.RulekitError, match=said):
        rulekit.judge(variant, {"rack": "r1-4", "after": "r1-3", **keys})


@pytest.mark.parametrize(("wild", "indicator"), [("r5", "r4"), ("b1*", "b13")])
def test_the_wild_tile_serves_for_the_indicator(wild, indicator):
    rack = "k1-4 b12 b13 b1 r9 b9 o9 o6 r5 o8 o9 k7"
    assert rulekit.solve("okey", wild=wild, rack=rack) == rulekit.solve("okey", indicator=indicator, rack=rack)


@pytest.mark.parametrize(
    ("variant", "typed", "meant"),
    [
        ("twist", "blue 4-5-JM-5-4", "b4 b5 JM b5 b4"),
        ("twist", "red 2-JD-5", "r2 JD r5"),
        ("twist", "r6-r7-JC-b9", "r6 r7 JC b9"),
        ("okey-101", "k1 okey k3", "k1 r5 k3"),
        ("okey-101", "r3 r4 Sahte Okey", "r3 r4 F"),
        ("okey-101", "red 4-F-6", "r4 F r6"),
        ("remi", "k1 joly k3", "k1 J k3"),
    ],
)
def test_tiles_are_read_as_players_name_them(variant, typed, meant):
    game = plugin.game_of(rulekit.load(variant)).named_by({"indicator": "r4"})
    assert game.notation.tiles(typed) == game.notation.tiles(meant)


def test_a_trigger_may_draw_tiles_that_the_position_does_not_show(variant):
    example = 'example "x" { rack: r1 r2; event: deal-start; action: draw; effects: draw 4 }'
    assert rulekit.check(variant(f"on deal-start then draw 4\n{example}")) == []


def test_a_joker_that_is_kept_is_no_trade(run, variant):
    path = variant("extends rack-swap\njoker.keep: yes")
    assert rulekit.judge(path, table="k3 k4 J", rack="k5 r1", after="k3-5").legal
    assert rulekit.judge(path, table="k3-5", rack="k6 r1", after="k4-6").legal
    assert rulekit.judge(path, table="k3 k4 J", rack="k2 r1", after="k2-4").rule == "joker.keep"


def test_a_verdict_without_a_rack_says_if_a_rule_reads_the_rack():
    holds = "any(t.number = {} and t.suit = {} for t in rack)".format
    rare = f"extends classic\nforbid play when count(rack) = 5 and {holds(7, 'black')} and {holds(12, 'blue')}"
    (note,) = rulekit.judge(rare, after="r1-3").notes
    assert note.startswith("this verdict depends on the rest of the rack, because of <text>:2")


@pytest.mark.parametrize(
    ("line", "after"), [("forbid draw when can-play", "r1-3"), ("forbid play when count(rack) > 200", "r1-2")]
)
def test_it_does_not_say_so_of_a_rule_that_has_no_part_in_the_verdict(line, after):
    assert rulekit.judge(f"extends classic\n{line}", after=after).notes == ()


@frozen
class Knock(plugin.Action):
    verb = "knock"
    usage = "knock"


@frozen(kw_only=True)
class Knocking(plugin.BaseMechanic, plugin.Positions):
    name = "knocking"
    actions = (Knock,)
    keys = {"knock": "`yes` if the player knocks."}

    def act(self, game, state, position):
        return Knock() if "knock" in position else None

    def check(self, game, state, action):
        return self.refuse(self.name, "too many tiles") if isinstance(action, Knock) and len(state.rack) > 1 else None


def test_a_mechanics_own_key_may_name_the_turn(monkeypatch):
    monkeypatch.setitem(registry.installed(), "knocking", Knocking)
    monkeypatch.setitem(mechanics_keys(), "knock", "")
    rules = rulekit.load("extends classic\nuse knocking")
    assert rulekit.judge(rules, rack="r1", knock="yes").legal
    assert rulekit.judge(rules, rack="r1 r2", knock="yes").why == "too many tiles"
    with pytest.raises(rulekit.RulekitError, match="names no turn"):
        rulekit.judge(rules, rack="r1")


ROWS = [{"rack": "r1-3"}, {"rack": "k1"}]


@pytest.mark.parametrize(
    "text",
    [json.dumps(ROWS), json.dumps(ROWS, indent=2), "\n".join(json.dumps(row, indent=2) for row in ROWS)],
    ids=["one line", "indented", "a series"],
)
def test_a_file_of_positions_may_be_one_array(text, run):
    Path("rows.json").write_text(text)
    answers = map(json.loads, run("solve classic --positions rows.json --json").stdout.splitlines())
    assert [each["plays"]["classic"]["tiles"] for each in answers] == [3, 0]


def test_a_mistake_in_an_array_is_placed_at_its_line_and_the_rest_is_answered(run):
    Path("rows.json").write_text('[\n\n {"rack": r1},\n {"rack": "r1-3"}\n]')
    result = run("solve classic --positions rows.json")
    assert "rows.json:3" in result.stderr
    assert "line 4:" in result.stdout


def turns_of_a_deal(rules, **options):
    rulekit.simulate(rules, deals=1, record="deal.jsonl", **options)
    record = Record(Path("deal.jsonl").read_text().splitlines(), "deal.jsonl")
    return [turn_position(record.game, turn.before, turn.moves) for turn in record.turns()]


def test_the_position_of_a_steal_says_who_steals():
    steals = [each for each in turns_of_a_deal("kids", players=4) if each.get("action", "").startswith("steal")]
    assert steals
    assert all(rulekit.judge("kids", each).legal for each in steals)


def test_the_position_of_a_pass_says_that_a_trigger_has_emptied_the_pool():
    rules = "extends classic\nopening.points: 1000\ntiles.numbers: 7\non turn-start then draw 40"
    first = turns_of_a_deal(rules, players=2)[0]
    assert first["action"] == "pass"
    assert rulekit.judge(rules, first).legal


def test_the_position_of_a_play_has_a_pool_that_holds_what_its_trigger_draws():
    rules = "extends river-draw\ndeal: if seat = 1 then 30 else 3\non play then draw 60 for others"
    (drawing, *_) = [each for each in turns_of_a_deal(rules, players=2) if "to-draw" in each]
    assert len(drawing["to-draw"].split()) == 60
    assert rulekit.judge(rules, drawing).legal


def test_a_closed_hand_that_has_grown_is_solved_at_its_own_size():
    rules = "extends okey\ndeal: 5\npairs.opening: 2"
    assert rulekit.solve(rules, indicator="r1", rack="o5 o5 r5 r5 b5 b5 k5").tiles == 6


@pytest.mark.parametrize(("rules", "most"), [("classic", 103), ("river-draw", 104)])
def test_the_pool_counts_a_tile_of_the_rack_only_if_that_may_have_been_drawn(rules, most):
    assert rulekit.judge(rules, rack="r1-3", after="r1-3", pool=most).legal
    with pytest.raises(rulekit.RulekitError, match=f"at most {most} of"):
        rulekit.judge(rules, rack="r1-3", after="r1-3", pool=most + 1)


def test_turns_since_the_pool_ran_out_mean_that_it_is_empty():
    assert rulekit.judge("classic", rack="r1", action="pass", dry_turns=1).legal
    with pytest.raises(rulekit.RulekitError, match="the pool has not run out"):
        rulekit.judge("classic", rack="r1", action="pass", dry_turns=1, pool=20)


def test_a_pass_that_ends_the_deal_comes_after_the_draw():
    rules = "extends river-draw\nopening.points: 90\non pass then end"
    (turn,) = turns_of_a_deal(rules)
    assert turn["action"] == "pass"
    assert rulekit.judge(rules, turn).legal


def test_the_tile_drawn_is_taken_to_be_one_with_which_the_deal_goes_on():
    rules = "extends river-draw\nopening.points: 1\non draw when can-open then end"
    assert rulekit.solve(rules, rack="r1-3 k9", opened=False).tiles == 3


def test_no_play_follows_a_draw_that_ends_the_deal():
    verdict = rulekit.judge("extends river-draw\non draw then end", rack="r1 k5 b9", after="r1 k5 b9")
    assert verdict.why == "the draw ends the deal, so no play can follow it"


def test_what_a_player_has_laid_may_count_less_than_nothing():
    position = {"rack": "r1-3", "after": "r1-3", "others": "k5", "melded": -11}
    assert rulekit.judge("extends classic\nuse melded\nscore.bonus: melded", position).results["scores"] == [0, -5]
