"""A file's text as the grammar reads it, and the places in it."""

import re
from bisect import bisect_right

from rulekit.base.errors import Place
from rulekit.base.files import clean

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


class Source:
    """A file's text. Its `code` has the same length, but plain punctuation and no comments."""

    def __init__(self, text: str, file: str, first_line: int = 1) -> None:
        text = clean(text)
        self.file = file
        self._first_line = first_line
        self._lines = text.split("\n")
        self._offsets = [0, *(match.end() for match in re.finditer("\n", text))]
        self.code = _STRING_OR_COMMENT.sub(_plain, re.sub(r"(?m)^([ \t]*)//", r"\1##", text))

    def place(self, offset: int, width: int = 1) -> Place:
        row = bisect_right(self._offsets, offset) - 1
        return Place(self.file, row + self._first_line, offset - self._offsets[row] + 1, width, self._lines[row])


def _plain(match: re.Match[str]) -> str:
    """Return code with ASCII punctuation, a comment as spaces, or a string with straight quotes."""
    text = match[0]
    if match["code"]:
        return text.translate(_PLAIN)
    if text[0] == "#":
        return " " * len(text)
    closed = len(text) > 1 and text[-1] in f'"{_CURLY}{_SINGLE}'
    return f'"{text[1:-1]}"' if closed else f'"{text[1:]}'
