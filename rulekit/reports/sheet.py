"""The rule sheet, made from the compiled rules."""

import re
from collections.abc import Iterable
from typing import NamedTuple, cast

from rulekit.base.errors import as_sentence
from rulekit.engine import BaseMechanic, Game, Prose, Sentence
from rulekit.engine.game import overrides
from rulekit.language.resolve import COMMAND_LINE
from rulekit.reports import page
from rulekit.reports.text import safe, wrapped

_ORDER = ("Players", "Setting up", "Melds", "The board", "A turn", "The opening", "Jokers", "Surprises", "House rules")
_LAST = ("Scoring", "The clock", "A match")
_MARK = "[ours]"


class Sheet(NamedTuple):
    title: str
    sections: dict[str, list[str]]
    notes: list[str]

    def text(self) -> list[str]:
        lines = [self.title, "=" * min(len(self.title), 80)]
        for heading, sentences in self.sections.items():
            lines += ["", heading, *(line for each in sentences for line in wrapped(each, "    ", "  - "))]
        return [*lines, "", *(line for note in self.notes for line in wrapped(note))]

    def markdown(self) -> str:
        def plain(text: str) -> str:
            return re.sub(r"([\\`*_<>\[\]#|&~!$])", r"\\\1", safe(text))

        sections = (f"## {name}\n\n" + "\n".join(f"- {plain(s)}" for s in each) for name, each in self.sections.items())
        return "\n\n".join([f"# {plain(self.title)}", *sections, *map(plain, self.notes)]) + "\n"

    def html(self) -> str:
        sections = (page.tag("h2", heading) + page.bullets(each) for heading, each in self.sections.items())
        return page.page(self.title, [*sections, *(page.tag("p", note, "note") for note in self.notes)])


def _rank(mechanic: BaseMechanic) -> int:
    return _LAST.index(mechanic.heading) if mechanic.heading in _LAST else -1


def _sentences(game: Game, mechanic: BaseMechanic) -> Iterable[Sentence]:
    return cast(Prose, mechanic).sentences(game) if overrides(mechanic, Prose.sentences) else ()


def sheet(game: Game, changes: bool = False) -> Sheet:
    """With `changes`, only what the variant's own lines say."""
    rules = game.rules
    is_set = any(each.place.file == COMMAND_LINE for each in rules.statements)
    own = (COMMAND_LINE,) if is_set and not rules.inherited else (COMMAND_LINE, *rules.files)
    ours = {str(each.place) for each in rules.statements if each.ours}
    sections: dict[str, list[str]] = {heading: [] for heading in _ORDER}
    for mechanic in sorted(game.mechanics, key=_rank):
        for sentence in _sentences(game, mechanic):
            if not changes or any(place.file in own for place in sentence.places):
                is_ours = sentence.ours or any(str(place) in ours for place in sentence.places)
                text = f"{sentence.text} {_MARK}" if is_ours else sentence.text
                sections.setdefault(mechanic.heading, []).append(text)
    for note in (each for each in rules.statements if each.kind == "note"):
        if not changes or note.place.file in own:
            text = as_sentence(note.parts[0].word)
            sections.setdefault("Notes", []).append(f"{text} {_MARK}" if note.ours else text)
    sections = {heading: each for heading, each in sections.items() if each}
    notes = [f"Sources: {'; '.join(rules.sources)}."] if rules.sources else []
    if any(each.endswith(_MARK) for sentences in sections.values() for each in sentences):
        notes.append(f"{_MARK} marks our own choice, where the sources are silent or unclear. It is not official.")
    if changes:
        kept = {each.name for each in rules.statements}
        named = (binding.statement for (space, _), binding in rules.inherited.items() if space in ("clause", "role"))
        dropped = [each.text for each in named if each.name not in kept and each.kind != "drop"]
        notes = [f"No longer in force: {text}" for text in dropped] + notes
        notes.insert(0, "Everything else is inherited." if sections or dropped else "It changes no rule.")
    return Sheet(rules.title if rules.title == rules.name else f"{rules.name}: {rules.title}", sections, notes)
