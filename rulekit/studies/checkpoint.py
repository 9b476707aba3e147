"""A run's sums so far, in a file from which it can go on."""

import json
import zlib
from pathlib import Path
from typing import Any

from attrs import evolve

from rulekit.base.errors import error, listed
from rulekit.base.files import decode, read_bytes, writing
from rulekit.bots.lookup import bot_digest, bot_name
from rulekit.studies.batches import Key, Tally
from rulekit.studies.statistics import Sums
from rulekit.studies.study import Study

FORMAT, VERSION = "rulekit-checkpoint", 1
_CODE = "the code of a bot"  # a file may lack it


def _identity(study: Study, first: int) -> dict[str, Any]:
    return {
        "rules": [rules.fingerprint for rules in study.variants],
        "bots": [list(map(bot_name, lineup)) for lineup in study.lineups],
        _CODE: list(map(bot_digest, study.lineups[0])),
        "seed": study.seed,
        "players": study.players,
        "first deal": first,
        "unit": "match" if study.matches else "deal",
    }


def _checksum(tally: object) -> int:
    return zlib.crc32(json.dumps(tally).encode())


def save(path: Path, study: Study, first: int, tally: Tally) -> None:
    held = {
        "units": tally.units,
        "sums": [[key, sums] for key, sums in tally.sums.items()],
        "counts": [[key, list(counts.items())] for key, counts in tally.counts.items()],
        "examples": list(tally.examples.items()),
    }
    data = {
        "format": FORMAT,
        "version": VERSION,
        "run": _identity(study, first),
        "tally": held,
        "check": _checksum(held),
    }
    with writing(path) as file:
        json.dump(data, file)


def restore(path: Path, study: Study, first: int) -> tuple[Study, Tally]:
    """A run goes on under the rules with which it began, though a shipped file has been amended since."""
    if not path.exists() or not (text := decode(read_bytes(path), str(path))):
        return study, Tally()
    damaged = error(f"{path} is no checkpoint, or is damaged", fix="name another file, or remove this one")
    try:
        data = json.loads(text)
        if data["format"] != FORMAT:
            raise damaged
        if data["version"] != VERSION:
            raise error(f"{path} has format version {data['version']}", fix="upgrade Rulekit to open it")
        ours, theirs = _identity(study, first), data["run"]
        if ours["rules"] != theirs["rules"]:
            study = evolve(study, variants=tuple(rules.before_amendments() for rules in study.variants))
            ours = _identity(study, first)
        if _CODE not in theirs or theirs["bots"] != ours["bots"]:
            del ours[_CODE]
        if other := [name for name, value in ours.items() if theirs[name] != value]:
            fix = "repeat that run's options, or name another file"
            raise error(f"{path} is the checkpoint of another run: it differs in {listed(other, 'and')}", fix=fix)
        held = data["tally"]
        if data["check"] != _checksum(held):
            raise damaged
        return study, Tally(
            held["units"],
            {Key(*key): Sums(*sums) for key, sums in held["sums"]},
            {Key(*key): dict(counts) for key, counts in held["counts"]},
            {at: (size, position) for at, (size, position) in held["examples"]},
        )
    except (ValueError, KeyError, TypeError, RecursionError):
        raise damaged from None
