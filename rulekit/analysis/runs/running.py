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
from rulekit.analysis.runs.batches import BATCH, Batch, Failure, Tally
from rulekit.analysis.runs.cluster import on_cluster
from rulekit.analysis.runs.study import Lineup, Study
from rulekit.analysis.runs.workers import locally
from rulekit.base.errors import RulekitError, error
from rulekit.bots.lookup import bot_name, find_bot, names_in
from rulekit.bots.style import Style
from rulekit.bots.style_file import is_style_file, read_style
from rulekit.bots.view import Bot

_SAVE_SECONDS = 1


@frozen
class RunOptions:
    """How a study is run. Only `count` and `first` bear on its figures."""

    count: int
    first: int = 1
    jobs: int = 1
    scheduler: str | None = None
    checkpoint: Path | None = None
    progress: Callable[[int], None] | None = None  # told how many deals are done
    batch: int = BATCH


def lineup(bots: str | Bot | Sequence[str | Bot]) -> Lineup:
    """The bots that were asked for. A style's file is read here, so that the style travels to every worker."""
    chosen: list[str | Bot] = []
    for bot in bots if isinstance(bots, Iterable) and not isinstance(bots, str) and not callable(bots) else [bots]:
        if isinstance(bot, str):
            for name in names_in(bot):
                found = find_bot(name)
                chosen.append(found if is_style_file(name) else name)
        elif isinstance(bot, os.PathLike):
            chosen.append(read_style(os.fspath(bot)))
        elif callable(bot):
            chosen.append(bot)
        else:
            raise error(f"`{bot!r:.40}` is no bot", fix="give a bot's name, or a function")
    if not chosen:
        raise error("no bot is named", fix="name one, such as greedy")
    return tuple(chosen)


def kinds_in(bots: Lineup) -> Lineup:
    """Each bot once. A bot need not hash."""
    return tuple(bot for at, bot in enumerate(bots) if bot not in bots[:at])


def run(
    study: Study,
    how: RunOptions,
    writers: Sequence[Callable[[Batch], object]] = (),
    is_enough: Callable[[Tally], bool] = lambda tally: False,
) -> tuple[Tally, bool]:
    """The tally, and whether Ctrl-C cut the run short."""
    if how.count < 1 or how.jobs < 1:
        raise error("a run needs at least one deal and one job")
    study, tally = _restored(study, how)
    end, saved_at = how.first + (tally.units if is_enough(tally) else how.count), time.monotonic()
    starts = range(how.first + tally.units, end, how.batch)
    batches = (range(start, min(start + how.batch, end)) for start in starts)
    jobs = max(1, min(how.jobs, len(starts)))
    results = on_cluster(study, batches, how.scheduler) if how.scheduler else locally(study, batches, jobs)
    whole = tally  # up to the last full batch, from which a longer run could go on
    try:
        with closing(results):
            for result in results:
                if isinstance(result, Failure):
                    raise _failed(study, result)
                for write in writers:
                    write(result)
                # Ctrl-C may come at any moment, so the tally is replaced, never left half merged.
                merged = Tally(tally.units, dict(tally.sums), copy.deepcopy(tally.counts), dict(tally.examples))
                merged.merge(result.tally)
                tally, whole = merged, whole if merged.units % how.batch else merged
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


def _restored(study: Study, how: RunOptions) -> tuple[Study, Tally]:
    if not how.checkpoint:
        return study, Tally()
    if study.record or study.rows:
        raise error("a checkpoint keeps sums, not deals", fix="leave out --checkpoint, or else --record and --csv")
    begun, tally = checkpoints.restore(how.checkpoint, study, how.first)
    if tally.units > how.count:
        raise error(f"{how.checkpoint} holds {tally.units:,} deals already", fix="ask for at least as many")
    checkpoints.save(how.checkpoint, begun, how.first, tally)  # fail now if it cannot be written
    return begun, tally


def _failed(study: Study, failure: Failure) -> RulekitError:
    unit, flag = ("match", "--matches") if study.matches else ("deal", "--deals")
    variants = study.variants[failure.variant].arguments
    verb = "simulate"
    options = f"--players {study.players_in(failure.variant)} --seed {study.seed} --first {failure.number} {flag} 1"
    if study.seed_of(failure.variant, failure.number) != study.seed_of(0, failure.number):
        verb = "compare"
        variants = [name for rules in study.variants for name in rules.arguments]
    bots = ",".join(map(_as_typed, study.lineups[failure.lineup]))
    command = f"rulekit {verb} {shlex.join([*variants, '--bots', bots])} {options}"
    problem = failure.problem
    message = f"{unit} {failure.number} of seed {study.seed} failed: {problem.message}"
    if verb == "compare" and not study.players:  # --set cannot give each variant its own number of players
        command = f"the same command, and --first {failure.number} {flag} 1"
    return RulekitError(evolve(problem, message=message, fix=f"{problem.fix}\nrepeat it with: {command}".strip()))


def _as_typed(bot: str | Bot) -> str:
    return bot_name(bot) if isinstance(bot, str | Style) else f"{bot.__module__}:{bot_name(bot)}"
