"""Cuts a file into statements, so that a mistake in one does not hide the mistakes in the next."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator

from rulekit.base.errors import Place, Problem
from rulekit.base.files import clean

JOINED = "\v"

_CURLY = "\u201c\u201d\u201e\u201f\xab\xbb\uff02\u300c\u300d"
_SINGLE = "'\u2018\u2019"
_STRING_OR_COMMENT = re.compile(
    rf'"(?:[^"\\\n]|\\.)*"|["{_CURLY}][^"\n#]*["{_CURLY}]|(?<!\w)[{_SINGLE}][^"\n#]{{0,500}}?[{_SINGLE}](?!\w)'
    rf'|[{_CURLY}][^"\n{_CURLY}]*[{_CURLY}]|["{_CURLY}].*|#.*|(?P<code>[^"#{_CURLY}{_SINGLE}]+)'
)
_PLAIN = str.maketrans(
    "\u2010\u2011\u2012\u2013\u2014\u2212\uff1a\uff0c\uff1b\uff1d\uff08\uff09\uff5b\uff5d\uff1c\uff1e\u3001",
    "------:,;=(){}<>,",
)
_STRUCTURE = re.compile(r'"(?:[^"\\\n]|\\.)*"?|[{}()]|\n\s*')
_LEAVES_OPEN = re.compile(r"(?:[-+*/%<>=:,]|\b(?:and|or|not|if|then|else|when|extends))$", re.I)
_GOES_ON = re.compile(r'[+*/%<>"{)]|- |(?:and|or|then|else|when|for|where)\b(?!\s*[:=])', re.I)
_SETTING = re.compile(r"\}|[\w.-]+[ \t]*(?:[:{]|(?P<equals>=))|\Z")


class Source:
    """A file's text. `code` is the same length, with plain punctuation and no comments."""

    def __init__(self, text: str, file: str, first_line: int = 1) -> None:
        text = clean(text)
        self.file, self._first_line, self._lines = file, first_line, text.split("\n")
        self._offsets = [0, *(match.end() for match in re.finditer("\n", text))]
        self.code = _STRING_OR_COMMENT.sub(_plain, re.sub(r"(?m)^([ \t]*)//", r"\1##", text))

    def place(self, offset: int, width: int = 1) -> Place:
        row = bisect_right(self._offsets, offset) - 1
        return Place(self.file, row + self._first_line, offset - self._offsets[row] + 1, width, self._lines[row])


def _plain(match: re.Match[str]) -> str:
    text = match[0]
    if match["code"]:
        return text.translate(_PLAIN)
    if text[0] == "#":
        return " " * len(text)
    closed = len(text) > 1 and text[-1] in f'"{_CURLY}{_SINGLE}'
    return f'"{text[1:-1]}"' if closed else f'"{text[1:]}'


def statements(source: Source, keywords: Collection[str], problems: list[Problem]) -> Iterator[tuple[int, str]]:
    """Each statement's offset and text, with its braces balanced and its own line ends joined."""
    code = source.code
    defined = re.findall(r"(?m)^\s*define\s+([\w-]+)", code.lower())  # a keyword may be younger than such a name
    words = "|".join(word for word in keywords if word not in defined)
    keyword = re.compile(rf"(?:{words})(?![\w.-])(?!\s*[:={{])", re.I)
    begin = done = brackets = 0
    pieces: list[str] = []
    braces: list[int] = []
    for match in _STRUCTURE.finditer(code + "\n"):
        mark, at, end = match[0], match.start(), min(match.end(), len(code))
        if mark == "{":
            braces.append(at)
        elif mark == "}" and braces:
            braces.pop()
        elif mark in "()":
            brackets += 1 if mark == "(" else -1
        elif mark[0] == "\n":
            is_next = end == len(code) or keyword.match(code, end)
            if not is_next and _continues(code[done:at].rstrip()[-9:], code, end, brackets):
                pieces += [code[done:at], JOINED * len(mark)]
            elif braces and not is_next:
                pieces.append(code[done:end])
                brackets = 0
            else:
                fix = "add `}` after the block's last line"
                problems += [Problem("this `{` is never closed", source.place(brace), fix) for brace in braces[:3]]
                yield begin, "".join(pieces) + code[done:at] + "\n}" * len(braces)
                begin, brackets, pieces, braces = end, 0, [], []
            done = end


def _continues(before: str, code: str, following: int, brackets: int) -> bool:
    setting = _SETTING.match(code, following)
    if setting and (not setting["equals"] or before.endswith((":", "=", ","))):
        return False
    return bool(brackets > 0 or _LEAVES_OPEN.search(before) or _GOES_ON.match(code, following))
