"""Puts the questions of `new --ask` at the keyboard. They go to standard error, as they are no result."""

import sys

import click

from rulekit.base.errors import error
from rulekit.language.values import TRUTHS
from rulekit.quiz.questions import MOST_QUESTIONS, Question, Quiz
from rulekit.reports.text import say, table, wrapped

_INTRODUCTION = (
    f"Here are up to {MOST_QUESTIONS} small turns, by a player who has opened. Answer y if your rules let a player get "
    "from the first table to the last in some way, and n if they do not. In Rummikub r5 is a red 5, b is blue, k black "
    "and o orange. J is a joker, and | stands between melds."
)
_ANSWERS = {**TRUTHS, "y": True, "n": False}


def ask(quiz: Quiz) -> None:
    say(*wrapped(_INTRODUCTION), err=True)
    try:
        while question := quiz.question():
            say("", f"Turn {len(quiz.answers) + 1}", *table(_rows(quiz, question), indent="  "), err=True)
            quiz.answer(question, _yes_or_no("Would you allow it? "))
    except KeyboardInterrupt:
        say("", "Stopped. No file is written.", err=True)
        raise


def _rows(quiz: Quiz, question: Question) -> list[list[str]]:
    game, play = quiz.game.named_by(question.position), question.play
    game = game.renamed(game.tileset.pictured)
    rows = [["the table is", game.table_text(play.before)], ["the player lays", game.tileset.text(play.laid)]]
    rows += [["it may pass through", game.table_text(each)] for each in quiz.steps_to_show(question)]
    rows.append(["the table ends as", game.table_text(play.after)])
    if play.taken:
        rows.append(["the player keeps", game.tileset.text(play.taken)])
    return rows


def _yes_or_no(prompt: str) -> bool:
    while True:
        click.echo(prompt, nl=False, err=True)
        line = sys.stdin.buffer.readline().decode(errors="replace")
        if not line or not sys.stdin.isatty():
            say("", err=True)
        if not line:
            raise error(
                "the answers ended before the questions did, so no file is written", fix="answer y or n to each"
            )
        if (word := line.strip().lower()) in _ANSWERS:
            return _ANSWERS[word]
        say("Type y or n.", err=True)
