"""Renders a document as Markdown."""

import re
from collections.abc import Iterator, Sequence

from rulekit.base.files import safe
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


def as_markdown(document: Document) -> str:
    lead = [Paragraph(document.lead)] if document.lead else []
    whole = Section(document.title, [*lead, *document.summary, *document.blocks])
    return "\n\n".join(_paragraphs(whole, 1, shows_stars=True)) + "\n"


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_<>\[\]#|&~!$])", r"\\\1", safe(text))


def _paragraphs(block: Block, level: int, shows_stars: bool) -> Iterator[str]:
    match block:
        case Section(title, blocks, kind):
            yield f"{'#' * level} {_escaped(title)}"
            for each in without_page_blocks(blocks):
                # A star marks a house rule, so it adds nothing in the section that holds only house rules.
                yield from _paragraphs(each, level + 1, shows_stars=kind != "own")
        case Paragraph(text):
            yield _escaped(text)
        case Notes(texts):
            yield from map(_escaped, texts)
        case Bullets(bullets):
            yield "\n".join(line for bullet in bullets for line in _bullet(bullet, shows_stars)).rstrip()
        case Figures(rows):
            yield "\n".join(_table(rows[0], rows[1:]))
        case Facts(rows):
            yield "\n".join(_table(["", ""], [[label, words_of(value)] for label, value in rows]))
        case _:
            raise TypeError(f"only a page can show a {type(block).__name__}")


def _bullet(bullet: Bullet, shows_stars: bool) -> Iterator[str]:
    indent = "  " if bullet.is_detail else ""
    star = "* " if bullet.is_starred and shows_stars else ""
    yield f"{indent}- {_escaped(star + bullet.as_words)}"
    if bullet.rows:
        yield from ["", *(f"{indent}  {line}" for line in _table(["", ""], bullet.rows)), ""]
    if bullet.code:
        yield from ["", *(f"{indent}      {safe(line)}" for line in bullet.code), ""]


def _table(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    for row in (heading, ["---"] * len(heading), *rows):
        yield "|" + "".join(f" {_escaped(cell)} |" if cell else " |" for cell in row)
