"""The served folder. Every file that the app reads or writes is found through this module."""

import hashlib
import os
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from rulekit.base.errors import RulekitError, error
from rulekit.base.files import read_bytes, safe
from rulekit.base.writing import writing
from rulekit.language import limits
from rulekit.language.citing import SUFFIX, shipped
from rulekit.language.resolve import Resolver, read_variant
from rulekit.language.rules import Rules
from rulekit.loading import compiled

Drafts = Mapping[str, str]  # the text of each file that has changes which are not saved, by the file's name

_LONGEST_NAME = 200


class Folder:
    """The working folder. A file is named by its path from there, and a shipped variant by its usual name."""

    def __init__(self) -> None:
        self.root = Path.cwd().resolve()

    def holds(self, path: Path, suffix: str = SUFFIX) -> bool:
        """Return whether a path, with all its links followed, leads to a file of one kind inside the folder."""
        real = Path(os.path.realpath(path))
        is_ordinary = os.path.isfile(real) or not os.path.lexists(real)
        return real.is_relative_to(self.root) and real.suffix.lower() == suffix and is_ordinary

    def path(self, name: str, suffix: str = SUFFIX) -> Path:
        """Return the path of a file that may be read or written, and that need not exist yet."""
        is_usable = len(name.encode(errors="replace")) <= _LONGEST_NAME and name.isprintable()
        if not is_usable or not self.holds(self.root / name, suffix):
            raise error(f"`{safe(name[:60])}` is not a {suffix} file inside the folder that is served")
        return Path(os.path.abspath(self.root / name))

    def names(self, suffix: str) -> list[str]:
        """Return the files of one kind in the folder and in the folders directly below it, except hidden ones."""
        paths = [*self.root.glob("*"), *self.root.glob("[!.]*/*")]
        found = (path for path in paths if path.suffix.lower() == suffix and not path.name.startswith("."))
        held = (path for path in found if self.holds(path, suffix) and path.is_file())
        return sorted(path.relative_to(self.root).as_posix() for path in held)

    def free_name(self, stem: str, suffix: str) -> str:
        """Return the first of the names `stem-1`, `stem-2` and so on that no file has."""
        names = (f"{stem}-{number}{suffix}" for number in count(1))
        return next(name for name in names if not os.path.lexists(self.root / name))

    def text(self, variant: str) -> str:
        return read_variant(shipped().get(variant) or self.path(variant))

    def version(self, variant: str) -> str:
        """Return a checksum of a file as it is on disk. It is empty if there is no such file."""
        path = shipped().get(variant) or self.path(variant)
        return hashlib.sha256(read_bytes(path, limits.FILE_BYTES + 1)).hexdigest() if path.exists() else ""

    def write(self, variant: str, text: str) -> None:
        if len(text.encode(errors="replace")) > limits.FILE_BYTES:
            raise error(f"the text is larger than {limits.FILE_BYTES // 1024} KB, the limit for a variant file")
        with writing(self.path(variant)) as file:
            file.write(text)

    def spec(self, variant: str) -> str:
        """Return a variant as the resolver takes it."""
        return variant if variant in shipped() else str(self.path(variant))

    def unsaved(self, drafts: Drafts) -> dict[Path, str]:
        return {self.path(name): text for name, text in drafts.items()}

    def resolver(self, drafts: Drafts) -> Resolver:
        return Resolver(self.unsaved(drafts), self.holds)

    def load(self, variant: str, drafts: Drafts) -> Rules:
        """Compile a variant, with the drafts in place of their files."""
        rules, problems = compiled(self.spec(variant), (), self.resolver(drafts))
        errors = [problem for problem in problems if problem.severity == "error"]
        if errors or not rules:
            raise RulekitError(*errors)
        return rules
