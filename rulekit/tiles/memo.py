"""A bounded cache for functions of one meld, which a turn asks about dozens of times."""

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


class _Memo(dict[K, V]):
    def __init__(self, function: Callable[[K], V], most: int) -> None:
        self._function, self._most = function, most

    def __missing__(self, key: K) -> V:
        if len(self) >= self._most:
            self.clear()
        self[key] = value = self._function(key)
        return value


def memo(function: Callable[[K], V], most: int) -> Callable[[K], V]:
    """A hit costs less than with `lru_cache`, for it forgets all at once and so keeps no order."""
    return _Memo(function, most).__getitem__
