"""Deals that depend on their match: counters that last, the number of the deal, and players who leave."""

from pathlib import Path

import pytest

import rulekit
from rulekit.play.replaying import Record
from rulekit.plugin import counters_of
from rulekit.positions.describing import turn_position
from rulekit.rummy.counters import counter_values

SMALL = "extends joker-free\ntiles.numbers: 7\nopening.points: 9\n"
KNOCK_OUT = SMALL + "deal: 6\nmatch.out: total <= -25"


def played(text, **options):
    """Return the game and the turns of one match."""
    rulekit.simulate(text, matches=1, record="match.jsonl", **options)
    record = Record(Path("match.jsonl").read_text().splitlines(), "match.jsonl")
    return record.game, list(record.turns())


def test_only_a_match_counter_is_kept_from_deal_to_deal():
    lines = """
        deal: 6
        match counter lasting starts at 10
        counter fresh starts at lasting + seat
        shared match counter endings
        on deal-end then add 1 to lasting, add 100 to fresh, add 1 to endings
    """
    game, turns = played(SMALL + lines, players=2)
    starts = [counter_values(game, turn.before, 1) for turn in turns if not turn.before.turn]
    assert list(counters_of(game)) == ["lasting", "fresh", "endings"]
    assert [tuple(each.values()) for each in starts] == [(10, 12, 0), (11, 13, 2), (12, 14, 4), (13, 15, 6)]


def test_a_position_has_the_starting_value_unless_it_gives_another():
    rules = "extends classic\ncounter coins starts at 2 + deal-number\non draw then take 1 from coins"
    draw = {"rack": "r1", "action": "draw", "deal-number": 3}
    assert rulekit.judge(rules, draw).results["counters-after"] == {"coins": 4}
    assert rulekit.judge(rules, draw, counters="coins 0").results["counters-after"] == {"coins": -1}


@pytest.mark.parametrize(
    ("line", "first", "second"),
    [
        ("forbid meld when run and deal-number = 2", 3, 0),
        ("opening.worth: if deal-number = 2 then 0 else points", 3, 0),
        ("tiles.value: if deal-number = 2 then 1 else number", 3, 0),
        ("opening.points: 20 * deal-number", 3, 0),
    ],
)
def test_the_number_of_the_deal_works_in_any_expression(line, first, second):
    tiles = [
        rulekit.solve(f"extends classic\n{line}", rack="r10-12 k1", opened=False, deal_number=n).tiles for n in (1, 2)
    ]
    assert tiles == [first, second]


def test_a_match_ends_when_the_deal_outgrows_the_box():
    _, turns = played(SMALL + "deal: 8 + 5 * deal-number\nmatch.target: 100000", players=2)
    assert [len(turn.before.rack) for turn in turns if not turn.before.turn] == [13, 18, 23, 28]


def test_a_player_who_has_left_gets_no_tiles_turns_or_points():
    game, turns = played(KNOCK_OUT, players=4)
    later = [turn for turn in turns if turn.before.match.absent]
    assert later
    for turn in later:
        absent = turn.before.match.absent
        assert turn.before.seat not in absent
        assert all(not turn.after.racks[seat] for seat in absent)
        assert rulekit.judge(KNOCK_OUT, turn_position(game, turn.before, turn.moves)).legal
    match = game.match_after(turns[-1].after)
    assert len(match.absent) == 3
    assert match.outcomes[-1].scores[match.absent[0]] == 0


def test_whoever_is_ahead_stays_if_all_would_leave():
    results = rulekit.judge("extends classic\nmatch.out: total < 100", scored="5 -9 4").results
    assert results["match-out"] == [2, 3]
    assert results["match-winner"] == [1]


def test_a_position_with_an_absent_seat_is_scored():
    position = {"absent": "2", "rack": "r1-3", "after": "r1-3", "others": "k9"}
    assert rulekit.judge(KNOCK_OUT.replace("7", "13"), position).results["scores"] == [9, 0, -9]


def test_it_is_simulated_and_compared_in_matches_without_being_asked():
    growing = SMALL + "deal: 4 + deal-number"
    result = rulekit.simulate(growing, deals=8)
    assert (result.matches, result.deals) == (2, 8)
    assert rulekit.compare(SMALL + "deal: 5", growing, deals=8).matches == 2
    assert rulekit.simulate(SMALL + "deal: 5", deals=8).matches is None


def test_a_review_counts_matches_won():
    unfair = SMALL + "deal: 4 + deal-number\nmatch.deals: 2\nscore.loss: if seat = 1 then -1 else 1000"
    (part,) = rulekit.review(unfair, players=2, bots="greedy", effort=0.04).parts
    assert part.unit == "match"
    assert part.ladder[0].seats[1].mean == 0


def test_diff_finds_the_deal_in_which_a_rule_applies():
    (witness,) = rulekit.diff("classic", "extends classic\nforbid meld when group and deal-number = 3").witnesses
    assert witness.position["deal-number"] == 3


def test_an_episode_of_pettingzoo_is_a_whole_match():
    rules = SMALL + "deal: 4 + deal-number\nmatch.deals: 3"
    env = rulekit.pettingzoo_env(rules, players=2)
    env.reset(seed=0)
    totals = dict.fromkeys(env.agents, 0)
    deals = set()
    for agent in env.agent_iter():
        seen, reward, is_over, *_ = env.last()
        totals[agent] += reward
        deals.add(seen["observation"][-1])
        env.step(None if is_over else 0)
    assert deals == {1, 2, 3}
    assert sum(totals.values()) == 0
    assert totals["seat_0"] != 0


@pytest.mark.parametrize(
    ("lines", "message", "fix"),
    [
        ("counter lives\nmatch.out: lives = 0", "cannot depend on `lives`", "`match counter`"),
        ("counter size starts at count(rack)", "cannot depend on `rack`", "`deal-number`"),
        ("counter a starts at b\ncounter b starts at a", "depends on itself", "a number"),
        ("deal: 10 * deal-number", "in deal 4, 4 players take 160 tiles", "at most 26"),
        ("match.deals: 3\nmatch.out: total < 0", "`match.deals` has no effect", "deals-played >= 3"),
        ("match counter phase\nforbid meld when phase = 2", "`phase` is not a known name here", "a rule about a play"),
    ],
)
def test_a_wrong_use_has_its_fix(lines, message, fix, variant):
    problem = next(each for each in rulekit.check(variant(lines)) if message in each.message)
    assert fix in problem.fix
