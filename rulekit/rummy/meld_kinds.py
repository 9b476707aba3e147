"""Kinds of meld beside runs and groups: from a `meld` statement, or from a mechanic."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import ClassVar

from attrs import frozen

from rulekit.base.english import listed
from rulekit.base.errors import Place, Problem, RulekitError, error, suggest
from rulekit.engine import BaseMechanic
from rulekit.language.expressions import Vocabulary
from rulekit.language.syntax import Node, Statement
from rulekit.language.values import Choice, Number, Range
from rulekit.tiles.kinds import MeldKind
from rulekit.tiles.kinds.groups import Group
from rulekit.tiles.kinds.listed import MOST_ROWS, ListedKind, can_be_made
from rulekit.tiles.kinds.patterns import NUMBERS, SUITS, Pattern
from rulekit.tiles.kinds.runs import Run
from rulekit.tiles.tile import Meld
from rulekit.tiles.tileset import TileSet

USAGE = "meld pair { tiles: 2; numbers: same; suits: same }"
FIELDS = {"tiles": (), "numbers": ("same", "rising", "rising by 2", "any"), "suits": tuple(SUITS)}  # with their words
_MOST_TRIED = 10 * MOST_ROWS  # a row may come in several orders, or need too many copies


@frozen
class MeldStatement:
    """A kind of meld as a `meld` statement declares it."""

    name: str
    pattern: Pattern
    place: Place

    def kind(self, tileset: TileSet) -> ListedKind:
        pattern = self.pattern
        rows = pattern.rows(tileset)
        kind = _listed_kind(self.name, pattern.description, pattern.is_sequence, rows, tileset, self.place)
        if not kind.rows:
            raise error(f"no tiles can make `{self.name}`: {pattern.obstacle(tileset)}", self.place, "lower `tiles`")
        return kind


def read_statement(statement: Statement, vocabulary: Vocabulary) -> MeldStatement:
    name = statement.name
    place = statement.place
    same_name = [each for each in vocabulary.variables if (each.scope, each.name) == ("meld", name)]
    is_taken = len(same_name) > 1 and name not in (Run.name, Group.name)  # these two are free once they are dropped
    if is_taken or name in vocabulary.constants or name in vocabulary.definitions:
        raise error(f"`{name}` has a meaning already", place, "choose another name for this kind of meld")
    if "." in name:
        raise error("the name of a kind of meld cannot contain a dot", place, f"write `{name.replace('.', '-')}`")
    return MeldStatement(name, _pattern(statement), place)


def _pattern(statement: Statement) -> Pattern:
    fields: dict[str, Node] = {}
    problems: list[Problem] = []
    for field in statement.parts[0].parts:
        if field.word not in FIELDS:
            problems.append(Problem(f"a kind of meld has no `{field.word}`", field.place, suggest(field.word, FIELDS)))
        elif field.word in fields:
            problems.append(Problem(f"`{field.word}` is given twice", field.place, "keep one of them"))
        fields[field.word] = field.parts[0]
    missing = [f"`{key}`" for key in FIELDS if key not in fields]
    if missing and not problems:
        message = f"`{statement.name}` does not give its {listed(missing, 'and')}"
        problems.append(Problem(message, statement.place, f"write it as in `{USAGE}`"))

    values = {}
    for key, read in {"tiles": Range(2, 40).read, "numbers": _numbers, "suits": Choice(*SUITS).read}.items():
        try:
            if key in fields:
                values[key] = read(key, fields[key])
        except RulekitError as failure:
            problems += failure.problems
    if problems:
        raise RulekitError(*problems)
    numbers, step = values["numbers"]
    return Pattern(values["tiles"], numbers, step, values["suits"])


def _numbers(key: str, node: Node) -> tuple[str, int]:
    """Read the `numbers` field. Return its word, such as "rising", and the step from one number to the next."""
    if node.kind == "names" and len(node.parts) == 3 and [each.word for each in node.parts[:2]] == ["rising", "by"]:
        return "rising", Number(1, 39).read("rising by", node.parts[2]) or 1
    if node.word not in NUMBERS:
        raise Choice(*FIELDS["numbers"]).refusal(key, node)
    return node.word, 1


@frozen(kw_only=True)
class MeldMechanic(BaseMechanic, ABC):
    """A mechanic that adds one kind of meld, which has the mechanic's name."""

    needs = ("melds",)
    description: ClassVar[str]  # as in "the numbers 1, 7 and 13 of one suit"
    is_sequence: ClassVar[bool] = False  # a joker's place fixes its number

    @abstractmethod
    def rows(self, tileset: TileSet) -> Iterable[Meld]:
        """Return every meld of the kind that has no joker."""

    @classmethod
    def check_declarations(cls) -> None:
        super().check_declarations()
        if not hasattr(cls, "description"):
            raise TypeError("it has no `description`")

    @property
    def place(self) -> Place:
        return self.places[self.name]

    def kind(self, tileset: TileSet) -> ListedKind:
        rows = (tuple(row) for row in self.rows(tileset) if len(row) > 1)
        kind = _listed_kind(self.name, self.description, self.is_sequence, rows, tileset, self.place)
        if not kind.rows:
            fix = "drop it, or have its `rows` give tuples of `numbered(number, suit)` that this game has"
            raise error(f"no tiles can make `{self.name}`, which is {self.description}", self.place, fix)
        return kind


def _listed_kind(
    name: str, description: str, is_sequence: bool, rows: Iterable[Meld], tileset: TileSet, place: Place
) -> ListedKind:
    """Return the kind made of those rows that the tile set can make. Raise an error if there are too many."""
    tried = list(islice(rows, _MOST_TRIED))
    if len(tried) < _MOST_TRIED:
        stock = tileset.with_wilds(()).stock  # a joker may stand for a tile that is itself wild
        kind = ListedKind.of(name, description, is_sequence, (row for row in tried if can_be_made(row, stock)))
        if len(kind.rows) <= MOST_ROWS:
            return kind
    fix = "narrow its tiles, numbers or suits"
    if is_sequence:
        fix += ": a long meld can be laid as two short ones"
    raise error(f"`{name}` has too many melds to list: the limit is {MOST_ROWS:,}", place, fix)


def problems_of(
    added: Sequence[MeldStatement | MeldMechanic], usual: Sequence[MeldKind], tileset: TileSet
) -> Iterator[Problem]:
    """Yield the problems of the added kinds, such as a name that is taken or a kind that only repeats others."""
    earlier = list(usual)
    for each in added:
        if each.name in (kind.name for kind in usual):
            yield Problem(f"`{each.name}` has a meaning already", each.place, f"`drop {each.name}` before this line")
            continue
        try:
            kind = each.kind(tileset)
        except RulekitError as failure:
            yield from failure.problems
            continue
        if repeated := _repeated(kind, earlier):
            names = listed((f"`{other.name}`" for other in repeated), "and")
            message = f"`{kind.name}` only repeats {names}: all of its melds are valid already"
            yield Problem(message, each.place, f"remove it, or `drop {repeated[0].name}` to have it in its place")
        earlier.append(kind)


def _repeated(kind: ListedKind, earlier: Sequence[MeldKind]) -> list[MeldKind]:
    """Return the earlier kinds that together have all of a kind's melds. The list is empty if it has a new meld."""
    readers: dict[MeldKind, None] = {}
    for row in kind.rows:
        reader = next((each for each in earlier if each.as_written(row) or each.rearranged(row)), None)
        if not reader:
            return []
        readers[reader] = None
    return list(readers)
