"""One cache for all viewers, bounded in bytes.

Each entry is a pure function of its key, so a viewer only ever gets what they would have computed.
"""

import dataclasses
import functools
import sys
import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

import cachetools
import numpy as np

MAX_BYTES = 160 * 2**20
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


_entries: cachetools.LRUCache = cachetools.LRUCache(
    MAX_BYTES, getsizeof=lambda value: _ENTRY_BYTES + size_of(value)
)
_guard = threading.Condition()


@cachetools.cached(_entries, key=lambda key, make: key, condition=_guard)
def once(key: Hashable, make: Callable[[], Any]) -> Any:
    """When a whole room asks for the same thing at once, one computes and the others wait."""
    return make()


def cached(function: Function) -> Function:
    @functools.wraps(function)
    def remembering(*arguments: Hashable) -> Any:
        return once((function, *arguments), lambda: function(*arguments))

    return cast(Function, remembering)


def recall(key: Hashable) -> Any:
    with _guard:
        return _entries.get(key)
