"""Saves a run's sums to a file, from which the run can go on later."""

import json
import logging
import zlib
from pathlib import Path
from typing import Any

from attrs import evolve

from rulekit.analysis.runs.study import Study
from rulekit.analysis.runs.tally import SumKey, Tally
from rulekit.analysis.runs.versions import build
from rulekit.analysis.statistics import Sums
from rulekit.base.english import listed
from rulekit.base.errors import error
from rulekit.base.files import decode, read_bytes, safe
from rulekit.base.writing import STANDARD_OUTPUT, writing
from rulekit.bots.lookup import bot_digest, bot_name
from rulekit.language.releases import RELEASES

FORMAT, VERSION = "rulekit-checkpoint", 1
_CODE = "the code of a bot"  # a key that the checkpoints of earlier releases lack


def _identity(study: Study, first: int) -> dict[str, Any]:
    """Return what two runs must have in common for one to go on from the other's checkpoint."""
    return {
        "rules": [rules.fingerprint for rules in study.variants],
        "bots": [list(map(bot_name, lineup)) for lineup in study.lineups],
        _CODE: list(map(bot_digest, study.lineups[0])),
        "seed": study.seed,
        "players": study.players,
        "first deal": first,
        "unit": study.unit,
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
        "build": build(),
        "run": _identity(study, first),
        "tally": held,
        "check": _checksum(held),
    }
    with writing(path) as file:
        json.dump(data, file)


def restore(path: Path, study: Study, first: int) -> tuple[Study, Tally]:
    """Return the study and the tally from which a run goes on.

    The study has the rules with which the run began, even if a shipped file has been amended since.
    """
    if path == STANDARD_OUTPUT:
        raise error("a checkpoint cannot go to standard output, because it must be read later", fix="name a file")
    text = decode(read_bytes(path), str(path)) if path.exists() else ""
    if not text:
        return study, Tally()
    damaged = error(f"{path} is not a checkpoint, or is damaged", fix="name another file, or remove this one")
    try:
        data = json.loads(text)
        if data["format"] != FORMAT:
            raise damaged
        if data["version"] != VERSION:
            raise error(f"{path} has format version {data['version']}", fix="upgrade Rulekit to open it")
        theirs = data["run"]
        begun = _with_rules(study, theirs["rules"])
        ours = _identity(begun, first)
        if _CODE not in theirs or theirs["bots"] != ours["bots"]:
            del ours[_CODE]
        differing = [name for name, value in ours.items() if theirs[name] != value]
        if differing:
            fix = "repeat that run's options, or name another file"
            raise error(f"{path} is the checkpoint of another run: it differs in {listed(differing, 'and')}", fix=fix)
        held = data["tally"]
        if data["check"] != _checksum(held):
            raise damaged
        _warn_of_changes(data.get("build"), has_older_rules=begun is not study)
        return begun, Tally(
            held["units"],
            {SumKey(*key): Sums(*sums) for key, sums in held["sums"]},
            {SumKey(*key): dict(counts) for key, counts in held["counts"]},
            {at: (size, position) for at, (size, position) in held["examples"]},
        )
    except (ValueError, KeyError, TypeError, RecursionError):
        raise damaged from None


def _with_rules(study: Study, fingerprints: list[str]) -> Study:
    """Return the study under the release whose rules have these fingerprints, or as it is if there is none."""
    if [rules.fingerprint for rules in study.variants] == fingerprints:
        return study
    for release in reversed(RELEASES):
        variants = tuple(rules.before_amendments(release) for rules in study.variants)
        if [rules.fingerprint for rules in variants] == fingerprints:
            return evolve(study, variants=variants)
    return study


def _warn_of_changes(stored_build: object, has_older_rules: bool) -> None:
    log = logging.getLogger("rulekit")
    if has_older_rules:
        log.warning("A shipped rule has been corrected since this run began. The run keeps the old rule.")
    if stored_build != build():
        maker = f"Rulekit {stored_build}" if stored_build else "an earlier release"
        log.warning(
            safe(f"The checkpoint was made by {maker}, but this is Rulekit {build()}. ")
            + "The run goes on, but its figures may differ a little from those of an unbroken run."
        )
