"""Renders a document as a self-contained page, by the templates beside this file."""

import re
from base64 import b64encode
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING

from rulekit.base.files import safe
from rulekit.documents.tile_colours import faces_in, position_facts
from rulekit.documents.tree import Document

if TYPE_CHECKING:
    from jinja2 import Environment


def as_html(document: Document) -> str:
    return _environment().get_template("page.html").render(document=document)


def position_html(position: Mapping[str, object]) -> str:
    """Return a position as a piece of HTML that needs no style sheet, for a notebook."""
    return _environment().get_template("fragment.html").render(block=position_facts(position))


@cache
def _environment() -> "Environment":
    import jinja2  # most commands make no page, and start sooner without it

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("rulekit.documents"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: safe(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["faces"] = faces_in
    environment.filters["split_at_code"] = re.compile("`([^`]+)`").split  # every second part is code
    environment.filters["base64"] = lambda text: b64encode(text.encode()).decode()
    return environment
