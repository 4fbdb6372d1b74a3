"""Keeps compiled code on disk. Whenever that fails, the engine simply compiles again."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba import types
from numba.core import caching
from platformdirs import user_cache_path

_PACKAGE = Path(__file__).parents[1]


def _cache_folder() -> Path:
    # Numba notices edits only in a kernel's own file, so any edit here gets a new folder.
    sources = b"".join(path.read_bytes() for path in sorted(_PACKAGE.rglob("*.py")))
    return user_cache_path("anneal-lab") / hashlib.sha256(sources).hexdigest()[:16]


CACHE_FOLDER = _cache_folder()


def is_ours(cls: type) -> bool:
    return cls.__module__.startswith(f"{_PACKAGE.name}.")


def _all_ours(arguments: Any) -> bool:
    """Whether every class among these Numba types, however deep, is the engine's own."""
    return all(
        (
            not isinstance(each, types.NamedTuple | types.NamedUniTuple)
            or is_ours(each.instance_class)
        )
        and _all_ours(each)
        for each in arguments
        if isinstance(each, types.BaseTuple)
    )


class _Locator(caching.UserProvidedCacheLocator):
    def get_cache_path(self) -> str:
        return str(CACHE_FOLDER)

    @classmethod
    def from_function(cls, py_func: Any, py_file: str) -> "_Locator":
        return cls(py_func, py_file)  # Numba's own would raise if the folder is not writable


class _Storage(caching.CompileResultCacheImpl):
    _locator_classes = [_Locator]  # noqa: RUF012


class KernelCache(caching.FunctionCache):
    """Holds only the engine's own code: a user's may be edited or deleted without our knowing."""

    _impl_class = _Storage

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # unpickling a damaged file can raise nearly anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        if _all_ours(data.signature.args):
            with suppress(OSError):
                super().save_overload(sig, data)
