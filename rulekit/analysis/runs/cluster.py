"""Plays batches on a Dask cluster."""

import logging
import time
import warnings
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from rulekit.analysis.runs.batches import Batch, Failure
from rulekit.analysis.runs.study import Study
from rulekit.analysis.runs.versions import build
from rulekit.analysis.runs.workers import Results, in_flight, packed, play_packed
from rulekit.base.errors import RulekitError, error

_CONNECT_SECONDS = 5
_IDLE_SECONDS = 30


def _play(expected: str, study: bytes, numbers: range) -> Batch | Failure | str:
    """Play a batch on a worker. A worker with another version returns that version, and never opens the study."""
    if build() != expected:
        return build()
    return play_packed(study, numbers)


def on_cluster(study: Study, batches: Iterable[range], address: str) -> Results:
    sent = packed(study)
    try:
        from distributed import Client
    except ImportError:
        raise error("--scheduler needs Dask", fix="install the extra `cluster` of rummikub-rulekit") from None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as failure:
        why = "" if isinstance(failure, OSError) else f": {failure}"
        raise error(f"cannot reach a Dask scheduler at {address}{why}", fix="start one with `dask scheduler`") from None
    with _quietly(), client:
        try:
            window = 4 * max(4, sum(client.nthreads().values()))
            futures = in_flight(lambda each: client.submit(_play, build(), sent, each, pure=False), batches, window)
            for future in futures:
                result = _awaited(client, future, address)
                if isinstance(result, str):
                    message = f"a worker has Rulekit {result}, but this is {build()}"
                    raise error(message, fix="install the same versions on every machine")
                yield result
        except RulekitError:
            raise
        except Exception as failure:
            if client.status != "running" or isinstance(failure, OSError | CancelledError):
                fix = "start it again; with --checkpoint, a run goes on from where it stopped"
                raise error(f"the connection to the scheduler at {address} was lost", fix=fix) from None
            fix = "the scheduler and every worker need this version of Rulekit, and any mechanic or bot that is used"
            raise error(f"the cluster at {address} failed: {type(failure).__name__}: {failure}", fix=fix) from None


@contextmanager
def _quietly() -> Iterator[None]:
    """Silence Dask's client. It logs tracebacks when it loses its scheduler, which is reported here in one line."""
    logger = logging.getLogger("distributed.client")
    was_disabled = logger.disabled
    logger.disabled = True
    try:
        yield
    finally:
        logger.disabled = was_disabled


def _awaited(client: Any, future: Any, address: str) -> Batch | Failure | str:
    """Wait for a batch, and raise an error if the cluster has had no worker for too long."""
    last_seen = time.monotonic()
    while True:
        try:
            result: Batch | Failure | str = future.result(timeout=2)
        except TimeoutError:
            if client.nthreads():
                last_seen = time.monotonic()
            elif time.monotonic() - last_seen > _IDLE_SECONDS:
                message = f"the scheduler at {address} has had no worker for {_IDLE_SECONDS} seconds"
                raise error(message, fix=f"start some with `dask worker {address}`") from None
        else:
            return result
