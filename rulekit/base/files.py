"""Reads text files as people save them, and finds the folders of Rulekit's own files."""

import io
import os
import re
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import cast

from platformdirs import user_cache_path

from rulekit.base.errors import Place, Problem, error, warning

_ENCODINGS = (
    "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32",
    "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257",
    "cp874", "cp932", "cp949", "gb18030", "big5",
)  # fmt: skip
_AROUND_NON_ASCII = re.compile(rb"[\x01-\x19\x1c-\x7f]{0,60}(?:[\x00\x80-\xff][\x01-\x19\x1c-\x7f]{0,60})+")
_BUFFER_BYTES = 1 << 18
_LONGEST_LINE = 1 << 24
_ODD_SPACE = re.compile("[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000\f\v]")
_INVISIBLE = re.compile("[\ufeff\u200b\u2060\u200e\u200f\xad\x1a]")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LINE_END = re.compile("\r+\n?|[\x85\u2028\u2029]")


def encoding_of(data: bytes, name: str) -> str:
    """Return the likeliest encoding of the file `name`, given its bytes. Raise an error if they are not text."""
    import chardet  # it is slow to import, and the shipped files do not need it

    # Only the text around non-ASCII bytes is sampled, because a page of English keywords would outweigh a title in
    # another language. Some text must stay around them, or a single accented letter would be taken for Cyrillic.
    sample = b"".join(_AROUND_NON_ASCII.findall(data))
    encoding = chardet.detect(sample, include_encodings=_ENCODINGS, prefer_superset=True)["encoding"]
    if not encoding:
        raise error(f"{name} is not plain text", fix="save it as plain text")
    return encoding


def decode(data: bytes, name: str, problems: list[Problem] | None = None) -> str:
    """Return the text of a file. If its code page had to be guessed, a warning is added to `problems`."""
    encoding = encoding_of(data, name)
    text = data.decode(encoding, errors="replace")
    if problems is not None and not text.isascii() and not encoding.lower().startswith("utf"):
        problems.append(_guess_warning(text, name, encoding))
    return text


def _guess_warning(text: str, name: str, encoding: str) -> Problem:
    lines = enumerate(clean(text).split("\n"), 1)
    number, line = next(((number, line) for number, line in lines if not line.isascii()), (1, ""))
    message = f"this file is not UTF-8, so it is read as {encoding}, which is a guess"
    fix = "if these letters are not the ones that you typed, save the file as UTF-8"
    return warning(message, Place(name, number, 1, len(line), line), fix)


def safe(text: str) -> str:
    """Replace the control characters, so that a user's text cannot move a terminal's cursor or change its colours."""
    return _CONTROL.sub("\ufffd", text)


def clean(text: str) -> str:
    """Return text with one kind of line end, one kind of space, and no invisible characters."""
    return unicodedata.normalize("NFC", _ODD_SPACE.sub(" ", _INVISIBLE.sub("", _LINE_END.sub("\n", text))))


def read_bytes(path: Path, most: int = -1) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most)
    except OSError as failure:
        raise error(f"cannot read {path}: {failure.strerror}") from None


def lines_of(name: str) -> Iterator[str]:
    """Yield a file's cleaned lines as they arrive. The name `-` is standard input."""
    try:
        with nullcontext(cast(io.RawIOBase, sys.stdin.buffer)) if name == "-" else open(name, "rb", 0) as stream:
            file = io.BufferedReader(getattr(stream, "raw", stream), _BUFFER_BYTES)
            text = io.TextIOWrapper(file, encoding_of(file.peek(), name), errors="replace")
            while line := text.readline(_LONGEST_LINE):
                yield clean(line)
    except OSError as failure:
        raise error(f"cannot read {name}: {failure.strerror}") from None


def data_folder(name: str) -> Path:
    """Return a folder such as `variants`, which is inside the package once installed, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / name if (package / name).is_dir() else package.parent / name


def cache_folder() -> Path | None:
    """Return the folder for the compiled grammar, or None if the user has no cache folder that can be written."""
    try:
        folder = user_cache_path("rulekit", appauthor=False)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except (OSError, RuntimeError):
        return None
    return folder if os.access(folder, os.W_OK) else None
