"""Checks the types of the public functions' arguments, so that a wrong one is named before any work begins."""

import os
from collections.abc import Callable, Mapping
from numbers import Integral, Real

from rulekit.base.errors import error

Expected = tuple[type | tuple[type, ...], str]

WHOLE: Expected = (Integral, "a whole number")
NUMBER: Expected = (Real, "a number")
TEXT: Expected = (str, "text")
PATH: Expected = ((str, os.PathLike), "a name or a path")
MAPPING: Expected = (Mapping, "a mapping")
FUNCTION: Expected = (Callable, "a function")  # type: ignore[assignment]


def require(expected: Expected, **arguments: object) -> None:
    """Raise an error that names the first argument which is not of the expected type."""
    types, words = expected
    for name, value in arguments.items():
        if not isinstance(value, types):
            raise error(f"`{name}` must be {words}, not {value!r:.40}")


def allow(expected: Expected, **arguments: object) -> None:
    """Check the types of arguments as `require` does, but accept None too."""
    require(expected, **{name: value for name, value in arguments.items() if value is not None})
