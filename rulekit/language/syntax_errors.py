"""Explains in plain words why a statement does not parse."""

import re

from rulekit.base.english import listed
from rulekit.base.errors import Place, Problem, nearest
from rulekit.language.grammar import parser, usages
from rulekit.language.registry import known_settings
from rulekit.language.source import Source
from rulekit.language.syntax import canonical

_WORD = re.compile(r'[\w.-]+|"[^"\n]*"?|[&|]+|\S')
_MEANINGS = {
    "NAME": "a name",
    "NUMBER": "a number",
    "STRING": "text in double quotes",
    "_IS": "`:`",
    "_END": "the end of the line",
    "_COMMA": "the end of the line",
    "SEMICOLON": "the end of the line",
}
_OPERATORS = {"COMPARES", "PLUS", "MINUS", "TIMES", "AND", "OR", "OURS", "_TO", "LPAR", "LSQB"}
_SPELLINGS = {
    "&&": "write `and`",
    "&": "write `and`",
    "||": "write `or`",
    "|": "write `or`",
    "!": "write `not`",
    "}": "no block is open here: remove it",
}


def explain(source: Source, begin: int, at: int, expected: set[str], in_block: bool) -> Problem:
    """Return the error for the line that starts at the offset `begin` and fails at the offset `at`.

    `expected` holds the names of the terminals that the grammar accepts there.
    """
    code = source.code
    before = code[begin:at]
    match = _WORD.match(code, at)
    found = match[0] if match else ""
    place = source.place(at, len(found) or 1)
    first = _WORD.search(code, begin)
    keyword = canonical(first[0]) if first else ""
    if "EXAMPLE_KEY" in expected and "EXAMPLE_TEXT" not in expected:
        return Problem("this line of the example has no key", place, "write it as in `rack: r1 r2 r3`")
    if "EXAMPLE_TEXT" in expected:
        return Problem(f"an example cannot hold `{found}`", place, "remove it, or close the example before it")
    if found.startswith('"') and (len(found) == 1 or not found.endswith('"')):
        return Problem("this text has no closing quote", place, 'add `"` at its end')
    if first and re.fullmatch(r"[\w.-]+\s*", before) and keyword not in usages():
        place = source.place(first.start(), len(keyword))
        return _bad_start(first[0], found, code[at:].split("\n")[0], place, in_block)
    if first and before.strip().lower() == keyword:
        dotted = _dotted_setting(keyword, found)
        if dotted:
            return _space_in_name(dotted, source.place(first.start(), len(keyword)))
    if not found and before.count("(") > before.count(")"):
        opened = source.place(begin + _last_open(before))
        return Problem("this `(` is never closed", opened, "add `)`")
    fix = _fix_for(keyword, before, found, code[at + 1 : at + 2])
    wanted = _wanted(expected) if before.strip(" \t;") else "a setting or a statement"
    seen = f"found `{found[:40]}`" if found else "the line ends"
    return Problem(f"expected {wanted}, but {seen}", place, fix or "a setting is written as in `deal: 14`")


def _dotted_setting(first: str, second: str) -> str | None:
    """Return the setting that two words would name if they had a dot between them."""
    return nearest(f"{first}.{canonical(second)}", known_settings(), 0.9)


def _space_in_name(setting: str, place: Place) -> Problem:
    return Problem("a setting's name cannot contain spaces", place, f"write `{setting}`")


def _bad_start(word: str, found: str, rest_of_line: str, place: Place, in_block: bool) -> Problem:
    """Return the error for a line whose first `word` is not a keyword, and is followed by `found`, not by a colon."""
    name = canonical(word)
    if name not in known_settings():
        if near := nearest(name, usages()):
            return Problem(f"no statement begins with `{word}`", place, f"did you mean `{near}`?")
        if dotted := _dotted_setting(name, found):
            return _space_in_name(dotted, place)
    looks_like_setting = nearest(name, known_settings()) or "." in name or in_block
    if not looks_like_setting:
        fix = f"a line is a setting, as in `deal: 14`, or begins with {listed(usages())}"
        return Problem(f"no statement begins with `{word[:40]}`", place, fix)
    value = rest_of_line.strip()[:40] or "VALUE"
    return Problem(f"`{word[:40]}` needs a colon and a value", place, f"write `{word[:40]}: {value}`")


def _fix_for(keyword: str, before: str, found: str, next_character: str) -> str:
    """Return the fix for a line that fails at `found`, after the text `before`. It is empty if none is known."""
    is_inside_number = before[-1:].isdigit() and re.match(r"[.,][0-9]", found + next_character)
    if is_inside_number:
        fix = "write a whole number, in digits alone"
        if "*" in before:
            fix += ", as in `* 3 / 2` to multiply by 1.5"
        return fix
    if found in ("<", ">") and before.endswith("="):
        return f"write `{found}=`"
    if found[:1] in ("<", ">") and re.search("[<>]", before):
        return "compare two things at a time, and join the comparisons with `and`"
    if found == "/":
        return "a comment begins with `#`, and `/` alone divides"
    if found.lower() == "in":
        return "compare with each value, as in `t.number = 1 or t.number = 13`"
    if not found and len(re.findall(r"(?i)\bif\b", before)) > len(re.findall(r"(?i)\belse\b", before)):
        return "an `if` gives a value either way: write `if ... then ... else ...`"
    if found in _SPELLINGS:
        return _SPELLINGS[found]
    if keyword in known_settings() and keyword not in usages():
        return f"`{keyword}` takes {known_settings()[keyword][0].kind}"
    if not found and any(name.startswith(f"{keyword}.") for name in known_settings()):
        return f"a block is in braces: write `{keyword} {{` here, and `}}` after its last line"
    if keyword in usages():
        return f"write it as in `{usages()[keyword]}`"
    return ""


def _last_open(text: str) -> int:
    """Return the offset of the last `(` that is not closed."""
    opened: list[int] = []
    for at, char in enumerate(text):
        if char == "(":
            opened.append(at)
        elif char == ")" and opened:
            opened.pop()
    return opened[-1]


def _wanted(names: set[str]) -> str:
    """Return in words what the grammar expects, given the names of its terminals."""
    if "NUMBER" in names and "LPAR" in names:
        return "a value"
    raw = {terminal.name: (terminal.pattern.raw or "").strip('"') for terminal in parser().terminals}
    if "NAME" in names and "TIMES" in names:
        names = names - {"NAME", "STRING", "COMMA"}
    spelt = {_MEANINGS.get(name) or f"`{raw[name]}`" for name in names - _OPERATORS}
    return listed(sorted(spelt)) or "an operator"
