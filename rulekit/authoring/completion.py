"""What an editor offers and explains at a place in a variant file."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from rulekit.base.errors import Place, RulekitError
from rulekit.engine.keys import CORE_KEYS, mechanics_keys
from rulekit.language.citing import SUFFIX, shipped
from rulekit.language.expressions import FUNCTIONS
from rulekit.language.grammar import usages
from rulekit.language.inheritance import Bindings
from rulekit.language.registry import installed, known_settings
from rulekit.language.resolve import Resolver, locate
from rulekit.language.source import Source
from rulekit.language.syntax import canonical
from rulekit.language.values import Amount, Expression
from rulekit.rummy.effects import Counting, known_effects, known_events
from rulekit.rummy.meld_kinds import FIELDS

_WORD = re.compile(r'"[^"]*"|[\w.-]+')
_BRACE = re.compile(r'"[^"\n]*"(?!\s*\{)|(?:([\w.-]+)(?:(?<=\b(?i:meld)) +[\w-]+)?[\s:=]*|("[^"\n]*")\s*)?\{|\}')
_EXAMPLE, _MELD = "example.", "meld."


class Cursor:
    """What lies at and before a position."""

    def __init__(self, path: Path, unsaved: Mapping[Path, str], line: int, column: int) -> None:
        """`unsaved` holds the editor's text of this file and of any others. Lines and columns count from 0."""
        lines = [*Source(unsaved[path], "").code.split("\n"), *[""] * (line + 1)]
        self.path = path
        self._unsaved = unsaved
        self.before = lines[line][:column]
        words = _WORD.finditer(lines[line])
        self.word = next((word[0].strip('"') for word in words if word.start() <= column <= word.end()), "")
        blocks: list[str] = []
        for brace in _BRACE.finditer("\n".join([*lines[:line], self.before])):
            if brace[0].endswith("{"):
                blocks.append(f"{canonical(brace[1] or '')}." if not brace[2] else _EXAMPLE)
            elif brace[0] == "}":
                del blocks[-1:]
        self.block = "".join(blocks)

    @property
    def names_parent(self) -> bool:
        return bool(re.search(r"\bextends\s", self.before, re.I))

    def counters(self) -> dict[str, str]:
        """Those of this file and its parents, each with its statement."""
        try:
            bindings = Resolver(self._unsaved).resolve(str(self.path)).bindings
        except RulekitError:
            return {}
        keywords = [word for each in installed().values() if Counting in each.__mro__ for word in each.statements]
        statements = [each.statement for each in bindings.values() if each.statement.kind in keywords]
        return {each.parts[0].word: each.text for each in statements}

    def inherited(self) -> Bindings:
        try:
            return Resolver(self._unsaved).resolve(str(self.path)).inherited
        except RulekitError:
            return {}


def _variables() -> dict[str, str]:
    found = [each for mechanic in installed().values() for each in mechanic.variables_with((), ())]
    return {
        one.name: "; ".join(dict.fromkeys(f"{v.scope}: {v.doc}" for v in found if v.name == one.name)) for one in found
    }


def completions(cursor: Cursor) -> Iterator[tuple[str, str]]:
    line = re.split(r"[{;]", cursor.before)[-1].lstrip()
    setting = re.match(r"([\w.-]+)\s*[:=]", line)
    known = known_settings().get(cursor.block + canonical(setting[1])) if setting else None
    if cursor.block == _EXAMPLE:
        keys = {
            **CORE_KEYS,
            **mechanics_keys(),
            "expect": "legal, or illegal and a rule",
            "best": "The most tiles laid.",
            "effects": "What the triggers do, as in `score -10, skip`, or none.",
            "triggers": "The named triggers that fire.",
            "counters-after": "The counters as the turn leaves them.",
        }
        if not setting:
            yield from keys.items()
        elif line.startswith("expect"):
            yield from [("legal", ""), ("illegal", "")]
    elif cursor.block == _MELD:
        words = FIELDS.get(canonical(setting[1]), ()) if setting else FIELDS
        yield from ((word, "") for word in words)
    elif cursor.names_parent:
        yield from ((name, "a shipped variant") for name in shipped())
        yield from (
            (f'"{each.name}"', "a file") for each in cursor.path.parent.glob(f"*{SUFFIX}") if each != cursor.path
        )
    elif known and not isinstance(known[0].kind, Expression | Amount):
        yield from ((word, known[0].doc) for word in known[0].kind.words)
    elif re.match(r"(use|drop)\s", line, re.I):
        yield from ((name, "a mechanic") for name in installed())
        if line.lower().startswith("drop"):
            yield from ((name, f"a rule of `{each.name}`") for each in installed().values() for name in each.droppable)
    elif re.match(r"forbid\s+([\w-]+:\s*)?[\w-]*$", line, re.I):
        yield from ((name, "") for name in ("meld", "play", "opening", "draw", "pass"))
    elif re.match(r"on\s+([\w-]+:\s*)?[\w-]*$", line, re.I):
        yield from ((name, "an event") for name in known_events(installed().values()))
    elif re.match(r"on\s.*(\bthen\s|\bthen\s[^(]*,)\s*[\w-]*$", line, re.I):
        yield from ((verb, f"an effect, as in {each.usage}") for verb, each in known_effects().items())
    elif re.match(r"on\s.*\bthen\s[^(]*\bfor\s+\w*$", line, re.I):
        yield from [("next", "the next player"), ("others", "every other player")]
    elif re.search(r"[\s:=]", line):
        if known:
            yield from ((word, known[0].doc) for word in known[0].kind.words)
        yield from (*_variables().items(), *cursor.counters().items(), *((name, "a function") for name in FUNCTIONS))
    else:
        for name, (each, _) in known_settings().items():
            if name.startswith(cursor.block):
                yield name.removeprefix(cursor.block), f"{each.doc} It takes {each.kind}."
        if not cursor.block:
            yield from usages().items()


def explanation(cursor: Cursor) -> str | None:
    """Return what the word at the cursor means, if that is known."""
    word = canonical(cursor.word)
    on_value = re.search(r"([\w.-]+)\s*[:=][^;{]*$", cursor.before)
    names = [cursor.block + word, word, *([cursor.block + canonical(on_value[1])] if on_value else ())]
    text = cursor.counters().get(word) or _variables().get(word) or usages().get(word)
    if word in known_effects() and re.match(r"\s*on\s.*\bthen\s", cursor.before, re.I):
        text = f"An effect, as in {known_effects()[word].usage}"
    name = next((name for name in names[: 1 if text else 3] if name in known_settings()), None)
    if name:
        setting, inherited = known_settings()[name][0], cursor.inherited().get(("setting", name))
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
