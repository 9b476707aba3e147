"""The rule sheet, made from the compiled rules. It follows the order of play."""

from collections.abc import Iterator, Sequence
from typing import cast

from rulekit.authoring.example_cards import example_cards
from rulekit.base.errors import as_sentence
from rulekit.documents.tree import Bullet, Bullets, Document, Notes, OnPage, Section, TwoColumns
from rulekit.engine import Game, Prose, Sentence
from rulekit.engine.game import overrides
from rulekit.language.citing import is_shipped
from rulekit.language.resolve import COMMAND_LINE
from rulekit.language.rules import Rules
from rulekit.language.syntax import Example

_OWN, _SMALL_PRINT = "Our own rules", "Small print"
_HOUSE_RULES, _NOTES = "House rules", "Notes"
_FIRST = ("The aim", "Players", "Setting up", "The board", "A turn", "Melds", "The opening", "Jokers", "Surprises")
_LAST = (_HOUSE_RULES, "The clock", "Scoring", "A match", _NOTES, _SMALL_PRINT)
_OURS, _RULEKITS = "[ours]", "[Rulekit's choice]"
_PREFACES = {
    _OWN: "These hold wherever the other rules say otherwise.",
    _HOUSE_RULES: "These hold wherever the other rules say otherwise.",
    _SMALL_PRINT: "This is for referees and simulations.",
}


def sheet(game: Game, changes: bool = False, examples: Sequence[Example] = ()) -> Document:
    """Return the rule sheet. With `changes`, it has only what the variant's own lines say.

    The `examples` appear as cards when the sheet is rendered as a page.
    """
    rules = game.rules
    by_heading = _bullets_by_heading(game, changes)
    sections = {heading: _section(heading, bullets) for heading, bullets in by_heading.items()}
    first = [sections.pop(_OWN)] if _OWN in sections else []
    last = [sections.pop(_SMALL_PRINT)] if _SMALL_PRINT in sections else []
    cards = OnPage(lambda: example_cards(game, examples))
    notes = list(_left_out(rules, bool(by_heading))) if changes else []
    notes += _legend(rules, by_heading)
    title = rules.title if rules.title == rules.name else f"{rules.name}: {rules.title}"
    return Document(title, [*first, TwoColumns(list(sections.values())), cards, *last, Notes(notes)])


def sheet_as_json(game: Game, changes: bool) -> dict[str, list[str]]:
    """Return the sentences of the rule sheet, by their headings."""

    def whole(bullet: Bullet) -> str:
        rows = "; ".join(f"{case}: {value}" for case, value in bullet.rows)
        return " ".join(filter(None, [bullet.text, rows and f"{rows}.", bullet.mark]))

    return {heading: list(map(whole, bullets)) for heading, bullets in _bullets_by_heading(game, changes).items()}


def _section(heading: str, bullets: list[Bullet]) -> Section:
    kind = {_OWN: "own", _SMALL_PRINT: "small"}.get(heading, "")
    preface = [Notes([_PREFACES[heading]])] if heading in _PREFACES else []
    return Section(heading, [*preface, Bullets(bullets)], kind)


def _bullets_by_heading(game: Game, changes: bool) -> dict[str, list[Bullet]]:
    rules = game.rules
    own_files = _own_files(rules, changes)
    has_user_rules = _has_user_rules(rules)
    marked = {str(each.place) for each in rules.statements if each.ours}
    found: dict[str, list[Bullet]] = {}
    for heading, sentence in _sentences(game):
        is_own = any(place.file in own_files for place in sentence.places)
        if changes and not is_own:
            continue
        is_starred = is_own and not changes
        mark = _mark(sentence, marked, has_user_rules)
        bullet = Bullet(sentence.text, mark, sentence.tiles, sentence.rows, is_starred=is_starred)
        goes_first = is_starred and has_user_rules and not sentence.small
        if goes_first:
            found.setdefault(_OWN, []).append(bullet)
        if not goes_first or heading not in (_HOUSE_RULES, _NOTES):
            found.setdefault(_SMALL_PRINT if sentence.small else heading, []).append(bullet)
    order = [_OWN, *_FIRST, *(heading for heading in found if heading not in _LAST), *_LAST]
    return {heading: found[heading] for heading in order if heading in found}


def _has_user_rules(rules: Rules) -> bool:
    return not all(is_shipped(each.place.file) for each in rules.statements)


def _mark(sentence: Sentence, marked: set[str], has_user_rules: bool) -> str:
    """Return the mark that says whose choice a rule is, if no source gives it. `marked` holds the `[ours]` lines."""
    # The first line gives the rule. A line of another shipped file only supports it.
    lines = [each for each in sentence.places if each.file == sentence.places[0].file or not is_shipped(each.file)]
    places = [place for place in lines if str(place) in marked]
    if any(not is_shipped(place.file) for place in places):
        return _OURS
    if places or sentence.ours:
        return _RULEKITS if has_user_rules else _OURS
    return ""


def _own_files(rules: Rules, changes: bool) -> set[str]:
    """Return the files whose rules stand out: the user's, or else the edition's. A whole game has none."""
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
    """Yield the notes on what a sheet of changes does not show: the inherited rules, and the dropped ones."""
    kept = {each.name for each in rules.statements}
    named = (binding.statement for (space, _), binding in rules.inherited.items() if space in ("clause", "role"))
    dropped = [each.text for each in named if each.name not in kept and each.kind != "drop"]
    yield "Everything else is inherited." if has_changes or dropped else "It changes no rule."
    yield from (f"No longer in force: {text}" for text in dropped)


def _legend(rules: Rules, by_heading: dict[str, list[Bullet]]) -> Iterator[str]:
    has_user_rules = _has_user_rules(rules)
    bullets = [(heading, bullet) for heading, each in by_heading.items() for bullet in each]
    if any(bullet.is_starred and heading != _OWN for heading, bullet in bullets):
        yield f"* marks {'a rule of our own' if has_user_rules else 'a rule in which this variant differs'}."
    choices = {bullet.mark for _, bullet in bullets}
    rulekits = "Rulekit's choice, where the sources are silent or unclear. It is not official."
    if _OURS in choices:
        yield f"{_OURS} marks {'a choice that we made ourselves.' if has_user_rules else rulekits}"
    if _RULEKITS in choices:
        yield f"{_RULEKITS} marks what Rulekit chose where the sources are silent. It is neither official nor ours."
    if rules.sources:
        yield f"Sources: {'; '.join(rules.sources)}."
