"""The tests of the bots `casual` and `expert`, and of styles."""

from collections import Counter
from pathlib import Path
from random import Random

import pytest
from project import SHIPPED, in_ci

import rulekit
from rulekit import Style
from rulekit.bots.counting import counted_out, guessed
from rulekit.bots.lookup import find_bot
from rulekit.plugin import game_of
from rulekit.positions.states import state_for
from rulekit.rummy.melds import shapes_of
from rulekit.solver.simple_moves import moves
from rulekit.tiles.tile import tiles_of
from rulekit.tiles.tileset import TileSet

MUST_PLAY = "extends classic\nforbid draw when can-play\nforbid pass when can-play"


def laid(bot, variant="classic", **position):
    game = game_of(rulekit.load(variant))
    view = rulekit.View(game, state_for(game.parse(position)), Random(0))
    return " ".join(sorted(view.lays((find_bot(bot) if isinstance(bot, str) else bot)(view))))


def wins(variant, bot, other, players, deals):
    bots = [bot, *[other] * (players - 1)]
    return next(iter(rulekit.simulate(variant, deals=deals, players=players, bots=bots).by_bot.values()))["wins"]


@pytest.mark.parametrize(
    ("table", "rack", "tiles"),
    [
        ("b3-7", "b5 k1", "b5"),
        ("r4-7 | b7-10", "k7 k1", "k7"),
        ("r4 J r6", "r5 b9 k9 o1", "b9 k9 r5"),
        ("r7 b7 k7 o7 | r4-6", "r8 k1", "r8"),
        ("r1-4 | b1-4 | k10-12", "k4 k13 o9", "k13 k4"),
    ],
)
def test_casual_splits_borrows_and_frees_a_joker(table, rack, tiles):
    assert laid("casual", table=table, rack=rack) == tiles


def test_casual_misses_what_takes_three_melds_unless_it_must_play():
    position = {"table": "r1-3 | b1-3 | k1-3", "rack": "o1 k9"}
    assert laid("casual", **position) == ""
    assert laid("greedy", **position) == "o1"
    assert laid("casual", MUST_PLAY, **position) == "o1"


def test_casual_makes_only_a_few_moves():
    position = {"table": "r1-3 | b1-3 | k1-3 | r7-9 | b7-9 | k7-9", "rack": "r4 b4 r10 b10 k6 r11"}
    assert len(laid(Style(reach=1), **position).split()) <= 2
    assert len(laid(Style(reach=6), **position).split()) == 6


@pytest.mark.parametrize("name", ["classic", "wrap-around", "xp"])
def test_every_small_move_is_small_and_keeps_the_tiles(name):
    deal = rulekit.Deal(name)
    shapes, seen = shapes_of(deal.view.game), 0
    while not deal.is_over:
        state = deal.view.state
        for move in moves(shapes, state.table, state.rack):
            seen += 1
            assert move.laid
            assert len(move.gone) <= 2
            assert Counter(move.gone) <= Counter(state.table)
            assert Counter(move.laid) <= Counter(state.rack)
            assert tiles_of(move.new) == tiles_of([*move.gone, move.laid])
            assert all(shapes.read(meld) == meld for meld in move.new)
        deal.step("casual")
    assert seen > 50


@pytest.mark.parametrize("name", ["classic", "river-draw", "international", "kids"])
def test_the_plain_style_is_greedy(name):
    plain, greedy = (rulekit.simulate(name, deals=3, bots=bot).metrics for bot in (Style(), "greedy"))
    assert plain == greedy


@pytest.mark.parametrize(
    ("style", "more", "tiles"),
    [
        ({}, {}, "J b4 r10 r11 r12"),
        ({"hold": "jokers"}, {}, "b4 r10 r11 r12"),
        ({"hold": "most"}, {}, "b4"),
        ({"hold": "everything"}, {}, ""),
        ({"hold": "everything"}, {"rack": "r10-12"}, "r10 r11 r12"),
        ({"hold": "everything", "pool_end": 5}, {"pool": 5}, "J b4 r10 r11 r12"),
        ({"hold": "everything", "danger": 2}, {"others": "o1 o5"}, "J b4 r10 r11 r12"),
        ({"open_with": "fewest"}, {"opened": False}, "r10 r11 r12"),
        ({"open_round": 3}, {"opened": False, "round": 2}, ""),
        ({"weights": {"jokers": -5000}}, {}, "b4 r10 r11 r12"),
        ({"weights": {"tiles": -5000}}, {}, ""),
        ({"weights": {"tiles": -5000, "late.tiles": 0}}, {"pool": 0}, "J b4 r10 r11 r12"),
        ({"weights": {"early.tiles": -5000}}, {}, "J b4 r10 r11 r12"),
        ({"weights": {"tiles": -5000}}, {"rack": "r10-12"}, "r10 r11 r12"),
        ({"weights": {"going-out": -5000}}, {"rack": "r10-12"}, ""),
        ({"open_round": 3}, {"opened": False, "round": 3}, "J r10 r11 r12"),
    ],
)
def test_what_each_parameter_does(style, more, tiles):
    assert laid(Style(**style), **{"table": "b1-3", "rack": "r10-12 b4 J k7 o2", **more}) == tiles


def test_a_style_is_saved_and_read_as_people_type_it(run):
    style = Style(reach=3, hold="everything", pool_end=6)
    Path("saved.style").write_text(str(style))
    Path("typed.style").write_text("# mine\r\nReach = 3\r\nHOLD: Everything\r\npool_end: 6", "utf-16")
    assert find_bot("saved.style") == style
    assert find_bot("typed.style") == style
    line = "simulate classic --bots saved.style --deals 25 --checkpoint run.json --set turn-limit=2"
    assert run(line).exit_code == 0
    Path("saved.style").write_text("hold: jokers")
    assert "the code of a bot" in run(line).stderr


def test_every_mistake_in_a_style_is_shown_at_its_line(run):
    Path("bad.style").write_text("reach: far\nhold: everthing\ndangr: 2\ndanger: 1\ndanger: 2\n")
    said = run("simulate classic --bots bad.style").stderr
    assert all(f"bad.style:{line}" in said for line in (1, 2, 3, 5))
    assert "did you mean `everything`" in said
    assert "did you mean `danger`" in said
    assert "bad.style:2" in run("check bad.style").output
    assert "the file `bad.style`" in run("simulate classic --bots bad").stderr
    assert Style(reach="perfect") == Style()
    assert "no style file none.style" in run("simulate classic --bots none.style").stderr
    with pytest.raises(rulekit.RulekitError, match="`hold` cannot be"):
        Style(hold="all")


def test_a_style_that_waits_to_open_takes_no_discard_that_would_force_it_to():
    rules = rulekit.load("river-draw")
    for number in range(1, 5):
        deal = rulekit.Deal(rules, players=2, number=number)
        while not deal.is_over and deal.view.pool_size:
            assert not any(deal.view.opened) or 1 in deal.view.rack_sizes
            deal.step(Style(open_round=1000))


def test_weights_are_saved_and_read_and_a_wrong_one_is_shown_at_its_line(run):
    style = Style(weights={"counter.coins": 30, "late.tiles": -5000})
    Path("saved.style").write_text(str(style))
    assert find_bot("saved.style") == style
    Path("bad.style").write_text("reach: 2\nweight.jokrs: 5\n")
    said = run("check bad.style").output
    assert "bad.style:2" in said
    assert "did you mean `jokers`" in said


@pytest.mark.parametrize(("pay", "discard"), [(0, "discard k1"), (500, "discard r13")])
def test_the_expert_values_a_counter_by_what_it_would_score(pay, discard):
    rules = "extends river-draw\ncounter high\non discard when number > 12 then add 1 to high\n"
    rules += f"on deal-end then score {pay} * high"
    deal = rulekit.Deal(rules, players=2, position={"rack": "r13 r12 b13 k1", "river": "o5"})
    deal.act("pass")
    assert deal.step("expert")[0].replace("b13", "r13") == discard


def test_counting_knows_what_another_player_took():
    deal = rulekit.Deal("american", players=2, position={"rack": "r1 r5 k9", "river": "b2", "others": "o1 o7"})
    for action in ("pass", "discard k9", "take 1", "pass", "discard o7"):
        deal.act(action)
    view = deal.view
    anywhere, known = counted_out(view.game, view.state)
    assert [TileSet().text(tiles) for tiles in known] == ["", "k9"]
    assert anywhere.total() == 106 - 5
    assert known[1][0] in guessed(view.game, view.state, Random(0)).racks[1]


@pytest.mark.parametrize(("bot", "tiles", "score"), [("greedy", "b5 o6 r7", -7), ("expert", "o6", 6)])
def test_with_the_pool_empty_the_expert_keeps_the_tiles_that_would_free_the_other_rack(bot, tiles, score):
    rules = rulekit.load("classic", {"tiles.numbers": 7, "tiles.copies": 1, "tiles.jokers": 0, "deal": 4})
    position = {"table": "r1-6 | b1-4 | k1-6 | o1-5", "rack": "b5 b7 o6 r7", "others": "b6 k7 o7", "pool": 0}
    deal = rulekit.Deal(rules, players=2, position=position)
    assert sorted(deal.view.lays(find_bot(bot)(deal.view))) == tiles.split()
    while not deal.is_over:
        deal.step(bot if deal.seat == 0 else "greedy")
    assert deal.scores[0] == score


@pytest.mark.parametrize(
    ("variant", "other", "players", "deals", "least"),
    [
        ("classic", "greedy", 2, 20, 0.75),
        ("classic", "greedy", 4, 40, 0.45),
        ("classic", Style(hold="everything"), 2, 20, 0.6),
        ("classic", Style(hold="everything"), 4, 40, 0.3),
    ],
)
def test_the_expert_wins(variant, other, players, deals, least):
    assert wins(variant, "expert", other, players, deals).low > least


def test_greedy_beats_casual_who_beats_the_novice():
    assert wins("classic", "greedy", "casual", 2, 30).low > 0.5
    assert wins("classic", "casual", "novice", 2, 20).low > 0.5


HOUSE_RULES = [
    MUST_PLAY,
    "extends classic\ndraw.play-at-once: yes\nopening.then: free",
    "extends classic\nforbid play when tiles < 3\nend when turns >= 30",
    "extends river-draw\nforbid discard when joker\nforbid pass when can-play",
]
# In these variants a bot chooses just as `greedy` does, as docs/bots.md tells users.
SAME_AS_GREEDY = {"casual": {"kids", "okey"}, "expert": {"junior"}}


def chooses_otherwise(bot, variant, number):
    """Play a whole deal with a bot, and return whether `greedy` would ever have chosen other tiles."""
    deal = rulekit.Deal(variant, number=number)
    differs = False
    while not deal.is_over:
        view = deal.view
        choice = find_bot(bot)(view)
        differs = differs or summary(view, choice)[:1] != summary(view, find_bot("greedy")(view))[:1]
        deal.act(choice)
    assert deal.turns < view.game.rules["turn-limit"]
    return differs


def summary(view, candidate):
    return [action.summary(view.named) for action in candidate.actions]


@pytest.mark.parametrize("bot", ["casual", "expert"])
@pytest.mark.parametrize(
    "variant", in_ci(5, dict.fromkeys(["okey", "junior", "remi", "kids", "vatikan", *SHIPPED, *HOUSE_RULES]))
)
def test_each_level_of_the_ladder_plays_any_variant_in_its_own_way(variant, bot):
    if variant in SAME_AS_GREEDY[bot]:
        assert not chooses_otherwise(bot, variant, 1)
    else:
        assert any(chooses_otherwise(bot, variant, number) for number in range(1, 21))


def test_the_expert_lays_a_special_joker_that_it_has_just_drawn():
    rules = "extends twist\ndeal: 7\ntiles.numbers: 6\ndrop run\ndraw.play-at-once: yes"
    assert rulekit.simulate(rules, players=2, bots="expert", seed=1051, deals=1).cut_off == 0


def test_the_expert_may_be_offered_another_action_beside_its_discards():
    rules = "extends remi\nuse surprises\nsurprises { steal: 0; two: 2; again: 0 }"
    deal = rulekit.Deal(rules, position={"rack": "r1 k5 b9 two", "first-turn": "yes"})
    assert deal.step("expert") == ["two"]
