"""What has changed since each release, so that users' files and stored runs keep their meaning."""

import re
from typing import NamedTuple

from rulekit.language.citing import is_shipped
from rulekit.language.syntax import Statement

RELEASES = (1, 2)


class Amendment(NamedTuple):
    """A line that a shipped file gained or changed after a release."""

    release: int  # the last release without this line
    was: str  # the statement that was in force in its place, if there was one
    gives_way: bool = True  # it loses to any other parent, so that it causes no new conflict between parents


# By the file, and by the name of the setting, rule or mechanic.
AMENDMENTS = {
    ("variants/classic.rules", "score.tile"): Amendment(1, "score.tile: if joker then joker.penalty else number"),
    ("variants/official.rules", "match.deals"): Amendment(1, "match.deals: 4 [ours]"),
    ("variants/official.rules", "match.winner"): Amendment(1, "match.winner: points"),
    ("variants/pressman-2009.rules", "clock.seconds"): Amendment(1, "clock.seconds: 60"),
    ("variants/international.rules", "win.gain"): Amendment(2, ""),
    ("variants/international.rules", "score.loss"): Amendment(2, "score.loss: owed + win [ours]", gives_way=False),
    ("variants/junior.rules", "drop-out"): Amendment(2, ""),
    ("variants/junior.rules", "score.loss"): Amendment(
        2, "score.loss: if blocked then -tokens else count(rack) - tokens", gives_way=False
    ),
    ("variants/okey.rules", "pairs.two-wilds"): Amendment(2, ""),
    ("variants/okey-101.rules", "pairs.two-wilds"): Amendment(2, ""),
    ("variants/remi.rules", "no-run"): Amendment(
        2,
        'forbid no-run: play when not opened and not any(m.run for m in melds) "The opening holds a run"',
        gives_way=False,
    ),
}

# Variables and position keys that came after the release that brought counters. A user's counter may have such a name.
LATER_THAN_COUNTERS = ("added", "deal-number", "drawn", "dropped-out", "frees-joker", "rank", "tile")
LATER_KEYS = ("absent", "deal-number", "to-draw")

# The first release's variables, by mechanic. A file cannot define these names, but may define those of later variables.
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
    """Return the names of a mechanic's variables that no file may define."""
    return _RESERVED.get(mechanic, "").split()


def gives_way(statement: Statement) -> bool:
    """Return whether a line of a shipped file gives way to any other parent that disagrees with it."""
    amendment = AMENDMENTS.get((statement.place.file, statement.name))
    return amendment is not None and amendment.gives_way


def as_released(statement: Statement, release: int) -> str:
    """Return the text that a release had in the place of a statement. It is empty if the release had none."""
    amendment = AMENDMENTS.get((statement.place.file, statement.name))
    if amendment and amendment.release >= release:
        return amendment.was
    return statement.text


def as_first_worded(texts: list[str]) -> list[str]:
    """Return statements with the first release's wording of `score.tile`, which stored fingerprints rely on.

    That wording says `number` for `points`. The two mean the same unless tiles have values of their own.
    """
    if any(text.startswith("tiles.value:") for text in texts):
        return texts
    first = AMENDMENTS["variants/classic.rules", "score.tile"].was
    return [first if text == first.replace("number", "points") else text for text in texts]


def current_citation(file: str) -> str:
    """Return the citation for a stored file name. The first release cited a shipped file by its installed path."""
    match = _INSTALLED.fullmatch(file)
    if match and is_shipped(f"variants/{match[1]}"):
        return f"variants/{match[1]}"
    return file
