"""Says in a person's words why a statement does not parse."""

import re

from lark import UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from rulekit.base.errors import Problem, listed, nearest
from rulekit.language.grammar import parser, usages
from rulekit.language.registry import known_settings
from rulekit.language.scanner import Source
from rulekit.language.syntax import canonical

_WORD = re.compile(r'[\w.-]+|"[^"\n]*"?|[&|]+|\S')
_MEANINGS = {
    "NAME": "a name",
    "NUMBER": "a number",
    "STRING": "text in double quotes",
    "FIELDS": "`{`",
    "_IS": "`:`",
    "_END": "the end of the line",
    "$END": "the end of the line",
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


def offset_of(failure: UnexpectedInput, text: str) -> int:
    at_end = isinstance(failure, UnexpectedToken) and failure.token.type == "$END"
    return len(text.rstrip()) if at_end else failure.pos_in_stream or 0


def explain(failure: UnexpectedInput, text: str, begin: int, source: Source) -> Problem:
    at = offset_of(failure, text)
    line_begins = text.rfind("\n", 0, at) + 1
    before = text[line_begins:at]
    match = _WORD.match(text, at)
    found = match[0] if match else ""
    place = source.place(min(begin + at, len(source.code)), len(found) or 1)
    first = next(_WORD.finditer(text, line_begins), None)
    keyword = canonical(first[0]) if first else ""
    if found.startswith('"') and (len(found) == 1 or not found.endswith('"')):
        return Problem("this text has no closing quote", place, 'add `"` at its end')
    if first and before.split() == [first[0]] and keyword not in usages():
        place = source.place(begin + first.start(), len(keyword))
        if keyword not in known_settings() and (near := nearest(keyword, usages())):
            return Problem(f"no statement begins with `{first[0]}`", place, f"did you mean `{near}`?")
        if keyword not in known_settings() and (
            dotted := nearest(f"{keyword}.{canonical(found)}", known_settings(), 0.9)
        ):
            return Problem("a setting's name has no spaces", place, f"write `{dotted}`")
        if not nearest(keyword, known_settings()) and "." not in keyword and "{" not in text[:at]:
            fix = f"a line is a setting, as in `deal: 14`, or begins with {listed(usages())}"
            return Problem(f"no statement begins with `{first[0][:40]}`", place, fix)
        value = text[at:].split("\n")[0].strip()[:40] or "VALUE"
        return Problem(f"`{first[0][:40]}` needs a colon and a value", place, f"write `{first[0][:40]}: {value}`")
    if not found and before.count("(") > before.count(")"):
        opened = source.place(begin + line_begins + before.rindex("(", 0, _last_open(before) + 1))
        return Problem("this `(` is never closed", opened, "add `)`")
    fix = _SPELLINGS.get(found) or (f"write it as in `{usages()[keyword]}`" if keyword in usages() else "")
    if re.match(r"[.,][0-9]", found + text[at + 1 : at + 2]) and before[-1:].isdigit():
        fix = "write a whole number, in digits alone" + ", as in `* 3 / 2` for a half more" * ("*" in before)
    elif found in ("<", ">") and before.endswith("="):
        fix = f"write `{found}=`"
    elif found[:1] in ("<", ">") and re.search("[<>]", before):
        fix = "compare two things at a time, and join the comparisons with `and`"
    elif found == "/":
        fix = "a comment begins with `#`, and `/` alone divides"
    elif found.lower() == "in":
        fix = "compare with each value, as in `t.number = 1 or t.number = 13`"
    elif not found and len(re.findall(r"(?i)\bif\b", before)) > len(re.findall(r"(?i)\belse\b", before)):
        fix = "an `if` gives a value either way: write `if ... then ... else ...`"
    elif keyword in known_settings() and not fix:
        fix = f"`{keyword}` takes {known_settings()[keyword][0].kind}"
    elif not found and any(name.startswith(f"{keyword}.") for name in known_settings()):
        fix = f"a block is in braces: write `{keyword} {{` here, and `}}` after its last line"
    wanted = _wanted(failure) if before.strip() else "a setting or a statement"
    seen = f"found `{found[:40]}`" if found else "the line ends"
    return Problem(f"expected {wanted}, but {seen}", place, fix or "a setting is written as in `deal: 14`")


def _last_open(text: str) -> int:
    opened: list[int] = []
    for at, char in enumerate(text):
        if char == "(":
            opened.append(at)
        elif char == ")" and opened:
            opened.pop()
    return opened[-1]


def _wanted(failure: UnexpectedInput) -> str:
    assert isinstance(failure, UnexpectedToken | UnexpectedCharacters)
    names = set(failure.interactive_parser.accepts())
    if "NUMBER" in names and "LPAR" in names:
        return "a value"
    raw = {terminal.name: terminal.pattern.raw or "" for terminal in parser().terminals}
    if "NAME" in names and "TIMES" in names:
        names -= {"NAME", "STRING", "COMMA"}
    spelt = {_MEANINGS.get(name) or f"`{raw[name].strip(chr(34))}`" for name in names - _OPERATORS}
    return listed(sorted(spelt)) or "an operator"
