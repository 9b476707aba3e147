"""The rule sheet as a document, with the marks that say whose rule each sentence is."""

from collections.abc import Iterator, Sequence

from rulekit.authoring.example_cards import example_cards
from rulekit.authoring.sentences import AIM, SMALL_PRINT, sentences_of
from rulekit.base.english import listed
from rulekit.documents.tree import Bullet, Bullets, Document, Notes, OnPage, Section, TwoColumns
from rulekit.engine import Game, Sentence
from rulekit.language.citing import is_shipped
from rulekit.language.resolve import COMMAND_LINE
from rulekit.language.rules import Rules
from rulekit.language.syntax import Example
from rulekit.rummy.counters import counter_declared_by

_CHANGES = "What is different"
_OURS, _RULEKITS = "[ours]", "[Rulekit's choice]"


def sheet(game: Game, changes: bool = False, examples: Sequence[Example] = ()) -> Document:
    """Return the rule sheet. With `changes`, it has only what the variant's own lines say.

    The `examples` appear as cards when the sheet is rendered as a page.
    """
    rules = game.rules
    by_heading = _bullets_by_heading(game, changes)
    sections = {heading: _section(heading, bullets) for heading, bullets in by_heading.items()}
    first = [sections.pop(heading) for heading in (AIM, _CHANGES) if heading in sections]
    last = [sections.pop(SMALL_PRINT)] if SMALL_PRINT in sections else []
    cards = OnPage(lambda: example_cards(game, examples))
    notes = list(_left_out(rules, bool(by_heading))) if changes else []
    notes += _legend(rules, by_heading)
    ends_with_name = rules.title == rules.name or rules.title.lower().endswith(f": {rules.name}")
    title = rules.title if ends_with_name else f"{rules.name}: {rules.title}"
    return Document(title, [*first, TwoColumns(list(sections.values())), cards, *last, Notes(notes)])


def sheet_as_json(game: Game, changes: bool) -> dict[str, list[str]]:
    """Return the sentences of the rule sheet, by their headings."""

    def whole(bullet: Bullet) -> str:
        rows = "; ".join(f"{case}: {value}" for case, value in bullet.rows)
        if rows:
            rows += "."
        return " ".join(part for part in (bullet.text, rows, bullet.mark) if part)

    return {heading: list(map(whole, bullets)) for heading, bullets in _bullets_by_heading(game, changes).items()}


def _section(heading: str, bullets: list[Bullet]) -> Section:
    if heading == SMALL_PRINT:
        return Section(heading, [Notes(["These details are for referees and simulations."]), Bullets(bullets)], "small")
    return Section(heading, [Bullets(bullets)], "own" if heading == _CHANGES else "")


def _bullets_by_heading(game: Game, changes: bool) -> dict[str, list[Bullet]]:
    rules = game.rules
    own_files = _own_files(rules, changes)
    has_user_rules = _has_user_rules(rules)
    marked = {str(each.place) for each in rules.statements if each.ours}
    found: dict[str, list[Bullet]] = {}
    for sentence in sentences_of(game):
        is_own = any(place.file in own_files for place in sentence.places)
        if changes and not is_own:
            continue
        mark = _mark(sentence, marked, has_user_rules)
        bullet = Bullet(sentence.text, mark, sentence.tiles, sentence.rows, is_starred=is_own and not changes)
        found.setdefault(sentence.heading, []).append(bullet)

    summary = _summary(rules, found) if has_user_rules else ""
    if summary:
        found[_CHANGES] = [Bullet(summary)]
    order = [AIM, _CHANGES, *found]
    return {heading: found[heading] for heading in dict.fromkeys(order) if heading in found}


def _summary(rules: Rules, by_heading: dict[str, list[Bullet]]) -> str:
    """Return a few words on where a user's variant differs from the shipped rules that it builds on."""
    with_own_rules = [heading for heading, bullets in by_heading.items() if any(each.is_starred for each in bullets)]
    headings = [f'"{heading}"' for heading in with_own_rules if heading != SMALL_PRINT]
    if not headings:
        return ""
    where = f"Our own rules are marked * under {listed(headings, 'and')}."
    additions = list(_additions(rules))
    added = f"This game adds {listed(additions, 'and')}. " if additions else ""
    return f"{added}{where} If one of them disagrees with another rule, follow ours."


def _additions(rules: Rules) -> Iterator[str]:
    """Yield a few words for each counter, action and kind of meld that a user's file declares."""
    for statement in rules.statements:
        if is_shipped(statement.place.file):
            continue
        if counter := counter_declared_by(statement):
            yield f'a count of "{counter}"'
        elif statement.kind in ("action", "meld"):
            yield f'the {statement.kind} "{statement.name}"'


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
    """Return the files whose rules the sheet singles out: the user's files, or else the shipped variant's own.

    If a variant extends nothing, all its rules are its own, so the full sheet singles out only those from `--set`.
    """
    files = {each.place.file for each in rules.statements}
    users = {file for file in files if not is_shipped(file)}
    if not changes and users and users != files:
        return users
    if rules.inherited or (changes and COMMAND_LINE not in files):
        return {COMMAND_LINE, *rules.files}
    return {COMMAND_LINE}


def _left_out(rules: Rules, has_changes: bool) -> Iterator[str]:
    """Yield the notes on what a sheet of changes does not show: the inherited rules, and the dropped ones."""
    kept = {each.name for each in rules.statements}
    named = (binding.statement for (space, _), binding in rules.inherited.items() if space in ("clause", "role"))
    dropped = [each.text for each in named if each.name not in kept and each.kind != "drop"]
    yield (
        "All other rules are those of the game that this one builds on."
        if has_changes or dropped
        else "It changes no rule."
    )
    yield from (f"No longer in force: {text}" for text in dropped)


def _legend(rules: Rules, by_heading: dict[str, list[Bullet]]) -> Iterator[str]:
    has_user_rules = _has_user_rules(rules)
    bullets = [bullet for each in by_heading.values() for bullet in each]
    if any(bullet.is_starred for bullet in bullets) and _CHANGES not in by_heading:
        yield f"* marks {'a rule of our own' if has_user_rules else 'a rule in which this variant differs'}."
    choices = {bullet.mark for bullet in bullets}
    rulekits = "an unofficial rule that Rulekit chose because the sources are silent or unclear."
    if _OURS in choices:
        yield f"{_OURS} marks {'a choice that we made ourselves.' if has_user_rules else rulekits}"
    if _RULEKITS in choices:
        yield f"{_RULEKITS} marks a rule that Rulekit chose because the published rules do not cover the case."
    if rules.sources:
        yield f"Sources: {'; '.join(rules.sources)}."
