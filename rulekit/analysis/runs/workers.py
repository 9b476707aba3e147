"""Plays batches in this process or on its cores, and hands them back in order."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import closing
from functools import partial
from itertools import chain, islice
from multiprocessing.connection import Connection, wait
from multiprocessing.queues import SimpleQueue
from typing import TypeVar

from rulekit import solver
from rulekit.analysis.runs.batches import Batch, Failure, play_batch
from rulekit.analysis.runs.study import Study
from rulekit.base.errors import error
from rulekit.bots.lookup import find_bot

F = TypeVar("F")
Results = Generator[Batch | Failure, None, None]

_MOST_ON_WINDOWS = 61


def all_cores() -> int:
    """Return the number of cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_flight(submit: Callable[[range], F], batches: Iterable[range], window: int) -> Iterator[F]:
    """Yield a future for each batch, in order. Only `window` are submitted ahead, so that memory use stays flat."""
    waiting = iter(batches)
    futures = deque[F]()
    while True:
        futures.extend(map(submit, islice(waiting, window - len(futures))))
        if not futures:
            return
        yield futures.popleft()


def packed(study: Study) -> bytes:
    """Return a study as bytes. A worker that cannot unpickle them then survives, and can say why."""
    try:
        return pickle.dumps(study)
    except (pickle.PicklingError, AttributeError, TypeError) as failure:
        fix = "define it with `def` at the top level of a module, or play in one process"
        raise error(f"a bot cannot be sent to other processes: {failure}", fix=fix) from None


def play_packed(study: bytes, numbers: range) -> Batch | Failure:
    try:
        opened: Study = pickle.loads(study)
    except (ImportError, AttributeError) as failure:
        fix = "put it in a module that every worker can import, not in a notebook or the script itself"
        raise error(f"a worker cannot import a bot: {failure}", fix=fix) from None
    for bot in chain(*opened.lineups):  # report a missing bot now, so that no deal gets the blame
        if isinstance(bot, str):
            find_bot(bot)
    return play_batch(opened, numbers)


class Workers:
    """This machine's processes for playing batches. They serve one study after another, and so keep their caches."""

    def __init__(self, jobs: int) -> None:
        self._jobs = min(jobs, _MOST_ON_WINDOWS) if sys.platform == "win32" else jobs
        self._pool: ProcessPoolExecutor | None = None

    def play(self, study: Study, batches: Iterable[range]) -> Results:
        if self._jobs == 1:
            yield from (play_batch(study, numbers) for numbers in batches)
            return
        work = partial(play_packed, packed(study))
        pool = self._pool or self._start()
        try:
            for future in in_flight(partial(pool.submit, work), batches, 4 * self._jobs):
                yield future.result()
        except BrokenExecutor:
            if self._started.empty():
                fix = 'put the work of your script under `if __name__ == "__main__":`, or use one job'
                raise error("no worker could start: each begins by importing the main script", fix=fix) from None
            raise error("a worker process died", fix="if memory ran out, lower --jobs") from None

    def _start(self) -> ProcessPoolExecutor:
        solver.warm_up()  # once here, and not once in each worker
        context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        self._started: SimpleQueue[int] = context.SimpleQueue()
        self._stop, self._stop_sender = context.Pipe(duplex=False)
        self._pool = ProcessPoolExecutor(self._jobs, context, _begin_worker, (self._started, self._stop))
        return self._pool

    def close(self) -> None:
        if self._pool:
            # Shutting down alone would wait for the batches. The message stays unread, so a late worker sees it too.
            self._stop_sender.send("stop")
            self._pool.shutdown(cancel_futures=True)


def locally(study: Study, batches: Iterable[range], jobs: int) -> Results:
    with closing(Workers(jobs)) as workers:
        yield from workers.play(study, batches)


def _begin_worker(started: "SimpleQueue[int]", stop: Connection) -> None:
    """Make a worker leave Ctrl-C to its parent, and end when it is told to or when its parent ends in any way."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    started.put(os.getpid())

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            wait([stop, parent.sentinel])
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
