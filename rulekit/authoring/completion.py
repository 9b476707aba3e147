"""What an editor offers and explains at a place in a variant file."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from rulekit.base.errors import Place, RulekitError
from rulekit.engine.keys import CORE_KEYS, mechanics_keys
from rulekit.language.citing import SUFFIX, shipped
from rulekit.language.expressions import FUNCTIONS
from rulekit.language.grammar import usages
from rulekit.language.inheritance import Bindings
from rulekit.language.registry import installed, known_settings
from rulekit.language.resolve import MayRead, Resolver, locate
from rulekit.language.source import Source
from rulekit.language.syntax import Statement, canonical
from rulekit.language.values import Amount, Expression
from rulekit.rummy.aims import AIMS
from rulekit.rummy.effects import known_effects, known_events
from rulekit.rummy.meld_kinds import FIELDS

_WORD = re.compile(r'"[^"]*"|[\w.-]+')
# It matches `{` with the name or title before it, `}`, or a string, whose braces do not count.
_BRACE = re.compile(r'"[^"\n]*"(?!\s*\{)|(?:([\w.-]+)(?:(?<=\b(?i:meld)) +[\w-]+)?[\s:=]*|("[^"\n]*")\s*)?\{|\}')
_IN_EXPRESSIONS = ("counter", "shared", "match", "own_setting", "define")  # the statements that declare such a name
_EFFECTS = r"(?:on|action)\s.*\bthen\s"
_EXAMPLE, _MELD = "example.", "meld."

# Each of these matches a statement from its start up to the cursor.
_AFTER_USE_OR_DROP = re.compile(r"(use|drop)\s", re.I)
_AT_WHAT_IS_FORBIDDEN = re.compile(r"forbid\s+([\w-]+:\s*)?[\w-]*$", re.I)
_AT_AN_EVENT = re.compile(r"on\s+([\w-]+:\s*)?[\w-]*$", re.I)
_AT_AN_EFFECT = re.compile(rf"{_EFFECTS}([^(]*,)?\s*[\w-]*$", re.I)
_AT_WHO_IS_AFFECTED = re.compile(rf"{_EFFECTS}([^(]*\bfor|.*\bgive\s+\S+\s+to)\s+\w*$", re.I)
_AFTER_SHARED_OR_MATCH = re.compile(r"(shared|match)\s+((shared|match)\s+)?\w*$", re.I)
_AFTER_A_COUNTERS_NAME = re.compile(r"(shared\s+|match\s+)*counter\s+[\w-]+\s+\w*$", re.I)

# The keys with which an example says what it expects.
_EXPECTATIONS = {
    "expect": "The verdict: `legal`, or `illegal` and the rule that refuses the turn.",
    "best": "How many tiles the best play lays.",
    "effects": "What the triggers do, as in `score -10, skip`, or none.",
    "triggers": "The named triggers that fire.",
    "counters-after": "The values of the counters after the turn.",
}


def _open_blocks(text: str) -> str:
    """Return the blocks that are still open at the end of a text, as a prefix such as `joker.`."""
    blocks: list[str] = []
    for brace in _BRACE.finditer(text):
        if brace[0].endswith("{"):
            name, title = brace.groups()
            blocks.append(_EXAMPLE if title else f"{canonical(name or '')}.")
        elif brace[0] == "}" and blocks:
            blocks.pop()
    return "".join(blocks)


class Cursor:
    """A place in a file that is being edited: the word there, the text before it, and the block around it."""

    def __init__(
        self, path: Path, unsaved: Mapping[Path, str], line: int, column: int, may_read: MayRead | None = None
    ) -> None:
        """Read the place at a line and a column, both from 0. `unsaved` holds the editor's text of each open file."""
        lines = Source(unsaved[path], "").code.split("\n")
        lines += [""] * (line + 1)  # the cursor may be below the last line
        self.path = path
        self._unsaved = unsaved
        self._may_read = may_read
        self.before = lines[line][:column]
        words = _WORD.finditer(lines[line])
        self.word = next((word[0].strip('"') for word in words if word.start() <= column <= word.end()), "")
        self.block = _open_blocks("\n".join([*lines[:line], self.before]))

    @property
    def names_parent(self) -> bool:
        return bool(re.search(r"\bextends\s", self.before, re.I))

    def _statements(self) -> list[Statement]:
        """Return the statements of this file and its parents, as far as they can be read."""
        try:
            bindings = Resolver(self._unsaved, self._may_read).resolve(str(self.path)).bindings
        except RulekitError:
            return []
        return [each.statement for each in bindings.values() if each.value is not None]

    def own_names(self, *kinds: str) -> dict[str, str]:
        """Return the names that some kinds of statement declare, each with its statement."""
        declaring = [each for each in self._statements() if each.kind in kinds]
        return {each.name or each.parts[0].word: each.text for each in declaring}

    def inherited(self) -> Bindings:
        try:
            return Resolver(self._unsaved, self._may_read).resolve(str(self.path)).inherited
        except RulekitError:
            return {}


def _variables() -> dict[str, str]:
    """Return each variable's name, with its meaning in each scope."""
    meanings: dict[str, list[str]] = {}
    for mechanic in installed().values():
        for variable in mechanic.variables_with((), ()):
            meanings.setdefault(variable.name, []).append(f"{variable.scope}: {variable.doc}")
    return {name: "; ".join(dict.fromkeys(texts)) for name, texts in meanings.items()}


def completions(cursor: Cursor) -> Iterator[tuple[str, str]]:
    """Yield each word that could be typed at the cursor, with a short description."""
    line = re.split(r"[{;]", cursor.before)[-1].lstrip()
    name_and_colon = re.match(r"([\w.-]+)\s*[:=]", line)
    key = canonical(name_and_colon[1]) if name_and_colon else None  # the name whose value is being typed
    setting = None
    if key is not None and cursor.block + key in known_settings():
        setting, _ = known_settings()[cursor.block + key]

    if cursor.block == _EXAMPLE:
        if key is None:
            yield from {**CORE_KEYS, **mechanics_keys(), **_EXPECTATIONS}.items()
        elif line.startswith("expect"):
            yield from _described(["legal", "illegal"], "")
    elif cursor.block == _MELD:
        yield from _described(FIELDS if key is None else FIELDS.get(key, ()), "")
    elif cursor.names_parent:
        yield from _described(shipped(), "a shipped variant")
        files = [each for each in cursor.path.parent.glob(f"*{SUFFIX}") if each != cursor.path]
        yield from _described([f'"{each.name}"' for each in files], "a file")
    elif setting and not isinstance(setting.kind, Expression | Amount):
        yield from _described(setting.kind.words, setting.doc)
    elif _AFTER_USE_OR_DROP.match(line):
        yield from _described(installed(), "a mechanic")
        if line.lower().startswith("drop"):
            for mechanic in installed().values():
                yield from _described(mechanic.droppable, f"a rule of `{mechanic.name}`")
    elif _AT_WHAT_IS_FORBIDDEN.match(line):
        yield from _described(["meld", "play", "opening", "draw", "pass"], "")
        yield from cursor.own_names("action").items()
    elif _AT_AN_EVENT.match(line):
        yield from _described(known_events(installed().values()), "an event")
        yield from cursor.own_names("action").items()
    elif _AT_AN_EFFECT.match(line):
        yield from ((verb, f"an effect, as in {each.usage}") for verb, each in known_effects().items())
    elif _AT_WHO_IS_AFFECTED.match(line):
        yield from AIMS.items()
    elif _AFTER_SHARED_OR_MATCH.match(line):
        unused = [word for word in ("counter", "match", "shared") if word not in line.lower().split()]
        yield from ((word, usages()[word]) for word in unused)
    elif _AFTER_A_COUNTERS_NAME.match(line):
        yield "starts at", "the counter's first value"
    elif re.search(r"[\s:=]", line):  # anywhere else after a statement's first word, an expression may follow
        if setting:
            yield from _described(setting.kind.words, setting.doc)
        yield from _variables().items()
        yield from cursor.own_names(*_IN_EXPRESSIONS).items()
        yield from _described(FUNCTIONS, "a function")
    else:
        yield from _first_words(cursor)


def _described(words: Iterable[str], description: str) -> list[tuple[str, str]]:
    return [(word, description) for word in words]


def _first_words(cursor: Cursor) -> Iterator[tuple[str, str]]:
    """Yield the words that can begin a statement in the cursor's block."""
    for name, (setting, _) in known_settings().items():
        if name.startswith(cursor.block):
            yield name.removeprefix(cursor.block), f"{setting.doc} It takes {setting.kind}."
    if not cursor.block:
        yield from usages().items()
        yield from cursor.own_names("own_setting").items()


def explanation(cursor: Cursor) -> str | None:
    """Return what the word at the cursor means, if that is known."""
    word = canonical(cursor.word)
    text = cursor.own_names(*_IN_EXPRESSIONS, "action").get(word) or _variables().get(word) or usages().get(word)
    if word in known_effects() and re.match(rf"\s*{_EFFECTS}", cursor.before, re.I):
        text = f"An effect, as in {known_effects()[word].usage}"
    names = [cursor.block + word]
    if not text:
        names.append(word)
        if on_value := re.search(r"([\w.-]+)\s*[:=][^;{]*$", cursor.before):
            names.append(cursor.block + canonical(on_value[1]))
    name = next((name for name in names if name in known_settings()), None)
    if name:
        setting = known_settings()[name][0]
        inherited = cursor.inherited().get(("setting", name))
        text = f"{name}: {setting.doc}\n\nIt takes {setting.kind}."
        if inherited:
            text += f"\n\nInherited: {inherited.statement.parts[0]}, from {inherited.statement.place}."
    return text


def origin(cursor: Cursor) -> Place | None:
    """Return the file of the parent at the cursor, or the line that the setting or rule at the cursor overrides."""
    if cursor.names_parent:
        try:
            return Place(str(locate(cursor.word, cursor.path.parent)), 1)
        except RulekitError:
            return None
    name = cursor.block + canonical(cursor.word)
    return next((each.statement.place for each in cursor.inherited().values() if each.statement.name == name), None)
