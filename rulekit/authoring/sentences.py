"""The sentences of a rule sheet, made from the compiled rules. They follow the order of play."""

from collections.abc import Iterable, Iterator, Mapping
from typing import cast

from rulekit.base.english import as_sentence
from rulekit.base.errors import Problem, nearest, warning
from rulekit.engine import Game, Prose, Sentence
from rulekit.engine.game import overrides
from rulekit.language.citing import is_shipped
from rulekit.language.expressions import Formula
from rulekit.language.own_settings import own_settings
from rulekit.language.resolve import COMMAND_LINE
from rulekit.language.rules import Rules
from rulekit.language.syntax import Statement
from rulekit.language.values import as_text
from rulekit.language.variables import Type
from rulekit.language.wording import Rows
from rulekit.rummy.counters import counter_declared_by

AIM, SMALL_PRINT = "The aim", "Small print"
_SETTINGS, _NOTES = "Numbers and options", "Notes"
_FIRST = (AIM, "Players", "Setting up", "The board", "A turn", "Melds", "The opening", "Jokers", "Surprises")
_LAST = ("The clock", "The end of a deal", "Scoring", "A match", _SETTINGS, _NOTES, SMALL_PRINT)


def sentences_of(game: Game) -> list[Sentence]:
    """Return the sentences in their order, each with the heading under which it stands."""
    rules = game.rules
    found = [*_in_the_authors_words(rules, _of_mechanics(game)), *_of_own_settings(rules)]
    found = [each._replace(heading=SMALL_PRINT) if each.small else each for each in found]
    other_headings = dict.fromkeys(each.heading for each in found if each.heading not in _FIRST + _LAST)
    order = [*_FIRST, *other_headings, *_LAST]

    def in_order(sentences: Iterable[Sentence]) -> list[Sentence]:
        return sorted(sentences, key=lambda each: order.index(each.heading))

    reworded = game.tileset.reworded
    sentences = []
    for sentence in in_order(_with_definitions(in_order(found))):
        rows = tuple((reworded(case), reworded(value)) for case, value in sentence.rows)
        sentences.append(sentence._replace(text=reworded(sentence.text), rows=rows))
    return sentences


def _of_mechanics(game: Game) -> Iterator[Sentence]:
    for mechanic in game.mechanics:
        if overrides(mechanic, Prose.sentences):
            for sentence in cast(Prose, mechanic).sentences(game):
                yield sentence._replace(heading=sentence.heading or mechanic.heading)


def _in_the_authors_words(rules: Rules, of_mechanics: Iterable[Sentence]) -> list[Sentence]:
    """Return the sentences with the notes among them.

    A note that is `for` a setting or a rule replaces that rule's first sentence. The small print keeps the exact rule.
    """
    sentences = list(of_mechanics)
    lines = _named_lines(rules)
    for note in (each for each in rules.statements if each.kind == "note"):
        words = as_sentence(note.words)
        if not note_subject(note):
            sentences.append(Sentence(words, (note.place,), heading=_NOTES))
            continue
        if not _is_current(note, lines, rules):
            continue
        line = lines[note_subject(note)]
        place = line.parts[0].place if counter_declared_by(line) else line.place
        its_own = [each for each in sentences if place in each.places]
        exact = next((each for each in its_own if not each.small), None)
        if not exact:
            sentences.append(Sentence(words, (note.place,), heading=_NOTES))
            continue
        sentences[sentences.index(exact)] = Sentence(words, (*exact.places, note.place), heading=exact.heading)
        if not any(each.small for each in its_own):
            sentences.append(exact._replace(small=True))
    return sentences


def _named_lines(rules: Rules) -> dict[str, Statement]:
    """Return the statements that a note can be for, by name."""
    named = ((each.name or counter_declared_by(each), each) for each in rules.statements if each.kind != "note")
    return {name: statement for name, statement in named if name}


def _is_current(note: Statement, lines: Mapping[str, Statement], rules: Rules) -> bool:
    """Return whether a note still describes its rule: no later file has changed that rule, or a name that it uses."""
    if note_subject(note) not in lines:
        return False
    names = [note_subject(note)]
    for name in names:  # the list grows until it has every name that the rule depends on
        used = set(lines[name].names()) & lines.keys()
        names += used.difference(names)
    files = {lines[name].place.file for name in names if lines[name].kind != "use"}
    if is_shipped(note.place.file):
        return all(map(is_shipped, files)) and lines[names[0]].place.file == note.place.file
    return files.isdisjoint({COMMAND_LINE, *rules.files} - {note.place.file})


def note_subject(note: Statement) -> str:
    """Return the name of the setting or rule that a note is `for`, or an empty string."""
    return note.parts[0].word if note.parts[0].kind == "note_subject" else ""


def stray_notes(rules: Rules) -> Iterator[Problem]:
    """Yield a warning for each of the file's own notes that is for no setting or rule."""
    names = list(_named_lines(rules))
    for note in rules.statements:
        if note.kind == "note" and note.place.file in rules.files and note_subject(note) not in ("", *names):
            near = nearest(note_subject(note), names)
            fix = f"did you mean `{near}`?" if near else "name a setting that a file gives, or a rule with a name"
            yield warning(f"this note is not printed, because nothing is named `{note_subject(note)}`", note.place, fix)


def _of_own_settings(rules: Rules) -> Iterator[Sentence]:
    for name, setting in own_settings(rules.statements).items():
        text = as_sentence(f"{setting.doc or name}: {as_text(rules[name])}")
        yield Sentence(text, (rules.settings[name].place,), heading=_SETTINGS)


def _with_definitions(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Yield the sentences, and after each one the definitions that it is the first to call by name.

    The author's words explain a definition well enough for a player, unless it has several cases.
    """
    explained = set[str]()

    def with_its_own(sentence: Sentence) -> Iterator[Sentence]:
        yield sentence
        for title, has_words, formula in (part for each in sentence.formulas for part in each.named_parts):
            if title in explained:
                continue
            explained.add(title)
            text, rows = _definition(title, formula)
            is_small = sentence.small or (has_words and not rows)
            heading = SMALL_PRINT if is_small else sentence.heading
            yield from with_its_own(
                Sentence(text, (formula.place,), small=is_small, rows=rows, heading=heading, formulas=(formula,))
            )

    for sentence in sentences:
        yield from with_its_own(sentence)


def _definition(title: str, formula: Formula) -> tuple[str, Rows]:
    if formula.type is Type.TRUTH:
        quoted_title = title if title.startswith('"') else f'"{title}"'
        return f"{quoted_title} means that {formula.in_words}.", ()
    text, rows = formula.stated(f"{title} is" if formula.type is Type.NUMBER else f"{title} are")
    return as_sentence(text), rows
