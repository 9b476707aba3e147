"""Text files as people save them."""

import codecs
import io
import os
import re
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TextIO, cast

from rulekit.errors import error

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LONGEST_LINE = 1 << 24
_ODD_SPACE = re.compile("[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000\f\v]")
_INVISIBLE = re.compile("[\ufeff\u200b\u2060\u200e\u200f\xad\x1a]")
_LINE_END = re.compile("\r+\n?|[\x85\u2028\u2029]")


def encoding_of(head: bytes) -> str:
    """The encoding that a file's first bytes show."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    if head[:2].count(0) == 1:
        return "utf-16-be" if head[0] == 0 else "utf-16-le"
    return "utf-8"


def decode(data: bytes) -> str:
    encoding = encoding_of(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return _legacy(data) if encoding == "utf-8" else data.decode(encoding, errors="replace")


def _legacy(data: bytes) -> str:
    """As Windows saves text without Unicode. In Western languages, bytes past ASCII seldom come three in a row."""
    for encoding in ("gb2312", "big5", "gb18030") if re.search(rb"[\x80-\xff]{3}", data) else ():
        with suppress(UnicodeDecodeError):
            return data.decode(encoding)
    return data.decode("cp1252", errors="replace")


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
        with nullcontext(cast(io.BufferedReader, sys.stdin.buffer)) if name == "-" else open(name, "rb") as stream:
            file = stream if hasattr(stream, "peek") else io.BufferedReader(stream)
            text = io.TextIOWrapper(file, encoding_of(file.peek(4)), errors="surrogateescape")
            while line := text.readline(_LONGEST_LINE):
                yield clean(decode(line.encode(errors="surrogateescape")))
    except OSError as failure:
        raise error(f"cannot read {name}: {failure.strerror}") from None
    except UnicodeError:
        raise error(f"cannot read {name}: it breaks off, or is not text") from None


def has_content(path: Path) -> bool:
    """Whether writing there would lose something."""
    return path.is_file() and path.stat().st_size > 0


@contextmanager
def writing(path: Path, *suffixes: str) -> Iterator[TextIO]:
    """A file that takes the place of `path` only once it is whole. With `suffixes`, it replaces only such a file."""
    if suffixes and path.suffix.lower() not in suffixes and has_content(path):
        raise error(f"{path} exists already, and is no {suffixes[0]} file", fix="name another file")
    direct = path.exists() and not path.is_file()
    draft = path if direct else path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("w", encoding="utf-8", newline="") as file:
            yield file
            if not direct:
                file.flush()
                os.fsync(file.fileno())
        if not direct:
            draft.replace(os.path.realpath(path))
    except BrokenPipeError:
        raise
    except OSError as failure:
        raise error(f"cannot write {path}: {failure.strerror}") from None
    finally:
        if not direct and os.path.exists(draft):
            draft.unlink()


def data_folder(name: str) -> Path:
    """`grammar` or `variants`: inside the package once installed, and beside it in a checkout."""
    package = Path(__file__).resolve().parent
    return package / name if (package / name).is_dir() else package.parent / name


def cache_folder() -> Path | None:
    """Where compiled grammars and kernels are kept, if the user has anywhere to keep them."""
    try:
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rulekit"
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except (OSError, RuntimeError):
        return None
    return folder if os.access(folder, os.W_OK) else None
