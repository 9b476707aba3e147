"""Finds a variant's files, and follows `extends`, `a+b` and `--set`."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache, reduce
from pathlib import Path

from attrs import evolve, frozen

from rulekit.base.errors import Place, Problem, RulekitError, error, nearest
from rulekit.base.files import clean, decode, read_bytes
from rulekit.language import inheritance, limits
from rulekit.language.citing import SUFFIX, cited, is_shipped, shipped
from rulekit.language.inheritance import Bindings
from rulekit.language.parser import parse
from rulekit.language.source import Source
from rulekit.language.syntax import Example, File, Statement, canonical

COMMAND_LINE = "--set"
_EXTENDS = re.compile(r"(?im)^[^\"\n]*\bextends\b")

MayRead = Callable[[Path], bool]  # says whether a file that is not a shipped one may be opened


@frozen
class Resolved:
    """A variant whose parents are merged in, but which is not yet compiled."""

    name: str
    title: str
    sources: tuple[str, ...]
    examples: tuple[Example, ...]
    bindings: Bindings
    inherited: Bindings
    files: tuple[str, ...]  # the files that were asked for by name, without their ancestors
    place: Place


def title_of(path: Path) -> str:
    """Return a shipped file's title, without the work of resolving the file."""
    head = "".join(line for line in path.read_text("utf-8").splitlines(keepends=True) if line.startswith("title"))
    return next((title.parts[0].word for title in parse(Source(head, str(path)), []).all("title")), path.stem)


def locate(name: str, folder: Path, place: Place | None = None, may_read: MayRead | None = None) -> Path:
    """Return the path of the variant that a name stands for.

    A shipped name wins over a file of that name, so that a variant means the same in every folder.
    """
    if canonical(name) in shipped():
        return shipped()[canonical(name)]
    typed = os.path.expanduser(name) if "\0" not in name else ""
    spellings = dict.fromkeys([typed, typed.replace("\\", "/"), canonical(typed)])
    paths = [folder / f"{spelling}{ending}" for spelling in spellings for ending in ("", SUFFIX)]
    readable = list(filter(may_read, paths))
    for path in readable:
        if os.path.exists(path) and not os.path.isdir(path):
            return path
    stem = canonical(name).removesuffix(SUFFIX)
    if stem in shipped():
        return shipped()[stem]
    if not readable:
        raise error(f"`{name[:200]}` is outside the folder that is served", place, "copy the file into that folder")
    files = [*folder.glob(f"*{SUFFIX}"), *folder.glob(f"*{SUFFIX}.txt")]  # some editors add .txt to any name
    near = nearest(canonical(name), [*shipped(), *(path.name for path in files)])
    fix = f"did you mean `{near}`?" if near else "give the path of a file, or a name from `rulekit list`"
    raise error(f"there is no variant or file `{name[:200]}`", place, fix)


class Resolver:
    """Resolves one variant. `problems` gathers everything found on the way."""

    def __init__(self, unsaved: Mapping[Path, str] | None = None, may_read: MayRead | None = None) -> None:
        self.problems: list[Problem] = []
        self.whole = True  # false once a parent is missing or unreadable, so that the rest cannot be checked
        self.unsaved = dict(unsaved or {})  # an editor's text for some files
        self._may_read = may_read
        self._done: dict[Path, Resolved] = {}
        self._open: list[Path] = []  # the chain of files that are being resolved, from child to parent

    def resolve(self, spec: str, settings: Iterable[str] = ()) -> Resolved:
        """Resolve a name, a path or several joined by `+`, and then apply the lines of `--set`."""
        is_one_file = os.path.exists(spec) or Path(spec) in self.unsaved
        names = [spec] if is_one_file else [name.strip() for name in spec.split("+")]
        parts = [self._file(self._path_of(name)) for name in names]
        resolved = parts[0] if len(parts) == 1 else _joined(parts)
        statements = [each for line, text in enumerate(settings, 1) for each in self._override(text, line)]
        if statements:
            latest = list({statement.name: statement for statement in statements}.values())
            found: list[Problem] = []
            resolved = evolve(resolved, bindings=inheritance.overlay(resolved.bindings, latest, found))
            self.problems += [problem for problem in found if problem.severity == "error"]
        self.problems += inheritance.clashes(resolved.bindings)
        return resolved

    def _path_of(self, name: str) -> Path:
        return Path(name) if Path(name) in self.unsaved else locate(name, Path(), None, self._may_read)

    def _override(self, text: str, line: int) -> list[Statement]:
        """Return the settings that one `--set` gives."""
        source = Source(text, COMMAND_LINE, line)
        problems_before = len(self.problems)
        statements = parse(source, self.problems).all("setting") if "=" in text or ":" in text else []
        if not statements and len(self.problems) == problems_before:
            fix = "write it as in --set joker.release=rack"
            self.problems.append(Problem(f"`{text[:60]}` sets nothing", source.place(0, len(text)), fix))
        return statements

    def _file(self, path: Path, asked_at: Place | None = None) -> Resolved:
        """Resolve one file, only once. `asked_at` is the `extends` that names it."""
        key = Path(os.path.realpath(path))
        if key in self._open:
            cycle = " -> ".join(each.name for each in [*self._open[self._open.index(key) :], key])
            raise error(f"`extends` forms a cycle: {cycle}", asked_at, "remove one of these links")
        if key not in self._done:
            if len(self._open) > limits.EXTENDS_DEPTH or len(self._done) >= limits.FILES:
                limit = f"{limits.EXTENDS_DEPTH} deep and {limits.FILES} files in all"
                raise error(f"`extends` goes past its limit of {limit}", asked_at)
            unsaved = self.unsaved.get(Path(os.path.abspath(path)))
            source = Source(_read(path, asked_at, unsaved, self.problems), cited(path))
            self._open.append(key)
            problems_before = len(self.problems)
            is_as_shipped = unsaved is None and is_shipped(cited(path))
            file = _parsed_shipped(path) if is_as_shipped else parse(source, self.problems)
            has_errors = len(self.problems) > problems_before
            if has_errors and not file.all("extends") and _EXTENDS.search(source.code):
                self.whole = False  # the line that failed may name the parents
            self._done[key] = self._resolved(file, path, source.place(0))
            self._open.pop()
        return self._done[key]

    def _resolved(self, file: File, path: Path, top: Place) -> Resolved:
        parents = []
        for parent in file.all("extends"):
            try:
                found = locate(parent.name, path.parent, parent.place, self._may_read)
                if not os.path.isfile(found):
                    raise error(f"`{parent.name}` is not an ordinary file", parent.place)
                parents.append(self._file(found, parent.place))
            except RulekitError as failure:
                self.problems += failure.problems
                self.whole = False
        names = file.all("variant")
        titles = file.all("title")
        for statements in (names, titles):
            if len(statements) > 1:
                first, second = statements[:2]
                message = f"a file can have only one `{first.kind}`"
                self.problems.append(Problem(message, second.place, "remove one", (first.place,)))
        inherited = _merged(parents)
        own = [each for each in file.statements if each.kind not in ("variant", "extends", "title", "source")]
        name = names[0].name if names else path.stem
        sources = [each.parts[0].word for each in file.all("source")]
        sources += [source for parent in parents for source in parent.sources]
        return Resolved(
            name=name,
            title=titles[0].parts[0].word if titles else name,
            sources=tuple(dict.fromkeys(sources)),
            examples=file.examples,
            bindings=inheritance.overlay(inherited, own, self.problems),
            inherited=inherited,
            files=(top.file,),
            place=names[0].place if names else top,
        )


@cache
def _parsed_shipped(path: Path) -> File:
    """Return a shipped file, which is parsed only once, because an editor loads its parents at every keystroke."""
    return parse(Source(path.read_text("utf-8"), cited(path)), [])


def read_variant(path: Path) -> str:
    """Return the text of a variant file, with one kind of line end."""
    return clean(_read(path, None, None, []))


def _read(path: Path, asked_at: Place | None, unsaved: str | None, problems: list[Problem]) -> str:
    name = cited(path)
    place = asked_at or Place(name, 1)
    data = read_bytes(path, limits.FILE_BYTES + 1) if unsaved is None else unsaved.encode(errors="replace")
    if len(data) > limits.FILE_BYTES:
        raise error(f"{name} is larger than {limits.FILE_BYTES // 1024} KB, the limit for a variant file", place)
    if unsaved is not None or is_shipped(name):
        return data.decode()
    try:
        text = decode(data, name, problems)
    except RulekitError as failure:
        raise RulekitError(evolve(failure.problems[0], place=place)) from None
    if text.startswith(("{\\rtf", "%PDF")) or "\0\0" in text:
        raise error(f"{name} is not plain text", place, "save it as plain text")
    return text


def _merged(parents: list[Resolved]) -> Bindings:
    bindings = [parent.bindings for parent in parents]
    return inheritance.without_superseded(reduce(inheritance.merge, bindings, {}), bindings)


def _joined(parts: list[Resolved]) -> Resolved:
    """Return the variant `a+b`. It has no examples, and its changes are those that `a` and `b` make."""
    name = "+".join(part.name for part in parts)
    first_sources = [part.sources[0] for part in parts if part.sources]
    all_sources = [source for part in parts for source in part.sources]
    sources = dict.fromkeys(first_sources + all_sources)
    files = tuple(file for part in parts for file in part.files)
    return Resolved(name, name, tuple(sources), (), _merged(parts), parts[0].inherited, files, parts[0].place)
