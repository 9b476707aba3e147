"""The public functions. Each takes a variant's name or path, or rules that `load` has compiled."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import evolve

from rulekit import questions
from rulekit.arguments import FUNCTION, MAPPING, NUMBER, PATH, TEXT, WHOLE, allow, require
from rulekit.errors import Problem, error
from rulekit.language.rules import Rules
from rulekit.loading import Settings, Variant, game_of, load, setting_lines
from rulekit.positions import CORE_KEYS, fix_for_key, mechanics_keys, normalised, unknown_keys
from rulekit.referee import BestPlay, Verdict

if TYPE_CHECKING:
    from rulekit.bots.view import Bot
    from rulekit.studies.comparison import Comparison
    from rulekit.studies.running import Run
    from rulekit.studies.simulation import Simulation
    from rulekit.studies.witnesses import Diff

    Bots = str | Bot | Sequence[str | Bot]

File = str | os.PathLike[str] | None
_MOST_SWEPT = 100
_DEALS, _DEALS_UNTIL = 1000, 1_000_000


def check(variant: str | os.PathLike[str], settings: Settings = ()) -> list[Problem]:
    """Every error and warning in a variant."""
    from rulekit.testing import checking

    require(PATH, variant=variant)
    return checking.check(os.fspath(variant), settings)


def _position(given: Mapping[str, Any] | None, keys: Mapping[str, Any]) -> Mapping[str, Any]:
    for key in keys:
        if key not in CORE_KEYS and key.replace("_", "-") not in mechanics_keys():
            raise error(f"a position has no key `{key}`", fix=fix_for_key(key))
    if given is not None:
        require(MAPPING, position=given)
        for key in unknown_keys(given):
            warnings.warn(f"the key `{key}` is ignored; {fix_for_key(key)}", stacklevel=3)
    return normalised({**given, **keys} if given else keys)


def judge(variant: Variant, position: Mapping[str, Any] | None = None, /, **keys: Any) -> Verdict:
    """Whether a turn is legal: `judge("classic", table=..., rack=..., after=...)`, or the same keys in a mapping."""
    return questions.judge(game_of(load(variant)), _position(position, keys))


def solve(
    variant: Variant,
    position: Mapping[str, Any] | None = None,
    /,
    *,
    goal: str = "tiles",
    tidy: bool = True,
    **keys: Any,
) -> BestPlay:
    """The best turn, for most `tiles` or most `points`. `tidy` leaves alone the melds that need not move."""
    return questions.solve(game_of(load(variant)), _position(position, keys), goal, tidy)


def simulate(
    variant: Variant,
    *,
    deals: int | None = None,
    matches: int | None = None,
    players: int | None = None,
    bots: Bots = "greedy",
    seed: int = 0,
    first: int = 1,
    jobs: int = 1,
    record: File = None,
    checkpoint: File = None,
    scheduler: str | None = None,
    progress: Callable[[int], None] | None = None,
) -> Simulation:
    """Have bots play 1,000 deals, or as many `deals` or `matches` as asked. `first` is the first one's number."""
    from rulekit.studies import simulation

    allow(WHOLE, deals=deals, matches=matches)
    allow(PATH, record=record)
    if deals is not None and matches is not None:
        raise error("a run is of deals or of matches", fix="ask for one of them")
    count = next(each for each in (matches, deals, _DEALS) if each is not None)
    how = _run(count, first, jobs, scheduler, checkpoint, progress)
    return simulation.simulate(load(variant), how, players, bots, seed, matches is not None, _path(record))


def compare(
    *variants: Variant,
    settings: Settings = (),
    vary: Mapping[str, Sequence[Any]] | None = None,
    until: float | Mapping[str, float] | None = None,
    deals: int | None = None,
    players: int | None = None,
    bots: Bots = "greedy",
    seed: int = 0,
    first: int = 1,
    jobs: int = 1,
    csv: File = None,
    checkpoint: File = None,
    scheduler: str | None = None,
    progress: Callable[[int], None] | None = None,
) -> Comparison:
    """Play the same deals under each variant, and compare each with the first.

    `vary` maps settings to lists of values: each variant is played with every combination. `until` stops the run once
    the differences in `turns`, or in the metrics that it names, are known to within that margin.
    """
    from rulekit.reports.findings import findings
    from rulekit.studies import comparison

    allow(WHOLE, deals=deals)
    allow(PATH, csv=csv)
    allow(MAPPING, vary=vary)
    margins = {} if until is None else until if isinstance(until, Mapping) else {"turns": until}
    for margin in margins.values():
        require(NUMBER, until=margin)
    count = deals if deals is not None else _DEALS_UNTIL if margins else _DEALS
    how = _run(count, first, jobs, scheduler, checkpoint, progress)
    result = comparison.compare(labelled(variants, settings, vary), how, players, bots, seed, margins, _path(csv))
    return evolve(result, findings=tuple(findings(result)))


def diff(first: Variant, second: Variant, settings: Settings = ()) -> Diff:
    """The settings that differ, and the smallest turns found on which the two disagree."""
    from rulekit.studies import witnesses

    return witnesses.diff(labelled([first, second], settings))


def pettingzoo_env(variant: Variant, players: int | None = None, render_mode: str | None = None) -> Any:
    """The variant as a PettingZoo AEC environment. It needs the extra `pettingzoo`."""
    try:
        from rulekit.environment import wrapped
    except ImportError:
        raise error("this needs PettingZoo", fix="install the extra `pettingzoo` of rummikub-rulekit") from None
    return wrapped(load(variant), players, render_mode)


def labelled(
    variants: Iterable[Variant], settings: Settings = (), vary: Mapping[str, Sequence[Any]] | None = None
) -> dict[str, Rules]:
    """Variants by the names that they were given. One that is given twice gets a number."""
    for name, values in (vary or {}).items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise error(f"`vary` needs a list of values for `{name}`, not {values!r:.40}")
    sweeps = [[setting_lines({name: value})[0] for value in values] for name, values in (vary or {}).items()]
    found: dict[str, Rules] = {}
    for variant, changes in ((variant, changes) for variant in variants for changes in product(*sweeps)):
        if len(found) >= _MOST_SWEPT:
            raise error(f"that is more than {_MOST_SWEPT} variants, the limit for one run")
        rules = load(variant, [*setting_lines(settings), *changes])
        names = [variant.name, *variant.arguments[2::2]] if isinstance(variant, Rules) else [os.fspath(variant)]
        label = " ".join([*names, *changes])
        label = f"{label} ({len(found) + 1})" if label in found else label
        found[label] = rules
    return found


def _run(
    count: int, first: int, jobs: int, scheduler: str | None, checkpoint: File, progress: Callable[[int], None] | None
) -> Run:
    from rulekit.studies.running import Run

    require(WHOLE, first=first, jobs=jobs)
    allow(TEXT, scheduler=scheduler)
    allow(PATH, checkpoint=checkpoint)
    allow(FUNCTION, progress=progress)
    return Run(int(count), int(first), int(jobs), scheduler, _path(checkpoint), progress)


def _path(file: File) -> Path | None:
    return None if file is None else Path(file)
