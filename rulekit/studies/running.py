"""Runs a study to its end, or until it is stopped."""

import copy
import logging
import shlex
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from pathlib import Path

from attrs import evolve, frozen

from rulekit.bots.lookup import bot_name, find_bot
from rulekit.bots.view import Bot
from rulekit.errors import RulekitError, error
from rulekit.studies import checkpoint as checkpoints
from rulekit.studies.batches import BATCH, Batch, Failure, Study, Tally
from rulekit.studies.cluster import on_cluster
from rulekit.studies.workers import locally

_SAVE_SECONDS = 1


@frozen
class Run:
    """How a study is run. Only `count` and `first` bear on its figures."""

    count: int
    first: int = 1
    jobs: int = 1
    scheduler: str | None = None
    checkpoint: Path | None = None
    progress: Callable[[int], None] | None = None  # told how many deals are done


def lineup(bots: str | Bot | Sequence[str | Bot], players: int) -> tuple[str | Bot, ...]:
    named = [name.strip() for name in bots.split(",") if name.strip()] if isinstance(bots, str) else bots
    chosen = tuple(named) if isinstance(named, Iterable) and not callable(named) else (named,)
    if not 0 < len(chosen) <= players:
        raise error(f"{len(chosen)} bots cannot take {players} seats", fix=f"name from 1 to {players}")
    for bot in chosen:
        if isinstance(bot, str):
            find_bot(bot)
        elif not callable(bot):
            raise error(f"`{bot!r:.40}` is no bot", fix="give a bot's name, or a function")
    return chosen


def run(
    study: Study,
    how: Run,
    write: Callable[[Batch], object] | None,
    is_enough: Callable[[Tally], bool] = lambda tally: False,
) -> tuple[Tally, bool]:
    """The tally, and whether Ctrl-C cut the run short."""
    if how.count < 1 or how.jobs < 1:
        raise error("a run needs at least one deal and one job")
    study, tally = _restored(study, how)
    end, saved_at = how.first + (tally.units if is_enough(tally) else how.count), time.monotonic()
    starts = range(how.first + tally.units, end, BATCH)
    batches = (range(start, min(start + BATCH, end)) for start in starts)
    jobs = max(1, min(how.jobs, len(starts)))
    results = on_cluster(study, batches, how.scheduler) if how.scheduler else locally(study, batches, jobs)
    whole = tally  # up to the last full batch, from which a longer run could go on
    try:
        with closing(results):
            for result in results:
                if isinstance(result, Failure):
                    raise _failed(study, result)
                if write:
                    write(result)
                # Ctrl-C may come at any moment, so the tally is replaced, never left half merged.
                merged = Tally(tally.units, dict(tally.sums), copy.deepcopy(tally.counts), dict(tally.examples))
                merged.merge(result.tally)
                tally, whole = merged, whole if merged.units % BATCH else merged
                if how.progress:
                    how.progress(tally.units)
                if how.checkpoint and time.monotonic() - saved_at > _SAVE_SECONDS:
                    checkpoints.save(how.checkpoint, study, how.first, whole)
                    saved_at = time.monotonic()
                if is_enough(tally):
                    break
    except KeyboardInterrupt:
        if not tally.units:
            raise
        return tally, True
    finally:
        if how.checkpoint:
            checkpoints.save(how.checkpoint, study, how.first, whole)
    return tally, False


def _restored(study: Study, how: Run) -> tuple[Study, Tally]:
    if not how.checkpoint:
        return study, Tally()
    if study.record or study.rows:
        raise error("a checkpoint keeps sums, not deals", fix="leave out --checkpoint, or else --record and --csv")
    begun, tally = checkpoints.restore(how.checkpoint, study, how.first)
    if begun is not study:
        logging.getLogger("rulekit").warning("The checkpoint is of an earlier release, and keeps its rules.")
    if tally.units > how.count:
        raise error(f"{how.checkpoint} holds {tally.units:,} deals already", fix="ask for at least as many")
    checkpoints.save(how.checkpoint, begun, how.first, tally)  # fail now if it cannot be written
    return begun, tally


def _failed(study: Study, failure: Failure) -> RulekitError:
    unit, flag = ("match", "--matches") if study.matches else ("deal", "--deals")
    variants = study.variants[failure.variant].arguments
    if not study.is_paired(failure.variant):
        variants = [name for rules in study.variants for name in rules.arguments]
    bots = ",".join(
        bot if isinstance(bot, str) else f"{bot.__module__}:{bot_name(bot)}" for bot in study.lineups[failure.lineup]
    )
    options = f"--players {study.players} --seed {study.seed} --first {failure.number} {flag} 1"
    verb = "simulate" if study.is_paired(failure.variant) else "compare"
    command = f"rulekit {verb} {shlex.join([*variants, '--bots', bots])} {options}"
    problem = failure.problem
    message = f"{unit} {failure.number} of seed {study.seed} failed: {problem.message}"
    return RulekitError(evolve(problem, message=message, fix=f"{problem.fix}\nrepeat it with: {command}".strip()))
