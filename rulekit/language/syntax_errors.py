"""Says in a person's words why a statement does not parse."""

import re

from rulekit.base.errors import Problem, listed, nearest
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
    """Why the line at `begin` cannot go on as it does at `at`, where the grammar takes the terminals `expected`."""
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
        if keyword not in known_settings() and (near := nearest(keyword, usages())):
            return Problem(f"no statement begins with `{first[0]}`", place, f"did you mean `{near}`?")
        if keyword not in known_settings() and (
            dotted := nearest(f"{keyword}.{canonical(found)}", known_settings(), 0.9)
        ):
            return Problem("a setting's name has no spaces", place, f"write `{dotted}`")
        if not nearest(keyword, known_settings()) and "." not in keyword and not in_block:
            fix = f"a line is a setting, as in `deal: 14`, or begins with {listed(usages())}"
            return Problem(f"no statement begins with `{first[0][:40]}`", place, fix)
        value = code[at:].split("\n")[0].strip()[:40] or "VALUE"
        return Problem(f"`{first[0][:40]}` needs a colon and a value", place, f"write `{first[0][:40]}: {value}`")
    if not found and before.count("(") > before.count(")"):
        opened = source.place(begin + _last_open(before))
        return Problem("this `(` is never closed", opened, "add `)`")
    fix = _SPELLINGS.get(found) or (f"write it as in `{usages()[keyword]}`" if keyword in usages() else "")
    if re.match(r"[.,][0-9]", found + code[at + 1 : at + 2]) and before[-1:].isdigit():
        fix = "write a whole number, in digits alone"
        if "*" in before:
            fix += ", as in `* 3 / 2` for a half more"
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
    wanted = _wanted(expected) if before.strip(" \t;") else "a setting or a statement"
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


def _wanted(names: set[str]) -> str:
    if "NUMBER" in names and "LPAR" in names:
        return "a value"
    raw = {terminal.name: terminal.pattern.raw or "" for terminal in parser().terminals}
    if "NAME" in names and "TIMES" in names:
        names = names - {"NAME", "STRING", "COMMA"}
    spelt = {_MEANINGS.get(name) or f"`{raw[name].strip(chr(34))}`" for name in names - _OPERATORS}
    return listed(sorted(spelt)) or "an operator"
