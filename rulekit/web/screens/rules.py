"""Tells the editor about a variant file: its problems, its sheet, its settings, its examples and its completions."""

import re
from collections.abc import Iterator

from attrs import Factory, frozen

from rulekit.authoring.checking import checked
from rulekit.authoring.completion import Cursor, completions
from rulekit.authoring.cookbook import recipes
from rulekit.authoring.example_cards import card_of
from rulekit.authoring.examples import failure_of
from rulekit.authoring.sheet import sheet
from rulekit.base.english import as_sentence
from rulekit.base.errors import Problem, RulekitError
from rulekit.engine import BaseMechanic, Game
from rulekit.language.citing import cited, shipped
from rulekit.language.component import Setting
from rulekit.language.own_settings import declared_setting
from rulekit.language.rules import Rules
from rulekit.language.syntax import Example, canonical
from rulekit.language.values import Choice, as_text
from rulekit.loading import game_of
from rulekit.web.drawing import document_data, fix_of
from rulekit.web.screens.files import FileRequest
from rulekit.web.site import Json, WebSite

_MOST_COMPLETIONS = 40


@frozen
class CursorRequest:
    file: str
    before: str  # the text before the cursor
    drafts: dict[str, str] = Factory(dict)


def check(site: WebSite, request: FileRequest) -> Json:
    folder = site.folder
    try:
        _, problems = checked(folder.spec(request.file), (), folder.resolver(request.drafts))
    except RulekitError as failure:
        problems = list(failure.problems)
    citation = cited(shipped().get(request.file) or folder.path(request.file))
    return {"problems": [_problem(problem, citation) for problem in problems]}


def _problem(problem: Problem, citation: str) -> Json:
    """Return a problem, with its line and columns if it lies in the file that is being edited."""
    found: Json = {"severity": problem.severity, "message": as_sentence(problem.message), "fix": fix_of(problem)}
    places = [place for place in (problem.place, *problem.related) if place]
    here = next((place for place in places if place.file == citation), None)
    if here:
        return found | {"line": here.line, "column": here.column, "width": here.width}
    return found | {"elsewhere": str(problem.place or "")}


def describe(site: WebSite, request: FileRequest) -> Json:
    """Return all that is shown beside the text of a valid file."""
    rules = site.folder.load(request.file, request.drafts)
    game = game_of(rules)
    text = request.drafts.get(request.file) or site.folder.text(request.file)
    return {
        "sheet": document_data(sheet(game, examples=rules.examples)),
        "settings": list(_settings(rules)),
        "examples": [_example(game, example) for example in rules.examples],
        "recipes": [name for name, recipe in recipes().items() if recipe.is_in(text)],
    }


def _settings(rules: Rules) -> Iterator[Json]:
    for statement in rules.statements:
        if statement.kind == "own_setting":
            yield _setting(rules, declared_setting(statement), "Settings of your own")
    for mechanic in rules.mechanics:
        heading = mechanic.heading if isinstance(mechanic, BaseMechanic) else ""
        for setting in mechanic.settings().values():
            yield _setting(rules, setting, heading or mechanic.name.capitalize())


def _setting(rules: Rules, setting: Setting, heading: str) -> Json:
    name = setting.name
    inherited = rules.inherited.get(("setting", name)) or rules.inherited.get(("own_setting", name))
    is_given = any(
        each.kind == "setting" and each.name == name and each.place.file in rules.files for each in rules.statements
    )
    return {
        "name": name,
        "heading": heading,
        "meaning": as_sentence(setting.doc),
        "takes": str(setting.kind),
        "choices": setting.kind.words if isinstance(setting.kind, Choice) else [],
        "value": as_text(rules[name]),
        "inherited": str(inherited.statement.parts[0]) if inherited else setting.as_before,
        "isOwn": is_given,
    }


def _example(game: Game, example: Example) -> Json:
    failure = failure_of(game, example)
    found: Json = {"title": example.title, "content": example.content, "line": example.place.line, "card": None}
    found["failure"] = as_sentence(failure.message) if failure else ""
    try:
        return found | {"card": document_data(card_of(game, example))}
    except RulekitError:  # `failure` says what is wrong
        return found


def complete(site: WebSite, request: CursorRequest) -> Json:
    """Return the words that could finish what is being typed at the cursor."""
    folder = site.folder
    path = folder.path(request.file)
    unsaved = {path: request.before} | folder.unsaved(request.drafts)
    *earlier_lines, line = request.before.split("\n")
    typed = re.split(r'[^\w."-]', line)[-1]
    is_in_words = "#" in line or (line.count('"') % 2 and "extends" not in line)
    if is_in_words:
        return {"typed": typed, "words": []}
    cursor = Cursor(path, unsaved, len(earlier_lines), len(line), folder.holds)
    fitting = {word: doc for word, doc in completions(cursor) if word.startswith(canonical(typed)) and word != typed}
    words = [{"word": word, "meaning": doc} for word, doc in fitting.items()]
    return {"typed": typed, "words": words[:_MOST_COMPLETIONS]}
