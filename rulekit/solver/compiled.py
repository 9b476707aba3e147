"""Compiles each kernel with numba, once for each installation, and only when a game first needs it."""

import logging
import zlib
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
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
    """Tells the user when numba begins to compile a kernel."""

    def on_start(self, started: Any) -> None:
        function = started.data["dispatcher"].py_func
        if function.__module__.startswith(__package__):
            _announce(function.__module__.rpartition(".")[0])

    def on_end(self, ended: Any) -> None:
        pass


@cache
def _announce(kernel: str) -> None:
    """Say that a kernel is being compiled. This function is cached, so that it says so only once for each kernel."""
    part = "the solver" if kernel.endswith("kernel") else "a further part of the solver, which this game needs"
    logging.getLogger("rulekit").warning(f"Compiling {part}. This happens once, and takes some seconds.")


event.register("numba:compile", _Announcer())


def compiled(function: F) -> F:
    """Compile a function that only compiled code calls."""
    return cast(F, _njit(**_OPTIONS)(function))


def lean(function: F) -> F:
    """Compile an inner function that allocates nothing. It counts no references, and is inlined where called."""
    return cast(F, _njit(_nrt=False, forceinline=True, **_OPTIONS)(function))


def checksum(module_file: str, *other_files: str) -> int:
    """Return a checksum of the folder that a module is in, and of some other files.

    numba renews its cache only if the file or the closure of the function that Python calls has changed. So each kernel
    keeps this checksum in that closure, and is compiled again when any of its files changes.
    """
    paths = [*sorted(Path(module_file).parent.glob("*.py")), *map(Path, other_files)]
    return zlib.crc32(b"".join(path.read_bytes() for path in paths))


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
