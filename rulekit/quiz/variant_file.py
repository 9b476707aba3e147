"""The file that a family's answers make."""

from pathlib import Path

from rulekit.base.errors import listed
from rulekit.games.loading import game_of
from rulekit.language.syntax import quoted
from rulekit.language.values import as_text
from rulekit.questions.positions import as_example
from rulekit.quiz.questions import Quiz
from rulekit.quiz.ways import Way, nearest_edition
from rulekit.reports.template import first_line, set_lines


def lines_of(settings: dict[str, object]) -> list[str]:
    return [f"{name}: {as_text(value)}" for name, value in settings.items()]


def on_nearest_edition(way: Way) -> str:
    edition = nearest_edition(way)
    name = f"`{edition.name}` ({edition.sources[0]})"
    apart = [f"`{line}`" for line in lines_of(way.apart_from(Way.of(game_of(edition))))]
    if not apart:
        return f"These are the joker rules of {name}."
    return f"The nearest published edition is {name}. You differ from it by {listed(apart, 'and')}."


def variant_text(path: Path, quiz: Quiz) -> str:
    parent, way = quiz.game.rules, quiz.result
    given = {each.name: each.text for each in set_lines(parent)}
    changed = way.apart_from(Way.of(quiz.game))
    settings = [text for name, text in given.items() if name not in changed] + lines_of(changed)
    examples = [
        as_example(question.position, f"answer {number}", expect="legal" if is_allowed else "illegal")
        for number, (question, is_allowed) in enumerate(quiz.answers, 1)
    ]
    heading = [f"# {on_nearest_edition(way)}", first_line(parent, path), f"title {quoted(f'How we play: {path.stem}')}"]
    return "\n\n".join(filter(None, ["\n".join(heading), "\n".join(settings), *examples])) + "\n"
