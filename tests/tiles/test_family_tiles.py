"""The tests of cards, false jokers and special jokers."""

from itertools import combinations, permutations

import pytest

import rulekit
from rulekit.plugin import game_of
from rulekit.rummy.melds import shapes_of
from rulekit.solver.special.pieces import most_places, pieces
from rulekit.tiles.tile import JOKER, bare, tiles_of

TWIST = game_of(rulekit.load("twist"))


@pytest.mark.parametrize("typed", ["10h Jh Qh *", "Th JH qh joker", "10\u2665, J\u2665, queen of hearts, *"])
def test_cards_are_read_as_people_type_them(typed):
    assert rulekit.solve("vatikan", rack=typed).laid == "10h Jh Qh *"


@pytest.mark.parametrize("typed", ["r3 r4 F", "red 3, red 4, false joker", "r3 r4 f"])
def test_a_false_joker_is_the_face_of_the_wild_tile(typed):
    assert rulekit.judge("okey-101", indicator="r4", rack="r3 r4 F k1", after=typed)
    assert not rulekit.judge("okey-101", indicator="r5", rack="r3 r4 F k1", after=typed)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('okey --rack "k1 k2"', "needs the indicator"),
        ('okey --indicator r4 --rack "r4 r4"', "3 copies of r4, counting the indicator"),
        ('okey --indicator F --rack "r4"', "the indicator must be a numbered tile"),
        ('machiavelli --rack "r4 r5 r6"', "played with cards"),
        ('machiavelli --rack "As 2s *"', "joker"),
        ('twist --rack "JD JD JD"', "3 copies of JD"),
    ],
)
def test_a_position_that_cannot_be_is_an_error(line, cause, run):
    result = run(f"solve {line}")
    assert result.exit_code == 2
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("meld", "worth"),
    [("b2 JD b5", 14), ("b3 r3 JD", 12), ("r6 r7 JC b9 b10", 40), ("k7 k8 JM k8 k7", 30), ("k7 r7 JM r7 k7", 28)],
)
def test_a_special_joker_is_worth_what_it_stands_for(meld, worth):
    assert shapes_of(TWIST).worth(TWIST.read_table(meld)[0]) == worth


@pytest.mark.parametrize("text", ["k7 k8 r7 JM JD J", "k7 k7 k8 k8 JM JD", "r1 r2 b4 JC JD J", "r12 b12 JC JC JM JD"])
def test_the_listed_melds_are_those_that_the_referee_reads(text):
    shapes, tiles = shapes_of(TWIST), TWIST.notation.tiles(text)
    orders = {order for size in range(3, 7) for some in combinations(tiles, size) for order in permutations(some)}
    read = {tuple(tiles_of([meld])) for order in orders if (meld := shapes.read(order))}
    listed = list(shapes.melds(list(map(bare, tiles)), tiles.count(JOKER)))
    assert {tuple(tiles_of([meld])) for meld in listed} == read
    assert all(shapes.read(meld) == meld for meld in listed)


def test_the_solvers_pieces_stop_where_longer_melds_can_all_be_cut():
    shapes = shapes_of(game_of(rulekit.load("twist", {"tiles.numbers": 9, "tiles.suits": "red, blue, black"})))
    longest = most_places(shapes)
    assert set(pieces(shapes, longest + 1)) == set(pieces(shapes, longest))


def test_a_run_of_cards_takes_no_suit_from_a_joker(run):
    assert run('solve vatikan --rack "2-*"').exit_code == 2
