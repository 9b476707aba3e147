"""Errors and warnings with their places, and the fixes that they suggest."""

from collections.abc import Iterable
from difflib import get_close_matches

from attrs import evolve, field, frozen

from rulekit.base.english import listed


@frozen
class Place:
    """A stretch of one line. `text` is the whole line, kept so that a message can show it."""

    file: str
    line: int
    column: int = 1
    width: int = 1
    text: str = field(default="", eq=False, repr=False)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@frozen
class Problem:
    """One error or warning. `related` holds the other lines that take part in it.

    A problem in a position has no place. It may have the `key` that it is about, and the `word` that is wrong.
    """

    message: str
    place: Place | None = None
    fix: str = ""
    related: tuple[Place, ...] = ()
    severity: str = "error"
    key: str = field(default="", eq=False, repr=False)
    word: str = field(default="", eq=False, repr=False)

    def __str__(self) -> str:
        where = f"{self.place}: " if self.place else ""
        return where + self.message + (f"; {self.fix}" if self.fix else "")

    def row(self) -> dict[str, object]:
        """Return the problem as a row of data. Its `message` includes the fix, and names the related lines."""
        others = [str(place) for place in self.related]
        message = self.message
        if others:
            message += f" (see {', '.join(others)})"
        if self.fix:
            message += f"; {self.fix}"
        where: dict[str, object] = dict.fromkeys(["file", "line", "column"])
        if self.place:
            where = {"file": self.place.file, "line": self.place.line, "column": self.place.column}
        return {"severity": self.severity, **where, "message": message, "fix": self.fix, "related": others}


def warning(message: str, place: Place | None, fix: str = "", related: tuple[Place, ...] = ()) -> Problem:
    """Return a problem that does not stop a variant from running."""
    return Problem(message, place, fix, related, "warning")


class RulekitError(Exception):
    """The error for bad input. `problems` says what is wrong with the input."""

    def __init__(self, *problems: Problem | str) -> None:
        super().__init__(*problems)
        self.problems = tuple(Problem(p) if isinstance(p, str) else p for p in problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))

    def within(self, where: str) -> "RulekitError":
        """Return this error with `where` at the start of each message."""
        return RulekitError(*(evolve(each, message=f"{where}, {each.message}") for each in self.problems))

    def about(self, key: str) -> "RulekitError":
        """Return this error with each problem tied to one key of a position."""
        return RulekitError(*(evolve(each, key=key) for each in self.problems))


def error(
    message: str,
    place: Place | None = None,
    fix: str = "",
    related: tuple[Place, ...] = (),
    *,
    key: str = "",
    word: str = "",
) -> RulekitError:
    """Return an exception for bad input, with its place and its fix if they are known."""
    return RulekitError(Problem(message, place, fix, related, key=key, word=word))


def nearest(word: str, known: Iterable[str], likeness: float = 0.7) -> str | None:
    """Return the known word that is most like a word, or None if none is close enough."""
    matches = get_close_matches(word[:60], list(known), n=1, cutoff=likeness)
    return matches[0] if matches else None


def suggest(word: str, known: Iterable[str]) -> str:
    """Return the fix for an unknown name, which offers the nearest known name, or else all of them."""
    names = list(known)
    if near := nearest(word, names):
        return f"did you mean `{near}`?"
    return f"write {listed(names)}" if names else ""
