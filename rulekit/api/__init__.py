"""The public functions. Each takes a variant's name or path, or rules that `load` has compiled."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import product
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import evolve

from rulekit import positions
from rulekit.base.arguments import FUNCTION, MAPPING, NUMBER, PATH, TEXT, WHOLE, allow, require
from rulekit.base.errors import Place, Problem, RulekitError, error
from rulekit.base.writing import check_new_file, write_new
from rulekit.language.resolve import COMMAND_LINE
from rulekit.language.rules import Rules
from rulekit.language.syntax import canonical
from rulekit.loading import Settings, Variant, game_of, is_text, load, setting_lines
from rulekit.positions.answers import BestPlay, Verdict
from rulekit.positions.keys import checked_keys
from rulekit.rummy.matches import depends_on_match, usual_match_length
from rulekit.rummy.teams import fewest_players, player_counts

if TYPE_CHECKING:
    from rulekit.analysis.comparison import Comparison
    from rulekit.analysis.learning.results import Learning
    from rulekit.analysis.review.results import Review
    from rulekit.analysis.runs.running import RunOptions
    from rulekit.analysis.simulation import Simulation
    from rulekit.analysis.tuning.results import Tuning
    from rulekit.analysis.witnesses import Diff
    from rulekit.bots.view import Bot

    Bots = str | Bot | Sequence[str | Bot]

FileArgument = str | os.PathLike[str] | None
_MOST_VARIANTS = 100
_MOST_EFFORT = 100
_DEFAULT_DEALS = 1000
_DEFAULT_DEALS_WITH_MARGINS = 1_000_000  # such a run usually stops long before, when it reaches its margins


def check(variant: str | os.PathLike[str], settings: Settings = ()) -> list[Problem]:
    """Return every error and warning in a variant."""
    from rulekit.authoring import checking

    require(PATH, variant=variant)
    return checking.check(os.fspath(variant), settings)


def judge(variant: Variant, position: Mapping[str, Any] | None = None, /, **keys: Any) -> Verdict:
    """Judge whether a turn is legal.

    Give the position as keywords, as in `judge("classic", table=..., rack=..., after=...)`, or as a mapping.
    """
    return positions.judge(game_of(load(variant)), checked_keys(position, keys))


def solve(
    variant: Variant,
    position: Mapping[str, Any] | None = None,
    /,
    *,
    goal: str = "tiles",
    tidy: bool = True,
    **keys: Any,
) -> BestPlay:
    """Return the play with the most `tiles` or `points`. With `tidy`, it changes few melds and lists its `moves`."""
    return positions.solve(game_of(load(variant)), checked_keys(position, keys), goal, tidy)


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
    record: FileArgument = None,
    csv: FileArgument = None,
    keep_deals: bool = False,
    checkpoint: FileArgument = None,
    scheduler: str | None = None,
    progress: Callable[[int], None] | None = None,
) -> Simulation:
    """Have bots play 1,000 deals, or as many `deals` or `matches` as asked. `first` is the first one's number.

    With `keep_deals` the result has a row for each deal, and so grows with the run. A variant whose deals depend on the
    match is always played in whole matches, which come to about as many `deals` as asked.
    """
    from rulekit.analysis import simulation

    allow(PATH, record=record, csv=csv)
    rules = load(variant)
    count, is_of_matches = run_length([rules], deals, matches, _DEFAULT_DEALS)
    options = _run_options(count, first, jobs, scheduler, checkpoint, progress)
    return simulation.simulate(
        rules, options, players, bots, seed, is_of_matches, _path(record), _path(csv), keep_deals
    )


def compare(
    *variants: Variant,
    settings: Settings = (),
    vary: Mapping[str, Sequence[Any]] | None = None,
    until: float | Mapping[str, float] | None = None,
    deals: int | None = None,
    matches: int | None = None,
    players: int | None = None,
    bots: Bots = "greedy",
    seed: int = 0,
    first: int = 1,
    jobs: int = 1,
    csv: FileArgument = None,
    checkpoint: FileArgument = None,
    scheduler: str | None = None,
    progress: Callable[[int], None] | None = None,
) -> Comparison:
    """Play the same deals, or whole `matches`, under each variant, and compare each with the first.

    `vary` maps settings to lists of values: each variant is played with every combination. `until` stops the run once
    the differences in `turns`, or in the metrics that it names, are known to within that margin.
    """
    from rulekit.analysis import comparison
    from rulekit.analysis.reports.findings import findings

    allow(PATH, csv=csv)
    allow(MAPPING, vary=vary)
    margins: Mapping[str, float] = {}
    if isinstance(until, Mapping):
        margins = until
    elif until is not None:
        margins = {"turns": until}
    for margin in margins.values():
        require(NUMBER, until=margin)
    found = labelled(variants, settings, vary)
    default_deals = _DEFAULT_DEALS_WITH_MARGINS if margins else _DEFAULT_DEALS
    count, is_of_matches = run_length(found.values(), deals, matches, default_deals)
    options = _run_options(count, first, jobs, scheduler, checkpoint, progress)
    sweeps_players = "players" in map(canonical, vary or ())
    result = comparison.compare(found, options, players, bots, seed, margins, _path(csv), sweeps_players, is_of_matches)
    return evolve(result, findings=tuple(findings(result)))


def review(
    variant: Variant,
    *,
    players: int | Sequence[int] | None = None,
    bots: Bots = "panel",
    effort: float = 1.0,
    seed: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Callable[[float], None] | None = None,
) -> Review:
    """Find what is wrong with a game, for each allowed number of `players` or for those that are given.

    `bots` lists the levels of bot, weakest first. `effort` scales the number of deals, and `progress` is told the
    share that is done.
    """
    from rulekit.analysis.review import reviewing
    from rulekit.analysis.runs.running import kinds_in, lineup
    from rulekit.analysis.runs.trials import trials_of

    _check_search_options(effort, jobs, scheduler, progress)
    rules = load(variant)
    usual = [count for count in player_counts(rules) if count >= fewest_players(rules)]
    counts = _player_counts(rules, usual if players is None else players)
    levels = kinds_in(lineup(bots))
    with trials_of(rules, seed, jobs, scheduler) as trials:
        return reviewing.review(rules, counts, levels, effort, trials, progress or _ignore)


def learn(
    variant: Variant,
    *,
    against: str | Bot | None = None,
    reach: int | None = None,
    like: FileArgument | Sequence[str | os.PathLike[str]] = None,
    seat: int | None = None,
    players: int | None = None,
    effort: float = 1.0,
    seed: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
    out: FileArgument = None,
    progress: Callable[[float], None] | None = None,
) -> Learning:
    """Search for the best way to play when every opponent is the bot `against`, which is `greedy` by default.

    With `like`, fit a style to the turns that `seat`, counted from 1, played in those records. `out` gets the style's
    file. No file is replaced: if one of that name appears during the search, the result's `file` has another name.
    """
    from rulekit.analysis.learning import learning
    from rulekit.analysis.runs.trials import trials_of
    from rulekit.play.seating import players_for

    _check_search_options(effort, jobs, scheduler, progress)
    allow(PATH, out=out)
    allow(WHOLE, seat=seat, reach=reach)
    rules = load(variant)
    path = _path(out)
    if path:
        check_new_file(path)
        learning.check_style_name(path)
    if like is not None:
        if against is not None or reach is not None:
            raise error("--like cannot be used with --against or --reach", fix="leave out --against and --reach")
        files = _as_list(like)
        for file in files:
            require(PATH, like=file)
        result = learning.style_like(rules, list(map(Path, files)), seat, effort, progress or _ignore)
    elif seat is not None:
        raise error("a seat is given, but no record", fix="name the records with --like")
    else:
        count = players_for({rules.name: rules}, players)
        with trials_of(rules, seed, jobs, scheduler) as trials:
            result = learning.best_style(rules, count, effort, trials, against or "greedy", reach, progress or _ignore)
    if not path:
        return result
    return evolve(result, file=str(write_new(path, result.text)))


def tune(
    variant: Variant,
    *,
    vary: Mapping[str, Sequence[Any]],
    want: str | Sequence[str],
    players: int | Sequence[int] | None = None,
    bots: Bots = "greedy",
    effort: float = 1.0,
    seed: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
    out: FileArgument = None,
    progress: Callable[[float], None] | None = None,
) -> Tuning:
    """Search the values in `vary` for the fewest changes that meet each target in `want`, such as `turns<=25`.

    The targets must hold for each kind of bot and each number of players. If they are met, `out` gets the variant file.
    No file is replaced: if one of that name appears during the search, the result's `file` has another name.
    """
    from rulekit.analysis.runs.running import kinds_in, lineup
    from rulekit.analysis.runs.trials import trials_of
    from rulekit.analysis.tuning import tuning
    from rulekit.analysis.tuning.variant_file import tuned_text

    _check_search_options(effort, jobs, scheduler, progress)
    require(MAPPING, vary=vary)
    allow(PATH, out=out)
    rules = load(variant)
    targets = _as_list(want)
    for target in targets:
        require(TEXT, want=target)
    path = _path(out)
    if path:
        check_new_file(path)
    counts = _player_counts(rules, players)
    kinds = kinds_in(lineup(bots))
    with _blaming_vary(vary), trials_of(rules, seed, jobs, scheduler) as trials:
        result = tuning.tune(rules, _sweeps(vary), targets, counts, kinds, effort, trials, progress or _ignore)
    if not result.met:
        return result
    text = tuned_text(rules, result, path)
    return evolve(result, text=text, file=str(write_new(path, text)) if path else None)


def _as_list(argument: object) -> list[Any]:
    """Return the values of an argument that takes either one value or several."""
    return list(argument) if isinstance(argument, list | tuple) else [argument]


def _ignore(share: float) -> None:
    """Stand in for a `progress` function that was not given."""


def _check_search_options(effort: float, jobs: int, scheduler: str | None, progress: object) -> None:
    require(NUMBER, effort=effort)
    require(WHOLE, jobs=jobs)
    if jobs < 1:
        raise error("a run needs at least one job")
    allow(TEXT, scheduler=scheduler)
    allow(FUNCTION, progress=progress)
    if not 0 < effort <= _MOST_EFFORT:
        raise error(f"the effort cannot be {effort:g}", fix=f"give more than 0 and at most {_MOST_EFFORT}; 1 is usual")


def _player_counts(rules: Rules, players: int | Sequence[int] | None) -> list[int]:
    """Return the numbers of players that were asked for, checked and sorted, or else the variant's default number."""
    from rulekit.play.seating import players_for

    asked = players if isinstance(players, Iterable) and not isinstance(players, str) else [players]
    return sorted({players_for({rules.name: rules}, each) for each in asked or [None]})


def diff(first: Variant, second: Variant, settings: Settings = ()) -> Diff:
    """Return the settings that differ, and the smallest turns found on which the two variants disagree."""
    from rulekit.analysis import witnesses

    return witnesses.diff(labelled([first, second], settings))


def pettingzoo_env(
    variant: Variant,
    players: int | None = None,
    render_mode: str | None = None,
    *,
    opponents: Bots | None = None,
    skip_forced: bool | None = None,
) -> Any:
    """Return the variant as a PettingZoo AEC environment. It needs the extra `pettingzoo`.

    With `opponents` there is one agent, and those bots take the other seats. With `skip_forced`, which is the default
    among opponents, an agent is asked only where it has a choice.
    """
    try:
        from rulekit.api.environment import make_environment
    except ImportError:
        raise error("this needs PettingZoo", fix="install the extra `pettingzoo` of rummikub-rulekit") from None
    if skip_forced is None:
        skip_forced = opponents is not None
    return make_environment(load(variant), players, render_mode, opponents, skip_forced)


def labelled(
    variants: Iterable[Variant], settings: Settings = (), vary: Mapping[str, Sequence[Any]] | None = None
) -> dict[str, Rules]:
    """Load each variant with each combination of `vary`, and return them by label. A repeated label gets a number."""
    sweeps = _sweeps(vary or {}).values()
    found: dict[str, Rules] = {}
    for variant in variants:
        for changes in product(*sweeps):
            if len(found) >= _MOST_VARIANTS:
                raise error(f"that is more than {_MOST_VARIANTS} variants, the limit for one run")
            with _blaming_vary(vary or ()):
                rules = load(variant, [*setting_lines(settings), *changes])
            label = " ".join([_label(variant, rules), *changes])
            if label in found:
                label = f"{label} ({len(found) + 1})"
            found[label] = rules
    return found


def _label(variant: Variant, rules: Rules) -> str:
    """Return the name that a report uses for a variant, which has been loaded as `rules`."""
    if isinstance(variant, Rules):
        changes = [word for word in variant.arguments[1:] if word != "--set"]
        return " ".join([variant.name, *changes])
    return rules.name if is_text(variant) else os.fspath(variant)


@contextmanager
def _blaming_vary(names: Iterable[str]) -> Iterator[None]:
    """Report the errors of a varied setting at `--vary`, where the user wrote it, and not at `--set`."""
    varied = {canonical(str(name)) for name in names}

    def placed(place: Place) -> Place:
        name = re.split("[:=]", place.text)[0].strip()
        is_varied = place.file == COMMAND_LINE and canonical(name) in varied
        return evolve(place, file="--vary") if is_varied else place

    try:
        yield
    except RulekitError as failure:
        problems = (
            evolve(each, place=each.place and placed(each.place), related=tuple(map(placed, each.related)))
            for each in failure.problems
        )
        raise RulekitError(*problems) from None


def _sweeps(vary: Mapping[str, Sequence[Any]]) -> dict[str, list[str]]:
    """Return, for each varied setting, the lines that set it to each of its values."""
    for name, values in vary.items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise error(f"`vary` needs a list of values for `{name}`, not {values!r:.40}")
    return {name: [setting_lines({name: value})[0] for value in values] for name, values in vary.items()}


def run_length(variants: Iterable[Rules], deals: int | None, matches: int | None, default: int) -> tuple[int, bool]:
    """Return how many deals or matches a run plays, and whether they are matches."""
    allow(WHOLE, deals=deals, matches=matches)
    if deals is not None and matches is not None:
        raise error("a run takes a number of deals or of matches, but not both", fix="ask for one of them")
    if matches is not None:
        return matches, True
    deals = default if deals is None else deals
    lengths = [usual_match_length(game) for game in map(game_of, variants) if depends_on_match(game)]
    if lengths:
        return ceil(deals / max(lengths)), True
    return deals, False


def _run_options(
    count: int,
    first: int,
    jobs: int,
    scheduler: str | None,
    checkpoint: FileArgument,
    progress: Callable[[int], None] | None,
) -> RunOptions:
    from rulekit.analysis.runs.running import RunOptions

    require(WHOLE, first=first, jobs=jobs)
    allow(TEXT, scheduler=scheduler)
    allow(PATH, checkpoint=checkpoint)
    allow(FUNCTION, progress=progress)
    return RunOptions(int(count), int(first), int(jobs), scheduler, _path(checkpoint), progress)


def _path(file: FileArgument) -> Path | None:
    return None if file is None else Path(file)
