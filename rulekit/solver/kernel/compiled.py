"""Compiles the kernel with numba, once for each installation."""

import logging
from collections.abc import Callable
from functools import cache, wraps
from pickle import UnpicklingError
from typing import Any, ParamSpec, TypeVar, cast

import numba
from numba.core import event
from numpy.typing import NDArray

F = TypeVar("F", bound=Callable[..., Any])
P = ParamSpec("P")
T = TypeVar("T")
Array = NDArray[Any]
Row = Any  # one element of an array whose fields have names

_njit: Any = numba.njit
_OPTIONS = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


class _Announcer(event.Listener):
    """Tells the user when numba begins to compile the kernel."""

    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith(__package__):
            _announce()

    def on_end(self, ended: Any) -> None:
        pass


@cache
def _announce() -> None:
    logging.getLogger("rulekit").warning("Compiling the solver. This happens once, and takes some seconds.")


event.register("numba:compile", _Announcer())


def compiled(function: F) -> F:
    """Compile a function that only compiled code calls."""
    return cast(F, _njit(**_OPTIONS)(function))


def lean(function: F) -> F:
    """Compile an inner function that allocates nothing. It counts no references, and is inlined where called."""
    return cast(F, _njit(_nrt=False, forceinline=True, **_OPTIONS)(function))


def cached(function: Callable[P, T]) -> Callable[P, T]:
    """Compile the function that Python calls. numba caches it beside the source, or else in the user's cache folder."""
    try:
        kernel = _njit(cache=True, error_model="numpy")(function)
    except RuntimeError:  # there is nowhere to write
        kernel = _njit(error_model="numpy")(function)

    @wraps(function)
    def recompiling(*arguments: P.args, **options: P.kwargs) -> T:
        try:
            return cast(T, kernel(*arguments))
        except (EOFError, UnpicklingError):  # a full disk or a power cut has truncated numba's files
            kernel.recompile()
            return cast(T, kernel(*arguments))

    return recompiling
