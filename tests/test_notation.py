from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rulekit
from rulekit.plugin import game_of


def read(text, variant="classic"):
    game = game_of(rulekit.load(variant))
    return game.table_text(game.read_table(text))


@pytest.mark.parametrize(
    "text",
    [
        "R4 R5 R6 | O9 K9 J",
        "4r 5r 6r / 9y 9k *",
        "red 4, red 5, red 6; yellow 9, black 9, joker",
        "4 red 5 red 6 red\r\n9 orange 9 black j",
        "[r4-6] [k9 J o9]",
        "(r6 r5 r4)(J o9 k9)",
        "r5 r4 r6 |\tk9\xa0o9 Joker |",
        "r4\u2013r6|k9,o9,J=b9",
        "r4r5r6 | \uff4b\uff19 o9 J",
    ],
)
def test_tiles_as_people_type_them(text):
    assert read(text) == "r4 r5 r6 | k9 o9 J"


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("k1 J J", "k1 J J"),
        ("J k1 J", "k1 J=r1 J=b1"),
        ("k1 J=b1 J", "k1 J=r1 J=b1"),
        ("r12 r13 J", "J r12 r13"),
        ("r6 r5 J", "J r5 r6"),
        ("r7 r4 J r5", "r4 r5 J r7"),
        ("J r1 r2", "r1 r2 J"),
    ],
)
def test_a_meld_is_read_as_written_before_it_is_put_in_order(written, shown):
    assert read(written) == shown
    assert read(shown) == shown


def test_a_run_wraps_only_as_written_or_if_it_must():
    assert read("r12 r13 J | r1 r13 r2 | r13 J r11", "wrap-around") == "r12 r13 J | r13 r1 r2 | r11 J r13"


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("r14", "1 to 13"),
        ("g5", "no suit `g`"),
        ("red 4 5", "`5` has no suit"),
        ("red", "no number"),
        ("jokr", "`joker`"),
    ],
)
def test_an_unclear_tile_says_what_to_write(text, says):
    with pytest.raises(rulekit.RulekitError, match=says):
        read(text)


@given(st.text("rbkoJj*=0123456789 |-,/[\n") | st.text(), st.sampled_from(["classic", "kids", "river-draw"]))
def test_any_text_gives_a_verdict_or_a_message(text, variant):
    for key in ("table", "rack", "after", "river", "action"):
        with suppress(rulekit.RulekitError):
            assert rulekit.judge(variant, {"rack": "r1 r2 r3 J", "after": "r1 r2 r3", key: text}).legal in (True, False)
