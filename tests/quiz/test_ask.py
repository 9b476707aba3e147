import copy
from pathlib import Path
from random import Random

import pytest
from project import in_ci

import rulekit
from rulekit.plugin import game_of
from rulekit.quiz.questions import MOST_QUESTIONS, Quiz
from rulekit.quiz.variant_file import variant_text
from rulekit.quiz.ways import EDITIONS, Way, all_ways, nearest_edition


@pytest.fixture(scope="module")
def fresh():
    return Quiz(rulekit.load("classic"))


def answered_as(rules, fresh):
    quiz = copy.copy(fresh)
    quiz.answers = []
    while question := quiz.question():
        quiz.answer(question, rulekit.judge(rules, question.position).legal)
    return quiz


@pytest.mark.parametrize("name", [*EDITIONS, "joker-free", "joker-strict", "joker-in-steps"])
def test_a_family_that_plays_a_shipped_reading_is_told_so(name, fresh):
    way = answered_as(rulekit.load(name), fresh).result
    assert way == Way.of(game_of(rulekit.load(name)))
    assert name not in EDITIONS or nearest_edition(way).name == name


@pytest.mark.parametrize("way", in_ci(3, [(way,) for way in Random(0).sample(all_ways(), 40)]))
def test_any_way_is_found_before_the_questions_run_out_and_its_file_passes(way, fresh, run):
    quiz = answered_as(rulekit.load("classic", way.settings), fresh)
    assert way in quiz.ways
    assert len(quiz.answers) < MOST_QUESTIONS
    Path("ours.rules").write_text(variant_text(Path("ours.rules"), quiz))
    result = run("test ours.rules --runs 0")
    assert (result.exit_code, result.stderr) == (0, ""), result.output
    assert len(rulekit.load("ours.rules").examples) == len(quiz.answers)


def test_the_command_asks_again_and_writes_nothing_until_it_is_answered(run):
    result = run("new ours --ask", "y\nperhaps\n")
    assert (result.exit_code, Path("ours.rules").exists()) == (2, False)
    assert "Type y or n." in result.stderr
    result = run("new ours --ask --set deal=12", "No\n" * 10)
    assert "nearest published edition" in result.stdout
    assert (rulekit.load("ours.rules")["deal"], rulekit.load("ours.rules")["joker.release"]) == (12, "never")


def test_a_game_without_jokers_has_nothing_to_ask(run):
    assert "no joker rules" in run("new ours --ask --extends machiavelli").stderr
