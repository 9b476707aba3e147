"""The one thread in which the app runs rules. The solver's workspaces are not safe to share between threads."""

import asyncio
import logging
import multiprocessing
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from rulekit import solver

T = TypeVar("T")


class RefereeThread:
    """Runs one piece of work at a time. `notice` says why the present piece is slow, if the solver has said so."""

    def __init__(self) -> None:
        self.notice = ""
        self._executor = ThreadPoolExecutor(1, "referee")
        logging.getLogger("rulekit").addFilter(self._note)

    def _note(self, record: logging.LogRecord) -> bool:
        self.notice = record.getMessage()
        return True

    async def run(self, work: Callable[[], T]) -> T:
        def noting() -> T:
            try:
                return work()
            finally:
                self.notice = ""

        return await asyncio.wrap_future(self._executor.submit(noting))

    def warm_up(self) -> None:
        """Compile the solver in another process, and then load it here, so that no screen has to wait for that."""
        compiling = multiprocessing.get_context("spawn").Process(target=_compile, daemon=True)
        compiling.start()

        def load() -> None:
            compiling.join()
            if compiling.exitcode == 0:
                with suppress(RuntimeError):  # the server has stopped in the meantime
                    self._executor.submit(solver.warm_up)

        threading.Thread(target=load, daemon=True).start()

    def close(self) -> None:
        logging.getLogger("rulekit").removeFilter(self._note)
        self._executor.shutdown(cancel_futures=True)


def _compile() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends this process
    solver.warm_up()
