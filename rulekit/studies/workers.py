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
from itertools import islice
from typing import TypeVar

from rulekit import solver
from rulekit.errors import error
from rulekit.studies.batches import Batch, Failure, Study, play_batch

F = TypeVar("F")
Results = Generator[Batch | Failure, None, None]


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_flight(submit: Callable[[range], F], batches: Iterable[range], window: int) -> Iterator[F]:
    """Futures in the batches' order, with only a few submitted ahead, so that memory stays flat."""
    waiting, futures = iter(batches), deque[F]()
    while True:
        futures.extend(map(submit, islice(waiting, window - len(futures))))
        if not futures:
            return
        yield futures.popleft()


def locally(study: Study, batches: Iterable[range], jobs: int) -> Results:
    if jobs == 1:
        yield from (play_batch(study, numbers) for numbers in batches)
        return
    try:
        pickle.dumps(study.lineups)
    except (pickle.PicklingError, AttributeError, TypeError):
        raise error("a bot cannot be sent to other processes", fix="define it in a module, or use one job") from None
    solver.warm_up()  # once here, and not once in each worker
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(jobs, context, _follow_parent)
    try:
        for future in in_flight(lambda numbers: pool.submit(play_batch, study, numbers), batches, 4 * jobs):
            yield future.result()
    except BrokenExecutor:
        raise error("a worker process died", fix="if memory ran out, lower --jobs") from None
    finally:
        for process in list((pool._processes or {}).values()):  # shutting down would wait for their batches
            process.terminate()
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Ctrl-C is the parent's to handle, and a worker ends when its parent does, however that happens."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
