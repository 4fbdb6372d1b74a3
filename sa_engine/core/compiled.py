"""All that the engine knows about Numba.

The engine is plain Python. These decorators let Numba compile that same Python.
"""

import functools
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core import cgutils
from numba.extending import intrinsic, overload, overload_method, register_jitable
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])
Class = TypeVar("Class", bound=type)

# Reference counting would halve the speed. Without it, compiled code cannot allocate arrays.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False}


def _cache_folder() -> Path:
    # Numba notices edits only in a kernel's own file, so any edit here gets a new folder.
    sources = b"".join(
        path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py"))
    )
    return user_cache_path("anneal-lab") / hashlib.sha256(sources).hexdigest()[:16]


CACHE_FOLDER = _cache_folder()


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It runs without the GIL and is cached on disk."""
    usual_folder = numba.config.CACHE_DIR  # type: ignore[attr-defined]
    numba.config.CACHE_DIR = str(CACHE_FOLDER)  # type: ignore[attr-defined]
    try:
        return numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = usual_folder  # type: ignore[attr-defined]


def inline(function: Function) -> Function:
    """Let kernels call a function. From Python it stays ordinary Python."""
    return register_jitable(forceinline=True, **_OPTIONS)(function)


def unsigned(index: int) -> int:
    """An index that is not negative. Compiled code then skips the check; Python needs no help."""
    return index


@overload(unsigned, inline="always")
def _compiled_unsigned(index: int) -> Callable[[int], Any]:
    def cast(index: int) -> Any:
        return np.uint64(index)

    return cast


@inline
def copy_into(target: np.ndarray, source: np.ndarray) -> None:
    for place in range(len(source)):
        target[place] = source[place]


def inline_methods(*names: str) -> Callable[[Class], Class]:
    """Let kernels call these methods of a NamedTuple."""

    def expose_all(cls: Class) -> Class:
        for name in names:
            _expose(cls, name)
        return cls

    return expose_all


_exposed: set[str] = set()


def _expose(cls: type, name: str) -> None:
    if name in _exposed:  # one overload a name serves every class
        return
    _exposed.add(name)

    @functools.wraps(getattr(cls, name))  # Numba reads the signature
    def choose(self: Any, *arguments: Any) -> Any:
        return getattr(self.instance_class, name, None)

    options: dict[str, Any] = {"jit_options": {"forceinline": True, **_OPTIONS}, "strict": False}
    overload_method(numba.types.BaseNamedTuple, name, **options)(choose)


@intrinsic
def call_python(typing_context: Any, address: Any) -> Any:
    """In a kernel, call the Python function with this id() for a float. Its errors pass through."""

    def write_call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        python = context.get_python_api(builder)
        gil = python.gil_ensure()
        result = python.call_function_objargs(builder.inttoptr(arguments[0], python.pyobj), [])
        with builder.if_then(cgutils.is_null(builder, result), likely=False):
            python.gil_release(gil)
            context.call_conv.return_exc(builder)
        value = python.float_as_double(result)
        python.decref(result)
        python.gil_release(gil)
        return value

    return numba.float64(address), write_call
