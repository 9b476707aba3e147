"""What has changed since the first release, so that users' files and stored runs keep their meaning."""

import re

from rulekit.language.citing import is_shipped
from rulekit.language.syntax import Statement

# Settings that a shipped file has gained or reworded, each with the statement that it used to have in their place.
AMENDMENTS = {
    ("variants/classic.rules", "score.tile"): "score.tile: if joker then joker.penalty else number",
    ("variants/official.rules", "match.deals"): "match.deals: 4 [ours]",
    ("variants/official.rules", "match.winner"): "match.winner: points",
    ("variants/pressman-2009.rules", "clock.seconds"): "clock.seconds: 60",
}

# The first release's variables, by mechanic. No file can have defined these, but it may have any later name.
_DISCARDING = "river taken depth joker number"
_RESERVED = {
    "discards": _DISCARDING,
    "forbids": "can-play",
    "jokers": "freed",
    "melds": "run group meld melds touched table",
    "opening": "opened can-open others-opened",
    "river": _DISCARDING,
    "scoring": "rack-value owed blocked out-in-one last-laid",
    "seats": "players turns round dry-turns",
    "stars": "stars",
    "tiles": "number points suit joker place rack pairs pool tiles jokers laid",
    "wins": "price value joker-discarded win",
}
_INSTALLED = re.compile(r".*[/\\]rulekit[/\\]variants[/\\]([\w-]+\.rules)")


def reserved_by(mechanic: str) -> list[str]:
    return _RESERVED.get(mechanic, "").split()


def is_amendment(statement: Statement) -> bool:
    """Such a line gives way to any other parent, with which the file used to combine."""
    return (statement.place.file, statement.name) in AMENDMENTS


def as_first_worded(texts: list[str]) -> list[str]:
    """Unless tiles have values of their own, a tile's `points` is its `number`, as fingerprints have it."""
    if any(text.startswith("tiles.value:") for text in texts):
        return texts
    first = AMENDMENTS["variants/classic.rules", "score.tile"]
    return [first if text == first.replace("number", "points") else text for text in texts]


def cited_today(file: str) -> str:
    """The first release cited a shipped file by the path at which it was installed."""
    match = _INSTALLED.fullmatch(file)
    if match and is_shipped(f"variants/{match[1]}"):
        return f"variants/{match[1]}"
    return file
