"""Asks the questions of `new --ask`. They go to standard error, because they are not the command's result."""

import sys

import click

from rulekit.authoring.quiz.questions import MOST_QUESTIONS, Question, Quiz
from rulekit.base.files import clean
from rulekit.documents.layout import table, wrapped
from rulekit.language.values import TRUTHS
from rulekit.terminal.output import say

_INTRODUCTION = (
    f"You will see up to {MOST_QUESTIONS} turns with a joker. In each, the player has already made their opening. "
    "Type y if your rules allow the turn, with its moves in any order, and n if they do not. Type ? to skip a turn "
    "that you are not sure about, or back to change your last answer."
)
_NOTATION = (
    "In Rummikub, r5 is a red 5, b5 is blue, k5 is black and o5 is orange. J is a joker, and J=r5 is a joker that "
    "stands for a red 5. A | separates two melds (runs or groups)."
)
_SKIPS = ("?", "maybe", "skip", "pass", "unsure", "not sure", "don't know", "dont know", "idk")
_ANSWERS = {**TRUTHS, "y": True, "n": False, **dict.fromkeys(_SKIPS)}  # a skip is None
_BACK = ("back", "b", "undo")


def ask(quiz: Quiz) -> None:
    """Ask the questions until none is left. Raise `EOFError` if the input ends before that."""
    say(*wrapped(_INTRODUCTION), "", *wrapped(_NOTATION), err=True)
    while question := quiz.question():
        say("", f"Turn {len(quiz.answers) + 1}", *table(_rows(quiz, question), indent="  "), err=True)
        word = _reply("Do your rules allow this turn? ")
        if word in _ANSWERS:
            quiz.answer(question, _ANSWERS[word])
        elif quiz.answers:
            quiz.take_back()
        else:
            say("There is no answer to take back.", err=True)


def _rows(quiz: Quiz, question: Question) -> list[list[str]]:
    game = quiz.game.named_by(question.position)
    game = game.renamed(game.tileset.pictured)
    return [[words, game.table_text(tiles)] for words, tiles in quiz.rows_to_show(question)]


def _reply(prompt: str) -> str:
    """Ask until the person types an answer or a word for going back, and return that word."""
    while True:
        click.echo(prompt, nl=False, err=True)
        line = sys.stdin.buffer.readline().decode(errors="replace")
        if not line or not sys.stdin.isatty():
            say("", err=True)
        if not line:
            raise EOFError
        word = clean(line).strip().lower()
        if word in _ANSWERS or word in _BACK:
            return word
        say("Type y or n. Or type ? to skip this turn, or back to change your last answer.", err=True)
