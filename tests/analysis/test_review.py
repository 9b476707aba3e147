"""The tests of `review`, on games with and without planted flaws. For speed, most are small or use only one bot."""

import json
from pathlib import Path

import pytest

import rulekit
from rulekit.analysis.review import reviewing

SMALL = "extends classic\nplayers: 2\ntiles.numbers: 7\ndeal: 7\nopening.points: 12\n"


def kinds(review):
    return sorted(warning.kind for warning in review.warnings)


@pytest.mark.slow
def test_the_search_discovers_stalling_in_classic_and_its_cure(run):
    found = run("review classic --players 2 --bots greedy --effort 0.08 --jobs 1 --json --styles found").json()
    stalling = found["warnings"][0]
    assert stalling["kind"] == "stalling"
    assert stalling["players"] == 2
    must_play = stalling["cures"][0]
    assert must_play["lines"] == ["forbid draw when can-play", "forbid pass when can-play"]
    assert must_play["figure"]["mean"] < stalling["figure"]["mean"]
    perfect = found["parts"][0]["exploits"][1]
    assert perfect["style"]["reach"] == "perfect"
    deals = perfect["challenge"]["wins"]["n"]
    style = "found/classic-2-players-perfect.style"
    again = run(f"simulate classic --players 2 --bots {style},greedy --deals {deals} --json").json()
    assert again["by_bot"][style]["wins"] == perfect["challenge"]["wins"]


@pytest.mark.slow
def test_a_game_in_which_one_must_play_has_no_stalling():
    review = rulekit.review(SMALL + "forbid draw when can-play", bots="greedy", effort=0.15)
    assert kinds(review) == []
    # The same search finds stalling once the rule is gone, so it was the rule that prevented it.
    assert "stalling" in kinds(rulekit.review(SMALL, bots="greedy", effort=0.15))


@pytest.mark.slow
def test_a_seat_that_may_not_play_and_a_rule_that_never_bites():
    rules = SMALL + "forbid play when turns % 2 = 1\nforbid meld when points > 200\nmatch.deals: 2"
    review = rulekit.review(rules, bots="greedy", effort=0.08)
    messages = {warning.kind: warning.message for warning in review.warnings}
    assert "seat 1 wins 100%" in messages["seat"]
    assert "`forbid meld when points > 200` (<text>:7) never changed a deal" in messages["idle-rule"]
    tried = {rule.text: rule.bit for rule in review.parts[0].rules}
    assert [text for text, bit in tried.items() if not bit] == ["forbid meld when points > 200"]
    assert "deal: 7" in tried
    assert next(warning.cause for warning in review.warnings if warning.kind == "seat") == "<text>:6"
    assert "match.deals: 2" not in tried


def test_a_game_that_ends_before_anyone_plays_is_blocked_and_all_luck():
    review = rulekit.review(SMALL + "forbid play when round = 1\nend when turns >= 2", effort=0.5)
    assert {"blocked", "luck"} <= set(kinds(review))
    assert not {"stalling", "seat"} & set(kinds(review))
    (part,) = review.parts
    assert part.same_winner.mean == 1
    assert [play.turns.mean for play in part.ladder] == [2, 2, 2]


def test_what_too_few_deals_cannot_settle_is_a_doubt_and_a_needed_rule_is_named(run, variant):
    path = variant(
        SMALL.replace("deal: 7", "deal: 3\ntiles.copies: 1").replace("numbers: 7", "numbers: 5") + "end when turns >= 1"
    )
    said = " ".join(run(f"review {path} --effort 0.04 --jobs 1").stdout.split())
    assert "not enough deals to tell: Luck may decide" in said
    assert "`deal: 3` (mine.rules:4) was not tried" in said


@pytest.mark.slow
def test_a_game_of_skill_gets_no_warning_of_luck_and_a_page(run, variant):
    path = variant(SMALL + 'forbid meld when points > 200 "<script>"')
    result = run(f"review {path} --effort 0.1 --html review.html")
    assert result.stdout.splitlines()[2] == "Warnings"
    assert "luck:" not in result.stdout
    assert "One expert among casual players wins" in result.stdout
    page = Path("review.html").read_text()
    assert page.count("<img") == 3
    assert "&lt;script&gt;" in page
    assert "<script>" not in page


def test_deals_that_never_end_count_as_blocked():
    review = rulekit.review(SMALL + "turn-limit: 1", bots="greedy", effort=0.05)
    assert review.parts[0].ladder[0].blocked.mean == 1
    assert "blocked" in kinds(review)
    assert json.loads(json.dumps(review.as_json())) == review.as_json()


def test_each_number_of_players_is_reviewed_alike_on_any_cores_and_ctrl_c_keeps_the_finished(monkeypatch):
    game = "extends classic\nplayers: 2..3\nend when turns >= 2"
    shares = []
    whole = rulekit.review(game, bots="greedy", effort=0.02, progress=shares.append)
    assert [part.players for part in whole.parts] == [2, 3]
    assert shares == sorted(shares)
    assert shares[-1] == 1
    real = reviewing.Exploits.among_casual
    calls = []

    def among_casual(exploits):
        calls.append(exploits)
        if len(calls) == 2:
            raise KeyboardInterrupt
        return real(exploits)

    monkeypatch.setattr(reviewing.Exploits, "among_casual", among_casual)
    stopped = rulekit.review(game, bots="greedy", effort=0.02, jobs=2)
    assert stopped.interrupted
    assert stopped.parts[0] == whole.parts[0]
    assert stopped.parts[1].ladder == whole.parts[1].ladder
    assert stopped.parts[1].not_done[0] == "the search with a person's reach"


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--players 9", "9 players cannot play"),
        ("--players two", "--players cannot be"),
        ("--effort 0", "effort cannot be 0"),
        ("--effort nan", "effort cannot be nan"),
        ("--bots exprt", "did you mean `expert`"),
        ("--html nowhere/review.html", "cannot write"),
    ],
)
def test_bad_input_is_refused_before_any_deal(flags, said, run):
    result = run(f"review classic {flags}")
    assert result.exit_code == 2
    assert said in result.stderr


def test_saved_styles_are_named_after_the_variant_and_replace_nothing(run, variant):
    path = variant("players: 2\nend when turns >= 1")
    Path("found").mkdir()
    Path("found/mine-2-players-perfect.style").write_text("hold: jokers")
    run(f"review {path} --bots greedy --effort 0.01 --jobs 1 --styles found")
    assert Path("found/mine-2-players-perfect.style").read_text() == "hold: jokers"
    assert "reach: perfect" in Path("found/mine-2-players-perfect-2.style").read_text()
    assert "reach: 4" in Path("found/mine-2-players-person.style").read_text()


def test_a_rule_against_stalling_is_not_called_idle():
    review = rulekit.review(SMALL + "forbid draw when can-play\nend when turns >= 8", bots="greedy", effort=0.05)
    assert {rule.text: rule.bit for rule in review.parts[0].rules}["forbid draw when can-play"]
