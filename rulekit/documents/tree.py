"""The blocks of which every document is made. Their text is plain: each renderer escapes it in its own way.

A "page" is a document that is rendered as HTML.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property

from attrs import frozen


@frozen
class TileText:
    """Tiles within a text, with `|` between the melds. A page draws them."""

    text: str


@frozen
class Paragraph:
    text: str


@frozen
class Notes:
    """Remarks of less weight than a paragraph. A terminal prints them without blank lines."""

    texts: Sequence[str]


@frozen
class Bullet:
    text: str
    mark: str = ""  # a label after the text, such as `[ours]`
    sample: str = ""  # melds that illustrate it
    rows: Sequence[Sequence[str]] = ()  # a small table that follows it
    code: Sequence[str] = ()  # lines of a file that follow it
    is_starred: bool = False
    is_detail: bool = False  # it is indented under the bullet before it

    @property
    def as_words(self) -> str:
        """Return the text with its mark and its sample, for a renderer that draws no tiles."""
        sample = f"Example: {self.sample}." if self.sample else ""
        return " ".join(filter(None, [self.text, self.mark, sample]))


@frozen
class Bullets:
    bullets: Sequence[Bullet]
    heading: str = ""  # only a page shows it; a terminal separates two lists with a blank line


@frozen
class Figures:
    """A table whose first row is its heading. By default, every column but the first holds figures."""

    rows: Sequence[Sequence[str]]
    text_columns: Collection[int] = (0,)

    @property
    def figure_columns(self) -> list[int]:
        return [at for at in range(len(self.rows[0])) if at not in self.text_columns]


@frozen
class Facts:
    """Labels, each with a value of words and tiles, such as the keys of a position."""

    rows: Sequence[tuple[str, Sequence[str | TileText]]]


@frozen
class Code:
    text: str


@frozen
class Card:
    """An example, with the referee's mark if it has one."""

    title: str
    facts: Facts
    note: str
    mark: str = ""
    is_legal: bool = True


@frozen
class Plot:
    svg: str
    description: str


@frozen
class Section:
    """Blocks under a title. A page may set a section apart by its `kind`: `own`, `small` or `cards`."""

    title: str
    blocks: Sequence[Block]
    kind: str = ""


@frozen
class TwoColumns:
    """Blocks that a printed page sets in two columns."""

    blocks: Sequence[Block]


@frozen
class OnPage:
    """Blocks that only a page has, such as plots. They may be slow to make, so they are made only for a page."""

    make: Callable[[], Iterable[Block]]

    @cached_property
    def blocks(self) -> list[Block]:
        return list(self.make())


Block = Paragraph | Notes | Bullets | Figures | Facts | Code | Card | Plot | Section | TwoColumns | OnPage


@frozen
class Document:
    """A whole document. Every renderer puts the `summary` before the other blocks."""

    title: str
    blocks: Sequence[Block]
    lead: str = ""  # says what was run; a terminal prints it in place of the title
    summary: Sequence[Block] = ()


def without_page_blocks(blocks: Iterable[Block]) -> Iterator[Block]:
    """Yield the blocks for a renderer other than a page: `TwoColumns` is flattened, and `OnPage` is left out."""
    for block in blocks:
        if isinstance(block, TwoColumns):
            yield from without_page_blocks(block.blocks)
        elif not isinstance(block, OnPage):
            yield block


def words_of(value: Iterable[str | TileText]) -> str:
    """Return a value of `Facts` as plain text."""
    return "".join(part if isinstance(part, str) else part.text for part in value)
