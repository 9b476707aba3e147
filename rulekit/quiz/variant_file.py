"""The file that a family's answers make."""

from pathlib import Path

from rulekit.base.errors import counted, listed
from rulekit.games.loading import game_of, load
from rulekit.language.rules import Rules
from rulekit.language.syntax import quoted
from rulekit.language.values import as_text
from rulekit.questions.positions import as_example
from rulekit.quiz.questions import Quiz
from rulekit.quiz.ways import EDITIONS, Way
from rulekit.reports.template import first_line, set_lines


def lines_of(settings: dict[str, object]) -> list[str]:
    return [f"{name}: {as_text(value)}" for name, value in settings.items()]


def nearest_edition(quiz: Quiz) -> Rules:
    """Return the shipped reading that agrees with most answers. A tie goes to the one with fewest other settings."""

    def distance(edition: Rules) -> tuple[int, int]:
        way = Way.of(game_of(edition))
        return -quiz.agreements(way), len(quiz.result.apart_from(way))

    return min(map(load, EDITIONS), key=distance)


def on_nearest_edition(quiz: Quiz) -> str:
    edition = nearest_edition(quiz)
    way = Way.of(game_of(edition))
    name = f"`{edition.name}` ({edition.sources[0]})"
    apart = [f"`{line}`" for line in lines_of(quiz.result.apart_from(way))]
    if not apart:
        return f"Your answers fit the joker rules of {name}."
    agreed = f"agrees with {quiz.agreements(way)} of your {counted(len(quiz.verdicts), 'answer')}"
    return f"The nearest edition is {name}, which {agreed}. You differ from it by {listed(apart, 'and')}."


def variant_text(path: Path, quiz: Quiz, summary: str) -> str:
    parent, way = quiz.game.rules, quiz.result
    given = {each.name: each.text for each in set_lines(parent)}
    changed = way.apart_from(Way.of(quiz.game))
    settings = [text for name, text in given.items() if name not in changed] + lines_of(changed)
    examples = [
        as_example(question.position, f"answer {number}", expect="legal" if is_allowed else "illegal")
        for number, (question, is_allowed) in enumerate(quiz.answers, 1)
        if is_allowed is not None
    ]
    heading = [
        f"# {summary}",
        first_line(parent, path),
        f"title {quoted(f'How we play: {path.stem}')}",
    ]
    return "\n\n".join(filter(None, ["\n".join(heading), "\n".join(settings), *examples])) + "\n"
