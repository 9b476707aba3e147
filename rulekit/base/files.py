"""Text files as people save them."""

import io
import os
import re
import shutil
import sys
import tempfile
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TextIO, cast

from platformdirs import user_cache_path

from rulekit.base.errors import error, listed

_ENCODINGS = (
    "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32",
    "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257",
    "cp874", "cp932", "cp949", "gb18030", "big5",
)  # fmt: skip
_AROUND_NON_ASCII = re.compile(rb"[\x01-\x19\x1c-\x7f]{0,20}(?:[\x00\x80-\xff][\x01-\x19\x1c-\x7f]{0,20})+")
UTF8_FIX = "use a UTF-8 locale, as with LC_ALL=C.UTF-8, or a name in plain ASCII"
_HEAD = 1 << 18
_LONGEST_LINE = 1 << 24
_ODD_SPACE = re.compile("[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000\f\v]")
_INVISIBLE = re.compile("[\ufeff\u200b\u2060\u200e\u200f\xad\x1a]")
_LINE_END = re.compile("\r+\n?|[\x85\u2028\u2029]")


def encoding_of(data: bytes, name: str) -> str:
    import chardet  # it is slow to import, and the shipped files do without it

    # A title in another language would be outweighed by a page of English keywords.
    sample = b"".join(_AROUND_NON_ASCII.findall(data))
    encoding = chardet.detect(sample, include_encodings=_ENCODINGS, prefer_superset=True)["encoding"]
    if not encoding:
        raise error(f"{name} is not plain text", fix="save it as plain text")
    return encoding


def decode(data: bytes, name: str) -> str:
    return data.decode(encoding_of(data, name), errors="replace")


def clean(text: str) -> str:
    """One kind of line end and of space, and nothing invisible."""
    return unicodedata.normalize("NFC", _ODD_SPACE.sub(" ", _INVISIBLE.sub("", _LINE_END.sub("\n", text))))


def read_bytes(path: Path, most: int = -1) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most)
    except OSError as failure:
        raise error(f"cannot read {path}: {failure.strerror}") from None


def lines_of(name: str) -> Iterator[str]:
    """A file's lines as they come; `-` is standard input."""
    try:
        with nullcontext(cast(io.RawIOBase, sys.stdin.buffer)) if name == "-" else open(name, "rb", 0) as stream:
            file = io.BufferedReader(getattr(stream, "raw", stream), _HEAD)
            text = io.TextIOWrapper(file, encoding_of(file.peek(), name), errors="replace")
            while line := text.readline(_LONGEST_LINE):
                yield clean(line)
    except OSError as failure:
        raise error(f"cannot read {name}: {failure.strerror}") from None


def has_content(path: Path) -> bool:
    """Whether writing there would lose something."""
    return path.is_file() and path.stat().st_size > 0


def check_new_file(path: Path) -> None:
    """For a file that is written only after long work, and must replace nothing."""
    if has_content(path):
        raise error(f"{path} exists already", fix="name another file")
    if not path.exists() and not os.access(path.parent, os.W_OK):
        raise error(f"cannot write {path}: its folder is missing, or read-only")


@contextmanager
def writing(path: Path, *suffixes: str) -> Iterator[TextIO]:
    """A file that takes the place of `path` only once it is whole. With `suffixes`, it replaces only such a file."""
    target = Path(os.path.realpath(path))
    try:
        if suffixes and target.suffix.lower() not in suffixes and has_content(target):
            raise error(f"{path} exists already, and is no {listed(suffixes)} file", fix="name another file")
        if path.exists() and not path.is_file():  # a pipe or a device
            with path.open("w", encoding="utf-8", newline="") as file:
                yield file
            return
        if target.exists() and not os.access(target, os.W_OK):
            raise error(f"cannot write {path}: it is read-only")
        # This file has no name, so nothing stays of it however the process ends.
        with tempfile.TemporaryFile("w+", encoding="utf-8", newline="", dir=target.parent) as file:
            yield file
            _replace(target, file)
    except BrokenPipeError:
        raise
    except OSError as failure:
        raise error(f"cannot write {path}: {failure.strerror}") from None
    except UnicodeEncodeError:
        raise error(f"cannot write {path}: a name is not text in this locale", fix=UTF8_FIX) from None


def _replace(target: Path, whole: TextIO) -> None:
    """The draft's name is always the same, so the next run clears one that a killed run has left."""
    draft = target.with_name(f".{target.name}.draft")
    draft.unlink(missing_ok=True)
    whole.seek(0)
    try:
        with draft.open("x", encoding="utf-8", newline="") as file:
            if target.exists():
                shutil.copymode(target, draft)
            shutil.copyfileobj(whole, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def data_folder(name: str) -> Path:
    """`grammar` or `variants`: inside the package once installed, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / name if (package / name).is_dir() else package.parent / name


def cache_folder() -> Path | None:
    """Where the compiled grammar is kept, if the user has anywhere to keep it."""
    try:
        folder = user_cache_path("rulekit", appauthor=False)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except (OSError, RuntimeError):
        return None
    return folder if os.access(folder, os.W_OK) else None
