"""A bounded cache for functions of one meld, which a turn asks about dozens of times."""

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


class _Memo(dict[K, V]):
    def __init__(self, function: Callable[[K], V], max_size: int) -> None:
        self._function = function
        self._max_size = max_size

    def __missing__(self, key: K) -> V:
        if len(self) >= self._max_size:
            self.clear()
        self[key] = value = self._function(key)
        return value


def memo(function: Callable[[K], V], max_size: int) -> Callable[[K], V]:
    """Return a function that caches up to `max_size` results of another.

    A hit costs less than with `lru_cache`, because a full cache is emptied at once, and so no order is kept.
    """
    return _Memo(function, max_size).__getitem__
