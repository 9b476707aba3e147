"""Writes files so that none is ever half written, and none of the user's is lost."""

import logging
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TextIO

from rulekit.base.english import listed
from rulekit.base.errors import error
from rulekit.base.files import safe

STANDARD_OUTPUT = Path("-")
_UTF8_FIX = "use a UTF-8 locale, as with LC_ALL=C.UTF-8, or a name in plain ASCII"


def has_content(path: Path) -> bool:
    """Return whether writing to a path would lose something."""
    return path != STANDARD_OUTPUT and path.is_file() and path.stat().st_size > 0


def check_new_file(path: Path) -> None:
    """Refuse a path before long work begins, if the result could not be written there as a new file."""
    if has_content(path):
        raise error(f"{path} exists already", fix="name another file")
    if path != STANDARD_OUTPUT and not path.exists() and not _is_writable_folder(path.parent):
        raise error(f"cannot write {path}: its folder is missing, or read-only")


def _is_writable_folder(folder: Path) -> bool:
    return folder.is_dir() and os.access(folder, os.W_OK)


def write_new(path: Path, text: str) -> Path:
    """Write a file that replaces nothing, and return its path. If the name is taken, it gets a number."""
    free = _numbered(path) if has_content(path) else path
    with writing(free) as file:
        file.write(text)
    return free


def _numbered(path: Path) -> Path:
    """Return the first of `name-2.ext`, `name-3.ext` and so on that does not exist."""
    paths = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(each for each in paths if not os.path.lexists(each))


@contextmanager
def writing(path: Path, *suffixes: str, must_keep: Callable[[Path], bool] | None = None) -> Iterator[TextIO]:
    """Yield a file that takes the place of `path` only once it is complete. The path `-` is standard output.

    With `suffixes`, it replaces only a file that has one of them. `must_keep` says which other files it must not
    replace. If such a file appears while this one is being written, this one gets a number in its name.
    """
    if path == STANDARD_OUTPUT:
        yield sys.stdout
        return
    target = Path(os.path.realpath(path))
    is_of_another_kind = bool(suffixes) and target.suffix.lower() not in suffixes
    try:
        if is_of_another_kind and has_content(target):
            raise error(f"{path} exists already, and is not a {listed(suffixes)} file", fix="name another file")
        if path.exists() and not path.is_file():  # a pipe or a device
            with path.open("w", encoding="utf-8", newline="") as file:
                yield file
            return
        if target.exists() and not os.access(target, os.W_OK):
            raise error(f"cannot write {path}: it is read-only")
        # This file has no name, so it is never left behind, even if the process is killed.
        with tempfile.TemporaryFile("w+", encoding="utf-8", newline="", dir=target.parent) as file:
            yield file
            is_taken = has_content(target) and (is_of_another_kind or (must_keep and must_keep(target)))
            if is_taken:
                target = _numbered(target)
                logging.getLogger("rulekit").warning(safe(appeared(path, target)))
            _replace(target, file)
    except BrokenPipeError:
        raise
    except OSError as failure:
        raise error(f"cannot write {path}: {failure.strerror}") from None
    except UnicodeEncodeError:
        raise error(
            f"cannot write {path}: it would hold a name that this locale cannot decode", fix=_UTF8_FIX
        ) from None


def appeared(asked: Path, written: Path) -> str:
    """Return the message that says why a result is not in the file that was asked for."""
    return f"Another {asked} appeared in the meantime, and is left as it is. The result is in {written.name}."


def _replace(target: Path, whole: TextIO) -> None:
    """Copy a complete file to a draft beside the target, and then rename the draft over the target.

    The draft's name is always the same, so the next run clears one that a killed run has left.
    """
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
