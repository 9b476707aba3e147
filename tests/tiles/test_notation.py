import pytest
from hypothesis import given
from hypothesis import strategies as st

import rulekit
from rulekit.plugin import game_of
from rulekit.positions.keys import keys_of
from rulekit.tiles.tileset import TileSet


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
        ("4 5", "`5` has no suit"),
        ("red 4 5 6 blue", "which suit goes with which number"),
        ("r3 r4 and 2 jokers", "a count or a tile"),
        ("red 5 6 7, 1 joker", "a count or a tile"),
        ("r5*2", "a count or a tile"),
        ("red blue 5 6", "which suit goes with which number"),
        ("r5 6b 7", "which suit goes with which number"),
        ("bl5", "could mean black, or blue"),
        ("bk5", "could mean black, or blue and black"),
        ("r1-3-b1-3", "could be a run or two tiles"),
        ("r1-", "no tile on one side"),
        ("J=r1-3", "one tile"),
        ("r1=r2", "between a joker and"),
        ("w5", "no suit `w`"),
        ("red", "no number"),
        ("jokr", "`joker`"),
    ],
)
def test_an_unclear_tile_says_what_to_write(text, says):
    with pytest.raises(rulekit.RulekitError, match=says):
        read(text)


@pytest.mark.parametrize(
    ("text", "tiles"),
    [
        ("red 5 6 7", "r5 r6 r7"),
        ("4, 5, 6 red", "r4 r5 r6"),
        ("blue 4-5-6", "b4 b5 b6"),
        ("r1-r2-r3", "r1 r2 r3"),
        ("kro10", "k10 r10 o10"),
        ("5 r b k", "r5 b5 k5"),
        ("blk5 blu5 org5 ylw6 rd7", "k5 b5 o5 o6 r7"),
        ("BLACK_5", "k5"),
        ("w wild WildCard", "J J J"),
        ("red 5 6 7 blue 5 black 1 2", "r5 r6 r7 b5 k1 k2"),
        ("5 r b k 6 r b", "r5 b5 k5 r6 b6"),
        ("red: 5 J 7", "r5 J r7"),
        ("4-J-6 red", "r4 J r6"),
        ("red 5 J=6 7", "r5 J=r6 r7"),
        ("r5-b5-k5", "r5 b5 k5"),
        ("r1-r4 red-9 red-12", "r1 r2 r3 r4 r9 r12"),
        ("red 1 to 3 and 9", "r1 r2 r3 r9"),
        ("r5 6 blue 7b r8", "r5 b6 b7 r8"),
    ],
)
def test_tiles_that_share_a_suit_or_a_number(text, tiles):
    assert TileSet().text(game_of(rulekit.load("classic")).notation.tiles(text)) == tiles


def test_w_is_white_where_there_is_such_a_suit():
    game = game_of(rulekit.load("classic", {"tiles.suits": "red, blue, white"}))
    assert TileSet().text(game.notation.tiles("w 5 wild")) == "w5 J"


@given(st.text("rbkoJj*=0123456789 |-,/[\n") | st.text(), st.sampled_from(["classic", "kids", "river-draw"]))
def test_any_text_gives_a_message_or_the_verdict_of_the_tiles_that_it_is_read_as(text, variant):
    for key in ("table", "rack", "after", "river", "action"):
        turn = {"rack": "r1 r2 r3 J", "after": "r1 r2 r3", key: text}
        try:
            verdict = rulekit.judge(variant, turn)
        except rulekit.RulekitError as failure:
            assert failure.problems[0].message
            continue
        explains_a_refusal = bool(verdict.why and verdict.rule)
        assert verdict.legal != explains_a_refusal
        game = game_of(rulekit.load(variant))
        if key != "action" and key in keys_of(game) and (melds := game.notation.table(text)):
            assert rulekit.judge(variant, {**turn, key: " | ".join(map(TileSet().text, melds))}) == verdict
