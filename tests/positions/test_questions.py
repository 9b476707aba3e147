"""The tests of positions that leave something out or come from other programs."""

import json
from pathlib import Path

import pytest

import rulekit


def test_a_meld_that_is_put_in_order_is_said_to_be(run):
    assert (
        "r7 J J r8 is read as r7 r8 J J"
        in run('judge classic --unopened --rack "r7 J J r8" --after "r7 J J r8"').stdout
    )
    assert rulekit.solve("classic", table="r12 r13 J", rack="k1").row()["notes"] == ["r12 r13 J is read as J r12 r13"]
    assert not rulekit.judge("classic", rack="r1-3 k5 J b5", after="r3 r2 r1 | k5 J b5").notes


@pytest.mark.parametrize(
    ("name", "table", "read"),
    [
        ("classic", "r1,r2,r3,k5,b5,o5", "r1 r2 r3 | b5 k5 o5"),
        ("classic", ["r1", "k5", "r2", "b5", "r3", "o5"], "r1 r2 r3 | b5 k5 o5"),
        ("classic", "r1 r2 r3 k5 b5 J b8-13", "r1 r2 r3 | b5 k5 J | b8 b9 b10 b11 b12 b13"),
        ("add-only", "r1 r2 r3 k5 b5 o5", "r1 r2 r3 | b5 k5 o5"),
    ],
)
def test_loose_tiles_are_arranged(name, table, read):
    play = rulekit.solve(name, table=table, rack="r4")
    assert play.laid == "r4"
    assert play.notes == (f"the table is read as {read}",)
    assert rulekit.judge(name, table=table, rack="r4", after=play.after).legal


@pytest.mark.parametrize(
    ("rule", "table", "says"),
    [
        ("", "r1 r2 r3 k5 b5 o5 J", "what may be done with a joker"),
        ("table.rearrange: extend", "r1-3 b1-3 k1-3", "which melds may be changed"),
        ("forbid play when count(touched) > 1", "r1-3 b1-3 k1-3", "which melds may be changed"),
    ],
)
def test_an_arrangement_that_would_decide_something_is_asked_for(rule, table, says, variant):
    assert rulekit.solve("joker-free", table=table, rack="r4").tiles == 1
    with pytest.raises(rulekit.RulekitError, match=f"{says}; put \\| between"):
        rulekit.solve(variant(rule), table=table, rack="r4")


@pytest.mark.parametrize(
    ("rule", "turn", "legal"),
    [
        ("", {"table": "r4 J r6", "after": "r4-6 | b9 k9 J"}, True),
        ("", {"table": "r4 r5 r6 J", "after": "r4-6 | b9 k9 J"}, False),
        ("", {"table": "r1-3", "after": "r1-4", "rack": ""}, True),
        ("forbid play when tiles > 5 and count(rack) > 9", {"after": "r1-3"}, True),
        ("draw.play-at-once: yes", {"table": "r1-3", "after": "r1-4", "drawn": "k1"}, False),
        ("extends river-draw", {"river": "r7 k11", "take": 2, "after": "r7-9", "discard": "o1"}, True),
    ],
)
def test_a_turn_needs_no_rack(rule, turn, legal, variant):
    assert rulekit.judge(variant(rule), turn).legal == legal


@pytest.mark.parametrize(
    ("rule", "more"),
    [
        ("forbid play when count(rack) = 17", {}),
        ("forbid play when jokers = 0 and any(t.joker for t in rack)", {}),
        ("extends river-draw\nforbid discard when number = 13", {}),
        ("", {"others": "k5"}),
    ],
)
def test_the_rack_is_asked_for_where_the_verdict_depends_on_it(rule, more, variant):
    with pytest.raises(rulekit.RulekitError, match="depends on the rest of the rack"):
        rulekit.judge(variant(rule), after="r1-3", **more)


def test_each_unknown_key_gets_one_warning_with_its_first_line(run):
    rows = [{"rack": "r4"}, {"board": "r1 r2 r3", "rack": "r4"}, {"board": "", "id": 3, "rack": "r4"}]
    Path("rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    warnings = run("solve classic --positions rows.jsonl").stderr.split("warning: ")[1:]
    assert [each.split("\n")[:2] for each in warnings] == [
        ["the key `board` is ignored", " --> rows.jsonl:2"],
        ["the key `id` is ignored", " --> rows.jsonl:3"],
    ]
    assert "did you mean `table`" in warnings[0]
    with pytest.warns(UserWarning, match="`board` is ignored"):
        rulekit.solve("classic", rows[1])


def test_cells_as_pandas_writes_them(variant, run):
    path = variant("forbid play when pool = 20 and not opened")
    cells = [(20.0, 0.0), (20.0, 1.0), ("20.0", "0.0"), ("", 0.0), (float("nan"), 0.0), (20, None), (20, "")]
    rows = [
        {"rack": "r11-13", "after": "r11-13", "action": "", "pool": pool, "opened": opened} for pool, opened in cells
    ]
    lines = run(f"judge {path} --positions - --json", "\n".join(map(json.dumps, rows))).stdout.splitlines()
    assert [json.loads(line)["verdicts"][path]["legal"] for line in lines] == [False, True, False, *[True] * 4]
    with pytest.raises(rulekit.RulekitError, match="pool must be a whole number"):
        rulekit.solve("classic", rack="r1", pool=20.5)


def test_a_turn_of_loose_tiles_is_not_called_illegal():
    with pytest.raises(rulekit.RulekitError, match="it must show its melds"):
        rulekit.judge("classic", table="r1,r2,r3,k5,b5,o5", after="r1,r2,r3,r4,k5,b5,o5")
