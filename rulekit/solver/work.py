"""Counts the solver's work in steps, so that a caller can tell a slow game from a quick one without reading a clock."""

from contextvars import ContextVar

FAST_SEARCH, GENERAL_SEARCH = 1, 12  # in proportion to the time that each takes

_work = ContextVar("work", default=0)


def add_work(steps: int) -> None:
    _work.set(_work.get() + steps)


def work_done() -> int:
    """Return the steps of all the searches so far in this thread."""
    return _work.get()
