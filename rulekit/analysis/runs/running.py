"""Runs a study to its end, or until it is stopped."""

import copy
import os
import shlex
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from pathlib import Path

from attrs import evolve, frozen

from rulekit.analysis.runs import checkpoint as checkpoints
from rulekit.analysis.runs.batches import BATCH, Batch, Failure
from rulekit.analysis.runs.cluster import on_cluster
from rulekit.analysis.runs.study import Lineup, Study
from rulekit.analysis.runs.tally import Tally
from rulekit.analysis.runs.workers import Results, Workers, locally
from rulekit.base.english import counted, plural
from rulekit.base.errors import RulekitError, error
from rulekit.bots.lookup import bot_name, find_bot, names_in
from rulekit.bots.styles.file import is_style_file, read_style
from rulekit.bots.styles.style import Style
from rulekit.bots.view import Bot

_SAVE_SECONDS = 1


class DealFailed(RulekitError):
    """A deal could not be played to its end, because of its rules or its bots."""


@frozen
class RunOptions:
    """The options for running a study. Only `count` and `first` affect its figures."""

    count: int
    first: int = 1
    jobs: int = 1
    scheduler: str | None = None
    checkpoint: Path | None = None
    progress: Callable[[int], None] | None = None  # is told how many deals are done
    batch: int = BATCH
    workers: Workers | None = None  # processes that outlive the run, to use in place of new ones


def lineup(bots: str | Bot | Sequence[str | Bot]) -> Lineup:
    """Return the bots that were asked for. A style's file is read here, so that the style travels to every worker."""
    if isinstance(bots, str) or callable(bots) or not isinstance(bots, Iterable):
        bots = [bots]
    chosen: list[str | Bot] = []
    for bot in bots:
        if isinstance(bot, str):
            for name in names_in(bot):
                found = find_bot(name)
                chosen.append(found if is_style_file(name) else name)
        elif isinstance(bot, os.PathLike):
            chosen.append(read_style(os.fspath(bot)))
        elif callable(bot):
            chosen.append(bot)
        else:
            raise error(f"`{bot!r:.40}` is not a bot", fix="give a bot's name, or a function")
    if not chosen:
        raise error("no bot is named", fix="name one, such as greedy")
    return tuple(chosen)


def kinds_in(bots: Lineup) -> Lineup:
    """Return each different bot once. A bot may be unhashable, so no set is used."""
    return tuple(bot for at, bot in enumerate(bots) if bot not in bots[:at])


def run(
    study: Study,
    options: RunOptions,
    writers: Sequence[Callable[[Batch], object]] = (),
    is_enough: Callable[[Tally], bool] = lambda tally: False,
) -> tuple[Tally, bool]:
    """Play a study's deals, and return the tally and whether Ctrl-C cut the run short.

    Each batch is handed to the `writers`, in order. The run stops early once `is_enough` accepts the tally.
    """
    if options.count < 1 or options.jobs < 1:
        raise error("a run needs at least one deal and one job")
    study, tally = _restored(study, options)
    count = tally.units if is_enough(tally) else options.count  # a checkpoint may hold enough deals already
    results = _play_batches(study, options, options.first + tally.units, options.first + count)
    resumable = tally  # the tally up to the last full batch, from which a longer run could go on
    saved_at = time.monotonic()
    try:
        with closing(results):
            for result in results:
                if isinstance(result, Failure):
                    raise _failed(study, result)
                for write in writers:
                    write(result)
                # Ctrl-C may come at any moment, so the tally is replaced, never left half merged.
                tally = _merged(tally, result.tally)
                if tally.units % options.batch == 0:
                    resumable = tally
                if options.progress:
                    options.progress(tally.units)
                if options.checkpoint and time.monotonic() - saved_at > _SAVE_SECONDS:
                    checkpoints.save(options.checkpoint, study, options.first, resumable)
                    saved_at = time.monotonic()
                if is_enough(tally):
                    break
    except KeyboardInterrupt:
        if not tally.units:
            raise
        return tally, True
    finally:
        if options.checkpoint:
            checkpoints.save(options.checkpoint, study, options.first, resumable)
    return tally, False


def _play_batches(study: Study, options: RunOptions, first: int, end: int) -> Results:
    """Return a generator that plays the deals from `first` up to but not including `end`, a batch at a time."""
    starts = range(first, end, options.batch)
    batches = (range(start, min(start + options.batch, end)) for start in starts)
    if options.scheduler:
        return on_cluster(study, batches, options.scheduler)
    if options.workers:
        return options.workers.play(study, batches)
    jobs = max(1, min(options.jobs, len(starts)))
    return locally(study, batches, jobs)


def _merged(tally: Tally, other: Tally) -> Tally:
    """Return the sum of two tallies, and leave both as they are."""
    merged = Tally(tally.units, dict(tally.sums), copy.deepcopy(tally.counts), dict(tally.examples))
    merged.merge(other)
    return merged


def _restored(study: Study, options: RunOptions) -> tuple[Study, Tally]:
    """Return the study and the tally with which the run starts: those of its checkpoint, if it has one."""
    if not options.checkpoint:
        return study, Tally()
    if study.record or study.rows:
        raise error(
            "a checkpoint saves only totals, so it cannot be used with --record or --csv", fix="leave out one of them"
        )
    begun, tally = checkpoints.restore(options.checkpoint, study, options.first)
    if tally.units > options.count:
        played = counted(tally.units, study.unit)
        fix = f"ask for at least that many {plural(study.unit)}"
        raise error(f"{options.checkpoint} holds {played} already", fix=fix)
    checkpoints.save(options.checkpoint, begun, options.first, tally)  # fail now if it cannot be written
    return begun, tally


def _failed(study: Study, failure: Failure) -> DealFailed:
    """Return the error for a deal that failed, with the command that repeats it."""
    problem = failure.problem
    message = f"{study.unit} {failure.number} of seed {study.seed} failed: {problem.message}"
    fix = f"{problem.fix}\nrepeat it with: {_command_to_repeat(study, failure)}".strip()
    return DealFailed(evolve(problem, message=message, fix=fix))


def _command_to_repeat(study: Study, failure: Failure) -> str:
    flag = "--matches" if study.matches else "--deals"
    only_this_one = f"--first {failure.number} {flag} 1"
    has_usual_shuffle = study.seed_of(failure.variant, failure.number) == study.seed_of(0, failure.number)
    if has_usual_shuffle:
        verb = "simulate"
        variants = list(study.variants[failure.variant].arguments)
    elif study.players:
        verb = "compare"
        variants = [name for rules in study.variants for name in rules.arguments]
    else:  # --set cannot give each variant its own number of players
        return f"the same command, and {only_this_one}"
    bots = ",".join(map(_as_typed, study.lineups[failure.lineup]))
    arguments = shlex.join([*variants, "--bots", bots])
    players = study.players_in(failure.variant)
    return f"rulekit {verb} {arguments} --players {players} --seed {study.seed} {only_this_one}"


def _as_typed(bot: str | Bot) -> str:
    return bot_name(bot) if isinstance(bot, str | Style) else f"{bot.__module__}:{bot_name(bot)}"
