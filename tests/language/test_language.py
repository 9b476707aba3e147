import codecs
import pickle
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from project import ROOT

import rulekit

CLEAN = """variant home extends joker-new-meld, opening-50
title "我们家的规则"
players: 2..3
joker {
  release: rack
  locked: yes  # as Gran plays it
}
table.rearrange: extend
score.tie-to-fewer-tiles: no
forbid meld when jokers > 1 "One joker at most"
example "a run" {
  rack: r1 r2 r3
  after: r1 r2 r3
  expect: legal
}
"""


def said(path):
    rules = rulekit.load(path)
    verdict = rulekit.judge(rules, rack="r5 J J", after="r5 J J")
    problems = [each for each in rulekit.check(path) if "which is a guess" not in each.message]
    return rules.title, rules.values, verdict.why, verdict.at, problems


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.encode("gbk"),
        lambda text: re.sub(r'"(.*)"', "\u300c\\1\u300d", text).replace(">", "\uff1e").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("  ", "\t").rstrip().encode(),
        lambda text: re.sub(r'"(.*)"', "\u201c\\1\u201d", text).encode(),
        lambda text: text.replace(" ", "\xa0").encode(),
        lambda text: re.sub(r'("[^"]*")|[^"]+', lambda m: m[1] or m[0].upper(), text).encode(),
        lambda text: text.replace(": ", " = ").replace("yes", "true").replace("= no", "= off").encode(),
        lambda text: text.replace("-", "_").encode(),
        lambda text: text.replace(":", "\uff1a").replace("2..3", "2\u20133").encode(),
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(save):
    Path("home.rules").write_text(CLEAN, "utf-8")
    clean = said("home.rules")
    Path("home.rules").write_bytes(save(CLEAN))
    assert said("home.rules") == clean


def test_a_number_changed_in_a_copy_of_classic_changes_the_game():
    Path("copy.rules").write_text((ROOT / "variants/classic.rules").read_text().replace("deal: 14", "deal: 9"))
    assert rulekit.Deal("copy.rules").view.rack_sizes == [9, 9, 9, 9]


def test_a_whole_game_may_have_the_word_extends_in_a_name():
    rule = "forbid extends-far: meld when tiles > 9"
    Path("copy.rules").write_text(f"{(ROOT / 'variants/classic.rules').read_text()}\n{rule}")
    assert rulekit.judge("copy.rules", rack="r1-10", after="r1-10").rule == "forbid"


def test_rules_hash_and_pickle_without_their_file(variant):
    rules = rulekit.load(variant('define big: tiles > 3\nforbid play when big "too many"'))
    Path("mine.rules").unlink()
    again = pickle.loads(pickle.dumps(rules))
    assert {again} == {rules}
    assert rulekit.judge(again, rack="r1-4", after="r1-4").at == "mine.rules:3"


def test_parents_bring_only_what_they_changed(variant):
    variant("deal: 10", "ten")
    variant('extends "ten.rules"\ndeal: 14', "back")
    variant("deal: 12\nopening.points: 30", "twelve")
    rules = rulekit.load("back.rules+twelve.rules+opening-50")
    assert rules["deal"] == 12
    assert rules["opening.points"] == 50


def test_a_clash_shows_both_lines_until_a_child_settles_it(variant):
    variant("deal: 10", "ten")
    variant("\ndeal: 12", "twelve")
    (problem,) = rulekit.check("ten.rules+twelve.rules")
    assert str(problem.place) == "ten.rules:2"
    assert [str(place) for place in problem.related] == ["twelve.rules:3"]
    assert rulekit.load(variant("extends ten, twelve\ndeal: 11"))["deal"] == 11
    assert rulekit.load(variant("extends river-draw, american\nuse river"))["opening.points"] == 21


def test_a_child_drops_or_replaces_a_named_rule_and_inherits_no_title(variant):
    variant('title "Base"\nforbid few: play when tiles > 3', "base")
    turn = {"rack": "r1-5", "after": "r1-4"}
    assert not rulekit.judge(variant("extends base"), turn).legal
    assert rulekit.judge(variant("extends base\ndrop few"), turn).legal
    assert rulekit.judge(variant("extends base\nforbid few: play when tiles > 4"), turn).legal
    assert rulekit.load("mine.rules").title == "mine"


def test_a_parent_is_found_from_the_file_that_names_it():
    Path("club").mkdir()
    Path("club/base.rules").write_text("extends classic\ndeal: 9")
    Path("club/night.rules").write_text('variant night extends "base.rules"')
    assert rulekit.load("club/night.rules")["deal"] == 9


@pytest.mark.parametrize(
    ("text", "line", "says"),
    [
        ("joker.relase: rack", 2, "did you mean `joker.release`"),
        ("joker.reuse: newmeld", 2, "did you mean `new-meld`"),
        ("run.wrap: sometimes", 2, "no, high or around"),
        ("extends clasic", 1, "did you mean `classic`"),
        ("extends mine", 1, "cycle: mine.rules -> mine.rules"),
        ('joker {\n  release: rack\n\ntitle "x"', 2, "never closed"),
        ("jokers: 4", 2, "did you mean `tiles.jokers`"),
        ("opening points: 40", 2, "write `opening.points`"),
        ("allow meld when run", 2, "no statement begins with `allow`"),
        ("// mine\nforbid meld when jokers => 2", 3, "write `>=`"),
        ("forbid take when depth > 2", 2, "not in use"),
        ("opening.points 40", 2, "write `opening.points: 40`"),
        ("forbid meld when number = 13", 2, "any(t.number ... for t in meld)"),
        ("forbid run when tiles > 5", 2, "forbid meld when run and tiles > 5"),
        ("score.loss: if blocked then 0", 2, "if ... then ... else"),
        ("clock.seconds: 2 minutes", 2, "takes a whole number"),
        ("score.bonus: 100000 * 100000", 2, "over the limit"),
        ("redeal when yes", 2, "always true"),
        ("variant mine extends classic foo", 1, "found `foo`"),
        ("{\\rtf1 extends classic}", 1, "plain text"),
        ("deal 12", 2, "write `deal: 12`"),
        ("deal:\nplayers: 2", 2, "expected a value"),
        ("forbit meld when run", 2, "did you mean `forbid`"),
        ("forbid meld jokers > 1", 2, "`when`"),
        ("forbid melds when run", 2, "did you mean `meld`"),
        ("forbid meld when joker > 1", 2, "did you mean `jokers`"),
        ("forbid meld when tiles", 2, "is a number, but yes or no is needed"),
        ("forbid meld when tiles-1 > 3", 2, "put spaces"),
        ("forbid meld when (tiles > 3", 2, "never closed"),
        ("forbid play when can-play", 2, "depends on that answer"),
        ("forbid meld when tiles > 0", 2, "always true"),
        ("define a: b\ndefine b: a\nforbid meld when a", 3, "a -> b -> a"),
        ("score.loss: owed / (2 - 2)", 2, "division by zero"),
        ("river.play-key: no", 2, "mechanic `river`"),
        ("use swap", 2, "needs a value for swap.trade"),
        ("deal: 30", 2, "there are 106"),
        ("opening.points: 600", 2, "no rack can reach"),
        ("group.min: 5", 2, "only 4 suits"),
        ("deal: 12\ndeal: 13", 3, "contradicts line 2"),
        ('example "x" {\n  rack: r1\n  afer: r1\n}', 4, "did you mean `after`"),
        ('example "x" {\n  rack: r1\n  after: r99\n  expect: legal\n}', 4, "1 to 13"),
    ],
)
def test_an_error_names_its_line_and_its_fix(text, line, says, variant, run):
    result = run(f"check {variant(text)} --json")
    (problem,) = result.json()["problems"]
    assert result.exit_code == 1
    assert problem["severity"] == "error"
    assert problem["line"] == line
    assert says in problem["message"]


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("opening.points: 300", "as it is dealt"),
        ("deal: 14", "repeats what is inherited"),
        ("forbid meld when jokers > 2", "never true"),
        ("forbid play when tiles > 6 and tiles < 3", "never true"),
        ("joker.release: never\njoker.reuse: new-meld", "has no effect"),
        ("score.tile: number\njoker.penalty: 50", "has no effect"),
        ("define spare: 3", "nothing uses"),
    ],
)
def test_a_rule_that_does_nothing_gets_a_warning(text, says, variant):
    (problem,) = rulekit.check(variant(text))
    assert problem.severity == "warning"
    assert says in problem.message


def test_every_problem_is_reported_in_one_go(variant):
    text = 'deal 12\njoker {\n  relase: rack\n  penalty: 5.5\n  reuse: nowhere\n\nforbid meld when a > b\ntitle "oops'
    assert [problem.place.line for problem in rulekit.check(variant(text))] == [2, 3, 4, 5, 6, 8, 8, 9]


def test_a_division_by_zero_in_play_names_its_line(variant, run):
    result = run(f"simulate {variant('forbid play when tiles / jokers > 9')} --deals 1")
    assert result.exit_code == 2
    assert "division by zero" in result.stderr
    assert "mine.rules:2" in result.stderr


@pytest.mark.parametrize(
    "text",
    [
        "# " + "x" * 300_000,
        "forbid meld when " + "not " * 5000 + "run",
        "forbid meld when " + "1 + " * 5000 + "1 > 0",
        "a {" * 500 + "}" * 500,
        "deal: " + "9" * 5000,
        "score.loss: 999999999 * 999999999 / 1",
        "forbid play when " + "any(" * 4 + "a.joker" + " for a in laid)" * 4,
        "define d0: tiles\n"
        + "".join(f"define d{n + 1}: d{n} + d{n}\n" for n in range(40))
        + "forbid meld when d40 > 1",
        "define d0: run\n" + "".join(f"define d{n + 1}: d{n}\n" for n in range(900)) + "forbid meld when d900",
    ],
    ids=range(9),
)
def test_past_a_limit_a_file_is_refused(text, variant):
    with pytest.raises(rulekit.RulekitError, match="limit"):
        rulekit.simulate(variant(text), deals=1)


def test_extends_has_a_depth_limit(variant):
    for depth in range(60):
        name = variant(f"extends {f'v{depth - 1}' if depth else 'classic'}", f"v{depth}")
    assert rulekit.load("v40.rules")["deal"] == 14
    with pytest.raises(rulekit.RulekitError, match="limit"):
        rulekit.load(name)


ACTING = """extends classic
teams: 2
deal: if seat = 1 then 10 else 14
match.until: total <= -100
shared counter highest
counter waits "draws in a row"
on draw then add 1 to waits, draw 2 for next
on third: turn-end when waits > highest then score -10 for others, set highest to waits, skip "Too slow"
forbid play when any(m.owner != seat or m.age < 2 for m in touched)
example "e" { table: r1-3; owners: 2; ages: 1; seat: 2; rack: r4; counters: waits 2; action: draw; effects: skip }
"""
WORDS = re.findall(
    r'"[^"]*"|[\w.-]+|\S|\n', CLEAN + ACTING + (ROOT / "variants/international.rules").read_text()[:1500]
)


@given(st.data())
def test_any_change_to_a_word_of_rules_that_act_gives_rules_or_a_diagnostic(data):
    words = ACTING.split(" ")
    words[data.draw(st.integers(1, len(words) - 1))] = data.draw(st.sampled_from(["", *WORDS]))
    Path("fuzz.rules").write_text(" ".join(words))
    assert all(problem.place for problem in rulekit.check("fuzz.rules"))


@given(st.lists(st.sampled_from([*WORDS, "\n", "\n", '"', "\0"])).map(" ".join) | st.text())
def test_any_text_gives_rules_or_a_diagnostic(text):
    for whole in (text, "extends classic\n" + text):
        Path("fuzz.rules").write_text(whole, "utf-8")
        try:
            problems = rulekit.check("fuzz.rules")
        except rulekit.RulekitError as failure:
            problems = failure.problems
            assert "\0" in whole
            assert "not plain text" in str(failure)
        for problem in problems:
            assert problem.place
            assert not re.search(r"\b_[A-Z]{2,}|__ANON|\$END|LBRACE|RBRACE", str(problem).replace(text, ""))


@given(st.data())
def test_a_damaged_file_gives_rules_or_a_diagnostic(data):
    text = (ROOT / "variants/international.rules").read_text()[:1700]
    at, cut = data.draw(st.integers(0, len(text))), data.draw(st.integers(0, 12))
    Path("fuzz.rules").write_text(text[:at] + data.draw(st.sampled_from(["", *WORDS])) + text[at + cut :])
    assert all(problem.place for problem in rulekit.check("fuzz.rules"))


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("2 + 3 * 4 - -1", 15),
        ("(2 + 3) * 4 / 3 % 4", 2),
        ("10 - (4 - 1)", 7),
        ("if not blocked and (no or yes) then 1 else 2", 1),
        ("count(rack) + count(t.joker for t in rack)", 5),
        ("sum(t.number for t in rack where t.suit = red)", 7),
        ("max(t.number for t in rack) - min(3, 1, 2)", 8),
        ("if all(m.run and any(t.number = 2 for t in m) for m in table) then joker.penalty else 0", 30),
    ],
)
def test_expressions(expression, value):
    rules = pickle.loads(pickle.dumps(rulekit.load("classic", {"score.loss": expression})))
    assert rulekit.judge(rules, rack="b1-3", after="b1-3", others="r3 r4 k9 J").results["scores"] == [value, -value]


def test_every_fault_of_an_example_is_marked(variant):
    problems = rulekit.check(variant('example "a" { rack: r1 x3; aftr: r1-3; expect: leagal }'))
    marks = [each.place.text[each.place.column - 1 :][: each.place.width] for each in problems]
    assert marks == ["x3", "aftr", "expect"]


@pytest.mark.parametrize("name", ["classic", "kids"])
def test_the_order_in_use_changes_nothing(name, run):
    text = (ROOT / f"variants/{name}.rules").read_text()
    used = re.search(r"(?m)^use (.*)", text)[1]
    outputs = []
    for order in (used, ", ".join(used.split(", ")[::-1])):
        Path("whole.rules").write_text(text.replace(used, order))
        lines = ['judge --table "r3 r4 J=r5" --rack r5 --after "r3 r4 r5 | J=r1"', "explain", "simulate --deals 3"]
        outputs.append([run(f"{line} whole.rules").stdout for line in lines])
    assert outputs[0] == outputs[1]
    assert "illegal" in outputs[0][0]


@pytest.mark.parametrize(
    ("title", "encoding"),
    [("Süßöl", "cp1252"), ("Bizim evin kuralları", "cp1254"), ("Наши правила", "cp1251"), ("奶奶的玩法", "gbk")],  # noqa: RUF001
)
def test_a_title_is_read_in_any_code_page_of_windows(title, encoding):
    for text in (f'extends classic\ntitle "{title}"', (ROOT / "variants/classic.rules").read_text() + "\x1a"):
        Path("home.rules").write_text(re.sub('title ".*"', f'title "{title}"', text), encoding)
        assert rulekit.load("home.rules").title == title


def test_a_users_file_is_not_taken_for_the_shipped_one_of_its_name():
    Path("variants").mkdir()
    Path("variants/classic.rules").write_text("extends classic\ndeal: 9")
    places = {rule.place.file for rule in rulekit.load("variants/classic.rules").settings.values()}
    assert places == {"./variants/classic.rules", "variants/classic.rules"}


@pytest.mark.parametrize(
    ("lines", "fix"),
    [
        ("deal: 10 + deals-played", "write seat, players or deal-number"),
        ("deal: 10 + stars", "write seat, players or deal-number"),
        ("define late: round\ndefine few: 5 - players\ndeal: 10 + x", "write seat, players, deal-number or few"),
        ("tiles.value: 2 * count", "write number or deal-number"),
    ],
)
def test_a_fix_offers_only_names_that_are_allowed_there(lines, fix):
    assert rulekit.check(f"extends classic\n{lines}")[0].fix == fix


def test_a_setting_that_cannot_be_used_there_is_an_error_at_the_users_line():
    (problem,) = rulekit.check("extends classic\ndeal: 10 + tiles.value")
    assert problem.message == "`tiles.value` cannot be used here, because it stands for `number`"
    assert problem.place.line == 2
