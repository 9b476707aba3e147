"""Helpers for the English of messages: lists, plurals, articles and sentences."""

import re
from collections.abc import Iterable


def listed(words: Iterable[object], last: str = "or") -> str:
    """Join words as in `a, b or c`."""
    texts = [str(word) for word in words]
    if len(texts) < 2:
        return "".join(texts)
    return f"{', '.join(texts[:-1])} {last} {texts[-1]}"


def counted(count: int, noun: str) -> str:
    """Return a number with its noun, as in `1 tile` or `3 tiles`."""
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def plural(noun: str) -> str:
    return f"{noun}es" if noun.endswith("ch") else f"{noun}s"


def with_article(noun: str) -> str:
    """Put "a" or "an" before a noun, unless it looks like a plural, such as "stairs"."""
    if noun.endswith("s"):
        return noun
    return f"an {noun}" if noun[0] in "aeiou" else f"a {noun}"


def as_sentence(text: str) -> str:
    """Return text with a capital letter and a full stop."""
    needs_full_stop = text[-1:].isalnum() or text.endswith((")", "`")) or re.search(r'\w"$', text)
    begins_with_a_tile = text[1:2].isdigit()
    if not begins_with_a_tile:
        text = text[:1].upper() + text[1:]
    return f"{text}." if needs_full_stop else text
