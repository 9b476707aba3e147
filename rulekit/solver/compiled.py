"""Compiles a kernel with numba, once for each installation."""

import logging
from collections.abc import Callable
from functools import cache, wraps
from pickle import UnpicklingError
from typing import Any, ParamSpec, TypeVar, cast

import numba
from numba.core import event

F = TypeVar("F", bound=Callable[..., Any])
P = ParamSpec("P")
T = TypeVar("T")

_KERNELS: list[Any] = []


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
        kernel = numba.njit(cache=True, error_model="numpy", **options)(function)
    except RuntimeError:  # there is nowhere to write
        kernel = numba.njit(error_model="numpy", **options)(function)
    _KERNELS.append(kernel)
    return cast(F, kernel)


def surviving_damaged_cache(function: Callable[P, T]) -> Callable[P, T]:
    """A full disk or a power cut can leave numba's files short. They are then made again."""

    @wraps(function)
    def surviving(*arguments: P.args, **options: P.kwargs) -> T:
        try:
            return function(*arguments, **options)
        except (EOFError, UnpicklingError):
            for kernel in _KERNELS:
                kernel.recompile()
            return function(*arguments, **options)

    return surviving


def lean(function: F) -> F:
    """For a function that allocates nothing, and so can do without counting references to its arrays."""
    return compiled(function, _nrt=False)
