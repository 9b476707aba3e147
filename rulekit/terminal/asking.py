"""Asks the questions of `new --ask`. They go to standard error, because they are not the command's result."""

import sys

import click

from rulekit.authoring.quiz.questions import MOST_QUESTIONS, Question, Quiz
from rulekit.base.files import clean
from rulekit.documents.layout import table, wrapped
from rulekit.language.values import TRUTHS
from rulekit.terminal.output import say

_INTRODUCTION = (
    f"Here are up to {MOST_QUESTIONS} small turns, by a player who has opened. Answer y if your rules let a player get "
    "from the first table to the last in some way, and n if they do not. Type ? to skip a turn that has never come "
    "up, and back to change your last answer. In Rummikub r5 is a red 5, b is blue, k black and o orange. J is a "
    "joker, and | stands between melds."
)
_SKIPS = ("?", "maybe", "skip", "pass", "unsure", "not sure", "don't know", "dont know", "idk")
_ANSWERS = {**TRUTHS, "y": True, "n": False, **dict.fromkeys(_SKIPS)}
_BACK = ("back", "b", "undo")


def ask(quiz: Quiz) -> None:
    """Ask the questions until none is left. Raise `EOFError` if the input ends before that."""
    say(*wrapped(_INTRODUCTION), err=True)
    while question := quiz.question():
        say("", f"Turn {len(quiz.answers) + 1}", *table(_rows(quiz, question), indent="  "), err=True)
        word = _reply("Would you allow it? ")
        if word in _ANSWERS:
            quiz.answer(question, _ANSWERS[word])
        elif quiz.answers:
            quiz.take_back()
        else:
            say("There is no answer to take back.", err=True)


def _rows(quiz: Quiz, question: Question) -> list[list[str]]:
    play = question.play
    game = quiz.game.named_by(question.position)
    game = game.renamed(game.tileset.pictured)
    rows = [["the table is", game.table_text(play.before)], ["the player lays", game.tileset.text(play.laid)]]
    rows += [["it may pass through", game.table_text(each)] for each in quiz.steps_to_show(question)]
    rows.append(["the table ends as", game.table_text(play.after)])
    if play.taken:
        rows.append(["the player keeps", game.tileset.text(play.taken)])
    return rows


def _reply(prompt: str) -> str:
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
