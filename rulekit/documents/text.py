"""Renders a document as lines for a terminal."""

from collections.abc import Iterable, Iterator

from rulekit.documents.layout import table, wrapped
from rulekit.documents.tree import (
    Block,
    Bullet,
    Bullets,
    Document,
    Facts,
    Figures,
    Notes,
    Paragraph,
    Section,
    without_page_blocks,
    words_of,
)

_INDENT = "  "
_LONGEST_UNDERLINE = 80


def as_lines(document: Document) -> list[str]:
    if document.lead:
        lines = wrapped(document.lead)
    else:
        lines = [document.title, "=" * min(len(document.title), _LONGEST_UNDERLINE)]
    return [*lines, "", *_blocks([*document.summary, *document.blocks], "")]


def _blocks(blocks: Iterable[Block], indent: str) -> Iterator[str]:
    previous = None
    for block in without_page_blocks(blocks):
        # Inside a section, notes introduce the block after them, so no blank line comes between.
        follows_introduction = isinstance(previous, Notes) and bool(indent)
        if previous and not follows_introduction:
            yield ""
        yield from _block(block, indent)
        previous = block


def _block(block: Block, indent: str) -> Iterator[str]:
    match block:
        case Section(title, blocks):
            yield indent + title
            yield from _blocks(blocks, indent + _INDENT)
        case Paragraph(text):
            yield from wrapped(text, indent)
        case Notes(texts):
            for text in texts:
                yield from wrapped(text, indent)
        case Bullets(bullets):
            for bullet in bullets:
                yield from _bullet(bullet, indent)
        case Figures(rows):
            yield from table(rows, block.figure_columns, indent)
        case Facts(rows):
            yield from table([[label, words_of(value)] for label, value in rows], indent=indent)
        case _:
            raise TypeError(f"only a page can show a {type(block).__name__}")


def _bullet(bullet: Bullet, indent: str) -> Iterator[str]:
    if bullet.is_detail:
        indent += _INDENT
    sign = "*" if bullet.is_starred else "-"
    yield from wrapped(bullet.as_words, indent + _INDENT, f"{indent}{sign} ")
    yield from table(bullet.rows, indent=indent + 2 * _INDENT)
    for line in bullet.code:
        yield indent + 3 * _INDENT + line
