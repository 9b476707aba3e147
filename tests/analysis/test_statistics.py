import csv
import json
from dataclasses import dataclass
from pathlib import Path
from random import Random

import pytest

import rulekit
from rulekit.analysis.statistics import Sums, estimate, holm, share

SMALL_GAME = {"tiles.numbers": 3, "tiles.jokers": 0, "deal": 3, "bank.refill": 3}


def test_a_renamed_copy_differs_by_exactly_zero(variant, run):
    found = run(f"compare classic {variant('')} --deals 30 --jobs 1 --bots greedy,novice --json").json()
    assert {(each["mean"], each["low"], each["high"]) for each in found["differences"]["mine.rules"].values()} == {
        (0, 0, 0)
    }
    assert found["bites"]["mine.rules"]["turns"]["mean"] == 0
    assert "could still differ in up to 11.35% of deals" in found["findings"][0]


def test_a_planted_effect_is_found_with_its_size(variant):
    result = rulekit.compare("classic", variant("score.loss: owed + 10"), deals=30)
    differences = result.differences["mine.rules"]
    assert [name for name, each in differences.items() if each.found] == ["winner_score"]
    assert differences["winner_score"].mean == 30


@pytest.mark.slow
def test_intervals_cover_a_long_runs_value_about_95_times_in_100():
    rules = rulekit.load("kids", SMALL_GAME)
    runs = [rulekit.simulate(rules, deals=25, seed=seed, players=2).metrics["turns"] for seed in range(150)]
    truth = sum(run.mean for run in runs) / len(runs)
    assert 0.89 <= sum(run.low <= truth <= run.high for run in runs) / len(runs) <= 0.99


def test_intervals_that_allow_any_stop_hold_at_every_look():
    def always_covers(seed, any_stop):
        random, sums = Random(seed), Sums()
        for _ in range(60):
            sums = sums.plus(Sums.of([(random.gauss(0, 1), 1) for _ in range(50)]))
            if not (found := estimate(sums, any_stop)).low <= 0 <= found.high:
                return False
        return True

    assert sum(always_covers(seed, True) for seed in range(100)) >= 95
    assert sum(always_covers(seed, False) for seed in range(100)) < 85


def test_a_share_of_none_still_has_width():
    found = share(Sums.of([(0, 1)] * 100))
    assert found.low == 0
    assert found.high == pytest.approx(0.037, abs=1e-3)


def test_holm():
    assert holm([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])


def test_until_stops_once_the_margin_is_met():
    result = rulekit.compare("kids", settings=SMALL_GAME, vary={"surprises.two": [4, 0]}, players=2, until=0.6)
    (differences,) = result.differences.values()
    assert 500 <= result.deals < 3000
    assert differences["turns"].margin <= 0.6


def test_a_rule_bites_only_where_the_best_play_lays_another_number_of_tiles(variant):
    result = rulekit.compare("classic", "joker-free", variant("forbid meld when run and tiles > 5"), deals=25)
    assert result.bites["mine.rules"]["turns"].mean == 0  # A long run can always be laid as two.
    assert result.bites["joker-free"]["tiles"].mean >= 1
    example = result.examples["joker-free"]
    assert rulekit.solve("joker-free", example).tiles > rulekit.solve("classic", example).tiles


def test_other_tiles_are_compared_unpaired(run):
    found = run("compare classic --vary tiles.jokers=2,0 --deals 25 --jobs 1 --json").json()
    assert not found["differences"]["classic tiles.jokers=0"]["turns"]["paired"]
    assert any("unpaired" in finding for finding in found["findings"])


@pytest.mark.slow
def test_each_kind_of_bot_is_asked(run):
    output = " ".join(run("compare classic opening-50 --deals 50 --jobs 1 --bots greedy,novice").stdout.split())
    assert "for every kind of bot" in output
    assert 'With greedy bots in every seat, opening-50 also changes "turns"' in output


def test_games_whose_turns_differ_get_no_figure_for_bites():
    bites = rulekit.compare("river-draw", "classic", deals=5).bites["classic"]
    assert list(bites) == ["winner_changes", "winner_changes_by_chance"]


def test_a_deal_that_is_cut_off_changes_no_winner():
    result = rulekit.compare("classic", vary={"turn-limit": [1000, 30]}, deals=20)
    changes = result.bites["classic turn-limit=30"]["winner_changes"]
    assert changes.mean == 0
    assert 0 < changes.n < 20


def test_findings_say_that_the_margin_was_not_reached(run):
    (finding,) = run("compare classic opening-50 --deals 2 --until 0.01 --json").json()["findings"]
    assert 'before "turns" reached the margin' in finding


def test_bots_of_one_name_are_counted_apart():
    def keeping(*tiles):
        return lambda view: view.best(view.candidates(keep=tiles))

    result = rulekit.simulate("classic", players=2, deals=5, bots=[keeping(), keeping("J")])
    assert list(result.by_bot) == ["<lambda>", "<lambda> (2)"]


def test_a_bot_need_not_hash():
    @dataclass
    class Keeper:
        keep: list

        def __call__(self, view):
            return view.best(view.candidates(keep=self.keep))

    assert list(rulekit.simulate("classic", deals=2, bots=[Keeper([]), Keeper(["J"])]).by_bot) == [
        "Keeper",
        "Keeper (2)",
    ]
    assert len(rulekit.compare("classic", "official", deals=2, bots=[Keeper([]), Keeper(["J"])]).by_bot) == 2


@pytest.mark.parametrize("flag", ["--csv", "--html"])
def test_a_report_replaces_no_other_kind_of_file(flag, variant, run):
    text = Path(variant("deal: 9")).read_text()
    assert run(f"compare classic mine.rules --deals 2 {flag} mine.rules").exit_code == 2
    assert Path("mine.rules").read_text() == text


def test_users_text_stays_text_in_the_csv_and_the_page(variant, run):
    path = variant('title "<script>alert(1)</script> $x^$ 规则"\nforbid play when tiles > 3 "<img src=x>"', "=cmd$_$")
    Path(path).write_text(Path(path).read_text().replace("variant =cmd$_$", "variant cmd"))
    assert run(f"compare classic '{path}' --deals 5 --csv deals.csv --html report.html").exit_code == 0
    rows = list(csv.DictReader(Path("deals.csv").read_text().splitlines()))
    assert [row["variant"] for row in rows] == ["classic", f"'{path}"] * 5
    page = Path("report.html").read_text()
    assert "&lt;script&gt;" in page
    assert "&lt;img src=x&gt;" in page
    images = page.count("<img")
    assert images > 2
    assert page.count('src="data:image/svg+xml') == images
    assert page.index("Findings") < page.index("<img") < page.index("rulekit compare classic")


def test_an_event_not_yet_seen_has_a_bound_and_does_not_stop_the_run(variant):
    rare = variant("extends kids\nend when turns > 200")
    result = rulekit.compare("kids", rare, settings=SMALL_GAME, players=2, until={"blocked": 0.0001}, deals=550)
    blocked, turns = (result.as_json()["differences"][rare][name] for name in ("blocked", "turns"))
    assert result.deals == 550
    assert blocked["mean"] == 0
    assert turns["mean"] == 0
    assert 3 / 550 < blocked["high"] < 0.05
    assert blocked["low"] == -blocked["high"]
    assert turns["high"] > 3 * blocked["high"]


def test_a_count_of_none_still_has_width():
    assert estimate(Sums.of([(0, 1)] * 100)).high == pytest.approx(0.037, abs=1e-3)


@pytest.mark.slow
def test_the_line_ups_of_a_run_are_one_family_for_holms_correction():
    def turns(result, differences):
        rows = [each for by_variant in (result.differences, *result.by_bot.values()) for each in by_variant.values()]
        best = min(differences["opening-50"].values(), key=lambda each: each.p)
        return best.p, sum(map(len, rows))

    mixed = rulekit.compare("classic", "opening-50", deals=25, bots="greedy,novice")
    alone = rulekit.compare("classic", "opening-50", deals=25, bots="greedy")
    (p_mixed, family), (p_alone, own) = turns(mixed, mixed.by_bot["greedy"]), turns(alone, alone.differences)
    assert family == 3 * own
    assert 2.5 < p_mixed / p_alone <= 3.001


@pytest.mark.parametrize("command", ["compare kids --vary deal=5,4", "simulate kids"])
def test_a_result_as_json_is_the_commands(command, run):
    if "compare" in command:
        result = rulekit.compare("kids", vary={"deal": [5, 4]}, deals=5)
    else:
        result = rulekit.simulate("kids", deals=5)
    assert result.as_json() == json.loads(run(f"{command} --deals 5 --json").stdout)


@pytest.mark.slow
def test_several_bots_get_a_column_each_and_what_holds_for_all_comes_first(run):
    line = "compare classic opening-50 --players 2 --bots greedy,holder,planner --deals 40"
    lines = run(f"{line} --html page.html").stdout.splitlines()
    heading = lines.index("From classic to opening-50") + 1
    assert lines[heading].split() == ["greedy", "holder", "planner", "a", "mixed", "table"]
    alone = rulekit.simulate("classic", deals=40, players=2, bots="planner").metrics["turns"].mean
    assert f" {alone:.1f} " in lines[heading + 1]
    assert '"opening turn" for every kind of bot' in " ".join(" ".join(lines[3:5]).split())
    for text in ("\n".join(lines), Path("page.html").read_text()):
        assert "Wins by seat" in text
        assert "Wins by bot" in text
        assert "--bots panel" not in text


def test_one_kind_of_bot_comes_with_how_to_check_it(run):
    assert "add --bots panel." in " ".join(run("compare kids --vary deal=5,4 --deals 2").stdout.split())


@pytest.mark.parametrize(("values", "answer"), [("2,4", "2.0 turns longer"), ("4,2", "2.0 turns shorter")])
def test_a_comparison_begins_with_its_answer_and_explains_its_figures(values, answer, run, variant):
    path = variant("forbid play when turns < 9\nend when turns >= joker.penalty")
    _, findings, *rest = run(f"compare {path} --vary joker.penalty={values} --deals 10 --jobs 1").stdout.split("\n\n")
    assert findings.startswith("Findings\n  - Compared with")
    assert f"makes a deal {answer} on average" in " ".join(findings.split())
    assert any(part.startswith("What the figures mean") for part in rest)


def test_a_simulation_begins_with_its_answer(run):
    assert run("simulate kids --deals 2").stdout.split("\n\n")[1].startswith("Findings\n  - A deal takes")


def test_a_sweep_of_players_compares_like_with_like(run):
    found = run("compare classic opening-50 --vary players=2,3 --deals 10 --csv deals.csv --json").json()
    assert found["baselines"] == {
        "classic players=3": "classic players=2",
        "opening-50 players=2": "classic players=2",
        "opening-50 players=3": "classic players=3",
    }
    assert [each["turns"]["paired"] for each in found["differences"].values()] == [False, True, True]
    with_two = rulekit.compare("classic", "opening-50", players=2, deals=10).as_json()
    assert found["metrics"]["opening-50 players=2"] == with_two["metrics"]["opening-50"]
    assert found["bites"].keys() == {"opening-50 players=2", "opening-50 players=3"}
    assert "both --vary and --players" in run("compare classic --vary players=2,3 --players 2").stderr
