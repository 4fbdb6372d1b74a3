"""One cache for all viewers, bounded in bytes.

Each entry is a pure function of its key, so a viewer only ever gets what they would have computed.
"""

import dataclasses
import functools
import sys
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any, TypeVar, cast

import cachetools
import numpy as np

_ENTRY_BYTES = 20_000  # a generous allowance for the key and small Python objects

Function = TypeVar("Function", bound=Callable[..., Any])


def size_of(value: Any) -> int:
    """The arrays and text that a value holds."""
    if isinstance(value, bytes | str):
        return sys.getsizeof(value)
    if isinstance(value, np.ndarray) or hasattr(value, "nbytes"):
        return int(value.nbytes)
    if isinstance(value, dict):
        return sum(map(size_of, value.values()))
    if isinstance(value, tuple | list):
        return sum(map(size_of, value))
    if dataclasses.is_dataclass(value):
        return size_of(vars(value)) if hasattr(value, "__dict__") else 0
    return 0


class Cache:
    def __init__(self, max_bytes: int) -> None:
        self._entries: cachetools.LRUCache = cachetools.LRUCache(
            max_bytes, getsizeof=lambda value: _ENTRY_BYTES + size_of(value)
        )
        self._lock = threading.Condition()
        remembering = cachetools.cached(self._entries, lambda key, make: key, condition=self._lock)
        self._once = remembering(lambda key, make: make())

    def once(self, key: Hashable, make: Callable[[], Any]) -> Any:
        """When a whole room asks for the same thing at once, one computes and the others wait."""
        return self._once(key, make)

    def recall(self, key: Hashable) -> Any:
        with self._lock:
            return self._entries.get(key)

    def store(self, key: Hashable, value: Any) -> None:
        with self._lock, suppress(ValueError):  # it may be larger than the whole cache
            self._entries[key] = value


shared = Cache(144 * 2**20)


def cached(function: Function) -> Function:
    """Keep the function's results in the shared cache. Its arguments must be hashable."""

    @functools.wraps(function)
    def remembering(*arguments: Hashable) -> Any:
        return shared.once((function, *arguments), lambda: function(*arguments))

    return cast(Function, remembering)
