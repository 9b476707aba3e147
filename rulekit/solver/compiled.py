"""Compiles a kernel with numba, once for each installation."""

import logging
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
from numba.core import event

F = TypeVar("F", bound=Callable[..., Any])


class _Announcer(event.Listener):
    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith(__package__):
            _announce()

    def on_end(self, ended: Any) -> None:
        pass


@cache
def _announce() -> None:
    logging.getLogger("rulekit").warning("Compiling the solver. This happens once, and takes some seconds.")


event.register("numba:compile", _Announcer())


def compiled(function: F, **options: Any) -> F:
    """numba keeps the result beside the source or, if that is read-only, in the user's cache folder."""
    try:
        return cast(F, numba.njit(cache=True, error_model="numpy", **options)(function))
    except RuntimeError:  # there is nowhere to write
        return cast(F, numba.njit(error_model="numpy", **options)(function))


def lean(function: F) -> F:
    """For a function that allocates nothing, and so can do without counting references to its arrays."""
    return compiled(function, _nrt=False)
