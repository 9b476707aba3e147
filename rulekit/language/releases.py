"""What has changed since the first release, so that users' files and stored runs keep their meaning."""

import re

from rulekit.language.citing import is_shipped
from rulekit.language.syntax import Statement

# Settings that a shipped file has gained, each with the statement that it used to inherit in their place.
AMENDMENTS = {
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


def cited_today(file: str) -> str:
    """The first release cited a shipped file by the path at which it was installed."""
    match = _INSTALLED.fullmatch(file)
    if match and is_shipped(f"variants/{match[1]}"):
        return f"variants/{match[1]}"
    return file
