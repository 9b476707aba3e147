"""The tests of seats, teams, the owners of melds, who starts, and other ways to draw."""

from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings

import rulekit
from rulekit import strategies
from rulekit.authoring.brute_force import legal_plays
from rulekit.loading import game_of, load
from rulekit.play.replaying import Record
from rulekit.play.seating import dealt
from rulekit.positions.states import state_for

OWN = "forbid play when any(m.owner != seat for m in touched)"


def game(lines):
    return game_of(load(f"extends classic\n{lines}"))


def test_a_deal_that_depends_on_the_seat():
    assert [len(rack) for rack in game("deal: 10 + seat").deal(3, "1").racks] == [11, 12, 13]


def test_a_definition_of_seat_still_wins():
    rules = "extends classic\ndefine seat: 7\nforbid play when seat = 7 and tiles = 3"
    assert not rulekit.judge(rules, rack="r1-3 k1", after="r1-3")


@pytest.mark.parametrize(
    "rule",
    [
        OWN,
        "teams: 2\ntable.rearrange: extend\nforbid play when any(m.team != team for m in touched)",
        "forbid play when count(m.owner != seat for m in touched) > 1",
        "forbid play when any(m.jokers > 0 and m.age < players for m in touched)",
        "tiles.value: if number = 1 then 15 else 5\nopening.points: 10 * seat",
    ],
)
def test_the_solver_proves_what_brute_force_finds(rule):
    playing = game(rule)

    @settings(max_examples=30)
    @given(strategies.positions(playing))
    def agrees(position):
        most = next((play.tiles for play in legal_plays(playing, state_for(playing.parse(position)))), 0)
        play = rulekit.solve(playing.rules, position)
        assert play.tiles == most
        assert play.proved

    agrees()


def test_of_two_equal_melds_the_players_own_is_changed():
    play = rulekit.solve(game(OWN).rules, table="r1-3 | r1-3", owners="2 1", rack="r4 r4")
    assert play.tiles == 1
    assert play.proved


@pytest.mark.parametrize(("after", "owners"), [("r1-7", "2"), ("r1-3 | r4-7", "1 1"), ("r1-6 | r7 b7 k7", "2 1")])
def test_only_a_meld_that_grew_keeps_its_owner(after, owners):
    playing = game("forbid draw when any(m.owner = 4 for m in table)")
    state = state_for(playing.parse({"table": "r1-6", "owners": "2", "rack": "r7 b7 k7 o1"}))
    later = playing.after(state, [playing.read_action(state, f"play {after}")])
    assert playing.roles["owners"].note(playing, later, ())["owners"] == owners


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"seat": 5}, "there is no seat 5"),
        ({"owners": "1 2"}, "the table has 1 meld"),
        ({"owners": "9"}, "no seat 9 can own"),
    ],
)
def test_a_position_that_cannot_be(keys, said):
    with pytest.raises(rulekit.RulekitError, match=said):
        rulekit.solve(game(OWN).rules, table="r1-3", rack="r4", **keys)


def test_teams_are_reported_and_must_be_filled():
    metrics = rulekit.simulate(game("teams: 2").rules, deals=10).metrics
    assert metrics["wins_team_1"].mean + metrics["wins_team_2"].mean == pytest.approx(1)
    assert metrics["score_seat_1"].mean == metrics["score_seat_3"].mean
    assert metrics["score_seat_3"].mean == pytest.approx(-metrics["score_team_2"].mean)
    assert "cannot fill" in rulekit.check("extends classic\nplayers: 3\nteams: 2")[0].message
    with pytest.raises(rulekit.RulekitError, match="3 players cannot play"):
        rulekit.simulate(game("teams: 2").rules, players=3, deals=1)


def test_the_highest_tile_gives_every_seat_its_turn():
    playing = game("starts: highest-tile")
    assert {dealt(playing, 3, str(seed)).seat for seed in range(20)} == {0, 1, 2}


@pytest.mark.parametrize(("starts", "pick"), [("winner", max), ("loser", min)])
def test_who_starts_the_next_deal(starts, pick):
    playing = game(f"match.starts: {starts}")
    rulekit.simulate(playing.rules, matches=1, players=3, record="r.jsonl")
    turns = list(Record(Path("r.jsonl").read_text().splitlines(), "r.jsonl").turns())
    seams = [(last.after, first.before) for last, first in pairwise(turns) if last.after.ending]
    assert len(seams) == 3
    for ended, begun in seams:
        scores = playing.outcome(ended).scores
        assert scores[begun.seat] == pick(scores)


@pytest.mark.parametrize(("lines", "drawn"), [("", 3), ("draw.at-most: 2", 2)])
def test_drawing_stops_at_the_first_tile_that_plays(lines, drawn):
    playing = game(f"draw.until-can-play: yes\n{lines}")
    state = state_for(playing.parse({"table": "r1-3", "rack": "k9"}))
    state.pool = playing.notation.tiles("b5 r4 o13 b1")
    assert len(playing.after(state, [playing.read_action(state, "draw")]).racks[0]) == 1 + drawn


def test_a_bot_takes_the_market_tile_that_it_needs_and_the_market_is_filled():
    rules = game("use market\nmarket.tiles: 3").rules
    deal = rulekit.Deal(rules, position={"rack": "r1 r2 k9", "market": "o13 r3 b6"})
    deal.step("greedy")
    assert deal.view.history[-1].took == ["r3"]
    assert len(deal.view.state.zones["market"]) == 3
