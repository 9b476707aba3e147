import copy
from pathlib import Path
from random import Random

import pytest
from project import in_ci

import rulekit
from rulekit.authoring.quiz import questions
from rulekit.authoring.quiz.questions import MOST_QUESTIONS, Quiz
from rulekit.authoring.quiz.variant_file import answers_text, nearest_edition, nearest_edition_summary
from rulekit.authoring.quiz.ways import EDITIONS, Way, all_ways
from rulekit.authoring.quiz.words import differences
from rulekit.plugin import game_of


@pytest.fixture(scope="module")
def fresh():
    return Quiz(rulekit.load("classic"))


def answered_as(rules, fresh):
    quiz = copy.copy(fresh)
    quiz.answers = []
    while question := quiz.question():
        quiz.answer(question, rulekit.judge(rules, question.position).legal)
    return quiz


@pytest.mark.parametrize("name", [*EDITIONS, "joker-in-steps"])
def test_a_family_that_plays_a_shipped_reading_is_told_so(name, fresh):
    quiz = answered_as(rulekit.load(name), fresh)
    assert quiz.result == Way.of(game_of(rulekit.load(name)))
    assert name not in EDITIONS or nearest_edition(quiz).name == name


@pytest.mark.parametrize("way", in_ci(3, [(way,) for way in Random(0).sample(all_ways(), 40)]))
def test_any_way_is_found_before_the_questions_run_out_and_its_file_passes(way, fresh, run):
    quiz = answered_as(rulekit.load("classic", way.settings), fresh)
    assert way in quiz.ways
    assert len(quiz.answers) <= MOST_QUESTIONS
    Path("ours.rules").write_text(answers_text(Path("ours.rules"), quiz, "A summary."))
    result = run("test ours.rules --runs 0")
    assert result.exit_code == 0, result.output
    assert result.stderr == "", result.output
    assert len(rulekit.load("ours.rules").examples) == len(quiz.answers)


def test_the_first_question_is_the_everyday_turn_and_needs_no_search(run, monkeypatch):
    monkeypatch.delattr(questions, "_small_turns")
    asked = " ".join(run("new ours --ask", "").stderr.split())
    assert "the table is r4 J r6 the player lays r5 b9 k9" in asked


def test_a_game_with_other_tiles_begins_with_a_turn_of_its_own(monkeypatch):
    monkeypatch.setattr(questions, "_TRIES", 300)
    rules = rulekit.load("joker-free", {"tiles.numbers": 7})
    assert rulekit.judge(rules, Quiz(rules).question().position).legal


def test_the_summary_is_in_words_and_names_no_setting(fresh):
    summary = nearest_edition_summary(answered_as(rulekit.load("classic", {"joker.keep": True}), fresh))
    assert summary.endswith("you may take the joker to your rack.")
    assert "joker." not in summary


def test_every_way_has_words_for_how_it_differs():
    first, *others = all_ways()
    assert all(differences(way, first) and differences(first, way) for way in others)


@pytest.fixture
def quick(fresh, monkeypatch):
    """Make `new --ask` reuse the turns of the `fresh` quiz, because generating them is slow."""
    turns = questions._small_turns(fresh._loosest_game)
    monkeypatch.setattr(questions, "_small_turns", lambda game: turns)


def test_the_nearest_edition_agrees_with_most_answers(run, quick):
    found = run("new ours --ask --set deal=12 --json", "No\n" * 10).json()
    assert found["nearest"] == "joker-strict"
    assert rulekit.load("ours.rules")["deal"] == 12
    assert rulekit.load("ours.rules")["joker.release"] == "never"


def test_the_answers_so_far_are_written_when_the_input_ends(run, quick):
    result = run("new ours --ask", "y\nperhaps\nn\n")
    assert "Type y or n." in result.stderr
    assert "were not finished" in " ".join(result.stdout.split())
    assert "were not finished" in Path("ours.rules").read_text()
    assert len(rulekit.load("ours.rules").examples) == 2


def test_with_no_answer_there_is_no_file(run, quick):
    assert run("new ours --ask", "").exit_code == 2
    assert not Path("ours.rules").exists()


def test_a_bad_path_is_refused_before_the_first_question(run):
    result = run("new nowhere/ours --ask", "y\n" * 10)
    assert result.stderr.startswith("error: cannot write nowhere/ours.rules")


def test_a_file_that_appears_during_the_questions_is_kept_and_so_are_the_answers(run, quick, monkeypatch):
    def reply(prompt):
        Path("ours.rules").write_text("mine")
        return "n"

    monkeypatch.setattr("rulekit.terminal.asking._reply", reply)
    assert run("new ours --ask --json").json()["file"] == "ours-2.rules"
    assert Path("ours.rules").read_text() == "mine"
    assert rulekit.load("ours-2.rules")["joker.release"] == "never"


def test_an_answer_can_be_taken_back(run, quick):
    run("new first --ask", "back\ny\nback\nn\ny\n")
    run("new second --ask", "n\ny\n")
    assert Path("first.rules").read_text().replace("first", "second") == Path("second.rules").read_text()


@pytest.mark.parametrize("word", ["?", "Maybe"])
def test_a_skipped_turn_is_not_asked_again_and_makes_no_example(word, run, quick):
    turns = run("new ours --ask", f"{word}\ny\n").stderr.split("\nTurn ")
    assert turns[1].splitlines()[1:] != turns[2].splitlines()[1:]
    assert [example.title for example in rulekit.load("ours.rules").examples] == ["joker question 2"]


def test_a_game_without_jokers_has_nothing_to_ask(run):
    assert "no joker rules" in run("new ours --ask --extends machiavelli").stderr
