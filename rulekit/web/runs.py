"""Long runs. Each has a process of its own, so that the screens stay quick."""

import multiprocessing
import os
import secrets
import signal
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from rulekit.base.errors import RulekitError, error
from rulekit.web.drawing import message_of
from rulekit.web.orders import RunOrder, carry_out

_MOST_RUNNING = 3
_MOST_KEPT = 30
_SECONDS_TO_STOP = 10  # a run that has not stopped by then is killed
_NICENESS = 3  # the screens go first, but a higher value would starve a run on a busy machine


class RunProcess:
    """One run, from its start to its result. `status` is running, stopping, done, stopped or failed."""

    def __init__(self, order: RunOrder) -> None:
        self.order = order
        self.status = "running"
        self.progress = 0.0
        self.message = ""
        self.result: dict[str, Any] | None = None
        context = multiprocessing.get_context("spawn")
        self._connection, theirs = context.Pipe()
        self._process = context.Process(target=_work, args=(order, theirs))
        self._process.start()
        theirs.close()
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def is_active(self) -> bool:
        return self.status in ("running", "stopping")

    def _listen(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                name, value = self._connection.recv()
                setattr(self, name, value)
        self._process.join()
        if self.status == "stopping":
            self.status = "stopped"
        elif self.result is not None:
            self.status = "done"
        else:
            self.message = self.message or "The run's process ended without a result. Memory may have run out."
            self.status = "failed"

    def cancel(self) -> None:
        """Ask the run to stop, and to report what it has measured."""
        if self.status != "running":
            return
        self.status = "stopping"
        with suppress(OSError):
            self._connection.send("stop")
        timer = threading.Timer(_SECONDS_TO_STOP, self.kill)
        timer.daemon = True
        timer.start()

    def kill(self) -> None:
        self._process.kill()


class Runs:
    """The runs of one server, from the oldest to the newest."""

    def __init__(self) -> None:
        self.by_id: dict[str, RunProcess] = {}

    def start(self, order: RunOrder) -> str:
        if sum(run.is_active for run in self.by_id.values()) >= _MOST_RUNNING:
            raise error(f"{_MOST_RUNNING} runs are going already", fix="wait for one to finish, or cancel one")
        finished = [name for name, run in self.by_id.items() if not run.is_active]
        for name in finished[:-_MOST_KEPT]:
            del self.by_id[name]
        name = secrets.token_hex(6)
        self.by_id[name] = RunProcess(order)
        return name

    def get(self, name: str) -> RunProcess:
        if name not in self.by_id:
            raise error("the server no longer has this run", fix="start it again")
        return self.by_id[name]

    def forget(self, name: str) -> None:
        self.get(name).kill()
        del self.by_id[name]

    def close(self) -> None:
        for run in self.by_id.values():
            run.kill()


def _work(order: RunOrder, server: Connection) -> None:
    """Carry out a run in this process, and send the server each attribute of its `RunProcess` that changes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends this process
    if hasattr(os, "nice"):
        os.nice(_NICENESS)

    def progress(share: float) -> None:
        if server.poll():  # the server has asked for a stop, or has gone
            with suppress(EOFError):
                server.recv()
            raise KeyboardInterrupt  # a run answers this by returning what it has
        server.send(("progress", share))

    with suppress(KeyboardInterrupt, ConnectionError):
        try:
            server.send(("result", carry_out(order, progress)))
        except RulekitError as failure:
            server.send(("message", message_of(failure)))
