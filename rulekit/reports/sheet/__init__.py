"""The rule sheet, made from the compiled rules. It follows the order of play."""

from collections.abc import Iterator
from typing import NamedTuple, cast

from rulekit.base.errors import as_sentence
from rulekit.engine import Game, Prose, Sentence
from rulekit.engine.game import overrides
from rulekit.language.citing import is_shipped
from rulekit.language.resolve import COMMAND_LINE
from rulekit.language.rules import Rules

OWN, SMALL_PRINT = "Our own rules", "Small print"
STAR = "*"
_HOUSE_RULES, _NOTES = "House rules", "Notes"
_FIRST = ("The aim", "Players", "Setting up", "The board", "A turn", "Melds", "The opening", "Jokers", "Surprises")
_LAST = (_HOUSE_RULES, "The clock", "Scoring", "A match", _NOTES, SMALL_PRINT)
_OURS, _RULEKITS = "[ours]", "[Rulekit's choice]"


class Item(NamedTuple):
    sentence: Sentence
    choice: str  # the mark of whose choice it is, if no source says it
    is_own: bool

    @property
    def text(self) -> str:
        return f"{self.sentence.text} {self.choice}".strip()


class Sheet(NamedTuple):
    title: str
    sections: dict[str, list[Item]]
    notes: list[str]

    def is_starred(self, heading: str, item: Item) -> bool:
        return item.is_own and heading != OWN

    def as_json(self) -> dict[str, list[str]]:
        def whole(item: Item) -> str:
            rows = "; ".join(f"{case}: {value}" for case, value in item.sentence.rows)
            return " ".join(filter(None, [item.sentence.text, rows and f"{rows}.", item.choice]))

        return {heading: [whole(item) for item in items] for heading, items in self.sections.items()}


def sheet(game: Game, changes: bool = False) -> Sheet:
    """With `changes`, only what the variant's own lines say."""
    rules = game.rules
    own_files = _own_files(rules, changes)
    is_of_a_family = not all(is_shipped(each.place.file) for each in rules.statements)
    marked = {str(each.place) for each in rules.statements if each.ours}

    def choice(sentence: Sentence) -> str:
        # The first line gives the rule. A line of another shipped file only supports it.
        lines = [each for each in sentence.places if each.file == sentence.places[0].file or not is_shipped(each.file)]
        places = [place for place in lines if str(place) in marked]
        if any(not is_shipped(place.file) for place in places):
            return _OURS
        if places or sentence.ours:
            return _RULEKITS if is_of_a_family else _OURS
        return ""

    found: dict[str, list[Item]] = {}
    for heading, sentence in _sentences(game):
        is_own = any(place.file in own_files for place in sentence.places)
        if changes and not is_own:
            continue
        item = Item(sentence, choice(sentence), is_own and not changes)
        goes_first = item.is_own and is_of_a_family and not sentence.small
        if goes_first:
            found.setdefault(OWN, []).append(item)
        if not goes_first or heading not in (_HOUSE_RULES, _NOTES):
            found.setdefault(SMALL_PRINT if sentence.small else heading, []).append(item)

    order = [OWN, *_FIRST, *(heading for heading in found if heading not in _LAST), *_LAST]
    sections = {heading: found[heading] for heading in order if heading in found}
    title = rules.title if rules.title == rules.name else f"{rules.name}: {rules.title}"
    notes = [*(_left_out(rules, bool(sections)) if changes else ()), *_legend(rules, sections, is_of_a_family)]
    return Sheet(title, sections, notes)


def _own_files(rules: Rules, changes: bool) -> set[str]:
    """A family's files, or the one of an edition. A whole game has none, for nothing in it stands out."""
    files = {each.place.file for each in rules.statements}
    users = {file for file in files if not is_shipped(file)}
    if not changes and users and users != files:
        return users
    if rules.inherited or (changes and COMMAND_LINE not in files):
        return {COMMAND_LINE, *rules.files}
    return {COMMAND_LINE}


def _sentences(game: Game) -> Iterator[tuple[str, Sentence]]:
    for mechanic in game.mechanics:
        if overrides(mechanic, Prose.sentences):
            for sentence in cast(Prose, mechanic).sentences(game):
                yield sentence.heading or mechanic.heading, sentence._replace(text=game.tileset.reworded(sentence.text))
    for statement in game.rules.statements:
        if statement.kind == "note":
            yield _NOTES, Sentence(as_sentence(statement.parts[0].word), (statement.place,))


def _left_out(rules: Rules, has_changes: bool) -> Iterator[str]:
    kept = {each.name for each in rules.statements}
    named = (binding.statement for (space, _), binding in rules.inherited.items() if space in ("clause", "role"))
    dropped = [each.text for each in named if each.name not in kept and each.kind != "drop"]
    yield "Everything else is inherited." if has_changes or dropped else "It changes no rule."
    yield from (f"No longer in force: {text}" for text in dropped)


def _legend(rules: Rules, sections: dict[str, list[Item]], is_of_a_family: bool) -> Iterator[str]:
    items = [(heading, item) for heading, each in sections.items() for item in each]
    if any(item.is_own and heading != OWN for heading, item in items):
        yield f"{STAR} marks {'a rule of our own' if is_of_a_family else 'a rule in which this variant differs'}."
    choices = {item.choice for _, item in items}
    rulekits = "Rulekit's choice, where the sources are silent or unclear. It is not official."
    if _OURS in choices:
        yield f"{_OURS} marks {'a choice that we made ourselves.' if is_of_a_family else rulekits}"
    if _RULEKITS in choices:
        yield f"{_RULEKITS} marks what Rulekit chose where the sources are silent. It is neither official nor ours."
    if rules.sources:
        yield f"Sources: {'; '.join(rules.sources)}."


def preface(heading: str) -> str:
    """What stands under a heading, before its rules."""
    if heading in (OWN, _HOUSE_RULES):
        return "These hold wherever the other rules say otherwise."
    return "This is for referees and simulations." if heading == SMALL_PRINT else ""
