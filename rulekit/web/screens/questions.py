"""The joker questions of `new --ask`. The page keeps the answers, and sends all of them each time."""

from copy import copy
from functools import lru_cache

from attrs import frozen

from rulekit.authoring.editing import with_example, with_setting
from rulekit.authoring.quiz.questions import MOST_QUESTIONS, Question, Quiz
from rulekit.authoring.quiz.variant_file import answer_examples, nearest_edition_summary
from rulekit.authoring.quiz.ways import Way
from rulekit.base.errors import error
from rulekit.language.rules import Rules
from rulekit.language.values import as_typed
from rulekit.tiles.tile import Table
from rulekit.web.drawing import faces_of
from rulekit.web.screens.editing import EditRequest
from rulekit.web.site import Json, WebSite


@frozen(kw_only=True)
class AnswersRequest(EditRequest):
    answers: tuple[bool | None, ...]  # None for a question that was skipped


def next_question(site: WebSite, request: AnswersRequest) -> Json:
    """Return the next question as rows of tiles or, once there is none, a summary of the answers."""
    quiz, question = _quiz_after(request.rules(site.folder), request.answers[:MOST_QUESTIONS])
    found: Json = {"most": MOST_QUESTIONS, "rows": None, "summary": ""}
    if not question:
        return found | {"summary": nearest_edition_summary(quiz) if quiz.verdicts else "No question was answered."}
    game = quiz.game.named_by(question.position)

    def row(label: str, table: Table) -> Json:
        return {"label": label, "melds": [faces_of(game, meld) for meld in table]}

    return found | {"rows": [row(label, table) for label, table in quiz.rows_to_show(question)]}


def apply_answers(site: WebSite, request: AnswersRequest) -> Json:
    """Return the file's text with the joker settings that fit the answers, and with each answer as an example."""
    before = request.rules(site.folder)
    quiz, _ = _quiz_after(before, request.answers[:MOST_QUESTIONS])
    if not quiz.verdicts:
        raise error("no question was answered, so there is nothing to write down")
    text = request.text
    for name, value in quiz.result.apart_from(Way.of(quiz.game)).items():
        text = with_setting(text, name, as_typed(value))
    for example in answer_examples(quiz):
        text = with_example(text, example)
    request.changed_rules(site.folder, before, text)
    return {"text": text}


@lru_cache(64)
def _quiz_after(rules: Rules, answers: tuple[bool | None, ...]) -> tuple[Quiz, Question | None]:
    """Return a quiz that has had some answers, and its next question."""
    if not answers:
        quiz = Quiz(rules)
        return quiz, quiz.question()
    earlier, question = _quiz_after(rules, answers[:-1])
    if not question:
        return earlier, None
    quiz = copy(earlier)
    quiz.answer(question, answers[-1])
    return quiz, quiz.question()
