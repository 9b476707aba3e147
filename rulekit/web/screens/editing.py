"""Changes a file's text for someone who does not type rules. Nothing is saved: the page gets the new text."""

from attrs import Factory, frozen

from rulekit.authoring.cookbook import Recipe, recipes
from rulekit.authoring.editing import parsed, with_example, with_setting, without_item, without_setting
from rulekit.authoring.examples import failure_of
from rulekit.base.errors import RulekitError, error
from rulekit.language.rules import Rules
from rulekit.loading import game_of
from rulekit.positions.describing import as_example
from rulekit.positions.examples import unreadable_examples
from rulekit.positions.keys import for_game
from rulekit.web.folder import Folder
from rulekit.web.site import Json, WebSite


@frozen(kw_only=True)
class EditRequest:
    file: str
    text: str
    drafts: dict[str, str] = Factory(dict)

    def rules_of(self, folder: Folder, text: str) -> Rules:
        """Compile another text in place of the file's."""
        return folder.load(self.file, {**self.drafts, self.file: text})

    def rules(self, folder: Folder) -> Rules:
        try:
            return self.rules_of(folder, self.text)
        except RulekitError as failure:
            problem = failure.problems[0]
            raise error(f"the text has an error that must be fixed first: {problem.message}", problem.place) from None

    def changed_rules(self, folder: Folder, before: Rules, text: str) -> Rules:
        """Compile the changed text. It is an error if the change breaks the file or one of its examples."""
        try:
            rules = self.rules_of(folder, text)
        except RulekitError as failure:
            problem = failure.problems[0]
            raise error(f"this change does not fit the file: {problem.message}", fix=problem.fix) from None
        already_impossible = _impossible_examples(before)
        for title, reason in _impossible_examples(rules).items():
            if title not in already_impossible:
                message = f'this change would make the example "{title}" impossible: {reason}'
                raise error(message, fix="to make the change, first remove that example under Examples")
        return rules


def _impossible_examples(rules: Rules) -> dict[str, str]:
    """Return the titles of the examples whose positions cannot occur in a game, each with the reason."""
    unreadable = unreadable_examples(game_of(rules), rules.examples)
    return {example.title: failure.problems[0].message for example, failure in unreadable}


@frozen(kw_only=True)
class SettingRequest(EditRequest):
    name: str
    value: str | None  # with None, the inherited value holds again


@frozen(kw_only=True)
class RecipeRequest(EditRequest):
    recipe: str


@frozen(kw_only=True)
class ExampleRequest(EditRequest):
    title: str
    position: dict[str, str]
    is_legal: bool


@frozen(kw_only=True)
class RemovalRequest(EditRequest):
    """Names an example by what it says, because its line may have moved since the page listed it."""

    title: str
    content: dict[str, str]


def set_setting(site: WebSite, request: SettingRequest) -> Json:
    before = request.rules(site.folder)
    if request.value is None:
        text = without_setting(request.text, request.name)
    else:
        text = with_setting(request.text, request.name, request.value)
    request.changed_rules(site.folder, before, text)
    return {"text": text}


def add_recipe(site: WebSite, request: RecipeRequest) -> Json:
    """Add a rule of the cookbook, with those of its examples that pass under the file's other rules."""
    recipe = _recipe(request)
    before = request.rules(site.folder)
    if rivals := recipe.rivals_in(request.text):
        raise error(f'this rule contradicts "{rivals[0].title.rstrip(".")}"', fix="remove that rule first")
    text = recipe.added_to(request.text)
    if _lacks_a_mechanic_of(before, site.folder.load(recipe.parent, {})):
        try:
            request.rules_of(site.folder, text)
        except RulekitError:
            message = f"this rule is for games like {recipe.parent}, and does not fit yours"
            raise error(message, fix=f"to use it, start a new variant from {recipe.parent}") from None
    game = game_of(request.changed_rules(site.folder, before, text))
    for example in recipe.examples:
        if not failure_of(game, parsed(example).examples[0]):
            text = with_example(text, example)
    return {"text": text}


def remove_recipe(site: WebSite, request: RecipeRequest) -> Json:
    before = request.rules(site.folder)
    text = _recipe(request).removed_from(request.text)
    request.changed_rules(site.folder, before, text)
    return {"text": text}


def _recipe(request: RecipeRequest) -> Recipe:
    if request.recipe not in recipes():
        raise error("the cookbook has no such rule")
    return recipes()[request.recipe]


def _lacks_a_mechanic_of(rules: Rules, other: Rules) -> bool:
    present = {mechanic.name for mechanic in rules.mechanics}
    return any(mechanic.name not in present for mechanic in other.mechanics)


def remove_example(site: WebSite, request: RemovalRequest) -> Json:
    request.rules(site.folder)
    for example in parsed(request.text).examples:
        if example.title == request.title and example.content == request.content:
            return {"text": without_item(request.text, example)}
    raise error(f'the file no longer has the example "{request.title}"')


def add_example(site: WebSite, request: ExampleRequest) -> Json:
    """Add a turn as an example. `passes` says whether the file's rules give the verdict that is expected."""
    before = request.rules(site.folder)
    game = game_of(before)
    one_line = {key: " ".join(value.replace("\n", " | ").split()) for key, value in request.position.items()}
    position = for_game(game, one_line)
    title = " ".join(request.title.split()) or "a turn that came up"
    example = as_example(position, title, expect="legal" if request.is_legal else "illegal")
    text = with_example(request.text, example)
    request.changed_rules(site.folder, before, text)
    return {"text": text, "passes": not failure_of(game, parsed(example).examples[0])}
