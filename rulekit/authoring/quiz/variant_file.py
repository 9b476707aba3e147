"""The file that a family's answers make."""

from pathlib import Path

from rulekit.authoring.quiz.questions import Quiz
from rulekit.authoring.quiz.ways import EDITIONS, Way
from rulekit.authoring.quiz.words import differences, main_rules
from rulekit.base.english import counted
from rulekit.language.rules import Rules
from rulekit.language.writing import variant_text
from rulekit.loading import game_of, load
from rulekit.positions.describing import as_example


def nearest_edition(quiz: Quiz) -> Rules:
    """Return the shipped reading that agrees with most answers. A tie goes to the one with fewest other settings."""

    def distance(edition: Rules) -> tuple[int, int]:
        way = Way.of(game_of(edition))
        return -quiz.agreements(way), len(quiz.result.apart_from(way))

    return min(map(load, EDITIONS), key=distance)


def nearest_edition_summary(quiz: Quiz) -> str:
    """Return the sentences that name the nearest edition, and say how the answers differ from it."""
    edition = nearest_edition(quiz)
    way = Way.of(game_of(edition))
    name = f"`{edition.name}` ({edition.sources[0]})"
    own_rules = differences(quiz.result, way)
    if not own_rules:
        return " ".join([f"Your answers fit the joker rules of {name}.", *main_rules(way)])
    agreed = f"agrees with {quiz.agreements(way)} of your {counted(len(quiz.verdicts), 'answer')}"
    nearest = f"The nearest edition is {name}, which {agreed}."
    return " ".join([nearest, f"Your rules differ from it in {counted(len(own_rules), 'way')}.", *own_rules])


def answer_examples(quiz: Quiz) -> list[str]:
    """Return each yes or no as an example for a variant file."""
    return [
        as_example(question.position, f"joker question {number}", expect="legal" if is_allowed else "illegal")
        for number, (question, is_allowed) in enumerate(quiz.answers, 1)
        if is_allowed is not None
    ]


def answers_text(path: Path, quiz: Quiz, summary: str) -> str:
    """Return the text of a file that has a family's joker settings, with each of their answers as an example."""
    examples = answer_examples(quiz)
    changes = quiz.result.apart_from(Way.of(quiz.game))
    title = f"How we play: {path.stem}"
    return variant_text(quiz.game.rules, path, title, comments=[summary], changes=changes, paragraphs=examples)
