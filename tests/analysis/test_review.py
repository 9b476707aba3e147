"""The tests of `review`, on games with and without planted flaws. For speed, most are small or use only one bot."""

import json
from pathlib import Path

import pytest
from attrs import evolve

import rulekit
from rulekit.analysis.learning.challenge import Challenge
from rulekit.analysis.learning.results import Searched
from rulekit.analysis.review import reviewing
from rulekit.analysis.review.changes import rewrites
from rulekit.analysis.review.flaws import flaws_in
from rulekit.analysis.review.report import review_report
from rulekit.analysis.review.results import CausingLine, Exploit, Flaw, Part, Review
from rulekit.analysis.runs.bench import Bench
from rulekit.analysis.runs.trials import Trials, share_of
from rulekit.analysis.runs.workers import Workers
from rulekit.bots.styles.style import Style
from rulekit.documents.text import as_lines

SMALL = "extends classic\nplayers: 2\ntiles.numbers: 7\ndeal: 7\nopening.points: 12\n"


MUST_PLAY = "extends classic\nplayers: 2\nforbid draw when can-play\nforbid pass when can-play\n"
EXPLOITS = {"exploit", "stalling"}
RIVER = "extends river-draw\nplayers: 2\n"

# In each of these games, the line that is marked is the cause of a flaw of the given kinds.
PLANTED = {
    "a trigger that pays for each play": (
        MUST_PLAY + "on play then score 15  # cause\nscore.winner: highest",
        EXPLOITS,
    ),
    "a rack that costs nothing": (
        RIVER + "score.rack: if opened then rack-value else 0  # cause\nend when round > 5",
        EXPLOITS,
    ),
    "a counter of high discards": (
        RIVER + "counter high\non discard when number > 10 then add 1 to high  # cause\n"
        "on deal-end then score 25 * high\nscore.winner: highest",
        EXPLOITS,
    ),
    "a seat that never pays": (RIVER + "score.loss: if seat = 1 then 0 else 3 * owed  # cause", {"seat"}),
    "a cap that spares the opening": (
        "extends classic\nplayers: 2\nforbid play when opened and tiles > 6  # cause",
        EXPLOITS,
    ),
    "a trigger that hurts the next seat": (
        MUST_PLAY + "on play when tiles = 1 then draw 3 for next  # cause",
        EXPLOITS,
    ),
    "a tile that pays to be kept": (
        RIVER + "end when round > 6\nscore.tile: if joker then -100 else points  # cause",
        EXPLOITS,
    ),
    "an early end": (RIVER + "end when round > 4  # cause", {"blocked"}),
    "a fine for going out": (RIVER + "on going-out then score -200  # cause", EXPLOITS),
    "an action that earns a counter": (
        RIVER + "counter coins\naction beg when coins < 5 then add 1 to coins  # cause\n"
        "on deal-end then score 40 * coins\nscore.winner: highest",
        EXPLOITS,
    ),
    "an action that gives tiles away": (
        RIVER + "action burden(tile) when opened and count(rack) > 1 then give tile to next  # cause",
        EXPLOITS,
    ),
}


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
@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_flaw_is_reported_with_its_cause(name):
    rules, expected = PLANTED[name]
    (line,) = [number for number, text in enumerate(rules.splitlines(), 1) if text.endswith("# cause")]
    review = rulekit.review(rules, bots="greedy", effort=0.15)
    causes = [cause.at for warning in review.warnings if warning.kind in expected for cause in warning.causes]
    assert f"<text>:{line}" in causes


@pytest.mark.slow
def test_stalling_among_four_players_is_called_stalling_even_after_few_deals():
    found = kinds(rulekit.review("extended-swap", players=4, bots="greedy", effort=0.5))
    assert "stalling" in found
    assert "exploit" not in found


@pytest.mark.slow
def test_plain_must_play_has_no_exploit():
    assert not EXPLOITS & set(kinds(rulekit.review(MUST_PLAY, bots="greedy", effort=0.3)))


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
    assert "With 2 players: Luck may decide" in said
    assert "There were not enough deals to tell, so raise --effort." in said
    assert "`deal: 3` (mine.rules:4) was not tested" in said


@pytest.mark.slow
def test_a_game_of_skill_gets_no_warning_of_luck_and_a_page(run, variant):
    path = variant(SMALL + 'forbid meld when points > 200 "<script>"')
    result = run(f"review {path} --effort 0.1 --html review.html")
    assert result.stdout.splitlines()[2].startswith("The review found")
    assert "luck:" not in result.stdout
    assert "One expert bot among casual players wins" in result.stdout
    page = Path("review.html").read_text()
    assert page.count("<img") == 3
    assert "&lt;script&gt;" in page
    assert "<script>" not in page


def first_paragraph(*warnings, effort=1):
    review = Review("mine", ("greedy",), 0, effort, False, warnings, (Part(2), Part(3)))
    return review_report("mine", review, "").summary[0].text


def test_the_report_begins_with_each_kind_of_problem_once():
    said = first_paragraph(Flaw("stalling", 2, ""), Flaw("luck", 2, ""), Flaw("stalling", 3, ""))
    assert said == (
        "The review found 2 problems: it pays to hold tiles back (with 2 or 3 players) "
        "and luck decides who wins (with 2 players)."
    )


@pytest.mark.parametrize(("changed_to", "is_blamed"), [(None, True), ("forbid meld when jokers > 0", False)])
def test_a_line_is_blamed_only_if_taking_it_out_removes_the_flaw(changed_to, is_blamed):
    line = CausingLine("mine:2", "forbid meld when jokers > 1", changed_to, share_of([True, False]))
    flaw = Flaw("stalling", 2, "", "wins", share_of([True, True]), causes=(line,), changes_tried=3)
    review = Review("mine", ("greedy",), 0, 1, False, (flaw,), (Part(2),))
    said = " ".join(" ".join(as_lines(review_report("mine", review, ""))).split())
    assert ("The cause is `forbid" in said) == is_blamed
    assert ("may come from the variant that the file extends" in said) != is_blamed


def test_a_rewritten_line_drops_the_words_that_described_the_old_one():
    rules = rulekit.load('extends classic\nforbid meld when jokers > 1 "One \\"joker\\" at most" [ours]')
    texts = [change.text for change in rewrites(rules, in_matches=False)]
    assert texts == ["forbid meld when jokers > 0", "forbid meld when jokers > 2"]


def test_a_report_without_warnings_does_not_clear_the_game():
    assert first_paragraph().startswith("The review found no problem with 2 or 3 players. The game may still have one")
    assert first_paragraph(effort=0.1).endswith("the review left some questions open.")


def test_a_style_that_wins_deals_but_loses_matches_says_so_and_rules_out_luck():
    def figures(wins, match_wins=None):
        share = share_of([1] * wins + [0] * (160 - wins))
        return Challenge("one", "greedy", share, share, share, share, 0.25, "deal", match_wins)

    few_matches = share_of([1] * 6 + [0] * 34)
    exploit = Exploit("perfect", Style(hold="jokers"), "keep your jokers", figures(56, few_matches), Searched(1, 1, 1))
    part = Part(4, skill=(figures(42),), exploits=(exploit,))
    bench = Bench(rulekit.load("classic"), 4, 1, Trials(0, Workers(1), None, False))
    (warning,) = [finding.flaw for finding in flaws_in(bench, part, [])]
    assert warning.kind == "exploit"
    assert "only if you play single deals" in warning.message
    assert [finding.flaw.kind for finding in flaws_in(bench, evolve(part, exploits=()), [])] == ["luck"]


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
    assert stopped.parts[1].not_done[0] == "the search among players who see only simple moves"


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
