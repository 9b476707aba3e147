"""Numbers that are wild."""

from collections import Counter
from pathlib import Path
from unittest.mock import Mock

import pytest

import rulekit
from rulekit.authoring.properties import run_properties
from rulekit.play.replaying import Record
from rulekit.plugin import game_of
from rulekit.rummy.jokers import fates

TWOS = "extends classic\ntiles.wild: number = 2"


def names(text):
    return Counter(word.partition("=")[0] for word in text.replace("|", " ").split())


def test_the_best_play_names_each_wild_tile_as_it_looks():
    table, rack = "r4 k2 r6 | b9 J b11", "r5 o2 k9 o12 o13 b1"
    play = rulekit.solve(TWOS, table=table, rack=rack)
    assert play.tiles == 4
    assert names(play.after) == names(table) + names(play.laid)
    assert rulekit.judge(TWOS, table=table, rack=rack, after=play.after).legal


@pytest.mark.parametrize(
    ("table", "rack", "after", "why"),
    [
        ("", "r2 r5 r7", "r5 b2 r7", "the rack does not hold b2"),
        ("", "J r5 r7", "r5 r2 r7", "the rack does not hold r2"),
        ("r5 J r7", "b2 r8", "r5 b2 r7 r8", "J was on the table, and must end on it"),
        ("", "r2 b2 k2", "r2 b2 k2", "a meld needs at least one tile that is not a joker"),
    ],
)
def test_one_wild_tile_is_not_another(table, rack, after, why):
    assert why in rulekit.judge(TWOS, table=table, rack=rack, after=after).why


def test_a_wild_tile_is_pinned_as_a_joker_is():
    opening = {"rack": "k2 r9 r10 b1", "opened": False}
    assert rulekit.judge(TWOS, opening, after="r9 r10 k2=r11").legal
    assert "worth 27" in rulekit.judge(TWOS, opening, after="r9 r10 K2 = r8").why


def test_a_position_has_only_the_copies_of_the_box():
    with pytest.raises(rulekit.RulekitError, match="3 copies of r2"):
        rulekit.solve(TWOS, rack="r2 r2 r2")


def test_on_a_rack_it_is_a_joker_with_its_own_number():
    ending = {"rack": "r4-6", "after": "r4-6", "others": "k2 J"}
    assert rulekit.judge(TWOS, ending).results["scores"] == [60, -60]
    cheaper = TWOS + "\nscore.tile: if number = 2 then 20 else if joker then 50 else number"
    assert rulekit.judge(cheaper, ending).results["scores"] == [70, -70]


def test_cards_can_be_wild_where_there_is_no_joker():
    play = rulekit.solve("extends machiavelli\ntiles.wild: number = 2", rack="2h 9s Js 4d")
    assert play.after == "9s 2h Js"


def test_a_person_lays_the_tile_that_they_name(run, variant):
    path = variant("tiles.wild: number = 2\nopening.points: 0")
    seed = next(each for each in range(99) if {"r2", "b2"} <= set(rulekit.Deal(path, 2, each).view.rack))
    plain = next(tile for tile in rulekit.Deal(path, 2, seed).view.rack if tile[1:] not in ("2", ""))
    output = run(f"play {path} --seed {seed}", f"lay {plain} b2 r2\nmove r2 to rack\nadd k2 to 1\nquit\n").stdout
    *_, rack = [line for line in output.splitlines() if line.startswith("Rack:")]
    assert "r2" in rack.split()
    assert "b2" not in rack.split()


def test_each_deal_of_a_match_has_its_own_wild_number():
    rules = "extends joker-free\ntiles.wild: number = deal-number + 2\nmatch.deals: 2"
    rulekit.simulate(rules, matches=1, players=2, record="match.jsonl")
    record = Record(Path("match.jsonl").read_text().splitlines(), "match.jsonl")
    wild = {turn.deal: record.game.named_in(turn.before).tileset for turn in record.turns()}
    assert [each.text(each.wilds) for each in wild.values()] == ["r3 b3 k3 o3", "r4 b4 k4 o4"]


@pytest.mark.parametrize("parent", ["classic", "add-only"])
def test_the_solver_is_exact_and_no_tile_changes_its_look(parent):
    rules = rulekit.load(f"extends {parent}\ntiles.numbers: 7\ndeal: 6\nopening.points: 9\ntiles.wild: number = 2")
    assert [why for _, why in run_properties(game_of(rules), seed=0, runs=4)] == [None] * 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("extends classic\ntiles.wild: number < 4", "26 tiles would play as jokers"),
        ("extends classic\ntiles.wild: number <= deal-number", "in deal 2, 18 tiles"),
        ("extends classic\ntiles.wild: number = 14", "no tile is ever wild"),
        ("extends classic\ntiles.wild: 2", "yes or no is needed"),
        ("extends okey\ntiles.wild: number = 2", "cannot be used with `tiles.wild`"),
        ("extends kids\ntiles.wild: number = 2", "need a table of melds"),
    ],
)
def test_a_wrong_use_is_reported_at_its_line(text, message):
    (problem,) = rulekit.check(text)
    assert message in problem.message
    assert problem.place.line == 2


def test_a_swap_that_a_bot_is_offered_keeps_the_look_of_a_wild_tile():
    position = {"table": "r1 k2 r3 r4 | r5 r6 r7", "rack": "b9 o13"}
    deal = rulekit.Deal("extends extended-swap\ntiles.wild: number = 2", players=2, position=position)
    offered = [action.text(deal._loop.game) for each in deal.view.candidates() for action in each.actions]
    (swap,) = [text for text in offered if text.startswith("swap")]
    assert names(swap.removeprefix("swap")) == names(position["table"])


def test_a_position_keeps_a_taken_wild_tile_apart_from_one_on_the_rack():
    position = {"rack": "b2 k7 o1 o6", "river": "k2", "take": 1}
    deal = rulekit.Deal("extends american\ntiles.wild: number = 2", players=2, position=position)
    assert names(deal.position["rack"]) == names(position["rack"])


def test_many_jokers_with_too_few_places_are_refused_without_trying_every_replacement(monkeypatch):
    rules = "extends joker-two-from-rack\ntiles.numbers: 6\ntiles.jokers: 6\ndeal: 5"
    same = "r3 b3 J | r4 b4 k4 o4 | b3 k3 o3 | r5 b5 k5 o5 | b1 k1 o1 J"
    table = f"{same} | r6 b6 o6 | r6 k6 o6 | b6 k6 J | r5 b5 J J"
    after = f"{same} | r5 b5 k5 | r6 b6 k6 o6 | r6 b6 k6 o6 | o2 J=r2 J=b2 | o2 J=r2 J=b2"
    counting = Mock(wraps=fates.ways)
    monkeypatch.setattr(fates, "ways", counting)
    assert rulekit.judge(rules, table=table, rack="o2 o2 k5 J r1", after=after).rule == "joker.reuse"
    assert counting.call_count < 10_000
