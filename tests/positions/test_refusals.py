"""A refusal says which melds and tiles it is about."""

import pytest

import rulekit
from rulekit.plugin import game_of


@pytest.mark.parametrize(
    ("variant", "position", "meld"),
    [
        ("classic", {"table": "b1-3", "rack": "r1 r2 r4", "after": "b1-3 | r1 r2 r4"}, "r1 r2 r4"),
        ("classic", {"table": "b1-3 | r4 J r6", "rack": "b4", "after": "b1-4 | r4 r6 | J"}, "r4 r6"),
        (
            "joker-strict",
            {"table": "b1-3 | r4 r5 r6 J", "rack": "k9 o9", "after": "b1-3 | r4-6 | k9 o9 J"},
            "r4 r5 r6 J",
        ),
        ("add-only", {"table": "r1-4 | k5-7", "rack": "b4 k4", "after": "r1-3 | k5-7 | r4 b4 k4"}, "r1 r2 r3 r4"),
        ("extends classic\nforbid meld when group", {"rack": "r1-3 r9 b9 k9", "after": "r1-3 | r9 b9 k9"}, "r9 b9 k9"),
    ],
)
def test_a_refusal_names_its_meld(variant, position, meld):
    refusal = rulekit.judge(variant, position).refusal
    assert game_of(rulekit.load(variant)).table_text(refusal.melds) == meld


@pytest.mark.parametrize(
    ("variant", "position", "tiles"),
    [
        ("classic", {"rack": "r1 r2", "after": "r1-3"}, "r3"),
        ("classic", {"table": "r1-4", "rack": "r5", "after": "r2-5"}, "r1"),
        ("river-draw", {"river": "k7", "take": 1, "rack": "r1-3 o9", "after": "r1-3"}, "k7"),
        ("kids", {"rack": "r1 r2", "after": "r1 r2 r3"}, "r3"),
    ],
)
def test_a_refusal_names_its_tiles(variant, position, tiles):
    refusal = rulekit.judge(variant, position).refusal
    assert game_of(rulekit.load(variant)).tileset.text(refusal.tiles) == tiles


def test_a_loose_table_is_read_by_the_names_that_its_indicator_gives():
    play = rulekit.solve("okey-101", indicator="o1", table="r1 k5 r2 k6 r3 k7", rack="r4 b9")
    assert play.laid == "r4"
