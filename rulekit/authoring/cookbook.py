"""The house rules of docs/cookbook.md, ready to be added to a variant file."""

import re
from functools import cache, lru_cache

from attrs import frozen

from rulekit.authoring.editing import parsed, with_rules, with_setting, without_item, without_setting
from rulekit.base.files import clean, data_folder

_HEADING_OR_RECIPE = re.compile(
    r"^## (?P<heading>[^\n]+)"
    r"|^(?P<words>(?:[^\n]+\n)+)\n```rules\n# (?P<name>[\w-]+)\.rules\nextends (?P<parent>[\w-]+)\n(?P<body>.*?)^```",
    re.M | re.S,
)
_EXAMPLE_BEGINS = re.compile(r"^(?=example )", re.M)


@frozen
class Recipe:
    """One house rule. `words` is the paragraph that introduces it, and `parent` is the variant that it extends."""

    name: str
    heading: str
    words: str
    parent: str
    rules: str
    examples: tuple[str, ...]

    @property
    def title(self) -> str:
        """Return the sentences that describe the rule, without those that explain how it is written."""
        first, *others = re.split(r"(?<=[.:]) (?=[A-Z`])", self.words)
        kept = [first, *(sentence for sentence in others if "`" not in sentence)]
        return " ".join(kept).rstrip(".:") + "."

    def added_to(self, text: str) -> str:
        """Return a file's text with this rule. A setting that the file gives already is changed where it stands."""
        given = {each.name for each in parsed(text).all("setting")}
        lines = self.rules.split("\n")
        for setting in parsed(self.rules).all("setting"):
            if setting.name in given:
                text = with_setting(text, setting.name, str(setting.parts[0]))
                lines[setting.place.line - 1] = ""
        new = "\n".join(line for line in lines if line)
        return with_rules(text, f"# {self.title}\n{new}") if new else text

    def removed_from(self, text: str) -> str:
        """Return a file's text without this rule, its comment and its examples.

        A line that another house rule of the file also needs is kept.
        """
        others = [each for each in recipes().values() if each.is_in(text) and not each._is_part_of(self)]
        needed = {line for other in others for line in _statements_of(other.rules)}
        own_lines = _statements_of(self.rules) - needed
        own_examples = [parsed(example).examples[0].content for example in self.examples]
        text = clean(text).replace(f"# {self.title}\n", "")
        # The last item goes first, so that the earlier ones keep their places.
        for example in reversed(parsed(text).examples):
            if example.content in own_examples:
                text = without_item(text, example)
        for statement in reversed(parsed(text).statements):
            if statement.text not in own_lines:
                continue
            if statement.kind == "setting":
                text = without_setting(text, statement.name)
            else:
                text = without_item(text, statement)
        return text

    def is_in(self, text: str) -> bool:
        return _statements_of(self.rules) <= _statements_of(text)

    def rivals_in(self, text: str) -> list["Recipe"]:
        """Return the house rules of a file that give one of this rule's settings another value."""
        values = self._settings()
        return [
            other
            for other in recipes().values()
            if other.is_in(text) and any(values.get(name, value) != value for name, value in other._settings().items())
        ]

    def _settings(self) -> dict[str, str]:
        return {each.name: str(each.parts[0]) for each in parsed(self.rules).all("setting")}

    def _is_part_of(self, other: "Recipe") -> bool:
        return _statements_of(self.rules) <= _statements_of(other.rules)


@cache
def recipes() -> dict[str, Recipe]:
    """Return each house rule by its name.

    A house rule is a block in which `extends` directly follows the file's name. A block that has a `variant` line of
    its own is skipped.
    """
    found = {}
    heading = ""
    for match in _HEADING_OR_RECIPE.finditer((data_folder("docs") / "cookbook.md").read_text("utf-8")):
        if match["heading"]:
            heading = match["heading"]
            continue
        rules, *examples = map(str.strip, _EXAMPLE_BEGINS.split(match["body"]))
        words = " ".join(match["words"].split())
        found[match["name"]] = Recipe(match["name"], heading, words, match["parent"], rules, tuple(examples))
    return found


@lru_cache(256)
def _statements_of(text: str) -> frozenset[str]:
    return frozenset(each.text for each in parsed(text).statements)
